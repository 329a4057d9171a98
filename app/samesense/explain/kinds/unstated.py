"""Describes what the other text does not state, as substitutions, additions and conditions."""

from more_itertools import split_when

from samesense.core.result import Difference, Kind
from samesense.core.text import Span
from samesense.explain.items import Item, ItemSort
from samesense.explain.pairing import Pairing, Perspective
from samesense.explain.statement import Statement

# These restrict a statement when they bring content that the other text lacks.
RESTRICTING_WORDS = frozenset({"when", "until", "once", "excluding", "whenever"})
FUNCTION_SORTS = (
    ItemSort.LINK,
    ItemSort.PRONOUN,
    ItemSort.MODAL,
    ItemSort.QUANTIFIER,
    ItemSort.CONDITION,
    ItemSort.QUESTION,
)
LONGEST_LOOSE_RUN = 4  # items; a longer run replaces another only between the same neighbours
# With these a sentence refers to the one before it.
REFERRING_BACK = ("this", "that", "but", "however", "only", "unless", "except", "provided")

Run = list[Item]  # neighbouring items


def describe_unstated(pairing: Pairing, in_a: list[Item], in_b: list[Item]) -> list[Difference]:
    """Turns the items that only a has, and those that only b has, into differences."""
    a, b = pairing.a.own, pairing.b.own
    runs_a, runs_b = _runs(a, in_a), _runs(b, in_b)
    differences = []
    for run in runs_a:
        is_only = len(runs_a) == 1 and len(runs_b) == 1
        counterpart = next(
            (each for each in runs_b if _replaces(pairing.a, run, each, is_only)), None
        )
        if counterpart:
            runs_b.remove(counterpart)
            differences.append(Difference(Kind.SUBSTITUTION, a.span(*run), b.span(*counterpart)))
        else:
            kind, span = _one_sided(a, b, run)
            differences.append(Difference(kind, span, None))
    for run in runs_b:
        kind, span = _one_sided(b, a, run)
        differences.append(Difference(kind, None, span))
    return list(dict.fromkeys(differences))


def _replaces(view: Perspective, own: Run, other: Run, is_only: bool) -> bool:
    """Whether two runs have the same neighbours or are alike. `is_only`: nothing else differs."""
    if any(item.is_content for item in own) != any(item.is_content for item in other):
        return False
    edges = [view.edges[item] for item in own if view.partner(item) in other]
    longest = max(len(own), len(other))
    is_likely = (edges or is_only) and longest <= LONGEST_LOOSE_RUN
    neighbours_needed = 1 if is_likely else 2
    is_half_alike = sum(edge.is_alike for edge in edges) >= longest / 2
    return is_half_alike or view.shared_neighbours(own, other) >= neighbours_needed


def _runs(statement: Statement, items: list[Item]) -> list[Run]:
    """Groups the items of a sentence that have at most function words between them."""

    def are_apart(left: Item, right: Item) -> bool:
        between = statement.items[statement.position_of[left] + 1 : statement.position_of[right]]
        is_bridged = all(item.sort in FUNCTION_SORTS for item in between)
        return left.head.sentence != right.head.sentence or not is_bridged

    return list(split_when(sorted(items, key=lambda item: item.first), are_apart))


def _one_sided(own: Statement, other: Statement, run: Run) -> tuple[Kind, Span]:
    """Whether a run that only `own` has is a condition or an addition, and what to quote."""
    other_has_condition = any(item.key in ("if", "unless") for item in other.items)
    for marker in own.items:
        restricts = marker.key in RESTRICTING_WORDS and not other_has_condition
        if marker.sort is not ItemSort.CONDITION and not restricts:
            continue
        condition = _condition(own, marker)
        if not set(condition).isdisjoint(run):
            is_new = marker in run or all(item.key != marker.key for item in other.items)
            return Kind.CONDITION, own.span(*condition, *run) if is_new else own.span(*run)
    sentence = [token for token in own.own_tokens if token.sentence == run[0].head.sentence]
    is_all_new = all(item in run for item in own.items_of(sentence) if item.is_content)
    if is_all_new and len(sentence) < len(own.own_tokens):
        return Kind.ADDITION, own.analysis.span(sentence[0].i, sentence[-1].i + 1)
    before = own.beside(run[0], -1)
    if (
        before
        and before.sort is ItemSort.LINK
        and before.head.dep == "prep"
        and run[0].head in own.subtree(before.head)
    ):
        run = [before, *run]  # quote the preposition too: "on Monday"
    return Kind.ADDITION, own.span(*run)


def _condition(statement: Statement, marker: Item) -> Run:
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
    """Whether a sentence that only one text has adds to the rest or restricts it.

    An "if" restricts only its own sentence, unless that sentence refers to the one before.
    """
    keys = {item.key for item in statement.of_sort(ItemSort.CONDITION)}
    refers_back = statement.own_tokens[0].lower in REFERRING_BACK
    restricts = {"only", "if"} <= keys or "except" in keys or (keys and refers_back)
    return Kind.CONDITION if restricts else Kind.ADDITION
