"""What the judge is not asked about. Such a passage is the same only as written."""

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
    """So unlike that the cosine settles the pair."""
    fewest = min(len(text.text.split()) for text in (a, b))
    is_one = len(passages) == 1
    return is_one and fewest >= FEWEST_WORDS_IF_FAR and cosine(a, b, passages[0]) < FAR_BELOW


def is_noise(texts: tuple[str, str], count_subwords: Callable[[str], int]) -> bool:
    """Not prose: a few words over and over, or a long run of emoji, digits or random letters.

    The model misreads the first. The rest has many subword tokens, and its time is quadratic.
    """
    for text in texts:
        words, letters = text.split(), sum(c.isascii() and c.isalpha() for c in text)
        is_repetitive = (
            len(words) >= FEWEST_REPEATED
            and 2 * len(set(words)) < len(words)
            and not SENTENCE_END.search(text[:-1])
        )
        if is_repetitive or 2 * letters < len(text) > LONGEST_NOISE:
            return True
        subwords = count_subwords(text)
        is_prose = SHORTEST_MEAN_SUBWORD * subwords <= len(text) <= LONGEST_MEAN_WORD * len(words)
        if subwords > (MOST_SUBWORDS if is_prose else MOST_GIBBERISH_SUBWORDS):
            return True
    return False
