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
WEAKEST_MATCH = 0.4  # the cosine of two blocks
LARGEST_MERGE = 4  # blocks on one side of a passage
NOTHING = range(0)
POINTING_BACK = frozenset(
    {"it", "its", "they", "their", "he", "his", "she", "her", "this", "that", "these", "those"}
)

SentenceKey = tuple[str, ...]  # the texts of a sentence's tokens


class Passage(NamedTuple):
    """Tokens of a with the tokens of b that correspond to them. One side may be empty."""

    a: range
    b: range
    identical: bool = False  # also true of a courtesy such as "Thanks!" with no other side

    @property
    def differs(self) -> bool:
        """Whether both sides have tokens, and they are not the same."""
        return bool(self.a and self.b) and not self.identical

    @property
    def size(self) -> int:
        """The number of tokens on both sides."""
        return len(self.a) + len(self.b)

    def spans(self, a: Analysis, b: Analysis) -> tuple[Span, Span]:
        """The span of each side in its text. Neither side may be empty."""
        return a.span(self.a.start, self.a.stop), b.span(self.b.start, self.b.stop)


class Blocks:
    """A text cut into blocks: each is a sentence, with the following ones that depend on it.

    Blocks are matched in any order, so a block may move without changing the meaning.
    """

    def __init__(self, text: Analysis, repeated: set[SentenceKey]) -> None:
        assert text.encoding
        groups: list[list[list[Token]]] = []
        for sentence in _sentences(text):
            if groups and _depends_on_block(sentence, groups[-1], repeated):
                groups[-1].append(sentence)
            else:
                groups.append([sentence])
        self.ranges = [range(group[0][0].i, group[-1][-1].i + 1) for group in groups]
        # Saying a sentence twice in a row adds nothing.
        self.keys = [tuple(key for key, _ in groupby(group, _key)) for group in groups]
        firsts = [group[0][0].sentence for group in groups]
        self.embeddings = np.add.reduceat(text.encoding.sentences, firsts)
        self.courtesies = {
            index for index, group in enumerate(groups) if all(map(_is_courtesy, group))
        }
        self.unmatched = list(range(len(groups)))  # the indices of the blocks without a match

    def tokens(self, indices: range) -> range:
        """The indices of the tokens of some consecutive blocks."""
        return range(self.ranges[indices[0]].start, self.ranges[indices[-1]].stop)

    def unmatched_embeddings(self) -> np.ndarray:
        """The normalised embedding of each block without a match."""
        embeddings = self.embeddings[self.unmatched]
        return np.asarray(embeddings / np.linalg.norm(embeddings, axis=1)[:, None])

    def as_one(self) -> range | None:
        """The tokens of all the unmatched blocks, if those are consecutive and short, or one."""
        indices = range(self.unmatched[0], self.unmatched[-1] + 1)
        is_short = len(indices) <= SHORT_BLOCKS and len(self.tokens(indices)) <= SHORT_TOKENS
        is_whole = len(indices) == len(self.unmatched) and (is_short or len(indices) == 1)
        return self.tokens(indices) if is_whole else None


def _sentences(text: Analysis) -> list[list[Token]]:
    return [list(group) for _, group in groupby(text.tokens, lambda token: token.sentence)]


def _key(sentence: list[Token]) -> SentenceKey:
    return tuple(token.text for token in sentence)


def _depends_on_block(
    sentence: list[Token], block: list[list[Token]], repeated: set[SentenceKey]
) -> bool:
    """Whether a sentence needs the block before it: it answers, refers back or is a repeat."""
    if _key(sentence) == _key(block[-1]):
        return sentence[-1].i - block[0][0].i < LONGEST_BLOCK
    if sentence[-1].i - block[0][0].i >= LONGEST_BLOCK or _is_courtesy(block[0]):
        return False
    opening = sentence[0].lower
    is_bare = sum(token.text.isalnum() for token in sentence) <= LONGEST_BARE_ANSWER
    answers = block[-1][-1].text in "?:" or (is_bare and opening in ("yes", "no"))
    return (
        (answers and sentence[-1].text != "?" and not _is_courtesy(sentence))
        or (opening in POINTING_BACK and opening != block[0][0].lower)
        or _key(sentence) in repeated
    )


def _is_courtesy(sentence: list[Token]) -> bool:
    """Whether a sentence is only a word such as "Hello" or "Thanks"."""
    words = [token.lower for token in sentence if token.text.isalnum()]
    return wordlists.labelled("markers").get(" ".join(words)) == "filler"


def match_passages(a: Analysis, b: Analysis) -> list[Passage]:
    """Pairs the corresponding parts of two texts. Every token is in a passage."""
    whole = Passage(range(len(a.tokens)), range(len(b.tokens)))
    if _key(list(a.tokens)) == _key(list(b.tokens)) and a.values == b.values:
        return [whole._replace(identical=True)]
    if a.tokens[-1].sentence == b.tokens[-1].sentence == 0:
        return [whole]
    counts = (Counter(map(_key, _sentences(text))) for text in (a, b))
    repeated = {key for own in counts for key, count in own.items() if count > 1}
    own, other = Blocks(a, repeated), Blocks(b, repeated)
    passages = _take_identical(own, other) + _take_same_openings(own, other)
    if own.unmatched and other.unmatched:
        rest_a, rest_b = own.as_one(), other.as_one()
        if rest_a and rest_b:
            return [*passages, Passage(rest_a, rest_b)]
        passages += _take_similar(own, other)
    for index in own.unmatched:
        passages.append(Passage(own.ranges[index], NOTHING, identical=index in own.courtesies))
    for index in other.unmatched:
        passages.append(Passage(NOTHING, other.ranges[index], identical=index in other.courtesies))
    return passages


def _take_identical(own: Blocks, other: Blocks) -> list[Passage]:
    """Matches the blocks that have the same words. A block may match several repeats of it."""
    copies: dict[tuple[SentenceKey, ...], deque[int]] = {}
    for index in other.unmatched:
        copies.setdefault(other.keys[index], deque()).append(index)
    matches, last_own = [], {}
    for index in own.unmatched:
        if queue := copies.get(own.keys[index]):
            matches.append((index, queue.popleft() if len(queue) > 1 else queue[0]))
            last_own[own.keys[index]] = index
    taken = {index for _, index in matches}
    is_changed = any(key not in last_own for key in (*own.keys, *other.keys))
    if is_changed:
        # Each block of b is used once, since a spare repeat in a may be what b has changed.
        matches = list(
            {index_b: (index_a, index_b) for index_a, index_b in reversed(matches)}.values()
        )[::-1]
    else:
        matches += [
            (last_own[other.keys[index]], index) for index in other.unmatched if index not in taken
        ]
    own.unmatched = sorted(set(own.unmatched) - {index_a for index_a, _ in matches})
    other.unmatched = sorted(set(other.unmatched) - {index_b for _, index_b in matches})
    return [
        Passage(own.ranges[index_a], other.ranges[index_b], identical=True)
        for index_a, index_b in matches
    ]


def _take_same_openings(own: Blocks, other: Blocks) -> list[Passage]:
    """Matches the blocks that open with one sentence, such as a question with two answers."""
    in_a, in_b = (
        {blocks.keys[index][0]: index for index in blocks.unmatched if len(blocks.keys[index]) > 1}
        for blocks in (own, other)
    )
    matches = [(index, in_b[opening]) for opening, index in in_a.items() if opening in in_b]
    for index_a, index_b in matches:
        own.unmatched.remove(index_a)
        other.unmatched.remove(index_b)
    return [Passage(own.ranges[index_a], other.ranges[index_b]) for index_a, index_b in matches]


def _take_similar(own: Blocks, other: Blocks) -> list[Passage]:
    """Matches the remaining blocks by the cosines of their embeddings."""
    cosines = own.unmatched_embeddings() @ other.unmatched_embeddings().T
    cosines[cosines < WEAKEST_MATCH] = 0
    groups = [
        [
            range(own.unmatched[row], own.unmatched[row] + 1),
            range(other.unmatched[column], other.unmatched[column] + 1),
        ]
        for row, column in zip(*linear_sum_assignment(cosines**2, maximize=True), strict=True)
        if cosines[row, column]
    ]
    for side, blocks in enumerate((own, other)):
        free = set(blocks.unmatched) - {group[side][0] for group in groups}
        for group in groups:
            _absorb_neighbours(group, side, free, (own, other))
        blocks.unmatched = sorted(free)
    return [Passage(own.tokens(in_a), other.tokens(in_b)) for in_a, in_b in groups]


def _absorb_neighbours(
    group: list[range], side: int, free: set[int], texts: tuple[Blocks, Blocks]
) -> None:
    """Widens one side of a match over unmatched neighbours, while that brings the sides closer."""
    other_side = 1 - side
    target = texts[other_side].embeddings[group[other_side]].sum(axis=0)

    def similarity(indices: range) -> float:
        embedding = texts[side].embeddings[indices].sum(axis=0)
        return float(embedding @ target / np.linalg.norm(embedding))

    while len(current := group[side]) < LARGEST_MERGE:
        wider = [range(current.start - 1, current.stop)] if current.start - 1 in free else []
        wider += [range(current.start, current.stop + 1)] if current.stop in free else []
        wider = [each for each in wider if len(texts[side].tokens(each)) <= LONGEST_MERGE]
        group[side] = max([current, *wider], key=similarity)
        if group[side] == current:
            return
        free.difference_update(group[side])
