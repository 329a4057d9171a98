"""Finds the differences that rule out a yes, however the rest of the texts is worded.

1. Values that disagree.
2. Another sign or operator between the same words.
3. Letter case that carries meaning.
4. Steps in another order.
5. Text that is not English.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import pairwise, zip_longest
from typing import NamedTuple

from samesense.analysis.english import is_foreign
from samesense.analysis.folding import fold
from samesense.analysis.values.agreement import AGREEING, Agreement, compare_values
from samesense.core import wordlists
from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis, Span, Token
from samesense.core.value import Code, Value, ValueKind
from samesense.judge.formulas import ASCII_OPERATORS, respelt_formulas
from samesense.judge.passages import Passage

DISAGREEING = (Agreement.DIFFERENT, Agreement.OPPOSITE_BOUND)
MOST_VALUES = 40  # in a passage; with more it is no prose, and comparing all pairs is too slow
CODE_PART = re.compile(r"\d+|[^\W\d_]+")
WORD_AND_GAP = re.compile(r"([^\W_]+)([\W_]*)")
SUFFIX = re.compile(r"(?:\+{1,2}|#)(?![^\s,.;:)?!])")  # of S24+, C++ and C#
OPERATOR = re.compile(r"<=|>=|!=|=+|&&|\|\||[-+*/^<>≤≥≠±]")
INTERVAL = re.compile(r"([\[(]) ?(-?[\w.∞]{1,12}) ?, ?(-?[\w.∞]{1,12}) ?([\])])")
ORDER_WORDS = re.compile(
    r"(?:first|second|third|next|then|later|last|final|afterward|subsequent)(?:ly|s)?\b"
    r"|(?:after|before) that\b"
)
STEP_NUMBER = re.compile(r"step \d|\d+ [.)]")


class Ordering(IntEnum):
    """How firmly a passage is tied to its position in the text."""

    FREE = 0
    STEP = 1  # an instruction, which must keep its order among other instructions
    WORDED = 2  # it opens with a word such as "then"


class WrittenWord(NamedTuple):
    """A run of letters and digits, with the signs that follow it."""

    text: str
    gap: str  # what stands between it and the next word
    span: Span  # with any suffix, as in C++
    with_next: Span  # up to the end of the next word


def vetoes(a: Analysis, b: Analysis, passage: Passage) -> list[Difference]:
    """The vetoes within one passage, each as the difference that it rests on."""
    own, other = _words(a, passage.a), _words(b, passage.b)
    found = [
        *_disagreeing_values(a, b, passage),
        *_other_signs(own, other),
        *_other_intervals(a, b, passage),
        *_other_case(own, other),
    ]
    formulas = respelt_formulas(*passage.spans(a, b)) if found else []
    return [veto for veto in found if not any(formula.contains(veto) for formula in formulas)]


def _disagreeing_values(a: Analysis, b: Analysis, passage: Passage) -> Iterator[Difference]:
    """The pairs of values of one sort, where each text has one and lacks the other."""
    own = [value for value in a.values if value.first in passage.a]
    other = [value for value in b.values if value.first in passage.b]
    left_a = [
        value for value in _unconfirmed(own, other) if not _is_spelt_in(a, value, b, passage.b)
    ]
    left_b = [
        value for value in _unconfirmed(other, own) if not _is_spelt_in(b, value, a, passage.a)
    ]
    if not (left_a and left_b):
        return
    denies = _has_negation(a, passage.a) or _has_negation(b, passage.b)
    for value_a in left_a:
        for value_b in left_b[:MOST_VALUES]:
            agreement = compare_values(value_a, value_b)
            # "Never more than 5" may well say "at most 5".
            may_be_reversed = (
                denies and value_a.readings == value_b.readings and value_a.until == value_b.until
            )
            if (
                agreement in DISAGREEING
                and not may_be_reversed
                and _are_comparable(a, value_a, b, value_b)
            ):
                is_bound = agreement is Agreement.OPPOSITE_BOUND
                kind = Kind.OPPOSITE if is_bound else kind_of_values(value_a, value_b)
                yield Difference(kind, value_span(a, value_a), value_span(b, value_b))
                left_b.remove(value_b)
                break


def _has_negation(text: Analysis, indices: range) -> bool:
    markers = wordlists.labelled("markers")
    return any(markers.get(token.lower) == "negation" for token in _outside_values(text, indices))


def _outside_values(text: Analysis, indices: range) -> list[Token]:
    in_values = text.value_at()
    return [text.tokens[i] for i in indices if i not in in_values]


def _is_spelt_in(text: Analysis, value: Value, other: Analysis, indices: range) -> bool:
    """Whether the other text has a code such as 5x8, with other spacing or in a longer code."""
    parts = CODE_PART.findall(value_span(text, value).text.lower())
    if value.kind is not ValueKind.IDENTIFIER or len(parts) < 2 or not any(map(str.isalpha, parts)):
        return False
    spelling = r"(?<![\w.])" + "[ -]?".join(parts) + r"(?!\w|\.\d)"
    is_code = isinstance(value.readings[0], Code) and value.readings[0].sort == "code"
    return is_code and bool(
        re.search(spelling, other.span(indices.start, indices.stop).text.lower())
    )


def _are_comparable(a: Analysis, value_a: Value, b: Analysis, value_b: Value) -> bool:
    """Whether two values can contradict each other.

    Two codes may name different things, such as a model and a size. So they must have one shape,
    or follow the same word.
    """
    if ValueKind.IDENTIFIER not in (value_a.kind, value_b.kind):
        return True
    shapes, before = set(), set()
    for text, value in ((a, value_a), (b, value_b)):
        shapes.add(tuple(part.isdigit() for part in CODE_PART.findall(value.canonical)))
        before.add(text.tokens[value.first - 1].lower if value.first else "")
    return len(shapes) == 1 or len(before) == 1


def _unconfirmed(values: list[Value], others: list[Value]) -> list[Value]:
    """The values with which none of the others agrees."""
    exact = set(map(_without_position, others))
    left = [value for value in values if _without_position(value) not in exact]
    if len(left) > MOST_VALUES:
        return left
    return [
        value
        for value in left
        if not any(compare_values(value, other) in AGREEING for other in others)
    ]


def _without_position(value: Value) -> Value:
    return replace(value, first=0, stop=0, detached=range(0))


def value_span(text: Analysis, value: Value) -> Span:
    """The span of a value, with its normalised spelling."""
    return text.span(value.first, value.stop, value.canonical)


def kind_of_values(*values: Value) -> Kind:
    """The kind of difference that these values make: an identifier, a time or a number."""
    kinds = {value.kind for value in values}
    if ValueKind.IDENTIFIER in kinds:
        return Kind.IDENTIFIER
    return Kind.TIME if kinds & {ValueKind.DATE, ValueKind.TIME} else Kind.NUMBER


def _words(text: Analysis, indices: range) -> list[WrittenWord]:
    """The words of some tokens, cut from the text itself, since tokens fall unevenly at signs."""
    whole = text.span(indices.start, indices.stop)
    folded = fold(whole.text)
    found = list(WORD_AND_GAP.finditer(folded.text))

    def span(first: int, stop: int) -> Span:
        start, end = whole.start + folded.starts[first], whole.start + folded.ends[stop - 1]
        return Span(start, end, text.text[start:end])

    return [
        WrittenWord(
            word[1],
            word[2],
            span(word.start(), word.end(1) + len(_suffix(word[1], word[2]))),
            span(word.start(), following.end(1)),
        )
        for word, following in pairwise(found + found[-1:])
    ]


def _suffix(word: str, gap: str) -> str:
    """The signs that belong to a name, such as the "++" of "C++", or ""."""
    found = SUFFIX.match(gap)
    if not found or word.isdigit():  # after a bare number a plus is a bound: "18+"
        return ""
    may_be_operator = gap == found[0] and not word[0].isupper()
    return "" if may_be_operator else found[0]


def _other_signs(own: list[WrittenWord], other: list[WrittenWord]) -> Iterator[Difference]:
    """The words with another suffix, and the pairs of words with another operator between them."""

    def signs(words: list[WrittenWord]) -> dict[tuple[str, ...], dict[str, Span]]:
        """The suffixes of each word, and the operators between each two, with their spans."""
        found: dict[tuple[str, ...], dict[str, Span]] = {}
        for word, following in zip_longest(words, words[1:]):
            is_tight_sum = following and word.gap == "+"
            suffix = "" if is_tight_sum else _suffix(word.text, word.gap)
            found.setdefault((word.text.lower(),), {})[suffix] = word.span
            operator = "".join(OPERATOR.findall(word.gap.translate(ASCII_OPERATORS)))
            if following and operator and _is_formula(word, following, operator):
                sort = "comparison" if set(operator) <= set("<>=!") else "sum"
                key = word.text.lower(), following.text.lower(), sort
                found.setdefault(key, {})[operator] = word.with_next
        return found

    in_a, in_b = signs(own), signs(other)
    for key, spellings in in_a.items():
        if key in in_b and spellings.keys().isdisjoint(in_b[key]):
            kind = Kind.IDENTIFIER if len(key) == 1 else Kind.SUBSTITUTION
            yield Difference(kind, next(iter(spellings.values())), next(iter(in_b[key].values())))


def _is_formula(left: WrittenWord, right: WrittenWord, operator: str) -> bool:
    """Whether a sign is an operator. A dash or a slash may be punctuation, or part of a date."""
    if operator not in "-/":
        return True
    is_term = all(len(word.text) == 1 or word.text.isdigit() for word in (left, right))
    return is_term and (" " in left.gap or not (left.text + right.text).isdigit())


def _other_intervals(a: Analysis, b: Analysis, passage: Passage) -> Iterator[Difference]:
    """The intervals with the same ends and other brackets, such as (1, 9] and [1, 9]."""

    def intervals(text: Analysis, indices: range) -> dict[tuple[str, ...], tuple[str, Span]]:
        whole = text.span(indices.start, indices.stop)
        return {
            found.group(2, 3): (
                found[1] + found[4],
                Span(whole.start + found.start(), whole.start + found.end(), found[0]),
            )
            for found in INTERVAL.finditer(whole.text)
        }

    other = intervals(b, passage.b)
    for ends, (brackets, span) in intervals(a, passage.a).items():
        if ends in other and other[ends][0] != brackets and any(map(str.isdigit, "".join(ends))):
            yield Difference(Kind.NUMBER, span, other[ends][1])


def _other_case(own: list[WrittenWord], other: list[WrittenWord]) -> Iterator[Difference]:
    """The two-letter symbols whose letter case differs, such as Co and CO.

    They count only if no longer word differs in case, which shows that the writers mind it.
    """
    spellings = {word.text.lower(): word for word in other[1:]}
    changed = [
        (word, twin, following)
        for word, following in zip_longest(own[1:], own[2:])
        if (twin := spellings.get(word.text.lower())) and twin.text != word.text
    ]
    is_careful = all(any(word.text.islower() for word in words) for words in (own, other))
    if is_careful and all(len(word.text) == 2 for word, *_ in changed):
        for word, twin, following in changed:
            key, forms = word.text.lower(), (word.text, twin.text)
            # An abbreviation is often typed in lower case, or in capitals before a name.
            is_plain = key in wordlists.words("nltk-stop-words") or (
                key in wordlists.words("abbreviations")
                and (key in forms or (following and following.text.istitle()))
            )
            if key.isalpha() and any(map(str.istitle, forms)) and not is_plain:
                yield Difference(Kind.IDENTIFIER, word.span, twin.span)


def reordered_steps(a: Analysis, b: Analysis, matched: Sequence[Passage]) -> Difference | None:
    """Two passages in the other order, where both are instructions or one has an order word."""
    uses_a, uses_b = Counter(p.a for p in matched), Counter(p.b for p in matched)
    once = [p for p in matched if uses_a[p.a] == uses_b[p.b] == 1]  # a repeat has no one position
    in_order = sorted(once, key=lambda passage: passage.a.start)
    if all(value_a.b.start < value_b.b.start for value_a, value_b in pairwise(in_order)):
        return None
    latest: dict[Ordering, Passage] = {}  # of each sort so far, the one that stands last in b
    for passage in in_order:
        sort = max(_ordering(a, passage.a), _ordering(b, passage.b))
        for other_sort, earlier in latest.items():
            sorts = {sort, other_sort}
            order_matters = Ordering.WORDED in sorts or sorts == {Ordering.STEP}
            if order_matters and earlier.b.start > passage.b.start:
                span_a = a.span(earlier.a.start, passage.a.stop)
                return Difference(Kind.ROLE, span_a, b.span(passage.b.start, earlier.b.stop))
        latest[sort] = max(passage, latest.get(sort, passage), key=lambda each: each.b.start)
    return None


def _ordering(text: Analysis, indices: range) -> Ordering:
    """How firmly the passage with these tokens is tied to its position."""
    tokens = text.tokens[indices.start : indices.stop]
    opening = " ".join(token.lower for token in tokens[:2])
    if ORDER_WORDS.match(opening):
        return Ordering.WORDED
    # The tagger often takes the verb that opens an instruction for a noun.
    opens_with_noun = tokens[0].tag.startswith("NN")
    has_object = len(tokens) > 2 and opens_with_noun and tokens[1].tag in ("DT", "PRP")
    is_step = tokens[0].tag == "VB" or has_object or STEP_NUMBER.match(opening)
    return Ordering.STEP if is_step else Ordering.FREE


def is_not_english(a: Analysis, b: Analysis) -> bool:
    """Whether the texts differ and one is foreign, so that the judge could miss a negation."""
    own, other = (unicodedata.normalize("NFC", text.text).split() for text in (a, b))
    return own != other and (is_foreign(a.text) or is_foreign(b.text))
