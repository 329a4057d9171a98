"""One comparison of two whole texts, from those of their passages."""

import numpy as np

from samesense.explain.kinds.order import reordered_steps
from samesense.explain.kinds.unstated import kind_of_extra_sentence
from samesense.explain.kinds.verdict import by_decisiveness
from samesense.explain.lexicon import Lexicon
from samesense.explain.passages import Passage
from samesense.explain.statement import Statement
from samesense.hybrid.score import TOPIC_SCALE, limits, total
from samesense.result import Comparison, Coverage, Difference, Kind, Term, Verdict
from samesense.text import Analysis

Part = tuple[Passage, Comparison]

IDENTICAL = Comparison(
    5.0,
    Verdict.EQUIVALENT,
    coverage=Coverage(1.0, 1.0),
    breakdown=(Term("identical", 5.0), *limits(Verdict.EQUIVALENT, word_for_word=True)),
)
OTHER_STATEMENT = (Verdict.RELATED, Verdict.UNRELATED)
SAME_TOPIC_FROM = 0.25  # the texts' cosine


def combine(a: Analysis, b: Analysis, parts: list[Part], lexicon: Lexicon) -> Comparison:
    if len(parts) == 1:
        return parts[0][1]
    matched = [(passage, result) for passage, result in parts if passage.a and passage.b]
    alone = [passage for passage, _ in parts if not (passage.a and passage.b)]
    differences = [d for passage, result in matched for d in _differences(a, b, passage, result)]
    differences += [_extra_sentence(a, b, passage, lexicon) for passage in alone]
    verdicts = {result.verdict for _, result in matched}
    verdicts |= {Verdict.A_SAYS_MORE if passage.a else Verdict.B_SAYS_MORE for passage in alone}
    in_step = [passage for passage, result in matched if result.verdict not in OTHER_STATEMENT]
    if reordered := reordered_steps(a, b, in_step, lexicon):
        differences.append(reordered)
        verdicts.add(Verdict.CONFLICT)

    cosine = _cosine(a, b)
    verdict = _overall(verdicts, bool(in_step) or cosine >= SAME_TOPIC_FROM)
    size_a, size_b = sum(len(p.a) for p, _ in parts), sum(len(p.b) for p, _ in parts)
    size = size_a + size_b
    # Each passage keeps its own cap, so one sure conflict caps the whole text.
    floor, cap = limits(verdict, chance=float(bool(reordered)))
    breakdown = (
        Term("matched_sentences", sum(_size(p) * result.score for p, result in matched) / size),
        Term("other_sentences", sum(map(_size, alone)) / size * TOPIC_SCALE * max(cosine, 0)),
        floor,
        Term("cap", min([cap.value, *(result.breakdown[-1].value for _, result in matched)])),
    )
    return Comparison(
        total(breakdown),
        verdict,
        () if verdict is Verdict.UNRELATED else tuple(by_decisiveness(differences)),
        coverage=Coverage(
            sum(len(p.a) * result.coverage.a for p, result in matched) / size_a,
            sum(len(p.b) * result.coverage.b for p, result in matched) / size_b,
        ),
        breakdown=breakdown,
    )


def _size(passage: Passage) -> int:
    return len(passage.a) + len(passage.b)


def _differences(
    a: Analysis, b: Analysis, passage: Passage, result: Comparison
) -> tuple[Difference, ...]:
    if result.verdict is not Verdict.UNRELATED:
        return result.differences
    spans = a.span(passage.a.start, passage.a.stop), b.span(passage.b.start, passage.b.stop)
    return (Difference(Kind.SUBSTITUTION, *spans),)


def _extra_sentence(a: Analysis, b: Analysis, passage: Passage, lexicon: Lexicon) -> Difference:
    text, places = (a, passage.a) if passage.a else (b, passage.b)
    kind = kind_of_extra_sentence(Statement(text, places, lexicon))
    span = text.span(places.start, places.stop)
    return Difference(kind, span, None) if passage.a else Difference(kind, None, span)


def _cosine(a: Analysis, b: Analysis) -> float:
    assert a.encoding and b.encoding
    x, y = a.encoding.sentences.sum(axis=0), b.encoding.sentences.sum(axis=0)
    return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y)))


def _overall(verdicts: set[Verdict | None], same_topic: bool) -> Verdict:
    if Verdict.CONFLICT in verdicts:
        return Verdict.CONFLICT
    for verdict in (Verdict.EQUIVALENT, Verdict.A_SAYS_MORE, Verdict.B_SAYS_MORE):
        if verdicts <= {Verdict.EQUIVALENT, verdict}:
            return verdict
    return Verdict.RELATED if same_topic else Verdict.UNRELATED
