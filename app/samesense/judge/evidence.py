"""Reads two texts, passage by passage. All that is slow happens here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.judge import vetoes
from samesense.judge.calibration import Measures, measure
from samesense.judge.glossary import Glossary
from samesense.judge.model import PairModel
from samesense.judge.outputs import Output
from samesense.judge.passages import Passage, match_passages
from samesense.options import Task
from samesense.resources.store import Resources
from samesense.result import Difference
from samesense.text import Analysis, Need
from samesense.turns import checkpoint

LONGEST_PAIR = 400  # pieces: the longest that the model was trained on
SENTENCE_END = re.compile(r"[.!?\n]")
FEWEST_REPEATED = 20  # words
LONGEST_NOISE = 200  # characters; a longer run of few letters is compared as written
# The subword tokens that the model reads of one text: of prose, and of what only looks like it.
MOST_SUBWORDS, MOST_GIBBERISH_SUBWORDS = 300, 80
# Mean lengths in characters. Prose has about 4 to a subword token, and 6 to a word.
SHORTEST_MEAN_SUBWORD, LONGEST_MEAN_WORD = 2.4, 30
# Below this cosine the judge is not asked. The encoder misreads shorter texts, such as "14 days".
FAR_BELOW, FEWEST_WORDS_IF_FAR = 0.2, 5


@dataclass(frozen=True)
class Reading:
    output: Output
    measures: Measures


@dataclass(frozen=True)
class Part:
    passage: Passage
    reading: Reading | None = None  # only of a passage that differs, and is text
    vetoes: list[Difference] = field(default_factory=list)


@dataclass(frozen=True)
class Evidence:
    a: Analysis
    b: Analysis
    parts: list[Part]
    whole: Reading | None  # of several passages at once, for `duplicate`, where they fit

    @cached_property
    def is_far(self) -> bool:
        return _is_far(self.a, self.b, [part.passage for part in self.parts])

    @cached_property
    def cosine(self) -> float:
        return cosine(self.a, self.b, whole_of(self.a, self.b))

    @cached_property
    def is_not_english(self) -> bool:
        return vetoes.is_not_english(self.a, self.b)


class Reader:
    needs = Need.TAGS | Need.VALUES | Need.ENCODING

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    @cached_property
    def model(self) -> PairModel:
        return PairModel(self._resources.pair_model)

    def read(
        self,
        pairs: Sequence[tuple[Analysis, Analysis]],
        task: Task,
        glossary: Glossary,
        *,
        both_ways: bool = False,
    ) -> list[Evidence]:
        cuts = [match_passages(a, b) for a, b in pairs]
        wanted: dict[tuple[int, Passage], tuple[str, str]] = {}
        for number, ((a, b), passages) in enumerate(zip(pairs, cuts, strict=True)):
            if _is_far(a, b, passages):
                continue
            for passage in passages:
                checkpoint()
                if passage.differs and not _is_noise(
                    texts := texts_of(a, b, passage), self.model.length
                ):
                    wanted[number, passage] = texts
            if task is Task.DUPLICATE and len(passages) > 1 and self._fits(a.text, b.text):
                wanted[number, whole_of(a, b)] = texts_of(a, b, whole_of(a, b))
        outputs = self.model.compare(list(wanted.values()), both_ways=both_ways)
        readings = {
            (number, passage): Reading(
                output, measure(output, cosine(*pairs[number], passage), *texts)
            )
            for ((number, passage), texts), output in zip(wanted.items(), outputs, strict=True)
        }
        return [
            Evidence(
                a,
                b,
                [
                    Part(p, readings.get((number, p)), self.vetoes(a, b, p, glossary))
                    for p in passages
                ],
                readings.get((number, whole_of(a, b))),
            )
            for number, ((a, b), passages) in enumerate(zip(pairs, cuts, strict=True))
        ]

    def vetoes(
        self, a: Analysis, b: Analysis, passage: Passage, glossary: Glossary
    ) -> list[Difference]:
        checkpoint()
        if not passage.differs:
            return []
        spans = a.span(passage.a.start, passage.a.stop), b.span(passage.b.start, passage.b.stop)
        return vetoes.vetoes(a, b, passage, self.is_known) + glossary.clashes(*spans)

    def is_known(self, word: str) -> bool:
        return self._resources.vectors.row(word) is not None

    def _fits(self, a: str, b: str) -> bool:
        is_short = len(a) + len(b) < 8 * LONGEST_PAIR
        return is_short and self.model.length(a) + self.model.length(b) <= LONGEST_PAIR


def whole_of(a: Analysis, b: Analysis) -> Passage:
    return Passage(range(len(a.tokens)), range(len(b.tokens)))


def texts_of(a: Analysis, b: Analysis, passage: Passage) -> tuple[str, str]:
    """What the model reads. It cannot convert units, so equal values get b's spelling."""
    checkpoint()
    own, other = a.span(passage.a.start, passage.a.stop), b.span(passage.b.start, passage.b.stop)
    spellings = [
        (value, vetoes.value_span(b, value).text) for value in b.values if value.first in passage.b
    ]
    text = own.text
    for value in reversed([v for v in a.values if v.first in passage.a][: vetoes.MOST_VALUES]):
        span = vetoes.value_span(a, value)
        equal = [
            spelling
            for twin, spelling in spellings[: vetoes.MOST_VALUES]
            if compare_values(value, twin) is Agreement.SAME
            and not (value.detached or twin.detached)
        ]
        # "A monthly fee" would not read well as "a per month fee".
        if equal and span.text not in equal and not value.canonical.startswith("per "):
            text = text[: span.start - own.start] + equal[0] + text[span.end - own.start :]
    return text, other.text


def cosine(a: Analysis, b: Analysis, passage: Passage) -> float:
    return float(direction(a, passage.a) @ direction(b, passage.b))


def direction(text: Analysis, places: range) -> np.ndarray:
    """The encoder's vector of some sentences, of length 1."""
    assert text.encoding
    first, last = text.tokens[places[0]].sentence, text.tokens[places[-1]].sentence
    total = text.encoding.sentences[first : last + 1].sum(axis=0)
    return np.asarray(total / np.linalg.norm(total))


def _is_far(a: Analysis, b: Analysis, passages: list[Passage]) -> bool:
    """So unlike that the cosine settles the pair."""
    fewest = min(len(text.text.split()) for text in (a, b))
    is_one = len(passages) == 1
    return is_one and fewest >= FEWEST_WORDS_IF_FAR and cosine(a, b, passages[0]) < FAR_BELOW


def _is_noise(texts: tuple[str, str], count_subwords: Callable[[str], int]) -> bool:
    """Not prose: a few words over and over, or a long run of emoji, digits or random letters.

    The model misreads the first. The rest has many subword tokens, and its time is quadratic.
    """
    for text in texts:
        words, letters = text.split(), sum(c.isascii() and c.isalpha() for c in text)
        is_repetitive = (
            len(words) >= FEWEST_REPEATED
            and 2 * len(set(words)) < len(words)
            and not SENTENCE_END.search(text[:-1])
        )
        if is_repetitive or 2 * letters < len(text) > LONGEST_NOISE:
            return True
        subwords = count_subwords(text)
        is_prose = SHORTEST_MEAN_SUBWORD * subwords <= len(text) <= LONGEST_MEAN_WORD * len(words)
        if subwords > (MOST_SUBWORDS if is_prose else MOST_GIBBERISH_SUBWORDS):
            return True
    return False


@lru_cache(1)
def reader_of(resources: Resources) -> Reader:
    """One reader for all its users, since it remembers the pieces of recent words."""
    return Reader(resources)
