"""Cuts a passage into phrases: its values, its words, and the set phrases that act as one word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from samesense.core import wordlists
from samesense.core.text import Analysis, Span, Token
from samesense.core.value import Value

PUNCTUATION = frozenset(".,;:!?'\"`()[]{}-/\\*_•…|")
LONGEST_ADDRESSEE = 3  # words after a greeting or a sign-off
LONGEST_TITLE = 30  # tokens
CLAUSE_TAGS = frozenset({"PRP", "PRP$", "WP", "WRB", "WDT", "MD"})
NOUNS = ("NOUN", "PROPN")
LONGEST_WITHOUT_MARK = 8  # tokens; in a longer title, the tagger often finds a verb
MOST_FUNCTION_WORDS = 2  # in a title
ADDRESSEES = frozenset({"team", "all", "there", "everyone", "folks", "guys", "support", "phone"})
NOT = frozenset({"not"})


class WordClass(StrEnum):
    """A phrase's role in the alignment. `data/word-classes.txt` explains the closed classes."""

    CONTENT = "content"
    VALUE = "value"
    SYMBOL = "symbol"
    OPERATIVE = "operative"
    MINOR = "minor"
    QUESTION = "question"
    PREPOSITION = "preposition"
    PRONOUN = "pronoun"
    LINK = "link"
    LEGAL_FORM = "legal form"
    GRAMMAR = "grammar"
    DENIED = "denied"
    GREETING = "greeting"
    SIGN_OFF = "sign-off"


@dataclass(eq=False)
class Phrase:
    """What the alignment takes as one unit: a word, a value, a symbol or a set phrase."""

    tokens: tuple[Token, ...]
    word_class: WordClass
    key: str  # phrases with one key are word for word the same
    meanings: frozenset[str] = frozenset()  # of a closed class: "required" for "must"
    value: Value | None = None
    has_name_capital: bool = False  # a capital that marks a name, and no sentence's start
    follows_number: bool = False

    @cached_property
    def text(self) -> str:
        """Its tokens in lower case, with spaces between them."""
        return " ".join(token.lower for token in self.tokens)

    @property
    def is_negation(self) -> bool:
        """Whether it means "not"."""
        return self.meanings >= NOT

    @property
    def is_operative(self) -> bool:
        """Whether it is a value, or a word that decides what is promised, such as "must"."""
        return self.word_class in (WordClass.OPERATIVE, WordClass.VALUE)

    @property
    def is_content(self) -> bool:
        """Whether it says something of its own, which "get" and "want" hardly do."""
        if self.word_class is WordClass.CONTENT:
            token = self.tokens[0]
            return token.pos in NOUNS or token.lemma not in wordlists.words("light-words")
        return self.is_operative or self.word_class is WordClass.SYMBOL


Run = tuple[Phrase, ...]  # phrases in the order of their text


class ClosedClassEntry(NamedTuple):
    """A word or a set phrase from the word lists, with its class and its meanings."""

    words: tuple[str, ...]
    word_class: WordClass
    meanings: frozenset[str]


def find_phrases(text: Analysis, indices: range) -> list[Phrase]:
    """The phrases of those tokens in order, without punctuation, greetings and sign-offs."""
    values = {value.first: value for value in text.values if value.first in indices}
    detached = {index for value in values.values() for index in value.detached}
    tokens = text.tokens
    # Where every word has a capital, as in a heading, a capital marks no name.
    capitals_mark_names = any(len(tokens[i].text) > 3 and tokens[i].text.islower() for i in indices)
    phrases: list[Phrase] = []
    index = indices.start
    while index < indices.stop:
        token, stop = tokens[index], index + 1
        if value := values.get(index):
            stop = value.stop
            phrases.append(
                Phrase(tokens[index:stop], WordClass.VALUE, value.canonical, value=value)
            )
        elif index in detached:
            pass  # these words are a bound, which its value already has
        elif listed := _listed_at(tokens, index, indices.stop, values):
            stop = index + len(listed.words)
            if listed.word_class in (WordClass.GREETING, WordClass.SIGN_OFF):
                # The greeting is dropped, but another name in it is a change.
                addressee = _addressee(tokens[stop : indices.stop], listed.word_class)
                phrases += [
                    Phrase((each,), WordClass.MINOR, each.lower)
                    for each in addressee
                    if each.text.isalnum()
                ]
                stop += len(addressee)
            else:
                phrases += _closed_class(tokens, range(index, stop), listed)
        elif any(map(str.isalnum, token.text)):
            phrases.append(_content_word(tokens, index, capitals_mark_names))
        elif not PUNCTUATION.issuperset(token.text):
            phrases.append(Phrase((token,), WordClass.SYMBOL, token.text))
        if phrases and phrases[-1].tokens[0].i == index and _only_leads_in(tokens, phrases[-1]):
            phrases.pop()
        index = stop
    if not phrases:  # a text such as "Thanks!" is compared by what it has
        words = (tokens[i] for i in indices if tokens[i].text.isalnum())
        return [Phrase((token,), WordClass.MINOR, token.lower) for token in words]
    return phrases


def merge_formula(text: Analysis, phrases: list[Phrase], span: Span, key: str) -> list[Phrase]:
    """The phrases, with those inside a formula's span replaced by one phrase with that key."""

    def is_inside(phrase: Phrase) -> bool:
        start, end = phrase.tokens[0].start, phrase.tokens[-1].end
        if end <= span.start or span.end <= start:
            return False
        # A token may include the full stop after the formula.
        return PUNCTUATION.issuperset(text.text[start : span.start] + text.text[span.end : end])

    first = bisect_right(text.tokens, span.start, key=lambda token: token.end)
    stop = bisect_left(text.tokens, span.end, key=lambda token: token.start)
    formula = Phrase(text.tokens[first:stop], WordClass.SYMBOL, key)
    others = [phrase for phrase in phrases if not is_inside(phrase)]
    return sorted([*others, formula], key=lambda phrase: phrase.tokens[0].i)


def is_title(text: Analysis) -> bool:
    """Whether a text is a title or a name: it is short, and has nothing that marks a clause."""
    tokens = text.tokens
    if len(tokens) > LONGEST_TITLE or tokens[-1].text == "?":
        return False
    function_words = sum(token.pos in ("DET", "ADP", "AUX", "PRON") for token in tokens)
    marks = sum(token.tag in CLAUSE_TAGS or token.pos == "AUX" for token in tokens)
    is_long_title = len(tokens) > LONGEST_WITHOUT_MARK and tokens[-1].text != "."
    most_marks = 1 if is_long_title else 0
    return function_words <= MOST_FUNCTION_WORDS and marks <= most_marks


def opens_sentence(tokens: Sequence[Token], index: int) -> bool:
    """Whether the token at that index is the first of its sentence."""
    return index == 0 or tokens[index - 1].sentence != tokens[index].sentence


def _content_word(tokens: Sequence[Token], index: int, capitals_mark_names: bool) -> Phrase:
    token, before = tokens[index], _token_before(tokens, index)
    has_capital = token.text != token.lower and (before is not None or token.pos == "PROPN")
    return Phrase(
        (token,),
        WordClass.CONTENT,
        token.lower,
        has_name_capital=capitals_mark_names and has_capital,
        follows_number=before is not None and before.tag == "CD",
    )


def _only_leads_in(tokens: Sequence[Token], phrase: Phrase) -> bool:
    """Whether the phrase only introduces its sentence, as "For example," does."""
    first, stop = phrase.tokens[0].i, phrase.tokens[-1].i + 1
    has_comma = any(token.text == "," for token in tokens[stop : stop + 1])
    return phrase.word_class is WordClass.MINOR and has_comma and opens_sentence(tokens, first)


def _token_before(tokens: Sequence[Token], index: int) -> Token | None:
    return None if opens_sentence(tokens, index) else tokens[index - 1]


def _listed_at(
    tokens: Sequence[Token], index: int, limit: int, values: dict[int, Value]
) -> ClosedClassEntry | None:
    """The longest entry of the closed classes that starts at a token."""
    token = tokens[index]
    if _is_look_alike(tokens, index):
        return None
    for entry in _entries_opening_with(token.lower, token.lemma):
        own = tokens[index : min(limit, index + len(entry.words))]
        if len(own) == len(entry.words) and all(
            word in (each.lower, each.lemma) and each.i not in values
            for word, each in zip(entry.words, own, strict=True)
        ):
            return entry
    return None


def _is_look_alike(tokens: Sequence[Token], index: int) -> bool:
    """Whether a name or a label is only spelt like a function word: the US, IT staff, plan A."""
    token, before = tokens[index], _token_before(tokens, index)
    if not token.text.isupper() or len(token.text) > 3:
        return False
    if len(token.text) == 1:
        is_last = not any(each.text.isalnum() for each in tokens[index + 1 : index + 2])
        is_function_word = token.tag in ("PRP", "DT") and not is_last
        return bool(before and before.text.isalnum()) and not is_function_word
    return token.tag == "NNP" and token.lower in ("us", "it", "who")


def _closed_class(
    tokens: Sequence[Token], indices: range, listed: ClosedClassEntry
) -> Iterator[Phrase]:
    """The phrases for a listed entry. One such as "prohibited" gives two: "not" and "allowed"."""
    own = tuple(tokens[indices.start : indices.stop])
    key, meanings = " ".join(listed.words), listed.meanings
    following = tokens[indices.stop : indices.stop + 1]
    is_negated = any(token.lower in ("not", "n't", "never") for token in following)
    if listed.word_class is WordClass.DENIED:
        yield Phrase(own, WordClass.OPERATIVE, "not", NOT)
        yield Phrase(own, WordClass.OPERATIVE, key, meanings)
    elif key in ("must", "shall") and is_negated:  # "must not" means "not allowed"
        yield Phrase(own, WordClass.OPERATIVE, f"{key} not", frozenset({"allowed"}))
    elif key == "need" and not is_negated:  # only "need not" is a modal
        yield Phrase(own, WordClass.CONTENT, own[0].lower)
    elif key in ("n't", "nt"):
        yield Phrase(own, listed.word_class, "not", meanings)
    else:
        yield Phrase(own, listed.word_class, "a" if key == "an" else key, meanings)


def _addressee(following: Sequence[Token], courtesy: WordClass) -> Sequence[Token]:
    """The name in "Hi Ana," or "Thanks, Ana". A greeting ends at a mark, a sign-off at the end."""
    words = 0
    for count, token in enumerate(following):
        if token.text.isalnum():
            words += 1
            is_name = token.text != token.lower and not token.text.isupper()
            if words > LONGEST_ADDRESSEE or not (is_name or token.lower in ADDRESSEES):
                return ()
        elif courtesy is WordClass.GREETING:
            return following[:count]
    return following if courtesy is WordClass.SIGN_OFF else ()


@lru_cache(10_000)
def _entries_opening_with(spelling: str, lemma: str) -> list[ClosedClassEntry]:
    """The listed entries that start with this word, the longest first."""
    found = [
        entry for word in dict.fromkeys((spelling, lemma)) for entry in _entries().get(word, ())
    ]
    return sorted(found, key=lambda entry: -len(entry.words))


@cache
def _entries() -> dict[str, list[ClosedClassEntry]]:
    """The closed classes, by each entry's first word."""
    labels = {"need": "operative:required"}
    for entry, label in wordlists.labelled("markers").items():
        name, _, meanings = label.partition(":")
        if name == "question":
            labels[entry] = label
        elif name != "filler":
            labels[entry] = f"operative:{'not' if name == 'negation' else meanings}"
    by_first_word: dict[str, list[ClosedClassEntry]] = {}
    for entry, label in (labels | wordlists.labelled("word-classes")).items():
        name, _, meanings = label.partition(":")
        listed = ClosedClassEntry(
            tuple(entry.split()), WordClass(name), frozenset(meanings.split())
        )
        by_first_word.setdefault(listed.words[0], []).append(listed)
    return by_first_word
