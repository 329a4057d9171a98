"""Finds the items of a reference's list that an answer leaves out."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from samesense.core import wordlists
from samesense.core.text import Span
from samesense.judge.answer_words import STEM_LETTERS, stems
from samesense.judge.calibration import WORD

LONGEST_ITEM = 5  # words
LONGEST_REFERENCE = 600  # characters; in a longer one a list is a detail
MOST_WORDS = 150  # distinct words of an answer; with more, the search for synonyms is too slow
MOST_LISTED = 20  # of the answer's lists, and of the items of each
SEPARATOR = re.compile(r"[,;]? (?P<last>and|or|&|plus) |[,;] |\n(?:[-*•] |\d{1,2}[.)] )?", re.I)
# Text up to a colon or the end of a sentence. No list runs beyond one.
STATEMENT = re.compile(r"(?:[^.:!?]|(?<=\d)\.|[.:](?=\S))+")
EXAMPLES = re.compile(
    r"\b(?:such as|for example|e\.g|like|including|etc|any (?:one|two|three)?\b|either|among)", re.I
)
ASKS_FOR_SOME = re.compile(
    r"\b(?:(?:name|give|list|state|identify|mention) (?:an?|one|two|three|any|at least)"
    r"|one of|examples?|some|(?:what|which) is (?:an?|one))\b",
    re.I,
)

SUMS_UP = re.compile(r"\b(?:every\w{0,5}|all (?:the )?(?:others?|rest)|through|etc)\b", re.I)
# A part that opens with one of these is a clause or an aside, and no item of a list.
CLAUSE = re.compile(
    r"\W{0,5}(?:if|when|because|while|which|who|that|then|but|so|it|they|we|you|there|this"
    r"|is|are|was|were|particularly|especially|about|at|as|not|however)\b",
    re.I,
)
PREAMBLE = re.compile(r"\W{0,5}(?:if|when|since|because|although|while|according|yes|no)\b", re.I)

IsSynonym = Callable[[str, str], bool]


class ListGap(NamedTuple):
    """A list of which the answer has some items and lacks others."""

    items: int
    missing: list[Span]
    others: int  # items that only the answer lists, which may be the missing ones in other words
    is_open: bool  # it gives choices or examples, only some are asked for, or the answer sums up


def list_gap(answer: str, reference: str, question: str, is_synonym: IsSynonym) -> ListGap | None:
    """What the answer lacks of the reference's longest list. None if it has all or nothing."""
    if len(reference) > LONGEST_REFERENCE:
        return None
    if not (lists := _lists(reference) or _bare_lists(reference, answer)):
        return None
    items = max(lists, key=len)
    if len(items) == 2 and not _is_bare_pair(items, reference):
        return None
    said, question = _content_words(answer), question[-LONGEST_REFERENCE:]
    if len(said) > MOST_WORDS:
        is_synonym = operator.eq
    words = [_content_words(item.text) for item in items]
    missing = []
    for item, own in zip(items, words, strict=True):
        # In "red wine and white wine", "wine" names neither item.
        distinctive = own.difference(*(other for other in words if other is not own)) or own
        is_in_question = stems(item.text) <= stems(question)
        if not (_matches(distinctive, said, is_synonym) or is_in_question):
            missing.append(item)
    if not 0 < len(missing) < len(items):
        return None
    wanted, known = set[str]().union(*words), _content_words(f"{reference} {question}")
    others = _count_other_items(answer, wanted, known, is_synonym)
    has_choices = " or " in reference[items[0].start : items[-1].end]
    is_open = (
        has_choices
        or EXAMPLES.search(reference)
        or ASKS_FOR_SOME.search(question)
        or SUMS_UP.search(answer)
    )
    return ListGap(len(items), missing, others, bool(is_open))


def _count_other_items(
    answer: str, wanted: set[str], known: set[str], is_synonym: IsSynonym
) -> int:
    """Counts the items without a known word, in the answer's lists that have a wanted word."""
    count = 0
    for items in _lists(answer, needs_conjunction=False)[:MOST_LISTED]:
        item_words = [_content_words(item.text) for item in items[:MOST_LISTED]]
        if any(_matches(words, wanted, is_synonym) for words in item_words):
            count += sum(not _matches(words, known, is_synonym) for words in item_words)
    return count


def _bare_lists(reference: str, answer: str) -> list[list[Span]]:
    """The reference's lists that have only commas, if the answer joins those items with "and".

    Otherwise "Paris, Texas" would be a list.
    """
    wanted = _content_words(reference)
    joins_items = any(
        all(_content_words(item.text) & wanted for item in listed)
        for listed in _lists(answer[:LONGEST_REFERENCE])
    )
    is_bare = all(len(item.split()) <= 2 for item in reference.split(","))
    return _lists(reference, needs_conjunction=False) if joins_items and is_bare else []


def _is_bare_pair(items: list[Span], reference: str) -> bool:
    """Whether an "and" joins two names or makes up a short reference. Most others join clauses."""
    are_names = all(not item.text.islower() for item in items)
    return are_names or len(reference.split()) <= 2 * LONGEST_ITEM


def _lists(text: str, *, needs_conjunction: bool = True) -> list[list[Span]]:
    """The lists in a text, each as the spans of its items."""
    found = []
    for statement in STATEMENT.finditer(text):
        separators = list(SEPARATOR.finditer(text, *statement.span()))
        starts = [statement.start(), *(separator.end() for separator in separators)]
        ends = [*(separator.start() for separator in separators), statement.end()]
        parts = [
            list(WORD.finditer(text, start, end)) for start, end in zip(starts, ends, strict=True)
        ]
        first = 0
        for index, separator in enumerate(separators, 1):
            if index > 1 and len(parts[index - 1]) > LONGEST_ITEM:
                first = index - 1  # a long part is prose, but its last words may start a list
            # Two commas without "and" may be an address, but three are a list.
            needs_no_and = (
                separator[0].startswith("\n") or index - first >= 3 or not needs_conjunction
            )
            if separator["last"] or (needs_no_and and index == len(separators)):
                if index - first > 1 and PREAMBLE.match(text, starts[first]):
                    first += 1
                if not any(CLAUSE.match(text, start) for start in starts[first + 1 : index + 1]):
                    found.append(_items(text, parts[first : index + 1]))
                first = index
    return [items for items in found if len(items) > 1]


def _items(text: str, parts: list[list[re.Match[str]]]) -> list[Span]:
    """A list's items. The first and last run on into the sentence, so they are cut to size."""
    size = max(map(len, parts[1:-1]), default=min(map(len, parts)))
    if not 0 < size <= LONGEST_ITEM:
        return []
    cut = [parts[0][-size:], *parts[1:-1], parts[-1][: size + 1]]
    offsets = [(words[0].start(), words[-1].end()) for words in cut if words]
    return [Span(start, end, text[start:end]) for start, end in offsets]


def _content_words(text: str) -> set[str]:
    found = set(WORD.findall(text.lower()))
    letters = {word for word in found if len(word) == 1} - {"a", "s"}  # as in vitamin D
    content = (found - wordlists.words("nltk-stop-words")) | letters
    return content or found


def _matches(words: set[str], others: set[str], is_synonym: IsSynonym) -> bool:
    """Whether the two sets of words share a stem or have a pair of synonyms."""
    if {word[:STEM_LETTERS] for word in words} & {word[:STEM_LETTERS] for word in others}:
        return True
    return any(is_synonym(word, other) for word in words for other in others)
