"""Notices text that is not English."""

import re
import unicodedata
from functools import cache
from typing import Any

from samesense.core import wordlists

WORD = re.compile(r"(?<![\w-])[^\W\d_][^\s\d_]*(?!\S)")  # codes and numbers belong to no language
CHARS_SAMPLED = 2_000
ENGLISH_OR_NONE = ("en", "pcm", "zxx")  # Nigerian Pidgin is mostly English words
# By how much another language's log-likelihood must exceed that of English. Names and product
# titles look foreign too, so text that is not punctuated like a sentence needs a wider margin.
SENTENCE_MARGIN, PHRASE_MARGIN = 15, 22


def is_foreign(text: str) -> bool:
    """Whether the text is clearly in another language. In doubt it counts as English."""
    text = unicodedata.normalize("NFC", text[:CHARS_SAMPLED]).strip()
    if _has_other_script(text):
        return True
    words = WORD.findall(text)
    is_name = all(word.istitle() for word in words)
    if len(words) < 2 or is_name or _is_plainly_english(words):
        return False
    margin = SENTENCE_MARGIN if text.endswith((".", "?", "!")) else PHRASE_MARGIN
    plain = [word for word in words if word.isascii()]
    has_loan_words = 2 < len(plain) < len(words) and _margin(" ".join(plain)) < 0
    return _margin(" ".join(words)) > margin and not has_loan_words


def _has_other_script(text: str) -> bool:
    """Whether most of the letters are not Latin."""
    if text.isascii():
        return False
    letters = [letter for letter in text if letter.isalpha()]
    latin = sum("LATIN" in unicodedata.name(letter, "") for letter in letters)
    return len(letters) > 1 and latin < len(letters) / 2


def _is_plainly_english(words: list[str]) -> bool:
    """Whether over a quarter of the distinct words, and at least two, are English stop words."""
    stop_words = wordlists.words("nltk-stop-words").intersection(map(str.lower, words))
    count = sum(len(word) > 2 for word in stop_words)  # shorter ones exist in many languages
    return count >= 2 and count > len(set(words)) / 4


def _margin(words: str) -> float:
    """The best other language's log-likelihood minus that of English, or -1 if English wins."""
    if _identifier().classify(words)[0] in ENGLISH_OR_NONE:  # quicker than ranking them all
        return -1.0
    likelihoods = dict(_identifier().rank(words))
    english = max(likelihoods.pop(language) for language in ENGLISH_OR_NONE)
    return float(max(likelihoods.values()) - english)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
