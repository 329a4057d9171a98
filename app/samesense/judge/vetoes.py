"""Finds the differences that rule out a yes, however the rest of the texts is worded.

1. Values that disagree.
2. Another sign or operator in the same place.
3. Letter case that carries meaning.
4. Steps in another order.
5. Text that is not English.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import NamedTuple

from samesense.analysis.english import is_foreign
from samesense.analysis.folding import fold
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core import wordlists
from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis, Span, Token
from samesense.core.value import Code, Value, ValueKind
from samesense.judge.formulas import ASCII_OPERATORS, respelt_formulas
from samesense.judge.passages import Passage

DISAGREEING = (Agreement.DIFFERENT, Agreement.OPPOSITE_BOUND)
MOST_VALUES = 40  # unshared ones in a passage; more are no prose, and are compared in order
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


class Word(NamedTuple):
    text: str
    gap: str  # what stands between it and the next word
    span: Span
    with_next: Span


def vetoes(a: Analysis, b: Analysis, passage: Passage) -> list[Difference]:
    """Those within one passage, each as the difference that it rests on."""
    own, other = _words(a, passage.a), _words(b, passage.b)
    found = [
        *disagreeing_values(a, b, passage),
        *_other_signs(own, other),
        *_other_intervals(a, b, passage),
        *_other_case(own, other),
    ]
    formulas = respelt_formulas(*passage.spans(a, b)) if found else []
    return [veto for veto in found if not any(formula.contains(veto) for formula in formulas)]


def disagreeing_values(a: Analysis, b: Analysis, passage: Passage) -> Iterator[Difference]:
    """Each text has a value that the other lacks, and the two are of one sort."""
    own = [value for value in a.values if value.first in passage.a]
    other = [value for value in b.values if value.first in passage.b]
    left_a = [
        value for value in _unconfirmed(own, other) if not _is_spelt_in(a, value, b, passage.b)
    ]
    left_b = [
        value for value in _unconfirmed(other, own) if not _is_spelt_in(b, value, a, passage.a)
    ]
    denies = bool(left_a and left_b) and any(
        _has_negation(*side) for side in ((a, passage.a), (b, passage.b))
    )
    for x in left_a:
        for y in left_b[:MOST_VALUES]:
            agreement = compare_values(x, y)
            # "Never more than 5" may well say "at most 5".
            may_be_turned = denies and x.readings == y.readings and x.until == y.until
            if agreement in DISAGREEING and not may_be_turned and _are_rivals(a, x, b, y):
                is_bound = agreement is Agreement.OPPOSITE_BOUND
                kind = Kind.OPPOSITE if is_bound else kind_of_values(x, y)
                yield Difference(kind, value_span(a, x), value_span(b, y))
                left_b.remove(y)
                break


def _has_negation(text: Analysis, places: range) -> bool:
    markers = wordlists.labelled("markers")
    return any(markers.get(token.lower) == "negation" for token in _outside_values(text, places))


def _outside_values(text: Analysis, places: range) -> list[Token]:
    in_values = text.value_at()
    return [text.tokens[i] for i in places if i not in in_values]


def _is_spelt_in(text: Analysis, value: Value, other: Analysis, places: range) -> bool:
    """A code such as 5x8 that the other text has with other spacing, or inside a longer code."""
    parts = CODE_PART.findall(value_span(text, value).text.lower())
    if value.kind is not ValueKind.IDENTIFIER or len(parts) < 2 or not any(map(str.isalpha, parts)):
        return False
    spelling = r"(?<![\w.])" + "[ -]?".join(parts) + r"(?!\w|\.\d)"
    is_code = isinstance(value.readings[0], Code) and value.readings[0].sort == "code"
    return is_code and bool(re.search(spelling, other.span(places.start, places.stop).text.lower()))


def _are_rivals(a: Analysis, x: Value, b: Analysis, y: Value) -> bool:
    """Two codes may name different things, such as a model and a size.

    They do not if they have one shape, or follow the same word.
    """
    if ValueKind.IDENTIFIER not in (x.kind, y.kind):
        return True
    shapes, before = set(), set()
    for text, value in ((a, x), (b, y)):
        shapes.add(tuple(part.isdigit() for part in CODE_PART.findall(value.canonical)))
        before.add(text.tokens[value.first - 1].lower if value.first else "")
    return len(shapes) == 1 or len(before) == 1


def _unconfirmed(values: list[Value], others: list[Value]) -> list[Value]:
    spelt = {replace(other, first=0, stop=0, detached=range(0)) for other in others}
    left = [v for v in values if replace(v, first=0, stop=0, detached=range(0)) not in spelt]
    if len(left) > MOST_VALUES:
        return left
    refusing = (*DISAGREEING, Agreement.UNRELATED)
    return [v for v in left if all(compare_values(v, other) in refusing for other in others)]


def value_span(text: Analysis, value: Value) -> Span:
    return text.span(value.first, value.stop, value.canonical)


def kind_of_values(*values: Value) -> Kind:
    kinds = {value.kind for value in values}
    if ValueKind.IDENTIFIER in kinds:
        return Kind.IDENTIFIER
    return Kind.TIME if kinds & {ValueKind.DATE, ValueKind.TIME} else Kind.NUMBER


def _words(text: Analysis, places: range) -> list[Word]:
    """From the text itself, since the tagger's tokens fall unevenly around signs."""
    whole = text.span(places.start, places.stop)
    folded = fold(whole.text)
    found = list(WORD_AND_GAP.finditer(folded.text))

    def span(first: int, stop: int) -> Span:
        start, end = whole.start + folded.starts[first], whole.start + folded.ends[stop - 1]
        return Span(start, end, text.text[start:end])

    return [
        Word(
            word[1],
            word[2],
            span(word.start(), word.end(1) + len(_suffix(word[1], word[2]))),
            span(word.start(), following.end(1)),
        )
        for word, following in zip(found, found[1:] + found[-1:], strict=True)
    ]


def _suffix(word: str, gap: str) -> str:
    """After a bare number a plus is a bound, which the values deal with."""
    found = SUFFIX.match(gap)
    return (
        found[0] if found and not word.isdigit() and (gap != found[0] or word[0].isupper()) else ""
    )


def _other_signs(own: list[Word], other: list[Word]) -> Iterator[Difference]:
    def signs(words: list[Word]) -> dict[tuple[str, ...], dict[str, Span]]:
        found: dict[tuple[str, ...], dict[str, Span]] = {}
        for word, following in zip(words, [*words[1:], None], strict=False):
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


def _is_formula(left: Word, right: Word, operator: str) -> bool:
    """A dash or slash between words is punctuation, and a tight one may be part of a date."""
    if operator not in "-/":
        return True
    is_term = all(len(word.text) == 1 or word.text.isdigit() for word in (left, right))
    return is_term and (" " in left.gap or not (left.text + right.text).isdigit())


def _other_intervals(a: Analysis, b: Analysis, passage: Passage) -> Iterator[Difference]:
    def intervals(text: Analysis, places: range) -> dict[tuple[str, ...], tuple[str, Span]]:
        whole = text.span(places.start, places.stop)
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


def _other_case(own: list[Word], other: list[Word]) -> Iterator[Difference]:
    """Co and CO, where all the other words show that the writers mind their capitals."""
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
            # An abbreviation is often typed small, or in capitals before a name.
            is_plain = key in wordlists.words("nltk-stop-words") or (
                key in wordlists.words("abbreviations")
                and (key in forms or (following and following.text.istitle()))
            )
            if key.isalpha() and any(map(str.istitle, forms)) and not is_plain:
                yield Difference(Kind.IDENTIFIER, word.span, twin.span)


def reordered_steps(a: Analysis, b: Analysis, matched: Sequence[Passage]) -> Difference | None:
    """Two passages in the other order, where both are instructions or one has an order word."""
    uses_a, uses_b = Counter(p.a for p in matched), Counter(p.b for p in matched)
    once = [p for p in matched if uses_a[p.a] == uses_b[p.b] == 1]  # a repeat has no one place
    in_order = sorted(once, key=lambda passage: passage.a.start)
    if all(x.b.start < y.b.start for x, y in pairwise(in_order)):
        return None
    latest: dict[str, Passage] = {}  # of each sort so far, the one that stands last in b
    for passage in in_order:
        sorts = {_ordering(a, passage.a), _ordering(b, passage.b)}
        sort = next(each for each in ("worded", "step", "free") if each in sorts)
        for other_sort, earlier in latest.items():
            is_bound = "worded" in (sort, other_sort) or sort == other_sort == "step"
            if is_bound and earlier.b.start > passage.b.start:
                spans = a.span(earlier.a.start, passage.a.stop)
                return Difference(Kind.ROLE, spans, b.span(passage.b.start, earlier.b.stop))
        latest[sort] = max(passage, latest.get(sort, passage), key=lambda each: each.b.start)
    return None


def _ordering(text: Analysis, places: range) -> str:
    """What ties a passage to its place."""
    tokens = text.tokens[places.start : places.stop]
    opening = " ".join(token.lower for token in tokens[:2])
    if ORDER_WORDS.match(opening):
        return "worded"
    # The tagger often takes the verb that opens an instruction for a noun.
    has_object = len(tokens) > 2 and tokens[0].tag[:2] == "NN" and tokens[1].tag in ("DT", "PRP")
    is_step = tokens[0].tag == "VB" or has_object or STEP_NUMBER.match(opening)
    return "step" if is_step else "free"


def is_not_english(a: Analysis, b: Analysis) -> bool:
    """The model reads other languages badly, and would miss their negations."""
    own, other = (unicodedata.normalize("NFC", text.text).split() for text in (a, b))
    return own != other and (is_foreign(a.text) or is_foreign(b.text))
