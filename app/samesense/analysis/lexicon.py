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
SHORTEST_WITH_TYPO = 5  # letters; one keystroke from a shorter word lie too many others
DENYING_AFFIX = re.compile(r"(?:un|non|anti)(\w{3,})|(\w{3,})(?:less|free)")
# These also begin many ordinary words, so they count only on words that WordNet lacks.
DOUBTFUL_PREFIX = re.compile(r"(?:in|im|il|ir|dis|de|mis)(\w{4,})")
OPPOSED_PREFIXES = {
    one: other for pair in wordlists.rows("opposed-prefixes") for one, other in (pair, pair[::-1])
}


class Entry(NamedTuple):
    """What the word lists and WordNet say of a word or a set phrase."""

    forms: frozenset[str]
    known: bool  # WordNet or a word list has it
    groups: frozenset[int]  # rows of the synonym lists
    senses: dict[int, float]  # each with its share of the word's uses
    common: frozenset[int]  # the senses that are not rare
    neighbours: frozenset[int]  # common senses and those that WordNet calls similar
    parents: frozenset[int]  # direct hypernyms of the common senses
    ancestors: frozenset[int]
    family: frozenset[str]  # the forms and the words derived from them
    antonyms: frozenset[str]
    opposed_senses: frozenset[int]
    converses: frozenset[str]


class WordRelation(NamedTuple):
    """The ways in which two words are related, each with a strength from 0 to 1."""

    same: float = 0.0  # another inflection, spacing or abbreviation of one word, or a typo
    listed: float = 0.0  # synonyms in our word lists
    synonym: float = 0.0  # they share a WordNet sense; higher if it is common for both
    derived: float = 0.0  # decide, decision
    similar: float = 0.0  # WordNet calls their senses similar
    broader: float = 0.0  # the other word is a kind of this one
    narrower: float = 0.0
    sister: float = 0.0  # two kinds of one thing
    opposite: float = 0.0
    converse: float = 0.0  # buy, sell

    @property
    def closeness(self) -> float:
        """How nearly the two words mean the same, from 0 to 1."""
        return max(self.same, 0.9 * self.listed, 0.8 * self.derived, self.synonym**0.5)

    def mirrored(self) -> "WordRelation":
        """The relation with the two words exchanged."""
        if self.broader == self.narrower:
            return self
        return self._replace(broader=self.narrower, narrower=self.broader)


STRANGERS = WordRelation()
SAME = WordRelation(same=1.0)


class Lexicon:
    """Looks words up and relates them. `entry(*spellings)` and `is_name(word)` are cached."""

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
        """Whether WordNet has counted a use of the word as a verb."""
        return any(each.pos == "v" and each.uses for each in self._resources.wordnet.readings(word))

    def has_phrase(self, phrase: str) -> bool:
        """Whether a word list or WordNet has the phrase as one entry."""
        return phrase in self.listed or bool(self._resources.wordnet.readings(phrase))

    def relation(self, a: Entry, b: Entry) -> WordRelation:
        """How the first word relates to the second."""
        if not a.forms.isdisjoint(b.forms) or _is_typo(a, b) or _is_typo(b, a):
            return SAME
        shared = a.senses.keys() & b.senses.keys()
        listed = not a.groups.isdisjoint(b.groups)
        opposite = 0.0 if listed else self._opposition(a, b)
        shares = (math.sqrt(a.senses[sense] * b.senses[sense]) for sense in shared)
        return WordRelation(
            listed=listed,
            synonym=max(shares, default=0.0),
            derived=not opposite and not a.family.isdisjoint(b.family),
            similar=not a.neighbours.isdisjoint(b.neighbours),
            broader=_hyponymy(b, a),
            narrower=_hyponymy(a, b),
            sister=not a.parents.isdisjoint(b.parents),
            opposite=opposite,
            converse=not a.converses.isdisjoint(b.forms),
        )

    def _opposition(self, a: Entry, b: Entry) -> float:
        """1 for antonyms, 0.5 for the antonym of a related word, and otherwise 0."""
        if not (a.antonyms.isdisjoint(b.forms) and b.antonyms.isdisjoint(a.forms)):
            return 1.0
        for one, other in ((a, b), (b, a)):
            if not (
                one.antonyms.isdisjoint(other.family)
                and one.opposed_senses.isdisjoint(other.neighbours)
                and other.groups.isdisjoint(self.groups_of(one.antonyms))
            ):
                return 0.5  # the opposite of a relative or of a synonym
        return 0.0

    def groups_of(self, words: Iterable[str]) -> list[int]:
        """The numbers of the rows in the synonym lists that have any of these words."""
        return [group for word in words for group in self._groups.get(word, ())]

    def _entry(self, *spellings: str) -> Entry:
        """One entry for all the spellings of a word, such as its written form and its lemma."""
        wordnet = self._resources.wordnet
        forms = {*spellings}
        if not any(map(wordnet.readings, spellings)):
            forms.update(base for spelling in spellings for base in wordnet.base_forms(spelling))
        senses: dict[int, float] = {}
        family, antonyms, opposed = set(forms), set[str](), set[int]()
        for form in forms:
            readings = wordnet.readings(form)
            # The rank breaks ties, and gives a share to the senses that were never counted.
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
            forms=frozenset(forms | {form.replace(" ", "") for form in forms}),
            known=bool(senses) or not self.listed.isdisjoint(forms),
            groups=frozenset(self.groups_of(forms)),
            senses=senses,
            common=common,
            neighbours=common.union(*(sense.similar for sense in details)),
            parents=frozenset().union(*(sense.hypernyms for sense in details)),
            ancestors=frozenset().union(*map(wordnet.ancestors, common)),
            family=frozenset(family),
            antonyms=frozenset(antonyms),
            opposed_senses=frozenset(opposed),
            converses=frozenset(word for form in forms for word in self._converses.get(form, ())),
        )

    def _is_name(self, word: str) -> bool:
        """Whether a word is unknown, or its most common sense is a particular place or person."""
        wordnet = self._resources.wordnet
        readings = wordnet.readings(word)
        if not readings:
            return not wordnet.base_forms(word)
        commonest = max(readings, key=lambda reading: reading.uses)
        return wordnet.sense(commonest.sense).is_instance


@lru_cache(1)
def lexicon_of(resources: Resources) -> Lexicon:
    """The shared lexicon. There is only one, since its caches are large."""
    return Lexicon(resources)


def _hyponymy(lower: Entry, upper: Entry) -> float:
    """1 if the first word is directly a kind of the second, 0.5 if remotely, and otherwise 0."""
    if not lower.parents.isdisjoint(upper.common):
        return 1.0
    return 0.0 if lower.ancestors.isdisjoint(upper.common) else 0.5


def _is_typo(typed: Entry, meant: Entry) -> bool:
    """Whether an unknown word is one keystroke away from a known one."""
    return (
        meant.known
        and not typed.known
        and any(
            len(right) >= SHORTEST_WITH_TYPO
            and wrong[0] == right[0]
            and OSA.distance(wrong, right) == 1
            for wrong in typed.forms
            for right in meant.forms
        )
    )


def _affix_opposites(word: str, in_wordnet: bool) -> list[str]:
    """The words that this one may negate by an affix, such as "safe" for "unsafe"."""
    joined = word.replace(" ", "") if word.startswith(("non ", "anti ")) else word
    found = []
    if denial := DENYING_AFFIX.fullmatch(joined):
        after_prefix, before_suffix = denial.groups()
        found += [after_prefix] if after_prefix else [before_suffix, before_suffix + "ful"]
    if not in_wordnet and (denial := DOUBTFUL_PREFIX.fullmatch(word)):
        found.append(denial[1])
    for length in range(2, min(6, len(word) - 3)):
        if other := OPPOSED_PREFIXES.get(word[:length]):
            found.append(other + word[length:])
    return found
