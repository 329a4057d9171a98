"""How two words are related: by our word lists, by WordNet, by their affixes or their spelling."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from samesense.core import wordlists
from samesense.core.text import Token
from samesense.resources.store import Resources

CACHED_ENTRIES = 6_000
RAREST_SENSE = 0.04  # the share of a word's uses below which a sense gives no wider relations
DENYING_AFFIX = re.compile(r"(?:un|non|anti)(\w{3,})|(\w{3,})(?:less|free)")
# These also begin many ordinary words, so they count only on words that WordNet lacks.
DOUBTFUL_PREFIX = re.compile(r"(?:in|im|il|ir|dis|de|mis)(\w{4,})")
OPPOSED_PREFIXES = {
    one: other for pair in wordlists.rows("opposed-prefixes") for one, other in (pair, pair[::-1])
}


class Entry(NamedTuple):
    """All that is known of a word, together with the phrases that it is part of."""

    forms: frozenset[str]
    known: bool
    groups: frozenset[int]  # rows of the synonym lists
    senses: dict[int, float]  # each with its share of the word's uses
    common: frozenset[int]
    neighbours: frozenset[int]  # common senses and those that WordNet calls similar
    parents: frozenset[int]
    ancestors: frozenset[int]
    family: frozenset[str]  # the forms and the words derived from them
    antonyms: frozenset[str]
    opposed_senses: frozenset[int]
    converses: frozenset[str]


class WordRelation(NamedTuple):
    """Each field is 0 to 1."""

    same: float = 0.0  # another inflection, spacing or abbreviation of one word, or a slip
    listed: float = 0.0
    synonym: float = 0.0
    derived: float = 0.0
    similar: float = 0.0
    broader: float = 0.0  # the other word is a kind of this one
    narrower: float = 0.0
    sister: float = 0.0
    opposite: float = 0.0
    converse: float = 0.0

    @property
    def closeness(self) -> float:
        return max(self.same, 0.9 * self.listed, 0.8 * self.derived, self.synonym**0.5)

    def mirrored(self) -> "WordRelation":
        if self.broader == self.narrower:
            return self
        return self._replace(broader=self.narrower, narrower=self.broader)


STRANGERS = WordRelation()
SAME = WordRelation(same=1.0)


class Lexicon:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._synonyms = [*wordlists.rows("synonyms"), *wordlists.rows("aliases")]
        self._groups: dict[str, list[int]] = defaultdict(list)
        for number, row in enumerate(self._synonyms):
            for word in row:
                self._groups[word].append(number)
        self._opposites = wordlists.facing("opposites")
        self._converses = wordlists.facing("converses")
        self.listed = frozenset({*self._groups, *self._opposites, *self._converses})
        self.phrase_openers = {phrase.split()[0] for phrase in self.listed if " " in phrase}
        self.entry = lru_cache(CACHED_ENTRIES)(self._entry)
        self.is_name = lru_cache(CACHED_ENTRIES)(self._is_name)

    def vectors(self, tokens: list[Token]) -> NDArray[np.float32]:
        """The encoder's vector of each word on its own; zero for a word that it would split."""
        encoder = self._resources.encoder
        return encoder.words_alone([(token.lemma, token.lower) for token in tokens])

    def is_verb(self, word: str) -> bool:
        return any(each.pos == "v" and each.uses for each in self._resources.wordnet.readings(word))

    def has_phrase(self, phrase: str) -> bool:
        return phrase in self.listed or bool(self._resources.wordnet.readings(phrase))

    def relation(self, x: Entry, y: Entry) -> WordRelation:
        if not x.forms.isdisjoint(y.forms) or _is_slip(x, y) or _is_slip(y, x):
            return SAME
        shared = x.senses.keys() & y.senses.keys()
        listed = not x.groups.isdisjoint(y.groups)
        opposite = 0.0 if listed else self._opposition(x, y)
        return WordRelation(
            0.0,
            listed,
            max(math.sqrt(x.senses[s] * y.senses[s]) for s in shared) if shared else 0.0,
            not opposite and not x.family.isdisjoint(y.family),
            not x.neighbours.isdisjoint(y.neighbours),
            _descent(y, x),
            _descent(x, y),
            not x.parents.isdisjoint(y.parents),
            opposite,
            not x.converses.isdisjoint(y.forms),
        )

    def _opposition(self, x: Entry, y: Entry) -> float:
        if not (x.antonyms.isdisjoint(y.forms) and y.antonyms.isdisjoint(x.forms)):
            return 1.0
        for one, other in ((x, y), (y, x)):
            if not (
                one.antonyms.isdisjoint(other.family)
                and one.opposed_senses.isdisjoint(other.neighbours)
                and other.groups.isdisjoint(self.groups_of(one.antonyms))
            ):
                return 0.5  # the opposite of a relative or of a synonym
        return 0.0

    def groups_of(self, words: Iterable[str]) -> list[int]:
        return [group for word in words for group in self._groups.get(word, ())]

    def _entry(self, *spellings: str) -> Entry:
        wordnet = self._resources.wordnet
        forms = {*spellings}
        if not any(map(wordnet.readings, spellings)):
            forms.update(base for spelling in spellings for base in wordnet.base_forms(spelling))
        senses: dict[int, float] = {}
        family, antonyms, opposed = set(forms), set[str](), set[int]()
        for form in forms:
            readings = wordnet.readings(form)
            uses = [reading.uses + 1 / rank for rank, reading in enumerate(readings, 1)]
            for reading, count in zip(readings, uses, strict=True):
                share = count / sum(uses)
                senses[reading.sense] = max(share, senses.get(reading.sense, 0.0))
                antonyms.update(reading.antonyms)
                if share >= RAREST_SENSE:
                    family.update(reading.derived)
                    opposed.update(reading.opposite_senses)
            antonyms.update(self._opposites.get(form, ()))
            for stem in _affix_opposites(form, bool(readings)):
                antonyms.update([stem], wordnet.base_forms(stem, "v"))
        common = frozenset(sense for sense, share in senses.items() if share >= RAREST_SENSE)
        details = [wordnet.sense(sense) for sense in common]
        return Entry(
            frozenset(forms | {form.replace(" ", "") for form in forms}),
            bool(senses) or not self.listed.isdisjoint(forms),
            frozenset(self.groups_of(forms)),
            senses,
            common,
            common.union(*(sense.similar for sense in details)),
            frozenset().union(*(sense.hypernyms for sense in details)),
            frozenset().union(*map(wordnet.ancestors, common)),
            frozenset(family),
            frozenset(antonyms),
            frozenset(opposed),
            frozenset(word for form in forms for word in self._converses.get(form, ())),
        )

    def _is_name(self, word: str) -> bool:
        """Whether a word is a name even without its capital: first of all, a place or person."""
        wordnet = self._resources.wordnet
        readings = wordnet.readings(word)
        if not readings:
            return not wordnet.base_forms(word)
        commonest = max(readings, key=lambda reading: reading.uses)
        return wordnet.sense(commonest.sense).is_instance


@lru_cache(1)
def lexicon_of(resources: Resources) -> Lexicon:
    """One lexicon for all its users, since its caches are large."""
    return Lexicon(resources)


def _descent(lower: Entry, upper: Entry) -> float:
    if not lower.parents.isdisjoint(upper.common):
        return 1.0
    return 0.0 if lower.ancestors.isdisjoint(upper.common) else 0.5


def _is_slip(typed: Entry, meant: Entry) -> bool:
    """A word that does not exist, one keystroke away from a longer one that does."""
    return (
        meant.known
        and not typed.known
        and any(
            len(right) >= 5 and wrong[0] == right[0] and OSA.distance(wrong, right) == 1
            for wrong in typed.forms
            for right in meant.forms
        )
    )


def _affix_opposites(word: str, in_wordnet: bool) -> list[str]:
    joined = word.replace(" ", "") if word.startswith(("non ", "anti ")) else word
    found = []
    if denial := DENYING_AFFIX.fullmatch(joined):
        found += [denial[1]] if denial[1] else [denial[2], denial[2] + "ful"]
    if not in_wordnet and (denial := DOUBTFUL_PREFIX.fullmatch(word)):
        found.append(denial[1])
    for length in range(2, min(6, len(word) - 3)):
        if other := OPPOSED_PREFIXES.get(word[:length]):
            found.append(other + word[length:])
    return found
