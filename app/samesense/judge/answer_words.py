"""The words and sentences that an answer and its reference are compared by."""

from itertools import groupby

import numpy as np

from samesense.core import wordlists
from samesense.core.text import Analysis
from samesense.judge.calibration import WORD

STEM_LETTERS = 5


def stems(text: str) -> set[str]:
    """The first letters of each content word, or of every word if there is none."""
    found = set(WORD.findall(text.lower()))
    return {word[:STEM_LETTERS] for word in found - wordlists.words("nltk-stop-words") or found}


def count_words(text: str, other: str, question: str = "") -> tuple[int, int]:
    """How many of a text's content words the other has, and of how many.

    Those of the question do not count.
    """
    own = stems(text) - stems(question) or stems(text)
    return len(own & stems(other)), max(1, len(own))


def share_of_words(text: str, other: str, question: str = "") -> float:
    """The same as a share."""
    shared, total = count_words(text, other, question)
    return shared / total


def sentences(text: Analysis) -> list[range]:
    """The token indices of each sentence."""
    groups = (list(group) for _, group in groupby(text.tokens, lambda token: token.sentence))
    return [range(tokens[0].i, tokens[-1].i + 1) for tokens in groups]


def sentence_cosines(answer: Analysis, reference: Analysis) -> np.ndarray:
    """A row for each sentence of the answer, and a column for each of the reference."""
    return np.asarray(_embeddings(answer) @ _embeddings(reference).T)


def _embeddings(text: Analysis) -> np.ndarray:
    assert text.encoding
    vectors = text.encoding.sentences
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
