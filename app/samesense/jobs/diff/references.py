"""Follows cross-references such as "clause 4.2(b)" to the text that they point at.

An address is the number in a reference. All patterns here are matched in a unit's key, which has
a space between all tokens: "clause 4.2 ( b )".
"""

import re
from collections import defaultdict
from typing import NamedTuple

from samesense.documents.document import BULLET
from samesense.documents.labels import label_stem
from samesense.jobs.diff.structure import CLAUSE_NUMBER
from samesense.jobs.diff.units import TextUnit
from samesense.jobs.diff.versions import Version, Versions

SUBCLAUSE = r"\( \w{1,4} \)"  # ( b )
CAPITALS = r"\b(?:[IVX]+|[A-Z])\b"  # IV, B
ADDRESS = re.compile(f"(?:{CLAUSE_NUMBER.pattern}|{CAPITALS}|{SUBCLAUSE})(?: {SUBCLAUSE})*")
ADDRESS_LIST = f"(?>{ADDRESS.pattern}(?: (?:,|and|or|to|through|-) {ADDRESS.pattern})*)"
CLAUSE_WORD = "(?:sub)?(?:section|clause|paragraph)|para|article|chapter|part|rule|condition|term"
BEFORE_ADDRESS = "|".join(
    [
        rf"\b(?:{CLAUSE_WORD}|(?P<item>step|item|point))s?",  # "clauses 4 and 5", "step 2"
        "§",
        r"\b(?:see|under|in|to|with|of)(?= \d+\.\d+(?: [,.;)(]|$| above| below))",  # "in 4.2 above"
        r"\bsee",
        r"\b(?:under|in)(?= \( [a-z] \))",  # "under ( b )"
    ]
)
OF_ANOTHER_DOCUMENT = r" of (?!th[ie]se?\b)"  # "section 5 of the Act", but not "of this policy"
REFERENCE = re.compile(
    f"(?i:{BEFORE_ADDRESS}) (?P<addresses>{ADDRESS_LIST})(?!{OF_ANOTHER_DOCUMENT})"
)


class FollowedReferences(NamedTuple):
    """What became of the cross-references of one text."""

    old_key: str  # with the new number of each reference that still points at the same text
    redirected: list[str]  # the addresses in the new text that point at other text than before


class CrossReferences:
    """Compares the cross-references of two versions by what they point at."""

    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._old, self._new = _AddressBook(versions.old), _AddressBook(versions.new)

    def follow(
        self, old_key: str, new_key: str, old_unit: TextUnit, new_unit: TextUnit
    ) -> FollowedReferences:
        """Compares the references of two matching texts. The units say where the texts stand."""
        olds, news = _addresses_in(old_key), _addresses_in(new_key)
        if len(olds) != len(news):
            return FollowedReferences(old_key, [])
        updated, redirected, end = [], [], 0
        for (old_address, is_item), (new_address, _) in zip(olds, news, strict=True):
            old_block, old_rest = self._old.resolve(old_address[0], old_unit, is_item)
            new_block, new_rest = self._new.resolve(new_address[0], new_unit, is_item)
            if old_block is None:
                continue
            if new_block is not None and self._versions.correspond(old_block, new_block):
                if old_rest == new_rest:
                    updated += [old_key[end : old_address.start()], new_address[0]]
                    end = old_address.end()
            elif self._is_redirected(old_block, new_block):
                redirected.append(new_address[0].replace(" ", ""))
        return FollowedReferences("".join(updated) + old_key[end:], redirected)

    def _is_redirected(self, old_block: int, new_block: int | None) -> bool:
        """Whether a reference really left its target, or the new target is only hard to find."""
        partners = self._versions.old.partners.get(old_block, ())
        addresses_now = [self._new.address_of.get(block) for block in partners]
        if partners and all(address is None for address in addresses_now):
            return False  # the new version has lost its numbers, as some formats do
        return new_block is not None or self._old.address_of[old_block] not in addresses_now


def _addresses_in(key: str) -> list[tuple[re.Match[str], bool]]:
    """Each address that a text refers to, and whether it names an item of a list."""
    return [
        (address, bool(reference["item"]))
        for reference in REFERENCE.finditer(key)
        for address in ADDRESS.finditer(key, *reference.span("addresses"))
    ]


class _AddressBook:
    """The full address of each numbered block of one version, such as "4.2 ( b )"."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self.address_of: dict[int, str] = {}
        self._headings: dict[str, int] = {}
        # By address and heading. The heading None gives the first in the whole document.
        self._clauses: dict[tuple[str, str | None], int] = {}
        self._items: dict[tuple[str, str | None], int] = {}
        self._subclauses: dict[int | None, dict[str, int]] = defaultdict(dict)  # by parent
        heading = None
        for unit in version.units:
            block, index = unit.block, unit.block_index
            if block.is_heading:
                heading = index
            if block.label in ("", BULLET) or index in self.address_of:
                continue
            parent = version.parents[index]
            address = self._add(block.label, index, heading if parent is None else parent)
            if block.is_heading:
                self._headings.setdefault(address, index)
                continue
            table = self._items if block.is_item and address.isdigit() else self._clauses
            table.setdefault((address, unit.heading), index)
            table.setdefault((address, None), index)

    def _add(self, label: str, index: int, parent: int | None) -> str:
        """Records a block's address, and returns it. A subclause's begins with its parent's."""
        stem = label_stem(label.split()[-1])
        if label.startswith("(") or stem.islower():
            self._subclauses[self._version.parents[index]].setdefault(f"( {stem} )", index)
            above = "" if parent is None else self.address_of.get(parent, "")
            address = f"{above} ( {stem} )".strip()
        else:
            number = CLAUSE_NUMBER.search(label)
            address = number[0] if number else stem
        self.address_of[index] = address
        return address

    def resolve(self, address: str, unit: TextUnit, is_item: bool) -> tuple[int | None, str]:
        """The block that an address in this unit names, and what is left of the address.

        If "4.2 ( b )" is no block of its own, that gives the block of 4.2, and " ( b )".
        """
        if address.startswith("("):  # "( b )" alone is the nearest, from this block outwards
            block: int | None = unit.block_index
            while block is not None and address not in self._subclauses[block]:
                block = self._version.parents[block]
            return self._subclauses[block].get(address), ""
        known = address
        while (block := self._find(known, unit.heading, is_item)) is None and "(" in known:
            known = known.rpartition(" (")[0]
        return block, address.removeprefix(known)

    def _find(self, address: str, heading: str, is_item: bool) -> int | None:
        """Numbers may start again under each heading, so one under the same heading comes first."""
        near, anywhere = (address, heading), (address, None)
        as_heading = self._headings.get(address)
        near_clause, any_clause = self._clauses.get(near), self._clauses.get(anywhere)
        near_item, any_item = self._items.get(near), self._items.get(anywhere)
        if is_item:
            ranked = near_item, any_item, near_clause, as_heading, any_clause
        else:
            ranked = as_heading, near_clause, any_clause, near_item, any_item
        return next((block for block in ranked if block is not None), None)
