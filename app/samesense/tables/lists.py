"""Reads several texts from one cell, as Python, NumPy and JSON print them, and key points."""

import ast
import json
import re
import warnings

from samesense.core.messages import line
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns
from samesense.tables.markup import plain_text
from samesense.tables.options import ReadOptions
from samesense.tables.sheet import Sheet, SheetReader, open_sheet

STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
NUMBER = r"-?\d[\d.]*+|True|False"
# NumPy leaves out the commas, so Python itself would read ['a' 'b'] as ['ab'].
LIST = r"(?:array\()?\[(?P<items>(?:\s*+(?:np\.\w+\()?(?:{})\)?\s*+,?)*+)\s*\](?:,\s*dtype=.*)?\)?"
LIST_OF_TEXTS = re.compile(LIST.format(STRING))
LIST_OF_VALUES = re.compile(LIST.format(f"{STRING}|{NUMBER}"))
ITEM = re.compile(rf"np\.\w+\(|({STRING})|({NUMBER})")
BULLET = re.compile(r"^\s*(?:[•◦▪●○·‣]\s*|(?:[-*+–—]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])\s+)")
# Within one line: "1. a 2. b", a bullet, a bar, or a semicolon outside brackets.
NUMBERED_IN_LINE = re.compile(r"\(?[1ai][.)]\s")
NEXT_NUMBER = re.compile(r"[;,]?\s\(?(?:\d{1,2}[.)]|[a-h]\)|[ivx]{1,4}\))\s(?=\S)")
SEPARATOR = re.compile(r"[•◦▪●‣]|\s\|\s|;(?![^()]{0,200}\))")
POINTS_NAME = re.compile(r"(key|marking|mark|main)?points?|criteri(a|on)|rubric")
NO_VALUE = ("", "nan", "None")  # as pandas spells a missing cell once it is made a string
# At most the default length of a text, cut at the last line end, else sentence end, else space.
PASSAGE = re.compile(r".{1,20000}\Z|.{1,19999}\n|.{1,19998}[.!?]\s|.{1,19999}\s|.{1,20000}", re.S)
# A bar between words. Those of a Markdown table stand beside spaces or dashes.
JOINING_BAR = re.compile(r"(?<=[^\s|:-])\|(?=[^\s|:-])")


def as_text(cell: object) -> str:
    """The cell as one text. A truth value, a list or an object gives its JSON."""
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return plain_text(cell)


def as_texts(cell: object, plural: bool = False) -> list[str]:
    """The texts in a cell. "[0, 1]" is one text, unless the column's name is a plural."""
    return [text for text in map(as_text, _items(cell, plural)) if text]


def as_sources(cell: object, joined: bool = False) -> list[str]:
    """The passages in a cell. A blank one stays, so that the others keep their indexes.

    `joined` is for deepeval, which writes a list as "a|b".
    """
    items = _items(cell, plural=False)
    if joined and isinstance(cell, str) and items == [cell]:
        items = list(JOINING_BAR.split(cell))
    texts = [as_text(item) for item in items]
    if all(text in NO_VALUE for text in texts):
        return []
    # One long text may be many passages joined, and cutting it changes no other's index.
    return texts if len(texts) > 1 else PASSAGE.findall(texts[0])


def _items(cell: object, plural: bool) -> list[object]:
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "array(")):
        cell = _parse_list(cell.strip(), plural)
    return cell if isinstance(cell, list) else [cell]


def _parse_list(text: str, plural: bool) -> list[object] | str:
    """The items of a printed list, or the text itself if it is none."""
    pattern = LIST_OF_VALUES if plural else LIST_OF_TEXTS
    found = pattern.fullmatch(text)
    if not found:
        return text
    try:
        return list(json.loads(text))
    except ValueError:
        pass
    try:
        with warnings.catch_warnings(action="ignore"):  # of an unknown escape, such as \d
            items = ITEM.findall(found["items"])
            return [ast.literal_eval(string) if string else number for string, number in items]
    except (SyntaxError, ValueError):
        return text


def as_points(cell: object) -> list[str]:
    """The key points in a cell, given as a list or one a line, without bullets or numbers."""
    lines = (each for text in as_texts(cell) for each in text.splitlines())
    points = (BULLET.sub("", each).strip() for each in lines)
    return [point for point in points if point]


def split_points(cell: object, inline: bool = True) -> list[str]:
    """As `as_points`. With `inline`, a cell of one line may also list several: "a; b; c"."""
    points = as_points(cell)
    if not inline or len(points) != 1 or as_texts(cell) != [as_text(cell)]:
        return points
    parts = NEXT_NUMBER.split(points[0]) if NUMBERED_IN_LINE.match(as_text(cell)) else points
    return as_points(parts if len(parts) > 1 else SEPARATOR.split(points[0]))


def read_points(source: Source) -> list[str]:
    """The key points in a file: one a line, or a sheet with a column of them."""
    reader = SheetReader("points", _count_names, _points, may_be_list=True)
    return open_sheet(source, ReadOptions(), reader)


def _count_names(names: list[str]) -> int:
    return 1 if columns.matching(names, POINTS_NAME) else 0


def _is_bullet(cell: object) -> bool:
    return bool(BULLET.fullmatch(f"{cell} "))


def _points_column(sheet: Sheet) -> int:
    width = len(sheet.names)
    if width == 1:
        return 0
    # A list copied from a word processor has a tab after each bullet.
    bullets = columns.holding(sheet.sample, width, _is_bullet)
    texts = [index for index in columns.text_columns(sheet.sample, width) if index not in bullets]
    named = [index for index in columns.matching(sheet.names, POINTS_NAME) if index in texts]
    found = named or texts
    if len(found) != 1:
        raise InvalidInputError("points_column_unclear", names=sheet.names)
    return found[0]


def _points(sheet: Sheet) -> list[str]:
    index = _points_column(sheet)
    is_unsure_list = len(sheet.names) == 1 and not sheet.header.evident
    header_is_point = is_unsure_list or _is_bullet(sheet.names[0])
    points = as_points(sheet.names[index]) if header_is_point else []
    for record in sheet.rows():
        if record.problem:
            raise InvalidInputError(record.problem.at(line(record.line)))
        points += as_points(record.cells[index])
    if not points:
        raise InvalidInputError("no_rows", noun="points")
    return points
