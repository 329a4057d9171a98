"""Finds the harmless changes of wording, and how much of a text lies outside the differences."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from more_itertools import consecutive_groups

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
    """The changed words of a passage that are in no difference, each with what replaced it."""
    tokens_a = a.tokens[passage.a.start : passage.a.stop]
    tokens_b = b.tokens[passage.b.start : passage.b.stop]
    runs_a = _changed_runs(a, tokens_a, tokens_b, [each.a for each in differences if each.a])
    runs_b = _changed_runs(b, tokens_b, tokens_a, [each.b for each in differences if each.b])
    rewordings = []
    for run in runs_a:
        partners = set()
        if pairing:
            items = (pairing.a.partner(pairing.a.own.item_at.get(i)) for i in run)
            partners = {i for item in items if item for i in range(item.first, item.stop)}
        counterpart = next((each for each in runs_b if not partners.isdisjoint(each)), None)
        if counterpart is None and len(runs_a) == 1 and len(runs_b) == 1:
            counterpart = runs_b[0]
        if counterpart:
            runs_b.remove(counterpart)
        rewordings.append(Rewording(_span(a, run), _span(b, counterpart) if counterpart else None))
    rewordings += [Rewording(None, _span(b, run)) for run in runs_b]
    return [each for each in rewordings if not _is_same_spelling(each)]


def _is_same_spelling(rewording: Rewording) -> bool:
    """Whether nothing changed after all: the tokenizer may split one spelling in two ways."""
    a, b = rewording.a, rewording.b
    return bool(a and b and a.text.lower() == b.text.lower())


def _changed_runs(
    text: Analysis, own: tuple[Token, ...], other: tuple[Token, ...], differing: list[Span]
) -> list[range]:
    """Runs of the words that the other side has less often. A value is never split."""
    surplus = Counter(token.lower for token in own) - Counter(token.lower for token in other)
    neighbours = {(x.lower, y.lower) for x, y in pairwise(other)}
    covered = {offset for span in differing for offset in range(span.start, span.end)}
    surplus -= Counter(token.lower for token in own if token.start in covered)
    value_at = {i: range(value.first, value.stop) for i, value in text.value_at().items()}

    def keeps_a_neighbour(token: Token) -> bool:
        near = text.tokens[max(0, token.i - 1) : token.i + 2]
        return any((x.lower, y.lower) in neighbours for x, y in pairwise(near))

    changed: set[int] = set()
    # Of several occurrences of a word, the new one is that with new neighbours.
    for token in sorted(own, key=keeps_a_neighbour):
        is_word = any(map(str.isalnum, token.text)) or not token.text.isascii()
        if is_word and surplus[token.lower] and token.start not in covered:
            surplus[token.lower] -= 1
            changed.update(value_at.get(token.i, [token.i]))
    groups = map(list, consecutive_groups(sorted(changed)))
    runs = [range(group[0], group[-1] + 1) for group in groups]
    return [run for run in runs if not all(text.tokens[i].lower in ARTICLES for i in run)]


def _span(text: Analysis, run: range) -> Span:
    normalised = (value.canonical for value in text.values if range(value.first, value.stop) == run)
    return text.span(run.start, run.stop, next(normalised, None))


def differences_overlap(one: Difference, other: Difference) -> bool:
    """Whether two differences share words in both texts."""
    return spans_overlap(one.a, other.a) and spans_overlap(one.b, other.b)


def spans_overlap(one: Span | None, other: Span | None) -> bool:
    """Whether both spans exist and share a character."""
    return bool(one and other and one.start < other.end and other.start < one.end)


def stated_share(text: Analysis, differing: Iterable[Span | None]) -> float:
    """The share of a text outside those spans. A word counts by its weight in the embedding."""
    assert text.encoding
    lost = {offset for span in differing if span for offset in range(span.start, span.end)}
    words = [token for token in text.tokens if any(map(str.isalnum, token.text))] or text.tokens
    weights = text.encoding.weights.tolist()
    kept = sum(weights[token.i] for token in words if token.start not in lost)
    return float(kept / sum(weights[token.i] for token in words))
