"""Applies a page's own style sheets, as far as they decide what text a person sees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from samesense.documents.raw import digest
from samesense.errors import InvalidInputError

PROPERTIES = {
    *("display", "visibility", "opacity", "font-size", "font-family", "color", "content"),
    *("text-decoration", "text-decoration-line", "background", "background-color"),
    *("background-image", "list-style", "list-style-type", "overflow", "height", "max-height"),
    *("left", "top", "text-indent", "clip", "clip-path"),
}
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
RULE_PART = re.compile(r"([^{}]*)([{}]|\Z)")
DECLARATION = re.compile(r"""(?:[^;"'(]|"[^"]*"|'[^']*'|\([^()]*\))+""")
SELECTOR_PART = re.compile(
    r"""\s*(?P<combinator>[>+~])\s*|(?P<space>\s+)|(?P<name>[.#]?(?:[\w-]|\\.)+|\*)"""
    r"""|\[(?P<attribute>[\w-]+)(?:=["']?(?P<value>[^\[\]"']*)["']?)?\]"""
    r"""|::?(?P<pseudo>[\w-]+)(?:\([^()]*\))?|\[[^\[\]]*\]|."""
)
ALWAYS = re.compile(r"@(?:media (?:only )?(?:screen|all)|layer[^{]*)", re.IGNORECASE)
PASSING_STATES = {"hover", "focus", "active", "visited", "focus-visible", "focus-within"}
GENERATED = {"before", "after", "marker"}
LONGEST_VALUE = 500
MOST_STEPS = 5_000_000

Style = dict[str, str]


class _Compound(NamedTuple):
    names: frozenset[str]  # as `_names` gives them
    is_parent: bool = False  # of the compound to its right, and not any ancestor


class _Rule(NamedTuple):
    rank: tuple[int, ...]  # its specificity, then its position
    compounds: list[_Compound]  # from the right
    pseudo_element: str
    style: Style
    doubt: str  # the selector, if it asks more than we can check


class Styled(NamedTuple):
    style: Style
    generated: dict[str, str]  # the `content` of ::before, ::after and ::marker
    doubtful: list[tuple[str, Style]]  # the rules that may apply, by their selectors


class StyleSheet:
    """The rules of all `style` elements. Matching is counted, so no page can make it run away."""

    def __init__(self, root: Any) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        self._steps = 0
        position = 0
        for sheet in root.iter("style"):
            media = f"@media {sheet.get('media') or 'all'}"
            for selectors, body, condition in _rules(sheet.text or "", media):
                style = declarations(body)
                for selector in selectors.split(",") if style else ():
                    position += 1
                    self._count(len(selector))
                    if rule := _rule(selector.strip(), style, condition, position):
                        self._rules[min(rule.compounds[0].names, default="*")].append(rule)

    def apply(self, element: Any) -> Styled:
        """The declarations that hold for the element itself, before inheritance."""
        found = Styled({}, {}, [])
        styles = []
        names = _names(element) | {"*"} if self._rules else set()
        rules = [rule for name in names for rule in self._rules.get(name, ())]
        for rule in sorted(rules, key=lambda rule: rule.rank):
            if not self._matches(element, rule.compounds):
                continue
            if rule.doubt:
                found.doubtful.append((rule.doubt, rule.style))
            elif not rule.pseudo_element:
                styles.append(rule.style)
            elif "content" in rule.style:
                found.generated[rule.pseudo_element] = rule.style["content"]
        for style in (*styles, declarations(element.get("style", ""))):
            for name, value in style.items():
                if value.endswith("!") or not found.style.get(name, "").endswith("!"):
                    found.style[name] = value
        return found._replace(style={name: v.rstrip("!") for name, v in found.style.items()})

    def _matches(self, element: Any, compounds: list[_Compound]) -> bool:
        names = _names(element)
        self._count(len(names) + len(compounds))
        if not compounds[0].names <= names:
            return False
        if len(compounds) == 1:
            return True
        for ancestor in element.iterancestors():
            if self._matches(ancestor, compounds[1:]):
                return True
            if compounds[1].is_parent:
                break
        return False

    def _count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise InvalidInputError(
                "The page's style sheets are too large to apply. Save it as PDF, or in parts."
            )


def declarations(text: str) -> Style:
    """The properties that matter here. An important value ends in "!"."""
    style = {}
    for declaration in DECLARATION.findall(text):
        name, _, value = declaration.partition(":")
        name = name.strip().lower()
        if name in PROPERTIES:
            value, important, _ = value.partition("!important")
            keeps_case = name == "content" or "url(" in value
            value = value.strip() if keeps_case else value.strip().lower()
            if len(value) > LONGEST_VALUE:  # it is read again at every element
                value = value[:LONGEST_VALUE] + digest(value.encode())
            style[name.removesuffix("-line")] = value + important[:1]
    return style


def _rules(sheet: str, media: str) -> Iterator[tuple[str, str, str]]:
    """Selectors, declarations, and the condition under which they hold."""
    heads = [media]
    for text, brace in RULE_PART.findall(COMMENT.sub(" ", sheet)):
        if brace == "{":
            before, _, head = text.rpartition(";")
            heads.append(" ".join(head.split()))
            text = before  # the declarations before a nested rule
        outer = heads[:-1] if brace == "{" else heads
        if text.strip() and not outer[-1].startswith("@"):
            conditions = (head for head in outer[-4:-1] if not ALWAYS.fullmatch(head))
            yield outer[-1], text, " ".join(conditions)
        if brace == "}" and len(heads) > 1:
            heads.pop()


def _rule(selector: str, style: Style, condition: str, position: int) -> _Rule | None:
    """What we cannot check is left out of the selector, so it matches too much, and is in doubt."""
    compounds: list[_Compound] = []
    names: set[str] = set()
    pseudo_element, is_doubtful = "", bool(condition)
    for part in SELECTOR_PART.finditer(selector):
        if part["pseudo"] in PASSING_STATES:
            return None
        if part["combinator"] in ("+", "~"):
            names, is_doubtful = set(), True
        elif part["combinator"] or part["space"]:
            compounds.insert(0, _Compound(frozenset(names), is_parent=bool(part["combinator"])))
            names = set()
        elif name := part["name"]:
            names.add(name.replace("\\", "") if name[0] in ".#" else name.lower())
        elif attribute := part["attribute"]:
            names.add(
                f"[{attribute}]" if part["value"] is None else f"[{attribute}={part['value']}]"
            )
        elif part["pseudo"] in GENERATED:
            pseudo_element = part["pseudo"]
        elif part["pseudo"] == "first-letter":
            return None
        else:
            is_doubtful = True
    compounds = [_Compound(frozenset(names)), *compounds[:20]]
    compounds = [each._replace(names=each.names - {"*"}) for each in compounds]
    signs = [name[0] for each in compounds for name in each.names]
    rank = signs.count("#"), signs.count(".") + signs.count("["), len(signs), position
    doubt = f"{condition} {selector}".strip() if is_doubtful else ""
    return _Rule(rank, compounds, pseudo_element, style, doubt)


def _names(element: Any) -> set[str]:
    """All the simple selectors that match the element."""
    names = {element.tag, *(f".{name}" for name in element.get("class", "").split())}
    for attribute, value in element.items():
        names |= {f"[{attribute}]", f"[{attribute}={value[:100]}]"}
    return names | {f"#{element.get('id')}"} if element.get("id") else names
