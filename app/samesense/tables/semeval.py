"""SemEval's files: `STS.input.X.txt`, `STS.gs.X.txt` and `STS.output.X.txt`, matched by line."""

from collections.abc import Iterator
from pathlib import Path

from samesense.core.messages import Message
from samesense.files.decoding import TextFile
from samesense.tables.records import Record

# A file's role is the start of its name.
INPUT, GOLD, OUTPUT = "STS.input.", "STS.gs.", "STS.output."
CELLS_WITH_SOURCES = 4  # from 2016 on, a line also names where its two texts came from


def has_role(name: str, role: str) -> bool:
    """Whether a file's name starts with `INPUT`, `GOLD` or `OUTPUT`, whichever `role` is."""
    return name.lower().startswith(role.lower())


def dataset_name(path: Path) -> str:
    """The X of `STS.input.X.txt`."""
    return path.name.split(".", 2)[2].removesuffix(".txt")


def files_in(folder: Path, role: str) -> dict[str, Path]:
    """The folder's files of one role, by their dataset's name."""
    paths = sorted(path for path in folder.iterdir() if has_role(path.name, role))
    return {dataset_name(path): path for path in paths}


def pair_records(text: TextFile) -> Iterator[Record]:
    """Yields an input file's pairs. An empty line is a bad row, as it would shift the labels."""
    last = 0
    for number, line in text.lines():
        if line.strip():
            for empty in range(last + 1, number):
                yield Record(empty, [], Message("semeval_line_is_empty"))
            cells: list[object] = list(line.rstrip("\n").split("\t"))
            yield Record(number, cells[:2] if len(cells) == CELLS_WITH_SOURCES else cells)
            last = number


def first_fields(path: Path) -> list[str]:
    """Each line's score, without any confidence after it. Empty lines at the end are left out."""
    with path.open("rb") as file:
        fields = ["".join(line.split()[:1]) for _, line in TextFile(file).lines()]
    while fields and not fields[-1]:
        fields.pop()
    return fields
