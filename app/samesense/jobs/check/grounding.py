"""Checks an answer's claims against its sources, or against its references to see what it adds."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from more_itertools import split_into

from samesense.analysis.glossary import Glossary
from samesense.analysis.prepare import REFERENCE, prepare
from samesense.analysis.rewriting import Rewritten
from samesense.core.messages import Message
from samesense.core.text import Span
from samesense.engine import Comparer
from samesense.jobs.check import reasons
from samesense.jobs.check.claims import AnswerClaim, find_claims, original_span, states_nothing
from samesense.jobs.check.result import Check, Claim, SourceSpan
from samesense.jobs.check.screening import Screen
from samesense.judge.answer_words import stems
from samesense.judge.policy import SUPPORT, decide
from samesense.judge.policy.support import (
    adds_detail,
    adds_something,
    assess_claim,
    is_denied,
    weakest,
)
from samesense.judge.profile import DEFAULT
from samesense.judge.reader import Reader
from samesense.judge.support.retrieval import SourceIndex
from samesense.judge.support.sentences import Sentence, clauses_of
from samesense.judge.support.weighing import Support, weigh

# A refusal contradicts no source, but only a person knows whether it was right to refuse.
REFUSAL_PROBABILITY = 0.5


class WeighedClaim(NamedTuple):
    """A claim, with what the judge found for it in the sources."""

    claim: AnswerClaim
    supports: list[Support]  # one for the whole sentence, or one for each clause
    sources: list[Rewritten]


class Grounder:
    """Checks the claims of one answer against other texts."""

    def __init__(
        self, engine: Comparer, glossary: Glossary, screened: Screen, question: str
    ) -> None:
        self._engine, self._glossary = engine, glossary
        self._screened, self._question = screened, question

    def check(self, sources: Sequence[str], min_probability: float | None) -> Check:
        """Passes the answer if the sources support every claim of it."""
        if failure := self._screened.failure_without_reference():
            return Check(False, 0.0, failure, sure=True)
        found = self._find_claims()
        if not found:
            if not self._screened.declines:
                return Check(False, 0.0, Message("answer_has_no_claim"))
            passed = min_probability is None or min_probability <= REFUSAL_PROBABILITY
            return Check(passed, REFUSAL_PROBABILITY, Message("answer_only_declines"))

        weighed = self._weigh(found, sources)
        claims = tuple(_decide_claim(each, len(weighed), min_probability) for each in weighed)
        failed = [index for index, claim in enumerate(claims) if not claim.supported]
        if not failed:
            is_sure = all(claim.sure for claim in claims) and not self._screened.is_doubtful
            probability = min(claim.probability for claim in claims)
            reason = Message("claims_supported") if len(claims) > 1 else Message("answer_supported")
            return Check(True, probability, reason, claims=claims, sure=is_sure)
        worst = min(failed, key=lambda index: claims[index].probability)
        probability = claims[worst].probability
        reason = _why_unsupported(weighed[worst], probability, claims, min_probability)
        is_sure = any(claims[index].sure for index in failed)
        return Check(False, probability, reason, claims=claims, sure=is_sure)

    def added_sentences(self, references: Sequence[str]) -> tuple[Span, ...]:
        """The sentences of the answer that say something which the references do not."""
        if stems(self._screened.answer.text) <= stems(" ".join([*references, self._question])):
            return ()
        weighed = [each for each in self.weigh(references) if not each.claim.is_yes_or_no]
        supports = [support for each in weighed for support in each.supports]
        # The clause that gives the answer has passed already, so only a new detail counts there.
        answering = max(supports, key=lambda each: each.measures["judge_answer"], default=None)

        def adds(support: Support) -> bool:
            return adds_detail(support) if support is answering else adds_something(support)

        return tuple(each.claim.span for each in weighed if any(map(adds, each.supports)))

    def weigh(self, sources: Sequence[str]) -> list[WeighedClaim]:
        """Asks the judge how well the sources support each claim of the answer."""
        return self._weigh(self._find_claims(), sources)

    def _find_claims(self) -> list[AnswerClaim]:
        return find_claims(self._engine, self._screened.answer, self._question)

    def _weigh(self, claims: list[AnswerClaim], sources: Sequence[str]) -> list[WeighedClaim]:
        prepared = [prepare(source, self._glossary, REFERENCE) for source in sources]
        with self._engine.judge() as reader:
            analyses = self._engine.analyse((source.text for source in prepared), Reader.needs)
            index = SourceIndex([analyses[source.text] for source in prepared])
            parts = [_parts_to_judge(claim.sentence, index) for claim in claims]
            supports = weigh(list(chain(*parts)), index, self._question, reader, self._glossary)
        supports_by_claim = split_into(supports, map(len, parts))
        weighed = [
            WeighedClaim(claim, own_supports, prepared)
            for claim, own_supports in zip(claims, supports_by_claim, strict=True)
        ]
        # Where other claims explain an opening "Yes", it counts only if a source denies it.
        is_explained = len(weighed) > 1 and weighed[0].claim.is_yes_or_no
        return weighed[1:] if is_explained and not is_denied(weighed[0].supports[0]) else weighed


def _parts_to_judge(sentence: Sentence, index: SourceIndex) -> list[Sentence]:
    """The whole sentence, or its clauses where a true one could hide an invented one."""
    clauses = clauses_of(sentence)
    stating = [clause for clause in clauses if not states_nothing(clause.span.text)]
    is_split = stating and (stating != clauses or any(map(index.lacks_most_of, stating)))
    return stating if is_split else [sentence]


def _decide_claim(weighed: WeighedClaim, claim_count: int, min_probability: float | None) -> Claim:
    """Decides by the claim's weakest clause, and lists the sentences that the judge read."""
    assessment = weakest([assess_claim(support, claim_count) for support in weighed.supports])
    if weighed.claim.is_yes_or_no:  # the statement is our own reading of the question
        assessment = assessment._replace(in_doubt=True)
    supported, probability, sure = decide(assessment, SUPPORT, DEFAULT, min_probability)

    sentences = [support.closest for support in weighed.supports]
    for support in weighed.supports:
        if not support.is_quoted:
            sentences += support.evidence
    evidence = tuple(
        SourceSpan(sentence.source, original_span(weighed.sources[sentence.source], sentence.span))
        for sentence in dict.fromkeys(sentences)
    )
    return Claim(weighed.claim.span, supported, probability, evidence, sure)


def _why_unsupported(
    worst: WeighedClaim, probability: float, claims: Sequence[Claim], minimum: float | None
) -> Message:
    """Names the claim that is least supported, or its weakest clause."""
    text = worst.claim.span.text
    assessments = [assess_claim(support, len(claims)) for support in worst.supports]
    if minimum is not None and decide(weakest(assessments), SUPPORT, DEFAULT).same:
        quoted = reasons.quote(text)
        return Message(
            "claim_below_minimum", claim=quoted, probability=probability, minimum=minimum
        )
    ranks = [(not assessment.vetoed, assessment.logit) for assessment in assessments]
    support = worst.supports[ranks.index(min(ranks))]
    if support.is_foreign:
        return Message("answer_unreadable")
    if len(worst.supports) > 1:
        text = support.claim.span.text
    missing = [span.text for span in (*support.lacking_values, *support.lacking_names)]
    failed_count = sum(not claim.supported for claim in claims)
    return reasons.unsupported(
        text, missing, failed_count - 1, is_short_answer=worst.claim.is_short_answer
    )
