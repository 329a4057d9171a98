"""Says what sort of change the unexplained phrases at one place make."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from samesense.analysis.values.agreement import MORE_PRECISE, compare_values
from samesense.core.text import Analysis
from samesense.core.value import ValueKind
from samesense.judge.calibration import WORD
from samesense.judge.changes import Gap, Nature, WordChange
from samesense.judge.phrases import Phrase, Run, WordClass, opens_sentence
from samesense.judge.thesaurus import Thesaurus

LONGEST_REPLACEMENT = 8  # phrases of both sides; more are a rewording, of no one nature
LONGEST_MEASURES = 4  # phrases of both sides, each with a number and a unit
# These count only where one stands in the place of another.
SMALL = (WordClass.PREPOSITION, WordClass.PRONOUN, WordClass.LINK, WordClass.LEGAL_FORM)


class Describer(NamedTuple):
    """Says what is left unexplained in a gap, and of what nature it is."""

    a: Analysis
    b: Analysis
    thesaurus: Thesaurus
    has_moved: bool

    def change(self, gap: Gap, is_explained: Callable[[Phrase], bool]) -> WordChange | None:
        left_a, left_b = ([phrase for phrase in side if not is_explained(phrase)] for side in gap)
        x, y = self._counted(left_a, left_b), self._counted(left_b, left_a)
        if x and y:
            return WordChange(self._replacement(x, y), x, y)
        if not (x or y):
            return None
        text, around, facing = (self.a, gap.a, gap.b) if x else (self.b, gap.b, gap.a)
        return WordChange(
            _addition(text, x + y, around, facing), x, y, _is_label(text, around, self.thesaurus)
        )

    def _counted(self, own: list[Phrase], other: list[Phrase]) -> Run:
        """Without the small words that were only added or dropped."""
        facing = {phrase.word_class for phrase in other}
        if WordClass.OPERATIVE in facing:  # "or" for "and", "before" for "on"
            facing |= {WordClass.LINK, WordClass.PREPOSITION}
        return tuple(
            phrase
            for phrase in own
            if phrase.word_class not in SMALL
            or phrase.word_class in facing
            or phrase.key == "from"  # "$5" is not "from $5"
            or (phrase.key == "by" and not self.has_moved)  # "pays" is not "is paid by"
        )

    def _replacement(self, x: Run, y: Run) -> Nature:
        def both(test: Callable[[Phrase], bool]) -> bool:
            return any(map(test, x)) and any(map(test, y))

        words, classes = self.thesaurus, {phrase.word_class for phrase in x + y}
        if all(phrase.is_negation for phrase in x + y):  # "never" for "not" often says the same
            return Nature.OTHER
        if WordClass.OPERATIVE in classes and classes <= {WordClass.OPERATIVE, WordClass.LINK}:
            return Nature.OPERATIVE
        if classes == {WordClass.PREPOSITION} and (_is_limit(self.a, x) or _is_limit(self.b, y)):
            return Nature.OPERATIVE
        if classes == {WordClass.PRONOUN}:
            return Nature.OTHER if any("it" in p.meanings for p in x + y) else Nature.PRONOUN
        # A preposition only goes with its verb, as in "goes" and "comes from".
        x, y = (tuple(p for p in run if p.word_class not in SMALL) or run for run in (x, y))
        ends = (x[0], y[0]), (x[-1], y[-1])
        if any(words.are_unknown(p, q) for p, q in ends):
            return Nature.UNKNOWN
        if len(x + y) > LONGEST_REPLACEMENT or _may_be_the_same(x, y, words):
            return Nature.OTHER
        if len(x + y) <= LONGEST_MEASURES and both(words.is_measure):
            return Nature.VALUE
        is_one_word = len(x) == len(y) == 1
        if is_one_word and words.are_opposed(x[0], y[0]):
            return Nature.OPPOSITE
        if is_one_word and words.may_be_synonyms(x[0], y[0]):
            return Nature.OTHER
        if all(map(words.is_name, x + y)):
            return Nature.NAME
        return Nature.PERSON if is_one_word and both(words.is_person) else Nature.OTHER


def _may_be_the_same(x: Run, y: Run, thesaurus: Thesaurus) -> bool:
    """An abbreviation, a misspelling, other punctuation or less precision. None is sure to be."""
    if any(thesaurus.may_be_variant(p, q) for p, q in product(x, y)):
        return True
    if _words_of(x) and _words_of(x) == _words_of(y):
        return True
    return len(x) == len(y) == 1 and _is_less_precise(x[0], y[0])


def _is_limit(text: Analysis, run: Run) -> bool:
    """Whether a preposition makes a date a deadline or a start, as "on" does not."""
    dates = (value for value in text.values if value.kind in (ValueKind.DATE, ValueKind.TIME))
    following = run[-1].tokens[-1].i + 1
    return run[-1].key in ("by", "from") and any(date.first == following for date in dates)


def _words_of(run: Run) -> list[str]:
    """A value may be read in two ways where only its punctuation differs, as in 24-year-old."""
    return sorted(word for phrase in run for word in WORD.findall(phrase.text))


def _is_less_precise(p: Phrase, q: Phrase) -> bool:
    """One value leaves out the other's unit or year. A bound that is left out is no such case."""
    if not (p.value and q.value) or p.value.bound is not q.value.bound:
        return False
    return compare_values(p.value, q.value) in MORE_PRECISE


def _addition(text: Analysis, added: Run, around: list[Phrase], facing: list[Phrase]) -> Nature:
    """`around` is the whole gap that the phrases stand in, and `facing` the other side of it."""
    content = [phrase for phrase in added if phrase.is_content]
    if not content or any(phrase.word_class is not WordClass.PREPOSITION for phrase in facing):
        return Nature.OTHER
    if any("and" in phrase.meanings or "or" in phrase.meanings for phrase in around):
        return Nature.LIST_ITEM
    first = content[0].tokens[0]
    following = text.tokens[first.i + 1 : first.i + 2]
    opens_turn = opens_sentence(text.tokens, first.i) and [t.text for t in following] == [":"]
    if not opens_turn and any(phrase.has_telling_capital for phrase in content):
        is_name = all(phrase.has_telling_capital or phrase.value for phrase in content)
        return Nature.EXTRA_WORD if is_name else Nature.CLAUSE
    if opens_turn or len(content) > 1:
        return Nature.CLAUSE
    is_participle = first.tag in ("VBN", "VBG") and any(each.pos == "NOUN" for each in following)
    is_modifier = first.pos in ("ADJ", "ADV") or is_participle
    is_plain_word = content[0].word_class is WordClass.CONTENT and not is_modifier
    return Nature.EXTRA_WORD if is_plain_word else Nature.QUALIFIER


def _is_label(text: Analysis, added: list[Phrase], thesaurus: Thesaurus) -> bool:
    first = added[0].tokens[0]
    if first.i:
        return text.tokens[first.i - 1].text in "(["
    if any(p.meanings and p.word_class is not WordClass.LEGAL_FORM for p in added):
        return False  # as in "Case for" and "If it rains,"
    is_quality = len(added) == 1 and thesaurus.is_adjective(added[0])
    return not is_quality
