"""The files that go back inside an answer."""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

from typing_extensions import TypedDict

from samesense.core.wording import printable
from samesense.tables.options import OutputFormat
from samesense.tables.output import Layout, RowSink, row_writer

SUFFIXES = {
    OutputFormat.XLSX: ".xlsx",
    OutputFormat.JSONL: ".jsonl",
    OutputFormat.TSV: ".tsv",
    OutputFormat.EXCEL_CSV: ".csv",
}
LONGEST_STEM = 100


class Download(TypedDict):
    """A file's name and content."""

    name: str
    base64: str


def download(upload_name: str, ending: str, content: bytes | str) -> Download:
    """A file named after the upload: pairs.csv and `scored.csv` give pairs-scored.csv."""
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    stem = printable(PurePath(upload_name.replace("\\", "/")).stem)[:LONGEST_STEM].strip(". ")
    return {"name": f"{stem or 'samesense'}-{ending}", "base64": base64.b64encode(content).decode()}


class SheetInMemory:
    """A `TableOutput` that writes a sheet as it came in, with its rows in place."""

    can_resume = False

    def __init__(self) -> None:
        self._file = io.BytesIO()
        self._suffix = ""

    def format_for(self, layout: Layout) -> OutputFormat:
        """That of the upload."""
        return layout.format

    @contextmanager
    def open(
        self, layout: Layout, added: Sequence[str], total: int, key: str | None = None
    ) -> Iterator[RowSink]:
        """See `TableOutput.open`."""
        self._suffix = SUFFIXES[layout.format]
        with row_writer(self._file, layout, added) as write:
            yield RowSink(write)

    def download(self, upload_name: str, ending: str) -> Download:
        """What was written. `ending` comes without the format's suffix."""
        return download(upload_name, ending + self._suffix, self._file.getvalue())
