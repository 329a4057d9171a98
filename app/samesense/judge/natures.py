"""Classifies a change that the word alignment could not explain: a name, a value and so on."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from samesense.analysis.values.agreement import MORE_PRECISE, compare_values
from samesense.core.text import Analysis
from samesense.core.value import ValueKind
from samesense.judge.calibration import WORD
from samesense.judge.changes import AlignmentGap, Nature, WordChange
from samesense.judge.phrases import Phrase, Run, WordClass, opens_sentence
from samesense.judge.thesaurus import Thesaurus

LONGEST_REPLACEMENT = 8  # phrases of both sides; a longer change is a rewording
LONGEST_MEASURES = 4  # phrases of both sides, each with a number and a unit
# These function words count only where one replaces another.
FUNCTION_WORDS = (WordClass.PREPOSITION, WordClass.PRONOUN, WordClass.LINK, WordClass.LEGAL_FORM)


class ChangeClassifier(NamedTuple):
    """Classifies the changes between two texts. `has_moved` says whether content has moved."""

    a: Analysis
    b: Analysis
    thesaurus: Thesaurus
    has_moved: bool

    def change(
        self, gap: AlignmentGap, is_explained: Callable[[Phrase], bool]
    ) -> WordChange | None:
        """The change that a gap's unexplained phrases make, or None if none of them counts."""
        left_a, left_b = ([phrase for phrase in side if not is_explained(phrase)] for side in gap)
        run_a, run_b = self._counted(left_a, left_b), self._counted(left_b, left_a)
        if run_a and run_b:
            return WordChange(self._replacement(run_a, run_b), run_a, run_b)
        if not (run_a or run_b):
            return None
        text, around, facing = (self.a, gap.a, gap.b) if run_a else (self.b, gap.b, gap.a)
        nature = _addition(text, run_a + run_b, around, facing)
        return WordChange(nature, run_a, run_b, _is_label(text, around, self.thesaurus))

    def _counted(self, own: list[Phrase], other: list[Phrase]) -> Run:
        """The phrases of one side, without the function words that were only added or dropped."""
        facing = {phrase.word_class for phrase in other}
        if WordClass.OPERATIVE in facing:  # "or" for "and", "before" for "on"
            facing |= {WordClass.LINK, WordClass.PREPOSITION}
        return tuple(
            phrase
            for phrase in own
            if phrase.word_class not in FUNCTION_WORDS
            or phrase.word_class in facing
            or phrase.key == "from"  # "$5" is not "from $5"
            or (phrase.key == "by" and not self.has_moved)  # "pays" is not "is paid by"
        )

    def _replacement(self, run_a: Run, run_b: Run) -> Nature:
        """The nature of a change that has phrases on both sides."""

        def both(test: Callable[[Phrase], bool]) -> bool:
            return any(map(test, run_a)) and any(map(test, run_b))

        thesaurus, classes = self.thesaurus, {phrase.word_class for phrase in run_a + run_b}
        if all(
            phrase.is_negation for phrase in run_a + run_b
        ):  # "never" for "not" often says the same
            return Nature.OTHER
        if WordClass.OPERATIVE in classes and classes <= {WordClass.OPERATIVE, WordClass.LINK}:
            return Nature.OPERATIVE
        if classes == {WordClass.PREPOSITION} and (
            _bounds_a_date(self.a, run_a) or _bounds_a_date(self.b, run_b)
        ):
            return Nature.OPERATIVE
        if classes == {WordClass.PRONOUN}:
            may_be_dummy = any(
                "it" in phrase.meanings for phrase in run_a + run_b
            )  # "it" may name nothing
            return Nature.OTHER if may_be_dummy else Nature.PRONOUN
        # Beside other words, a function word only goes with them, as in "comes from".
        run_a, run_b = _without_function_words(run_a), _without_function_words(run_b)
        ends = (run_a[0], run_b[0]), (run_a[-1], run_b[-1])
        if any(thesaurus.are_unknown(*pair) for pair in ends):
            return Nature.UNKNOWN
        if len(run_a + run_b) > LONGEST_REPLACEMENT or _may_be_the_same(run_a, run_b, thesaurus):
            return Nature.OTHER
        if len(run_a + run_b) <= LONGEST_MEASURES and both(thesaurus.is_measure):
            return Nature.VALUE
        is_one_word = len(run_a) == len(run_b) == 1
        if is_one_word and thesaurus.are_opposed(run_a[0], run_b[0]):
            return Nature.OPPOSITE
        if is_one_word and thesaurus.may_be_synonyms(run_a[0], run_b[0]):
            return Nature.OTHER
        if all(map(thesaurus.is_name, run_a + run_b)):
            return Nature.NAME
        return Nature.PERSON if is_one_word and both(thesaurus.is_person) else Nature.OTHER


def _without_function_words(run: Run) -> Run:
    """The other phrases of the run, or all of it if it has no others."""
    return tuple(phrase for phrase in run if phrase.word_class not in FUNCTION_WORDS) or run


def _may_be_the_same(run_a: Run, run_b: Run, thesaurus: Thesaurus) -> bool:
    """Whether the runs may differ only by an abbreviation, a typo, punctuation or precision."""
    if any(thesaurus.may_be_variant(*pair) for pair in product(run_a, run_b)):
        return True
    if _words_of(run_a) and _words_of(run_a) == _words_of(run_b):
        return True
    return len(run_a) == len(run_b) == 1 and _is_less_precise(run_a[0], run_b[0])


def _bounds_a_date(text: Analysis, run: Run) -> bool:
    """Whether a preposition makes a date a deadline or a start, as "on" does not."""
    dates = (value for value in text.values if value.kind in (ValueKind.DATE, ValueKind.TIME))
    following = run[-1].tokens[-1].i + 1
    return run[-1].key in ("by", "from") and any(date.first == following for date in dates)


def _words_of(run: Run) -> list[str]:
    """The sorted words without punctuation, so that "24-year-old" equals "24 year old"."""
    return sorted(word for phrase in run for word in WORD.findall(phrase.text))


def _is_less_precise(a: Phrase, b: Phrase) -> bool:
    """Whether one value leaves out the other's unit or year. Their bounds must be equal."""
    if not (a.value and b.value) or a.value.bound is not b.value.bound:
        return False
    return compare_values(a.value, b.value) in MORE_PRECISE


def _addition(text: Analysis, added: Run, around: list[Phrase], facing: list[Phrase]) -> Nature:
    """The nature of a change that has phrases on one side only.

    `around` is that side of the whole gap, and `facing` is its other side.
    """
    content = [phrase for phrase in added if phrase.is_content]
    if not content or any(phrase.word_class is not WordClass.PREPOSITION for phrase in facing):
        return Nature.OTHER
    if any("and" in phrase.meanings or "or" in phrase.meanings for phrase in around):
        return Nature.LIST_ITEM
    first = content[0].tokens[0]
    following = text.tokens[first.i + 1 : first.i + 2]
    has_colon = any(token.text == ":" for token in following)
    opens_turn = opens_sentence(text.tokens, first.i) and has_colon  # "user: ..." in a dialogue
    if not opens_turn and any(phrase.has_name_capital for phrase in content):
        is_name = all(phrase.has_name_capital or phrase.value for phrase in content)
        return Nature.EXTRA_WORD if is_name else Nature.CLAUSE
    if opens_turn or len(content) > 1:
        return Nature.CLAUSE
    is_participle = first.tag in ("VBN", "VBG") and any(each.pos == "NOUN" for each in following)
    is_modifier = first.pos in ("ADJ", "ADV") or is_participle
    is_plain_word = content[0].word_class is WordClass.CONTENT and not is_modifier
    return Nature.EXTRA_WORD if is_plain_word else Nature.QUALIFIER


def _is_label(text: Analysis, added: list[Phrase], thesaurus: Thesaurus) -> bool:
    """Whether an addition stands in brackets, or opens the text as a brand does."""
    first = added[0].tokens[0]
    if first.i > 0:
        return text.tokens[first.i - 1].text in "(["
    if any(each.meanings and each.word_class is not WordClass.LEGAL_FORM for each in added):
        return False  # a function word makes it no brand: "Case for", "If it rains,"
    is_quality = len(added) == 1 and thesaurus.is_adjective(added[0])
    return not is_quality
