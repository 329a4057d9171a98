"""The four F measures of SemEval-2016 Task 2 (Agirre et al. 2016)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from samesense.align.wa_files import HIGHEST_SCORE, AlignedPair, Alignment

MEASURES = ("alignment", "type", "score", "type_score")
IGNORED_TOKENS = frozenset(".,:'`?;\"-")

TokenLinks = dict[tuple[int, int], tuple[Alignment, float]]  # with each link's weight


class Measure(NamedTuple):
    """The result for one of `MEASURES`."""

    precision: float
    recall: float
    f1: float


def measure(gold: Sequence[AlignedPair], system: Sequence[AlignedPair]) -> dict[str, Measure]:
    """Each measure by name, for two alignments of the same pairs in the same order."""
    gold_links = [token_links(pair) for pair in gold]
    system_links = [token_links(pair) for pair in system]
    precisions = _agreement(system_links, gold_links)
    recalls = _agreement(gold_links, system_links)
    return {
        name: Measure(precision, recall, _f1(precision, recall))
        for name, precision, recall in zip(MEASURES, precisions, recalls, strict=True)
    }


def token_links(pair: AlignedPair) -> TokenLinks:
    """Every token-to-token link, with its weight: 1 over the larger fan-out of its tokens."""
    links = {
        (i, j): alignment
        for alignment in pair.alignments
        for i in alignment.a
        for j in alignment.b
        if pair.a[i] not in IGNORED_TOKENS and pair.b[j] not in IGNORED_TOKENS
    }
    fan_a, fan_b = Counter(i for i, _ in links), Counter(j for _, j in links)
    return {(i, j): (each, 1 / max(fan_a[i], fan_b[j])) for (i, j), each in links.items()}


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _agreement(own: list[TokenLinks], others: list[TokenLinks]) -> list[float]:
    """For each measure, the weighted share of the `own` links that the others have too."""
    total, sums = 0.0, [0.0] * len(MEASURES)
    for links, other_links in zip(own, others, strict=True):
        for tokens, (alignment, weight) in links.items():
            total += weight
            if tokens in other_links:
                for position, factor in enumerate(_factors(alignment, other_links[tokens][0])):
                    sums[position] += weight * factor
    return [part / total if total else 0.0 for part in sums]


def _factors(one: Alignment, other: Alignment) -> tuple[float, ...]:
    """For each measure, how much of its weight a link earns that both alignments have."""
    tags, other_tags = set(one.type.split("_")), set(other.type.split("_"))
    same_type = len(tags & other_tags) / len(tags | other_tags)
    same_score = 1 - abs(one.score - other.score) / HIGHEST_SCORE
    return 1.0, same_type, same_score, same_type * same_score
