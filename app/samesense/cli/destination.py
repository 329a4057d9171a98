"""Where a command writes: a file that is all or nothing, or standard output."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from samesense.cli.terminal import printable_lines, tell
from samesense.core.messages import Message
from samesense.errors import InvalidInputError
from samesense.files.paths import (
    STANDARD_STREAM,
    check_not_input,
    is_device,
    replacing,
    replacing_bytes,
)
from samesense.tables import semeval
from samesense.tables.journal import open_journal
from samesense.tables.options import OutputFormat
from samesense.tables.output import Layout, RowSink, check_fits, row_writer

FORMAT_OF_SUFFIX = {
    ".tsv": OutputFormat.TSV,
    ".jsonl": OutputFormat.JSONL,
    ".ndjson": OutputFormat.JSONL,
    ".json": OutputFormat.JSONL,
    ".xlsx": OutputFormat.XLSX,
}
NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".parquet")


@dataclass(frozen=True)
class Destination:
    """Where a command's rows go, and in what format. It is a `TableOutput`."""

    path: Path | None  # None for standard output
    format: OutputFormat
    # Files that share a stack all take their names when it closes, or none does.
    together: ExitStack | None = None
    can_resume = True

    @classmethod
    def of(
        cls, output: Path | None, chosen: OutputFormat | None, inputs: Iterable[Path | None]
    ) -> "Destination":
        """From a command's flags. Call it first, so that a wrong one costs no work."""
        path = None if output == STANDARD_STREAM else output
        check_not_input(path or STANDARD_STREAM, filter(None, inputs))
        return cls(path, chosen or _format_of(path))

    @property
    def is_screen(self) -> bool:
        """Whether the rows are shown on a terminal, where a progress bar would break them."""
        return self.path is None and sys.stdout.isatty()

    def format_for(self, layout: Layout) -> OutputFormat:
        """The format that the flags chose, whatever the input's is."""
        return self.format

    @contextmanager
    def open(
        self, layout: Layout, added: Sequence[str], total: int, key: str | None = None
    ) -> Iterator[RowSink]:
        """Given a `key`, an interrupted run to a file goes on where it stopped."""
        check_fits(self.format, total)
        with nullcontext(self.together) if self.together else ExitStack() as stack:
            # Entered first and so left last: the journal goes only once the output has its name.
            journal_stack = stack.enter_context(ExitStack())
            file = (
                stack.enter_context(replacing_bytes(self.path)) if self.path else sys.stdout.buffer
            )
            stack.callback(file.flush)
            journal = None
            if key and self.path and not is_device(self.path):
                opening = open_journal(self.path, f"{key}-{self.format}")
                journal = journal_stack.enter_context(opening)
            if file.isatty():
                if self.format is OutputFormat.XLSX:
                    raise InvalidInputError("workbook_on_terminal")
                file = cast(BinaryIO, _SafeTerminal(file))
            write = stack.enter_context(row_writer(file, self._own_layout(layout), added))
            try:
                yield RowSink(write, journal)
            except KeyboardInterrupt:
                if journal and journal.count:
                    tell(Message("can_resume").at(self.path))
                raise

    def _own_layout(self, layout: Layout) -> Layout:
        """A workbook keeps its rows in place. A program that reads text wants only the table."""
        is_workbook_again = self.format is layout.format is OutputFormat.XLSX
        return layout if is_workbook_again else Layout(layout.names, self.format)


def optional_file(
    path: Path | None, inputs: Iterable[Path | None]
) -> AbstractContextManager[TextIO | None]:
    """A text file to write, if one was asked for. Open it first, so a wrong path costs no work."""
    if not path:
        return nullcontext()
    check_not_input(path, filter(None, inputs))
    return replacing(path)


class _SafeTerminal(io.RawIOBase):
    """Writes control characters as escape codes, so that the terminal does not obey them."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file

    def write(self, data: Any) -> int:
        self.file.write(printable_lines(bytes(data).decode()).encode())
        self.file.flush()
        return len(data)


def _format_of(path: Path | None) -> OutputFormat:
    if path is None:
        return OutputFormat.CSV
    if path.suffix.lower() in NOT_WRITTEN:
        raise InvalidInputError("format_not_written", suffix=path.suffix)
    if semeval.has_role(path.name, semeval.OUTPUT):
        return OutputFormat.SEMEVAL
    return FORMAT_OF_SUFFIX.get(path.suffix.lower(), OutputFormat.CSV)
