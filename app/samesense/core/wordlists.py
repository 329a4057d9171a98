"""Reads the word lists that ship in the package, and locates its trained weights."""

import hashlib
from functools import cache
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
WEIGHTS = Path(__file__).parents[1] / "weights"


def short_hash(*files: Path) -> str:
    """A short hash of the files' contents, for a result's signature."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:7]


@cache
def rows(name: str) -> tuple[tuple[str, ...], ...]:
    """The comma-separated rows of `data/<name>.txt`, without its `#` comment lines."""
    lines = (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(
        tuple(cell.strip() for cell in line.split(",") if cell.strip())
        for line in lines
        if line.strip() and not line.startswith("#")
    )


@cache
def words(name: str) -> frozenset[str]:
    """Every entry of `data/<name>.txt`."""
    return frozenset(cell for row in rows(name) for cell in row)


@cache
def labelled(name: str) -> dict[str, str]:
    """Each entry of a list whose rows open with a label, mapped to that label."""
    return {entry: row[0] for row in rows(name) for entry in row[1:]}


@cache
def facing(name: str) -> dict[str, frozenset[str]]:
    """Each entry of a list of `left, left | right, right` rows, mapped to those across the bar."""
    across: dict[str, frozenset[str]] = {}
    for row in rows(name):
        left, right = (
            [entry.strip() for entry in side.split(",")] for side in ",".join(row).split("|")
        )
        for own, other in ((left, right), (right, left)):
            for entry in own:
                across[entry] = across.get(entry, frozenset()).union(other)
    return across


@cache
def lists_revision() -> str:
    """A short hash of every word list."""
    return short_hash(*sorted(DATA.rglob("*.txt")))
