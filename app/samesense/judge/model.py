"""Runs the judge, a cross-encoder, on pairs of texts."""

from collections.abc import Sequence

from rapidfuzz.distance import Postfix, Prefix

from samesense.judge.inputs import InputBuilder
from samesense.judge.outputs import OUTPUTS, ModelOutput
from samesense.resources.runtime import Transformer

LONG_AGREEMENT = 30  # words; a longer shared start or end is cut
CONTEXT = 10  # words that are kept of it
LONGEST_TEXT = 256  # subword tokens
LONGEST_QUESTION = 60  # words
CHARS_PER_WORD = 8  # a generous mean


class CrossEncoder:
    """The judge's model with its tokenizer. `length(text)` counts a text's subword tokens."""

    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer
        self._inputs = InputBuilder(transformer.ids, transformer.tokenizer.id_to_token)
        self.length = self._inputs.length

    def read(self, texts: Sequence[tuple[str, ...]]) -> list[ModelOutput]:
        """The output for each entry: two texts in this order, and for an answer its question."""
        distinct = list(dict.fromkeys(texts))
        inputs = [self._inputs.build(*each) for each in distinct]
        rows = self._transformer.run([each.ids for each in inputs], [each.marks for each in inputs])
        outputs = [ModelOutput(row[: len(OUTPUTS)], row[len(OUTPUTS) :]) for row in rows]
        found = dict(zip(distinct, outputs, strict=True))
        return [found[each] for each in texts]

    def clipped(self, text: str) -> str:
        """A start of the text that is short enough to read. Memory is quadratic in the length."""
        while self.length(text) > LONGEST_TEXT:
            text = text[: len(text) * 3 // 4]
        return text

    def clipped_question(self, question: str) -> str:
        """The question, or the end of a long one, since that is where it asks."""
        end = " ".join(question.split()[-LONGEST_QUESTION:])
        return self.clipped(end[-CHARS_PER_WORD * LONGEST_QUESTION :])

    def compare(self, pairs: Sequence[tuple[str, str]], *, both_ways: bool) -> list[ModelOutput]:
        """The output for each pair. With `both_ways`, it is the mean over both orders.

        The shorter text is read first, as it mostly was in training.
        """
        pairs = [_around_the_change(*pair) for pair in pairs]
        swapped = [len(a) > len(b) for a, b in pairs]
        ordered = [pair[::-1] if swap else pair for pair, swap in zip(pairs, swapped, strict=True)]
        outputs = self.read(ordered)
        if both_ways:
            backwards = self.read([(second, first) for first, second in ordered])
            outputs = [
                ModelOutput((forth.values + back.mirrored().values) / 2, forth.vector)
                for forth, back in zip(outputs, backwards, strict=True)
            ]
        both = zip(outputs, swapped, strict=True)
        return [output.mirrored() if swap else output for output, swap in both]


def _around_the_change(a: str, b: str) -> tuple[str, str]:
    """Cuts a long shared start and end, among which the judge would overlook a changed word."""
    words_a, words_b = a.split(), b.split()
    if (shared := Prefix.similarity(words_a, words_b)) > LONG_AGREEMENT:
        cut = shared - CONTEXT
        words_a, words_b = words_a[cut:], words_b[cut:]
    if (shared := Postfix.similarity(words_a, words_b)) > LONG_AGREEMENT:
        cut = shared - CONTEXT
        words_a, words_b = words_a[:-cut], words_b[:-cut]
    return " ".join(words_a), " ".join(words_b)
