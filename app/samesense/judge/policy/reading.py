"""Says which passages the judge is not asked about. They pass only if they are identical."""

import re
from collections.abc import Callable

from samesense.core.text import Analysis
from samesense.judge.evidence import cosine
from samesense.judge.passages import Passage

SENTENCE_END = re.compile(r"[.!?\n]")
FEWEST_REPEATED = 20  # words
LONGEST_NOISE = 200  # characters; a longer run of few letters is compared as written
# The subword tokens that the model reads of one text: of prose, and of what only looks like it.
MOST_SUBWORDS, MOST_GIBBERISH_SUBWORDS = 300, 80
# Mean lengths in characters. Prose has about 4 to a subword token, and 6 to a word.
SHORTEST_MEAN_SUBWORD, LONGEST_MEAN_WORD = 2.4, 30
# Below this cosine the judge is not asked. The encoder misreads shorter texts, such as "14 days".
FAR_BELOW, FEWEST_WORDS_IF_FAR = 0.2, 5


def is_far(a: Analysis, b: Analysis, passages: list[Passage]) -> bool:
    """Whether two texts are so dissimilar that their cosine settles the pair."""
    fewest = min(len(text.text.split()) for text in (a, b))
    is_one = len(passages) == 1
    return is_one and fewest >= FEWEST_WORDS_IF_FAR and cosine(a, b, passages[0]) < FAR_BELOW


def is_noise(texts: tuple[str, str], count_subwords: Callable[[str], int]) -> bool:
    """Whether either text is no prose, or is too long to read.

    The judge misreads a few words that repeat over and over. A long run of emoji, digits or random
    letters has many subword tokens, and the judge's time is quadratic in their number.
    """
    return any(
        _is_repetitive(text) or _has_few_letters(text) or _is_too_long(text, count_subwords(text))
        for text in texts
    )


def _is_repetitive(text: str) -> bool:
    words = text.split()
    if len(words) < FEWEST_REPEATED or SENTENCE_END.search(text[:-1]):
        return False
    return len(set(words)) < len(words) / 2


def _has_few_letters(text: str) -> bool:
    letters = sum(character.isascii() and character.isalpha() for character in text)
    return len(text) > LONGEST_NOISE and letters < len(text) / 2


def _is_too_long(text: str, subwords: int) -> bool:
    has_long_subwords = len(text) >= SHORTEST_MEAN_SUBWORD * subwords
    has_short_words = len(text) <= LONGEST_MEAN_WORD * len(text.split())
    is_prose = has_long_subwords and has_short_words
    return subwords > (MOST_SUBWORDS if is_prose else MOST_GIBBERISH_SUBWORDS)
