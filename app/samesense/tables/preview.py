"""A sheet's first rows and the columns that a job would take, even where it cannot tell which."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from samesense.errors import InvalidInputError
from samesense.tables import columns
from samesense.tables import label_column as labels
from samesense.tables.options import ReadOptions
from samesense.tables.sheet import MAX_UNPACKED_UPLOAD, Job, Rows, Sheet, is_workbook, open_sheet
from samesense.tables.workbook import open_sheets


@dataclass
class Preview:
    sheet: Sheet | None = None  # None if not even the rows can be told apart
    tabs: list[str] = field(default_factory=list)  # a workbook's visible sheets
    rows: Rows[Any] | None = None
    chosen: dict[str, list[str]] = field(default_factory=dict)
    problem: str | None = None  # what the job would be refused for

    def choose_labels(self, wanted: str | None, prefer_yes_no: bool) -> None:
        """A sheet without labels is no problem: it can still be scored."""
        if not (self.sheet and self.rows):
            return
        sheet, taken = self.sheet, self.rows.places
        try:
            if wanted:
                at = columns.find_column(sheet.names, wanted)
            elif labels.gold_candidates(sheet, taken, prefer_yes_no):
                at = labels.gold_column(sheet, taken, prefer_yes_no)
            else:
                return
            self.chosen["gold"] = [columns.handles(sheet.names)[at]]
        except InvalidInputError as error:
            self.problem = self.problem or str(error)


def preview(
    file: BinaryIO,
    name: str,
    options: ReadOptions,
    readers: Sequence[Callable[[], Rows[Any]]],
    max_rows: int,
    may_be_list: bool,
) -> Preview:
    """The first of `readers` is the job's own. The others ask less of the file."""
    found = Preview()
    with suppress(InvalidInputError):  # the readers meet the same fault, and report it
        if is_workbook(file):
            found.tabs = list(open_sheets(file, None, MAX_UNPACKED_UPLOAD))
    for read in readers:
        try:
            found.rows = rows = read()
        except InvalidInputError as error:
            found.problem = found.problem or str(error)
        else:
            found.sheet, found.chosen = rows.sheet, dict(rows.chosen)
            return found
    with suppress(InvalidInputError):
        any_columns: Job[Sheet] = Job("rows", lambda _: 0, lambda sheet: sheet, may_be_list)
        found.sheet = open_sheet(file, name, options, any_columns, max_rows)
    return found
