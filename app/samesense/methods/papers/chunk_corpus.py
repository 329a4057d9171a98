"""The corpus-based chunk method of Glinos (2012), section 3: a classifier over aligned chunks.

score = the sum of class * probability over the classes 0 to 5
"""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from samesense.core.options import WordSimilarity
from samesense.core.result import Term
from samesense.core.text import ChunkType
from samesense.core.wordlists import WEIGHTS, short_hash
from samesense.methods.papers.chunk_base import ChunkMethod, ChunkPair, ScoredPair
from samesense.methods.papers.levels import ChunkMatcher, Level, TermChunk
from samesense.resources.store import Resources

CLASSIFIER_WEIGHTS = WEIGHTS / "chunk-corpus.json"
COUNTED_TYPES = (ChunkType.VP, ChunkType.NP, ChunkType.PP)
# Table 2, in its order. Its sentence A is the longer one.
FEATURE_NAMES = (
    *("chunks_a", "chunks_b"),
    *("vp_sum", "np_sum", "pp_sum"),
    *("vp_chunks_a", "np_chunks_a", "pp_chunks_a"),
    *("vp_chunks_b", "np_chunks_b", "pp_chunks_b"),
)
# The conjunctions of features that the classifier also gets, as indexes into FEATURE_NAMES.
TRIGRAMS = ((2, 5, 8), (3, 6, 9), (4, 7, 10))
FOURGRAMS = ((0, 5, 6, 7), (1, 8, 9, 10))
TEMPLATES = (*((number,) for number in range(len(FEATURE_NAMES))), *TRIGRAMS, *FOURGRAMS)


class ChunkCorpus(ChunkMethod):
    """Scores a pair by the expected grade under a logistic regression over Table 2's features."""

    summary = "A classifier over aligned chunks, trained on the SemEval-2012 training sets"

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        super().__init__(resources, word_similarity)
        weights = json.loads(CLASSIFIER_WEIGHTS.read_text(encoding="utf-8"))
        self._weights: dict[str, NDArray[np.float64]] = {
            name: np.array(row) for name, row in weights.items()
        }

    def sources(self) -> dict[str, str]:
        return super().sources() | {"classifier": short_hash(CLASSIFIER_WEIGHTS)}

    def score(self, longer: Sequence[TermChunk], shorter: Sequence[TermChunk]) -> ScoredPair:
        pairs = align(self.matcher, longer, shorter)
        features = table_2(longer, shorter, pairs)
        inputs = classifier_inputs(features)
        probabilities = softmax(
            sum(self._weights[name] * inputs[name] for name in inputs if name in self._weights)
        ).tolist()
        return ScoredPair(
            sum(grade * probability for grade, probability in enumerate(probabilities)),
            pairs,
            (
                *map(Term, FEATURE_NAMES, features),
                *(Term(f"probability_{grade}", each) for grade, each in enumerate(probabilities)),
            ),
        )


def align(
    matcher: ChunkMatcher, longer: Sequence[TermChunk], shorter: Sequence[TermChunk]
) -> list[ChunkPair]:
    """Pairs each chunk of the shorter text with the longer one's next chunk of the same type."""
    indexes: dict[ChunkType, list[int]] = {kind: [] for kind in ChunkType}
    for index, chunk in enumerate(longer):
        indexes[chunk.type].append(index)
    pairs = []
    pointer = 0
    for chunk in shorter:
        candidates = indexes[chunk.type]
        ahead = bisect_left(candidates, pointer)
        if ahead < len(candidates):
            partner = longer[candidates[ahead]]
            pairs.append(ChunkPair(partner, chunk, matcher.level(partner.content, chunk.content)))
            pointer = candidates[ahead] + 1
    return pairs


def table_2(
    longer: Sequence[TermChunk], shorter: Sequence[TermChunk], pairs: Sequence[ChunkPair]
) -> list[int]:
    """The values of the paper's eleven features, in the order of `FEATURE_NAMES`."""
    sums: Counter[ChunkType] = Counter()
    for pair in pairs:
        sums[pair.longer.type] += pair.level
    counts = [Counter(chunk.type for chunk in chunks) for chunks in (longer, shorter)]
    by_type = [each[kind] for each in (sums, *counts) for kind in COUNTED_TYPES]
    return [len(longer), len(shorter), *by_type]


def classifier_inputs(features: Sequence[int]) -> dict[str, float]:
    """The inputs for training and serving. As in CRF++, each value of a template is one."""
    inputs = {"bias": 1.0}
    for template in TEMPLATES:
        inputs[",".join(f"{number}={features[number]}" for number in template)] = 1.0
    # Values that training never saw have no weight, so each trigram also enters as a share.
    for total, count_a, count_b in TRIGRAMS:
        most = Level.SAME * max(features[count_a], features[count_b])
        inputs[f"share_{total}"] = features[total] / most if most else 0.0
    return inputs
