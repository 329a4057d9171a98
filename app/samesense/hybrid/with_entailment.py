"""`hybrid`, with an entailment model for the passages that the checks leave open."""

from collections.abc import Sequence
from functools import cached_property

from samesense.explain.kinds.evidence import with_entailment
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.network import Network, Opinion
from samesense.hybrid.method import Hybrid, Study
from samesense.resources import catalogue
from samesense.result import Verdict
from samesense.wordlists import WEIGHTS, short_hash

ENTAILMENT_WEIGHTS = WEIGHTS / "verdict-nli.npz"
SETTLED_FROM = 0.98


class HybridNli(Hybrid):
    summary = "hybrid, with an entailment model for the verdicts that the checks leave open"

    def sources(self) -> dict[str, str]:
        return super().sources() | {
            "entailment": catalogue.ENTAILMENT.label,
            "entailment_weights": short_hash(ENTAILMENT_WEIGHTS),
        }

    def _final_opinions(self, studies: Sequence[Study]) -> list[Opinion]:
        opinions = [study.opinion for study in studies]
        places = [place for place, study in enumerate(studies) if _is_open(study)]
        texts = [passage_texts(studies[place].inquiry) for place in places]
        # Called even for no texts, so that a missing model is an error for every pair.
        for place, entailment in zip(
            places, self.resources.entailment.both_ways(texts), strict=True
        ):
            if entailment is not None:
                evidence = with_entailment(studies[place].evidence, entailment)
                opinions[place] = self._entailment_network.weigh(evidence)
        return opinions

    @cached_property
    def _entailment_network(self) -> Network:
        return Network(ENTAILMENT_WEIGHTS)


def passage_texts(inquiry: Findings) -> tuple[str, str]:
    a, b = (view.own.folded_text() for view in inquiry.pairing)
    return a, b


def _is_open(study: Study) -> bool:
    chances = study.opinion.chances
    other_statement = chances[Verdict.RELATED] + chances[Verdict.UNRELATED]
    is_firm = any(finding.firm for finding in study.inquiry.findings)
    return not is_firm and max(other_statement, *chances.values()) < SETTLED_FROM
