"""Compares an answer and its reference by their word stems and their sentences' embeddings."""

from itertools import groupby

import numpy as np

from samesense.core import wordlists
from samesense.core.text import Analysis
from samesense.judge.calibration import WORD

STEM_LETTERS = 5


def stems(text: str) -> set[str]:
    """The first letters of each content word, or of every word if there is none."""
    found = set(WORD.findall(text.lower()))
    content = found - wordlists.words("nltk-stop-words")
    return {word[:STEM_LETTERS] for word in content or found}


def count_words(text: str, other: str, question: str = "") -> tuple[int, int]:
    """How many of a text's content words the other text has, and how many there are in all.

    The question's words do not count, unless the text has no others.
    """
    own = stems(text) - stems(question) or stems(text)
    return len(own & stems(other)), max(1, len(own))


def share_of_words(text: str, other: str, question: str = "") -> float:
    """The share of a text's content words that the other text has, apart from the question's."""
    shared, total = count_words(text, other, question)
    return shared / total


def sentences(text: Analysis) -> list[range]:
    """The token indices of each sentence."""
    groups = (list(group) for _, group in groupby(text.tokens, lambda token: token.sentence))
    return [range(tokens[0].i, tokens[-1].i + 1) for tokens in groups]


def sentence_cosines(answer: Analysis, reference: Analysis) -> np.ndarray:
    """The cosines, with a row for each answer sentence and a column for each reference sentence."""
    return np.asarray(_embeddings(answer) @ _embeddings(reference).T)


def _embeddings(text: Analysis) -> np.ndarray:
    assert text.encoding
    vectors = text.encoding.sentences
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
