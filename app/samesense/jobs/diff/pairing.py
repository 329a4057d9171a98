"""Finds which units of two versions correspond. It uses no model, so length costs little."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from samesense.core.context import checkpoint
from samesense.jobs.diff.units import Unit

ALIKE_NEARBY, ALIKE_ANYWHERE = 55, 75  # of 100
SAME_HEADING_BONUS = 10
RARE_WORDS, MOST_HOLDERS, MOST_CANDIDATES = 8, 50, 8
LARGEST_FULL_SEARCH = 400  # pairs of units in one gap
LARGEST_MERGE = 4


class Match(NamedTuple):
    old: range
    new: range


def match_units(old: list[Unit], new: list[Unit]) -> list[Match]:
    """In the old version's order. A unit that is in no match was removed or added."""
    pairing = _Pairing(old, new)
    pairing.identical(lambda unit: (unit.heading, unit.key))
    pairing.cut_differently()
    pairing.identical(lambda unit: unit.key)
    pairing.cut_differently()
    pairing.alike()
    pairing.in_the_same_place()
    return pairing.matches()


def in_order(matches: Sequence[Match]) -> set[Match]:
    """The most matches that stand in the same order in both versions. The others have moved."""
    ends: list[int] = []
    lengths = []
    for match in matches:
        length = bisect_left(ends, match.new.start)
        ends[length : length + 1] = [match.new.start]
        lengths.append(length)
    kept: set[Match] = set()
    for match, length in zip(reversed(matches), reversed(lengths), strict=True):
        if length == len(ends) - len(kept) - 1:
            kept.add(match)
    return kept


class _Pairing:
    def __init__(self, old: list[Unit], new: list[Unit]) -> None:
        self.old, self.new = old, new
        self.free_old, self.free_new = set(range(len(old))), set(range(len(new)))
        self._found: dict[int, Match] = {}

    def matches(self) -> list[Match]:
        return sorted(self._found.values(), key=lambda match: match.old.start)

    def identical(self, symbol: Callable[[Unit], Hashable]) -> None:
        """In order first, so that a repeated sentence is paired with its own copy."""
        olds, news = sorted(self.free_old), sorted(self.free_new)
        a, b = [symbol(self.old[i]) for i in olds], [symbol(self.new[j]) for j in news]
        for i, j in _common(a, b):
            self._take_one(olds[i], news[j])
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for j in sorted(self.free_new):
            waiting[symbol(self.new[j])].append(j)
        for i in sorted(self.free_old):
            if copies := waiting.get(symbol(self.old[i])):
                self._take_one(i, copies.popleft())

    def cut_differently(self) -> None:
        """The same words in other paragraphs or cells, as two kinds of file often give them."""
        for olds, news in self._gaps():
            a, a_cuts = _words_and_cuts(self.old, olds)
            b, b_cuts = _words_and_cuts(self.new, news)
            start = previous = None
            for i, j in _common(a, b):
                if previous != (i - 1, j - 1):
                    start = None
                if start is None and i in a_cuts and j in b_cuts:
                    start = a_cuts[i], b_cuts[j]
                if start and i + 1 in a_cuts and j + 1 in b_cuts:
                    self._take(range(start[0], a_cuts[i + 1]), range(start[1], b_cuts[j + 1]))
                    start = None
                previous = i, j

    def alike(self) -> None:
        """The most alike first. Further from its place, a sentence must be more alike."""
        needed = dict.fromkeys(self._sharing_rare_words(), ALIKE_ANYWHERE)
        gaps = list(self._gaps())
        gap_of = {i: news for olds, news in gaps for i in olds}
        needed |= {(i, j): ALIKE_NEARBY for i, j in needed if j in gap_of.get(i, ())}
        for olds, news in gaps:
            if len(olds) * len(news) <= LARGEST_FULL_SEARCH:
                needed |= {(i, j): ALIKE_NEARBY for i in olds for j in news}
        ranked = []
        for (i, j), least in needed.items():
            checkpoint()
            a, b = self.old[i], self.new[j]
            likeness = max(
                scorer(a.key, b.key, processor=str.lower)
                for scorer in (fuzz.ratio, fuzz.token_sort_ratio)
            )
            if likeness >= least:
                bonus = SAME_HEADING_BONUS * (a.heading == b.heading)
                ranked.append((-likeness - bonus, least, abs(i - j), i, j))
        taken = [i for *_, i, j in sorted(ranked) if self._take_one(i, j)]
        for i in taken:
            self._grow(i)

    def in_the_same_place(self) -> None:
        """What stands where another text stood replaces it, however little they share."""
        for olds, news in self._gaps():
            if len(olds) == len(news):
                for i, j in zip(olds, news, strict=True):
                    if self.old[i].block.is_heading == self.new[j].block.is_heading:
                        self._take_one(i, j)

    def _grow(self, i: int) -> None:
        """A sentence may have been split, or joined with its neighbour."""

        def likeness(match: Match) -> float:
            return fuzz.ratio(wording(self.old, match.old), wording(self.new, match.new))

        match = self._found[i]
        for _ in range(LARGEST_MERGE):
            wider = [Match(each, match.new) for each in _wider(match.old, self.free_old)]
            wider += [Match(match.old, each) for each in _wider(match.new, self.free_new)]
            best = max([match, *wider], key=likeness)
            if best is match:
                break
            match = self._found[i] = best
            self.free_old.difference_update(match.old)
            self.free_new.difference_update(match.new)

    def _sharing_rare_words(self) -> Iterator[tuple[int, int]]:
        """A few candidates for each unit, so that the search is not quadratic."""
        holders = defaultdict(list)
        for j in sorted(self.free_new):
            for word in set(self.new[j].key.lower().split()):
                holders[word].append(j)
        for i in sorted(self.free_old):
            checkpoint()
            words = sorted(holders.keys() & self.old[i].key.lower().split())
            rarest = sorted((holders[word] for word in words), key=len)[:RARE_WORDS]
            shared = Counter(j for each in rarest if len(each) <= MOST_HOLDERS for j in each)
            yield from ((i, j) for j, _ in shared.most_common(MOST_CANDIDATES))

    def _gaps(self) -> Iterator[tuple[range, range]]:
        """The free units of both versions that follow the same match, or lead up to it."""
        after = {0: 0} | {m.old.stop: m.new.stop for m in self._found.values()}
        before = {m.old.start: m.new.start for m in self._found.values()}
        before[len(self.old)] = len(self.new)
        by_start = {run.start: run for run in runs(self.free_new)}
        by_stop = {run.stop: run for run in by_start.values()}
        for olds in runs(self.free_old):
            checkpoint()
            if news := by_start.get(after[olds.start]) or by_stop.get(before[olds.stop]):
                yield olds, news

    def _take_one(self, i: int, j: int) -> bool:
        return self._take(range(i, i + 1), range(j, j + 1))

    def _take(self, olds: range, news: range) -> bool:
        if not (self.free_old.issuperset(olds) and self.free_new.issuperset(news)):
            return False
        self.free_old.difference_update(olds)
        self.free_new.difference_update(news)
        self._found[olds.start] = Match(olds, news)
        return True


def wording(units: list[Unit], places: range) -> str:
    return " ".join(units[place].key for place in places)


def runs(places: set[int]) -> list[range]:
    starts = sorted(place for place in places if place - 1 not in places)
    stops = sorted(place + 1 for place in places if place + 1 not in places)
    return list(map(range, starts, stops))


def _wider(places: range, free: set[int]) -> Iterator[range]:
    if places.start - 1 in free:
        yield range(places.start - 1, places.stop)
    if places.stop in free:
        yield range(places.start, places.stop + 1)


def _words_and_cuts(units: list[Unit], places: range) -> tuple[list[str], dict[int, int]]:
    """A cut leads from a word's place to the unit that begins there."""
    places = places[:LARGEST_FULL_SEARCH]
    words = [[word for word in units[at].key.split() if word != "."] for at in places]
    starts = accumulate(map(len, words), initial=0)
    cuts = {start: place for place, start in enumerate(starts, places.start)}
    return [word for each in words for word in each], cuts


def _common(a: Sequence[Hashable], b: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """With the hint, the cost is the length times the number of edits."""
    numbers: dict[Hashable, int] = {}
    coded = [[numbers.setdefault(each, len(numbers)) for each in side] for side in (a, b)]
    for step in Levenshtein.opcodes(coded[0], coded[1], score_hint=64):
        if step.tag == "equal":
            yield from enumerate(range(step.dest_start, step.dest_end), step.src_start)
