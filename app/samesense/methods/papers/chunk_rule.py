"""The rule-based chunk method of Glinos (2012), section 4.

score = min(predicate score * argument score, cap)
"""

import math
from collections.abc import Sequence

from samesense.core.result import Term
from samesense.methods.papers.chunk_base import ChunkMethod, PiecePair, ScoredPair
from samesense.methods.papers.ladder import Level, Piece, Role
from samesense.methods.papers.search import NO_CAP, Search


class ChunkRule(ChunkMethod):
    summary = "Predicate times argument score over WordNet-matched chunks, with caps"

    def score(self, longer: Sequence[Piece], shorter: Sequence[Piece]) -> ScoredPair:
        pairings: list[PiecePair] = []
        breakdown: list[Term] = []
        shares: list[float] = []
        cap = NO_CAP
        search = Search(self.ladder, shorter)
        for role in Role:
            total = comparisons = 0
            for piece in (piece for piece in longer if piece.terms.role is role):
                if partner := search.partner(piece):
                    total += partner.level
                    comparisons += 1
                    cap = min(cap, partner.cap)
                    if partner.piece:
                        pairings.append(PiecePair(piece, partner.piece, partner.level))
            if comparisons:
                shares.append(total / (Level.SAME * comparisons))
            breakdown += [Term(f"{role}_sum", total), Term(f"{role}_comparisons", comparisons)]
        combined = 5 * math.prod(shares) if shares else 0.0
        breakdown += [Term("combined", combined), Term("cap", cap)]
        return ScoredPair(min(combined, cap), pairings, tuple(breakdown))
