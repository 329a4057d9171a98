"""Content that the other text does not state: substitutions, additions and conditions."""

from samesense.core.result import Difference, Kind
from samesense.core.text import Span
from samesense.explain.items import Item, Sort
from samesense.explain.pairing import Pairing, Perspective
from samesense.explain.statement import Statement

# These restrict a statement when they bring content that the other text lacks.
RESTRICTING_WORDS = frozenset({"when", "until", "once", "excluding", "whenever"})
BRIDGED = (Sort.LINK, Sort.PRONOUN, Sort.MODAL, Sort.QUANTIFIER, Sort.CONDITION, Sort.QUESTION)
LONGEST_LOOSE_RUN = 4  # items; a longer run replaces another only between the same neighbours

Run = list[Item]


def describe_unstated(pairing: Pairing, in_a: list[Item], in_b: list[Item]) -> list[Difference]:
    a, b = pairing.a.own, pairing.b.own
    runs_a, runs_b = _runs(a, in_a), _runs(b, in_b)
    differences = []
    for run in runs_a:
        is_only = len(runs_a) == len(runs_b) == 1
        facing = next((each for each in runs_b if _replaces(pairing.a, run, each, is_only)), None)
        if facing:
            runs_b.remove(facing)
            differences.append(Difference(Kind.SUBSTITUTION, a.span(*run), b.span(*facing)))
        else:
            kind, span = _one_sided(a, b, run)
            differences.append(Difference(kind, span, None))
    for run in runs_b:
        kind, span = _one_sided(b, a, run)
        differences.append(Difference(kind, None, span))
    return list(dict.fromkeys(differences))


def _replaces(view: Perspective, own: Run, other: Run, is_only: bool) -> bool:
    """Whether two runs stand in one place, or are alike. `is_only`: nothing else differs."""
    if any(item.is_content for item in own) != any(item.is_content for item in other):
        return False
    edges = [view.edges[item] for item in own if view.partner(item) in other]
    longest = max(len(own), len(other))
    is_likely = (edges or is_only) and longest <= LONGEST_LOOSE_RUN
    is_in_place = view.shared_neighbours(own, other) >= (1 if is_likely else 2)
    return is_in_place or 2 * sum(edge.is_alike for edge in edges) >= longest


def _runs(statement: Statement, items: list[Item]) -> list[Run]:
    """Neighbours form one difference, also across small words."""
    runs: list[Run] = []
    for item in sorted(items, key=lambda item: item.first):
        last = runs[-1][-1] if runs else None
        between = statement.items[statement.row[last] + 1 : statement.row[item]] if last else []
        if (
            last
            and last.head.sentence == item.head.sentence
            and all(i.sort in BRIDGED for i in between)
        ):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs


def _one_sided(own: Statement, other: Statement, run: Run) -> tuple[Kind, Span]:
    is_shared = any(item.key in ("if", "unless") for item in other.items)
    for marker in own.items:
        is_marker = marker.sort is Sort.CONDITION or (
            marker.key in RESTRICTING_WORDS and not is_shared
        )
        if is_marker and not set(governed := _governed(own, marker)).isdisjoint(run):
            is_new = marker in run or all(item.key != marker.key for item in other.items)
            return Kind.CONDITION, own.span(*governed, *run) if is_new else own.span(*run)
    sentence = [token for token in own.own_tokens if token.sentence == run[0].head.sentence]
    if len(sentence) < len(own.own_tokens) and {
        i for i in own.items_of(sentence) if i.is_content
    } <= set(run):
        return Kind.ADDITION, own.analysis.span(sentence[0].i, sentence[-1].i + 1)
    before = own.beside(run[0], -1)
    if (
        before
        and before.sort is Sort.LINK
        and before.head.dep == "prep"
        and run[0].head.i in {token.i for token in own.subtree(before.head)}
    ):
        run = [before, *run]  # "on Monday", not "Monday"
    return Kind.ADDITION, own.span(*run)


def _governed(statement: Statement, marker: Item) -> Run:
    """A condition's marker and what follows it, up to the end of its clause."""
    head = statement.tokens[marker.head.head]
    stop = statement.places.stop
    if marker.head.dep in ("mark", "advmod") and head.dep == "advcl":
        stop = max(token.i for token in statement.subtree(head)) + 1
    words = []
    for token in statement.tokens[marker.first : stop]:
        if token.text in (",", ";") or token.sentence != marker.head.sentence:
            break
        words.append(token)
    return [marker, *statement.items_of(words)]


def kind_of_extra_sentence(statement: Statement) -> Kind:
    """A sentence on one side only. Its own "if" restricts only itself, unless it points back."""
    keys = {item.key for item in statement.of_sort(Sort.CONDITION)}
    opening = statement.own_tokens[0].lower
    points_back = opening in (
        "this",
        "that",
        "but",
        "however",
        "only",
        "unless",
        "except",
        "provided",
    )
    restricts = keys >= {"only", "if"} or "except" in keys or (keys and points_back)
    return Kind.CONDITION if restricts else Kind.ADDITION
