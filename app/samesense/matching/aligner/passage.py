"""The words of a stretch of text as arrays, and the ties between those of two stretches."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from samesense import wordlists
from samesense.matching.aligner.words import Lexicon, Tie, dictionary_ties, is_punctuation
from samesense.resources.vectors import WordVectors
from samesense.text import Analysis, Encoding, Token

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Places = tuple[int, ...]  # among a passage's words

CLASSES = (
    "NOUN",
    "PROPN",
    "VERB",
    "ADJ",
    "ADV",
    "NUM",
    "PRON",
    "NOT",
    "AUX",
    "ADP",
    "DET",
    "CCONJ",
)
CLASS_OF = {name: number for number, name in enumerate(CLASSES)}
CLASS_OF |= {"PART": CLASS_OF["ADP"], "SCONJ": CLASS_OF["CCONJ"]}
NEGATION = CLASS_OF["NOT"]
FUNCTION_WORD_WEIGHT = 0.15
NEAR_SPELLING = 0.6
NO_ENCODING = Encoding(*np.zeros((3, 0), np.float32))
MIRRORED_TIES = [
    {Tie.NARROWER: Tie.BROADER, Tie.BROADER: Tie.NARROWER}.get(tie, tie).value for tie in Tie
]


class Passage:
    """A range of tokens without its punctuation."""

    def __init__(
        self, analysis: Analysis, within: range, lexicon: Lexicon, vectors: WordVectors
    ) -> None:
        encoding = analysis.encoding if analysis.tokens else NO_ENCODING
        if encoding is None:
            raise ValueError("The aligner needs an analysis with ChunkAligner.needs.")
        self.analysis = analysis
        self.tokens = words_within(analysis, within)
        self.wording = [token.lower for token in self.tokens]
        self.words = [lexicon.word(token) for token in self.tokens]
        numbers = [token.i for token in self.tokens]
        place_of = {number: place for place, number in enumerate(numbers)}
        self.parents = [place_of.get(token.head, place_of[token.i]) for token in self.tokens]
        self.values = [
            (value, slice(bisect_left(numbers, value.first), bisect_left(numbers, value.stop)))
            for value in analysis.values
            if value.first < within.stop and value.stop > within.start
        ]
        self.classes = np.array([_word_class(token) for token in self.tokens])
        self.content = self.classes <= NEGATION
        self.weights = np.where(self.content, 1, FUNCTION_WORD_WEIGHT).astype(np.float32)
        self.context = encoding.words[numbers]
        self.strengths = encoding.weights[numbers]
        self.vectors = vectors.table[[word.row or 0 for word in self.words]]
        self.vectors[[word.row is None for word in self.words]] = 0

    def __len__(self) -> int:
        return len(self.tokens)


def words_within(analysis: Analysis, within: range) -> list[Token]:
    return [t for t in analysis.tokens[within.start : within.stop] if not is_punctuation(t.text)]


def _word_class(token: Token) -> int:
    if token.lower in wordlists.words("aligner-negations"):
        return NEGATION
    if len(token.text) == 1 and token.pos == "DET" and token.dep != "det":
        return CLASS_OF["PROPN"]  # the label in "plan A"
    return CLASS_OF.get(token.pos, CLASS_OF["NOUN"])


def word_ties(a: Passage, b: Passage) -> Floats:
    """Every tie between every two words: (words of a, words of b, ties)."""
    distinct_a = {word: place for place, word in enumerate(dict.fromkeys(a.words))}
    distinct_b = {word: place for place, word in enumerate(dict.fromkeys(b.words))}
    table = np.array([[dictionary_ties(x, y) for y in distinct_b] for x in distinct_a], np.float32)
    ties = np.zeros((len(a), len(b), len(Tie)), np.float32)
    ties[..., : Tie.CONTEXT] = table[[distinct_a[word] for word in a.words]][
        :, [distinct_b[word] for word in b.words]
    ]
    ties[..., Tie.CONTEXT] = a.context @ b.context.T
    ties[..., Tie.VECTOR] = np.maximum(a.vectors @ b.vectors.T, ties[..., Tie.SAME])
    _compare_values(a, b, ties)
    spelling = ties[..., Tie.SPELLING]
    match = np.maximum(ties[..., Tie.SYNONYM], spelling * (spelling >= NEAR_SPELLING))
    ties[..., Tie.MATCH] = match * (1 - ties[..., Tie.ANTONYM])
    return ties


def mirrored_ties(ties: Floats) -> Floats:
    return ties.transpose(1, 0, 2)[..., MIRRORED_TIES]


def _compare_values(a: Passage, b: Passage, ties: Floats) -> None:
    """Values count by their meaning: "a dozen" is the same as "12"."""
    for value_a, places_a in a.values:
        for value_b, places_b in b.values:
            block = ties[places_a, places_b]
            if value_a.canonical == value_b.canonical:
                block[..., : Tie.ANTONYM] = 1
            else:
                block[..., Tie.CLASH] = 1
                block[..., Tie.SYNONYM] = block[..., Tie.SPELLING] = block[..., Tie.SAME]
