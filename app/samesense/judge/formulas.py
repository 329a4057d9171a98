"""Finds the formulas that two texts share but spell differently, such as "a ≤ b" and "a<=b".

They are found in the texts themselves, because the tokenizer makes three tokens of the first
spelling and one of the second.
"""

import re
from typing import NamedTuple

from samesense.core.result import Difference
from samesense.core.text import Span

ASCII_OPERATORS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "!="}
)
OPERAND_CHARACTER = r"[\w.()\[\]]"
OPERATOR = r"(?:[<>!=]=|\*\*|\+/-|[-+*/^<>=×·÷−≤≥≠±])"
FORMULA = re.compile(
    rf"(?<!{OPERAND_CHARACTER}){OPERAND_CHARACTER}++"
    rf"(?: ?{OPERATOR} ?[-−]?{OPERAND_CHARACTER}++)+"
)
# A hyphen or a slash alone makes no formula, since they also join words and dates.
UNAMBIGUOUS_OPERATOR = re.compile(r"[+*^<>=×·÷≤≥≠±]")


class SharedFormula(NamedTuple):
    """A formula that two texts have, with its occurrences in each."""

    key: str  # in ASCII, and without spaces
    a: list[Span]
    b: list[Span]

    def contains(self, difference: Difference) -> bool:
        """Whether both sides of a difference lie within the formula, and so agree."""
        return _is_within(difference.a, self.a) and _is_within(difference.b, self.b)


def respelt_formulas(a: Span, b: Span) -> list[SharedFormula]:
    """The formulas that both spans have, with other operator signs or other spacing."""
    if not (UNAMBIGUOUS_OPERATOR.search(a.text) or UNAMBIGUOUS_OPERATOR.search(b.text)):
        return []
    in_a, in_b = _formulas(a), _formulas(b)
    shared = (SharedFormula(key, spans, in_b[key]) for key, spans in in_a.items() if key in in_b)
    return [formula for formula in shared if _is_respelt(formula)]


def _formulas(span: Span) -> dict[str, list[Span]]:
    """The occurrences of each formula, by its key."""
    found: dict[str, list[Span]] = {}
    for match in FORMULA.finditer(span.text):
        written, start = match[0].rstrip("."), span.start + match.start()
        found.setdefault(_key(written), []).append(Span(start, start + len(written), written))
    return found


def _key(formula: str) -> str:
    ascii_formula = formula.replace("**", "^").replace("±", "+/-").translate(ASCII_OPERATORS)
    return ascii_formula.replace(" ", "")


def _is_respelt(formula: SharedFormula) -> bool:
    spellings = {span.text for span in formula.a + formula.b}
    return len(spellings) > 1 and any(map(UNAMBIGUOUS_OPERATOR.search, spellings))


def _is_within(span: Span | None, occurrences: list[Span]) -> bool:
    if span is None:
        return False
    end = span.start + len(span.text.rstrip("."))
    return any(each.start <= span.start and end <= each.end for each in occurrences)
