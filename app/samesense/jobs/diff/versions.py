"""Two versions of a document, with what corresponds in them."""

from collections import defaultdict
from dataclasses import dataclass

from samesense.documents.document import Document, Format
from samesense.errors import InvalidInputError
from samesense.jobs.diff.pairing import Match, match_units
from samesense.jobs.diff.structure import parents_of
from samesense.jobs.diff.units import Unit, units_of

MOST_UNITS = 200_000


@dataclass(frozen=True, slots=True)
class Version:
    """Blocks are named by their index in the document."""

    document: Document
    units: list[Unit]
    parents: list[int | None]  # for each block, the one that it stands under
    partners: dict[int, set[int]]  # for a block, those of the other version that share its text

    @property
    def format(self) -> Format:
        return self.document.format


@dataclass(frozen=True, slots=True)
class Versions:
    old: Version
    new: Version
    matches: list[Match]

    def units(self, match: Match) -> tuple[list[Unit], list[Unit]]:
        """The old and the new units of a match."""
        return [self.old.units[i] for i in match.old], [self.new.units[j] for j in match.new]

    def correspond(self, old_block: int, new_block: int) -> bool:
        """Whether some text of the old block is now in the new one."""
        return new_block in self.old.partners.get(old_block, ())


def pair_up(old: Document, new: Document) -> Versions:
    """Cuts both documents into units and matches them."""
    a, b = units_of(old, new), units_of(new, old)
    if max(len(a), len(b)) > MOST_UNITS:
        raise InvalidInputError(
            f"A document has over {MOST_UNITS:,} sentences and rows. Compare it in parts."
        )
    matches = match_units(a, b)
    to_new, to_old = defaultdict(set), defaultdict(set)
    for match in matches:
        # Text that was cut otherwise keeps its order, so each unit goes with the one opposite.
        steps = max(len(match.old), len(match.new))
        for step in range(steps):
            i, j = (side[step * len(side) // steps] for side in match)
            to_new[a[i].block_number].add(b[j].block_number)
            to_old[b[j].block_number].add(a[i].block_number)
    return Versions(
        Version(old, a, parents_of(old.blocks), dict(to_new)),
        Version(new, b, parents_of(new.blocks), dict(to_old)),
        matches,
    )
