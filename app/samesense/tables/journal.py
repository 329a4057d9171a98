"""Keeps a run's results so far in a file beside its output, so that it can resume after a stop."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from samesense.files.paths import LONGEST_STEM, PRIVATE, naming_write_errors, open_private
from samesense.tables.records import Values

SUFFIX = ".samesense-resume"


def run_key(source: BinaryIO, *settings: object) -> str:
    """A hash that names a run: of the input, and of the `repr` of all else that decides results."""
    digest = hashlib.sha256(ascii(settings).encode())
    source.seek(0)
    while block := source.read(1 << 16):
        digest.update(block)
    return digest.hexdigest()[:16]


class Journal:
    """The finished rows, one a line. A line names its run and row, so no other run can take it."""

    def __init__(self, file: BinaryIO, key: str) -> None:
        self.file, self.key, self.count = file, key, 0

    def earlier(self) -> Iterator[Values]:
        """Yields the results of an interrupted run, and drops the rest of the file.

        Read it to its end before adding anything.
        """
        end = self.file.seek(0)
        for line in self.file:
            start = self._line_start()
            if not (line.startswith(start) and line.endswith(b"\n")):
                break
            try:
                values = json.loads(line[len(start) :])
            except ValueError:
                break
            end += len(line)
            self.count += 1
            yield values
        self.file.seek(end)
        self.file.truncate()

    def add(self, values: Values) -> None:
        """Appends the next row's added cells."""
        self.file.write(self._line_start() + json.dumps(values).encode() + b"\n")
        self.count += 1

    def _line_start(self) -> bytes:
        return f"{self.key} {self.count} ".encode()


@contextmanager
def open_journal(output: Path, key: str) -> Iterator[Journal]:
    """Opens the journal for an output. It is removed when the run succeeds, or if it is empty."""
    path = output.with_name(output.name[:LONGEST_STEM] + SUFFIX)
    # Results quote the texts, so only their owner may read them.
    with naming_write_errors(output), open(path, "r+b", opener=open_private) as file:
        with suppress(PermissionError):  # some file systems have no modes
            path.chmod(PRIVATE)  # an earlier run's journal may have been copied here
        try:
            yield Journal(file, key)
        except BaseException:
            size = file.seek(0, os.SEEK_END)
            if size == 0:
                path.unlink(missing_ok=True)
            raise
    path.unlink(missing_ok=True)
