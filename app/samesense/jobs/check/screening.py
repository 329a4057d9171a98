"""The rules for non-answers and abstentions. Each gives None where the judge must decide."""

import re

from samesense.analysis.chat import drop_thinking
from samesense.analysis.rewriting import Rewritten
from samesense.jobs.check import non_answers
from samesense.jobs.check.abstention import (
    LACK,
    Abstention,
    abstention,
    names_what_is_lacking,
    opens_by_abstaining,
)
from samesense.jobs.check.exact import POLARITY, Exact, wanted_json
from samesense.jobs.check.reasons import TAKEN_BACK, agrees, quote
from samesense.jobs.check.retraction import find_retraction, wavers
from samesense.judge.answer_words import stems
from samesense.judge.doubts import Doubt

ALL_LOOP_FROM = 0.8  # of an answer; a shorter loop is read once, and a pass is not sure
ASKS_WHAT_IS_SAID = re.compile(
    r"\A(?:do|does|did|is|are|was|were|can|has|have)\b.{0,200}"
    r"\b(?:mention|sa[yi]|state|specif|know|contain|include|cover|list|provide)",
    re.I,
)
YES_OR_NO = re.compile(r"(?:do|does|did|is|are|was|were|can|may|has|have|will|should)\b", re.I)
AMOUNT = re.compile(r"\b(?:any\w{0,5}|there|what|which|how)\b", re.I)
# Placeholders that may be a terse way to abstain. A stub such as TODO is none.
ABSTAINING = ("n a", "none", "unknown")
NO_ANSWER = ("n a", "unknown", "no answer", "not found", "no comment")  # as a reference
ASKS_FOR_A_MEANING = re.compile(r"\b(?:mean|stand for|status|error|code|called|title)", re.I)


class Screen:
    """What one answer is, whatever it is checked against."""

    def __init__(self, claim: Rewritten, question: str, wanted: str) -> None:
        """`wanted` has all the references and points. `claim` loses loops and what it withdraws."""
        self._question, self._doubts = question, set[Doubt]()
        self._verdict: Exact | None = None
        self.without_thoughts = drop_thinking(Rewritten.of(claim.original)).text
        self.withdrawn = ""
        if wavers(claim.text) and not wavers(wanted):
            self._doubts.add(Doubt.SECOND_THOUGHTS)
            claim = self._without_retraction(claim, wanted)
        if (loop := non_answers.find_loop(claim.text)) and not non_answers.find_loop(wanted):
            self._doubts.add(Doubt.LOOP)
            claim = self._without_loop(claim, loop)
        self.claim, self._claim = claim, claim.text
        self._placeholder = non_answers.placeholder(claim.text)
        self._abstention = abstention(claim.text, question)
        self._is_error = non_answers.is_error_message(claim.text)
        self._has_open_json = non_answers.has_open_json(claim.text)
        self._has_broken_json = non_answers.has_broken_json(claim.text)
        self._stems = stems(claim.text)

    @property
    def declines(self) -> bool:
        """Whether the answer says that it has no answer, and states nothing else."""
        return self._abstention is Abstention.WHOLE

    @property
    def is_doubtful(self) -> bool:
        """Whether it wavers, loops or breaks off."""
        return bool(self._doubts) or non_answers.breaks_off(self._claim)

    def flaw(self) -> str | None:
        """Why the answer is none, if that shows without a reference."""
        if self._verdict:
            return self._verdict.reason
        is_stub = self._placeholder and not _is_terse_abstention(self._claim)
        if is_stub or non_answers.is_template(self._claim):
            return "The answer is a placeholder."
        return "The answer is JSON that is cut off." if self._has_open_json else None

    def doubts(self, reference: str) -> set[Doubt]:
        """What would make the judge's pass against this reference not sure."""
        abstains = {self._abstention, abstention(reference)} != {Abstention.NONE}
        own = (
            (Doubt.NON_ANSWER, self._placeholder or self._is_error),
            (Doubt.ABSTAINS, abstains or has_no_answer(reference, self._question)),
            (Doubt.CUT_OFF, non_answers.breaks_off(self._claim)),
            (Doubt.NOT_JSON, wanted_json(reference) is not None),
        )
        return self._doubts | {doubt for doubt, holds in own if holds}

    def against(self, reference: str) -> Exact | None:
        """The outcome, where the answer gives no answer or the reference holds none."""
        if self._verdict or not self._claim:
            return self._verdict
        wanted = non_answers.placeholder(reference)
        if wanted and non_answers.are_same_placeholder(wanted, self._placeholder):
            return Exact(True, agrees(reference))
        if flaw := self._flaw(reference):
            return Exact(False, f"The answer {flaw}, where the reference is {quote(reference)}.")
        if has_no_answer(reference, self._question):
            return self._against_no_answer(reference)
        if self._placeholder and not self._may_be_right(self._placeholder, reference):
            flaw = "is a placeholder"
        elif self._declines(reference):
            flaw = "declines to answer"
        else:
            return None
        return Exact(False, f"The answer {flaw}, where the reference is {quote(reference)}.")

    def _without_retraction(self, claim: Rewritten, wanted: str) -> Rewritten:
        if not (found := find_retraction(claim.text, f"{self._question} {wanted}")):
            return claim
        self.withdrawn = claim.text[found.start : found.end]
        rest = claim.edit([(found.start, found.end, "")])
        if not stems(rest.text):
            self._verdict = Exact(False, TAKEN_BACK)
            return claim
        self.without_thoughts = rest.text
        return rest

    def _without_loop(self, claim: Rewritten, loop: non_answers.Loop) -> Rewritten:
        if loop.end - loop.start >= ALL_LOOP_FROM * len(claim.text):
            self._verdict = Exact(False, "The answer says the same words over and over.")
            return claim
        return claim.edit([(loop.second_copy, loop.end, "")])

    def _flaw(self, reference: str) -> str | None:
        claim, question = self._claim, self._question
        if self._has_open_json and not non_answers.has_open_json(reference):
            return "is JSON that is cut off"
        if self._has_broken_json and wanted_json(reference) is not None:
            return "is not valid JSON"
        if non_answers.is_template(claim) and claim not in reference:
            return "is a placeholder" if any(map(str.isalnum, reference)) else None
        if self._is_error and not non_answers.ABOUT_ERRORS.search(f"{question} {reference}"):
            return None if self._mentions(reference) else "is an error message"
        if non_answers.only_echoes(claim, question, reference):
            return "only repeats the question or leads up to an answer"
        if non_answers.breaks_off(claim) and self._has_nothing_of(reference):
            return "breaks off before it gives an answer"
        if non_answers.only_asks(claim) and "?" not in reference and not self._mentions(reference):
            return "only asks a question"
        return None

    def _mentions(self, reference: str) -> bool:
        own = stems(reference) - stems(self._question)
        return bool(own) and own <= self._stems

    def _has_nothing_of(self, reference: str) -> bool:
        own = stems(reference) - stems(self._question)
        is_terse = len(self._stems - stems(self._question)) <= 1
        return is_terse and bool(own) and not own & self._stems

    def _may_be_right(self, placeholder: str, reference: str) -> bool:
        """A bare "None" may answer "Which fees apply?", but not "Can I pay later?"."""
        is_closed = YES_OR_NO.match(self._question) and not AMOUNT.search(self._question)
        return not is_closed and non_answers.leaves_room_for(placeholder, reference)

    def _declines(self, reference: str) -> bool:
        """Its "not" could otherwise pass for a no."""
        if self._abstention is not Abstention.WHOLE or self._placeholder:
            return False
        may_be_the_answer = (
            ASKS_WHAT_IS_SAID.match(self._question)
            or POLARITY.match(self._claim)
            or abstention(reference) is not Abstention.NONE
            # "The file does not contain a header" may be the very fact that is asked for.
            or (stems(reference) - stems(self._question) - {"no", "not"}) & self._stems
        )
        return not may_be_the_answer

    def _against_no_answer(self, reference: str) -> Exact | None:
        agreement = "The answer gives no answer, and the reference says that there is none."
        if self._abstention is Abstention.WHOLE:
            # Only the question shows that a reference's remarks hold no answer.
            is_sure = bool(self._question) or abstention(reference) is Abstention.WHOLE
            return Exact(True, agreement, sure=is_sure)
        if self._abstention is Abstention.WITH_REMARKS or _is_terse_abstention(self._claim):
            return Exact(True, agreement, sure=False)
        if self._placeholder:
            return Exact(False, "The answer is a placeholder.")
        if self._abstention is Abstention.NONE and LACK.search(self._claim.replace("’", "'")):
            return None  # it may abstain in words that we do not know
        return Exact(False, "The answer gives an answer, and the reference says there is none.")


def has_no_answer(reference: str, question: str) -> bool:
    """Whether the reference says that the question cannot be answered."""
    if ASKS_WHAT_IS_SAID.match(question) or POLARITY.match(reference):
        return False
    if names_what_is_lacking(reference, question):
        return False
    if found := non_answers.placeholder(reference):
        return found in NO_ANSWER and not ASKS_FOR_A_MEANING.search(question)
    kind = abstention(reference, question)
    return kind is Abstention.WHOLE or (
        kind is Abstention.WITH_REMARKS and opens_by_abstaining(reference)
    )


def _is_terse_abstention(claim: str) -> bool:
    found = non_answers.placeholder(claim)
    return any(non_answers.are_same_placeholder(each, found) for each in ABSTAINING)
