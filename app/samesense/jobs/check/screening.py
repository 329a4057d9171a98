"""Rules for a text that is no answer, and for a reference that says there is none.

`non_answers.py`, `abstention.py` and `retraction.py` recognise such texts. This module decides
whether that fails the answer, passes it, or only makes a pass not sure.
"""

from samesense.analysis.chat import drop_thinking
from samesense.analysis.rewriting import Rewritten
from samesense.core.messages import Message
from samesense.jobs.check import non_answers
from samesense.jobs.check.abstention import (
    Abstention,
    classify_abstention,
    has_negative_word,
    opens_by_abstaining,
    states_a_lack,
)
from samesense.jobs.check.exact import YES_OR_NO, RuleOutcome, expected_json
from samesense.jobs.check.patterns import phrases, whole_phrases
from samesense.jobs.check.reasons import agrees, quote
from samesense.jobs.check.retraction import find_retraction, has_second_thoughts
from samesense.judge.answer_words import stems
from samesense.judge.doubts import Doubt

# A loop that fills this share of an answer fails it. A shorter loop is read once.
FAILING_LOOP_SHARE = 0.8
# Placeholders that may be a terse way to abstain, unlike a stub such as TODO.
ABSTAINING_PLACEHOLDERS = ("n a", "none", "unknown")
# Placeholders by which a reference says that the question has no answer.
NO_ANSWER_PLACEHOLDERS = ("n a", "unknown", "no answer", "not found", "no comment")

# "Does the report mention a date?" Here "It does not say" is an answer.
ASKS_WHAT_IS_SAID = phrases(
    r"\A(?:do|does|did|is|are|was|were|can|has|have)\b.{0,200}"
    r"\b(?:mention|sa[yi]|state|specif|know|contain|include|cover|list|provide)"
)
# "What does 404 mean?" Here "Not found" is an answer.
ASKS_FOR_A_MEANING = phrases(r"\b(?:mean|stand for|status|error|code|called|title)")
# "Can I pay later?"
ASKS_YES_OR_NO = phrases(r"(?:do|does|did|is|are|was|were|can|may|has|have|will|should)\b")
# "Are there any fees?" Here "None" is an answer.
ASKS_FOR_AN_AMOUNT = whole_phrases(r"any\w{0,5}|there|what|which|how")


class Screen:
    """An answer without its loops and retractions, and the rules that tell if it is one at all."""

    def __init__(self, answer: Rewritten, question: str, expected: str) -> None:
        """`expected` is all the references and points. What they also do is not held against it."""
        self.answer = answer
        self.withdrawn = ""  # what the answer said and then took back
        # For comparing JSON, whose markup `answer` has lost.
        self.with_markup = drop_thinking(Rewritten.of(answer.original)).text
        self._question = question
        self._doubts: set[Doubt] = set()
        self._failure: Message | None = None  # why it fails, whatever the reference is

        if has_second_thoughts(answer.text) and not has_second_thoughts(expected):
            self._doubts.add(Doubt.SECOND_THOUGHTS)
            self._drop_retraction(expected)
        loop = non_answers.find_loop(self.answer.text)
        if loop and not non_answers.find_loop(expected):
            self._doubts.add(Doubt.LOOP)
            self._drop_loop(loop)

        # These are found once, since an answer may have a hundred references.
        text = self.answer.text
        self._placeholder = non_answers.as_placeholder(text)
        self._abstention = classify_abstention(text, question)
        self._is_error_message = non_answers.is_error_message(text)
        self._has_cut_off_json = non_answers.has_cut_off_json(text)
        self._has_invalid_json = non_answers.has_invalid_json(text)
        self._stems = stems(text)

    @property
    def declines(self) -> bool:
        """Whether the answer says that it has no answer, and states nothing else."""
        return self._abstention is Abstention.WHOLE

    @property
    def is_doubtful(self) -> bool:
        """Whether the answer has second thoughts, loops or breaks off."""
        return bool(self._doubts) or non_answers.breaks_off(self.answer.text)

    def failure_without_reference(self) -> Message | None:
        """Why the text is no answer, if that shows without a reference."""
        if self._failure:
            return self._failure
        is_stub = self._placeholder and not self._is_terse_abstention()
        if is_stub or non_answers.is_unfilled_template(self.answer.text):
            return Message("answer_is_placeholder")
        return Message("answer_is_cut_off_json") if self._has_cut_off_json else None

    def doubts(self, reference: str) -> set[Doubt]:
        """What would make the judge's pass against this reference not sure."""
        doubts = set(self._doubts)
        if self._placeholder or self._is_error_message:
            doubts.add(Doubt.NON_ANSWER)
        if (
            self._abstention is not Abstention.NONE
            or classify_abstention(reference) is not Abstention.NONE
            or _says_there_is_no_answer(reference, self._question)
        ):
            doubts.add(Doubt.ABSTAINS)
        if non_answers.breaks_off(self.answer.text):
            doubts.add(Doubt.CUT_OFF)
        if expected_json(reference) is not None:
            doubts.add(Doubt.NOT_JSON)
        return doubts

    def compare(self, reference: str) -> RuleOutcome | None:
        """The outcome, if the text is no answer or the reference says there is none."""
        if self._failure:
            return RuleOutcome(False, self._failure)
        if not self.answer.text:
            return None
        expected = non_answers.as_placeholder(reference)
        if expected and non_answers.are_same_placeholder(expected, self._placeholder):
            return RuleOutcome(True, agrees(reference))
        if reason := self._why_no_answer(reference):
            return RuleOutcome(False, reason)
        if _says_there_is_no_answer(reference, self._question):
            return self._compare_with_no_answer(reference)
        if self._placeholder and not self._may_be_right(self._placeholder, reference):
            return RuleOutcome(False, Message("placeholder_for_answer", reference=quote(reference)))
        if self._wrongly_declines(reference):
            return RuleOutcome(False, Message("refusal_for_answer", reference=quote(reference)))
        return None

    def _drop_retraction(self, expected: str) -> None:
        found = find_retraction(self.answer.text, f"{self._question} {expected}")
        if not found:
            return
        self.withdrawn = self.answer.text[found.start : found.end]
        rest = self.answer.edit([(found.start, found.end, "")])
        if stems(rest.text):
            self.answer, self.with_markup = rest, rest.text
        else:
            self._failure = Message("answer_taken_back")

    def _drop_loop(self, loop: non_answers.Loop) -> None:
        if loop.end - loop.start >= FAILING_LOOP_SHARE * len(self.answer.text):
            self._failure = Message("answer_loops")
        else:
            self.answer = self.answer.edit([(loop.second_copy, loop.end, "")])

    def _why_no_answer(self, reference: str) -> Message | None:
        """The reason, if the text is broken in a way that the reference is not."""
        answer, question, quoted = self.answer.text, self._question, quote(reference)
        if self._has_cut_off_json and not non_answers.has_cut_off_json(reference):
            return Message("cut_off_json_for_answer", reference=quoted)
        if self._has_invalid_json and expected_json(reference) is not None:
            return Message("invalid_json_for_answer", reference=quoted)
        if non_answers.is_unfilled_template(answer) and answer not in reference:
            if not any(map(str.isalnum, reference)):  # punctuation may be the very answer
                return None
            return Message("placeholder_for_answer", reference=quoted)
        if self._is_error_message and not non_answers.is_about_errors(f"{question} {reference}"):
            if self._has_all_words_of(reference):
                return None
            return Message("error_message_for_answer", reference=quoted)
        if non_answers.only_echoes(answer, question, reference):
            return Message("echo_for_answer", reference=quoted)
        if non_answers.breaks_off(answer) and self._has_barely_begun(reference):
            return Message("cut_off_text_for_answer", reference=quoted)
        wrongly_asks = non_answers.only_asks(answer) and "?" not in reference
        if wrongly_asks and not self._has_all_words_of(reference):
            return Message("question_for_answer", reference=quoted)
        return None

    def _key_stems(self, text: str) -> set[str]:
        """The stems of a text's content words, without those of the question."""
        return stems(text) - stems(self._question)

    def _has_all_words_of(self, reference: str) -> bool:
        expected = self._key_stems(reference)
        return bool(expected) and expected <= self._stems

    def _has_barely_begun(self, reference: str) -> bool:
        """Whether the answer adds at most one word to the question, and none of the reference's."""
        expected = self._key_stems(reference)
        is_terse = len(self._stems - stems(self._question)) <= 1
        return is_terse and bool(expected) and expected.isdisjoint(self._stems)

    def _may_be_right(self, placeholder: str, reference: str) -> bool:
        """A bare "None" may answer "Which fees apply?", but not "Can I pay later?"."""
        if ASKS_YES_OR_NO.match(self._question) and not ASKS_FOR_AN_AMOUNT.search(self._question):
            return False
        return non_answers.placeholder_may_answer(placeholder, reference)

    def _is_terse_abstention(self) -> bool:
        return any(
            non_answers.are_same_placeholder(abstaining, self._placeholder)
            for abstaining in ABSTAINING_PLACEHOLDERS
        )

    def _wrongly_declines(self, reference: str) -> bool:
        """The judge is not asked, since it could take the "not" of "I do not know" for a no."""
        if not self.declines or self._placeholder:
            return False
        may_be_the_answer = (
            ASKS_WHAT_IS_SAID.match(self._question)
            or YES_OR_NO.match(self.answer.text)
            or classify_abstention(reference) is not Abstention.NONE
            # "The file does not contain a header" may be the very fact that is asked for.
            or (self._key_stems(reference) - {"no", "not"}) & self._stems
        )
        return not may_be_the_answer

    def _compare_with_no_answer(self, reference: str) -> RuleOutcome | None:
        """Against a reference that says there is no answer, only an abstention passes."""
        if self.declines:
            # Without the question, a reference's other remarks might hold an answer.
            is_sure = bool(self._question) or classify_abstention(reference) is Abstention.WHOLE
            return RuleOutcome(True, Message("answer_rightly_abstains"), sure=is_sure)
        if self._abstention is Abstention.WITH_REMARKS or self._is_terse_abstention():
            return RuleOutcome(True, Message("answer_rightly_abstains"), sure=False)
        if self._placeholder:
            return RuleOutcome(False, Message("answer_is_placeholder"))
        if self._abstention is Abstention.NONE and has_negative_word(self.answer.text):
            return None  # it may abstain in words that the patterns lack
        return RuleOutcome(False, Message("answer_should_abstain"))


def _says_there_is_no_answer(reference: str, question: str) -> bool:
    """Whether the reference says that the question cannot be answered."""
    if ASKS_WHAT_IS_SAID.match(question) or YES_OR_NO.match(reference):
        return False
    if states_a_lack(reference, question):
        return False
    if placeholder := non_answers.as_placeholder(reference):
        return placeholder in NO_ANSWER_PLACEHOLDERS and not ASKS_FOR_A_MEANING.search(question)
    abstention = classify_abstention(reference, question)
    return abstention is Abstention.WHOLE or (
        abstention is Abstention.WITH_REMARKS and opens_by_abstaining(reference)
    )
