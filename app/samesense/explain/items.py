"""What the default method aligns: words, names, values and the small words that matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from samesense.analysis.lexicon import Lexicon
from samesense.core import wordlists
from samesense.core.text import Analysis, Token
from samesense.core.value import Value


class Sort(IntEnum):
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
    FILLER = 11


@dataclass(slots=True, eq=False)
class Item:
    sort: Sort
    first: int  # the tokens first..stop-1
    stop: int
    head: Token
    key: str  # items with one key say the same
    meanings: frozenset[str] = frozenset()  # of a marker, such as "required" for "must"
    value: Value | None = None
    degree: str = ""  # "more", "most", "less" or "least"

    is_quoted: bool = False

    @property
    def is_content(self) -> bool:
        return self.sort <= Sort.SYMBOL


class Marker(NamedTuple):
    words: tuple[str, ...]
    sort: Sort
    meanings: frozenset[str]


PUNCTUATION = frozenset(".,;:!?'\"`()[]{}-/\\*_•…")
LINK_TAGS = frozenset({"ADP", "SCONJ", "CCONJ", "PART"})
DEGREE_WORDS = frozenset({"more", "most", "less", "least"})
DEGREE_OF_TAG = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
# These spellings are markers only under these tags: "a can", "her will", "provided lunch".
MARKER_TAGS = {
    **dict.fromkeys(("can", "ca", "may", "will", "wo", "ll", "might", "must"), ("MD", "VB", "VBP")),
    "permit": ("VB", "VBD", "VBN", "VBP", "VBZ", "VBG", "JJ"),
    "only": ("RB",),
}


def find_items(analysis: Analysis, places: range, lexicon: Lexicon) -> list[Item]:
    tokens = analysis.tokens
    values = {value.first: value for value in analysis.values if value.first in places}
    trust_capitals = _capitals_mark_names(tokens[places.start : places.stop])
    detached = {place for value in values.values() for place in value.detached}
    items = []
    place = places.start
    while place < places.stop:
        item = (
            _value_item(tokens, values[place])
            if place in values
            else _literal_item(tokens, place)
            or _marker_item(tokens, place, trust_capitals, values)
            or _word_item(tokens, place, trust_capitals, lexicon)
        )
        if item and item.sort is not Sort.FILLER and place not in detached:
            items.append(item)
        place = item.stop if item else place + 1
    return items


def every_token(tokens: Sequence[Token], places: range) -> Iterator[Item]:
    """A text such as "Thanks!" or "?!" is still compared, by what it has."""
    words = [i for i in places if not PUNCTUATION.issuperset(tokens[i].text)]
    for i in words or places:
        yield Item(Sort.WORD if words else Sort.SYMBOL, i, i + 1, tokens[i], tokens[i].lower)


def _capitals_mark_names(tokens: Sequence[Token]) -> bool:
    """Not so in headlines, in shouting, or where there are none."""
    longer = [token.text for token in tokens[1:] if len(token.text) > 3 and token.text.isalpha()]
    if longer and all(word[0].isupper() for word in longer):
        return len(longer) < 3 and not all(word.isupper() for word in longer)
    return not all(token.text == token.lower for token in tokens)


def _value_item(tokens: Sequence[Token], value: Value) -> Item:
    head = _head_of(tokens, value.first, value.stop)
    return Item(Sort.VALUE, value.first, value.stop, head, value.canonical, value=value)


def _literal_item(tokens: Sequence[Token], place: int) -> Item | None:
    """A word in quotation marks, or a sign in a formula, counts just as it is written."""
    if not 0 < place < len(tokens) - 1:
        return None
    before, token, after = tokens[place - 1 : place + 2]
    is_quoted = before.text == after.text and before.text in "\"'`" and token.text.isalpha()
    is_sum = token.text in "*/-" and before.text[-1].isdigit() and after.text[0].isdigit()
    if is_quoted and before.end == token.start and token.end == after.start:
        return Item(Sort.WORD, place, place + 1, token, token.lemma, is_quoted=True)
    if is_sum or (token.text == "!" and after.text.startswith("=")):
        return Item(Sort.SYMBOL, place, place + 1, token, token.text)
    return None


def _head_of(tokens: Sequence[Token], first: int, stop: int) -> Token:
    inside = tokens[first:stop]
    return next((t for t in reversed(inside) if not first <= t.head < stop), inside[-1])


@cache
def _markers() -> dict[str, list[Marker]]:
    by_first_word: dict[str, list[Marker]] = {}
    for phrase, label in sorted(wordlists.labelled("markers").items(), key=lambda e: -len(e[0])):
        sort, _, meanings = label.partition(":")
        marker = Marker(tuple(phrase.split()), Sort[sort.upper()], frozenset(meanings.split()))
        by_first_word.setdefault(marker.words[0], []).append(marker)
    return by_first_word


def _marker_item(
    tokens: Sequence[Token], place: int, trust_capitals: bool, values: dict[int, Value]
) -> Item | None:
    token = tokens[place]
    if _opens_condition(tokens, place):
        return Item(Sort.CONDITION, place, place + 1, token, "if", frozenset({"if"}))
    if token.lower == "free" and place > 1 and tokens[place - 1].text == "-":  # sugar-free
        return Item(Sort.NEGATION, place, place + 1, token, "-free")
    markers = _markers()
    for marker in (*markers.get(token.lower, ()), *markers.get(token.lemma, ())):
        stop = place + len(marker.words)
        if stop > len(tokens) or not all(
            word in (t.lower, t.lemma) and t.i not in values
            for word, t in zip(marker.words, tokens[place:stop], strict=True)
        ):
            continue
        if _is_look_alike(tokens, place, marker, trust_capitals):
            return None
        key = " ".join(sorted(marker.meanings) or marker.words)
        return Item(marker.sort, place, stop, _head_of(tokens, place, stop), key, marker.meanings)
    return None


def _opens_condition(tokens: Sequence[Token], place: int) -> bool:
    """True for "provided you pay" and "should it rain, ...", not for "we provided lunch"."""
    word = tokens[place].lower
    if word == "should":
        rest = [t.text for t in tokens[place : place + 60] if t.sentence == tokens[place].sentence]
        return tokens[place].text == "Should" and "," in rest and "?" not in rest
    if word not in ("provided", "providing"):
        return False
    before, after = tokens[max(0, place - 8) : place], tokens[place + 1 : place + 6]
    has_subject = any(t.head == place and t.dep.startswith("nsubj") for t in before)
    return not has_subject and any(t.dep.startswith(("nsubj", "expl")) for t in after)


def _is_look_alike(
    tokens: Sequence[Token], place: int, marker: Marker, trust_capitals: bool
) -> bool:
    token = tokens[place]
    stop = place + len(marker.words)
    following = tokens[stop] if stop < len(tokens) else None
    if marker.words[-1] == "to" and marker.sort is Sort.MODAL:
        return tokens[stop - 1].pos == "ADP"  # going to Rome
    if len(marker.words) > 1:
        return False
    if token.lower in MARKER_TAGS and token.tag not in MARKER_TAGS[token.lower]:
        return True
    if token.lower == "no":
        return not following or following.text in ",.!;"  # the answer "No."
    if token.lower == "most":
        return bool(following and following.pos in ("ADJ", "ADV") and token.pos == "ADV")
    is_acronym = len(token.text) > 2 and token.text.isupper() and token.tag == "NNP"
    return trust_capitals and is_acronym


def _word_item(
    tokens: Sequence[Token], place: int, trust_capitals: bool, lexicon: Lexicon
) -> Item | None:
    token = tokens[place]
    word = token.lower
    stop = place + 1
    if not any(map(str.isalnum, word)):
        if PUNCTUATION.issuperset(word) or word == "&":
            return None
        return Item(Sort.SYMBOL, place, stop, token, word)
    if trust_capitals and len(word) > 1 and token.text.isupper() and token.pos == "PROPN":
        return Item(Sort.NAME, place, stop, token, word.replace(".", ""))
    if person := wordlists.labelled("pronouns").get(word):
        return Item(Sort.PRONOUN, place, stop, token, person)
    is_label = len(word) == 1 and token.pos in ("NOUN", "PROPN")  # bulb A
    if (word in wordlists.words("empty-words") and not is_label) or _is_helper(token):
        return None
    if word in DEGREE_WORDS and stop < len(tokens) and _takes_degree(token, tokens[stop]):
        return Item(Sort.WORD, place, stop + 1, tokens[stop], tokens[stop].lemma, degree=word)
    if token.pos in LINK_TAGS:
        return Item(Sort.LINK, place, stop, token, word)
    if _is_name(tokens, token, trust_capitals, lexicon):
        return Item(Sort.NAME, place, stop, token, word.replace(".", ""))
    return Item(Sort.WORD, place, stop, token, token.lemma, degree=DEGREE_OF_TAG.get(token.tag, ""))


def _is_helper(token: Token) -> bool:
    if token.lower in ("does", "did"):
        return True
    return token.dep in ("aux", "auxpass", "agent", "case") and token.pos != "NOUN"


def _takes_degree(degree: Token, following: Token) -> bool:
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
