"""Two versions of a document, with what corresponds in them."""

from collections import defaultdict
from dataclasses import dataclass

from samesense.documents.document import Document, DocumentFormat
from samesense.errors import InvalidInputError
from samesense.jobs.diff.pairing import UnitMatch, match_units
from samesense.jobs.diff.structure import parents_of
from samesense.jobs.diff.units import TextUnit, units_of

MOST_UNITS = 200_000


@dataclass(frozen=True, slots=True)
class Version:
    """One version, cut into units. A block is named by its index in the document."""

    document: Document
    units: list[TextUnit]
    parents: list[int | None]  # for each block, the one that it stands under
    partners: dict[int, set[int]]  # for a block, those of the other version that share its text

    @property
    def format(self) -> DocumentFormat:
        """The kind of file that this version came from."""
        return self.document.format


@dataclass(frozen=True, slots=True)
class Versions:
    """Both versions, and the matches between their units in the old version's order."""

    old: Version
    new: Version
    matches: list[UnitMatch]

    def units(self, match: UnitMatch) -> tuple[list[TextUnit], list[TextUnit]]:
        """The old and the new units of a match."""
        return [self.old.units[i] for i in match.old], [self.new.units[j] for j in match.new]

    def first_units(self, match: UnitMatch) -> tuple[TextUnit, TextUnit]:
        """The first old and the first new unit of a match."""
        return self.old.units[match.old.start], self.new.units[match.new.start]

    def correspond(self, old_block: int, new_block: int) -> bool:
        """Whether some text of the old block is now in the new one."""
        return new_block in self.old.partners.get(old_block, ())


def pair_up(old: Document, new: Document) -> Versions:
    """Cuts both documents into units and matches them."""
    old_units, new_units = units_of(old, new), units_of(new, old)
    if max(len(old_units), len(new_units)) > MOST_UNITS:
        raise InvalidInputError("document_too_many_sentences", limit=MOST_UNITS)
    matches = match_units(old_units, new_units)
    old_partners, new_partners = defaultdict(set), defaultdict(set)
    for match in matches:
        # The two sides may have unequally many units, so walk through both in proportion.
        steps = max(len(match.old), len(match.new))
        for step in range(steps):
            i, j = (side[step * len(side) // steps] for side in match)
            old_block, new_block = old_units[i].block_index, new_units[j].block_index
            old_partners[old_block].add(new_block)
            new_partners[new_block].add(old_block)
    return Versions(
        Version(old, old_units, parents_of(old.blocks), dict(old_partners)),
        Version(new, new_units, parents_of(new.blocks), dict(new_partners)),
        matches,
    )
