"""Several texts in one cell, as Python, NumPy and JSON write them, and lists of key points."""

import ast
import json
import re
import warnings

from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns
from samesense.tables.markup import plain_text
from samesense.tables.options import ReadOptions
from samesense.tables.sheet import Sheet, SheetReader, no_rows, open_sheet

STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
NUMBER = r"-?\d[\d.]*+|True|False"
# NumPy leaves out the commas, so Python itself would read ['a' 'b'] as ['ab'].
LIST = r"(?:array\()?\[(?P<items>(?:\s*+(?:np\.\w+\()?(?:{})\)?\s*+,?)*+)\s*\](?:,\s*dtype=.*)?\)?"
LIST_OF_TEXTS = re.compile(LIST.format(STRING))
LIST_OF_VALUES = re.compile(LIST.format(f"{STRING}|{NUMBER}"))
ITEM = re.compile(rf"np\.\w+\(|({STRING})|({NUMBER})")
BULLET = re.compile(r"^\s*(?:[•◦▪●○·‣]\s*|(?:[-*+–—]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])\s+)")
POINTS_NAME = re.compile(r"(key|marking|mark|main)?points?|criteri(a|on)|rubric")
NO_VALUE = ("", "nan", "None")  # as pandas spells a missing cell once it is made a string
# As much as one text may have by default, up to the last line's or sentence's end within it.
PASSAGE = re.compile(r".{1,20000}\Z|.{1,19999}\n|.{1,19998}[.!?]\s|.{1,19999}\s|.{1,20000}", re.S)
# A bar between words. Those of a Markdown table stand beside spaces or dashes.
JOINING_BAR = re.compile(r"(?<=[^\s|:-])\|(?=[^\s|:-])")


def as_text(cell: object) -> str:
    """A number or a truth value is an answer too, and an object is one in JSON."""
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return plain_text(cell)


def as_texts(cell: object, plural: bool = False) -> list[str]:
    """The texts in a cell. "[0, 1]" is one text, unless the column's name is a plural."""
    return [text for text in map(as_text, _items(cell, plural)) if text]


def as_sources(cell: object, joined: bool = False) -> list[str]:
    """A blank one keeps its index. `joined` is for deepeval, which writes a list as "a|b"."""
    items = _items(cell, plural=False)
    if joined and isinstance(cell, str) and items == [cell]:
        items = list(JOINING_BAR.split(cell))
    texts = [as_text(item) for item in items]
    if all(text in NO_VALUE for text in texts):
        return []
    # One long text may be many passages joined, and cutting it changes no other's index.
    return texts if texts[1:] else PASSAGE.findall(texts[0])


def _items(cell: object, plural: bool) -> list[object]:
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "array(")):
        cell = _parse_list(cell.strip(), plural)
    return cell if isinstance(cell, list) else [cell]


def _parse_list(text: str, plural: bool) -> list[object] | str:
    if not (found := (LIST_OF_VALUES if plural else LIST_OF_TEXTS).fullmatch(text)):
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
    """A list, or one point a line."""
    lines = (line for text in as_texts(cell) for line in text.splitlines())
    return [point for line in lines if (point := BULLET.sub("", line).strip())]


def read_points(source: Source) -> list[str]:
    """One point a line, with or without bullets or numbers, or a sheet with a column of them."""
    job = SheetReader("points", lambda names: bool(_named(names)), _points, may_be_list=True)
    return open_sheet(source, ReadOptions(), job)


def _named(names: list[str]) -> list[int]:
    return columns.matching(names, POINTS_NAME)


def _is_bullet(cell: object) -> bool:
    return bool(BULLET.fullmatch(f"{cell} "))


def _points(sheet: Sheet) -> list[str]:
    width = len(sheet.names)
    # A list copied from a word processor has a tab after each bullet.
    bullets = columns.holding(sheet.sample, width, _is_bullet)
    texts = [at for at in columns.text_columns(sheet.sample, width) if at not in bullets]
    found = [0] if width == 1 else [at for at in _named(sheet.names) if at in texts] or texts
    if len(found) != 1:
        raise InvalidInputError(
            f"It is not clear which column holds the points. {columns.list_columns(sheet.names)} "
            "Name it 'points', or give one point a line."
        )
    starts_with_point = _is_bullet(sheet.names[0]) or (width == 1 and not sheet.header.evident)
    points = as_points(sheet.names[found[0]]) if starts_with_point else []
    for line, cells, problem, _ in sheet.rows():
        if problem:
            raise InvalidInputError(f"line {line}: {problem}")
        points += as_points(cells[found[0]])
    if not points:
        raise no_rows("points")
    return points
