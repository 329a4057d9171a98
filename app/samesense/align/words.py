"""Looks words up in WordNet and the word lists, and scores how two of them relate."""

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
LONGEST_PHRASE = 3  # words
LONGEST_SPELLING = 30  # characters
SIMILAR_AS_SYNONYM, CONVERSE_AS_ANTONYM = 0.3, 0.5  # how much the weaker relation counts
SPOKEN_MARKS = "%‰#&@§"  # Unicode calls them punctuation, but they stand for words


class WordScore(IntEnum):
    """The scores of a pair of words, each up to 1. Only NARROWER and BROADER have a direction."""

    SAME = 0
    SYNONYM = 1
    SPELLING = 2  # the share of character trigrams in common
    LIN = 3  # Lin's (1998) similarity in WordNet
    ANTONYM = 4
    NARROWER = 5
    BROADER = 6
    SISTER = 7  # two kinds of one thing
    CONTEXT = 8  # cosine of the encoder's vectors
    ALONE = 9  # the same for the words out of context
    VECTOR = 10  # cosine of the distributional vectors
    CLASH = 11  # parts of two values that differ
    EQUAL = 12  # parts of two values that mean the same
    MATCH = 13  # the same, a synonym or nearly the same spelling


@dataclass(frozen=True, slots=True, eq=False)
class WordFacts:
    """What the dictionaries know of one word."""

    entry: Entry
    trigrams: frozenset[str]
    ancestors: dict[int, float]  # its common senses and those above, with their information content
    information: float  # the information content of its commonest sense
    category: str  # of that sense, such as noun.animal
    row: int | None  # in the table of vectors
    known: bool
    functional: bool  # a function word, for which WordNet misleads: "in" is an inch there


# The scores from SAME to SISTER.
IDENTICAL = (1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0)


class Dictionary:
    """The aligner's access to WordNet, the word lists and the word vectors, with a cache."""

    def __init__(self, resources: Resources) -> None:
        self.resources = resources
        self.lexicon = lexicon_of(resources)
        self._word = lru_cache(CACHED_WORDS)(self._look_up)

    def words(self, tokens: Sequence[Token]) -> list[WordFacts]:
        """The facts about each token's word."""
        return [
            self._word(token.lower, token.lemma, WORDNET_POS.get(token.pos), *phrases)
            for token, phrases in zip(tokens, self._phrases(tokens), strict=True)
        ]

    def _phrases(self, tokens: Sequence[Token]) -> list[list[str]]:
        """For each word, the dictionary's phrases that it is part of: "step down", "horse meat"."""
        found: list[list[str]] = [[] for _ in tokens]
        position_of = {token.i: position for position, token in enumerate(tokens)}
        for last, token in enumerate(tokens):
            candidates: list[Sequence[int]] = [
                range(first, last + 1) for first in range(max(0, last + 1 - LONGEST_PHRASE), last)
            ]
            if token.dep == "prt" and position_of.get(token.head, last) < last - 1:
                candidates.append((position_of[token.head], last))
            for positions in candidates:
                if phrase := self._phrase([tokens[position] for position in positions]):
                    for position in positions:
                        found[position].append(phrase)
        return found

    def _phrase(self, tokens: list[Token]) -> str | None:
        if tokens[0].pos not in WORDNET_POS:
            return None
        spellings = [
            " ".join(token.lemma for token in tokens),
            " ".join(token.lower for token in tokens),
        ]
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

    def scores(self, a: WordFacts, b: WordFacts) -> tuple[float, ...]:
        """The scores from SAME to SISTER, which are those that need no context."""
        if not a.entry.forms.isdisjoint(b.entry.forms):
            return IDENTICAL
        spelling = 2 * len(a.trigrams & b.trigrams) / (len(a.trigrams) + len(b.trigrams))
        is_mismatch = a.functional != b.functional and a.entry.antonyms.isdisjoint(b.entry.forms)
        if is_mismatch or not (a.known or b.known):
            return (0.0, 0.0, spelling, 0.0, 0.0, 0.0, 0.0, 0.0)
        relation = self.lexicon.relation(a.entry, b.entry)
        if relation.same:
            return IDENTICAL
        common = a.ancestors.keys() & b.ancestors.keys()
        shared = max((a.ancestors[sense] for sense in common), default=0)
        return (
            0.0,
            max(relation.closeness, SIMILAR_AS_SYNONYM * relation.similar),
            spelling,
            min(1.0, 2 * shared / (a.information + b.information + 1e-6)),
            max(relation.opposite, CONVERSE_AS_ANTONYM * relation.converse),
            relation.narrower,
            relation.broader,
            relation.sister,
        )


def is_punctuation(text: str) -> bool:
    """Whether a token is punctuation. The tagger is not asked, since it says so of emoji too."""
    return not text[:1].isalnum() and all(
        mark == "`" or (unicodedata.category(mark)[0] == "P" and mark not in SPOKEN_MARKS)
        for mark in text
    )
