"""Sheets of texts as the search for duplicates takes them, and what it adds to their rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from samesense.core.wording import listed
from samesense.engine import Comparer
from samesense.jobs.dedupe.groups import NOT_ENGLISH, Duplicates
from samesense.tables.output import Values
from samesense.tables.sheet import no_rows
from samesense.tables.texts import TextRow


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
        of_other = ("duplicate_of",) if other else ()
        self.columns = ("group", "keep", "probability", *of_other, "possible_duplicate_of")
        other = other or TextList()
        self.texts, self.lines = other.texts + own.texts, other.lines + own.lines
        self.known = len(other.texts)

    def values(self, found: Duplicates) -> Iterator[Values]:
        """For each row of the own list."""
        marks: dict[int, Values] = {}
        for number, group in enumerate(found, 1):
            marks[group.keep] = {"group": number, "keep": True}
            shared = {"group": number, "keep": False, "duplicate_of": self.texts[group.keep]}
            marks |= {index: shared | {"probability": chance} for index, chance in group.duplicates}
        for index, of, probability in found.possible:
            # By its text, which still finds the row once the sheet is sorted or filtered.
            possible = {"possible_duplicate_of": self.texts[of], "probability": probability}
            marks[index] = {**marks.get(index, {"keep": True}), **possible}
        return (marks.get(place, {"keep": True}) for place in range(self.known, len(self.texts)))

    def warnings(self, found: Duplicates, *, of_other: bool = False) -> list[str]:
        """About the texts of the own list, or of the other, named by their lines."""
        indexes = (index for index in found.not_english if (index < self.known) == of_other)
        where = listed([str(self.lines[index]) for index in indexes])
        return [f"line {where}: {NOT_ENGLISH}"] if where else []
