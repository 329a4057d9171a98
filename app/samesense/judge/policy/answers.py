"""The rules by which sentences, bounds, values and lists overrule the judge on an answer."""

from dataclasses import dataclass, field

from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis, Span
from samesense.judge.answer_lists import ListGap
from samesense.judge.answer_values import SharedBound
from samesense.judge.changes import Nature, Wording
from samesense.judge.doubts import Doubt
from samesense.judge.policy.decision import Assessment
from samesense.judge.policy.meaning import FEWEST_KEPT, decisive_replacements
from samesense.judge.policy.support import conflicts_of, is_changed
from samesense.judge.support.weighing import Support

SENTENCEWISE_FROM = 20  # words of a reference that is also compared sentence by sentence
SAME_FACT_FROM, SAME_TOPIC_FROM = 0.7, 0.55  # the cosine of two sentences
CONFLICT_FROM, DOUBTFUL_FROM = 2.0, 0.0  # the judge's logit of a conflict between them
PLAIN_CONFLICT = 4.0  # that logit, for sentences that only share a topic
FEWEST_ITEMS = 3  # "and" between only two may join the parts of one name or thought
SYNONYM_FROM = 0.45  # the lexicon's closeness of two words
LIKELY = 1.0  # the logit of a pass by a rule that is not always right
HOPELESS_BELOW = -3.0  # no such rule raises a logit that is this low


@dataclass
class AnswerRuling:
    """An answer's logit, vetoes and doubts. Each method applies one rule to them."""

    logit: float
    vetoes: list[Difference]
    doubts: set[Doubt] = field(default_factory=set)

    def weigh_sentences(self, supports: list[Support]) -> None:
        """Vetoes or doubts an answer that contradicts a sentence of the reference."""
        for each in supports:
            cosine, conflict = each.measures["cosine"], each.measures["judge_conflict"]
            is_close, may_be_same_fact = cosine >= SAME_FACT_FROM, cosine >= SAME_TOPIC_FROM
            veto_from = CONFLICT_FROM if is_close else PLAIN_CONFLICT
            found = conflicts_of(each)
            if found and (is_close or (may_be_same_fact and each.lacking_values)):
                self.vetoes += [difference.mirrored() for difference in found]
            elif may_be_same_fact and conflict >= veto_from:
                self.vetoes.append(Difference(Kind.OPPOSITE, each.closest.span, each.claim.span))
            elif found or conflict >= DOUBTFUL_FROM or (is_close and is_changed(each)):
                self.doubts.add(Doubt.SENTENCE_CONFLICT)

    def weigh_wording(self, wording: Wording, answer: Analysis, reference: Analysis) -> None:
        """Applies the word-for-word rule. An answer may say more, so only replacements count."""
        if not (changes := decisive_replacements(wording)):
            return
        # An answer says "you" where its reference says "I".
        changes = tuple(change for change in changes if change.nature is not Nature.PRONOUN)
        is_unknown = any(change.nature is Nature.UNKNOWN for change in changes)
        if is_unknown or (wording.is_word_for_word and wording.kept >= FEWEST_KEPT):
            spans = (change.spans(answer, reference) for change in changes)
            self.vetoes = self.vetoes or [Difference(Kind.SUBSTITUTION, *each) for each in spans]
        elif changes:
            self.doubts.add(Doubt.REPLACED)

    def weigh_bounds(self, bounds: list[SharedBound], *, is_only_value: bool) -> None:
        """Vetoes opposite bounds, unless one is denied: "nobody under 13" is "at least 13"."""
        for each in bounds:
            if each.are_opposite and each.one_is_denied:
                bound = each.difference.b
                self.vetoes = [veto for veto in self.vetoes if not _overlap(veto.b, bound)]
                self.doubts.add(Doubt.BOUND)
                if is_only_value:
                    self.logit = max(self.logit, LIKELY)
            elif each.are_opposite and not each.is_loose:
                self.vetoes.append(each.difference)
            elif each.are_opposite or each.one_is_denied:
                self.doubts.add(Doubt.BOUND)

    def weigh_list(self, gap: ListGap | None, *, is_paragraph: bool) -> None:
        """Vetoes an answer that lacks an item, unless the list is open or only a detail."""
        if not gap or is_paragraph:
            return
        is_whole_list = gap.items >= FEWEST_ITEMS and not gap.is_open
        if is_whole_list and len(gap.missing) > gap.others:
            self.vetoes += [Difference(Kind.ADDITION, None, item) for item in gap.missing]
        else:
            self.doubts.add(Doubt.MISSING_ITEM)

    def weigh_value(self, *, is_given: bool) -> None:
        """Passes an answer with the right value, which the judge may overlook among other words."""
        if is_given and HOPELESS_BELOW < self.logit < 0:
            self.logit = LIKELY
            self.doubts.add(Doubt.OVERRULED)


def is_read_by_sentence(answer: Analysis, reference: Analysis) -> bool:
    """Whether the texts must also be compared sentence by sentence.

    Read whole, long texts that mostly agree would pass, and so would a value in the wrong sentence.
    """
    if len(reference.text.split()) >= SENTENCEWISE_FROM:
        return True
    has_verb = any(token.pos in ("VERB", "AUX") for token in reference.tokens)
    has_several_facts = answer.tokens[-1].sentence > 0 and len(answer.values) > 1
    return bool(reference.values) and has_verb and has_several_facts


def with_doubts(assessment: Assessment, doubts: set[Doubt]) -> Assessment:
    """The assessment, marked as doubtful if there are any doubts.

    An answer that wavers or lacks an item still has many of the reference's words. They prove
    nothing then, so its logit may not exceed the judge's own.
    """
    if assessment.reading and doubts & {Doubt.SECOND_THOUGHTS, Doubt.MISSING_ITEM}:
        uncalibrated = assessment.reading.measures["judge_answer"]
        assessment = assessment._replace(logit=min(assessment.logit, uncalibrated))
    return assessment._replace(in_doubt=bool(doubts))


def _overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one.start < other.end and other.start < one.end)
