"""Cuts two texts into passages that correspond, so that each is short enough to judge well."""

from collections import Counter, deque
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from samesense.core import wordlists
from samesense.core.text import Analysis, Span, Token

# Up to this size, what is left of the texts is judged as a whole.
SHORT_BLOCKS, SHORT_TOKENS = 4, 70
LONGEST_BLOCK, LONGEST_MERGE = 90, 160  # tokens, unless one sentence has more
LONGEST_BARE_ANSWER = 3  # words
WEAKEST_MATCH = 0.4
LARGEST_MERGE = 4
NOTHING = range(0)
POINTING_BACK = frozenset(
    {"it", "its", "they", "their", "he", "his", "she", "her", "this", "that", "these", "those"}
)

Wording = tuple[str, ...]


class Passage(NamedTuple):
    """Tokens of a with the tokens of b that correspond to them. One side may be empty."""

    a: range
    b: range
    identical: bool = False  # or one side is empty, and the other is only a courtesy

    @property
    def differs(self) -> bool:
        return bool(self.a and self.b) and not self.identical

    @property
    def size(self) -> int:
        return len(self.a) + len(self.b)

    def spans(self, a: Analysis, b: Analysis) -> tuple[Span, Span]:
        """The span of each side in its text. Neither side may be empty."""
        return a.span(self.a.start, self.a.stop), b.span(self.b.start, self.b.stop)


class Blocks:
    """A text's sentences, each joined by those after it that lean on it. A block may move."""

    def __init__(self, text: Analysis, repeated: set[Wording]) -> None:
        assert text.encoding
        groups: list[list[list[Token]]] = []
        for sentence in _sentences(text):
            if groups and _leans(sentence, groups[-1], repeated):
                groups[-1].append(sentence)
            else:
                groups.append([sentence])
        self.places = [range(group[0][0].i, group[-1][-1].i + 1) for group in groups]
        # Saying a sentence twice in a row adds nothing.
        self.wordings = [tuple(key for key, _ in groupby(group, _wording)) for group in groups]
        firsts = [group[0][0].sentence for group in groups]
        self.vectors = np.add.reduceat(text.encoding.sentences, firsts)
        self.courtesies = {n for n, group in enumerate(groups) if all(map(_is_courtesy, group))}
        self.waiting = list(range(len(groups)))

    def tokens(self, numbers: range) -> range:
        return range(self.places[numbers[0]].start, self.places[numbers[-1]].stop)

    def as_one(self) -> range | None:
        """The tokens from the first waiting block to the last, if they are few."""
        numbers = range(self.waiting[0], self.waiting[-1] + 1)
        is_short = len(numbers) <= SHORT_BLOCKS and len(self.tokens(numbers)) <= SHORT_TOKENS
        is_whole = len(numbers) == len(self.waiting) and (is_short or len(numbers) == 1)
        return self.tokens(numbers) if is_whole else None


def _sentences(text: Analysis) -> list[list[Token]]:
    return [list(group) for _, group in groupby(text.tokens, lambda token: token.sentence)]


def _wording(sentence: list[Token]) -> Wording:
    return tuple(token.text for token in sentence)


def _leans(sentence: list[Token], block: list[list[Token]], repeated: set[Wording]) -> bool:
    """An answer, a sentence that opens with a pronoun and a repeat all depend on their place."""
    if _wording(sentence) == _wording(block[-1]):
        return sentence[-1].i - block[0][0].i < LONGEST_BLOCK
    if sentence[-1].i - block[0][0].i >= LONGEST_BLOCK or _is_courtesy(block[0]):
        return False
    opening = sentence[0].lower
    is_bare = sum(token.text.isalnum() for token in sentence) <= LONGEST_BARE_ANSWER
    answers = block[-1][-1].text in "?:" or (is_bare and opening in ("yes", "no"))
    return (
        (answers and sentence[-1].text != "?" and not _is_courtesy(sentence))
        or (opening in POINTING_BACK and opening != block[0][0].lower)
        or _wording(sentence) in repeated
    )


def _is_courtesy(sentence: list[Token]) -> bool:
    words = [token.lower for token in sentence if token.text.isalnum()]
    return wordlists.labelled("markers").get(" ".join(words)) == "filler"


def match_passages(a: Analysis, b: Analysis) -> list[Passage]:
    """Every token is in a passage."""
    whole = Passage(range(len(a.tokens)), range(len(b.tokens)))
    if _wording(list(a.tokens)) == _wording(list(b.tokens)) and a.values == b.values:
        return [whole._replace(identical=True)]
    if a.tokens[-1].sentence == b.tokens[-1].sentence == 0:
        return [whole]
    counts = (Counter(map(_wording, _sentences(text))) for text in (a, b))
    repeated = {wording for own in counts for wording, count in own.items() if count > 1}
    own, other = Blocks(a, repeated), Blocks(b, repeated)
    passages = _take_identical(own, other) + _take_same_openings(own, other)
    if own.waiting and other.waiting:
        rest_a, rest_b = own.as_one(), other.as_one()
        if rest_a and rest_b:
            return [*passages, Passage(rest_a, rest_b)]
        passages += _take_similar(own, other)
    passages += [Passage(own.places[n], NOTHING, n in own.courtesies) for n in own.waiting]
    return passages + [
        Passage(NOTHING, other.places[n], n in other.courtesies) for n in other.waiting
    ]


def _take_identical(own: Blocks, other: Blocks) -> list[Passage]:
    """Saying a block again adds nothing, so a repeat is matched with the last of its kind."""
    copies: dict[tuple[Wording, ...], deque[int]] = {}
    for number in other.waiting:
        copies.setdefault(other.wordings[number], deque()).append(number)
    matches, last_own = [], {}
    for number in own.waiting:
        if queue := copies.get(own.wordings[number]):
            matches.append((number, queue.popleft() if len(queue) > 1 else queue[0]))
            last_own[own.wordings[number]] = number
    taken = {number for _, number in matches}
    # A copy stays free where the other text has blocks left: one of them may be its changed twin.
    is_changed = any(wording not in last_own for wording in (*own.wordings, *other.wordings))
    if is_changed:
        matches = list({y: (x, y) for x, y in reversed(matches)}.values())[::-1]
    else:
        matches += [(last_own[other.wordings[n]], n) for n in other.waiting if n not in taken]
    for side, blocks in enumerate((own, other)):
        blocks.waiting = sorted(set(blocks.waiting) - {match[side] for match in matches})
    return [Passage(own.places[x], other.places[y], identical=True) for x, y in matches]


def _take_same_openings(own: Blocks, other: Blocks) -> list[Passage]:
    """Blocks that open with the same sentence, such as one question with two answers."""
    in_a, in_b = (
        {blocks.wordings[n][0]: n for n in blocks.waiting if blocks.wordings[n][1:]}
        for blocks in (own, other)
    )
    matches = [(number, in_b[opening]) for opening, number in in_a.items() if opening in in_b]
    for x, y in matches:
        own.waiting.remove(x)
        other.waiting.remove(y)
    return [Passage(own.places[x], other.places[y]) for x, y in matches]


def _take_similar(own: Blocks, other: Blocks) -> list[Passage]:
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
    for side, blocks in enumerate((own, other)):
        free = set(blocks.waiting) - {group[side][0] for group in groups}
        for group in groups:
            _absorb_neighbours(group, side, free, (own, other))
        blocks.waiting = sorted(free)
    return [Passage(own.tokens(in_a), other.tokens(in_b)) for in_a, in_b in groups]


def _absorb_neighbours(
    group: list[range], side: int, free: set[int], texts: tuple[Blocks, Blocks]
) -> None:
    """Widens one side of a match over unmatched neighbours, while that brings the sides closer."""
    target = texts[1 - side].vectors[group[1 - side]].sum(axis=0)

    def closeness(numbers: range) -> float:
        total = texts[side].vectors[numbers].sum(axis=0)
        return float(total @ target / np.linalg.norm(total))

    while len(now := group[side]) < LARGEST_MERGE:
        wider = [range(now.start - 1, now.stop)] if now.start - 1 in free else []
        wider += [range(now.start, now.stop + 1)] if now.stop in free else []
        wider = [each for each in wider if len(texts[side].tokens(each)) <= LONGEST_MERGE]
        group[side] = max([now, *wider], key=closeness)
        if group[side] == now:
            return
        free.difference_update(group[side])
