"""SemEval's files: `STS.input.X.txt`, `STS.gs.X.txt` and `STS.output.X.txt`, matched by line."""

from collections.abc import Iterator
from pathlib import Path

from samesense.files.decoding import TextFile
from samesense.tables.records import Record

INPUT, GOLD, OUTPUT = "STS.input.", "STS.gs.", "STS.output."
WITH_SOURCES = 4  # from 2016 on, a line also names where its two texts came from


def has_role(name: str, role: str) -> bool:
    return name.lower().startswith(role.lower())


def dataset_name(path: Path) -> str:
    return path.name.split(".", 2)[2].removesuffix(".txt")


def files_in(folder: Path, role: str) -> dict[str, Path]:
    paths = sorted(path for path in folder.iterdir() if has_role(path.name, role))
    return {dataset_name(path): path for path in paths}


def pair_records(text: TextFile) -> Iterator[Record]:
    """Unlike in other formats, an empty line counts, since the other files have a line for it."""
    last = 0
    for number, line in text.lines():
        if line.strip():
            for empty in range(last + 1, number):
                yield Record(empty, [], "the line is empty. Remove it here and in the gold file.")
            cells: list[object] = list(line.rstrip("\n").split("\t"))
            yield Record(number, cells[:2] if len(cells) == WITH_SOURCES else cells)
            last = number


def first_fields(path: Path) -> list[str]:
    """Each line's score, without the confidence that may follow it or the file's empty end."""
    with path.open("rb") as file:
        fields = ["".join(line.split()[:1]) for _, line in TextFile(file).lines()]
    while fields and not fields[-1]:
        fields.pop()
    return fields
