"""Says whether two phrases mean the same, and what sort of word a phrase is.

It is stricter than the lexicon that it uses, since a wrong synonym here makes a wrong yes sure.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import OSA, LCSseq

from samesense.analysis.lexicon import CACHED_ENTRIES, WordRelation, lexicon_of
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core.value import ValueKind
from samesense.judge.phrases import Phrase, Run, WordClass
from samesense.resources.store import Resources

SYNONYM_FROM = 0.2  # the share of two words' uses that a sense of both must have
LONGEST_ABBREVIATION = 4  # letters
LONGEST_COMPOUND = 3  # phrases that may be written as one word
DEGREES = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
SEPARATOR = re.compile(r"[\s'/_-]|\.(?!\d)")
SPELT_OUT = (ValueKind.IDENTIFIER, ValueKind.NUMBER)  # the values that may be part of a code


class Thesaurus:
    """Answers the word alignment's questions from the lexicon, WordNet and the word vectors."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._lexicon = lexicon_of(resources)
        self._relatives = lru_cache(CACHED_ENTRIES)(self._find_relatives)

    def equal_runs(self, runs_a: Sequence[Run], runs_b: Sequence[Run]) -> Iterator[tuple[Run, Run]]:
        """The pairs of runs that differ only in spacing, are synonyms, or are name and acronym."""
        # Each way to be equal is a pair of functions, which give the keys of a run of a and of b.
        for keys_a, keys_b in (
            (_letters, _letters),
            (self._synonym_rows, self._synonym_rows),
            (_initials, self._acronym),
            (self._acronym, _initials),
        ):
            index: dict[object, list[Run]] = defaultdict(list)
            for run in runs_b:
                for key in keys_b(run):
                    index[key].append(run)
            for run_a in runs_a:
                matches = [run for key in keys_a(run_a) for run in index.get(key, ())]
                for run_b in matches:
                    # Single words are left to `explains`, and closed classes to their meanings.
                    is_one_word = len(run_a) == len(run_b) == 1 and keys_a is not _letters
                    is_repeat = [each.key for each in run_a] == [each.key for each in run_b]
                    if not (
                        is_one_word or is_repeat or all(each.meanings for each in run_a + run_b)
                    ):
                        yield run_a, run_b

    def explains(self, a: Phrase, b: Phrase) -> bool:
        """Whether the two are equal values, forms of one word, or synonyms."""
        if a.value and b.value:
            return compare_values(a.value, b.value) is Agreement.SAME
        if a.value or b.value:
            return False
        if a.is_negation and b.is_negation:
            return a.meanings == b.meanings
        if a.meanings and b.meanings:
            return not a.meanings.isdisjoint(b.meanings)
        token_a, token_b = a.tokens[0], b.tokens[0]
        # A quick test settles most pairs of single words.
        is_unrelated = self._relatives(a.text, token_a.lemma).isdisjoint(
            self._relatives(b.text, token_b.lemma)
        )
        if is_unrelated and len(a.tokens) == len(b.tokens) == 1:
            return False
        if DEGREES.get(token_a.tag) != DEGREES.get(token_b.tag):  # "higher" is not "highest"
            return False
        shared_rows = set(self._synonym_rows((a,))) & set(self._synonym_rows((b,)))
        if a.text == b.text or shared_rows:
            return True
        if {a.word_class, b.word_class} != {WordClass.CONTENT}:
            return False
        relation = self._relation(a, b)
        if self.is_same_word(a, b) or relation.listed:
            return True
        if relation.opposite or relation.converse:
            return False
        if relation.same:
            return self._is_typo(a, b)
        # Two nouns of one family are often two parties: employer and employee.
        if relation.derived and token_a.pos != token_b.pos:
            return True
        return relation.synonym >= SYNONYM_FROM and not (self.is_name(a) and self.is_name(b))

    def is_same_word(self, a: Phrase, b: Phrase) -> bool:
        """Whether the two are inflections of one word."""
        base_forms = self._resources.wordnet.base_forms
        own, other = ({each.key, each.tokens[0].lemma, *base_forms(each.key)} for each in (a, b))
        return not own.isdisjoint(other)

    def are_opposed(self, a: Phrase, b: Phrase) -> bool:
        """Whether the two are antonyms."""
        return self._relation(a, b).opposite == 1

    def may_be_synonyms(self, a: Phrase, b: Phrase) -> bool:
        """Whether they share a sense, however rare, or one is a kind of the other."""
        relation = self._relation(a, b)
        return bool(relation.synonym or relation.broader or relation.narrower)

    def may_be_variant(self, a: Phrase, b: Phrase) -> bool:
        """Whether one may be the other cut short or misspelt, as in Rd and Road."""
        short, long = sorted((a.key.replace(".", ""), b.key.replace(".", "")), key=len)
        if not short.isalpha() or short[0] != long[0]:
            return False
        is_short = len(short) <= min(LONGEST_ABBREVIATION, len(long) - 2)
        if long == short + "s" or (is_short and LCSseq.similarity(short, long) == len(short)):
            return True
        return self._is_known(a) != self._is_known(b) and OSA.distance(short, long) == 1

    def is_name(self, phrase: Phrase) -> bool:
        """Whether it names a person, a place, a product or a defined term such as the Licensee."""
        if phrase.word_class is not WordClass.CONTENT:
            return False
        token = phrase.tokens[0]
        is_common = any(each.uses for each in self._resources.wordnet.readings(token.lemma))
        is_tagged = token.pos == "PROPN" and token.text.istitle() and not is_common
        return phrase.has_name_capital or is_tagged or self._lexicon.is_name(phrase.key)

    def are_unknown(self, a: Phrase, b: Phrase) -> bool:
        """Whether both are words without a vector, or both emoji and the like."""
        if {a.word_class, b.word_class} == {WordClass.SYMBOL}:
            return not (a.key.isascii() or b.key.isascii())
        return all(
            each.key.isalpha()
            and not (each.meanings or each.follows_number or self._is_known(each))
            for each in (a, b)
        )

    def is_person(self, phrase: Phrase) -> bool:
        """Whether it is a common noun for a person, such as "tenant"."""
        token, wordnet = phrase.tokens[0], self._resources.wordnet
        senses = wordnet.senses(token.lemma, "n") if token.pos in ("NOUN", "PROPN") else []
        return bool(senses) and wordnet.sense(senses[0]).category == "noun.person"

    def is_adjective(self, phrase: Phrase) -> bool:
        """Whether it is an adjective by the dictionary. In a title the tagger sees only names."""
        wordnet = self._resources.wordnet
        if readings := wordnet.readings(phrase.key):
            return max(readings, key=lambda each: each.uses).pos == "a"
        return phrase.key.endswith("ed") and bool(wordnet.base_forms(phrase.key, "v"))

    def is_measure(self, phrase: Phrase) -> bool:
        """Whether it is a value, a symbol, or a unit that the values do not know."""
        if phrase.word_class in (WordClass.VALUE, WordClass.SYMBOL):
            return True
        if not phrase.follows_number or phrase.word_class is not WordClass.CONTENT:
            return False
        wordnet = self._resources.wordnet
        senses = map(wordnet.sense, wordnet.senses(phrase.tokens[0].lemma))
        categories = {sense.category for sense in senses}
        return not categories or "noun.quantity" in categories

    def _find_relatives(self, spelling: str, lemma: str) -> frozenset[object]:
        """The forms, senses and near spellings of a word. Related words share one of them."""
        entry = self._lexicon.entry(*sorted({spelling, lemma}))
        rows = (("row", number) for number in entry.groups)
        base_forms = self._resources.wordnet.base_forms(spelling)
        deletions = (spelling[:index] + spelling[index + 1 :] for index in range(len(spelling)))
        return frozenset(
            {*entry.forms, *entry.family, *entry.senses, *rows, *base_forms, *deletions}
        )

    def _is_typo(self, a: Phrase, b: Phrase) -> bool:
        """Whether two words one keystroke apart are one word. Eric and Erica are two names."""
        if not (a.tokens[0].text.islower() or b.tokens[0].text.islower()):
            return False
        return a.key[-1] == b.key[-1] or not (self._is_known(a) and self._is_known(b))

    def _is_known(self, phrase: Phrase) -> bool:
        return self._resources.vectors.row(phrase.key) is not None

    def _relation(self, a: Phrase, b: Phrase) -> WordRelation:
        own, other = (self._lexicon.entry(*sorted(_spellings((phrase,)))) for phrase in (a, b))
        return self._lexicon.relation(own, other)

    def _synonym_rows(self, run: Run) -> list[int]:
        """The numbers of the rows in the synonym lists that have this run."""
        first = run[0].tokens[0]
        if len(run) > 1 and self._lexicon.phrase_openers.isdisjoint((first.lower, first.lemma)):
            return []
        return self._lexicon.groups_of(sorted(_spellings(run)))

    def _acronym(self, run: Run) -> list[str]:
        """The letters of a single word that may be an acronym, as a list of one or none."""
        if len(run) > 1 or not (run[0].tokens[0].text.isupper() or self.is_name(run[0])):
            return []
        return _letters(run)


def _spellings(run: Run) -> set[str]:
    """The run as written, and with its first or last word as a lemma."""
    tokens = [token for phrase in run for token in phrase.tokens]
    first, last = tokens[0], tokens[-1]
    if len(tokens) == 1:
        return {first.lower, first.lemma}
    middle = [token.lower for token in tokens[1:-1]]
    ends = product((first.lower, first.lemma), (last.lower, last.lemma))
    return {" ".join([start, *middle, end]) for start, end in ends}


def _letters(run: Run) -> list[str]:
    """The run without spaces and hyphens, as a list of one, or of none if it has no letter."""
    if len(run) > LONGEST_COMPOUND:
        return []
    if any(phrase.value and phrase.value.kind not in SPELT_OUT for phrase in run):
        return []
    letters = SEPARATOR.sub("", "".join([phrase.text for phrase in run]))
    return [letters] if any(map(str.isalpha, letters)) else []


def _initials(run: Run) -> list[str]:
    """The initials of a run's content words, as a list of one or none."""
    words = [phrase for phrase in run if phrase.word_class is WordClass.CONTENT]
    is_whole = len(words) > 1 and words[0] is run[0] and words[-1] is run[-1]
    return ["".join(word.key[0] for word in words)] if is_whole else []
