"""Sentences are matched first, then the items inside them; checks and a model give the verdict."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from samesense.explain.kinds.checks import inquire
from samesense.explain.kinds.evidence import Evidence, gather
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.network import Network, Opinion
from samesense.explain.kinds.verdict import judge
from samesense.explain.lexicon import Lexicon, lexicon_of
from samesense.explain.links import ChunkAligner
from samesense.explain.passages import Passage, match_sentences
from samesense.hybrid.features import length_of, score_features
from samesense.hybrid.score import ScoreModel, limits, total
from samesense.hybrid.whole import IDENTICAL, combine
from samesense.method import Method
from samesense.resources import catalogue
from samesense.result import Comparison, Coverage, Link
from samesense.text import Analysis, Need
from samesense.wordlists import DATA, WEIGHTS, short_hash

SCORE_WEIGHTS = WEIGHTS / "score.json"
VERDICT_WEIGHTS = WEIGHTS / "verdict.npz"


class Study(NamedTuple):
    """All that is known of one passage."""

    inquiry: Findings
    evidence: Evidence
    opinion: Opinion


class Hybrid(Method):
    summary = "Sentence encoder, word alignment and checks: a score, a verdict and what differs"
    needs = Need.TAGS | Need.PARSE | Need.VALUES | Need.ENCODING
    link_needs = Need.CHUNKS
    gives_verdict = True

    def sources(self) -> dict[str, str]:
        return {
            "encoder": catalogue.ENCODER.label,
            "spacy": catalogue.SPACY.label,
            "wordnet": catalogue.WORDNET.revision,
            "weights": short_hash(SCORE_WEIGHTS, VERDICT_WEIGHTS, *sorted(DATA.glob("*.txt"))),
            "aligner": self._aligner.revision,
        }

    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        return self.compare_many([(a, b)], links=links)[0]

    def compare_many(
        self, pairs: Sequence[tuple[Analysis, Analysis]], *, links: bool
    ) -> list[Comparison]:
        passages = [match_sentences(a, b, self._lexicon) for a, b in pairs]
        studies = [
            self.study(a, b, passage)
            for (a, b), own in zip(pairs, passages, strict=True)
            for passage in own
            if passage.differs
        ]
        results = map(self._conclude, studies, self._final_opinions(studies))
        comparisons = []
        for (a, b), own in zip(pairs, passages, strict=True):
            parts = [(p, next(results) if p.differs else IDENTICAL) for p in own]
            comparison = combine(a, b, parts, self._lexicon)
            comparisons.append(
                replace(comparison, links=self._links(a, b, own)) if links else comparison
            )
        return comparisons

    def study(self, a: Analysis, b: Analysis, passage: Passage) -> Study:
        inquiry = inquire(a, b, passage, self._lexicon)
        evidence = gather(inquiry, self.resources)
        return Study(inquiry, evidence, self._network.weigh(evidence))

    def _final_opinions(self, studies: Sequence[Study]) -> list[Opinion]:
        return [study.opinion for study in studies]

    def _conclude(self, study: Study, opinion: Opinion) -> Comparison:
        judgement = judge(study.inquiry, study.evidence, opinion)
        word_for_word = not any(view.leftovers for view in study.inquiry.pairing)
        chance = opinion.chances[judgement.verdict]
        breakdown = (
            *self._score_model.terms(score_features(*study), length_of(study.inquiry)),
            *limits(judgement.verdict, chance, word_for_word=word_for_word),
        )
        return Comparison(
            total(breakdown),
            judgement.verdict,
            tuple(judgement.differences),
            coverage=Coverage(judgement.stated_a, judgement.stated_b),
            breakdown=breakdown,
        )

    def _links(self, a: Analysis, b: Analysis, passages: list[Passage]) -> tuple[Link, ...]:
        in_order = sorted(passages, key=lambda passage: (not passage.a, passage.a.start))
        return tuple(link for p in in_order for link in self._aligner.align(a, b, p.a, p.b))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return lexicon_of(self.resources)

    @cached_property
    def _network(self) -> Network:
        return Network(VERDICT_WEIGHTS)

    @cached_property
    def _score_model(self) -> ScoreModel:
        return ScoreModel(SCORE_WEIGHTS)

    @cached_property
    def _aligner(self) -> ChunkAligner:
        return ChunkAligner(self.resources)
