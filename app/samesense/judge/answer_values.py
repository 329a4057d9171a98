"""Finds the values that an answer shares with its reference, and how each text bounds them."""

import re
from dataclasses import replace
from typing import NamedTuple

from more_itertools import first_true

from samesense.analysis.values.agreement import AGREEING, Agreement, compare_values
from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis, Span
from samesense.core.value import Bound, Value, ValueKind

MOST_VALUES = 20  # of each text
MOMENTS = (ValueKind.DATE, ValueKind.TIME)
LONGEST_BOUND, LONGEST_CLAUSE = 40, 120  # characters
UPPER = (
    r"within|up to|at most|under|below|before|until|inside|capped at|limited to|by"
    r"|max(?:imum)?(?:(?: \w{1,12}){0,2}? (?:of|is))?"
    r"|(?:less|fewer|sooner|earlier|younger|shorter|lower|smaller|lighter|cheaper) than"
)
# In a phrasal verb such as "carry over", "over" is no bound.
LOWER = (
    r"at least|(?<!carry )(?<!carried )(?<!roll )(?<!left )over"
    r"|above|beyond|after|past|exceed(?:s|ing)?|upwards of"
    r"|min(?:imum)?(?:(?: \w{1,12}){0,2}? (?:of|is))?"
    r"|(?:more|later|older|longer|higher|greater|larger|bigger|heavier) than"
)
# A negation directly before a bound reverses it: "no more than" is an upper bound.
NEGATED = r"(?:\b(?:no|never|cannot)|\bnot|n['’]t) (?:\w{1,9} (?=\w{1,9} than\b))?"
BEFORE_VALUE = re.compile(
    rf"(?P<not>{NEGATED})?\b(?:(?P<upper>{UPPER})|{LOWER})(?: the)?(?: age(?: of)?| first)? ?\Z",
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
# These may name a point in time and no bound: kept "for up to 90 days", deleted "after 90 days".
LOOSE = re.compile(r"(?<!not )\b(?:after|until)\b", re.I)


class BoundedValue(NamedTuple):
    """A value with the words that bound it, such as "within 30 days"."""

    value: Value
    span: Span
    is_upper: bool
    is_denied: bool  # its clause denies, as in "We admit nobody under 13"


class SharedBound(NamedTuple):
    """How the answer and the reference bound one value."""

    difference: Difference
    are_opposite: bool  # one is an upper bound and the other a lower one, as they are worded
    one_is_denied: bool
    is_loose: bool  # one of them may name a point in time, and no bound

    @property
    def disagrees(self) -> bool:
        """Whether the bounds point different ways, once a denial has reversed its bound."""
        return self.are_opposite != self.one_is_denied


def shared_bounds(answer: Analysis, reference: Analysis) -> list[SharedBound]:
    """For each bounded value of the reference, the answer's bound on it that agrees best."""
    own, found = _bounded_values(answer), []
    for wanted in _bounded_values(reference):
        same = [
            SharedBound(
                Difference(Kind.OPPOSITE, said.span, wanted.span),
                said.is_upper != wanted.is_upper,
                said.is_denied != wanted.is_denied,
                bool(LOOSE.search(f"{said.span.text} {wanted.span.text}")),
            )
            for said in own
            if compare_values(said.value, wanted.value) in AGREEING
        ]
        if same:
            found.append(min(same, key=lambda each: each.disagrees))
    return found


def only_value(text: Analysis) -> Value | None:
    """The value that makes up the whole text, or None if the text says anything else."""
    if len(text.values) != 1:
        return None
    [value] = text.values
    rest = text.tokens[: value.first] + text.tokens[value.stop :]
    return value if all(token.text in ".!" for token in rest) else None


def gives_the_value(answer: Analysis, reference: Analysis) -> bool:
    """Whether the reference is one value, and the answer is one plain sentence with only that."""
    wanted = only_value(reference)
    if not wanted or len(answer.values) != 1 or answer.tokens[-1].sentence > 0:
        return False
    is_same = compare_values(answer.values[0], wanted) is Agreement.SAME
    return is_same and not (DENIAL.search(answer.text) or HEDGE.search(answer.text))


def _bounded_values(text: Analysis) -> list[BoundedValue]:
    found = (_bounded_value(text, value) for value in text.values[:MOST_VALUES] if not value.until)
    return [each for each in found if each]


def _bounded_value(text: Analysis, value: Value) -> BoundedValue | None:
    """The value with its bound, or None if no words bound it."""
    whole = text.span(value.first, value.stop)
    # The value's own tokens may include the words that bound it, so each token is tried.
    tokens = text.tokens[value.first : value.stop]
    leading = (
        BEFORE_VALUE.search(text.text, max(0, token.start - LONGEST_BOUND), token.start)
        for token in tokens
    )
    trailing = (AFTER_VALUE.match(text.text, token.end) for token in tokens)
    if found := first_true(leading):
        if found[0].lower().startswith("by") and value.kind not in MOMENTS:
            return None  # "by Friday" is a deadline, but "rose by 5" is no bound
        is_upper = bool(found["upper"]) != bool(found["not"])
    elif found := first_true(trailing):
        is_upper = bool(found["upper"])
    else:
        return None
    start, end = min(found.start(), whole.start), max(found.end(), whole.end)
    before = CLAUSE_BREAK.split(text.text[max(0, start - LONGEST_CLAUSE) : start])[-1]
    after = CLAUSE_BREAK.split(text.text[end : end + LONGEST_CLAUSE])[0]
    span = Span(start, end, text.text[start:end])
    is_denied = bool(DENIAL.search(f"{before} {after}"))
    return BoundedValue(replace(value, bound=Bound.EXACT), span, is_upper, is_denied)
