"""Opening files by path: any input as a seekable file, and output that is all or nothing."""

import io
import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from samesense.errors import InvalidInputError

STANDARD_STREAM = Path("-")
PRIVATE = 0o600  # the mode of a file that only its owner can read and write


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    """A pipe is copied to a temporary file, because a file is read more than once."""
    with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield copy


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Says which file an error is about."""
    try:
        yield
    except InvalidInputError as error:
        raise error.at(path) from None


def check_not_input(output: Path, inputs: Iterable[Path]) -> None:
    """`-` counts as the file that the shell has put behind it."""
    written = _regular_file(output, sys.stdout)
    if written and any(written == _regular_file(path, sys.stdin) for path in inputs):
        name = "Standard output" if output == STANDARD_STREAM else output
        raise InvalidInputError(f"{name} is also the input. Choose another name for the output.")


def _regular_file(path: Path, standard: TextIO) -> tuple[int, int] | None:
    try:
        found = os.fstat(standard.fileno()) if path == STANDARD_STREAM else path.stat()
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def is_device(path: Path) -> bool:
    """Or a pipe. Neither may be replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def replacing_bytes(path: Path) -> Iterator[BinaryIO]:
    """Writes a private file beside `path`, which takes its name only once all is on disk."""
    target = path.resolve()
    partial = target.parent / f".{target.name[:100]}.{secrets.token_hex(4)}.partial"
    if not (is_device(path) or target.parent.is_dir()):
        raise InvalidInputError(f"There is no folder {path.parent}. Create it first.")
    with naming_write_errors(path, partial):
        if is_device(path):
            with path.open("wb") as file:
                yield file
            return
        try:
            with open(partial, "xb", opener=open_private) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(PermissionError):  # some file systems have no modes
                partial.chmod(_finished_mode(target))
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink()


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`. It creates a file for its owner alone, and follows no link."""
    return os.open(path, flags | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), PRIVATE)


def _finished_mode(target: Path) -> int:
    """That of the file which is replaced, or else that of any new file."""
    if target.exists():
        return stat.S_IMODE(target.stat().st_mode)
    umask = os.umask(0o077)  # it can only be read by setting it
    os.umask(umask)
    return 0o666 & ~umask


@contextmanager
def naming_write_errors(path: Path, *ours: Path) -> Iterator[None]:
    """A full disk names no file, and the user does not know those that we write beside `path`."""
    try:
        yield
    except OSError as error:
        if error.strerror and error.filename in (None, *map(str, ours)):
            error.filename, error.filename2 = str(path), None
        raise


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    with replacing_bytes(path) as file:
        # Half a character from a JSON file cannot be encoded, and its escape is what JSON had.
        stream = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        try:
            yield stream
        finally:
            stream.detach()
