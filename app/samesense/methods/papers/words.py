"""Scores the similarity of two words from 0 to 1, in the way that `word_similarity` chooses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray

from samesense.core.context import checkpoint
from samesense.core.options import WordSimilarity
from samesense.core.text import Token
from samesense.methods.papers.assignment import Matrix
from samesense.methods.papers.lin import Lesk, Lin
from samesense.methods.papers.terms import is_term
from samesense.resources import catalogue
from samesense.resources.store import Resources

LEAST_COSINE = 0.2  # chosen on the 2012 training sets
MOST_COSINE = 0.99  # 1 is kept for equal words
RARE_WEIGHT = 0.7  # spaCy gives one vector to many words that are merely related
LIN_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v"}
BLOCK_CELLS = 1_000_000  # of one table of similarities, which bounds memory


class ComparableWord(NamedTuple):
    """All that a word's similarities depend on, so that equal words are weighed only once."""

    lemma: str
    spelling: str
    vector: int | None = None  # its row among spaCy's vectors; without one, it has no cosine
    sense: int | None = None
    pos: str = ""  # n or v if it has a sense


class VectorRows(NamedTuple):
    """Two embeddings of each word. A row is zero if its source lacks the word."""

    common: Matrix  # the encoder's, for the 22,000 words that it reads as one token
    rare: Matrix  # spaCy's

    def similarities(self, other: "VectorRows") -> Matrix:
        """The cosines with the other words: the encoder's if it has both, else spaCy's."""
        table = self.rare @ other.rare.T * np.float32(RARE_WEIGHT)
        both_common = np.outer(self.common.any(axis=1), other.common.any(axis=1))
        np.copyto(table, self.common @ other.common.T, where=both_common)
        table[table < LEAST_COSINE] = 0
        return table.clip(max=MOST_COSINE)


class WordMeasure:
    """Compares words by their vectors, by WordNet, or by both."""

    def __init__(self, resources: Resources, kind: WordSimilarity) -> None:
        self.vectors = None if kind is WordSimilarity.WORDNET else resources.vectors
        self._encoder = self.vectors and resources.encoder
        self.wordnet = None if kind is WordSimilarity.VECTORS else resources.wordnet
        self._lesk = self.wordnet and Lesk(self.wordnet)

    def sources(self) -> dict[str, str]:
        """The models that this measure uses, for the signature."""
        sources = {"tagger": catalogue.SPACY.label}
        if self.vectors:
            sources["vectors"] = f"{catalogue.ENCODER.label}+{catalogue.SPACY.label}"
        if self.wordnet:
            sources["lexicon"] = catalogue.WORDNET.label
        return sources

    def words(self, tokens: Sequence[Token]) -> list[ComparableWord]:
        """Looks the tokens up. A sense is chosen by the other tokens of its sentence."""
        contexts: dict[int, set[str]] = {}
        if self._lesk:
            for token in filter(is_term, tokens):
                contexts.setdefault(token.sentence, set()).add(token.lemma)
        return [self._word(token, contexts.get(token.sentence, set())) for token in tokens]

    def weigh(self, a: Sequence[ComparableWord], b: Sequence[ComparableWord]) -> Iterator[Matrix]:
        """The similarities of all words of `a` with all of `b`, a block of rows at a time."""
        targets = TargetWords(self, b)
        size = max(1, BLOCK_CELLS // len(b))
        return map(targets.table, chunked(a, size))

    def vectors_of(self, words: Sequence[ComparableWord]) -> VectorRows | None:
        """The words' embeddings, or None if this measure uses only WordNet."""
        if not (self.vectors and self._encoder):
            return None
        common = self._encoder.words_alone([(word.lemma, word.spelling) for word in words])
        rare = self.vectors.table[[word.vector or 0 for word in words]]
        without = [word.vector is None for word in words]
        common[without] = rare[without] = 0
        return VectorRows(common, rare)

    def _word(self, token: Token, context: set[str]) -> ComparableWord:
        checkpoint()
        vector = sense = None
        if token.pos != "NUM" and _is_wordlike(token.lower):  # the rest match only themselves
            if self.vectors:
                vector = self.vectors.row(token.text if token.pos == "PROPN" else token.lower)
            if self._lesk and token.pos in LIN_POS:
                sense = self._lesk.choose(token.lemma, LIN_POS[token.pos], context)
        pos = "" if sense is None else LIN_POS[token.pos]
        return ComparableWord(token.lemma, token.lower, vector, sense, pos)


class TargetWords:
    """One text's words, prepared for comparing many others with them."""

    def __init__(self, measure: WordMeasure, words: Sequence[ComparableWord]) -> None:
        self._words = words
        self._measure = measure
        self._vectors = measure.vectors_of(words)
        self._lin = measure.wordnet and Lin(measure.wordnet, [word.sense for word in words])
        forms = (form for word in words for form in (word.lemma, word.spelling))
        self._codes = {form: code for code, form in enumerate(forms)}
        self._lemmas, self._spellings, self._pos = self._encode(words)

    def table(self, words: Sequence[ComparableWord]) -> Matrix:
        """The similarities, with a row for each of these words and a column for each target."""
        checkpoint()
        lemmas, spellings, pos = self._encode(words)[:, :, None]
        if self._vectors and (vectors := self._measure.vectors_of(words)):
            table = vectors.similarities(self._vectors)
        else:
            table = np.zeros((len(words), len(self._words)), np.float32)
        if self._lin:
            lin = self._lin.table([word.sense for word in words])
            table = np.where((pos == self._pos) & (pos > 0), lin, table)
        # The tagger may give one spelling two lemmas.
        table[(lemmas == self._lemmas) | (spellings == self._spellings)] = 1
        return table

    def _encode(self, words: Sequence[ComparableWord]) -> NDArray[np.int32]:
        """Three rows of numbers for the lemmas, spellings and parts of speech (0 if none)."""
        code = self._codes.get
        rows = [
            (code(word.lemma, -1), code(word.spelling, -1), ord(word.pos or "\0")) for word in words
        ]
        return np.array(rows, np.int32).T.copy()


def _is_wordlike(text: str) -> bool:
    return text.isalpha() or (any(map(str.isalpha, text)) and not any(map(str.isdigit, text)))
