"""Describes the words of a passage as arrays, and scores every pair of words of two passages."""

from bisect import bisect_left
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from samesense.align.words import Dictionary, WordScore, is_punctuation
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core import wordlists
from samesense.core.text import Analysis, Encoding, Token
from samesense.core.value import Value

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Positions = tuple[int, ...]  # among a passage's words, which leave out punctuation

CONTENT_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "PRON", "NOT")
CLASSES = (*CONTENT_CLASSES, "AUX", "ADP", "DET", "CCONJ")
CLASS_OF = {name: index for index, name in enumerate(CLASSES)}
CLASS_OF |= {"PART": CLASS_OF["ADP"], "SCONJ": CLASS_OF["CCONJ"]}
NEGATION = CLASS_OF["NOT"]
FUNCTION_WORD_WEIGHT = 0.15
NEAR_SPELLING = 0.6  # the share of trigrams from which two spellings match
NO_VALUE = -1
LONGEST_UNIT = 3  # letters; in a longer word, an initial capital means nothing
NO_ENCODING = Encoding(*np.zeros((3, 0), np.float32))
VALUE_SCORES = {
    Agreement.SAME: (
        WordScore.SAME,
        WordScore.SYNONYM,
        WordScore.SPELLING,
        WordScore.LIN,
        WordScore.EQUAL,
    ),
    Agreement.A_MORE_PRECISE: (WordScore.NARROWER,),
    Agreement.B_MORE_PRECISE: (WordScore.BROADER,),
    Agreement.DIFFERENT: (WordScore.CLASH,),
    Agreement.OPPOSITE_BOUND: (WordScore.CLASH, WordScore.ANTONYM),
    Agreement.UNRELATED: (),
}
MIRRORED_SCORES = [
    {WordScore.NARROWER: WordScore.BROADER, WordScore.BROADER: WordScore.NARROWER}.get(
        score, score
    ).value
    for score in WordScore
]


class PassageWords:
    """A range of tokens without its punctuation. Most attributes have a row for each word."""

    def __init__(self, analysis: Analysis, within: range, dictionary: Dictionary) -> None:
        encoding = analysis.encoding if analysis.tokens else NO_ENCODING
        if encoding is None:
            raise ValueError("The aligner needs an analysis with ChunkAligner.needs.")
        self.analysis = analysis
        self.within = within
        self.dictionary = dictionary
        self.tokens = _words_within(analysis, within)
        self.words = dictionary.words(self.tokens)
        indexes = [token.i for token in self.tokens]
        position_of = {index: position for position, index in enumerate(indexes)}
        self.parents = [position_of.get(token.head, position_of[token.i]) for token in self.tokens]
        self.values = [
            each
            for each in analysis.values
            if each.first < within.stop and each.stop > within.start
        ]
        self.value_of = np.full(len(indexes), NO_VALUE)  # each word's position in `values`
        for position, value in enumerate(self.values):
            first, stop = bisect_left(indexes, value.first), bisect_left(indexes, value.stop)
            self.value_of[first:stop] = position
        self.wording = [self._wording(position) for position in range(len(indexes))]
        self.classes = np.array([_word_class(token) for token in self.tokens])
        self.content = self.classes < len(CONTENT_CLASSES)
        self.weights = np.where(self.content, 1, FUNCTION_WORD_WEIGHT).astype(np.float32)
        self.magnitudes = encoding.weights[
            indexes
        ]  # how much each adds to its sentence's embedding
        # Three embeddings of each word: the encoder's in context, the encoder's alone, and spaCy's.
        self.context = encoding.words[indexes]
        self.alone = dictionary.lexicon.vectors(self.tokens)
        self.vectors = dictionary.resources.vectors.table[[word.row or 0 for word in self.words]]
        self.vectors[[word.row is None for word in self.words]] = 0

    def __len__(self) -> int:
        return len(self.tokens)

    def text(self, positions: Positions) -> str:
        """The words at these positions. Two groups of words are identical if this text is."""
        return " ".join(self.wording[position] for position in positions)

    def is_in_value(self, position: int) -> bool:
        """Whether the word is part of a number, a time or an identifier."""
        return bool(self.value_of[position] != NO_VALUE)

    def first_token(self, position: int) -> int:
        """The index of the word's token, or of the signs before it that belong to its value."""
        if not self.is_in_value(position):
            return self.tokens[position].i
        after_previous = self.tokens[position - 1].i + 1 if position else self.within.start
        return max(self.values[self.value_of[position]].first, after_previous)

    def _wording(self, position: int) -> str:
        """In a value, signs and capitals count: 5-10 is not 5/10, and 5 mW is not 5 MW."""
        token = self.tokens[position]
        if not self.is_in_value(position):
            return token.lower
        signs = self.analysis.tokens[self.first_token(position) : token.i]
        text = (
            token.lower if token.text.istitle() and len(token.text) > LONGEST_UNIT else token.text
        )
        return "".join(sign.text for sign in signs) + text

    def is_symbol(self, position: int) -> bool:
        """Whether the word is an emoji or the like, outside any value."""
        text = self.tokens[position].text
        return (
            not text.isascii()
            and not any(map(str.isalnum, text))
            and not self.is_in_value(position)
        )

    def is_unknown(self, position: int) -> bool:
        """Whether no dictionary has the word. For a function word, a vector is enough."""
        word = self.words[position]
        is_open_class = self.classes[position] < CLASS_OF["PRON"]
        return not word.known and (word.row is None or is_open_class)


def _words_within(analysis: Analysis, within: range) -> list[Token]:
    return [
        token
        for token in analysis.tokens[within.start : within.stop]
        if not is_punctuation(token.text)
    ]


def _word_class(token: Token) -> int:
    if wordlists.labelled("markers").get(token.lower) == "negation":
        return NEGATION
    if len(token.text) == 1 and token.pos == "DET" and token.dep != "det":
        return CLASS_OF["PROPN"]  # a letter that labels a noun, as in "plan A"
    return CLASS_OF.get(token.pos, CLASS_OF["NOUN"])


def score_word_pairs(a: PassageWords, b: PassageWords) -> Floats:
    """Every `WordScore` for every two words, with the shape (words of a, words of b, scores)."""
    distinct_a = {word: position for position, word in enumerate(dict.fromkeys(a.words))}
    distinct_b = {word: position for position, word in enumerate(dict.fromkeys(b.words))}
    table = np.array(
        [[a.dictionary.scores(x, y) for y in distinct_b] for x in distinct_a], np.float32
    )
    word_scores = np.zeros((len(a), len(b), len(WordScore)), np.float32)
    rows, columns = [distinct_a[word] for word in a.words], [distinct_b[word] for word in b.words]
    word_scores[..., : WordScore.CONTEXT] = table[rows][:, columns]
    word_scores[..., WordScore.CONTEXT] = a.context @ b.context.T
    word_scores[..., WordScore.ALONE] = np.maximum(
        a.alone @ b.alone.T, word_scores[..., WordScore.SAME]
    )
    word_scores[..., WordScore.VECTOR] = np.maximum(
        a.vectors @ b.vectors.T, word_scores[..., WordScore.SAME]
    )
    _score_values(a, b, word_scores)
    spelling = word_scores[..., WordScore.SPELLING]
    match = np.maximum(word_scores[..., WordScore.SYNONYM], spelling * (spelling >= NEAR_SPELLING))
    word_scores[..., WordScore.MATCH] = match * (1 - word_scores[..., WordScore.ANTONYM])
    return word_scores


def mirrored_scores(word_scores: Floats) -> Floats:
    """The result of `score_word_pairs`, with the two passages exchanged."""
    return word_scores.transpose(1, 0, 2)[..., MIRRORED_SCORES]


def _score_values(a: PassageWords, b: PassageWords, word_scores: Floats) -> None:
    """Scores values by their meaning: "a dozen" is the same as "12", and "5 g" is not "5 mg"."""
    if not (a.values and b.values):
        return
    (values_a, rows), (values_b, columns) = _distinct_values(a), _distinct_values(b)
    # The last row and column stay 0. NO_VALUE selects them for the words outside any value.
    table = np.zeros((len(values_a) + 1, len(values_b) + 1, len(WordScore)), np.float32)
    for (x, one), (y, other) in product(enumerate(values_a), enumerate(values_b)):
        for score in VALUE_SCORES[compare_values(one, other)]:
            table[x, y, score] = 1
    np.maximum(word_scores, table[rows][:, columns], out=word_scores)
    # Two values that differ get no credit for similar words or spellings.
    clash = word_scores[..., WordScore.CLASH] > 0
    word_scores[clash, WordScore.SYNONYM] = word_scores[clash, WordScore.SPELLING] = word_scores[
        clash, WordScore.SAME
    ]


def _distinct_values(passage: PassageWords) -> tuple[list[Value], Indices]:
    """The values without repeats, and for each word the index of its value among them."""
    found: dict[Value, int] = {}
    positions = [
        found.setdefault(replace(value, first=0, stop=0), len(found)) for value in passage.values
    ]
    return list(found), np.array([*positions, NO_VALUE])[passage.value_of]
