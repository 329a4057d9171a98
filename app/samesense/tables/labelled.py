"""Collects the labelled pairs, or labelled answers, of one or more sheets."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from samesense.core.messages import Message, joined, line
from samesense.core.wording import printable
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns, semeval
from samesense.tables.answers import AnswerRow, open_answers
from samesense.tables.gold import (
    ONE_DATASET,
    OUR_SCALE,
    GoldKind,
    GoldSet,
    LabelledPair,
    Scale,
    as_fraction,
    length_problem,
    parse_gold,
)
from samesense.tables.label_column import gold_column, stated_scale, stray_labels
from samesense.tables.options import LabelOptions
from samesense.tables.pairs import PairRow, open_pairs
from samesense.tables.records import cell_text, is_blank
from samesense.tables.rows import Rows

DASHES = {"-", "–", "—"}
NO_LABEL = {"", *DASHES, "?", "na", "n/a", "#n/a", "nan", "null"}
# A row with one of these problems is skipped, and is not bad: it may be a row of totals.
INCOMPLETE_ROW_CODES = ("row_has_no_texts", "row_has_no_reference")
# Matches the `name_key` of a cell that opens a row of totals, such as "Class average:".
TOTALS = re.compile(
    r"(class|grand|overall)?(totals?|average|avg|mean|median|sum|overall)(marks?|scores?|grade)?"
)
HIGHEST_SHARE_OF_TOTAL = 1.25  # leaves room for a bonus mark


@dataclass(frozen=True, slots=True, eq=False)
class LabelledRow:
    """A row with its label's cell, not yet checked."""

    row: PairRow | AnswerRow
    place: Message
    label: object
    dataset: str
    kind: str = ""


def place_of(number: int, dataset: str | None) -> Message:
    """A row's place in messages: "line 7", or "one.csv line 7" where there are several files."""
    return Message("line_of_dataset", dataset=dataset, number=number) if dataset else line(number)


@dataclass
class LabelCollector:
    """Sorts rows into labelled pairs, rows without a text or a label, and bad rows."""

    options: LabelOptions
    max_text_chars: int | None = None
    are_answers: bool = False
    dataset_column: str | None = None
    pairs: list[LabelledPair] = field(default_factory=list)
    unscored: list[Message] = field(default_factory=list)  # the places of rows without a label
    incomplete: list[Message] = field(default_factory=list)  # and of those without both texts
    totals: list[Message] = field(default_factory=list)  # and of the rows of totals
    scales: set[Scale] = field(default_factory=set)
    bad: list[tuple[Message, Message]] = field(default_factory=list)  # each place and its problem
    warnings: list[str] = field(default_factory=list)
    used_columns: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add_file(self, source: Source, name: str | None = None) -> None:
        """Adds a file's rows. `name` tells them from those of other files in the same set."""
        if any(semeval.has_role(source.name, role) for role in (semeval.INPUT, semeval.GOLD)):
            raise InvalidInputError("semeval_file_alone")
        rows: Rows[PairRow] | Rows[AnswerRow]
        if self.are_answers:
            rows = open_answers(source, self.options.for_answers())
        else:
            rows = open_pairs(source, self.options)
        with source.named_in_errors():
            self._add_sheet(rows, name)

    def add_rows(self, rows: Iterable[LabelledRow], column_name: str = "") -> list[LabelledRow]:
        """Adds the rows of one file, and returns those that are labelled pairs."""
        pairs: dict[LabelledRow, LabelledPair] = {}
        datasets: dict[str, list[LabelledRow]] = defaultdict(list)
        for row in rows:
            try:
                if pair := self._pair(row):
                    pairs[row] = pair
                    datasets[row.dataset].append(row)
            except InvalidInputError as error:
                self.bad.append((row.place, error.message))
        for dataset in datasets.values():
            if scale := _scale_of(dataset, column_name):
                self.scales.add(scale)
            for row, problem in _fit_to_one_scale(dataset, pairs, column_name):
                self.bad.append((row.place, problem))
                del pairs[row]
        self.pairs += pairs.values()
        return list(pairs)

    def finish(self) -> GoldSet:
        """The set of all that was added. Raises for bad rows, unless the options skip them."""
        if self.bad and not (self.options.skip_bad_rows and self.pairs):
            raise self._bad_rows_error()
        if not self.pairs and not self.unscored:
            if self.are_answers:
                raise InvalidInputError("no_rows", noun="answers")
            raise InvalidInputError("no_complete_pairs")
        skipped = len(self.bad) + len(self.unscored) + len(self.incomplete) + len(self.totals)
        used = {role: ", ".join(dict.fromkeys(names)) for role, names in self.used_columns.items()}
        gold = GoldSet.of(self.pairs, skipped, [*self.warnings, *self._skip_warnings()], used)
        if self.are_answers and gold.kind is not GoldKind.BINARY:
            raise InvalidInputError("answers_need_yes_or_no", column=used["gold"])
        return replace(gold, stated_scales=frozenset(self.scales))

    def _add_sheet(self, rows: Rows[PairRow] | Rows[AnswerRow], name: str | None) -> None:
        indexes, max_pairs = self._label_indexes(rows), rows.source.max_rows
        labelled: list[LabelledRow] = []
        for row in rows:
            if len(labelled) == max_pairs:
                raise InvalidInputError("too_many_pairs", limit=max_pairs)
            cells = {role: row.cells[index] for role, index in indexes.items()}
            dataset = _name_in(cells.get("dataset")) or name or ONE_DATASET
            kind = _name_in(cells.get("kind")).lower()
            labelled.append(
                LabelledRow(row, place_of(row.line, name), cells["gold"], dataset, kind)
            )
        end = _start_of_totals(labelled, rows)
        self.totals += [each.place for each in labelled[end:]]
        self.add_rows(labelled[:end], rows.names[indexes["gold"]])
        self.warnings += [joined(each).at(name) if name else each for each in rows.warnings]
        used = rows.used | {role: rows.sheet.title(index) for role, index in indexes.items()}
        for role, column in used.items():
            self.used_columns[role].append(printable(column))

    def _label_indexes(self, rows: Rows[PairRow] | Rows[AnswerRow]) -> dict[str, int]:
        """The index of the column for "gold" and, where there is one, "dataset" and "kind"."""
        names, taken = rows.names, rows.indexes
        if self.options.gold_column:
            indexes = {"gold": columns.find_column(names, self.options.gold_column)}
        else:
            indexes = {"gold": gold_column(rows.sheet, taken, prefer_yes_no=self.are_answers)}
        for role in ("dataset", "kind"):
            if found := [index for index in columns.by_name(names, role) if index not in taken]:
                indexes[role] = found[0]
        if self.dataset_column:
            indexes["dataset"] = columns.find_column(names, self.dataset_column)
        return indexes

    def _pair(self, labelled: LabelledRow) -> LabelledPair | None:
        """The row as a labelled pair, or None if it is skipped. Raises if it is bad."""
        problem = labelled.row.problem
        if problem and problem.code not in INCOMPLETE_ROW_CODES:
            raise InvalidInputError(problem)
        pair = _pair_without_label(labelled)
        if not (pair.a and pair.b) or {pair.a, pair.b} <= DASHES:
            self.incomplete.append(labelled.place)
            return None
        if cell_text(labelled.label).strip().lower() in NO_LABEL:
            self.unscored.append(labelled.place)
            return None
        if self.max_text_chars and (problem := length_problem(pair, self.max_text_chars)):
            raise InvalidInputError(problem)
        fraction = as_fraction(labelled.label)
        if not fraction:
            return replace(pair, gold=parse_gold(labelled.label))
        mark, total = fraction
        if mark > HIGHEST_SHARE_OF_TOTAL * total:
            raise InvalidInputError("mark_above_total", value=labelled.label)
        return replace(pair, gold=mark)

    def _bad_rows_error(self) -> InvalidInputError:
        (first_place, problem), *others = self.bad
        parts = [problem.at(first_place)]
        if others:
            parts.append(Message("other_bad_rows", lines=[place for place, _ in others]))
        if self.pairs:
            parts.append(Message("bad_rows_can_be_skipped"))
        return InvalidInputError("bad_rows", parts=parts)

    def _skip_warnings(self) -> list[Message]:
        """One warning for each reason why rows were left out."""
        by_problem: dict[tuple[str, str], tuple[Message, list[Message]]] = {}
        for place, problem in self.bad:
            _, places = by_problem.setdefault((problem.code, repr(problem.params)), (problem, []))
            places.append(place)
        warnings = [
            Message("bad_rows_skipped", rows=len(places), lines=places, problem=problem)
            for problem, places in by_problem.values()
        ]
        if places := self.incomplete:
            warnings.append(Message("incomplete_rows_skipped", rows=len(places), lines=places))
        if places := self.totals:
            warnings.append(Message("total_rows_skipped", rows=len(places), lines=places))
        if places := self.unscored:
            warnings.append(Message("unscored_pairs_skipped", pairs=len(places), lines=places))
        return warnings


def _name_in(cell: object) -> str:
    return printable(cell_text(cell)).strip()


def _start_of_totals(labelled: list[LabelledRow], rows: Rows[PairRow] | Rows[AnswerRow]) -> int:
    """The index of the first of the rows at the sheet's end that only sum up the others."""
    opening_words = [_opening_word(each.row.cells) for each in labelled]
    end = len(labelled)
    while end > 1 and TOTALS.fullmatch(opening_words[end - 1]):
        pair = _pair_without_label(labelled[end - 1])
        is_word_pair = len(pair.a.split()) == len(pair.b.split()) == 1 and pair.b.isalpha()
        has_sentences = columns.sentence_columns(rows.sheet.sample, len(rows.names))
        is_category = opening_words.index(opening_words[end - 1]) < end - 1  # such as "Average"
        are_sentences = columns.is_sentence(pair.a) and columns.is_sentence(pair.b)
        if is_category or are_sentences or (is_word_pair and not has_sentences):
            break
        end -= 1
    return end


def _opening_word(cells: list[object]) -> str:
    return columns.name_key(cell_text(next((cell for cell in cells if not is_blank(cell)), "")))


def _scale_of(dataset: list[LabelledRow], column_name: str) -> Scale | None:
    """The scale that marks such as 3/4 state, or else the column's name."""
    if totals := {total for _, total in filter(None, (as_fraction(row.label) for row in dataset))}:
        return (0, totals.pop()) if len(totals) == 1 else OUR_SCALE
    stated = stated_scale(column_name)
    return (stated.low, stated.high) if stated else None


def _pair_without_label(labelled: LabelledRow) -> LabelledPair:
    row, place, dataset = labelled.row, labelled.place, labelled.dataset
    if isinstance(row, PairRow):
        return LabelledPair(row.a, row.b, False, place, dataset, labelled.kind or None)
    first = row.references[0] if row.references else ""
    return LabelledPair(
        row.answer, first, False, place, dataset, question=row.question, references=row.references
    )


def _fit_to_one_scale(
    dataset: list[LabelledRow], pairs: dict[LabelledRow, LabelledPair], column_name: str
) -> list[tuple[LabelledRow, Message]]:
    """Returns the rows whose labels do not fit the dataset's scale, each with its problem.

    Marks out of different totals, such as 1/2 and 7/10, are put on our scale in `pairs`.
    """
    fractions = [as_fraction(row.label) for row in dataset]
    totals = {total for _, total in filter(None, fractions)}
    if len(totals) <= 1:
        problems = stray_labels([pairs[row].gold for row in dataset], column_name)
        return [(dataset[index], problems[index]) for index in sorted(problems)]
    misfits = []
    for row, fraction in zip(dataset, fractions, strict=True):
        if fraction:
            mark, total = fraction
            pairs[row] = replace(pairs[row], gold=OUR_SCALE[1] * mark / total)
        else:
            misfits.append((row, Message("mark_lacks_total")))
    return misfits
