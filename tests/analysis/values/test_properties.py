import re
from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samesense.analysis.values import find_values, finder, numbers
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.analysis.values.units import CURRENCY_PREFIXES, UNITS
from samesense.core.text import Token

WORDS = sorted(finder.OPENERS | set(UNITS.by_first_word) | set(CURRENCY_PREFIXES.by_first_word))
GLUE = "0 00 1 2 12 24 31 99 2031 1e99 ٣ ² and to of a in / : . , - + ^ T pm room past every point"
SEGMENTS = st.sampled_from(WORDS) | st.sampled_from(GLUE.split())
JUMBLE = st.lists(st.tuples(SEGMENTS, st.sampled_from(["", " ", " ", "-"])), max_size=10).map(
    lambda pairs: "".join(segment + gap for segment, gap in pairs)
)
SMALL = {number: word for word, number in numbers.CARDINALS.items()}
MONTHS = "January February March April May June July August September October November December"


def untagged(text):
    """Tokens without the tagger, for inputs too many or too long for it."""
    return [
        Token(i, word.start(), word.end(), word[0], word[0].lower(), word[0], "X", "XX", "", i, 0)
        for i, word in enumerate(re.finditer(r"\S+", text))
    ]


def only(text):
    (value,) = find_values(untagged(text))
    return value


def in_words(number):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = f" {in_words(number % size)}" if number % size else ""
            return f"{in_words(number // size)} {name}{rest}"
    return SMALL.get(number) or f"{SMALL[number - number % 10]}-{SMALL[number % 10]}"


def assert_well_formed(values, tokens):
    edges = [edge for value in values for edge in (value.first, value.stop)]
    assert edges == sorted(edges)
    for value in values:
        assert 0 <= value.first < value.stop <= len(tokens)
        assert tokens[value.first].sentence == tokens[value.stop - 1].sentence
        assert value.canonical
        assert compare_values(value, value) is Agreement.SAME


@settings(max_examples=150)
@given(JUMBLE | st.text(max_size=30), JUMBLE)
def test_values_are_well_formed_and_comparisons_mirror(read, one, other):
    a, b = read(one), read(other)
    assert_well_formed(a.values, a.tokens)
    for left in a.values:
        for right in b.values:
            assert compare_values(left, right) is compare_values(right, left).mirrored


@settings(max_examples=200)
@given(st.integers(2, 10**9 - 1))
def test_words_equal_digits(number):
    assert compare_values(only(in_words(number)), only(f"{number:,}")) is Agreement.SAME
    assert compare_values(only(in_words(number)), only(f"{number + 1:,}")) is Agreement.DIFFERENT


@given(st.dates(date(1000, 1, 1), date(2199, 12, 31)))
def test_every_spelling_of_a_date_agrees(day):
    month, iso = MONTHS.split()[day.month - 1], only(day.isoformat())
    assert iso.canonical == day.isoformat()
    for start in (f"{day.day} {month} ", f"{month} {day.day}, ", f"{day.day}/{day.month}/"):
        assert compare_values(only(f"{start}{day.year}"), iso) is Agreement.SAME


@given(st.integers(0, 23), st.integers(0, 59))
def test_both_clocks_agree(hour, minute):
    spoken = only(f"{hour % 12 or 12}:{minute:02} {'am' if hour < 12 else 'pm'}")
    assert compare_values(spoken, only(f"{hour:02}:{minute:02}")) is Agreement.SAME


@given(st.integers(1, 10**6))
def test_conversion_within_a_system_is_exact(grams):
    kilos = only(f"{float(Fraction(grams, 1000))} kg")
    assert compare_values(kilos, only(f"{grams} g")) is Agreement.SAME
    assert compare_values(kilos, only(f"{grams + 1} g")) is Agreement.DIFFERENT


@pytest.mark.parametrize(
    "segment", ["9", "1,", "1.", "1-", "a/", "one ", "million ", "hundred and ", "every ", "next "]
)
def test_one_segment_repeated_to_the_length_limit(segment):
    tokens = untagged(segment * (20_000 // len(segment)))
    assert_well_formed(find_values(tokens), tokens)
