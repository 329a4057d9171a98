"""What the dictionaries know of a word, and how two words relate."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from samesense.analysis.lexicon import Entry, lexicon_of
from samesense.core import wordlists
from samesense.core.text import Token
from samesense.resources.store import Resources
from samesense.resources.wordnet import WORDNET_POS

CACHED_WORDS = 5_000
COMMON_SENSES = 3
LONGEST_PHRASE = 3
LONGEST_SPELLING = 30
SPOKEN_MARKS = "%‰#&@§"  # Unicode calls them punctuation, but they stand for words


class Tie(IntEnum):
    """The ways in which two words can relate, each from 0 to 1. All but two are symmetric."""

    SAME = 0
    SYNONYM = 1
    SPELLING = 2
    LIN = 3
    ANTONYM = 4
    NARROWER = 5
    BROADER = 6
    SISTER = 7
    CONTEXT = 8  # cosine of the encoder's vectors
    ALONE = 9  # the same for the words out of context
    VECTOR = 10  # cosine of the distributional vectors
    CLASH = 11  # parts of two values that differ
    EQUAL = 12  # parts of two values that mean the same
    MATCH = 13  # the same, a synonym or nearly the same spelling


@dataclass(frozen=True, slots=True, eq=False)
class WordFacts:
    entry: Entry
    trigrams: frozenset[str]
    ancestors: dict[int, float]  # its common senses and those above, with their information content
    information: float
    category: str
    row: int | None  # in the table of vectors
    known: bool
    functional: bool  # WordNet would take "in" for an inch, and "a" for a vitamin


IDENTICAL = (1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0)
UNRELATED = (0.0,) * len(IDENTICAL)


class Dictionary:
    def __init__(self, resources: Resources) -> None:
        self.resources = resources
        self.lexicon = lexicon_of(resources)
        self._word = lru_cache(CACHED_WORDS)(self._look_up)

    def words(self, tokens: Sequence[Token]) -> list[WordFacts]:
        return [
            self._word(token.lower, token.lemma, WORDNET_POS.get(token.pos), *phrases)
            for token, phrases in zip(tokens, self._phrases(tokens), strict=True)
        ]

    def _phrases(self, tokens: Sequence[Token]) -> list[list[str]]:
        """For each word, the dictionary's phrases that it is part of: "step down", "horse meat"."""
        found: list[list[str]] = [[] for _ in tokens]
        place_of = {token.i: place for place, token in enumerate(tokens)}
        for last, token in enumerate(tokens):
            tries: list[Sequence[int]] = [
                range(first, last + 1) for first in range(max(0, last + 1 - LONGEST_PHRASE), last)
            ]
            if token.dep == "prt" and place_of.get(token.head, last) < last - 1:
                tries.append((place_of[token.head], last))
            for places in tries:
                if phrase := self._phrase([tokens[place] for place in places]):
                    for place in places:
                        found[place].append(phrase)
        return found

    def _phrase(self, tokens: list[Token]) -> str | None:
        if tokens[0].pos not in WORDNET_POS:
            return None
        spellings = [" ".join(t.lemma for t in tokens), " ".join(t.lower for t in tokens)]
        if len(tokens) == 2 and min(len(token.text) for token in tokens) > 2:
            spellings.append(tokens[0].lemma + tokens[1].lemma)
        return next(filter(self.lexicon.has_phrase, spellings), None)

    def _look_up(self, text: str, lemma: str, pos: str | None, *phrases: str) -> WordFacts:
        wordnet = self.resources.wordnet
        spellings = dict.fromkeys(
            [lemma, text, *wordnet.base_forms(text)] if pos else [lemma, text]
        )
        if text.replace(".", "").isalpha():
            spellings[text.replace(".", "")] = None
        entry = self.lexicon.entry(*spellings, *phrases)
        readings = [each for form in spellings for each in wordnet.readings(form)] if pos else []
        fitting = [each for each in readings if each.pos == pos] or readings
        senses = [each.sense for each in fitting[:COMMON_SENSES]]
        above = set(senses).union(*map(wordnet.ancestors, senses))
        padded = f"^{text[:LONGEST_SPELLING]}$"
        row = self.resources.vectors.row(text)
        return WordFacts(
            entry=entry,
            trigrams=frozenset(padded[i : i + 3] for i in range(len(padded) - 2)),
            ancestors={sense: wordnet.sense(sense).information for sense in above},
            information=wordnet.sense(senses[0]).information if senses else 0.0,
            category=wordnet.sense(senses[0]).category if senses else "",
            row=row,
            known=entry.known,
            functional=not (pos or phrases) and text in wordlists.words("nltk-stop-words"),
        )

    def ties(self, a: WordFacts, b: WordFacts) -> tuple[float, ...]:
        """The ties from SAME to SISTER."""
        if not a.entry.forms.isdisjoint(b.entry.forms):
            return IDENTICAL
        spelling = 2 * len(a.trigrams & b.trigrams) / (len(a.trigrams) + len(b.trigrams))
        strangers = a.functional != b.functional and a.entry.antonyms.isdisjoint(b.entry.forms)
        if strangers or not (a.known or b.known):
            return (0.0, 0.0, spelling, *UNRELATED[3:]) if spelling else UNRELATED
        relation = self.lexicon.relation(a.entry, b.entry)
        if relation.same:
            return IDENTICAL
        shared = max(map(a.ancestors.__getitem__, a.ancestors.keys() & b.ancestors), default=0)
        return (
            0.0,
            max(relation.closeness, 0.3 * relation.similar),
            spelling,
            min(1.0, 2 * shared / (a.information + b.information + 1e-6)),
            max(relation.opposite, 0.5 * relation.converse),
            relation.narrower,
            relation.broader,
            relation.sister,
        )


def is_punctuation(text: str) -> bool:
    """By its characters, because the tagger calls emoji and symbols punctuation too."""
    return not text[:1].isalnum() and all(
        mark == "`" or (unicodedata.category(mark)[0] == "P" and mark not in SPOKEN_MARKS)
        for mark in text
    )
