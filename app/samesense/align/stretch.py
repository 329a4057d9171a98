"""The words of a stretch of text as arrays, and the ties between those of two stretches."""

from bisect import bisect_left
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from samesense.align.words import Dictionary, Tie, is_punctuation
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core import wordlists
from samesense.core.text import Analysis, Encoding, Token
from samesense.core.value import Value

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Places = tuple[int, ...]  # among a passage's words

CONTENT_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "PRON", "NOT")
CLASSES = (*CONTENT_CLASSES, "AUX", "ADP", "DET", "CCONJ")
CLASS_OF = {name: number for number, name in enumerate(CLASSES)}
CLASS_OF |= {"PART": CLASS_OF["ADP"], "SCONJ": CLASS_OF["CCONJ"]}
NEGATION = CLASS_OF["NOT"]
FUNCTION_WORD_WEIGHT = 0.15
NEAR_SPELLING = 0.6
NO_ENCODING = Encoding(*np.zeros((3, 0), np.float32))
VALUE_TIES = {
    Agreement.SAME: (Tie.SAME, Tie.SYNONYM, Tie.SPELLING, Tie.LIN, Tie.EQUAL),
    Agreement.A_MORE_PRECISE: (Tie.NARROWER,),
    Agreement.B_MORE_PRECISE: (Tie.BROADER,),
    Agreement.DIFFERENT: (Tie.CLASH,),
    Agreement.OPPOSITE_BOUND: (Tie.CLASH, Tie.ANTONYM),
    Agreement.UNRELATED: (),
}
MIRRORED_TIES = [
    {Tie.NARROWER: Tie.BROADER, Tie.BROADER: Tie.NARROWER}.get(tie, tie).value for tie in Tie
]


class Stretch:
    """A range of tokens without its punctuation."""

    def __init__(self, analysis: Analysis, within: range, dictionary: Dictionary) -> None:
        encoding = analysis.encoding if analysis.tokens else NO_ENCODING
        if encoding is None:
            raise ValueError("The aligner needs an analysis with ChunkAligner.needs.")
        self.analysis = analysis
        self.within = within
        self.dictionary = dictionary
        self.tokens = words_within(analysis, within)
        self.words = dictionary.words(self.tokens)
        numbers = [token.i for token in self.tokens]
        place_of = {number: place for place, number in enumerate(numbers)}
        self.parents = [place_of.get(token.head, place_of[token.i]) for token in self.tokens]
        self.values = [
            each
            for each in analysis.values
            if each.first < within.stop and each.stop > within.start
        ]
        self.value_of = np.full(len(numbers), -1)  # each word's place in `values`
        for place, value in enumerate(self.values):
            first, stop = bisect_left(numbers, value.first), bisect_left(numbers, value.stop)
            self.value_of[first:stop] = place
        self.wording = [self._wording(place) for place in range(len(numbers))]
        self.classes = np.array([_word_class(token) for token in self.tokens])
        self.content = self.classes < len(CONTENT_CLASSES)
        self.weights = np.where(self.content, 1, FUNCTION_WORD_WEIGHT).astype(np.float32)
        self.context = encoding.words[numbers]
        self.strengths = encoding.weights[numbers]
        self.alone = dictionary.lexicon.vectors(self.tokens)
        self.vectors = dictionary.resources.vectors.table[[word.row or 0 for word in self.words]]
        self.vectors[[word.row is None for word in self.words]] = 0

    def __len__(self) -> int:
        return len(self.tokens)

    def text(self, places: Places) -> str:
        """Groups of words are identical if this is."""
        return " ".join(self.wording[place] for place in places)

    def first_token(self, place: int) -> int:
        """The word's own, or that of the signs before it if they are part of its value."""
        if self.value_of[place] < 0:
            return self.tokens[place].i
        after_previous = self.tokens[place - 1].i + 1 if place else self.within.start
        return max(self.values[self.value_of[place]].first, after_previous)

    def _wording(self, place: int) -> str:
        """In a value, signs and capitals count: 5-10 is not 5/10, and 5 mW is not 5 MW."""
        token = self.tokens[place]
        if self.value_of[place] < 0:
            return token.lower
        signs = self.analysis.tokens[self.first_token(place) : token.i]
        text = token.lower if token.text.istitle() and len(token.text) > 3 else token.text
        return "".join(sign.text for sign in signs) + text

    def is_symbol(self, place: int) -> bool:
        text = self.tokens[place].text
        return not text.isascii() and not any(map(str.isalnum, text)) and self.value_of[place] < 0

    def is_unknown(self, place: int) -> bool:
        """The dictionaries lack most function words, which are no riddle for all that."""
        word = self.words[place]
        return not word.known and (word.row is None or self.classes[place] < CLASS_OF["PRON"])


def words_within(analysis: Analysis, within: range) -> list[Token]:
    return [t for t in analysis.tokens[within.start : within.stop] if not is_punctuation(t.text)]


def _word_class(token: Token) -> int:
    if wordlists.labelled("markers").get(token.lower) == "negation":
        return NEGATION
    if len(token.text) == 1 and token.pos == "DET" and token.dep != "det":
        return CLASS_OF["PROPN"]  # the label in "plan A"
    return CLASS_OF.get(token.pos, CLASS_OF["NOUN"])


def word_ties(a: Stretch, b: Stretch) -> Floats:
    """Every tie between every two words: (words of a, words of b, ties)."""
    distinct_a = {word: place for place, word in enumerate(dict.fromkeys(a.words))}
    distinct_b = {word: place for place, word in enumerate(dict.fromkeys(b.words))}
    table = np.array(
        [[a.dictionary.ties(x, y) for y in distinct_b] for x in distinct_a], np.float32
    )
    ties = np.zeros((len(a), len(b), len(Tie)), np.float32)
    rows, columns = [distinct_a[w] for w in a.words], [distinct_b[w] for w in b.words]
    ties[..., : Tie.CONTEXT] = table[rows][:, columns]
    ties[..., Tie.CONTEXT] = a.context @ b.context.T
    ties[..., Tie.ALONE] = np.maximum(a.alone @ b.alone.T, ties[..., Tie.SAME])
    ties[..., Tie.VECTOR] = np.maximum(a.vectors @ b.vectors.T, ties[..., Tie.SAME])
    _tie_values(a, b, ties)
    spelling = ties[..., Tie.SPELLING]
    match = np.maximum(ties[..., Tie.SYNONYM], spelling * (spelling >= NEAR_SPELLING))
    ties[..., Tie.MATCH] = match * (1 - ties[..., Tie.ANTONYM])
    return ties


def mirrored_ties(ties: Floats) -> Floats:
    return ties.transpose(1, 0, 2)[..., MIRRORED_TIES]


def _tie_values(a: Stretch, b: Stretch, ties: Floats) -> None:
    """Values count by their meaning: "a dozen" is the same as "12", and "5 g" is not "5 mg"."""
    if not (a.values and b.values):
        return
    (values_a, rows), (values_b, columns) = _distinct_values(a), _distinct_values(b)
    table = np.zeros((len(values_a) + 1, len(values_b) + 1, len(Tie)), np.float32)
    for (x, one), (y, other) in product(enumerate(values_a), enumerate(values_b)):
        for tie in VALUE_TIES[compare_values(one, other)]:
            table[x, y, tie] = 1
    np.maximum(ties, table[rows][:, columns], out=ties)
    clash = ties[..., Tie.CLASH] > 0
    ties[clash, Tie.SYNONYM] = ties[clash, Tie.SPELLING] = ties[clash, Tie.SAME]


def _distinct_values(passage: Stretch) -> tuple[list[Value], Indices]:
    """The values without repeats, and each word's place among them (-1 outside a value)."""
    found: dict[Value, int] = {}
    places = [found.setdefault(replace(v, first=0, stop=0), len(found)) for v in passage.values]
    return list(found), np.array([*places, -1])[passage.value_of]
