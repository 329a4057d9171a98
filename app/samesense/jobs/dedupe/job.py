"""The job `dedupe`: finds a sheet's duplicates, or the rows that another list already has."""

from collections.abc import Iterator
from dataclasses import dataclass, field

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
    NumberedText,
    PossibleRow,
    RowGroup,
)
from samesense.jobs.options import DedupeOptions
from samesense.judge.profile import Profile
from samesense.tables.options import TextOptions
from samesense.tables.output import TableOutput
from samesense.tables.records import Values
from samesense.tables.rows import Rows
from samesense.tables.texts import TextRow, open_texts

MOST_PROBLEMS = 20


@dataclass
class _TextList:
    """A sheet's texts in memory. A bad row's text is blank, and so has no duplicate."""

    rows: Rows[TextRow]
    texts: list[NumberedText] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)

    @classmethod
    def read(cls, rows: Rows[TextRow], context: JobContext) -> "_TextList":
        """Reads all the rows, and notes the problem of each bad one."""
        found = cls(rows)
        context.begin(Stage.READING, rows.count(context))
        for row in context.track(rows):
            if problem := row.problem or context.engine.text_problem(row.text, Message("the_text")):
                found.problems.append(joined(problem).at(line(row.line)))
            found.texts.append(NumberedText(row.line, "" if problem else row.text))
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
) -> DedupeResult:
    """Writes every row with its group, and whether to keep it."""
    own = _TextList.read(open_texts(source, options), context)
    other = _TextList.read(_open_other(against, options), context) if against else None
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
        plain = [each.text for each in texts]
        groups = find_groups(plain, profile, context, options.min_probability, known)
        context.begin(Stage.WRITING, len(own.texts))
        for row, values in zip(context.track(own.rows), _values(groups, plain, known), strict=True):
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
        warnings=warnings,
        error_count=sum(len(each.problems) for each in lists),
        name=source.name,
        against=against.name if against else None,
    )


def _open_other(source: Source, options: DedupeOptions) -> Rows[TextRow]:
    """Unless its own column is named, the other list is tried with the first list's."""
    header = options.header if options.against_header is None else options.against_header
    reading = TextOptions(
        sheet=options.against_sheet, encoding=options.against_encoding, header=header
    )
    if options.against_column:
        reading = reading.model_copy(update={"column": options.against_column})
        return open_texts(source, reading)
    try:
        return open_texts(source, reading.model_copy(update={"column": options.column}))
    except InvalidInputError:
        if not options.column:
            raise
        return open_texts(source, reading)


def _values(groups: Duplicates, texts: list[str], known: int) -> Iterator[Values]:
    """The added cells of each row after the `known` ones of the other list."""
    cells: dict[int, Values] = {}
    for number, group in enumerate(groups, 1):
        cells[group.keep] = {"group": number, "keep": True}
        shared = {"group": number, "keep": False, "duplicate_of": texts[group.keep]}
        for index, probability in group.duplicates:
            cells[index] = shared | {"probability": probability}
    for index, of, probability in groups.possible:
        # By its text, which still finds the row once the sheet is sorted or filtered.
        possible = {"possible_duplicate_of": texts[of], "probability": probability}
        cells[index] = {**cells.get(index, {"keep": True}), **possible}
    return (cells.get(index, {"keep": True}) for index in range(known, len(texts)))


def _least_sure_first(groups: Duplicates, texts: list[NumberedText]) -> list[RowGroup]:
    """The least sure groups are the ones that are worth a look."""
    found = []
    for number, group in enumerate(groups, 1):
        members = [
            DuplicateRow(texts[index].line, texts[index].text, probability)
            for index, probability in sorted(group.duplicates, key=lambda each: each.probability)
        ]
        found.append(RowGroup(number, texts[group.keep], len(members), members))
    return sorted(found, key=lambda group: group.duplicates[0].probability)


def _most_likely_first(groups: Duplicates, texts: list[NumberedText]) -> list[PossibleRow]:
    return [
        PossibleRow(texts[index].line, texts[index].text, probability, texts[of])
        for index, of, probability in sorted(groups.possible, key=lambda each: -each.probability)
    ]
