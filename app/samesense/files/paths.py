"""Opens files by path: any input as a seekable file, and output that is all or nothing."""

import glob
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
LONGEST_STEM = 100  # of a name that we add to, since file systems limit a name's length


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    """Opens a file, or standard input for `-`. A pipe is copied, so that it can be read again."""
    with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield copy


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the path before the message of any InvalidInputError that is raised in the block."""
    try:
        yield
    except InvalidInputError as error:
        raise error.at(path) from None


def check_not_input(output: Path, inputs: Iterable[Path]) -> None:
    """Raises if the output is one of the inputs, also where the shell has redirected `-` to it."""
    written = _file_identity(output, sys.stdout)
    if written and any(written == _file_identity(path, sys.stdin) for path in inputs):
        if output == STANDARD_STREAM:
            raise InvalidInputError("standard_output_is_input")
        raise InvalidInputError("output_is_input", path=str(output))


def _file_identity(path: Path, standard: TextIO) -> tuple[int, int] | None:
    """The device and inode of a regular file. For `-`, those of the stream `standard`."""
    try:
        found = os.fstat(standard.fileno()) if path == STANDARD_STREAM else path.stat()
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def is_device(path: Path) -> bool:
    """Whether the path exists but is no regular file, such as /dev/null or a pipe."""
    return path.exists() and not path.is_file()


@contextmanager
def replacing_bytes(path: Path) -> Iterator[BinaryIO]:
    """Opens a private file beside `path`, and renames it to `path` once all is on disk.

    A device or a pipe cannot be replaced, so it is written directly.
    """
    target = path.resolve()
    stem = f".{target.name[:LONGEST_STEM]}"
    partial = target.parent / f"{stem}.{secrets.token_hex(4)}.partial"
    if not (is_device(path) or target.parent.is_dir()):
        raise InvalidInputError("no_output_folder", folder=str(path.parent))
    with naming_write_errors(path, partial):
        if is_device(path):
            with path.open("wb") as file:
                yield file
            return
        for earlier in target.parent.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 8}.partial"):
            _remove_if_abandoned(earlier)
        try:
            with open(partial, "xb", opener=open_private) as file:
                with suppress(OSError):  # some file systems have no locks
                    _lock(file)
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(PermissionError):  # some file systems have no modes
                partial.chmod(_finished_mode(target))
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink()


def _remove_if_abandoned(partial: Path) -> None:
    """Removes what a killed run left, since it holds the user's rows. A live run's is locked."""
    with suppress(OSError):
        with partial.open("rb") as file:
            _lock(file)
        partial.unlink()


def _lock(file: BinaryIO) -> None:
    """Holds until the file is closed. Windows needs none: there an open file cannot be removed."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`. It creates a file for its owner alone, and follows no link."""
    return os.open(path, flags | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), PRIVATE)


def _finished_mode(target: Path) -> int:
    """The permissions of the file that is replaced, or else those of any new file."""
    if target.exists():
        return stat.S_IMODE(target.stat().st_mode)
    umask = os.umask(0o077)  # it can only be read by setting it
    os.umask(umask)
    return 0o666 & ~umask


@contextmanager
def naming_write_errors(path: Path, *temporary: Path) -> Iterator[None]:
    """Makes an OSError name `path` where it names no file, or one of our `temporary` ones."""
    try:
        yield
    except OSError as error:
        if error.strerror and error.filename in (None, *map(str, temporary)):
            error.filename, error.filename2 = str(path), None
        raise


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Opens `path` for UTF-8 text, all or nothing, as `replacing_bytes` does."""
    with replacing_bytes(path) as file:
        # A lone surrogate from a JSON file cannot be encoded, so it is written as its escape.
        stream = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        try:
            yield stream
        finally:
            stream.detach()
