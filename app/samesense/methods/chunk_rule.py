"""The rule-based chunk method of Glinos (2012), section 4.

score = min(predicate score * argument score, cap)
"""

import math
from collections.abc import Sequence

from samesense.matching.papers.ladder import Level, Piece
from samesense.matching.papers.search import NO_CAP, Search
from samesense.methods.chunk_base import ChunkMethod, Pairing, Scored
from samesense.result import Term
from samesense.text import ChunkType


class ChunkRule(ChunkMethod):
    summary = "Predicate times argument score over WordNet-matched chunks, with caps"

    def score(self, longer: Sequence[Piece], shorter: Sequence[Piece]) -> Scored:
        pairings: list[Pairing] = []
        breakdown: list[Term] = []
        shares: list[float] = []
        cap = NO_CAP
        for role in ("predicate", "argument"):
            targets = [piece for piece in shorter if _role(piece) == role]
            # Without a candidate there is no comparison, and the other role's score stands alone.
            seekers = [piece for piece in longer if _role(piece) == role and targets]
            search = Search(self.ladder, targets)
            total = 0
            for piece in seekers:
                partner = search.partner(piece.terms)
                total += partner.level
                cap = min(cap, partner.cap)
                if partner.piece:
                    pairings.append(Pairing(piece, partner.piece, partner.level))
            if seekers:
                shares.append(total / (Level.SAME * len(seekers)))
            breakdown += [Term(f"{role}_sum", total), Term(f"{role}_comparisons", len(seekers))]
        combined = 5 * math.prod(shares) if shares else 0.0
        breakdown += [Term("combined", combined), Term("cap", cap)]
        return Scored(min(combined, cap), pairings, tuple(breakdown))


def _role(piece: Piece) -> str:
    return "predicate" if piece.chunk.type is ChunkType.VP else "argument"
