"""Puts a person's corrections into a sheet that a job has written. It needs no model."""

import re
from collections.abc import Mapping

from samesense.core.context import Context
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables.options import ReadOptions
from samesense.tables.output import ADDED_PREFIX, TableOutput
from samesense.tables.records import Record, Values
from samesense.tables.rows import Rows
from samesense.tables.sheet import Sheet, SheetReader, open_sheet


def run(
    source: Source, changes: Mapping[int, Values], output: TableOutput, context: Context
) -> None:
    """Writes the sheet again. `changes` has the new cells of rows, by their index from 0."""
    wanted = {name for values in changes.values() for name in values}

    def count_names(names: list[str]) -> int:
        has_all = all(_column(names, name) is not None for name in wanted)
        return len(names) if has_all else 0

    def choose(sheet: Sheet) -> Rows[Record]:
        return Rows.of(source, sheet, "rows", {}, lambda record: record)

    rows = open_sheet(source, ReadOptions(), SheetReader("rows", count_names, choose))
    total = rows.count(context)
    columns = {}
    for name in wanted:
        if (column := _column(rows.names, name)) is None:
            raise InvalidInputError("no_column_to_correct", name=name)
        columns[name] = column
    if max(changes, default=0) >= total:
        raise InvalidInputError("no_row_to_correct", index=max(changes), rows=total)
    with output.open(rows.layout, (), total) as sink:
        for index, row in enumerate(context.track(rows)):
            cells = list(row.cells)
            for name, value in changes.get(index, {}).items():
                cells[columns[name]] = value
            sink.write(cells, {}, row.line)


def _column(names: list[str], name: str) -> int | None:
    """The last column of that name, since a job's columns follow the user's own."""
    pattern = re.compile(f"({ADDED_PREFIX})*{re.escape(name)}")
    return max((index for index, each in enumerate(names) if pattern.fullmatch(each)), default=None)
