"""Groups the duplicates in a list of texts, or of rows with several texts.

The texts are taken in order. Each one joins the group of an earlier text that is kept, if the judge
calls the two duplicates, and is otherwise kept itself. Only a few similar texts are ever judged.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from more_itertools import chunked

from samesense.analysis.english import is_foreign
from samesense.core.context import Stage
from samesense.core.messages import Message
from samesense.core.options import check_min_probability
from samesense.core.serialising import Serialisable, Share, as_object
from samesense.core.wording import listed
from samesense.engine import Pair
from samesense.jobs import search
from samesense.jobs.context import JobContext
from samesense.jobs.dedupe.candidates import (
    LOWEST_SIMILARITY,
    CandidateIndex,
    Candidates,
    SimilarText,
)
from samesense.jobs.dedupe.table import Decisions, Row, Table
from samesense.judge.policy import Decision, should_act
from samesense.judge.policy.cells import EQUAL
from samesense.judge.profile import Profile

BLOCK = 2_048  # texts that are embedded, searched and judged together
TEXTS_PER_BATCH, PAIRS_PER_BATCH = 256, 96
# What a text's first, second and third candidate need in order to be judged. Lower-ranked
# candidates are skipped unless they are close: they are rarely the duplicate.
SIMILARITY_BY_RANK = (LOWEST_SIMILARITY, 0.75, 0.8)


@as_object
class Duplicate(NamedTuple):
    """A text that repeats the one that its group keeps."""

    index: int  # type: ignore[assignment]  # the public name hides tuple.index
    probability: Share


@as_object
class PossibleDuplicate(NamedTuple):
    """A text that is kept, though it may be a duplicate of an earlier one that is kept."""

    index: int  # type: ignore[assignment]
    of: int
    probability: Share


@dataclass(frozen=True)
class DuplicateGroup(Serialisable):
    """A text to keep, and its duplicates. Each repeats that text, so a group is never a chain."""

    keep: int
    duplicates: tuple[Duplicate, ...]


@dataclass(frozen=True)
class DuplicatesSummary(Serialisable):
    """A list's duplicates, by their indexes. `/duplicates` answers with this."""

    groups: tuple[DuplicateGroup, ...]
    """Those that are sure, or reach `min_probability`."""
    possible: tuple[PossibleDuplicate, ...]
    """Kept, but worth a look."""
    warnings: tuple[str, ...]


class Duplicates(list[DuplicateGroup]):
    """A list of the groups, which also has the possible duplicates and the warnings."""

    possible: tuple[PossibleDuplicate, ...] = ()
    not_english: tuple[int, ...] = ()  # the indexes of such texts

    @property
    def warnings(self) -> tuple[str, ...]:
        """Names the texts that do not look like English, by their indexes."""
        where = listed([f"texts[{index}]" for index in self.not_english])
        return (Message("not_english_in_search").at(where),) if where else ()

    def summary(self) -> DuplicatesSummary:
        """The groups, the possible duplicates and the warnings as one object."""
        return DuplicatesSummary(tuple(self), self.possible, self.warnings)

    def to_dict(self) -> dict[str, Any]:
        """The answer of `/duplicates`."""
        return self.summary().to_dict()


def find_groups(
    texts: Sequence[str] | Sequence[Row],
    profile: Profile,
    context: JobContext,
    min_probability: float | None = None,
    known: int = 0,
) -> Duplicates:
    """Groups the sure duplicates or, with `min_probability`, those that reach it.

    With `known`, the first so many texts are another list. They are all kept, and each later text
    is looked up among them only.
    """
    check_min_probability(min_probability)
    context.begin(Stage.COMPARING, len(texts))
    grouper = _Grouper(Table(texts), profile, context, min_probability, known)
    for start in range(0, len(texts), BLOCK):
        grouper.add(range(start, min(start + BLOCK, len(texts))))
    members = defaultdict(list)
    for index, (kept, probability) in sorted(grouper.duplicates.items()):
        members[kept].append(Duplicate(index, probability))
    groups = Duplicates(DuplicateGroup(kept, tuple(members[kept])) for kept in sorted(members))
    groups.possible = tuple(
        PossibleDuplicate(index, kept, probability)
        for index, (kept, probability) in sorted(grouper.possible.items())
    )
    groups.not_english = tuple(sorted(grouper.not_english))
    return groups


class _Original(NamedTuple):
    """The kept text that another one repeats, or may repeat."""

    kept: int
    probability: float


class _Grouper:
    """Decides on the texts, a block at a time. It names each text by its index."""

    def __init__(
        self,
        table: Table,
        profile: Profile,
        context: JobContext,
        min_probability: float | None,
        known: int,
    ) -> None:
        self._table, self._profile, self._context = table, profile, context
        self._min_probability, self._known = min_probability, known
        self._index = CandidateIndex(len(table.rows))
        self._first_copy: dict[Row, int] = {}
        # For a kept row, those that have joined it and fill one of its blank cells.
        self._fillers: dict[int, set[int]] = defaultdict(set)
        self._done = 0  # for the progress
        self.duplicates: dict[int, _Original] = {}
        self.possible: dict[int, _Original] = {}
        self.not_english: set[int] = set()

    def add(self, block: range) -> None:
        """Decides on the next texts. Of identical ones, only the first is embedded and judged."""
        rows = self._table.rows
        first_copies = {
            index: self._first_copy.setdefault(tuple(map(str.strip, rows[index])), index)
            for index in block
            if any(rows[index])
        }
        new = [index for index, first in first_copies.items() if first == index]
        self.not_english.update(index for index in new if any(map(is_foreign, rows[index])))
        self._judge(self._candidates(new))
        for index, first in first_copies.items():
            if first != index:
                self._add_copy(index, first)
        self._done = block.stop
        self._context.advance(self._done)

    def _candidates(self, indexes: list[int]) -> Candidates:
        cells = list(dict.fromkeys(cell for i in indexes for cell in self._table.rows[i] if cell))
        embedded = dict(zip(cells, self._run(search.embed, cells, TEXTS_PER_BATCH), strict=True))
        entries = {index: self._table.entry(index, embedded) for index in indexes}
        if not self._known:
            return self._index.look_up_and_add(entries)
        self._index.add({i: entry for i, entry in entries.items() if i < self._known})
        return self._index.look_up({i: entry for i, entry in entries.items() if i >= self._known})

    def _add_copy(self, index: int, first: int) -> None:
        """Decides on a text that is identical to an earlier one."""
        if first in self.not_english:
            self.not_english.add(index)
        is_across_lists = first < self._known <= index
        if first in self.duplicates:
            self.duplicates[index] = self.duplicates[first]
        elif is_across_lists or not self._known:
            self.duplicates[index] = _Original(first, EQUAL.probability)
        elif first in self.possible:
            self.possible[index] = self.possible[first]

    def _judge(self, candidates: Candidates) -> None:
        """Decides on each text, in rounds that each send the judge one large set of pairs.

        A decision can change which texts are kept, and so the candidates of later texts. Therefore
        each round decides on all of them again, until no further pair needs to be judged.
        """
        decisions: dict[Pair, Decision] = {}
        while True:
            wanted: dict[Pair, int] = {}  # with the first text that needs each
            for index, similar in candidates.items():
                if pair := self._decide(index, similar, decisions):
                    wanted.setdefault(pair, index)
            if not wanted:
                return
            judged = self._run(self._table.judge, list(wanted), PAIRS_PER_BATCH)
            for (pair, index), decision in zip(wanted.items(), judged, strict=True):
                decisions[pair] = decision
                self._done = max(self._done, index - 1)  # the first round is most of the work

    def _decide(self, index: int, similar: list[SimilarText], decisions: Decisions) -> Pair | None:
        """Decides on a text as far as `decisions` allows, and returns the pair to judge next."""
        if before := self.duplicates.pop(index, None):
            self._fillers.get(before.kept, set()).discard(index)
        self.possible.pop(index, None)
        groups: dict[int, float] = {}  # by the kept text: the similarity of its closest member
        for other, similarity in similar:
            kept = self.duplicates[other].kept if other in self.duplicates else other
            groups.setdefault(kept, similarity)
        for (kept, similarity), lowest in zip(groups.items(), SIMILARITY_BY_RANK, strict=False):
            if similarity < lowest:
                break
            decision = self._table.decide(kept, index, decisions)
            if not isinstance(decision, Decision):
                return decision
            if should_act(decision, self._min_probability):
                conflict = self._conflict_in_group(kept, index, decisions)
                if isinstance(conflict, tuple):
                    return conflict
                if not conflict:
                    self._join(kept, index, decision.probability)
                    break
            if decision.same:
                self.possible.setdefault(index, _Original(kept, decision.probability))
        return None

    def _conflict_in_group(self, kept: int, index: int, decisions: Decisions) -> bool | Pair:
        """Whether only a blank cell of the kept row would link this row with an earlier member."""
        members = sorted(member for member in self._fillers.get(kept, ()) if member < index)
        found = (self._table.conflict(kept, member, index, decisions) for member in members)
        return next(filter(None, found), False)

    def _join(self, kept: int, index: int, probability: float) -> None:
        self.duplicates[index] = _Original(kept, probability)
        self.possible.pop(index, None)
        if self._table.fills_blank(kept, index):
            self._fillers[kept].add(index)

    def _run(self, work: Callable[..., list[Any]], items: list[Any], size: int) -> Iterator[Any]:
        """Yields each item's result, and reports the progress after each batch."""
        batches = chunked(items, size)
        for results in self._context.map(partial(work, profile=self._profile), batches):
            yield from results
            self._context.advance(self._done)
