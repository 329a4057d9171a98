"""Follows cross-references such as "clause 4.2(b)" to the text that they point at."""

import re
from collections import defaultdict
from typing import NamedTuple

from samesense.documents.document import BULLET
from samesense.jobs.diff.structure import NUMBER
from samesense.jobs.diff.units import Unit
from samesense.jobs.diff.versions import Version, Versions

# These are matched in a unit's key, where a space stands between all tokens.
SUBCLAUSE = r"\( \w{1,4} \)"
ADDRESS = re.compile(rf"(?:{NUMBER.pattern}|\b(?:[IVX]+|[A-Z])\b|{SUBCLAUSE})(?: {SUBCLAUSE})*")
REFERENCE = re.compile(
    r"(?i:\b(?:(?:sub)?(?:section|clause|paragraph)|para|article|chapter|part|rule|condition|term"
    r"|(?P<item>step|item|point))s?|§|\b(?:see|under|in|to|with|of)(?= \d+\.\d+(?: [,.;)(]|$"
    r"| above| below))|\bsee|\b(?:under|in)(?= \( [a-z] \)))"
    rf" (?P<addresses>(?>{ADDRESS.pattern}(?: (?:,|and|or|to|through|-) {ADDRESS.pattern})*))"
    r"(?! of (?!th[ie]se?\b))"  # "Section 5 of the Act" is in another document
)


class Followed(NamedTuple):
    key: str  # the old wording, with the references that follow their clauses brought up to date
    strays: list[str]  # the references of the new wording that point at other text


class References:
    """Compares the cross-references of two versions by what they point at."""

    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._old, self._new = _Addresses(versions.old), _Addresses(versions.new)

    def follow(self, old_key: str, new_key: str, old_unit: Unit, new_unit: Unit) -> Followed:
        """The keys are those of matching texts, and the units say where the texts stand."""
        olds, news = _references(old_key), _references(new_key)
        if len(olds) != len(news):
            return Followed(old_key, [])
        parts, strays, end = [], [], 0
        for (was, is_item), (now, _) in zip(olds, news, strict=True):
            i, old_rest = self._old.resolve(was[0], old_unit, is_item)
            j, new_rest = self._new.resolve(now[0], new_unit, is_item)
            if i is None:
                continue
            if j is not None and self._versions.correspond(i, j):
                if old_rest == new_rest:
                    parts += [old_key[end : was.start()], now[0]]
                    end = was.end()
            elif self._is_addressed(i) and not (j is None and self._keeps_address(i)):
                strays.append(now[0].replace(" ", ""))
        return Followed("".join(parts) + old_key[end:], strays)

    def _is_addressed(self, old_block: int) -> bool:
        """False where the new version has lost the numbers, as some formats do."""
        partners = self._versions.old.partners.get(old_block)
        return not partners or any(block in self._new.of_block for block in partners)

    def _keeps_address(self, old_block: int) -> bool:
        partners = self._versions.old.partners.get(old_block, ())
        return self._old.of_block[old_block] in map(self._new.of_block.get, partners)


def _references(key: str) -> list[tuple[re.Match[str], bool]]:
    """Each address, and whether it names an item of a list."""
    return [
        (address, bool(reference["item"]))
        for reference in REFERENCE.finditer(key)
        for address in ADDRESS.finditer(key, *reference.span("addresses"))
    ]


class _Addresses:
    """The full number of each clause of one version, such as "4.2 ( b )"."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self.of_block: dict[int, str] = {}
        self._headings: dict[str, int] = {}
        self._clauses: dict[tuple[str, str | None], int] = {}  # by address and heading
        self._items: dict[tuple[str, str | None], int] = {}
        self._children: dict[int | None, dict[str, int]] = defaultdict(dict)
        heading = None
        for unit in version.units:
            block, index = unit.block, unit.block_number
            heading = index if block.is_heading else heading
            if block.label in ("", BULLET) or index in self.of_block:
                continue
            parent = version.parents[index]
            address = self._add(block.label, index, heading if parent is None else parent)
            if block.is_heading:
                self._headings.setdefault(address, index)
                continue
            found = self._items if block.is_item and address.isdigit() else self._clauses
            found.setdefault((address, unit.heading), index)
            found.setdefault((address, None), index)

    def _add(self, label: str, index: int, parent: int | None) -> str:
        stem = label.split()[-1].strip("().")
        number = NUMBER.search(label)
        address = number[0] if number else stem
        if label.startswith("(") or stem.islower():
            self._children[self._version.parents[index]].setdefault(f"( {stem} )", index)
            above = "" if parent is None else self.of_block.get(parent, "")
            address = f"{above} ( {stem} )".strip()
        self.of_block[index] = address
        return address

    def resolve(self, address: str, unit: Unit, is_item: bool) -> tuple[int | None, str]:
        """The block that an address names, and the end of the address that named none."""
        if address.startswith("("):  # "(b)" alone is a child, a sibling or an uncle
            block: int | None = unit.block_number
            while block is not None and address not in self._children[block]:
                block = self._version.parents[block]
            return self._children[block].get(address), ""
        known = address
        while (block := self._find(known, unit.heading, is_item)) is None and "(" in known:
            known = known.rpartition(" (")[0]
        return block, address.removeprefix(known)

    def _find(self, address: str, heading: str, is_item: bool) -> int | None:
        """Numbers may start again under each heading, so the nearer clause is meant."""
        near, far = (address, heading), (address, None)
        clauses = [self._headings.get(address), self._clauses.get(near), self._clauses.get(far)]
        items = [self._items.get(near), self._items.get(far)]
        ranked = [*items, clauses[1], *clauses] if is_item else clauses + items
        return next((block for block in ranked if block is not None), None)
