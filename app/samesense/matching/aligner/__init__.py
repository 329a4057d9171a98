"""Labelled chunk alignment, learned from SemEval-2016 Task 2 (Agirre et al. 2016)."""

from samesense.matching.aligner.aligner import ChunkAligner

__all__ = ["ChunkAligner"]
