"""Finds the moves of words that may change the meaning. Any other move is harmless."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from more_itertools import split_when

from samesense.core.text import Token
from samesense.core.value import ValueKind
from samesense.judge.changes import AlignmentGap, Nature, WordChange
from samesense.judge.phrases import Phrase, Run, WordClass

MOST_MOVES = 60  # only this many moves are searched for swaps, so that a long passage stays quick
LONGEST_LIST_GAP = 3  # phrases between two items of one list
LONGEST_PARTICIPANT = 4  # phrases; a longer run is a clause, which moves freely

Moved = dict[Phrase, Phrase]  # each phrase of a that only moved, with its copy in b


class SharedRun(NamedTuple):
    """Phrases that stand together in both texts, with their indices in each."""

    phrases: Run
    a: range
    b: range


def reorderings(
    tokens: Sequence[Token],
    own: list[Phrase],
    other: list[Phrase],
    gaps: list[AlignmentGap],
    moved: Moved,
) -> list[WordChange]:
    """The words that traded places, and those that moved alone and may now apply to others.

    `tokens` and `own` are those of text a.
    """
    if not moved:
        return []
    return [
        *_exchanges_of_gaps(own, gaps, moved),
        *_exchanges_with_kept_words(tokens, own, other, gaps, moved),
        *_moved_alone(gaps, moved),
    ]


def _exchanges_of_gaps(
    own: list[Phrase], gaps: list[AlignmentGap], moved: Moved
) -> Iterator[WordChange]:
    """The pairs of gaps that have swapped their words."""
    replaced = [gap for gap in gaps if gap.a and gap.b and all(phrase in moved for phrase in gap.a)]
    for first, second in combinations(replaced[:MOST_MOVES], 2):
        copies = [[moved[phrase] for phrase in gap.a] for gap in (first, second)]
        if copies == [second.b, first.b]:
            between = own[own.index(first.a[-1]) + 1 : own.index(second.a[0])]
            if not _joins_a_list(between):
                yield WordChange(Nature.EXCHANGE, tuple(first.a), tuple(first.b))


def _exchanges_with_kept_words(
    tokens: Sequence[Token],
    own: list[Phrase],
    other: list[Phrase],
    gaps: list[AlignmentGap],
    moved: Moved,
) -> Iterator[WordChange]:
    """The swaps that the gaps hide, because the alignment kept one of the two runs in place.

    "Ann paid Bob" and "Bob paid Ann" have only one word in the same order, and any of the three
    will do. If the alignment keeps "Ann", the rest looks like one harmless move.
    """
    runs = [run for run in _shared_runs(own, other, gaps, moved) if _may_be_participant(run)]
    moved_runs = [run for run in runs if run.phrases[0] in moved]
    kept_runs = [run for run in runs if run.phrases[0] not in moved]
    for pair in product(moved_runs[:MOST_MOVES], kept_runs):
        first, second = sorted(pair, key=lambda run: run.a.start)
        if second.b.start > first.b.start:
            continue
        between = own[first.a.stop : second.a.start]
        if not _are_alike(between, other[second.b.stop : first.b.start]):
            continue  # a passive also swaps its participants, but puts "by" between them
        if between:
            is_exchange = not _are_list_items(tokens, own, first, between)
        else:  # neighbours swap freely, unless their order is all that tells them apart
            is_exchange = all(map(_is_bare_number, first.phrases + second.phrases))
        if is_exchange:
            in_b = other[second.b.start : second.b.stop]
            yield WordChange(Nature.EXCHANGE, first.phrases, tuple(in_b))


def _shared_runs(
    own: list[Phrase], other: list[Phrase], gaps: list[AlignmentGap], moved: Moved
) -> Iterator[SharedRun]:
    """The longest runs that both texts have, whether they moved or not."""
    in_gaps = {phrase for gap in gaps for side in gap for phrase in side}
    kept_a, kept_b = ([each for each in side if each not in in_gaps] for side in (own, other))
    copies = dict(zip(kept_a, kept_b, strict=True)) | moved
    index_in_b = {phrase: index for index, phrase in enumerate(other)}
    indices = [(i, index_in_b[copies[phrase]]) for i, phrase in enumerate(own) if phrase in copies]
    for run in split_when(indices, lambda last, new: new != (last[0] + 1, last[1] + 1)):
        in_a, in_b = (range(start, start + len(run)) for start in run[0])
        yield SharedRun(tuple(own[in_a.start : in_a.stop]), in_a, in_b)


def _may_be_participant(run: SharedRun) -> bool:
    """Whether a run is short and may name someone or something, so that its position matters."""
    return len(run.phrases) <= LONGEST_PARTICIPANT and any(
        phrase.is_content or phrase.word_class is WordClass.PRONOUN for phrase in run.phrases
    )


def _are_alike(own: list[Phrase], other: list[Phrase]) -> bool:
    """Whether two runs are the same word for word, but for content words, which may be synonyms."""
    return len(own) == len(other) and all(
        a.key == b.key or a.word_class is b.word_class is WordClass.CONTENT
        for a, b in zip(own, other, strict=True)
    )


def _are_list_items(
    tokens: Sequence[Token], own: list[Phrase], first: SharedRun, between: list[Phrase]
) -> bool:
    """Whether the first run and the one after `between` may stand in either order.

    They may in "pens and ink", in "pens, paper, ink" and in "in Leeds in 1961".
    """
    before = own[: first.a.start][-1:]
    repeats_preposition = between[0].word_class is WordClass.PREPOSITION and _are_alike(
        before, between
    )
    ends = (phrase.tokens[-1].i + 1 for phrase in (first.phrases[-1], between[-1]))
    marks = [token.text for end in ends for token in tokens[end : end + 1]]
    is_list_of_words = marks == [",", ","] and not first.phrases[-1].value
    return repeats_preposition or is_list_of_words or _joins_a_list(between)


def _is_bare_number(phrase: Phrase) -> bool:
    """Whether it is a number without a unit. That includes a code of digits, as in "flat 4"."""
    is_count = phrase.value is not None and phrase.value.kind is ValueKind.NUMBER
    return is_count or phrase.key.isdigit()


def _joins_a_list(between: list[Phrase]) -> bool:
    """Whether the phrases between two runs are an "and" or an "or", with little else."""
    is_joined = any(phrase.meanings & {"and", "or"} for phrase in between)
    return is_joined and len(between) <= LONGEST_LIST_GAP


def _moved_alone(gaps: list[AlignmentGap], moved: Moved) -> Iterator[WordChange]:
    """The operative words and adjectives that moved alone, and so may apply to other words."""
    alone = {phrase for gap in gaps for side in gap if len(side) == 1 for phrase in side}
    for phrase, copy in moved.items():
        if phrase not in alone or copy not in alone:
            continue
        if phrase.word_class is WordClass.OPERATIVE:
            yield WordChange(Nature.EXCHANGE, (phrase,), (copy,))
        elif phrase.tokens[0].pos == "ADJ":
            yield WordChange(Nature.OTHER, (phrase,), (copy,))
