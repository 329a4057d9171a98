"""Where a command writes its rows: a file that is all or nothing, or standard output."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Protocol, TypeVar, cast

from samesense.cli.row_progress import tell, with_progress
from samesense.cli.terminal import printable_lines
from samesense.core.wording import counted, printable
from samesense.errors import InvalidInputError
from samesense.files.paths import STANDARD_STREAM, check_not_input, is_device, replacing_bytes
from samesense.tables import semeval
from samesense.tables.journal import Journal, open_journal
from samesense.tables.options import OutputFormat
from samesense.tables.output import Values, WriteRow, check_fits, row_writer

FORMAT_OF_SUFFIX = {
    ".tsv": OutputFormat.TSV,
    ".jsonl": OutputFormat.JSONL,
    ".ndjson": OutputFormat.JSONL,
    ".json": OutputFormat.JSONL,
    ".xlsx": OutputFormat.XLSX,
}
NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".parquet")


class HasCells(Protocol):
    @property
    def cells(self) -> list[object]: ...


InputRow = TypeVar("InputRow", bound=HasCells)


@dataclass(frozen=True)
class Destination:
    path: Path | None  # None for standard output
    format: OutputFormat

    @classmethod
    def of(
        cls, output: Path | None, chosen: OutputFormat | None, inputs: Iterable[Path]
    ) -> "Destination":
        """From a command's options. Call it first, so that a wrong one costs no work."""
        path = None if output == STANDARD_STREAM else output
        check_not_input(path or STANDARD_STREAM, inputs)
        return cls(path, chosen or _format_of(path))

    @contextmanager
    def open(
        self, names: Sequence[str], added: Sequence[str], total: int, key: str | None = None
    ) -> Iterator["Output"]:
        """Given a `run_key`, an interrupted run to a file goes on where it stopped."""
        check_fits(self.format, total)
        with ExitStack() as stack:
            # Entered first and so left last: the journal goes only once the output has its name.
            kept = stack.enter_context(ExitStack())
            file = (
                stack.enter_context(replacing_bytes(self.path)) if self.path else sys.stdout.buffer
            )
            stack.callback(file.flush)
            journal = None
            if key and self.path and not is_device(self.path):
                journal = kept.enter_context(open_journal(self.path, f"{key}-{self.format}"))
            if on_terminal := file.isatty():
                if self.format is OutputFormat.XLSX:
                    raise InvalidInputError("A workbook cannot be shown here. Give -o OUT.xlsx.")
                file = cast(BinaryIO, _Terminal(file))
            write = stack.enter_context(row_writer(file, self.format, names, added))
            try:
                yield Output(write, added, total, journal, on_terminal)
            except KeyboardInterrupt:
                if journal and journal.count:
                    tell(f"{self.path}: to go on from here, give the same command again.")
                raise


@dataclass(frozen=True)
class Output:
    write: WriteRow
    added: Sequence[str]
    total: int
    journal: Journal | None
    on_terminal: bool

    def fill(
        self,
        rows: Iterable[InputRow],
        work: Callable[[Iterator[InputRow]], Iterable[tuple[InputRow, Values]]],
        label: str,
    ) -> Iterator[tuple[InputRow, Values]]:
        """Writes and yields every row. `work` gets those that no earlier run has finished."""
        remaining, done = iter(rows), 0
        for values, row in zip(
            self.journal.earlier() if self.journal else (), remaining, strict=False
        ):
            self.write(row.cells, values)
            done += 1
            yield row, values
        if done:
            tell(f"{label}: going on after the {counted(done, 'row')} of an interrupted run.")
        results = work(remaining)
        if not self.on_terminal:
            results = with_progress(results, self.total, printable(label), "rows", done)
        for row, result in results:
            values = {name: result.get(name) for name in self.added}
            if self.journal:
                self.journal.add(values)
            self.write(row.cells, values)
            yield row, values


class _Terminal(io.RawIOBase):
    """Shows control characters, which the terminal would obey."""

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
        raise InvalidInputError(
            f"SameSense does not write {path.suffix} files. Name an .xlsx, .csv or .jsonl file."
        )
    if semeval.has_role(path.name, semeval.OUTPUT):
        return OutputFormat.SEMEVAL
    return FORMAT_OF_SUFFIX.get(path.suffix.lower(), OutputFormat.CSV)
