"""Finds which units of two versions correspond. It uses no model, so length costs little.

Throughout, `i` is the index of a unit in the old version, and `j` in the new.
"""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from samesense.core.context import checkpoint
from samesense.jobs.diff.units import TextUnit

# How similar two units must be, out of 100: between the same neighbours, or anywhere else.
SIMILAR_NEARBY = 55
SIMILAR_ANYWHERE = 75
SAME_HEADING_BONUS = 10
# A unit's candidates are the units that share most of its rarest words.
RARE_WORDS_PER_UNIT = 8
MOST_UNITS_WITH_RARE_WORD = 50
MOST_CANDIDATES = 8
MOST_PAIRS_IN_GAP = 400  # up to here, every pair of units in a gap is a candidate
MOST_UNITS_COMPARED_BY_WORD = 400  # of each version, in one gap
MOST_MERGED_NEIGHBOURS = 4
EXPECTED_EDITS = 64  # with this hint, rapidfuzz's cost is the length times the number of edits


class UnitMatch(NamedTuple):
    """The indexes of some old units, and of the new units that they became."""

    old: range
    new: range


def match_units(old: list[TextUnit], new: list[TextUnit]) -> list[UnitMatch]:
    """The matches, in the old version's order. A unit in no match was removed or added."""
    matcher = _UnitMatcher(old, new)
    matcher.match_identical(lambda unit: (unit.heading, unit.key))
    matcher.match_same_words()
    matcher.match_identical(lambda unit: unit.key)
    matcher.match_same_words()
    matcher.match_similar()
    matcher.match_by_position()
    return matcher.matches()


def in_same_order(matches: Sequence[UnitMatch]) -> set[UnitMatch]:
    """The largest set of matches that both versions have in the same order. The others moved."""
    # This is the longest increasing subsequence of the new positions, by patience sorting.
    pile_tops: list[int] = []
    piles = []
    for match in matches:
        pile = bisect_left(pile_tops, match.new.start)
        if pile == len(pile_tops):
            pile_tops.append(match.new.start)
        else:
            pile_tops[pile] = match.new.start
        piles.append(pile)
    kept: set[UnitMatch] = set()
    wanted_pile = len(pile_tops) - 1
    for match, pile in zip(reversed(matches), reversed(piles), strict=True):
        if pile == wanted_pile:
            kept.add(match)
            wanted_pile -= 1
    return kept


def consecutive_runs(indexes: set[int]) -> list[range]:
    """The indexes as ranges in order: {1, 2, 5} gives [range(1, 3), range(5, 6)]."""
    starts = sorted(index for index in indexes if index - 1 not in indexes)
    stops = sorted(index + 1 for index in indexes if index + 1 not in indexes)
    return list(map(range, starts, stops))


class _UnitMatcher:
    """Each `match_` method matches some of the units that are still free."""

    def __init__(self, old: list[TextUnit], new: list[TextUnit]) -> None:
        self._old, self._new = old, new
        self._free_old, self._free_new = set(range(len(old))), set(range(len(new)))
        self._matches: dict[int, UnitMatch] = {}  # by the old unit that each began with

    def matches(self) -> list[UnitMatch]:
        """All the matches so far, in the old version's order."""
        return sorted(self._matches.values(), key=lambda match: match.old.start)

    def match_identical(self, identity: Callable[[TextUnit], Hashable]) -> None:
        """Matches equal units: first in order, so that a repeated sentence gets its own copy."""
        olds, news = sorted(self._free_old), sorted(self._free_new)
        old_identities = [identity(self._old[i]) for i in olds]
        new_identities = [identity(self._new[j]) for j in news]
        for in_olds, in_news in _common_items(old_identities, new_identities):
            self._take_one(olds[in_olds], news[in_news])
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for j in sorted(self._free_new):
            waiting[identity(self._new[j])].append(j)
        for i in sorted(self._free_old):
            if copies := waiting.get(identity(self._old[i])):
                self._take_one(i, copies.popleft())

    def match_same_words(self) -> None:
        """Matches equal words that are cut into other units, as two file formats often cut them."""
        for olds, news in self._gaps():
            old_words, old_unit_at = _words_and_unit_starts(self._old, olds)
            new_words, new_unit_at = _words_and_unit_starts(self._new, news)
            start = previous = None
            # A match is an unbroken stretch of equal words that begins and ends with a unit.
            for old_word, new_word in _common_items(old_words, new_words):
                if previous != (old_word - 1, new_word - 1):
                    start = None
                if start is None and old_word in old_unit_at and new_word in new_unit_at:
                    start = old_unit_at[old_word], new_unit_at[new_word]
                if start and old_word + 1 in old_unit_at and new_word + 1 in new_unit_at:
                    i, j = start
                    self._take(
                        range(i, old_unit_at[old_word + 1]), range(j, new_unit_at[new_word + 1])
                    )
                    start = None
                previous = old_word, new_word

    def match_similar(self) -> None:
        """Matches edited units, the most similar first."""
        ranked = []
        for (i, j), needed in self._candidates().items():
            checkpoint()
            old, new = self._old[i], self._new[j]
            similarity = max(
                scorer(old.key, new.key, processor=str.lower)
                for scorer in (fuzz.ratio, fuzz.token_sort_ratio)
            )
            if similarity >= needed:
                if old.heading == new.heading:
                    similarity += SAME_HEADING_BONUS
                ranked.append((-similarity, needed, abs(i - j), i, j))
        taken = []
        for *_, i, j in sorted(ranked):
            if self._take_one(i, j):
                taken.append(i)
        for i in taken:
            self._merge_neighbours(i)

    def match_by_position(self) -> None:
        """Matches a unit with the one that stands where it stood, however little they share."""
        for olds, news in self._gaps():
            if len(olds) == len(news):
                for i, j in zip(olds, news, strict=True):
                    if self._old[i].block.is_heading == self._new[j].block.is_heading:
                        self._take_one(i, j)

    def _candidates(self) -> dict[tuple[int, int], int]:
        """The pairs of free units worth comparing, each with the similarity that it needs."""
        gaps = list(self._gaps())
        opposite = {i: news for olds, news in gaps for i in olds}
        needed = {
            (i, j): SIMILAR_NEARBY if j in opposite.get(i, ()) else SIMILAR_ANYWHERE
            for i, j in self._sharing_rare_words()
        }
        for olds, news in gaps:
            if len(olds) * len(news) <= MOST_PAIRS_IN_GAP:
                needed |= dict.fromkeys(product(olds, news), SIMILAR_NEARBY)
        return needed

    def _sharing_rare_words(self) -> Iterator[tuple[int, int]]:
        """A few candidates for each unit, so that the search is not quadratic."""
        units_with = defaultdict(list)
        for j in sorted(self._free_new):
            for word in set(self._new[j].key.lower().split()):
                units_with[word].append(j)
        for i in sorted(self._free_old):
            checkpoint()
            words = sorted(units_with.keys() & self._old[i].key.lower().split())
            rarest = sorted((units_with[word] for word in words), key=len)[:RARE_WORDS_PER_UNIT]
            shared = Counter(
                j for units in rarest if len(units) <= MOST_UNITS_WITH_RARE_WORD for j in units
            )
            yield from ((i, j) for j, _ in shared.most_common(MOST_CANDIDATES))

    def _merge_neighbours(self, i: int) -> None:
        """Widens a match while that makes it more similar: a sentence may be split or joined."""

        def similarity(match: UnitMatch) -> float:
            return fuzz.ratio(_keys(self._old, match.old), _keys(self._new, match.new))

        match = self._matches[i]
        for _ in range(MOST_MERGED_NEIGHBOURS):
            wider = [UnitMatch(olds, match.new) for olds in _wider(match.old, self._free_old)]
            wider += [UnitMatch(match.old, news) for news in _wider(match.new, self._free_new)]
            best = max([match, *wider], key=similarity)
            if best is match:
                break
            match = self._matches[i] = best
            self._free_old.difference_update(match.old)
            self._free_new.difference_update(match.new)

    def _gaps(self) -> Iterator[tuple[range, range]]:
        """Runs of free old and new units that follow the same match, or lead up to the same."""
        matches = self._matches.values()
        after = {0: 0} | {match.old.stop: match.new.stop for match in matches}
        before = {match.old.start: match.new.start for match in matches}
        before[len(self._old)] = len(self._new)
        by_start = {run.start: run for run in consecutive_runs(self._free_new)}
        by_stop = {run.stop: run for run in by_start.values()}
        for olds in consecutive_runs(self._free_old):
            checkpoint()
            if news := by_start.get(after[olds.start]) or by_stop.get(before[olds.stop]):
                yield olds, news

    def _take_one(self, i: int, j: int) -> bool:
        return self._take(range(i, i + 1), range(j, j + 1))

    def _take(self, olds: range, news: range) -> bool:
        """Records a match if all its units are free, and says whether they were."""
        if not (self._free_old.issuperset(olds) and self._free_new.issuperset(news)):
            return False
        self._free_old.difference_update(olds)
        self._free_new.difference_update(news)
        self._matches[olds.start] = UnitMatch(olds, news)
        return True


def _keys(units: list[TextUnit], indexes: range) -> str:
    return " ".join(units[index].key for index in indexes)


def _wider(indexes: range, free: set[int]) -> Iterator[range]:
    """The range with the unit before it, and with the unit after it, where those are free."""
    if indexes.start - 1 in free:
        yield range(indexes.start - 1, indexes.stop)
    if indexes.stop in free:
        yield range(indexes.start, indexes.stop + 1)


def _words_and_unit_starts(
    units: list[TextUnit], indexes: range
) -> tuple[list[str], dict[int, int]]:
    """The words of these units, and for the index of each unit's first word, the unit's index."""
    indexes = indexes[:MOST_UNITS_COMPARED_BY_WORD]
    words = [[word for word in units[index].key.split() if word != "."] for index in indexes]
    starts = accumulate(map(len, words), initial=0)
    unit_at = {start: index for index, start in enumerate(starts, indexes.start)}
    return [word for of_unit in words for word in of_unit], unit_at


def _common_items(a: Sequence[Hashable], b: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The index in `a` and in `b` of each item that the shortest edit script leaves alone."""
    numbers: dict[Hashable, int] = {}  # rapidfuzz compares hashes, and these cannot collide
    first, second = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (a, b))
    for step in Levenshtein.opcodes(first, second, score_hint=EXPECTED_EDITS):
        if step.tag == "equal":
            yield from enumerate(range(step.dest_start, step.dest_end), step.src_start)
