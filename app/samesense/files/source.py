"""A user's file as the jobs take it, whether it was named by a path or uploaded."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from samesense.files.paths import naming, open_input


class UploadLimits(NamedTuple):
    """How much work an upload may cause. A file that a command reads has no such limits."""

    rows: int
    rows_setting: str  # the setting that `rows` comes from, for the refusal
    chars: int  # of all its cells


@dataclass(frozen=True)
class Source:
    """An open, seekable file and its name."""

    file: BinaryIO
    name: str = ""
    label: str = ""  # opens each error about it; blank where it is the only file of a request
    limits: UploadLimits | None = None

    @property
    def max_rows(self) -> int | None:
        """The limit on its rows, if it has one."""
        return self.limits.rows if self.limits else None

    def named_in_errors(self) -> AbstractContextManager[None]:
        """Inside this block, an error about the input says which file it is about."""
        return naming(Path(self.label)) if self.label else nullcontext()


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Opens the file at a path, or standard input for `-`."""
    with open_input(path) as file:
        yield Source(file, path.name, label=str(path))
