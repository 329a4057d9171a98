"""Turns a file's bytes into lines of text. Every text file that users give is decoded here."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO, TextIO

from samesense.core.messages import Message, line
from samesense.errors import InvalidInputError

BLOCK = 1 << 16  # how much is read at a time
LONGEST_RECORD = 4_000_000  # characters; keeps memory bounded whatever a file holds
# chardet holds what it examines in memory. A byte beyond this that does not fit is refused.
DETECTION_BYTES = 16 << 20
UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# English has too few accents to tell more code pages apart than the two that Excel uses.
# The keys are chardet's names, and the values those that users are shown.
CODE_PAGES = {"cp1252": "windows-1252", "mac-roman": "mac_roman"}
# Python's codecs that are not character encodings.
NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")
BYTE_ORDER_MARK = "\ufeff"  # files that were joined have one at each seam
CTRL_Z = "\x1a"  # Windows' `copy` ends a file with it


class TextFile:
    """A seekable binary file as text, which several readers can go through at the same time.

    The whole file is decoded once at the start, so that a fault shows before any row is used.
    """

    def __init__(self, file: BinaryIO, encoding: str | None = None) -> None:
        self.file = file
        self.warnings: list[Message] = []
        self.line_count = 0
        if encoding:
            _check_encoding_name(encoding)
        named = encoding or _detect_encoding(file)
        # chardet takes any file that starts with "BM" for a bitmap, and names no encoding for it.
        self.encoding = named or "utf-8"
        if not encoding and named in CODE_PAGES.values():
            self.warnings.append(Message("encoding_guessed", encoding=named))
        try:
            self._decode_all()
        except UnicodeError as error:
            if not named:
                raise InvalidInputError("file_is_binary") from None
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            number = self.line_count + before.count(b"\n") + 1
            raise InvalidInputError("wrong_encoding", line=line(number), encoding=named) from None

    def open(self) -> TextIO:
        """A new stream from the file's start, in which every line end is \\n."""
        return io.TextIOWrapper(io.BufferedReader(_Cursor(self.file)), self.encoding)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, counted from 1. A line keeps its \\n."""
        with self.open() as stream:
            for number, text in enumerate(iter(partial(stream.readline, LONGEST_RECORD), ""), 1):
                if len(text) == LONGEST_RECORD:
                    raise InvalidInputError(
                        "line_too_long", line=line(number), limit=LONGEST_RECORD
                    )
                yield number, text.lstrip(BYTE_ORDER_MARK).rstrip(CTRL_Z).replace("\0", "")

    def opening(self) -> str:
        """The first block of text, without leading space. It is enough to tell the format."""
        with self.open() as stream:
            return stream.read(BLOCK).lstrip(BYTE_ORDER_MARK).lstrip()

    def _decode_all(self) -> None:
        """Counts the lines, and raises UnicodeError at the first byte that does not fit."""
        strict = codecs.getincrementaldecoder(self.encoding)()
        decoder = io.IncrementalNewlineDecoder(strict, translate=True)
        nul_count = 0
        self.file.seek(0)
        while block := self.file.read(BLOCK):
            text = decoder.decode(block)
            self.line_count += text.count("\n")
            nul_count += text.count("\0")
        decoder.decode(b"", final=True)
        if nul_count:
            self.warnings.append(Message("nul_characters_left_out", count=nul_count))


def _detect_encoding(file: BinaryIO) -> str | None:
    """The encoding that chardet finds, or None for what it takes for binary data."""
    import chardet

    file.seek(0)
    found = chardet.detect(
        file.read(DETECTION_BYTES),
        max_bytes=DETECTION_BYTES,
        include_encodings=["ascii", *UNICODE_ENCODINGS, *CODE_PAGES],
        compat_names=False,
    )["encoding"]
    if found == "ascii":
        return "utf-8"  # the same so far, and it also fits accents further on
    return found and CODE_PAGES.get(found, found)


def _check_encoding_name(name: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name)  # raises for codecs such as zlib, which give bytes
        is_known = codecs.lookup(name).name not in NOT_FOR_FILES
    except (LookupError, ValueError):
        is_known = False
    if not is_known:
        raise InvalidInputError("unknown_encoding", name=name)


class _Cursor(io.RawIOBase):
    """Reads a shared file from a position of its own, and leaves the file open."""

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.position = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.file.seek(self.position)
        data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
