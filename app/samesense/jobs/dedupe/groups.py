"""The groups of duplicates in a list."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from more_itertools import chunked
from usearch.index import Index

from samesense.analysis.english import is_foreign
from samesense.analysis.folding import is_blank
from samesense.core.context import Stage
from samesense.core.messages import Message
from samesense.core.options import check_min_probability
from samesense.core.serialising import Serialisable, Share, as_object
from samesense.core.wording import listed
from samesense.engine import Pair
from samesense.jobs import search
from samesense.jobs.context import JobContext
from samesense.jobs.search import COMMON_FROM, LOWEST_SIMILARITY, NEAREST, WIDTH, Entry
from samesense.judge.policy import Decision, should_act
from samesense.judge.profile import Profile

BLOCK = 2_048  # texts that are embedded, searched and judged together
TEXTS_PER_BATCH, PAIRS_PER_BATCH = 256, 96
# The best candidate is always judged. It is seldom wrong where a weaker one would be right.
SIMILARITY_OF_RANK = (LOWEST_SIMILARITY, 0.75, 0.8)
IDENTICAL = Decision(same=True, probability=0.9999, sure=True)


@as_object
class Duplicate(NamedTuple):
    """A text that repeats the one that its group keeps."""

    index: int  # type: ignore[assignment]  # the contract's name hides tuple.index
    probability: Share


@as_object
class Possible(NamedTuple):
    """A text that is kept, though it may be a duplicate of an earlier one that is kept."""

    index: int  # type: ignore[assignment]
    of: int
    probability: Share


@dataclass(frozen=True)
class Group(Serialisable):
    """Each duplicate is a duplicate of the text that is kept, so a group is never a chain."""

    keep: int
    duplicates: tuple[Duplicate, ...]


@dataclass(frozen=True)
class DuplicatesSummary(Serialisable):
    """A list's duplicates, by their indexes. `/duplicates` answers with this."""

    groups: tuple[Group, ...]
    """Those that are sure, or reach `min_probability`."""
    possible: tuple[Possible, ...]
    """Kept, but worth a look."""
    warnings: tuple[str, ...]


class Duplicates(list[Group]):
    """The groups, and beside them what a person should look at."""

    possible: tuple[Possible, ...] = ()
    not_english: tuple[int, ...] = ()  # the indexes of such texts

    @property
    def warnings(self) -> tuple[str, ...]:
        """In words, naming the texts by their indexes."""
        where = listed([f"texts[{index}]" for index in self.not_english])
        return (Message("not_english_in_search").at(where),) if where else ()

    def summary(self) -> DuplicatesSummary:
        """The same as one object."""
        return DuplicatesSummary(tuple(self), self.possible, self.warnings)

    def to_dict(self) -> dict[str, Any]:
        """The answer of `/duplicates`."""
        return self.summary().to_dict()


def find_groups(
    texts: Sequence[str],
    profile: Profile,
    context: JobContext,
    min_probability: float | None = None,
    known: int = 0,
) -> Duplicates:
    """Groups the sure duplicates or, with `min_probability`, those that reach it.

    With `known`, only the texts after so many are looked up, and only among those first ones.
    """
    check_min_probability(min_probability)
    context.begin(Stage.COMPARING, len(texts))
    finder = _Finder(texts, profile, context, min_probability, known)
    for first in range(0, len(texts), BLOCK):
        finder.add(range(first, min(first + BLOCK, len(texts))))
    members = defaultdict(list)
    for index, (keep, decision) in sorted(finder.found.items()):
        members[keep].append(Duplicate(index, decision.probability))
    found = Duplicates(Group(keep, tuple(members[keep])) for keep in sorted(members))
    found.possible = tuple(
        Possible(index, other, decision.probability)
        for index, (other, decision) in sorted(finder.possible.items())
    )
    found.not_english = tuple(sorted(finder.not_english))
    return found


class _Finder:
    """Goes through the texts in order. Each joins an earlier text that is kept, or is kept."""

    def __init__(
        self,
        texts: Sequence[str],
        profile: Profile,
        context: JobContext,
        min_probability: float | None,
        known: int,
    ) -> None:
        self._texts, self._profile, self._context = texts, profile, context
        self._known, self._done = known, 0
        self._min_probability = min_probability
        self.found: dict[int, tuple[int, Decision]] = {}  # for a duplicate, the text that is kept
        self.possible: dict[int, tuple[int, Decision]] = {}  # likewise, for a yes not acted on
        self.not_english: set[int] = set()
        self._first_copy: dict[str, int] = {}
        self._vectors = np.zeros((len(texts), WIDTH), np.int8)
        self._codes = np.zeros(len(texts), np.int64)
        self._index = Index(ndim=WIDTH, metric="cos", dtype="i8", expansion_add=64)
        self._with_key: dict[int, tuple[int, ...]] = {}

    def add(self, block: range) -> None:
        firsts = {
            place: self._first_copy.setdefault(self._texts[place].strip(), place)
            for place in block
            if not is_blank(self._texts[place])
        }
        new = [place for place, first in firsts.items() if first == place]
        self.not_english.update(place for place in new if is_foreign(self._texts[place]))
        embedded = self._run(search.embed, [self._texts[place] for place in new], TEXTS_PER_BATCH)
        entries: dict[int, Entry] = dict(zip(new, embedded, strict=True))
        for place, entry in entries.items():
            self._vectors[place], self._codes[place] = entry.vector, entry.codes
        if self._known:  # each text of the other list is kept, and none of ours is a candidate
            self._remember([place for place in new if place < self._known])
        self._settle(dict(self._candidates(entries)), block)
        if not self._known:
            self._remember(new)
        for place, first in firsts.items():
            if first in self.not_english:
                self.not_english.add(place)
            if first in self.found:
                self.found[place] = self.found[first]
            elif first < place and (not self._known or first < self._known <= place):
                self.found[place] = first, IDENTICAL
            elif first in self.possible:
                self.possible[place] = self.possible[first]
        self._done = block.stop
        self._context.advance(self._done)

    def _remember(self, places: list[int]) -> None:
        if places:  # with one thread, the same texts always give the same index
            self._index.add(np.array(places), self._vectors[places], threads=1)

    def _candidates(
        self, entries: dict[int, Entry]
    ) -> Iterator[tuple[int, list[tuple[int, float]]]]:
        """For each text the earlier ones that are like it, likest first."""
        places = np.array(list(entries), np.int64)
        vectors = self._vectors[places].astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        for row, (place, entry) in enumerate(entries.items()):
            sharing = [self._with_key.get(key, ()) for key in entry.keys]
            if not self._known or place < self._known:
                for key, earlier in zip(entry.keys, sharing, strict=True):
                    self._with_key[key] = (*earlier, place)[:COMMON_FROM]
            if place < self._known:
                continue
            by_key = {other for others in sharing if len(others) < COMMON_FROM for other in others}
            near = set(by_key)
            if len(self._index):
                near.update(self._index.search(entry.vector, NEAREST, threads=1).keys.tolist())
            if not self._known:  # the texts of this block are not in the index yet
                near.update(
                    places[np.argsort(-(vectors[:row] @ vectors[row]))[: 3 * NEAREST]].tolist()
                )
            if others := sorted(near):
                shared = [other in by_key for other in others]
                alike = search.likeness(entry, self._vectors[others], self._codes[others], shared)
                ranked = sorted(zip(others, alike.tolist(), strict=True), key=lambda each: -each[1])
                yield place, [each for each in ranked if each[1] >= LOWEST_SIMILARITY]

    def _settle(self, candidates: dict[int, list[tuple[int, float]]], block: range) -> None:
        """In rounds, since one answer decides whether a text is still a candidate for the next."""
        answers: dict[tuple[int, int], Decision] = {}
        while True:
            wanted = []
            for place, ranked in candidates.items():
                self.found.pop(place, None)
                self.possible.pop(place, None)
                kept: dict[int, float] = {}  # a group ranks by its likest member
                for other, alike in ranked:
                    kept.setdefault(self.found[other][0] if other in self.found else other, alike)
                for (other, alike), lowest in zip(kept.items(), SIMILARITY_OF_RANK, strict=False):
                    if alike < lowest:
                        break
                    if (other, place) not in answers:
                        wanted.append((other, place))
                        break
                    decision = answers[other, place]
                    if should_act(decision, self._min_probability):
                        self.found[place] = other, decision
                        self.possible.pop(place, None)
                        break
                    if decision.same:
                        self.possible.setdefault(place, (other, decision))
            if not wanted:
                return
            pairs: list[Pair] = [(self._texts[x], self._texts[y]) for x, y in wanted]
            decisions = self._run(search.judge_unless_vetoed, pairs, PAIRS_PER_BATCH)
            for count, (pair, decision) in enumerate(zip(wanted, decisions, strict=True)):
                answers[pair] = decision
                if len(answers) == count + 1:  # the first round is most of the work
                    self._done = max(block.start, pair[1] - 1)

    def _run(self, work: Callable[..., list[Any]], items: list[Any], size: int) -> Iterator[Any]:
        for results in self._context.map(
            partial(work, profile=self._profile), chunked(items, size)
        ):
            yield from results
            self._context.advance(self._done)
