"""Streams the rows out of one JSON document, through ijson, in constant memory."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from more_itertools import peekable

from samesense.core.messages import Message, line
from samesense.errors import InvalidInputError
from samesense.files.decoding import BLOCK, BYTE_ORDER_MARK, CTRL_Z, LONGEST_RECORD, TextFile
from samesense.tables.records import MOST_COLUMNS

DEEPEST = 32  # levels of nesting within a row
# Lists that a record of lm-evaluation-harness or promptfoo holds, and that are not the rows.
NOT_ROWS = ("resps", "filtered_resps", "arguments", "prompts", "assert")
# promptfoo's rows are in results.results. The outer of the two starts with one of these keys.
PROMPTFOO_KEYS = ("version", "timestamp", "prompts", "results")

COMMENT_OR_FENCE = re.compile(r"\s*(//|#|```)")
STRING = r'"(?:[^"\\]++|\\.)*+"'
# As much of a line's start as ends neither inside a string nor inside a word.
WHOLE_TOKENS = re.compile(rf'(?:{STRING}|[^"]++(?="|(?<=\n)))*+')
# Python's json module writes these words, which are not JSON. pandas has NaN for a missing value.
PYTHON_WORDS = {"NaN": "null", "Infinity": '"Infinity"', "-Infinity": '"-Infinity"'}
STRING_OR_PYTHON_WORD = re.compile("|".join([STRING, *PYTHON_WORDS]))


class JsonRow(NamedTuple):
    """One row's JSON value, or the reason why it has none."""

    line: int
    value: object
    problem: Message | None = None


class _Event(NamedTuple):
    """What ijson reports for a token, with its position in the file."""

    kind: str  # such as start_map, map_key, string or end_array
    value: Any
    line: int
    offset: int  # in characters, to within a block


def document_rows(text: TextFile) -> Iterator[JsonRow]:
    """Yields the rows of a list, of an object that holds one list, or of objects in sequence."""
    return _RowFinder(text).rows()


def repeated_field(fields: list[tuple[str, object]]) -> Message | None:
    """The problem, if an object gives one of its fields two different values."""
    seen: dict[str, object] = {}
    for name, value in fields:
        if seen.setdefault(name, value) != value:
            return Message("json_field_repeated", name=name)
    return None


class _RowFinder:
    """Finds the rows among ijson's events, and builds the value of each."""

    def __init__(self, text: TextFile) -> None:
        self.events = peekable(_events(text))
        self.problem: Message | None = None  # of the row that is being built

    def rows(self) -> Iterator[JsonRow]:
        while self.events:
            first = next(self.events)
            if first.kind == "start_map":
                yield from self._rows_of_object(first)
            elif first.kind == "start_array":
                yield from self._rows_of_list()
            else:
                raise InvalidInputError("json_record_not_object").at(line(first.line))

    def _rows_of_list(self) -> Iterator[JsonRow]:
        for first in self._until("end_array"):
            self.problem = None
            value = self._value(first, first.offset)
            yield self._row(first, value)

    def _rows_of_object(self, start: _Event, depth: int = 0) -> Iterator[JsonRow]:
        """The rows of the list that the object holds. Without such a list, it is itself a row."""
        self.problem, has_list = None, False
        fields: list[tuple[str, object]] = []
        for key in self._until("end_map"):
            first = next(self.events)
            if depth == 0 and key.value == "results" and self._opens_promptfoo_results(first):
                has_list = True
                yield from self._rows_of_object(first, depth + 1)
            elif key.value not in NOT_ROWS and self._opens_list_of_rows(first):
                if has_list:
                    raise InvalidInputError("json_second_list", name=key.value).at(line(key.line))
                has_list = True
                yield from self._rows_of_list()
            elif len(fields) <= MOST_COLUMNS:
                fields.append((key.value, self._value(first, first.offset)))
            else:
                raise InvalidInputError("json_object_too_wide").at(line(key.line))
        if not has_list:
            yield self._row(start, self._object(fields))

    def _opens_promptfoo_results(self, event: _Event) -> bool:
        return event.kind == "start_map" and self.events.peek().value in PROMPTFOO_KEYS

    def _opens_list_of_rows(self, event: _Event) -> bool:
        return event.kind == "start_array" and self.events.peek().kind.startswith("start_")

    def _row(self, first: _Event, value: object) -> JsonRow:
        return JsonRow(first.line, None if self.problem else value, self.problem)

    def _value(self, first: _Event, row_offset: int, depth: int = 0) -> object:
        """Builds the value that starts with the event `first`."""
        if depth > DEEPEST:
            raise InvalidInputError("json_too_deep", limit=DEEPEST).at(line(first.line))
        if first.offset - row_offset > LONGEST_RECORD:
            raise _too_long(first.line)
        if first.kind == "start_array":
            return [self._value(item, row_offset, depth + 1) for item in self._until("end_array")]
        if first.kind == "start_map":
            fields = [
                (key.value, self._value(next(self.events), row_offset, depth + 1))
                for key in self._until("end_map")
            ]
            return self._object(fields)
        if isinstance(first.value, Decimal):
            return float_or_text(str(first.value))
        return first.value

    def _object(self, fields: list[tuple[str, object]]) -> dict[str, object]:
        self.problem = self.problem or repeated_field(fields)
        return dict(fields)

    def _until(self, end: str) -> Iterator[_Event]:
        """The first event of each member of a list or an object, up to its `end`."""
        while (event := next(self.events)).kind != end:
            yield event


def float_or_text(digits: str) -> float | str:
    """The number as a float. One that is too large stays text, since JSON has no infinity."""
    number = float(digits)
    return number if math.isfinite(number) else digits


def _events(text: TextFile) -> Iterator[_Event]:
    """Feeds ijson at most a line at a time, so that each event and each error has its line."""
    import ijson  # type: ignore[import-untyped]

    found = ijson.sendable_list()
    # The C backend is faster, but turns half of a surrogate pair into a question mark.
    parser = ijson.get_backend("python").basic_parse_coro(found, multiple_values=True)
    number = offset = 0
    try:
        for number, chunk in _chunks(text):
            chunk = STRING_OR_PYTHON_WORD.sub(
                lambda word: PYTHON_WORDS.get(word[0], word[0]), chunk
            )
            try:
                parser.send(chunk.encode())
            except (ijson.JSONError, ValueError):
                raise InvalidInputError("json_invalid").at(line(number)) from None
            yield from (_Event(kind, value, number, offset) for kind, value in found)
            found.clear()
            offset += len(chunk)
    except BaseException:
        # Closed halfway, the parser complains of the missing rest.
        with suppress(ijson.JSONError):
            parser.close()
        raise
    try:
        parser.close()
    except ijson.JSONError:
        raise InvalidInputError("json_cut_short").at(line(number)) from None


def _chunks(text: TextFile) -> Iterator[tuple[int, str]]:
    """Each line with its number. A long line comes in parts, which are cut between tokens."""
    number, rest = 1, ""
    with text.open() as stream:
        while more := stream.readline(BLOCK):
            pending = (rest + more).lstrip(BYTE_ORDER_MARK)
            if COMMENT_OR_FENCE.match(pending):
                pending = ""
            rest = WHOLE_TOKENS.sub("", pending, count=1)
            if chunk := pending.removesuffix(rest):
                yield number, chunk
            if len(rest) > LONGEST_RECORD:
                raise _too_long(number)
            if more.endswith("\n"):
                if rest:  # a string that is not closed on its line
                    raise InvalidInputError("json_invalid").at(line(number))
                number += 1
    if rest := rest.rstrip(CTRL_Z):
        yield number, rest


def _too_long(number: int) -> InvalidInputError:
    return InvalidInputError("json_record_too_long", limit=LONGEST_RECORD).at(line(number))
