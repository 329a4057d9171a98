"""Distributional word vectors: the table that comes with spaCy's model."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]


class WordVectors:
    """Looks words up by their hash, so spaCy's vocabulary does not grow and nothing is cached.

    685,000 spellings share 20,000 vectors: a cosine of 1 does not prove that two words are equal.
    """

    def __init__(self, table: NDArray[np.float32], rows: Mapping[int, int]) -> None:
        lengths = np.sqrt(np.einsum("ij,ij->i", table, table))
        self.table: NDArray[np.float32] = table / np.maximum(lengths, 1e-9)[:, None]
        self.table.flags.writeable = False
        self._rows = rows

    def row(self, word: str) -> int | None:
        """The word's row in `table`: as it is spelled, else in lower case or capitalised."""
        for spelling in (word, word.lower(), word.capitalize()):
            row = self._rows.get(hash_string(spelling))
            if row is not None:
                return row
        return None
