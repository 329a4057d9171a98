"""Finds the questions of a quiz, which has numbered columns such as "Response 2" in each row."""

import re
from collections import defaultdict
from collections.abc import Callable

from samesense.tables import columns
from samesense.tables.answer_columns import (
    ANSWER,
    MODEL_ANSWER,
    POINTS,
    REFERENCE,
    NestedColumn,
    split_label,
)
from samesense.tables.lists import as_text
from samesense.tables.sheet import Sheet

Group = list[NestedColumn]  # the columns that share a question's number

SHORT_NAMES = {"a": "answer", "ans": "answer", "key": "reference"}
LINKING_WORDS = re.compile(r"(?<=answer)(to|for)$|(?<=response)(to|for)$")
# "1", "Q1", "Question 1" or "1. Why is it cold?", but not "Q1 feedback" or "Unnamed: 1".
BARE_NAME = re.compile(
    r"q(uestion|u|n)?[\W_]*\d[\d.]*(\(?[a-h]\)?)?(\s*[:)-].*|\.?\s.*\?|\.\s.*)?"
    r"|\d+[a-h]?([.:)]\s.+)?",
    re.IGNORECASE | re.DOTALL,
)
WORTH = re.compile(r"\s*[(\[]\d+ ?(marks?|points?|pts?)[)\]]$", re.IGNORECASE)


def count_quiz_names(names: list[str]) -> int:
    """How many of these names are a quiz's answers. One alone may be a cell of data."""
    groups = _groups([name for name in names if not name.isdigit()])  # or marks would be names
    found = [column for group in groups.values() for column in group]
    count = sum(column.key == "" or _is_answer(column) for column in found)
    return count if count > 1 else 0


def numbered_columns(
    sheet: Sheet, answer_index: int | None, has_key_row: Callable[[], bool]
) -> dict[str, Group]:
    """The columns of each number, with keys that leave the number out.

    `answer_index` is the column that the user has named as the answers'.
    """
    groups = _groups(sheet.names) if sheet.header.written else {}
    unanswered = [group for group in groups.values() if not any(map(_is_answer, group))]
    # Without a column of answers, "Q1" holds either them or the question, which no pupil changes.
    bare = [column for group in unanswered for column in group if column.key == ""]
    are_answers = any(
        column.column_index == answer_index or _holds_answers(sheet, column) for column in bare
    )
    are_answers = are_answers or (len(bare) > 1 and has_key_row())
    for group in groups.values():
        role = "answer" if are_answers and group in unanswered else "question"
        group[:] = [column._replace(stem=column.key or role) for column in group]
    return groups


def has_answer(group: Group) -> bool:
    """Whether one of the columns holds the pupils' answers."""
    return any(map(_is_answer, group))


def with_own_scheme(sheet: Sheet, groups: dict[str, Group]) -> list[str]:
    """The numbers of the questions that have a column of references or of key points.

    For an essay, a quiz tool writes the column and leaves it blank or puts a dash in it.
    """
    found, blank = set(), []
    for label, group in groups.items():
        blank += [(label, column) for column in group if REFERENCE.fullmatch(column.key)]
        points = [column for column in group if POINTS.fullmatch(column.key)]
        cells = (column.value_in(row.cells) for column in points for row in sheet.sample)
        # The second answer is a reference: "Model answer 1" or "Answer 1" beside "Response 1".
        answer_count = sum(bool(ANSWER.fullmatch(column.key)) for column in group)
        if answer_count > 1 or any(map(columns.is_text, cells)):
            found.add(label)
    for row in sheet.rows():
        found.update(
            label for label, column in blank if as_text(column.value_in(row.cells)) not in ("", "-")
        )
        if not (blank := [(label, column) for label, column in blank if label not in found]):
            break
    return [label for label in groups if label in found]


def question_in_name(column: NestedColumn) -> str | None:
    """The question that a name such as "Q1: Why is it cold?" holds."""
    name = WORTH.sub("", column.name)
    if not BARE_NAME.fullmatch(name):
        return None
    text = re.sub(r"^\D*\d\S*[\s:.)-]*", "", name)
    return text if columns.is_sentence(text) else None


def _groups(names: list[str]) -> dict[str, Group]:
    groups: dict[str, Group] = defaultdict(list)
    for index, name in enumerate(names):
        short = WORTH.sub("", name[: columns.LONGEST_NAME])
        if not (parts := split_label(short)):
            continue
        label, stem = parts
        stem = SHORT_NAMES.get(stem) or LINKING_WORDS.sub("", stem)
        has_role = any(pattern.fullmatch(stem) for pattern in (ANSWER, REFERENCE, POINTS))
        if not has_role and BARE_NAME.fullmatch(short) and _is_question_or_nothing(short, stem):
            groups[label].append(NestedColumn(name, index, stem=""))
        elif stem:
            groups[label].append(NestedColumn(name, index, stem=stem))
    return dict(groups)


def _is_question_or_nothing(name: str, stem: str) -> bool:
    """False for "Q1: feedback"."""
    return not stem or name.endswith("?") or len(name.split()) > columns.FEWEST_WORDS


def _is_answer(column: NestedColumn) -> bool:
    return bool(ANSWER.fullmatch(column.key)) and not MODEL_ANSWER.fullmatch(column.key)


def _holds_answers(sheet: Sheet, column: NestedColumn) -> bool:
    """Whether the cells differ between rows, and are not questions drawn at random."""
    texts = {as_text(cell) for cell in columns.filled_cells(sheet.sample, column.column_index)}
    return len(texts) > 1 and sum(text.endswith("?") for text in texts) <= len(texts) / 2
