"""Applies a page's own style sheets, as far as they decide what text a person sees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from samesense.documents.raw import digest
from samesense.errors import InvalidInputError

# The properties that can hide, strike out or add text. All others are ignored.
PROPERTIES = {
    *("display", "visibility", "opacity", "font-size", "font-family", "color", "content"),
    *("text-decoration", "text-decoration-line", "background", "background-color"),
    *("background-image", "list-style", "list-style-type", "overflow", "height", "max-height"),
    *("left", "top", "text-indent", "clip", "clip-path"),
}
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
TEXT_AND_BRACE = re.compile(r"([^{}]*)([{}]|\Z)")
# "color: red", up to a semicolon that is outside quotes and brackets
DECLARATION = re.compile(r"""(?:[^;"'(]|"[^"]*"|'[^']*'|\([^()]*\))+""")
SELECTOR_PART = re.compile(
    r"""
    \s* (?P<combinator> [>+~] ) \s*
    | (?P<space> \s+ )
    | (?P<name> [.#]? (?: [\w-] | \\. )+ | \* )                                  # p, .note, #top, *
    | \[ (?P<attribute> [\w-]+ ) (?: = ["']? (?P<value> [^\[\]"']* ) ["']? )? \]   # [lang=en]
    | ::? (?P<pseudo> [\w-]+ ) (?: \( [^()]* \) )?                       # ::before, :nth-child(2)
    | \[ [^\[\]]* \] | .                                                 # what we cannot match
    """,
    re.VERBOSE,
)
# Conditions that always hold on a screen.
ALWAYS_TRUE = re.compile(r"@(?:media (?:only )?(?:screen|all)|layer[^{]*)", re.IGNORECASE)
# A rule for one of these changes nothing that a person reads in the page at rest.
IGNORED_PSEUDOS = {
    *("hover", "focus", "active", "visited", "focus-visible", "focus-within", "first-letter"),
}
TEXT_ADDING_PSEUDOS = {"before", "after", "marker"}
IMPORTANT = "!"  # ends a value that was marked !important

# Limits, so that a small page cannot cause much work.
LONGEST_VALUE = 500  # characters of a declaration's value
LONGEST_ATTRIBUTE = 100  # characters
MOST_ANCESTORS = 20  # in a selector
MOST_CONDITIONS = 3  # around a rule
MOST_STEPS = 5_000_000

Style = dict[str, str]  # the value of each property


class _CompoundSelector(NamedTuple):
    """What one element must match, such as p.note in "div > p.note"."""

    simple_selectors: frozenset[str]
    is_parent: bool = False  # of the element to its right, and not just any ancestor


class _StyleRule(NamedTuple):
    priority: tuple[int, ...]  # its specificity, then its position
    compounds: list[_CompoundSelector]  # from the right
    pseudo_element: str
    style: Style
    uncertain_selector: str  # the selector, if it asks more than we can check


class ElementStyle(NamedTuple):
    """What the style sheets say of one element."""

    style: Style
    generated: dict[str, str]  # the `content` of ::before, ::after and ::marker
    uncertain: list[tuple[str, Style]]  # the rules that may or may not apply, with their selectors


class StyleSheet:
    """The rules of all the `style` elements of a page."""

    def __init__(self, root: Any) -> None:
        # Each rule is filed under one simple selector that its element must match.
        self._rules: dict[str, list[_StyleRule]] = defaultdict(list)
        self._steps = 0
        position = 0
        for sheet in root.iter("style"):
            media = f"@media {sheet.get('media') or 'all'}"
            for selectors, body, condition in _split_rules(sheet.text or "", media):
                if not (style := _parse_declarations(body)):
                    continue
                for selector in selectors.split(","):
                    position += 1
                    self._count_steps(len(selector))
                    if rule := _parse_rule(selector.strip(), style, condition, position):
                        key = min(rule.compounds[0].simple_selectors, default="*")
                        self._rules[key].append(rule)

    def apply(self, element: Any) -> ElementStyle:
        """The declarations that hold for the element itself, before inheritance."""
        styles, generated, uncertain = [], {}, []
        for rule in self._matching_rules(element):
            if rule.uncertain_selector:
                uncertain.append((rule.uncertain_selector, rule.style))
            elif not rule.pseudo_element:
                styles.append(rule.style)
            elif "content" in rule.style:
                generated[rule.pseudo_element] = rule.style["content"]
        styles.append(_parse_declarations(element.get("style", "")))
        return ElementStyle(_cascade(styles), generated, uncertain)

    def _matching_rules(self, element: Any) -> list[_StyleRule]:
        """The rules that match, the weakest first."""
        if not self._rules:
            return []
        keys = _simple_selectors(element) | {"*"}
        rules = [rule for key in keys for rule in self._rules.get(key, ())]
        rules.sort(key=lambda rule: rule.priority)
        return [rule for rule in rules if self._matches(element, rule.compounds)]

    def _matches(self, element: Any, compounds: list[_CompoundSelector]) -> bool:
        matched = _simple_selectors(element)
        self._count_steps(len(matched) + len(compounds))
        if not compounds[0].simple_selectors <= matched:
            return False
        if len(compounds) == 1:
            return True
        for ancestor in element.iterancestors():
            if self._matches(ancestor, compounds[1:]):
                return True
            if compounds[1].is_parent:
                break
        return False

    def _count_steps(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise InvalidInputError("style_sheets_too_large")


def _cascade(styles: list[Style]) -> Style:
    """Merges the styles. A later value wins, unless only the earlier one is important."""
    merged: Style = {}
    for style in styles:
        for name, value in style.items():
            if value.endswith(IMPORTANT) or not merged.get(name, "").endswith(IMPORTANT):
                merged[name] = value
    return {name: value.rstrip(IMPORTANT) for name, value in merged.items()}


def _parse_declarations(text: str) -> Style:
    """The values of the `PROPERTIES` in a text such as "color: red; margin: 0"."""
    style = {}
    for declaration in DECLARATION.findall(text):
        name, _, value = declaration.partition(":")
        name = name.strip().lower()
        if name not in PROPERTIES:
            continue
        value, important, _ = value.partition("!important")
        keeps_case = name == "content" or "url(" in value
        value = value.strip() if keeps_case else value.strip().lower()
        if len(value) > LONGEST_VALUE:  # it is read again at every element
            value = value[:LONGEST_VALUE] + digest(value.encode())
        if name == "text-decoration-line":
            name = "text-decoration"
        style[name] = value + IMPORTANT if important else value
    return style


def _split_rules(sheet: str, media: str) -> Iterator[tuple[str, str, str]]:
    """Each rule's selectors, its declarations, and the condition under which it holds."""
    heads = [media]  # what stands before each brace that is open
    for text, brace in TEXT_AND_BRACE.findall(COMMENT.sub(" ", sheet)):
        declarations, next_head = text, ""
        if brace == "{":  # declarations may stand before a nested rule
            declarations, _, next_head = text.rpartition(";")
        if declarations.strip() and not heads[-1].startswith("@"):
            outer = heads[-1 - MOST_CONDITIONS : -1]
            condition = " ".join(head for head in outer if not ALWAYS_TRUE.fullmatch(head))
            yield heads[-1], declarations, condition
        if brace == "{":
            heads.append(" ".join(next_head.split()))
        elif brace == "}" and len(heads) > 1:
            heads.pop()


def _parse_rule(selector: str, style: Style, condition: str, position: int) -> _StyleRule | None:
    """The rule for one selector, or None if it can be ignored.

    What we cannot check is left out of the selector. It then matches too much, and is uncertain.
    """
    ancestors: list[_CompoundSelector] = []  # the nearest first
    simple: set[str] = set()
    pseudo_element, is_uncertain = "", bool(condition)
    for part in SELECTOR_PART.finditer(selector):
        if part["pseudo"] in IGNORED_PSEUDOS:
            return None
        if part["combinator"] in ("+", "~"):  # siblings are not checked
            simple, is_uncertain = set(), True
        elif part["combinator"] or part["space"]:
            is_parent = part["combinator"] == ">"
            ancestors.insert(0, _CompoundSelector(frozenset(simple - {"*"}), is_parent))
            simple = set()
        elif name := part["name"]:
            simple.add(name.replace("\\", "") if name.startswith((".", "#")) else name.lower())
        elif attribute := part["attribute"]:
            value = "" if part["value"] is None else f"={part['value']}"
            simple.add(f"[{attribute}{value}]")
        elif part["pseudo"] in TEXT_ADDING_PSEUDOS:
            pseudo_element = part["pseudo"]
        else:
            is_uncertain = True
    compounds = [_CompoundSelector(frozenset(simple - {"*"})), *ancestors[:MOST_ANCESTORS]]
    uncertain_selector = f"{condition} {selector}".strip() if is_uncertain else ""
    priority = (*_specificity(compounds), position)
    return _StyleRule(priority, compounds, pseudo_element, style, uncertain_selector)


def _specificity(compounds: list[_CompoundSelector]) -> tuple[int, int, int]:
    """How many ids a selector has, how many classes and attributes, and how many parts in all."""
    signs = [simple[0] for compound in compounds for simple in compound.simple_selectors]
    return signs.count("#"), signs.count(".") + signs.count("["), len(signs)


def _simple_selectors(element: Any) -> set[str]:
    """All the simple selectors that match the element, such as p, .note and [lang=en]."""
    selectors = {element.tag, *(f".{name}" for name in element.get("class", "").split())}
    for attribute, value in element.items():
        selectors |= {f"[{attribute}]", f"[{attribute}={value[:LONGEST_ATTRIBUTE]}]"}
    if element.get("id"):
        selectors.add(f"#{element.get('id')}")
    return selectors
