"""Finds the values and names of a claim that no source has, or that one contradicts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from samesense.analysis.lexicon import Lexicon
from samesense.analysis.values.agreement import AGREEING, LOWER_BOUNDS, compare_values
from samesense.core.result import Difference, Kind
from samesense.core.text import Span, Token
from samesense.core.value import Amount, Bound, Value, ValueKind
from samesense.judge.answer_words import stems
from samesense.judge.calibration import WORD
from samesense.judge.evidence import DIGITS
from samesense.judge.phrases import opens_sentence
from samesense.judge.support.retrieval import Retrieved, SourceIndex
from samesense.judge.support.sentences import Sentence, term
from samesense.judge.vetoes import value_span

# A number with a separator in it, as its two halves.
SEPARATED = re.compile(r"(\d{1,3}[.,])(\d+)")
MOST_VALUES = 100  # of the candidate sentences; more are no prose, and slow to compare
# A writer counts and orders things with these, whether or not the sources do.
COUNTING_WORDS = frozenset({"one", "two", "first", "second", "third", "once", "single", "both"})
ROUNDED_DOWN = 1.5  # "over 100" may stand for a value up to this many times as large
NEGATION_REACH = 4  # tokens
SAME_NAME_FROM = 0.8  # the lexicon's closeness of two words, such as Britain and British


def lacking_values(claim: Sentence, index: SourceIndex, found: Retrieved) -> Iterator[Span]:
    """The claim's values that no source has, in any spelling or as bare digits."""
    nearby = [value for sentence in found.candidates for value in sentence.values][:MOST_VALUES]
    for value in claim.values:
        is_absent = not index.has(value.canonical) and _is_stated_fact(value, claim, index)
        if is_absent and not any(_is_same_value(value, other) for other in nearby):
            yield value_span(claim.analysis, value)


def _is_same_value(value: Value, other: Value) -> bool:
    """Whether two values agree, whatever their bounds.

    A value also agrees with either end of a range, and "over 100" agrees with 116.
    """
    if compare_values(value, other) in AGREEING:
        return True
    if value.bound in LOWER_BOUNDS and other.bound is Bound.EXACT:
        floor, exact = value.readings[0], other.readings[0]
        if isinstance(floor, Amount) and isinstance(exact, Amount) and floor.unit == exact.unit:
            return floor.number <= exact.number <= floor.number * ROUNDED_DOWN
    ends, other_ends = _ends(value), _ends(other)
    return all(any(compare_values(end, each) in AGREEING for each in other_ends) for end in ends)


def _ends(value: Value) -> list[Value]:
    ends = (readings for readings in (value.readings, value.until) if readings)
    return [replace(value, readings=each, until=(), bound=Bound.EXACT) for each in ends]


def _is_stated_fact(value: Value, claim: Sentence, index: SourceIndex) -> bool:
    """Whether a value needs a source. "Next day" does not, nor a figure whose digits one has."""
    text = value_span(claim.analysis, value).text.lower()
    if digits := DIGITS.findall(text):
        return not index.digits.issuperset(digits)
    words = set(WORD.findall(text))
    is_counting = value.kind is ValueKind.NUMBER and words & COUNTING_WORDS
    if words <= index.words or is_counting or "per " in value.canonical:
        return False
    if value.kind in (ValueKind.DATE, ValueKind.TIME):
        return _is_named_moment(claim, value)
    return value.bound is Bound.EXACT


def contradicts(veto: Difference, claim: Sentence, found: Retrieved, asked: set[str]) -> bool:
    """Whether a veto between a claim and its closest sentence holds, given the other sentences.

    It does not if one of them has the claim's value, unless the closest one fits the claim's
    other words better. The value then belongs to something else.
    """
    own, other = _value_at(claim, veto.a), _value_at(found.closest, veto.b)
    if not (own and other and veto.a) or veto.kind is Kind.OPPOSITE:  # "at least" for "up to"
        return True
    if _is_denied(claim, own) != _is_denied(found.closest, other):
        return False
    if not _are_comparable(claim, own, found.closest, other):
        return False
    if own.kind is ValueKind.IDENTIFIER and stems(veto.a.text) <= asked:
        return False
    return all(
        claim.words & sentence.terms < claim.words & found.closest.terms
        for sentence in found.candidates
        if any(_is_same_value(own, each) for each in sentence.values[:MOST_VALUES])
    )


def _value_at(sentence: Sentence, span: Span | None) -> Value | None:
    matching = (each for each in sentence.values if value_span(sentence.analysis, each) == span)
    return next(matching, None)


def _are_comparable(claim: Sentence, own: Value, source: Sentence, other: Value) -> bool:
    """Whether two values measure the same thing, so that they can contradict each other."""
    said = claim.analysis.span(own.first, own.stop).text
    # Text that a program has tokenised writes "15, 000", which reads as two numbers.
    is_split = any(" ".join(halves) in source.span.text for halves in SEPARATED.findall(said))
    if own.kind is not other.kind or is_split:
        return False
    if own.kind in (ValueKind.DATE, ValueKind.TIME):  # "today" may be any date
        return _is_named_moment(claim, own) and _is_named_moment(source, other)
    if own.kind is ValueKind.NUMBER:
        return bool(_neighbours(claim, own) & _neighbours(source, other))
    return True


def _is_denied(sentence: Sentence, value: Value) -> bool:
    """Whether a negation precedes the value: "not open on Monday" agrees with "open on Friday"."""
    first = max(sentence.indices.start, value.first - NEGATION_REACH)
    return Sentence(sentence.analysis, range(first, value.first)).denies


def _is_named_moment(sentence: Sentence, value: Value) -> bool:
    """Whether a date or a time has a name or digits, as "Monday" has and "today" has not."""
    tokens = sentence.analysis.tokens[value.first : value.stop]
    return any(token.pos == "PROPN" or DIGITS.search(token.text) for token in tokens)


def _neighbours(sentence: Sentence, value: Value) -> set[str]:
    """The content words next to a bare number, which say what it counts."""
    return {term(token) for token in sentence.content if token.i in (value.first - 1, value.stop)}


def lacking_names(
    claim: Sentence, index: SourceIndex, found: Retrieved, lexicon: Lexicon
) -> Iterator[Span]:
    """The claim's names of which no source has a word, an abbreviation or another form."""
    nearby = [token for sentence in found.candidates for token in sentence.content]
    for name in _names(claim, lexicon):
        if any(index.has(term(token)) or token.lower in index.words for token in name):
            continue
        if not _has_other_form(name, nearby, lexicon):
            yield claim.analysis.span(name[0].i, name[-1].i + 1)


def _names(claim: Sentence, lexicon: Lexicon) -> list[list[Token]]:
    """The runs of tokens that are names."""
    tokens = claim.analysis.tokens
    in_values = {index for value in claim.values for index in range(value.first, value.stop)}
    capitals_mark_names = any(token.text.islower() for token in claim.content)

    def is_name(token: Token) -> bool:
        if token.i in in_values or not token.text[0].isupper() or len(token.text) < 2:
            return False
        if capitals_mark_names and not opens_sentence(tokens, token.i):
            follows_word = tokens[token.i - 1].text.isalnum() or tokens[token.i - 1].text == ","
            if follows_word and token.pos in ("PROPN", "ADJ"):
                return True
        return token.pos == "PROPN" and lexicon.is_name(token.lower)

    return [list(run) for is_run, run in groupby(claim.tokens, is_name) if is_run]


def _has_other_form(name: list[Token], nearby: list[Token], lexicon: Lexicon) -> bool:
    """Whether the nearby words have the name abbreviated, spelt out, respaced or as a synonym."""
    letters = "".join(WORD.findall("".join(token.lower for token in name)))
    initials = "".join(token.lower[0] for token in name)
    spelt_out = "".join(token.lower[0] for token in nearby)
    if name[0].text.isupper() and letters in spelt_out:
        return True
    joined = ["".join(WORD.findall(token.lower)) for token in nearby]
    if (len(name) > 1 and initials in joined) or letters in "".join(joined):
        return True
    own = lexicon.entry(" ".join(token.lower for token in name))
    others = {token.lower for token in nearby if token.text[0].isupper()}
    runs = groupby(nearby, lambda token: token.text[0].isupper())
    others |= {" ".join(token.lower for token in run) for is_run, run in runs if is_run}
    relations = (lexicon.relation(own, lexicon.entry(other)) for other in others)
    # Jonson may be a typo for Johnson, but it may as well be another person.
    return any(each.closeness >= SAME_NAME_FROM and not each.same for each in relations)
