"""Weighs an answer's claims against its sources, or against its references to see what it adds."""

from collections.abc import Sequence
from typing import NamedTuple

from samesense.analysis.rewriting import Rewritten
from samesense.engine import Comparer, is_blank
from samesense.jobs.check import reasons
from samesense.jobs.check.claim import plain
from samesense.jobs.check.result import Check, Claim, SourceSpan
from samesense.jobs.check.screening import Screen
from samesense.jobs.check.statements import Statement, find_statements, without_attributions
from samesense.judge.glossary import Glossary
from samesense.judge.policy import SUPPORT, decide
from samesense.judge.policy.support import adds_something, claim_odds, weakest
from samesense.judge.profile import DEFAULT
from samesense.judge.reader import Reader, reader_of
from samesense.judge.support.retrieval import SourceIndex
from samesense.judge.support.weighing import Support, weigh
from samesense.text import Span


class Weighed(NamedTuple):
    statement: Statement
    supports: list[Support]  # one for each clause


class Grounder:
    """Works on one answer. Call it with the engine's lock held."""

    def __init__(self, engine: Comparer, glossary: Glossary, screen: Screen, question: str) -> None:
        self._engine, self._glossary = engine, glossary
        self._screen, self._question = screen, question

    def against_sources(self, sources: Sequence[str], min_probability: float | None) -> Check:
        """The answer passes if the sources support every claim of it."""
        if flaw := self._screen.flaw():
            return Check(False, 0.0, flaw, sure=True)
        statements = self._statements()
        if not statements:
            # To decline is faithful to any source, but only a person knows whether it was right.
            declines = self._screen.declines
            reason = reasons.ONLY_DECLINES if declines else reasons.NO_CLAIM
            return Check(declines, 0.5 if declines else 0.0, reason, sure=False)
        texts = [self._prepared(source) for source in sources]
        weighed = self._weigh(statements, texts)
        claims = [_claim(each, len(weighed), texts, min_probability) for each in weighed]
        failed = [each for each in zip(claims, weighed, strict=True) if not each[0].supported]
        if not failed:
            is_sure = all(claim.sure for claim in claims) and not self._screen.is_doubtful
            probability = min(claim.probability for claim in claims)
            reason = reasons.supported(len(claims))
            return Check(True, probability, reason, claims=tuple(claims), sure=is_sure)
        claim, worst = min(failed, key=lambda each: each[0].probability)
        reason = _reason(claim, worst, len(failed) - 1, len(claims), min_probability)
        is_sure = any(claim.sure for claim, _ in failed)
        return Check(False, claim.probability, reason, claims=tuple(claims), sure=is_sure)

    def unchecked(self, known: Sequence[str]) -> tuple[Span, ...]:
        """The sentences of the answer that say something which the known texts do not."""
        statements = self._statements()
        if sum(len(each.clauses) for each in statements) < 2:
            return ()
        weighed = self._weigh(statements, [self._prepared(text) for text in known])
        supports = [support for each in weighed for support in each.supports]
        # The clause that gives the answer was checked, in whatever words it stands.
        answering = max(supports, key=lambda support: support.measures["judge_answer"])
        return tuple(
            each.statement.span
            for each in weighed
            if any(own is not answering and adds_something(own) for own in each.supports)
        )

    def _statements(self) -> list[Statement]:
        answer = without_attributions(self._screen.claim)
        return (
            [] if is_blank(answer.text) else find_statements(self._engine, answer, self._question)
        )

    def _prepared(self, source: str) -> Rewritten:
        text = plain(Rewritten.of(source))
        return self._glossary.rewrite(Rewritten.of(source) if is_blank(text.text) else text)

    def _weigh(self, statements: list[Statement], sources: list[Rewritten]) -> list[Weighed]:
        analyses = self._engine.analyse((source.text for source in sources), Reader.needs)
        index = SourceIndex([analyses[source.text] for source in sources])
        clauses = [clause for each in statements for clause in each.clauses]
        reader = reader_of(self._engine.resources)
        supports = iter(weigh(clauses, index, self._question, reader, self._glossary))
        return [Weighed(each, [next(supports) for _ in each.clauses]) for each in statements]


def _claim(
    weighed: Weighed, count: int, sources: list[Rewritten], min_probability: float | None
) -> Claim:
    odds = weakest([claim_odds(support, count) for support in weighed.supports])
    odds = odds._replace(in_doubt=odds.in_doubt or weighed.statement.is_yes_or_no)
    supported, probability, sure = decide(odds, SUPPORT, DEFAULT, min_probability)
    read = {sentence for support in weighed.supports for sentence in support.evidence}
    evidence = []
    for sentence in sorted(read, key=lambda each: (each.source, each.indices.start)):
        span = sources[sentence.source].restore(sentence.span)
        assert span
        evidence.append(SourceSpan(sentence.source, span))
    return Claim(weighed.statement.span, supported, probability, tuple(evidence), sure)


def _reason(
    claim: Claim, weighed: Weighed, others: int, count: int, min_probability: float | None
) -> str:
    """Names the claim that is least supported, or the clause of it that is."""
    odds = [claim_odds(support, count) for support in weighed.supports]
    if min_probability is not None and decide(weakest(odds), SUPPORT, DEFAULT).same:
        finding = f"has a source for {reasons.quote(claim.span.text)}"
        return reasons.below_minimum(finding, claim.probability, min_probability)
    support = min(
        zip(weighed.supports, odds, strict=True), key=lambda x: (not x[1].vetoed, x[1].value)
    )[0]
    if support.is_foreign:
        return reasons.NOT_ENGLISH
    said = support.claim.span.text if weighed.supports[1:] else claim.span.text
    lacking = [span.text for span in (*support.lacking_values, *support.lacking_names)]
    return reasons.unsupported(said, lacking, others)
