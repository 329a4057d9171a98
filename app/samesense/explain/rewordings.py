"""The changed words that are in no difference, and how much of a text the differences leave."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from samesense.core.result import Difference, Rewording
from samesense.core.text import Analysis, Span, Token
from samesense.explain.pairing import Pairing
from samesense.judge.passages import Passage

ARTICLES = frozenset({"a", "an", "the"})


def find_rewordings(
    a: Analysis,
    b: Analysis,
    passage: Passage,
    pairing: Pairing | None,
    differences: list[Difference],
) -> list[Rewording]:
    own, other = (
        a.tokens[passage.a.start : passage.a.stop],
        b.tokens[passage.b.start : passage.b.stop],
    )
    runs_a = _changed_runs(a, own, other, [each.a for each in differences if each.a])
    runs_b = _changed_runs(b, other, own, [each.b for each in differences if each.b])
    rewordings = []
    for run in runs_a:
        partners = set()
        if pairing:
            items = (pairing.a.partner(pairing.a.own.item_at.get(i)) for i in run)
            partners = {i for item in items if item for i in range(item.first, item.stop)}
        facing = next((each for each in runs_b if not partners.isdisjoint(each)), None)
        if facing is None and len(runs_a) == len(runs_b) == 1:
            facing = runs_b[0]
        if facing:
            runs_b.remove(facing)
        rewordings.append(Rewording(_span(a, run), _span(b, facing) if facing else None))
    rewordings += [Rewording(None, _span(b, run)) for run in runs_b]
    # The tagger may cut one spelling in two ways.
    return [r for r in rewordings if not (r.a and r.b and r.a.text.lower() == r.b.text.lower())]


def _changed_runs(
    text: Analysis, own: tuple[Token, ...], other: tuple[Token, ...], taken: list[Span]
) -> list[range]:
    """Runs of the words that the other side has less often. A value stays in one piece."""
    surplus = Counter(t.lower for t in own) - Counter(t.lower for t in other)
    neighbours = {(x.lower, y.lower) for x, y in pairwise(other)}
    covered = {place for span in taken for place in range(span.start, span.end)}
    surplus -= Counter(t.lower for t in own if t.start in covered)
    value_at = {i: range(value.first, value.stop) for i, value in text.value_at().items()}

    def is_in_place(token: Token) -> bool:
        near = text.tokens[max(0, token.i - 1) : token.i + 2]
        return any((x.lower, y.lower) in neighbours for x, y in pairwise(near))

    changed: set[int] = set()
    for token in sorted(own, key=is_in_place):  # of a word's uses, the one out of place is new
        is_word = any(map(str.isalnum, token.text)) or not token.text.isascii()
        if is_word and surplus[token.lower] and token.start not in covered:
            surplus[token.lower] -= 1
            changed.update(value_at.get(token.i, [token.i]))
    runs: list[range] = []
    for place in sorted(changed):
        if runs and runs[-1].stop == place:
            runs[-1] = range(runs[-1].start, place + 1)
        else:
            runs.append(range(place, place + 1))
    return [run for run in runs if not all(text.tokens[i].lower in ARTICLES for i in run)]


def _span(text: Analysis, run: range) -> Span:
    value = next((v.canonical for v in text.values if range(v.first, v.stop) == run), None)
    return text.span(run.start, run.stop, value)


def overlaps(one: Difference, other: Difference) -> bool:
    return meet(one.a, other.a) and meet(one.b, other.b)


def meet(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one.start < other.end and other.start < one.end)


def stated_share(text: Analysis, differing: Iterable[Span | None]) -> float:
    """Each word counts by how much it moves the sentence's vector."""
    assert text.encoding
    lost = {place for span in differing if span for place in range(span.start, span.end)}
    words = [t for t in text.tokens if any(map(str.isalnum, t.text))] or text.tokens
    weights = text.encoding.weights.tolist()
    kept = sum(weights[token.i] for token in words if token.start not in lost)
    return float(kept / sum(weights[token.i] for token in words))
