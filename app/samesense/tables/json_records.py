"""JSON and JSON Lines, read one record at a time."""

import json
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, TextIO

from samesense.core.wording import quoted
from samesense.errors import InvalidInputError
from samesense.files.decoding import BLOCK, LONGEST_RECORD, TextFile
from samesense.tables.records import MOST_COLUMNS, Record, filled_width, too_many_pairs

DEEPEST = 32
TOO_DEEP = f"the JSON is nested more than {DEEPEST} levels deep. Give a flat list of pairs."
# Comments and Markdown's code fences count as space between records.
SPACE = re.compile(r"(?:[\s\ufeff\x1a]+|(?://|#|```).*(?:\n|$))*+")
OPENING = re.compile(r'\{\s*["}]|\[\s*[\[{"\]]')
LIST_OF_ROWS = re.compile(r"\[\s*[\[{]")

# Lists that a record of lm-evaluation-harness or promptfoo holds, and that are not the rows.
NOT_ROWS = ("resps", "filtered_resps", "arguments", "prompts", "assert")
PROMPTFOO = re.compile(
    r'\{\s*"(version|timestamp|prompts|results)"'
)  # its rows are results.results


class JsonValue(NamedTuple):
    line: int
    value: object
    problem: str | None = None


class JsonFile:
    def __init__(self, text: TextFile, max_pairs: int | None, may_be_list: bool) -> None:
        self.text, self.may_be_list = text, may_be_list
        self.by_line = _is_json_lines(text)
        keys: dict[str, None] = {}
        # A later record may have a field that the first one lacks.
        for earlier, item in enumerate(self._items()):
            if max_pairs is not None and earlier > max_pairs:
                raise too_many_pairs(max_pairs)
            if isinstance(item.value, dict):
                keys.update(dict.fromkeys(item.value))
            if len(keys) > MOST_COLUMNS:
                raise InvalidInputError(
                    f"line {item.line}: the records have over {MOST_COLUMNS:,} different fields. "
                    'Give a list of objects such as {"a": "...", "b": "..."}.'
                )
        self.keys = list(keys)  # empty if the records are lists

    def records(self) -> Iterator[Record]:
        for line, value, problem in self._items():
            if isinstance(value, dict):
                cells = [value.get(key) for key in self.keys]
            elif isinstance(value, list) and not self.keys:
                cells = value
            elif self.may_be_list and not (self.keys or problem):
                cells = [value]
            else:
                cells = []
                problem = problem or 'expected an object such as {"a": "...", "b": "..."}.'
            if problem or filled_width(cells):
                yield Record(line, cells, problem)

    def _items(self) -> Iterator[JsonValue]:
        if not self.by_line:
            with self.text.open() as stream:
                for item in _Document(stream).items():
                    yield from _as_rows(item)
            return
        for number, line in self.text.lines():
            if _without_space(line):
                yield _parse_line(number, line)


def _as_rows(item: JsonValue) -> Iterator[JsonValue]:
    """By default pandas writes a table by columns: {"a": {"0": ..., "1": ...}, "b": {...}}."""
    table = item.value if isinstance(item.value, dict) else {}
    index = next(iter(table.values()), None)
    if (
        isinstance(index, dict)
        and index
        and all(key.isdigit() for key in index)
        and all(isinstance(each, dict) and each.keys() == index.keys() for each in table.values())
    ):
        for key in index:
            yield JsonValue(item.line, {name: column[key] for name, column in table.items()})
    else:
        yield item


def looks_like_json(text: TextFile, name: str) -> bool:
    opening = _without_space(text.opening())
    if name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return opening.startswith(("{", "[")) or bool(re.search(r'(?m)^[ \t]*\{\s*"', opening))
    return bool(OPENING.match(opening))


def _without_space(text: str) -> str:
    return SPACE.sub("", text, count=1)


def _object(fields: list[tuple[str, object]]) -> dict[str, object] | InvalidInputError:
    """The error is returned, so that the decoder reaches the record's end."""
    found: dict[str, object] = {}
    for key, value in fields:
        if found.setdefault(key, value) != value:
            return InvalidInputError(f"the field {quoted(key)} stands twice. Keep one.")
    return found


DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_constant=lambda name: None if name == "NaN" else name,  # pandas' missing value
    parse_float=lambda digits: float(digits) if math.isfinite(float(digits)) else digits,
    parse_int=lambda digits: int(digits) if len(digits) < 100 else digits,
    strict=False,
)


def _checked(line: int, value: object) -> JsonValue:
    level: list[Any] = [value]
    for _ in range(DEEPEST + 1):
        parents = [node for node in level if not isinstance(node, str | int | float | None)]
        if errors := [node for node in parents if isinstance(node, InvalidInputError)]:
            return JsonValue(line, None, str(errors[0]))
        level = [
            child
            for node in parents
            for child in (node.values() if isinstance(node, dict) else node)
        ]
        if not level:
            return JsonValue(line, value)
    return JsonValue(line, None, TOO_DEEP)


def _invalid(error: json.JSONDecodeError) -> str:
    return f"not valid JSON ({error.msg.removesuffix(' at').lower()}). Correct it."


def _parse_line(number: int, line: str) -> JsonValue:
    line = line.strip().removesuffix(",")
    try:
        value, end = DECODER.raw_decode(line)
    except json.JSONDecodeError as error:
        return JsonValue(number, None, _invalid(error))
    except RecursionError:
        return JsonValue(number, None, TOO_DEEP)
    if end < len(line):
        return JsonValue(number, None, "more follows the record. Put each on a line of its own.")
    return _checked(number, value)


def _is_json_lines(text: TextFile) -> bool:
    """By content, since either sort is often saved under the other's extension."""
    opening = _without_space(text.opening()).rstrip()
    if LIST_OF_ROWS.match(opening) or ("\n" not in opening and opening.startswith("[")):
        return False
    with text.open() as stream:
        lines = filter(_without_space, iter(lambda: stream.readline(LONGEST_RECORD), ""))
        first = [line.lstrip("\ufeff") for line in islice(lines, 3)]
    if len(first) < 2 or re.search(r"[\[{]\s*$", first[0]):
        return False
    # One of the first lines may be the bad one.
    whole = [_parse_line(0, line).value for line in first if not line.rstrip().endswith(",")]
    return _parse_line(0, first[0]).problem is None or (
        not re.search(r":\s*\[", first[0]) and any(isinstance(value, dict) for value in whole)
    )


class _Document:
    """A list of records, an object that holds one such list, or objects one after another."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.buffer, self.at, self.line = "", 0, 1

    def items(self) -> Iterator[JsonValue]:
        while mark := self._peek():
            if mark == "{":
                yield from self._wrapper_or_record()
            else:
                yield from self._list()

    def _wrapper_or_record(self) -> Iterator[JsonValue]:
        line, wraps = self.line, False
        fields: list[tuple[str, object]] = []
        for _ in self._members("{", "}"):
            key = self._value()
            self._expect(":")
            if self._peek() == "{" and key == "results" and PROMPTFOO.match(self.buffer, self.at):
                wraps = True
                yield from self._wrapper_or_record()
            elif key not in NOT_ROWS and LIST_OF_ROWS.match(self.buffer, self.at):
                if wraps:
                    raise self._error(f"{quoted(key)} is a second list. Keep one list a file.")
                wraps = True
                yield from self._list()
            elif len(fields) <= MOST_COLUMNS:
                fields.append((str(key), self._value()))
            else:
                raise self._error("the object has too many fields. Give a list of pairs.")
        if not wraps:
            yield _checked(line, _object(fields))

    def _list(self) -> Iterator[JsonValue]:
        for _ in self._members("[", "]"):
            yield _checked(self.line, self._value())

    def _members(self, opener: str, closer: str) -> Iterator[None]:
        self._expect(opener)
        while self._peek() != closer:
            yield
            if self._peek() != closer:
                self._expect(",")
        self._expect(closer)

    def _value(self) -> object:
        self._peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self.buffer, self.at)
            except json.JSONDecodeError as error:
                if len(self.buffer) - self.at < LONGEST_RECORD and self._read_more():
                    continue
                self._advance(error.pos)
                raise self._error(_invalid(error)) from None
            except RecursionError:
                raise self._error(TOO_DEEP) from None
            self._advance(end)
            return value

    def _peek(self) -> str:
        """The next character that is not a space, with enough after it to hold any number."""
        while True:
            space = SPACE.match(self.buffer, self.at)
            self._advance(space.end() if space else self.at)
            if len(self.buffer) - self.at > BLOCK // 2 or not self._read_more():
                return self.buffer[self.at : self.at + 1]

    def _expect(self, mark: str) -> None:
        if (found := self._peek()) != mark:
            instead = quoted(found) if found else "the end of the file"
            raise self._error(f"not valid JSON (expected '{mark}', found {instead}). Correct it.")
        self.at += 1

    def _read_more(self) -> bool:
        if more := self.stream.read(max(BLOCK, len(self.buffer) - self.at)):
            self.buffer, self.at = self.buffer[self.at :] + more, 0
        return bool(more)

    def _advance(self, to: int) -> None:
        self.line += self.buffer.count("\n", self.at, to)
        self.at = to

    def _error(self, problem: str) -> InvalidInputError:
        return InvalidInputError(f"line {self.line}: {problem}")
