"""Runs the pair model."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from samesense.judge.inputs import InputBuilder
from samesense.judge.outputs import OUTPUTS, Output
from samesense.resources.runtime import Transformer

LONG_AGREEMENT, CONTEXT = 30, 10  # words
LONGEST_TEXT = 256  # subword tokens
LONGEST_QUESTION = 60  # words


class CrossEncoder:
    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer
        self._inputs = InputBuilder(transformer.ids, transformer.tokenizer.id_to_token)
        self.length = self._inputs.length

    def read(self, texts: Sequence[tuple[str, ...]]) -> list[Output]:
        """Each entry is two texts in the order to read them, and for an answer its question."""
        distinct = list(dict.fromkeys(texts))
        inputs = [self._inputs.build(*each) for each in distinct]
        rows = self._transformer.run([i.ids for i in inputs], [i.marks for i in inputs])
        outputs = [Output(row[: len(OUTPUTS)], row[len(OUTPUTS) :]) for row in rows]
        found = dict(zip(distinct, outputs, strict=True))
        return [found[each] for each in texts]

    def clipped(self, text: str) -> str:
        """A sentence of symbols can have thousands of tokens, and memory is quadratic in them."""
        while self.length(text) > LONGEST_TEXT:
            text = text[: len(text) * 3 // 4]
        return text

    def clipped_question(self, question: str) -> str:
        """Of a long one the end, where the asking is."""
        end = " ".join(question.split()[-LONGEST_QUESTION:])
        return self.clipped(end[-8 * LONGEST_QUESTION :])

    def compare(self, pairs: Sequence[tuple[str, str]], *, both_ways: bool) -> list[Output]:
        """The shorter text is read first, as it mostly was in training."""
        pairs = [_around_the_change(*pair) for pair in pairs]
        turned = [len(a) > len(b) for a, b in pairs]
        ordered = [pair[::-1] if turn else pair for pair, turn in zip(pairs, turned, strict=True)]
        outputs = self.read(ordered)
        if both_ways:
            outputs = [
                Output((forth.values + back.mirrored().values) / 2, forth.vector)
                for forth, back in zip(outputs, self.read([p[::-1] for p in ordered]), strict=True)
            ]
        return [o.mirrored() if turn else o for o, turn in zip(outputs, turned, strict=True)]


def _around_the_change(a: str, b: str) -> tuple[str, str]:
    """After many words that agree, the model overlooks one that does not. So it reads fewer."""
    x, y = a.split(), b.split()
    for _ in ("start", "end"):
        shared = len(list(takewhile(bool, map(eq, x, y))))
        if shared > LONG_AGREEMENT:
            x, y = x[shared - CONTEXT :], y[shared - CONTEXT :]
        x, y = x[::-1], y[::-1]
    return " ".join(x), " ".join(y)
