"""From a file's bytes to its lines, in whatever encoding it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from samesense.errors import InvalidInputError
from samesense.files.options import option
from samesense.files.records import LONGEST_RECORD
from samesense.wording import quoted

BLOCK = 1 << 16
MARKS = {  # UTF-32's little-endian mark starts with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
WINDOWS, MAC = "windows-1252", "mac_roman"
UTF8_PUNCTUATION_OR_LETTER = re.compile(rb"\xe2[\x80-\x82][\x80-\xbf]|[\xc2\xc3][\xa0-\xbf]")
CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")
SAVE_AS = "Save it as CSV (UTF-8), JSON Lines or xlsx."


class TextFile:
    """A seekable binary file that can be read as text any number of times."""

    def __init__(self, file: BinaryIO, encoding: str | None = None) -> None:
        self.file = file
        self.warnings: list[str] = []
        self.encoding = _known(encoding) if encoding else self._detect()
        if (line := self._undecodable_line(self.encoding)) is not None:
            raise InvalidInputError(
                f"line {line} is not valid {self.encoding}: the file is damaged, or mixes "
                f"encodings. Save it again as UTF-8, or set {option('encoding')}."
            )

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        self.file.seek(0)
        stream = io.TextIOWrapper(self.file, self.encoding)  # every line end becomes \n
        try:
            yield stream
        finally:
            if not self.file.closed:
                stream.detach()  # or it would close the caller's file

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(LONGEST_RECORD), ""), 1):
                if len(line) == LONGEST_RECORD:
                    raise InvalidInputError(
                        f"line {number} has over {LONGEST_RECORD:,} characters. "
                        "Put each pair on a line of its own."
                    )
                # Joined files have a mark at each seam. Old tools end with Ctrl-Z and pad with NUL.
                yield number, line.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")

    def count_lines(self) -> int:
        with self.open() as stream:
            return sum(block.count("\n") for block in iter(lambda: stream.read(BLOCK), ""))

    def opening(self) -> str:
        with self.open() as stream:
            return stream.read(BLOCK).lstrip("\ufeff").lstrip()

    def _blocks(self) -> Iterator[bytes]:
        self.file.seek(0)
        return iter(lambda: self.file.read(BLOCK), b"")

    def _detect(self) -> str:
        start = next(self._blocks(), b"")
        for mark, encoding in MARKS.items():
            if start.startswith(mark):
                return encoding
        # English in UTF-16 has a zero in every other byte.
        even, odd = start[::2].count(0), start[1::2].count(0)
        if max(even, odd) > len(start) / 4 > 5 * min(even, odd):
            return "utf-16-be" if even > odd else "utf-16-le"
        if len(CONTROL_BYTE.findall(start)) > len(start) / 50:
            raise InvalidInputError(f"The file holds binary data, not text. {SAVE_AS}")
        if self._undecodable_line("utf-8") is None:
            return "utf-8"
        if any(UTF8_PUNCTUATION_OR_LETTER.search(block) for block in self._blocks()):
            return "utf-8"  # with a fault, which reading it as something else would hide
        encoding = _legacy_encoding(next(block for block in self._blocks() if not block.isascii()))
        if encoding != WINDOWS:
            self.warnings.append(
                f"The file was read as {encoding}. If letters look wrong, set {option('encoding')}."
            )
        return encoding

    def _undecodable_line(self, encoding: str) -> int | None:
        decoder, line = codecs.getincrementaldecoder(encoding)(), 1
        try:
            for block in self._blocks():
                line += decoder.decode(block).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object[: error.start].count(b"\n")
        except UnicodeError:
            return line
        return None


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


def _legacy_encoding(sample: bytes) -> str:
    """Windows-1252, unless that reads as a mess and another encoding does not.

    English has too few accented letters to tell similar code pages apart, so the library only
    judges between the one that Excel uses on Windows and the one it used on a Mac.
    """
    from charset_normalizer.md import mess_ratio

    words = b" ".join(word for word in sample.split() if not word.isascii())
    try:
        as_windows = mess_ratio(words.decode(WINDOWS), 10)
    except UnicodeDecodeError:
        return MAC
    return MAC if as_windows > mess_ratio(words.decode(MAC), 10) + 0.2 else WINDOWS
