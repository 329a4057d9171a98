"""Word lists and trained weights that ship in the package."""

from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"
WEIGHTS = Path(__file__).parent / "weights"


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
    return frozenset(cell for row in rows(name) for cell in row)


@cache
def labelled(name: str) -> dict[str, str]:
    """Each entry of a list whose rows open with a label, mapped to that label."""
    return {entry: row[0] for row in rows(name) for entry in row[1:]}
