"""The results of a run so far, kept beside its output, so that it can go on after a stop."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from samesense.files.paths import PRIVATE, naming_write_errors, open_private
from samesense.tables.records import Values

SUFFIX = ".samesense-resume"


def run_key(source: BinaryIO, *settings: object) -> str:
    """Changes with the input's content, and with the `repr` of whatever else decides a result."""
    digest = hashlib.sha256(ascii(settings).encode())
    source.seek(0)
    while block := source.read(1 << 16):
        digest.update(block)
    return digest.hexdigest()[:16]


class Journal:
    """One line a row. Each names its run and its row, so no other run's line is ever taken."""

    def __init__(self, file: BinaryIO, key: str) -> None:
        self.file, self.key, self.count = file, key, 0

    def earlier(self) -> Iterator[Values]:
        """Must be read to its end before anything is added."""
        self.file.seek(end := 0)
        for line in self.file:
            if not (line.startswith(start := self._line_start()) and line.endswith(b"\n")):
                break
            try:
                values = json.loads(line[len(start) :])
            except ValueError:
                break
            end, self.count = end + len(line), self.count + 1
            yield values
        self.file.seek(end)
        self.file.truncate()

    def add(self, values: Values) -> None:
        self.file.write(self._line_start() + json.dumps(values).encode() + b"\n")
        self.count += 1

    def _line_start(self) -> bytes:
        return f"{self.key} {self.count} ".encode()


@contextmanager
def open_journal(output: Path, key: str) -> Iterator[Journal]:
    """It is removed when the run succeeds, or has nothing to keep."""
    path = output.with_name(output.name[:100] + SUFFIX)
    # Results quote the texts, so only their owner may read them.
    with naming_write_errors(output), open(path, "r+b", opener=open_private) as file:
        with suppress(PermissionError):  # some file systems have no modes
            path.chmod(PRIVATE)  # an earlier run's journal may have been copied here
        try:
            yield Journal(file, key)
        except BaseException:
            if not file.seek(0, os.SEEK_END):
                path.unlink(missing_ok=True)
            raise
    path.unlink(missing_ok=True)
