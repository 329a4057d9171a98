"""Labelled pairs from a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import BinaryIO

from samesense.errors import InvalidInputError
from samesense.files import columns, semeval
from samesense.files.gold import ONE_DATASET, GoldSet, LabelledPair, parse_gold
from samesense.files.options import ReadOptions, option
from samesense.files.records import cell_text, too_many_pairs
from samesense.files.table import NO_ROWS, Row, open_table
from samesense.wording import counted, listed, printable, quoted

NO_VALUE = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null"}


@dataclass
class Collector:
    """Sorts rows into labelled pairs, pairs without gold and bad rows."""

    skip_bad_rows: bool = False
    pairs: list[LabelledPair] = field(default_factory=list)
    unscored: list[str] = field(default_factory=list)
    bad: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, row: Row, place: str, gold: object, dataset: str, kind: str = "") -> None:
        if row.problem:
            self.bad.append((place, row.problem))
        elif cell_text(gold).strip().lower() in NO_VALUE:
            self.unscored.append(place)
        else:
            try:
                value = parse_gold(gold)
            except InvalidInputError as error:
                self.bad.append((place, str(error)))
            else:
                self.pairs.append(LabelledPair(row.a, row.b, value, place, dataset, kind or None))

    def add_file(
        self,
        file: BinaryIO,
        name: str,
        options: ReadOptions,
        max_pairs: int | None = None,
        label: str | None = None,
    ) -> None:
        """`label` tells this file's pairs from those of others in the same evaluation."""
        if any(semeval.has_role(name, role) for role in (semeval.INPUT, semeval.GOLD)):
            raise InvalidInputError(
                "A SemEval file has only the texts or only the gold. "
                "Give its folder to `samesense evaluate`, or join the two in one table."
            )
        table = open_table(file, name, options, max_pairs)
        layout = table.layout
        gold = columns.gold_column(layout, table.sample, options)
        kind = columns.optional_column(layout, "kind")
        dataset = columns.optional_column(layout, "dataset")
        if options.dataset_column:
            dataset = columns.find_column(layout.names, options.dataset_column)
        self.warnings += table.warnings
        if not (options.gold_column or columns.names_gold(layout.names[gold])):
            self.warnings.append(f"Took {quoted(layout.names[gold])} for the gold.")
        for row in _at_most(table.rows(), max_pairs):
            place = f"{label} line {row.line}" if label else f"line {row.line}"
            group = _word(row, dataset) or label or ONE_DATASET
            self.add(row, place, row.cells[gold], group, _word(row, kind).lower())

    def finish(self) -> GoldSet:
        warnings = list(self.warnings)
        if self.bad and not (self.skip_bad_rows and self.pairs):
            (place, problem), others = self.bad[0], [place for place, _ in self.bad[1:]]
            also = f" Also bad: {listed(others)}." if others else ""
            way_on = f" To leave bad rows out, set {option('skip_bad_rows')}." if self.pairs else ""
            raise InvalidInputError(f"{place}: {problem}{also}{way_on}")
        if not self.pairs and not self.unscored:
            raise InvalidInputError(NO_ROWS)
        if self.bad:
            places = listed([place for place, _ in self.bad])
            warnings.append(
                f"Skipped {counted(len(self.bad), 'bad row')} ({places}). "
                f"The first: {self.bad[0][1]}"
            )
        if self.unscored:
            count = counted(len(self.unscored), "unscored pair")
            warnings.append(f"Skipped {count}, without a gold value: {listed(self.unscored, 5)}.")
        return GoldSet.of(self.pairs, len(self.bad) + len(self.unscored), warnings)


def read_gold(
    file: BinaryIO, name: str, options: ReadOptions | None = None, max_pairs: int | None = None
) -> GoldSet:
    """The labelled pairs of one seekable file, in any supported format."""
    options = options or ReadOptions()
    collector = Collector(options.skip_bad_rows)
    collector.add_file(file, name, options, max_pairs)
    return collector.finish()


def _at_most(rows: Iterable[Row], limit: int | None) -> Iterable[Row]:
    for count, row in enumerate(rows, 1):
        if limit is not None and count > limit:
            raise too_many_pairs(limit)
        yield row


def _word(row: Row, column: int | None) -> str:
    return "" if column is None else printable(cell_text(row.cells[column])).strip()
