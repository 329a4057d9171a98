"""The job `dedupe`: finds a sheet's duplicates, or the rows that another list already has."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from samesense.core.context import Stage
from samesense.core.messages import Message, joined, line
from samesense.core.options import Task
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.jobs.context import JobContext
from samesense.jobs.dedupe.groups import Duplicates, find_groups
from samesense.jobs.dedupe.result import (
    DedupeResult,
    DuplicateRow,
    ListedRow,
    PossibleRow,
    RowGroup,
)
from samesense.jobs.options import DedupeOptions
from samesense.jobs.preview import shown_cell
from samesense.judge.profile import Profile
from samesense.tables import columns
from samesense.tables.options import TextOptions
from samesense.tables.output import TableOutput
from samesense.tables.records import Values, is_blank
from samesense.tables.rows import Rows
from samesense.tables.texts import TextRow, open_other_texts, open_texts

MOST_PROBLEMS = 20
MOST_OTHER_CELLS = 12


@dataclass
class _TextList:
    """A sheet's texts in memory. A bad row's text is blank, and so has no duplicate."""

    rows: Rows[TextRow]
    texts: list[ListedRow] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)

    @classmethod
    def read(cls, rows: Rows[TextRow], context: JobContext, with_cells: bool) -> "_TextList":
        """Reads all the rows, and notes the problem of each bad one."""
        found, name = cls(rows), Message("the_text")
        context.begin(Stage.READING, rows.count(context))
        handles = zip(rows.names, columns.handles(rows.names), strict=True)
        titles = [handle if handle == own else f"Column {handle}" for own, handle in handles]
        spare = {shown_cell(titles[i]): i for i in rows.spare_columns() if with_cells}
        for index, row in enumerate(context.track(rows)):
            problems = (context.engine.text_problem(text, name) for text in row.texts)
            if problem := row.problem or next(filter(None, problems), None):
                found.problems.append(joined(problem).at(line(row.line)))
            texts = ("",) * len(row.texts) if problem else row.texts
            filled = (title for title, i in spare.items() if not is_blank(row.cells[i]))
            shown = islice(filled, MOST_OTHER_CELLS)
            cells = {title: shown_cell(row.cells[spare[title]]) for title in shown}
            found.texts.append(ListedRow(index, row.line, texts, cells))
        return found

    def warnings(self) -> list[Message]:
        """Those about the whole sheet, and one for all its bad rows."""
        warnings = [joined(warning) for warning in self.rows.warnings]
        if self.problems:
            count, shown = len(self.problems), self.problems[:MOST_PROBLEMS]
            warnings.append(Message("rows_not_compared", rows=count, problems=shown))
        return warnings


def run(
    source: Source,
    against: Source | None,
    options: DedupeOptions,
    profile: Profile,
    output: TableOutput,
    context: JobContext,
    *,
    with_cells: bool = False,
) -> DedupeResult:
    """Writes every row with its group, and whether to keep it.

    `with_cells` gives the result's rows their other cells too, which takes memory.
    """
    rows = open_texts(source, options)
    other_rows = _open_other(against, options, rows) if against else None
    own = _TextList.read(rows, context, with_cells)
    other = _TextList.read(other_rows, context, with_cells) if other_rows else None
    warnings: list[str] = list(profile.warnings_for(Task.DUPLICATE))
    for warning in warnings:
        context.warn(warning)

    def warn(about: _TextList, message: Message) -> None:
        named = message.at(about.rows.source.name)
        warnings.append(named if other else message)
        context.warn(named)

    lists = [own, other] if other else [own]
    for each in lists:
        for warning in each.warnings():
            warn(each, warning)

    # The other list's texts come first, so that they are the ones that are kept.
    known = len(other.texts) if other else 0
    texts = (other.texts if other else []) + own.texts
    added = ["group", "keep", "probability", "duplicate_of", "possible_duplicate_of"]
    if not other:
        added.remove("duplicate_of")
    # The output is opened first, so that a wrong path does not cost a long run.
    with output.open(own.rows.layout, added, len(own.texts)) as sink:
        plain = [each.texts for each in texts]
        groups = find_groups(plain, profile, context, options.min_probability, known)
        context.begin(Stage.WRITING, len(own.texts))
        for row, values in zip(context.track(own.rows), _values(groups, texts, known), strict=True):
            sink.write(row.cells, values, row.line)

    for each in lists:
        indexes = range(known, len(texts)) if each is own else range(known)
        foreign = [texts[index].line for index in groups.not_english if index in indexes]
        if foreign:
            warn(each, Message("not_english_in_search").at(Message("lines", numbers=foreign)))
    return DedupeResult(
        count=len(own.texts),
        columns=own.rows.used | ({"against": other.rows.used["text"]} if other else {}),
        groups=_least_sure_first(groups, texts),
        possible=_most_likely_first(groups, texts),
        new=_new_rows(groups, texts, known) if other else [],
        warnings=warnings,
        error_count=sum(len(each.problems) for each in lists),
        name=source.name,
        against=against.name if against else None,
    )


def _open_other(source: Source, options: DedupeOptions, own: Rows[TextRow]) -> Rows[TextRow]:
    reading = TextOptions(
        column=options.against_column,
        sheet=options.against_sheet,
        encoding=options.against_encoding,
        header=options.header if options.against_header is None else options.against_header,
    )
    other = open_other_texts(source, reading, list(dict.fromkeys(options.column)))
    if len(other.indexes) != len(own.indexes):
        raise InvalidInputError(
            "column_counts_differ", own=len(own.indexes), other=len(other.indexes)
        )
    return other


def _values(groups: Duplicates, texts: list[ListedRow], known: int) -> Iterator[Values]:
    """The added cells of each row after the `known` ones of the other list."""
    cells: dict[int, Values] = {}
    for number, group in enumerate(groups, 1):
        cells[group.keep] = {"group": number, "keep": True}
        shared = {"group": number, "keep": False, "duplicate_of": texts[group.keep].text}
        for index, probability in group.duplicates:
            cells[index] = shared | {"probability": probability}
    for index, of, probability in groups.possible:
        # By its text, which still finds the row once the sheet is sorted or filtered.
        possible = {"possible_duplicate_of": texts[of].text, "probability": probability}
        cells[index] = {**cells.get(index, {"keep": True}), **possible}
    return (cells.get(index, {"keep": True}) for index in range(known, len(texts)))


def _least_sure_first(groups: Duplicates, texts: list[ListedRow]) -> list[RowGroup]:
    """The least sure groups are the ones that are worth a look."""
    found = []
    for number, group in enumerate(groups, 1):
        members = [
            DuplicateRow(*texts[index].parts(), probability)
            for index, probability in sorted(group.duplicates, key=lambda each: each.probability)
        ]
        found.append(RowGroup(number, texts[group.keep], len(members), members))
    return sorted(found, key=lambda group: group.duplicates[0].probability)


def _most_likely_first(groups: Duplicates, texts: list[ListedRow]) -> list[PossibleRow]:
    return [
        PossibleRow(*texts[index].parts(), probability, texts[of])
        for index, of, probability in sorted(groups.possible, key=lambda each: -each.probability)
    ]


def _new_rows(groups: Duplicates, texts: list[ListedRow], known: int) -> list[ListedRow]:
    found = {each.index for group in groups for each in group.duplicates}
    found.update(each.index for each in groups.possible)
    return [row for i, row in enumerate(texts[known:], known) if i not in found and row.text]
