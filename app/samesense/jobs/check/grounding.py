"""Weighs an answer's claims against its sources, or against its references to see what it adds."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from samesense.analysis.folding import is_blank
from samesense.analysis.glossary import Glossary
from samesense.analysis.prepare import REFERENCE, prepare
from samesense.analysis.rewriting import Rewritten
from samesense.core.text import Span
from samesense.engine import Comparer
from samesense.jobs.check import reasons
from samesense.jobs.check.result import Check, Claim, SourceSpan
from samesense.jobs.check.screening import Screen
from samesense.jobs.check.statements import (
    Statement,
    find_statements,
    is_only_talk,
    without_attributions,
)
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
from samesense.judge.reader import Reader, reader_of
from samesense.judge.support.retrieval import SourceIndex
from samesense.judge.support.sentences import Sentence, clauses_of
from samesense.judge.support.weighing import Support, weigh


class Weighed(NamedTuple):
    statement: Statement
    supports: list[Support]  # of the whole sentence, or of each clause
    sources: list[Rewritten]  # as they were read


class Grounder:
    """Works on one answer. Call it with the engine's lock held."""

    def __init__(self, engine: Comparer, glossary: Glossary, screen: Screen, question: str) -> None:
        self._engine, self._glossary = engine, glossary
        self._screen, self._question = screen, question

    def against_sources(self, sources: Sequence[str], min_probability: float | None) -> Check:
        """The answer passes if the sources support every claim of it."""
        if flaw := self._screen.flaw():
            return Check(False, 0.0, flaw, sure=True)
        if not self._statements:
            if not self._screen.declines:
                return Check(False, 0.0, reasons.NO_CLAIM)
            # To decline is faithful to any source, but only a person knows whether it was right.
            return Check((min_probability or 0) <= 0.5, 0.5, reasons.ONLY_DECLINES)
        weighed = self.weigh(sources)
        claims = [_claim(each, len(weighed), min_probability) for each in weighed]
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
        if stems(self._screen.claim.text) <= stems(" ".join([*known, self._question])):
            return ()
        weighed = [each for each in self.weigh(known) if not each.statement.is_yes_or_no]
        supports = [support for each in weighed for support in each.supports]
        # The clause that gives the answer was checked, in whatever words it stands.
        answering = max(supports, key=lambda each: each.measures["judge_answer"], default=None)

        def adds(support: Support) -> bool:
            return adds_detail(support) if support is answering else adds_something(support)

        return tuple(each.statement.span for each in weighed if any(map(adds, each.supports)))

    def weigh(self, sources: Sequence[str]) -> list[Weighed]:
        """Each claim of the answer, with what the sources hold for it."""
        texts = [self._prepared(source) for source in sources]
        analyses = self._engine.analyse((each.text for each in texts), Reader.needs)
        index = SourceIndex([analyses[each.text] for each in texts])
        parts = [_parts(each.sentence, index) for each in self._statements]
        reader = reader_of(self._engine.resources)
        supports = iter(weigh([*chain(*parts)], index, self._question, reader, self._glossary))
        weighed = [
            Weighed(each, [next(supports) for _ in own], texts)
            for each, own in zip(self._statements, parts, strict=True)
        ]
        # The rest of an answer explains its "Yes", so that counts only if a source denies it.
        is_explained = len(weighed) > 1 and weighed[0].statement.is_yes_or_no
        return weighed[1:] if is_explained and not is_denied(weighed[0].supports[0]) else weighed

    @cached_property
    def _statements(self) -> list[Statement]:
        answer = without_attributions(self._screen.claim)
        return (
            [] if is_blank(answer.text) else find_statements(self._engine, answer, self._question)
        )

    def _prepared(self, source: str) -> Rewritten:
        return prepare(source, self._glossary, REFERENCE)


def _parts(sentence: Sentence, index: SourceIndex) -> list[Sentence]:
    """A sentence is judged whole, unless a true clause of it could hide an invented one."""
    clauses = clauses_of(sentence)
    stating = [clause for clause in clauses if not is_only_talk(clause.span.text)]
    is_split = stating and (stating != clauses or any(map(index.lacks_most_of, stating)))
    return stating if is_split else [sentence]


def _claim(weighed: Weighed, count: int, min_probability: float | None) -> Claim:
    assessment = weakest([assess_claim(support, count) for support in weighed.supports])
    assessment = assessment._replace(in_doubt=assessment.in_doubt or weighed.statement.is_yes_or_no)
    supported, probability, sure = decide(assessment, SUPPORT, DEFAULT, min_probability)
    read = [support.closest for support in weighed.supports]
    read += [each for own in weighed.supports if not own.is_quoted for each in own.evidence]
    evidence = []
    for sentence in dict.fromkeys(read):
        span = weighed.sources[sentence.source].restore(sentence.span)
        assert span
        evidence.append(SourceSpan(sentence.source, span))
    return Claim(weighed.statement.span, supported, probability, tuple(evidence), sure)


def _reason(
    claim: Claim, weighed: Weighed, others: int, count: int, min_probability: float | None
) -> str:
    """Names the claim that is least supported, or the clause of it that is."""
    assessment = [assess_claim(support, count) for support in weighed.supports]
    if min_probability is not None and decide(weakest(assessment), SUPPORT, DEFAULT).same:
        finding = f"has a source for {reasons.quote(claim.span.text)}"
        return reasons.below_minimum(finding, claim.probability, min_probability)
    support = min(
        zip(weighed.supports, assessment, strict=True), key=lambda x: (not x[1].vetoed, x[1].logit)
    )[0]
    if support.is_foreign:
        return reasons.NOT_ENGLISH
    said = support.claim.span.text if weighed.supports[1:] else claim.span.text
    lacking = [span.text for span in (*support.lacking_values, *support.lacking_names)]
    return reasons.unsupported(said, lacking, others, is_fragment=weighed.statement.is_fragment)
