"""Sheets of texts as the search for duplicates takes them, and what it adds to their rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from samesense.engine import Comparer
from samesense.files.output import Values
from samesense.files.sheet import no_rows
from samesense.files.texts import TextRow
from samesense.jobs.duplicates import Group


@dataclass
class TextList:
    texts: list[str] = field(default_factory=list)  # a bad row's is blank, and so has no duplicate
    lines: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, rows: Iterable[TextRow], engine: Comparer) -> "TextList":
        found = cls()
        for row in rows:
            if problem := row.problem or engine.text_problem(row.text, "The text"):
                found.problems.append(f"line {row.line}: {problem}")
            found.texts.append("" if problem else row.text)
            found.lines.append(row.line)
        if not found.texts:
            raise no_rows("texts")
        return found


class Search:
    """Within one list or, given another, for the texts that the other already has."""

    def __init__(self, own: TextList, other: TextList | None = None) -> None:
        self.columns = ("group", "keep", "probability") + ("duplicate_of",) * bool(other)
        other = other or TextList()
        self.texts, self.lines = other.texts + own.texts, other.lines + own.lines
        self.known = len(other.texts)

    def values(self, groups: Sequence[Group]) -> Iterator[Values]:
        """For each row of the own list."""
        marks: dict[int, Values] = {}
        for number, group in enumerate(groups, 1):
            marks[group.keep] = {"group": number, "keep": True}
            shared = {"group": number, "keep": False, "duplicate_of": self.texts[group.keep]}
            marks |= {index: shared | {"probability": chance} for index, chance in group.duplicates}
        return (marks.get(place, {"keep": True}) for place in range(self.known, len(self.texts)))
