"""Opening files by path: any input as a seekable file, and output that is all or nothing."""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, Literal, TextIO

from samesense.errors import InvalidInputError

STANDARD_STREAM = Path("-")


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
        raise InvalidInputError(f"{path}: {error}") from None


def check_not_input(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InvalidInputError(f"{output} is also the input. Choose another name for the output.")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Writes beside `path`, and takes its name only once everything is on disk."""
    if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
        with _open_text(path, "w") as stream:
            yield stream
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise InvalidInputError(f"There is no folder {path.parent}. Create it first.")
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with _open_text(partial, "x") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _open_text(path: Path, mode: Literal["w", "x"]) -> TextIO:
    # Half a character from a JSON file cannot be encoded, and its escape is what JSON had.
    return path.open(mode, encoding="utf-8", errors="backslashreplace", newline="")
