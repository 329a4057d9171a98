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
from samesense.methods.papers.chunk_base import ChunkMethod, PiecePair, ScoredPair
from samesense.methods.papers.ladder import Ladder, Level, Piece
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
TRIGRAMS = ((2, 5, 8), (3, 6, 9), (4, 7, 10))
FOURGRAMS = ((0, 5, 6, 7), (1, 8, 9, 10))
TEMPLATES = (*((number,) for number in range(len(FEATURE_NAMES))), *TRIGRAMS, *FOURGRAMS)


class ChunkCorpus(ChunkMethod):
    summary = "A classifier over aligned chunks, trained on the SemEval-2012 training sets"

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        super().__init__(resources, word_similarity)
        weights = json.loads(CLASSIFIER_WEIGHTS.read_text(encoding="utf-8"))
        self._weights: dict[str, NDArray[np.float64]] = {
            name: np.array(row) for name, row in weights.items()
        }

    def sources(self) -> dict[str, str]:
        return super().sources() | {"classifier": short_hash(CLASSIFIER_WEIGHTS)}

    def score(self, longer: Sequence[Piece], shorter: Sequence[Piece]) -> ScoredPair:
        pairings = align(self.ladder, longer, shorter)
        features = table_2(longer, shorter, pairings)
        inputs = classifier_inputs(features)
        probabilities = softmax(
            sum(self._weights[name] * inputs[name] for name in inputs if name in self._weights)
        ).tolist()
        return ScoredPair(
            sum(grade * probability for grade, probability in enumerate(probabilities)),
            pairings,
            (
                *map(Term, FEATURE_NAMES, features),
                *(Term(f"probability_{grade}", each) for grade, each in enumerate(probabilities)),
            ),
        )


def align(ladder: Ladder, longer: Sequence[Piece], shorter: Sequence[Piece]) -> list[PiecePair]:
    """Marches down the longer text to the next chunk of the same type, and never turns back."""
    places: dict[ChunkType, list[int]] = {kind: [] for kind in ChunkType}
    for place, piece in enumerate(longer):
        places[piece.chunk.type].append(place)
    pairings = []
    pointer = 0
    for piece in shorter:
        candidates = places[piece.chunk.type]
        if (ahead := bisect_left(candidates, pointer)) < len(candidates):
            partner = longer[candidates[ahead]]
            pairings.append(PiecePair(partner, piece, ladder.level(partner.terms, piece.terms)))
            pointer = candidates[ahead] + 1
    return pairings


def table_2(
    longer: Sequence[Piece], shorter: Sequence[Piece], pairings: Sequence[PiecePair]
) -> list[int]:
    sums: Counter[ChunkType] = Counter()
    for pairing in pairings:
        sums[pairing.longer.chunk.type] += pairing.level
    counts = [Counter(piece.chunk.type for piece in pieces) for pieces in (longer, shorter)]
    by_type = [each[kind] for each in (sums, *counts) for kind in COUNTED_TYPES]
    return [len(longer), len(shorter), *by_type]


def classifier_inputs(features: Sequence[int]) -> dict[str, float]:
    """Shared by training and serving. As in CRF++, each value of a template is its own input."""
    inputs = {"bias": 1.0}
    for template in TEMPLATES:
        inputs[",".join(f"{number}={features[number]}" for number in template)] = 1.0
    # Values that training never saw have no weight, so each trigram also enters as a share.
    for total, count_a, count_b in TRIGRAMS:
        most = Level.SAME * max(features[count_a], features[count_b])
        inputs[f"share_{total}"] = features[total] / most if most else 0.0
    return inputs
