"""The labelled chunk alignment, learned from SemEval-2016 Task 2 (Agirre et al. 2016).

`aligner.py` runs the three steps: cut each text into chunks (`boundaries.py`), link the chunks
(`linking.py`), and give each link a relation and a score (`labels.py`). The features are those that
`weights/aligner.npz` was fitted on, so a change to any of them needs `models/aligner` run again.
"""

from samesense.align.aligner import ChunkAligner

__all__ = ["ChunkAligner"]
