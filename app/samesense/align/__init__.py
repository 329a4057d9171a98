"""Labelled chunk alignment, learned from SemEval-2016 Task 2 (Agirre et al. 2016)."""

from samesense.align.aligner import ChunkAligner

__all__ = ["ChunkAligner"]
