"""Cuts a text into items, which are what an explanation compares.

An item is a word, a name, a value such as "5 days", or a marker: a fixed phrase of
`data/markers.txt` such as "have to" or "no longer". Articles and auxiliaries are left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from samesense.analysis.lexicon import Lexicon
from samesense.core import wordlists
from samesense.core.text import Analysis, Token
from samesense.core.value import Value


class ItemSort(IntEnum):
    """The category of an item. `data/markers.txt` uses these names in lower case."""

    WORD = 0
    NAME = 1
    VALUE = 2
    SYMBOL = 3
    PRONOUN = 4
    QUESTION = 5
    LINK = 6  # a preposition, particle or conjunction
    MODAL = 7
    QUANTIFIER = 8
    CONDITION = 9
    NEGATION = 10
    FILLER = 11  # such as "please"; it is left out of the comparison


@dataclass(slots=True, eq=False)
class Item:
    """One or more tokens that are compared as a whole."""

    sort: ItemSort
    first: int  # the tokens first..stop-1
    stop: int
    head: Token
    key: str  # items with equal keys mean the same
    meanings: frozenset[str] = frozenset()  # of a marker, such as "required" for "must"
    value: Value | None = None
    degree: str = ""  # "more", "most", "less" or "least"

    @property
    def is_content(self) -> bool:
        """Whether it is a word, a name, a value or a symbol, and so no function word."""
        return self.sort in (ItemSort.WORD, ItemSort.NAME, ItemSort.VALUE, ItemSort.SYMBOL)

    @property
    def can_have_role(self) -> bool:
        """Whether it can be a sentence's subject, object, predicate or the like."""
        return self.is_content or self.sort is ItemSort.PRONOUN

    @property
    def is_possessive(self) -> bool:
        """Whether it is a pronoun such as "his", which has the same key as "he"."""
        return self.head.tag == "PRP$"


class MarkerPhrase(NamedTuple):
    """An entry of `data/markers.txt`."""

    words: tuple[str, ...]
    sort: ItemSort
    meanings: frozenset[str]


PUNCTUATION = frozenset(".,;:!?'\"`()[]{}-/\\*_•…")
LINKING_TAGS = frozenset({"ADP", "SCONJ", "CCONJ", "PART"})
DEGREE_WORDS = frozenset({"more", "most", "less", "least"})
DEGREE_OF_TAG = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
# These spellings are markers only under these tags: "a can", "her will", "provided lunch".
MARKER_TAGS = {
    **dict.fromkeys(("can", "ca", "may", "will", "wo", "ll", "might", "must"), ("MD", "VB", "VBP")),
    "permit": ("VB", "VBD", "VBN", "VBP", "VBZ", "VBG", "JJ"),
    "only": ("RB",),
}
LONGEST_SHORT_WORD = 3  # letters; headlines leave such words in lower case
HEADLINE_WORDS = 3  # this many longer words, all capitalised, make a headline
# In tokens: how far to look for the rest of a condition, or for a subject.
LONGEST_CONDITION, SUBJECT_BEFORE, SUBJECT_AFTER = 60, 8, 5


def find_items(analysis: Analysis, indexes: range, lexicon: Lexicon) -> list[Item]:
    """The items among the tokens at `indexes`, in their order."""
    tokens = analysis.tokens
    values = {value.first: value for value in analysis.values if value.first in indexes}
    trust_capitals = _capitals_mark_names(tokens[indexes.start : indexes.stop])
    detached = {index for value in values.values() for index in value.detached}
    items = []
    index = indexes.start
    while index < indexes.stop:
        item: Item | None
        if index in values:
            item = _value_item(tokens, values[index])
        else:
            item = (
                _literal_item(tokens, index)
                or _marker_item(tokens, index, trust_capitals, values)
                or _word_item(tokens, index, trust_capitals, lexicon)
            )
        if item and item.sort is not ItemSort.FILLER and index not in detached:
            items.append(item)
        index = item.stop if item else index + 1
    return items


def every_token(tokens: Sequence[Token], indexes: range) -> Iterator[Item]:
    """An item for each token, for a text such as "Thanks!" or "?!" that has no other items."""
    words = [i for i in indexes if not PUNCTUATION.issuperset(tokens[i].text)]
    for i in words or indexes:
        yield Item(
            ItemSort.WORD if words else ItemSort.SYMBOL, i, i + 1, tokens[i], tokens[i].lower
        )


def _capitals_mark_names(tokens: Sequence[Token]) -> bool:
    """Whether a capital shows a name. It does not in a headline, in shouting or in lower case."""
    words = [token.text for token in tokens[1:] if token.text.isalpha()]
    longer = [word for word in words if len(word) > LONGEST_SHORT_WORD]
    if longer and all(word[0].isupper() for word in longer):
        return len(longer) < HEADLINE_WORDS and not all(word.isupper() for word in longer)
    return any(token.text != token.lower for token in tokens)


def _value_item(tokens: Sequence[Token], value: Value) -> Item:
    head = _head_of(tokens, value.first, value.stop)
    return Item(ItemSort.VALUE, value.first, value.stop, head, value.canonical, value=value)


def _literal_item(tokens: Sequence[Token], index: int) -> Item | None:
    """An item for a word in quotation marks, or for an operator that looks like punctuation."""
    if not 0 < index < len(tokens) - 1:
        return None
    before, token, after = tokens[index - 1 : index + 2]
    is_quoted = before.text == after.text and before.text in "\"'`" and token.text.isalpha()
    is_arithmetic = token.text in "*/-" and before.text[-1].isdigit() and after.text[0].isdigit()
    if is_quoted and before.end == token.start and token.end == after.start:
        return Item(ItemSort.WORD, index, index + 1, token, token.lemma)
    if is_arithmetic or (token.text == "!" and after.text.startswith("=")):
        return Item(ItemSort.SYMBOL, index, index + 1, token, token.text)
    return None


def _head_of(tokens: Sequence[Token], first: int, stop: int) -> Token:
    """The last of the tokens first..stop-1 that depends on a token outside them."""
    inside = tokens[first:stop]
    return next((each for each in reversed(inside) if not first <= each.head < stop), inside[-1])


@cache
def _markers() -> dict[str, list[MarkerPhrase]]:
    """The markers by their first word, the longest first."""
    labels = wordlists.labelled("markers")
    by_first_word: dict[str, list[MarkerPhrase]] = {}
    for phrase in sorted(labels, key=len, reverse=True):
        sort, _, meanings = labels[phrase].partition(":")
        words = tuple(phrase.split())
        marker = MarkerPhrase(words, ItemSort[sort.upper()], frozenset(meanings.split()))
        by_first_word.setdefault(words[0], []).append(marker)
    return by_first_word


def _marker_item(
    tokens: Sequence[Token], index: int, trust_capitals: bool, values: dict[int, Value]
) -> Item | None:
    token = tokens[index]
    if _opens_condition(tokens, index):
        return Item(ItemSort.CONDITION, index, index + 1, token, "if", frozenset({"if"}))
    # The suffix "-free" negates the word before it, as in "sugar-free".
    if token.lower == "free" and index > 1 and tokens[index - 1].text == "-":
        return Item(ItemSort.NEGATION, index, index + 1, token, "-free")
    markers = _markers()
    for marker in (*markers.get(token.lower, ()), *markers.get(token.lemma, ())):
        stop = index + len(marker.words)
        if stop > len(tokens) or not all(
            word in (each.lower, each.lemma) and each.i not in values
            for word, each in zip(marker.words, tokens[index:stop], strict=True)
        ):
            continue
        if _is_look_alike(tokens, index, marker, trust_capitals):
            return None
        key = " ".join(sorted(marker.meanings) or marker.words)
        return Item(marker.sort, index, stop, _head_of(tokens, index, stop), key, marker.meanings)
    return None


def _opens_condition(tokens: Sequence[Token], index: int) -> bool:
    """Whether a verb stands for "if", as in "provided you pay" and "Should it rain, ..."."""
    token = tokens[index]
    if token.text == "Should":
        following = tokens[index : index + LONGEST_CONDITION]
        rest = [each.text for each in following if each.sentence == token.sentence]
        return "," in rest and "?" not in rest
    if token.lower not in ("provided", "providing"):
        return False
    before = tokens[max(0, index - SUBJECT_BEFORE) : index]
    after = tokens[index + 1 : index + 1 + SUBJECT_AFTER]
    has_subject = any(each.head == index and each.dep.startswith("nsubj") for each in before)
    return not has_subject and any(each.dep.startswith(("nsubj", "expl")) for each in after)


def _is_look_alike(
    tokens: Sequence[Token], index: int, marker: MarkerPhrase, trust_capitals: bool
) -> bool:
    """Whether words that are spelled like a marker mean something else here."""
    token = tokens[index]
    stop = index + len(marker.words)
    following = tokens[stop] if stop < len(tokens) else None
    if marker.words[-1] == "to" and marker.sort is ItemSort.MODAL:
        return tokens[stop - 1].pos == "ADP"  # "to" is a preposition, as in "going to Rome"
    if len(marker.words) > 1:
        return False
    if token.lower in MARKER_TAGS and token.tag not in MARKER_TAGS[token.lower]:
        return True
    if token.lower == "no":
        return not following or following.text in ",.!;"  # the answer "No."
    if token.lower == "most":  # in a superlative it counts nothing
        return bool(following and following.pos in ("ADJ", "ADV") and token.pos == "ADV")
    is_acronym = len(token.text) > 2 and token.text.isupper() and token.tag == "NNP"
    return trust_capitals and is_acronym


def _word_item(
    tokens: Sequence[Token], index: int, trust_capitals: bool, lexicon: Lexicon
) -> Item | None:
    token = tokens[index]
    word = token.lower
    stop = index + 1
    if not any(map(str.isalnum, word)):
        if PUNCTUATION.issuperset(word) or word == "&":
            return None
        return Item(ItemSort.SYMBOL, index, stop, token, word)
    if trust_capitals and len(word) > 1 and token.text.isupper() and token.pos == "PROPN":
        return Item(ItemSort.NAME, index, stop, token, word.replace(".", ""))
    if person := wordlists.labelled("pronouns").get(word):
        return Item(ItemSort.PRONOUN, index, stop, token, person)
    is_label = len(word) == 1 and token.pos in ("NOUN", "PROPN")  # the "A" of "bulb A"
    if (word in wordlists.words("empty-words") and not is_label) or _is_auxiliary(token):
        return None
    if word in DEGREE_WORDS and stop < len(tokens) and _takes_degree(token, tokens[stop]):
        return Item(ItemSort.WORD, index, stop + 1, tokens[stop], tokens[stop].lemma, degree=word)
    if token.pos in LINKING_TAGS:
        return Item(ItemSort.LINK, index, stop, token, word)
    if _is_name(tokens, token, trust_capitals, lexicon):
        return Item(ItemSort.NAME, index, stop, token, word.replace(".", ""))
    return Item(
        ItemSort.WORD, index, stop, token, token.lemma, degree=DEGREE_OF_TAG.get(token.tag, "")
    )


def _is_auxiliary(token: Token) -> bool:
    if token.lower in ("does", "did"):
        return True
    return token.dep in ("aux", "auxpass", "agent", "case") and token.pos != "NOUN"


def _takes_degree(degree: Token, following: Token) -> bool:
    """Whether a word such as "more" grades the next one, as in "more expensive"."""
    return degree.head == following.i and following.pos in ("ADJ", "ADV", "VERB")


def _is_name(tokens: Sequence[Token], token: Token, trust_capitals: bool, lexicon: Lexicon) -> bool:
    opens_sentence = token.i == 0 or tokens[token.i - 1].sentence != token.sentence
    if trust_capitals and not opens_sentence:
        return token.text != token.lower
    if token.pos not in ("PROPN", "NOUN", "ADJ", "X"):
        return False
    # The tagger often takes the verb that opens an instruction for a name.
    is_tagged = trust_capitals and token.pos == "PROPN" and not lexicon.is_verb(token.lower)
    return is_tagged or lexicon.is_name(token.lower)
