"""Widens a difference to the whole sentence, where one text has added all of that sentence."""

from collections.abc import Iterator
from itertools import groupby

from samesense.core.result import Difference
from samesense.core.text import Span
from samesense.explain.pairing import Pairing, Perspective
from samesense.explain.rewordings import spans_overlap


def with_whole_sentences(pairing: Pairing, differences: list[Difference]) -> list[Difference]:
    """The differences, with each added sentence quoted whole: "It is red.", and not just "red".

    Differences that now quote the same words become one, with the kind of the first.
    """
    if not differences:
        return []
    widened = _widen(pairing.a, differences)
    widened = _widen(pairing.b, [each.mirrored() for each in widened])
    by_spans: dict[tuple[Span | None, Span | None], Difference] = {}
    for each in widened:
        by_spans.setdefault((each.a, each.b), each.mirrored())
    return list(by_spans.values())


def _widen(view: Perspective, differences: list[Difference]) -> list[Difference]:
    """Widens the differences that have only a side a, which must be in `view`'s own text."""
    sentences = list(_added_sentences(view, differences))
    widened = []
    for each in differences:
        touched = [sentence for sentence in sentences if spans_overlap(sentence, each.a)]
        if each.a and touched:
            start, end = min(each.a.start, touched[0].start), max(each.a.end, touched[-1].end)
            each = Difference(each.kind, Span(start, end, view.own.analysis.text[start:end]), None)
        widened.append(each)
    return widened


def _added_sentences(view: Perspective, differences: list[Difference]) -> Iterator[Span]:
    """The sentences that replace nothing, and whose content is all new or in a difference."""
    own = view.own
    if own.sentence_count <= view.other.sentence_count:
        return
    for _, group in groupby(own.own_tokens, key=lambda token: token.sentence):
        tokens = list(group)
        sentence = own.analysis.span(tokens[0].i, tokens[-1].i + 1)
        inside = [each for each in differences if spans_overlap(each.a, sentence)]
        shared = [
            own.span(item)
            for item in own.items_of(tokens)
            if item.is_content and item in view.edges and view.edges[item].is_alike
        ]
        is_all_new = all(any(spans_overlap(span, each.a) for each in inside) for span in shared)
        if is_all_new and not any(each.b for each in inside):
            yield sentence
