"""WordNet similarity: senses by Simplified Lesk, compared by the measure of Lin (1998)."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from samesense.methods.papers.assignment import Matrix
from samesense.methods.papers.terms import STOP_WORDS
from samesense.resources.wordnet import CACHED_ENTRIES, WordNet

GLOSS_WORD = re.compile("[a-z]+")


class Lesk:
    """Chooses a word's sense by the Simplified Lesk algorithm."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._signature = lru_cache(CACHED_ENTRIES)(self._gloss_lemmas)

    def choose(self, lemma: str, pos: str, context: set[str]) -> int | None:
        """The sense whose definition and examples share most lemmas with the context.

        A tie goes to the commonest sense. None for a word that WordNet lacks.
        """
        senses = self._wordnet.senses(lemma, pos)
        if not senses and (bases := self._wordnet.base_forms(lemma, pos)):
            senses = self._wordnet.senses(bases[0], pos)
        if len(senses) < 2:
            return senses[0] if senses else None
        others = context - {lemma}
        return max(senses, key=lambda sense: len(others.intersection(self._signature(sense))))

    def _gloss_lemmas(self, sense: int) -> tuple[str, ...]:
        words = set(GLOSS_WORD.findall(self._wordnet.sense(sense).gloss.lower())) - STOP_WORDS
        return tuple(words.union(*map(self._wordnet.base_forms, words)))


class Lin:
    """Compares senses with a fixed list of senses.

    The measure is 2 IC(most informative common subsumer) / (IC(a) + IC(b)), where IC is the
    information content.
    """

    def __init__(self, wordnet: WordNet, senses: Sequence[int | None]) -> None:
        self._wordnet = wordnet
        self._information = self._contents(senses)
        below: dict[int, list[int]] = {}
        for index, sense in enumerate(senses):
            if sense is not None:
                for subsumer in (sense, *wordnet.ancestors(sense)):
                    below.setdefault(subsumer, []).append(index)
        self._below = {subsumer: np.array(indexes) for subsumer, indexes in below.items()}

    def table(self, senses: Sequence[int | None]) -> Matrix:
        """The similarities, with a row for each of these senses and a column for each fixed one."""
        shared = np.zeros((len(senses), len(self._information)), np.float32)
        for row, sense in zip(shared, senses, strict=True):
            if sense is not None:
                common = self._below.keys() & {sense, *self._wordnet.ancestors(sense)}
                for subsumer in sorted(common, key=self._content):  # the most informative last
                    row[self._below[subsumer]] = self._content(subsumer)
        totals = self._contents(senses)[:, None] + self._information
        table: Matrix = np.minimum(2 * shared / np.maximum(totals, 1e-9), 1)  # entity has IC 0
        return table

    def _content(self, sense: int | None) -> float:
        return 0.0 if sense is None else self._wordnet.sense(sense).information

    def _contents(self, senses: Sequence[int | None]) -> Matrix:
        return np.array([self._content(sense) for sense in senses], np.float32)
