"""The similarity of single words, from 0 to 1: the three values of `word_similarity`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.options import WordSimilarity
from samesense.papers.assignment import Matrix
from samesense.papers.lin import Lesk, Lin
from samesense.papers.terms import is_term
from samesense.resources import catalogue
from samesense.resources.store import Resources
from samesense.text import Token

# Chosen on the 2012 training sets. Unrelated words have cosines well above 0, and words that are
# merely related often share one vector, so no cosine may count as much as identity.
LEAST_COSINE = 0.3
COSINE_WEIGHT = 0.7
LIN_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v"}
BLOCK_CELLS = 1_000_000


class Word(NamedTuple):
    """All that the similarity depends on, so that equal words need weighing only once."""

    lemma: str
    spelling: str
    vector: int | None = None  # its row among the word vectors
    sense: int | None = None
    pos: str = ""  # n or v if it has a sense


class WordMeasure:
    def __init__(self, resources: Resources, kind: WordSimilarity) -> None:
        self.vectors = None if kind is WordSimilarity.WORDNET else resources.vectors
        self.wordnet = None if kind is WordSimilarity.VECTORS else resources.wordnet
        self._lesk = self.wordnet and Lesk(self.wordnet)

    def sources(self) -> dict[str, str]:
        sources = {"tagger": catalogue.SPACY.label}
        if self.vectors:
            sources["vectors"] = catalogue.SPACY.label
        if self.wordnet:
            sources["lexicon"] = catalogue.WORDNET.label
        return sources

    def words(self, tokens: Sequence[Token]) -> list[Word]:
        """Lesk's context is the sentence, as far as it is among the tokens."""
        contexts: dict[int, set[str]] = {}
        if self._lesk:
            for token in filter(is_term, tokens):
                contexts.setdefault(token.sentence, set()).add(token.lemma)
        return [self._word(token, contexts.get(token.sentence, set())) for token in tokens]

    def weigh(self, a: Sequence[Word], b: Sequence[Word]) -> Iterator[Matrix]:
        targets = Targets(self, b)
        size = max(1, BLOCK_CELLS // len(b))
        return (targets.table(a[first : first + size]) for first in range(0, len(a), size))

    def _word(self, token: Token, context: set[str]) -> Word:
        vector = sense = None
        if token.pos != "NUM" and _is_wordlike(token.lower):  # the rest match only themselves
            if self.vectors:
                vector = self.vectors.row(token.text if token.pos == "PROPN" else token.lower)
            if self._lesk and token.pos in LIN_POS:
                sense = self._lesk.choose(token.lemma, LIN_POS[token.pos], context)
        pos = "" if sense is None else LIN_POS[token.pos]
        return Word(token.lemma, token.lower, vector, sense, pos)


class Targets:
    """One text's words, prepared for comparing many others with them."""

    def __init__(self, measure: WordMeasure, words: Sequence[Word]) -> None:
        self._words = words
        self._table = measure.vectors.table if measure.vectors else None
        self._vectors = None if self._table is None else _gather(self._table, words).T
        self._lin = measure.wordnet and Lin(measure.wordnet, [word.sense for word in words])
        forms = (form for word in words for form in (word.lemma, word.spelling))
        self._codes = {form: code for code, form in enumerate(forms)}
        self._lemmas, self._spellings, self._pos = self._encode(words)

    def table(self, words: Sequence[Word]) -> Matrix:
        lemmas, spellings, pos = self._encode(words)[:, :, None]
        if self._table is None or self._vectors is None:
            table = np.zeros((len(words), len(self._words)), np.float32)
        else:
            table = _gather(self._table, words) @ self._vectors
            table *= (table >= LEAST_COSINE) * np.float32(COSINE_WEIGHT)
        if self._lin:
            lin = self._lin.table([word.sense for word in words])
            table = np.where((pos == self._pos) & (pos > 0), lin, table)
        # The tagger may give one spelling two lemmas.
        table[(lemmas == self._lemmas) | (spellings == self._spellings)] = 1
        return table

    def _encode(self, words: Sequence[Word]) -> NDArray[np.int32]:
        code = self._codes.get
        rows = [(code(w.lemma, -1), code(w.spelling, -1), ord(w.pos or "\0")) for w in words]
        return np.array(rows, np.int32).T.copy()


def _gather(table: Matrix, words: Sequence[Word]) -> Matrix:
    vectors = table[[word.vector or 0 for word in words]]
    vectors[[place for place, word in enumerate(words) if word.vector is None]] = 0
    return vectors


def _is_wordlike(text: str) -> bool:
    return text.isalpha() or (any(map(str.isalpha, text)) and not any(map(str.isdigit, text)))
