"""Matches the sentences of two texts, allowing splits and merges, so words meet their own."""

from collections import deque
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from samesense.explain.items import find_items
from samesense.explain.lexicon import Lexicon
from samesense.text import Analysis

# Up to this size, what is left of the texts is compared as a whole.
SHORT_SENTENCES, SHORT_TOKENS = 4, 90
LONGEST_COURTESY = 6  # tokens of a sentence such as "Thanks in advance!"
WEAKEST_MATCH = 0.4
LARGEST_MERGE = 4
NOTHING = range(0)


class Passage(NamedTuple):
    """Tokens of a with the tokens of b that correspond to them. One side may be empty."""

    a: range
    b: range
    identical: bool = False

    @property
    def differs(self) -> bool:
        return bool(self.a and self.b) and not self.identical


class Sentences:
    def __init__(self, analysis: Analysis, lexicon: Lexicon) -> None:
        assert analysis.encoding
        self.vectors = analysis.encoding.sentences
        self.places: list[range] = []
        self.wordings: list[tuple[str, ...]] = []
        for _, group in groupby(analysis.tokens, key=lambda token: token.sentence):
            tokens = list(group)
            self.places.append(range(tokens[0].i, tokens[-1].i + 1))
            self.wordings.append(tuple(token.text for token in tokens))
        numbers = range(len(self.places))
        self.waiting = [
            number
            for number, places in enumerate(self.places)
            if len(places) > LONGEST_COURTESY or find_items(analysis, places, lexicon)
        ] or list(numbers)

    def tokens(self, numbers: range) -> range:
        return range(self.places[numbers[0]].start, self.places[numbers[-1]].stop)

    def as_one(self) -> range | None:
        """The waiting sentences' tokens, if they are few and stand together."""
        numbers = range(self.waiting[0], self.waiting[-1] + 1)
        is_short = len(numbers) <= SHORT_SENTENCES and len(self.tokens(numbers)) <= SHORT_TOKENS
        is_whole = len(numbers) == len(self.waiting) and (is_short or len(numbers) == 1)
        return self.tokens(numbers) if is_whole else None


def match_sentences(a: Analysis, b: Analysis, lexicon: Lexicon) -> list[Passage]:
    """Every sentence with content is in a passage."""
    if a.tokens[-1].sentence == b.tokens[-1].sentence == 0:
        return [Passage(range(len(a.tokens)), range(len(b.tokens)), a.text == b.text)]
    own, other = Sentences(a, lexicon), Sentences(b, lexicon)
    passages = _take_identical(own, other)
    if own.waiting and other.waiting:
        whole_a, whole_b = own.as_one(), other.as_one()
        if whole_a and whole_b:
            return [*passages, Passage(whole_a, whole_b)]
        passages += _take_similar(own, other)
    passages += [Passage(own.places[number], NOTHING) for number in own.waiting]
    return passages + [Passage(NOTHING, other.places[number]) for number in other.waiting]


def _take_identical(own: Sentences, other: Sentences) -> list[Passage]:
    """Saying a sentence again adds nothing, so a repeat is matched with the last of its kind."""
    copies: dict[tuple[str, ...], deque[int]] = {}
    for number in other.waiting:
        copies.setdefault(other.wordings[number], deque()).append(number)
    matches, last_own = [], {}
    for number in own.waiting:
        if queue := copies.get(own.wordings[number]):
            matches.append((number, queue.popleft() if len(queue) > 1 else queue[0]))
            last_own[own.wordings[number]] = number
    taken = {number for _, number in matches}
    matches += [
        (last_own[other.wordings[number]], number)
        for number in other.waiting
        if number not in taken and other.wordings[number] in last_own
    ]
    for side in (own, other):
        side.waiting = [number for number in side.waiting if side.wordings[number] not in last_own]
    return [Passage(own.places[x], other.places[y], identical=True) for x, y in matches]


def _take_similar(own: Sentences, other: Sentences) -> list[Passage]:
    x, y = (side.vectors[side.waiting] for side in (own, other))
    cosines = (x / np.linalg.norm(x, axis=1)[:, None]) @ (y / np.linalg.norm(y, axis=1)[:, None]).T
    cosines[cosines < WEAKEST_MATCH] = 0
    groups = [
        [
            range(own.waiting[row], own.waiting[row] + 1),
            range(other.waiting[column], other.waiting[column] + 1),
        ]
        for row, column in zip(*linear_sum_assignment(cosines**2, maximize=True), strict=True)
        if cosines[row, column]
    ]
    for side, sentences in enumerate((own, other)):
        free = set(sentences.waiting) - {group[side][0] for group in groups}
        for group in groups:
            _absorb_neighbours(group, side, free, (own, other))
        sentences.waiting = sorted(free)
    return [Passage(own.tokens(in_a), other.tokens(in_b)) for in_a, in_b in groups]


def _absorb_neighbours(
    group: list[range], side: int, free: set[int], texts: tuple[Sentences, Sentences]
) -> None:
    """Widens one side of a match over unmatched neighbours, while that brings the sides closer."""
    target = texts[1 - side].vectors[group[1 - side]].sum(axis=0)

    def closeness(numbers: range) -> float:
        total = texts[side].vectors[numbers].sum(axis=0)
        return float(total @ target / np.linalg.norm(total))

    while len(now := group[side]) < LARGEST_MERGE:
        wider = [range(now.start - 1, now.stop)] if now.start - 1 in free else []
        wider += [range(now.start, now.stop + 1)] if now.stop in free else []
        group[side] = max([now, *wider], key=closeness)
        if group[side] == now:
            return
        free.difference_update(group[side])
