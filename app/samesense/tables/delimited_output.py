"""Writes a row as a line of CSV or TSV in which no spreadsheet finds a formula."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from samesense.tables.gold import NUMBER
from samesense.tables.records import output_text

FORMULA_STARTS = tuple("=+-@＝＋－＠")
# If a file's separator is not the local one, Excel ignores our quotes, and starts a cell at each
# local separator and line break. This finds the formulas that would start there. A dash after a
# space or a line break is mostly a bullet, so it counts only if something like a function follows.
INNER_FORMULAS = {
    delimiter: re.compile(
        rf'(?<={local})(?="*[-+@＋－＠])'
        rf'|(?<=[{local}\t\r\n])(?=[ "]*+(?:[=＝]|[-+@＋－＠][^{local}\t\r\n]*?(?:\w\(|[|!]\S)))'
    )
    for delimiter, local in [(",", ";"), (";", ",")]
}


class CsvStyle(NamedTuple):
    """How a file separates cells and writes numbers."""

    delimiter: str = ","
    decimal_mark: str = "."

    def line(self, cells: Sequence[object]) -> str:
        """The cells as one row, with its line end."""
        texts = [self._without_formulas(self._text(cell)) for cell in cells]
        # LibreOffice splits at commas, semicolons and tabs alike, except within quotes.
        others = ",\t\r" if self.delimiter == ";" else ";\t\r"
        may_be_split = any(mark in text for text in texts for mark in others)
        quoting = csv.QUOTE_ALL if may_be_split else csv.QUOTE_MINIMAL
        line = io.StringIO()
        writer = csv.writer(line, delimiter=self.delimiter, lineterminator="\n", quoting=quoting)  # type: ignore[arg-type]
        writer.writerow(texts)
        return line.getvalue()

    def _text(self, cell: object) -> str:
        text = output_text(cell)
        return text.replace(".", self.decimal_mark) if isinstance(cell, float) else text

    def _without_formulas(self, text: str) -> str:
        """Puts an apostrophe before each formula, which stops a spreadsheet from running it."""
        is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_STARTS)
        if self.delimiter in INNER_FORMULAS:
            text = INNER_FORMULAS[self.delimiter].sub("'", text)
        return f"'{text}" if is_formula and not NUMBER.fullmatch(text.lower()) else text
