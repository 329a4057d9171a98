"""From a file's bytes to its lines. Every text file that users give is decoded here."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, TextIO

from samesense.core.wording import quoted
from samesense.errors import InvalidInputError

BLOCK = 1 << 16
LONGEST_RECORD = 4_000_000  # characters; keeps memory bounded whatever a file holds
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# English has too few accents to tell more code pages apart than the two that Excel uses.
LEGACY = {"cp1252": "windows-1252", "mac-roman": "mac_roman"}
UTF8_PUNCTUATION_OR_LETTER = re.compile(rb"\xe2[\x80-\x82][\x80-\xbf]|[\xc2\xc3][\xa0-\xbf]")
NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")
SAVE_AS = "Save it as CSV (UTF-8), JSON Lines or xlsx."


class TextFile:
    """A seekable binary file that can be read as text any number of times, also at once."""

    def __init__(self, file: BinaryIO, encoding: str | None = None) -> None:
        self.file = file
        self.warnings: list[str] = []
        self.line_count = 0
        found = _known(encoding) if encoding else self._detect()
        self.encoding = found or "utf-8"
        try:
            self._read_through()
        except UnicodeError as error:
            if not found:
                raise InvalidInputError(
                    f"The file holds binary data, not text. {SAVE_AS}"
                ) from None
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            line = self.line_count + before.count(b"\n") + 1
            raise InvalidInputError(
                f"line {line} is not valid {found}: the file is damaged, or mixes "
                f"encodings. Save it again as UTF-8, or set encoding (--encoding)."
            ) from None

    def open(self) -> TextIO:
        """Every line end becomes \\n."""
        return io.TextIOWrapper(io.BufferedReader(_Cursor(self.file)), self.encoding)

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(LONGEST_RECORD), ""), 1):
                if len(line) == LONGEST_RECORD:
                    raise InvalidInputError(
                        f"line {number} has over {LONGEST_RECORD:,} characters. "
                        "Put each row on a line of its own."
                    )
                # Joined files have a mark at each seam. Old tools end with Ctrl-Z and pad with NUL.
                yield number, line.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")

    def opening(self) -> str:
        with self.open() as stream:
            return stream.read(BLOCK).lstrip("\ufeff").lstrip()

    def _blocks(self) -> Iterator[bytes]:
        self.file.seek(0)
        return iter(lambda: self.file.read(BLOCK), b"")

    def _detect(self) -> str | None:
        import chardet

        # The first accent may come late in the file.
        accented = (
            block + self.file.read(BLOCK) for block in self._blocks() if not block.isascii()
        )
        sample = (next(accented, None) or next(self._blocks(), b"")).rstrip(b"\x1a")
        if sample.count(0) < len(sample) / 4:  # too few for UTF-16, which chardet would suggest
            sample = sample.replace(b"\0", b" ")
        choices = [*UNICODE, *LEGACY]
        found = chardet.detect(sample, include_encodings=choices, compat_names=False)["encoding"]
        if found not in LEGACY:
            return found
        # UTF-8 with a fault must not pass as something else, which would hide it.
        if sample.isascii() or UTF8_PUNCTUATION_OR_LETTER.search(sample):
            return "utf-8"
        self.warnings.append(
            f"The file was read as {LEGACY[found]}. If letters look wrong, "
            f"set encoding (--encoding)."
        )
        return LEGACY[found]

    def _read_through(self) -> None:
        """So that a fault shows before any row is used."""
        strict = codecs.getincrementaldecoder(self.encoding)()
        decoder, nuls = io.IncrementalNewlineDecoder(strict, translate=True), 0
        for text in map(decoder.decode, self._blocks()):
            self.line_count += text.count("\n")
            nuls += text.count("\0")
        decoder.decode(b"", final=True)
        if nuls:
            self.warnings.append(f"Left out {nuls:,} NUL characters, which are not text.")


class _Cursor(io.RawIOBase):
    """Reads from a place of its own in a shared file, and leaves the file open."""

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.place = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.file.seek(self.place)
        data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        self.place += len(data)
        return len(data)


def _known(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
        if codecs.lookup(encoding).name in NOT_FOR_FILES:
            raise LookupError
    except (LookupError, ValueError):
        raise InvalidInputError(
            f"Unknown encoding {quoted(encoding)}. Use a name such as utf-8 or windows-1252."
        ) from None
    return encoding
