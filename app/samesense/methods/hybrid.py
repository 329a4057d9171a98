"""The default method. The judge, a cross-encoder, decides, and rules say where texts differ."""

import platform
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from samesense.align import ChunkAligner
from samesense.align.conflicts import with_conflicts
from samesense.analysis.lexicon import lexicon_of
from samesense.core.result import Comparison, Coverage, Link, Verdict
from samesense.core.text import Analysis, Need
from samesense.core.wordlists import lists_revision, short_hash
from samesense.explain.differences import explain
from samesense.explain.rewordings import stated_share
from samesense.judge.evidence import Evidence
from samesense.judge.judgement import judge
from samesense.judge.policy import LINES
from samesense.judge.profile import judge_revision
from samesense.judge.reader import Reader, reader_of
from samesense.methods.protocol import Method, MethodOptions
from samesense.resources import catalogue

# The models give the same bits on x86 processors. Another family may round differently.
PROCESSOR = "x86" if platform.machine() in ("x86_64", "AMD64") else "other"


class Hybrid(Method):
    """Gives a score and a verdict and, if asked, the differences and the chunk alignment."""

    summary = "A judge trained on people's labels: a score, a verdict and what differs"
    needs = Reader.needs
    explain_needs = Need.PARSE
    link_needs = Need.PARSE | Need.CHUNKS
    gives_verdict = True
    both_ways: ClassVar[bool] = False

    def sources(self) -> dict[str, str]:
        return {
            "judge": judge_revision(),
            "encoder": catalogue.ENCODER.label,
            "spacy": catalogue.SPACY.label,
            "wordnet": catalogue.WORDNET.revision,
            "weights": lists_revision(),
            "lines": short_hash(LINES),
            "aligner": self._aligner.revision,
            "processor": PROCESSOR,
        }

    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        return self.compare_many([(a, b)], MethodOptions(links))[0]

    def compare_many(
        self, pairs: Sequence[tuple[Analysis, Analysis]], options: MethodOptions
    ) -> list[Comparison]:
        found = reader_of(self.resources).read(
            pairs, options.task, options.profile.glossary, both_ways=self.both_ways
        )
        return [self._conclude(evidence, options) for evidence in found]

    def _conclude(self, evidence: Evidence, options: MethodOptions) -> Comparison:
        """Judges one pair by its evidence, and adds what the options ask for."""
        a, b = evidence.a, evidence.b
        judgement = judge(evidence, options.task, options.profile)
        comparison = Comparison(
            judgement.score,
            judgement.verdict,
            links=self._links(evidence) if options.links else (),
            breakdown=judgement.breakdown,
            same=judgement.same,
            sure=judgement.sure,
            unexplained=len(evidence.unexplained),
            cosine=round(evidence.cosine, 4),
            probability=judgement.probability,
        )
        if judgement.verdict is Verdict.UNRELATED or not (options.explain or options.links):
            return comparison
        differences, rewordings, conflicts = explain(a, b, judgement, lexicon_of(self.resources))
        coverage = Coverage(
            stated_share(a, (each.a for each in differences)),
            stated_share(b, (each.b for each in differences)),
        )
        links = with_conflicts(comparison.links, conflicts)
        comparison = replace(comparison, coverage=coverage, links=links)
        if not options.explain:
            return comparison
        return replace(comparison, differences=tuple(differences), rewordings=tuple(rewordings))

    def _links(self, evidence: Evidence) -> tuple[Link, ...]:
        """The links of all passages in the order of a, and then of those that only b has."""
        a, b = evidence.a, evidence.b
        passages = [part.passage for part in evidence.parts]
        passages.sort(key=lambda passage: (not passage.a, passage.a.start))
        return tuple(
            link for passage in passages for link in self._aligner.align(a, b, passage.a, passage.b)
        )

    @cached_property
    def _aligner(self) -> ChunkAligner:
        return ChunkAligner(self.resources)


class HybridNli(Hybrid):
    """`hybrid`, with the cross-encoder's outputs averaged over both orders of the texts."""

    summary = "hybrid, with the judge reading each pair in both orders: slower, a little surer"
    both_ways = True
