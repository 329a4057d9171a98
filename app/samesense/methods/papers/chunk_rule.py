"""The rule-based chunk method of Glinos (2012), section 4.

score = min(predicate score * argument score, cap)
"""

import math
from collections.abc import Sequence

from samesense.core.result import Term
from samesense.methods.papers.chunk_base import ChunkMethod, ChunkPair, ScoredPair
from samesense.methods.papers.levels import ChunkRole, Level, TermChunk
from samesense.methods.papers.search import NO_CAP, PartnerSearch


class ChunkRule(ChunkMethod):
    """Finds each chunk of the longer text its best partner, and scores the matching levels."""

    summary = "Predicate times argument score over WordNet-matched chunks, with caps"

    def score(self, longer: Sequence[TermChunk], shorter: Sequence[TermChunk]) -> ScoredPair:
        pairs: list[ChunkPair] = []
        breakdown: list[Term] = []
        shares: list[float] = []
        cap = NO_CAP
        search = PartnerSearch(self.matcher, shorter)
        for role in ChunkRole:
            total = comparisons = 0
            for chunk in (chunk for chunk in longer if chunk.content.role is role):
                if partner := search.partner(chunk):
                    total += partner.level
                    comparisons += 1
                    cap = min(cap, partner.cap)
                    if partner.chunk:
                        pairs.append(ChunkPair(chunk, partner.chunk, partner.level))
            if comparisons:
                shares.append(total / (Level.SAME * comparisons))
            breakdown += [Term(f"{role}_sum", total), Term(f"{role}_comparisons", comparisons)]
        combined = 5 * math.prod(shares) if shares else 0.0
        breakdown += [Term("combined", combined), Term("cap", cap)]
        return ScoredPair(min(combined, cap), pairs, tuple(breakdown))
