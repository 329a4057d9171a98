"""Finds the values that an answer shares with its reference, and how each text bounds them."""

import re
from dataclasses import replace
from typing import NamedTuple

from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis, Span
from samesense.core.value import Bound, Value, ValueKind

MOST_VALUES = 20  # of each text
AGREEING = (Agreement.SAME, Agreement.A_MORE_PRECISE, Agreement.B_MORE_PRECISE)
MOMENTS = (ValueKind.DATE, ValueKind.TIME)
LONGEST_BOUND, LONGEST_CLAUSE = 40, 120  # characters
UPPER = (
    r"within|up to|at most|under|below|before|until|inside|capped at|limited to|by"
    r"|max(?:imum)?(?:(?: \w{1,12}){0,2}? (?:of|is))?"
    r"|(?:less|fewer|sooner|earlier|younger|shorter|lower|smaller|lighter|cheaper) than"
)
LOWER = (
    r"at least|(?<!carry )(?<!carried )(?<!roll )(?<!left )over"
    r"|above|beyond|after|past|exceed(?:s|ing)?|upwards of"
    r"|min(?:imum)?(?:(?: \w{1,12}){0,2}? (?:of|is))?"
    r"|(?:more|later|older|longer|higher|greater|larger|bigger|heavier) than"
)
# "No more than" and "cannot be more than" are upper bounds in themselves.
TURNED = r"(?:\b(?:no|never|cannot)|\bnot|n['’]t) (?:\w{1,9} (?=\w{1,9} than\b))?"
BEFORE_VALUE = re.compile(
    rf"(?P<not>{TURNED})?\b(?:(?P<upper>{UPPER})|{LOWER})(?: the)?(?: age(?: of)?| first)? ?\Z",
    re.I,
)
AFTER_VALUE = re.compile(
    r" ?(?:(?P<upper>(?:or|and) (?:less|fewer|under|below|younger|earlier|sooner)|at (?:the )?"
    r"(?:most|latest)|max(?:imum)?)|(?:or|and) (?:more|over|above|up|older|later|longer)"
    r"|at (?:the )?(?:least|earliest)|minimum)\b",
    re.I,
)
DENIAL = re.compile(
    r"n['’]t\b|\b(?:no|not|never|none|nothing|neither|cannot|without|nobody|banned|barred"
    r"|prohibited|forbidden|rejected|refused|ineligible|excluded|blocked|declined)\b",
    re.I,
)
HEDGE = re.compile(
    r"\b(?:but|wrong\w{0,2}|false\w{0,2}|myth|used to|old|instead|rather|some say|maybe)\b|\?", re.I
)
CLAUSE_BREAK = re.compile(r"[.;:!?,] |\n|\b(?:but|so|because)\b")
# What is kept "for up to 90 days" is deleted "after 90 days": these may name the moment itself.
LOOSE = re.compile(r"(?<!not )\b(?:after|until)\b", re.I)


class Limit(NamedTuple):
    value: Value
    span: Span
    is_upper: bool
    is_denied: bool  # its clause denies, as in "We admit nobody under 13"


class Bounds(NamedTuple):
    """How the answer and the reference bound one value."""

    difference: Difference
    are_opposite: bool  # one is an upper bound and the other a lower one, as they are worded
    one_is_denied: bool
    is_loose: bool


def shared_bounds(answer: Analysis, reference: Analysis) -> list[Bounds]:
    """For each bounded value of the reference, the answer's bound on it that agrees best."""
    own, found = _limits(answer), []
    for wanted in _limits(reference):
        same = [
            Bounds(
                Difference(Kind.OPPOSITE, said.span, wanted.span),
                said.is_upper != wanted.is_upper,
                said.is_denied != wanted.is_denied,
                bool(LOOSE.search(f"{said.span.text} {wanted.span.text}")),
            )
            for said in own
            if compare_values(said.value, wanted.value) in AGREEING
        ]
        if same:
            found.append(min(same, key=lambda each: each.are_opposite != each.one_is_denied))
    return found


def only_value(text: Analysis) -> Value | None:
    """The value that the whole text is."""
    if len(text.values) != 1:
        return None
    [value] = text.values
    rest = text.tokens[: value.first] + text.tokens[value.stop :]
    return value if all(token.text in ".!" for token in rest) else None


def gives_the_value(answer: Analysis, reference: Analysis) -> bool:
    """Whether the reference is one value, and the answer states it and no other, in one go."""
    wanted = only_value(reference)
    if not wanted or len(answer.values) != 1 or answer.tokens[-1].sentence:
        return False
    is_same = compare_values(answer.values[0], wanted) is Agreement.SAME
    return is_same and not (DENIAL.search(answer.text) or HEDGE.search(answer.text))


def _limits(text: Analysis) -> list[Limit]:
    limits = (_limit(text, value) for value in text.values[:MOST_VALUES] if not value.until)
    return [limit for limit in limits if limit]


def _limit(text: Analysis, value: Value) -> Limit | None:
    whole = text.span(value.first, value.stop)
    tokens = text.tokens[value.first : value.stop]
    # The value's own tokens may or may not include the words that bound it.
    for token in tokens:
        opening = max(0, token.start - LONGEST_BOUND)
        if found := BEFORE_VALUE.search(text.text, opening, token.start):
            if found[0].lower().startswith("by") and value.kind not in MOMENTS:  # it rose by 5
                return None
            is_upper = bool(found["upper"]) != bool(found["not"])
            break
    else:
        ends = (AFTER_VALUE.match(text.text, token.end) for token in tokens)
        if not (found := next(filter(None, ends), None)):
            return None
        is_upper = bool(found["upper"])
    start, end = min(found.start(), whole.start), max(found.end(), whole.end)
    before = CLAUSE_BREAK.split(text.text[max(0, start - LONGEST_CLAUSE) : start])[-1]
    after = CLAUSE_BREAK.split(text.text[end : end + LONGEST_CLAUSE])[0]
    span = Span(start, end, text.text[start:end])
    is_denied = bool(DENIAL.search(f"{before} {after}"))
    return Limit(replace(value, bound=Bound.EXACT), span, is_upper, is_denied)
