"""Which tokens the papers' methods look at: all but punctuation and NLTK's stop words."""

import unicodedata

from samesense.core import wordlists
from samesense.core.text import Token

STOP_WORDS = wordlists.words("nltk-stop-words")
CONTRACTIONS = frozenset({"'s", "'re", "'ve", "'ll", "'d", "'m", "n't", "ca", "wo", "sha"})
NEGATIONS = frozenset({"not", "no", "nor"})


def is_punctuation(token: Token) -> bool:
    """Whether it is punctuation. The tagger is not asked, since it says so of symbols too."""
    return not token.text.isalnum() and all(map(_is_mark, token.text))


def has_letter_or_digit(token: Token) -> bool:
    """Whether the token is a word or a number, and not only symbols."""
    return any(map(str.isalnum, token.text))


def is_term(token: Token) -> bool:
    """Whether the token is neither punctuation nor a stop word. A noun is never a stop word."""
    if token.lower in STOP_WORDS or token.lower in CONTRACTIONS:
        return token.pos in ("NOUN", "PROPN")  # a can, vitamin D, the WHO
    return not is_punctuation(token)


def is_vertex(token: Token) -> bool:
    """Whether the bipartite systems match the token: a term, a personal pronoun or a negation.

    Keeping the last two scores better on the training sets.
    """
    return (
        is_term(token) or token.lemma in NEGATIONS or (token.tag == "PRP" and token.text.isalpha())
    )


def _is_mark(character: str) -> bool:
    return character == "`" or (character != "%" and unicodedata.category(character)[0] == "P")
