"""Scored rows as CSV, TSV, JSON Lines or a SemEval run."""

import csv
import json
from collections.abc import Callable
from typing import TextIO

from samesense.errors import SameSenseError
from samesense.files.gold import NUMBER
from samesense.files.options import OutputFormat
from samesense.files.records import cell_text
from samesense.files.table import Row
from samesense.result import Comparison
from samesense.wording import describe_differences

Writer = Callable[[Row, Comparison | SameSenseError], None]

ADDED = ("score", "verdict", "differences", "warnings", "error")
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def open_writer(stream: TextIO, names: list[str], output_format: OutputFormat) -> Writer:
    if output_format is OutputFormat.SEMEVAL:
        return _run_writer(stream)
    if output_format is OutputFormat.JSONL:
        return _json_writer(stream, names)
    if output_format is OutputFormat.EXCEL_CSV:
        stream.write("\ufeff")  # without it Excel takes UTF-8 for the local code page
    return _table_writer(stream, names, "\t" if output_format is OutputFormat.TSV else ",")


def as_text(cell: object) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    is_json = isinstance(cell, list | dict | bool)
    text = json.dumps(cell, ensure_ascii=False) if is_json else cell_text(cell)
    runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_STARTS)
    return f"'{text}" if runs and not NUMBER.fullmatch(text.lower()) else text


def _table_writer(stream: TextIO, names: list[str], delimiter: str) -> Writer:
    def write_cells(cells: list[object]) -> None:
        texts = [as_text(cell) for cell in cells]
        # Where the separator is a semicolon, a spreadsheet would start a new cell at one.
        risky = any(mark in text for text in texts for mark in ";\t\r")
        (quote_all if risky else plain).writerow(texts)

    def write(row: Row, outcome: Comparison | SameSenseError) -> None:
        added: list[object] = [None, None, None, None, str(outcome)]
        if isinstance(outcome, Comparison):
            differences, warnings = describe_differences(outcome), " ".join(outcome.warnings)
            added = [outcome.score, outcome.verdict, differences, warnings, None]
        write_cells(_fitted(row.cells, len(names)) + added)

    plain = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    quote_all = csv.writer(stream, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL)
    write_cells([*names, *_added_names(names)])
    return write


def _json_writer(stream: TextIO, names: list[str]) -> Writer:
    keys: list[str] = []
    for number, name in enumerate(names, 1):
        key = name or f"column{number}"
        while key in keys:
            key += f"_{number}"
        keys.append(key)
    keys += _added_names(keys)

    def write(row: Row, outcome: Comparison | SameSenseError) -> None:
        answer = outcome.to_dict() if isinstance(outcome, Comparison) else {"error": str(outcome)}
        cells = _fitted(row.cells, len(names)) + [answer.get(name) for name in ADDED]
        line = json.dumps(dict(zip(keys, cells, strict=True)), ensure_ascii=False)
        for separator in "\x85\u2028\u2029":  # some readers end a line at these
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        stream.write(line + "\n")

    return write


def _run_writer(stream: TextIO) -> Writer:
    def write(_: Row, outcome: Comparison | SameSenseError) -> None:
        stream.write(f"{outcome.score:.4f}\n" if isinstance(outcome, Comparison) else "NaN\n")

    return write


def _added_names(names: list[str]) -> list[str]:
    """The input's own `score` keeps its name and its values."""
    taken = {name.casefold() for name in names}
    added = []
    for name in ADDED:
        while name in taken:
            name = f"samesense_{name}"
        added.append(name)
    return added


def _fitted(cells: list[object], width: int) -> list[object]:
    """A bad row's extra cells go into its last column, so that nothing is lost."""
    if len(cells) <= width:
        return cells
    return [*cells[: width - 1], " | ".join(map(cell_text, cells[width - 1 :]))]
