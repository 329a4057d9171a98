"""Reads JSON and JSON Lines as records, with one column for each field."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from samesense.core.messages import Message, line
from samesense.errors import InvalidInputError
from samesense.files.decoding import BYTE_ORDER_MARK, LONGEST_RECORD, TextFile
from samesense.files.source import UploadLimits
from samesense.tables.json_document import (
    DEEPEST,
    JsonRow,
    document_rows,
    float_or_text,
    repeated_field,
)
from samesense.tables.records import MOST_COLUMNS, Record, check_row_count, filled_width

# Comments and Markdown's code fences count as space between records.
SPACE = re.compile(r"(?:[\s\ufeff\x1a]+|(?://|#|```).*(?:\n|$))*+")
JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[{"\]]')
LINE_WITH_OBJECT = re.compile(r'^[ \t]*\{\s*"', re.MULTILINE)
LIST_OF_ROWS = re.compile(r"\[\s*[\[{]")
ENDS_OPEN = re.compile(r"[\[{]\s*$")
FIELD_WITH_LIST = re.compile(r":\s*\[")


class JsonFile:
    """A file of JSON or JSON Lines. With `may_be_list`, a bare text counts as a row."""

    def __init__(self, text: TextFile, may_be_list: bool) -> None:
        self.text, self.may_be_list = text, may_be_list
        self.is_json_lines = _is_json_lines(text)

    def field_names(self, noun: str, limits: UploadLimits | None) -> list[str]:
        """The fields of all the rows, in order. There are none if the rows are lists.

        It reads the whole file, because a later row may have a field that the first one lacks.
        """
        names: dict[str, None] = {}
        for index, row in enumerate(self._rows()):
            check_row_count(index, noun, limits)  # one short, as the first row may be a header
            if isinstance(row.value, dict):
                names.update(dict.fromkeys(row.value))
            if len(names) > MOST_COLUMNS:
                error = InvalidInputError("json_too_many_fields", limit=MOST_COLUMNS)
                raise error.at(line(row.line))
        return list(names)

    def records(self, field_names: list[str]) -> Iterator[Record]:
        """Yields each row that is not empty, with a cell for each of these fields."""
        for number, value, problem in self._rows():
            if isinstance(value, dict):
                cells = [value.get(name) for name in field_names]
            elif isinstance(value, list) and not field_names:
                cells = value
            elif self.may_be_list and not field_names and not problem:
                cells = [value]
            else:
                cells = []
                problem = problem or Message("json_record_not_object")
            if problem or filled_width(cells):
                yield Record(number, cells, problem)

    def _rows(self) -> Iterator[JsonRow]:
        if self.is_json_lines:
            for number, content in self.text.lines():
                if _without_space(content):
                    yield _parse_line(number, content)
        else:
            for row in document_rows(self.text):
                yield from _transposed_if_by_columns(row)


def looks_like_json(text: TextFile, name: str) -> bool:
    """Whether the file is JSON or JSON Lines. Its name only lowers the bar."""
    opening = _without_space(text.opening())
    if name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return opening.startswith(("{", "[")) or bool(LINE_WITH_OBJECT.search(opening))
    return bool(JSON_START.match(opening))


def _without_space(text: str) -> str:
    return SPACE.sub("", text, count=1)


def _is_json_lines(text: TextFile) -> bool:
    """Judges by the content, since each of the two formats is often saved as the other."""
    opening = _without_space(text.opening()).rstrip()
    if LIST_OF_ROWS.match(opening) or ("\n" not in opening and opening.startswith("[")):
        return False
    with text.open() as stream:
        filled = filter(_without_space, iter(partial(stream.readline, LONGEST_RECORD), ""))
        lines = [content.lstrip(BYTE_ORDER_MARK) for content in islice(filled, 3)]
    if len(lines) < 2 or ENDS_OPEN.search(lines[0]):
        return False
    if _parse_line(1, lines[0]).problem is None:
        return True
    # The first line is either a bad row, or the start of a document such as {"pairs": [{...},
    if FIELD_WITH_LIST.search(lines[0]):
        return False
    whole = (content for content in lines if not content.rstrip().endswith(","))
    return any(isinstance(_parse_line(1, content).value, dict) for content in whole)


def _transposed_if_by_columns(row: JsonRow) -> Iterator[JsonRow]:
    """By default pandas writes a table by columns: {"a": {"0": ..., "1": ...}, "b": {...}}."""
    table = row.value if isinstance(row.value, dict) else {}
    first = next(iter(table.values()), None)
    if (
        isinstance(first, dict)
        and first
        and all(index.isdigit() for index in first)
        and all(isinstance(each, dict) and each.keys() == first.keys() for each in table.values())
    ):
        for index in first:
            yield JsonRow(row.line, {name: column[index] for name, column in table.items()})
    else:
        yield row


def _object(fields: list[tuple[str, object]]) -> dict[str, object]:
    if problem := repeated_field(fields):
        raise InvalidInputError(problem)
    return dict(fields)


LINE_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_constant=lambda word: None if word == "NaN" else word,  # pandas' missing value
    parse_float=float_or_text,
    strict=False,
)


def _parse_line(number: int, content: str) -> JsonRow:
    """One line of JSON Lines. A fault in it spoils only this row."""
    content = content.strip().removesuffix(",")
    try:
        value, end = LINE_DECODER.raw_decode(content)
    except InvalidInputError as error:
        return JsonRow(number, None, error.message)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").lower()
        return JsonRow(number, None, Message("json_line_invalid", reason=reason))
    except ValueError:  # an integer of more digits than Python converts
        return JsonRow(number, None, Message("json_invalid"))
    except RecursionError:
        return JsonRow(number, None, Message("json_too_deep", limit=DEEPEST))
    if end < len(content):
        return JsonRow(number, None, Message("json_line_has_more"))
    if _is_deeper_than(DEEPEST, value):
        return JsonRow(number, None, Message("json_too_deep", limit=DEEPEST))
    return JsonRow(number, value)


def _is_deeper_than(levels: int, value: object) -> bool:
    if not isinstance(value, list | dict):
        return False
    children = value.values() if isinstance(value, dict) else value
    return any(levels == 0 or _is_deeper_than(levels - 1, child) for child in children)
