"""What the dictionaries know of a word, and how two words relate."""

import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from samesense.resources.store import Resources
from samesense.resources.wordnet import WORDNET_POS
from samesense.text import Token

CACHED_WORDS = 5_000
COMMON_SENSES = 3
SPOKEN_MARKS = "%‰#&@§"  # Unicode calls them punctuation, but they stand for words
LONGEST_SPELLING = 30


class Tie(IntEnum):
    """The ways in which two words can relate, each from 0 to 1. All but two are symmetric."""

    SAME = 0
    SYNONYM = 1
    SPELLING = 2
    LIN = 3
    ANTONYM = 4
    NARROWER = 5
    BROADER = 6
    CONTEXT = 7  # cosine of the encoder's vectors
    VECTOR = 8  # cosine of the distributional vectors
    CLASH = 9  # parts of two values that differ
    MATCH = 10  # the same, a synonym or nearly the same spelling


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    text: str
    forms: frozenset[str]
    trigrams: frozenset[str]
    senses: frozenset[int]  # the common ones in its part of speech
    relatives: frozenset[str]  # synonyms in any sense, and derived forms
    antonyms: frozenset[str]
    ancestors: dict[int, float]  # of `senses`, which are included, with their information content
    information: float
    category: str
    row: int | None  # in the table of vectors
    listed: bool  # in WordNet

    @property
    def known(self) -> bool:
        """Emoji and numbers share vectors, so a vector proves nothing for them."""
        return self.listed or (self.row is not None and any(map(str.isalpha, self.text)))


class Lexicon:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._entry = lru_cache(CACHED_WORDS)(self._look_up)

    def word(self, token: Token) -> Word:
        return self._entry(token.lower, token.lemma, WORDNET_POS.get(token.pos))

    def _look_up(self, text: str, lemma: str, pos: str | None) -> Word:
        wordnet = self._resources.wordnet
        text = text.strip(".") or text
        bases = wordnet.base_forms(text) if pos else ()
        forms = dict.fromkeys([lemma, text, text.replace(".", ""), *bases])
        readings = [each for form in forms for each in wordnet.readings(form)] if pos else []
        common = ([each for each in readings if each.pos == pos] or readings)[:COMMON_SENSES]
        senses = [each.sense for each in common]
        above = set(senses).union(*map(wordnet.ancestors, senses))
        relatives = {word for each in readings for word in wordnet.sense(each.sense).words}
        opposites = [sense for each in common for sense in each.opposite_senses]
        antonyms = {word for each in readings for word in each.antonyms}
        padded = f"^{text[:LONGEST_SPELLING]}$"
        return Word(
            text=text,
            forms=frozenset(filter(None, forms)),
            trigrams=frozenset(padded[i : i + 3] for i in range(len(padded) - 2)),
            senses=frozenset(senses),
            relatives=frozenset(relatives.union(*(each.derived for each in readings))),
            antonyms=frozenset(antonyms.union(*(wordnet.sense(each).words for each in opposites))),
            ancestors={sense: wordnet.sense(sense).information for sense in above},
            information=wordnet.sense(senses[0]).information if senses else 0.0,
            category=wordnet.sense(senses[0]).category if senses else "",
            row=self._resources.vectors.row(text),
            listed=bool(readings),
        )


IDENTICAL = (1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0)
UNRELATED = (0.0,) * len(IDENTICAL)


def dictionary_ties(a: Word, b: Word) -> tuple[float, ...]:
    """The ties from SAME to BROADER."""
    if not a.forms.isdisjoint(b.forms):
        return IDENTICAL
    spelling = 2 * len(a.trigrams & b.trigrams) / (len(a.trigrams) + len(b.trigrams))
    if not (a.listed and b.listed):
        return (0.0, 0.0, spelling, 0.0, 0.0, 0.0, 0.0) if spelling else UNRELATED
    akin = not (a.relatives.isdisjoint(b.forms) and b.relatives.isdisjoint(a.forms))
    synonym = 0.7 * akin if a.senses.isdisjoint(b.senses) else 1.0
    shared = max(map(a.ancestors.__getitem__, a.ancestors.keys() & b.ancestors.keys()), default=0)
    return (
        0.0,
        synonym,
        spelling,
        min(1.0, 2 * shared / (a.information + b.information + 1e-6)),
        not (a.antonyms.isdisjoint(b.forms) and b.antonyms.isdisjoint(a.forms)),
        synonym < 1 and not b.senses.isdisjoint(a.ancestors),
        synonym < 1 and not a.senses.isdisjoint(b.ancestors),
    )


def is_punctuation(text: str) -> bool:
    """By its characters, because the tagger calls emoji and symbols punctuation too."""
    return not text[:1].isalnum() and all(
        mark == "`" or (unicodedata.category(mark)[0] == "P" and mark not in SPOKEN_MARKS)
        for mark in text
    )
