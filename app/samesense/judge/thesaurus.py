"""Whether one phrase explains another, and what sort of word a phrase is.

It is stricter than the lexicon that it rests on, since a wrong synonym here makes a wrong yes sure.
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

COMMON_SENSE = 0.2  # how much of two words' use a sense that they share must have
LONGEST_ABBREVIATION = 4  # letters
LONGEST_COMPOUND = 3  # phrases that may be written as one word
DEGREES = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
SEPARATOR = re.compile(r"[\s'/_-]|\.(?!\d)")
SPELT_OUT = (ValueKind.IDENTIFIER, ValueKind.NUMBER)  # the values that may be part of a code


class Thesaurus:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._lexicon = lexicon_of(resources)
        self._relatives = lru_cache(CACHED_ENTRIES)(self._find_relatives)

    def equal_runs(self, runs_a: Sequence[Run], runs_b: Sequence[Run]) -> Iterator[tuple[Run, Run]]:
        """The runs that differ only in spacing, are listed as synonyms, or are one's initials."""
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
            for x in runs_a:
                for y in (y for key in keys_a(x) for y in index.get(key, ())):
                    # Single words are left to `explains`, and closed classes to their meanings.
                    is_one_word = len(x) == len(y) == 1 and keys_a is not _letters
                    is_repeat = [p.key for p in x] == [p.key for p in y]
                    if not (is_one_word or is_repeat or all(p.meanings for p in x + y)):
                        yield x, y

    def explains(self, x: Phrase, y: Phrase) -> bool:
        """Whether the two are equal values, forms of one word, or synonyms."""
        if x.value and y.value:
            return compare_values(x.value, y.value) is Agreement.SAME
        if x.value or y.value:
            return False
        if x.is_negation and y.is_negation:
            return x.meanings == y.meanings
        if x.meanings and y.meanings:
            return not x.meanings.isdisjoint(y.meanings)
        p, q = x.tokens[0], y.tokens[0]
        is_unrelated = self._relatives(x.text, p.lemma).isdisjoint(self._relatives(y.text, q.lemma))
        if is_unrelated and len(x.tokens) == len(y.tokens) == 1:  # most are; this spares the rest
            return False
        if DEGREES.get(p.tag) != DEGREES.get(q.tag):  # "higher" is not "highest"
            return False
        shared_rows = set(self._synonym_rows((x,))) & set(self._synonym_rows((y,)))
        if x.text == y.text or shared_rows:
            return True
        if {x.word_class, y.word_class} != {WordClass.CONTENT}:
            return False
        relation = self._relation(x, y)
        if self.is_same_word(x, y) or relation.listed:
            return True
        if relation.opposite or relation.converse:
            return False
        if relation.same:
            return self._is_slip(x, y)
        # Two nouns of one family are often two parties: employer and employee.
        if relation.derived and p.pos != q.pos:
            return True
        return relation.synonym >= COMMON_SENSE and not (self.is_name(x) and self.is_name(y))

    def is_same_word(self, x: Phrase, y: Phrase) -> bool:
        """Whether the two are inflections of one word."""
        base_forms = self._resources.wordnet.base_forms
        own, other = ({p.key, p.tokens[0].lemma, *base_forms(p.key)} for p in (x, y))
        return not own.isdisjoint(other)

    def are_opposed(self, x: Phrase, y: Phrase) -> bool:
        """Whether the two are antonyms."""
        return self._relation(x, y).opposite == 1

    def may_be_synonyms(self, x: Phrase, y: Phrase) -> bool:
        """Whether they share a sense, however rare, or one is a kind of the other."""
        relation = self._relation(x, y)
        return bool(relation.synonym or relation.broader or relation.narrower)

    def may_be_variant(self, x: Phrase, y: Phrase) -> bool:
        """Whether one may be the other cut short or misspelt, as in Rd and Road."""
        short, long = sorted((x.key.replace(".", ""), y.key.replace(".", "")), key=len)
        if not short.isalpha() or short[0] != long[0]:
            return False
        is_short = len(short) <= min(LONGEST_ABBREVIATION, len(long) - 2)
        if long == short + "s" or (is_short and LCSseq.similarity(short, long) == len(short)):
            return True
        return self._is_known(x) != self._is_known(y) and OSA.distance(short, long) == 1

    def is_name(self, phrase: Phrase) -> bool:
        """Whether it names a person, a place, a product or a defined term such as the Licensee."""
        if phrase.word_class is not WordClass.CONTENT:
            return False
        token = phrase.tokens[0]
        is_common = any(each.uses for each in self._resources.wordnet.readings(token.lemma))
        is_tagged = token.pos == "PROPN" and token.text.istitle() and not is_common
        return phrase.has_telling_capital or is_tagged or self._lexicon.is_name(phrase.key)

    def are_unknown(self, x: Phrase, y: Phrase) -> bool:
        """Whether both are words without a vector, or both emoji and the like."""
        if x.word_class is y.word_class is WordClass.SYMBOL:
            return not (x.key.isascii() or y.key.isascii())
        return all(
            each.key.isalpha()
            and not (each.meanings or each.follows_number or self._is_known(each))
            for each in (x, y)
        )

    def is_person(self, phrase: Phrase) -> bool:
        """Whether it is a common noun for a person, such as "tenant"."""
        token, wordnet = phrase.tokens[0], self._resources.wordnet
        senses = wordnet.senses(token.lemma, "n") if token.pos in ("NOUN", "PROPN") else []
        return bool(senses) and wordnet.sense(senses[0]).category == "noun.person"

    def is_adjective(self, phrase: Phrase) -> bool:
        """By the dictionary, since the tagger takes the words of a title for names."""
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
        """Two words can explain each other only if they share one of these."""
        entry = self._lexicon.entry(*sorted({spelling, lemma}))
        rows = (("row", number) for number in entry.groups)
        base_forms = self._resources.wordnet.base_forms(spelling)
        slips = (spelling[:index] + spelling[index + 1 :] for index in range(len(spelling)))
        return frozenset({*entry.forms, *entry.family, *entry.senses, *rows, *base_forms, *slips})

    def _is_slip(self, x: Phrase, y: Phrase) -> bool:
        """Of two words one keystroke apart. Eric and Erica are two names, and no slip."""
        if not (x.tokens[0].text.islower() or y.tokens[0].text.islower()):
            return False
        return x.key[-1] == y.key[-1] or not (self._is_known(x) and self._is_known(y))

    def _is_known(self, phrase: Phrase) -> bool:
        return self._resources.vectors.row(phrase.key) is not None

    def _relation(self, x: Phrase, y: Phrase) -> WordRelation:
        own, other = (self._lexicon.entry(*sorted(_spellings((phrase,)))) for phrase in (x, y))
        return self._lexicon.relation(own, other)

    def _synonym_rows(self, run: Run) -> list[int]:
        first = run[0].tokens[0]
        if len(run) > 1 and self._lexicon.phrase_openers.isdisjoint((first.lower, first.lemma)):
            return []
        return self._lexicon.groups_of(sorted(_spellings(run)))

    def _acronym(self, run: Run) -> list[str]:
        if len(run) > 1 or not (run[0].tokens[0].text.isupper() or self.is_name(run[0])):
            return []
        return _letters(run)


def _spellings(run: Run) -> set[str]:
    """As written, and with the first or the last word in its base form."""
    tokens = [token for phrase in run for token in phrase.tokens]
    first, last = tokens[0], tokens[-1]
    if len(tokens) == 1:
        return {first.lower, first.lemma}
    middle = [token.lower for token in tokens[1:-1]]
    ends = product((first.lower, first.lemma), (last.lower, last.lemma))
    return {" ".join([start, *middle, end]) for start, end in ends}


def _letters(run: Run) -> list[str]:
    """The run without spaces and hyphens, if it has a letter."""
    if len(run) > LONGEST_COMPOUND:
        return []
    if any(phrase.value and phrase.value.kind not in SPELT_OUT for phrase in run):
        return []
    letters = SEPARATOR.sub("", "".join([phrase.text for phrase in run]))
    return [letters] if any(map(str.isalpha, letters)) else []


def _initials(run: Run) -> list[str]:
    words = [phrase for phrase in run if phrase.word_class is WordClass.CONTENT]
    is_whole = len(words) > 1 and words[0] is run[0] and words[-1] is run[-1]
    return ["".join(word.key[0] for word in words)] if is_whole else []
