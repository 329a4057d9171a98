"""Finds the pairs that stand in a set we report on, so that no recipe fits on them."""

from collections.abc import Iterator
from pathlib import Path

# Tab-separated test files, with the column of the first of their two texts.
TABLES = {
    "stsb/sts-test.csv": 5,
    "sts2012/test/STS.input.*.txt": 0,
    "sick/SICK_test_annotated.txt": 1,
}


def pair_key(a: str, b: str) -> tuple[str, str]:
    """A key that is equal for two pairs that differ only in order, case and punctuation."""
    first, second = sorted("".join(filter(str.isalnum, text.lower())) for text in (a, b))
    return first, second


def reported_keys(data: Path) -> set[tuple[str, str]]:
    """The keys of the STS-B, SemEval-2012, SICK and SemEval-2016 Task 2 test pairs."""
    return {pair_key(a, b) for a, b in _reported_pairs(data)}


def _reported_pairs(data: Path) -> Iterator[tuple[str, str]]:
    for pattern, column in TABLES.items():
        for path in _files(data, pattern):
            for line in filter(None, _lines(path)):
                a, b = line.split("\t")[column : column + 2]
                yield a, b
    for path in _files(data, "ists/test/*.sent1.txt"):
        other = path.with_name(path.name.replace(".sent1.", ".sent2."))
        yield from zip(_lines(path), _lines(other), strict=True)


def _files(data: Path, pattern: str) -> list[Path]:
    if paths := sorted(data.glob(pattern)):
        return paths
    raise FileNotFoundError(f"{data / pattern} is missing, so its pairs cannot be kept out.")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")
