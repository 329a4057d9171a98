"""Labelled pairs, or labelled answers, from a file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from samesense.core.wording import counted, listed, printable, quoted
from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables import columns, semeval
from samesense.tables import label_column as labels
from samesense.tables.answers import NO_REFERENCE, AnswerRow, open_answers
from samesense.tables.gold import (
    ONE_DATASET,
    GoldKind,
    GoldSet,
    LabelledPair,
    as_fraction,
    length_problem,
    parse_gold,
)
from samesense.tables.options import LabelOptions, option
from samesense.tables.pairs import NO_TEXTS, PairRow, open_pairs
from samesense.tables.records import cell_text, too_many_pairs
from samesense.tables.rows import Rows
from samesense.tables.sheet import no_rows

NO_VALUE = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null"}
OUR_TOP = 5  # marks out of different totals are put on our own scale


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A row with its label, not yet checked."""

    row: PairRow | AnswerRow
    place: str
    gold: object
    dataset: str
    kind: str = ""


@dataclass
class Collector:
    """Sorts rows into labelled pairs, rows without a text or a label, and bad rows."""

    options: LabelOptions
    max_text_chars: int | None = None
    are_answers: bool = False
    dataset_column: str | None = None
    pairs: list[LabelledPair] = field(default_factory=list)
    unscored: list[str] = field(default_factory=list)
    incomplete: list[str] = field(default_factory=list)
    bad: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    used: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add_file(self, source: Source, label: str | None = None) -> None:
        """`label` tells this file's pairs from those of others in the same evaluation."""
        if any(semeval.has_role(source.name, role) for role in (semeval.INPUT, semeval.GOLD)):
            raise InvalidInputError(
                "A SemEval file has only the texts or only the gold. "
                "Give its folder to `samesense evaluate`, or join the two in one table."
            )
        rows: Rows[PairRow] | Rows[AnswerRow]
        if self.are_answers:
            rows = open_answers(source, self.options.for_answers())
        else:
            rows = open_pairs(source, self.options)
        with source.named_in_errors():
            self._add_rows(rows, label)

    def _add_rows(self, rows: Rows[PairRow] | Rows[AnswerRow], label: str | None) -> None:
        places, max_pairs = self._label_places(rows), rows.source.max_rows
        entries: list[Entry] = []
        for row in rows:
            if max_pairs is not None and len(entries) == max_pairs:
                raise too_many_pairs(max_pairs)
            place = f"{label} line {row.line}" if label else f"line {row.line}"
            words = {
                role: printable(cell_text(row.cells[at])).strip() for role, at in places.items()
            }
            dataset = words.get("dataset") or label or ONE_DATASET
            gold = row.cells[places["gold"]]
            entries.append(Entry(row, place, gold, dataset, words.get("kind", "").lower()))
        self.add(entries, rows.names[places["gold"]])
        self.warnings += [f"{label}: {text}" if label else text for text in rows.warnings]
        for role, column in (
            rows.used | {role: rows.sheet.title(at) for role, at in places.items()}
        ).items():
            self.used[role].append(printable(column))

    def add(self, entries: Iterable[Entry], column: str = "") -> list[Entry]:
        """Takes one file's rows, and returns those that are labelled pairs."""
        datasets: dict[str, list[Entry]] = defaultdict(list)
        found: dict[Entry, LabelledPair] = {}
        for entry in entries:
            try:
                if pair := self._pair(entry):
                    found[entry] = pair
                    datasets[entry.dataset].append(entry)
            except InvalidInputError as error:
                self.bad.append((entry.place, str(error)))
        for group in datasets.values():
            pairs = [found[entry] for entry in group]
            fractions = [as_fraction(entry.gold) for entry in group]
            totals = {fraction[1] for fraction in fractions if fraction}
            problems = {} if len(totals) > 1 else labels.strays([p.gold for p in pairs], column)
            for at, (entry, fraction) in enumerate(zip(group, fractions, strict=True)):
                if len(totals) > 1 and fraction:
                    found[entry] = replace(pairs[at], gold=OUR_TOP * fraction[0] / fraction[1])
                elif len(totals) > 1:
                    problems[at] = "other marks are out of several totals. Give its own, as in 4/5."
                if at in problems:
                    self.bad.append((entry.place, problems[at]))
                    del found[entry]
        self.pairs += found.values()
        return list(found)

    def finish(self) -> GoldSet:
        if self.bad and not (self.options.skip_bad_rows and self.pairs):
            (place, problem), others = self.bad[0], [place for place, _ in self.bad[1:]]
            also = f" Also bad: {listed(others)}." if others else ""
            way_on = f" To leave bad rows out, set {option('skip_bad_rows')}." if self.pairs else ""
            raise InvalidInputError(f"{place}: {problem}{also}{way_on}")
        if not self.pairs and not self.unscored:
            raise no_rows("answers" if self.are_answers else "pairs with both texts")
        skipped = len(self.bad) + len(self.unscored) + len(self.incomplete)
        used = {role: ", ".join(dict.fromkeys(names)) for role, names in self.used.items()}
        gold = GoldSet.of(self.pairs, skipped, self.warnings + self._skipped(), used)
        if self.are_answers and gold.kind is not GoldKind.BINARY:
            raise InvalidInputError(
                f"Answers are graded against yes or no, which {quoted(used['gold'])} does not "
                f"hold. Add a column such as 'correct', or set {option('gold_column')}."
            )
        return gold

    def _label_places(self, rows: Rows[PairRow] | Rows[AnswerRow]) -> dict[str, int]:
        names, taken, options = rows.names, rows.indexes, self.options
        places = {
            "gold": columns.find_column(names, options.gold_column)
            if options.gold_column
            else labels.gold_column(rows.sheet, taken, prefer_yes_no=self.are_answers)
        }
        for role in ("dataset", "kind"):
            if found := [at for at in columns.by_name(names, role) if at not in taken]:
                places[role] = found[0]
        if self.dataset_column:
            places["dataset"] = columns.find_column(names, self.dataset_column)
        return places

    def _pair(self, entry: Entry) -> LabelledPair | None:
        row = entry.row
        if row.problem not in (None, NO_TEXTS, NO_REFERENCE):
            raise InvalidInputError(row.problem)
        if isinstance(row, PairRow):
            pair = LabelledPair(row.a, row.b, False, entry.place, entry.dataset, entry.kind or None)
        else:
            first, asked = next(iter(row.references), ""), (row.question, row.references)
            pair = LabelledPair(row.answer, first, False, entry.place, entry.dataset, None, *asked)
        if not (pair.a and pair.b):  # such as a row of totals
            self.incomplete.append(entry.place)
            return None
        if cell_text(entry.gold).strip().lower() in NO_VALUE:
            self.unscored.append(entry.place)
            return None
        if self.max_text_chars and (problem := length_problem(pair, self.max_text_chars)):
            raise InvalidInputError(problem)
        if not (fraction := as_fraction(entry.gold)):
            return replace(pair, gold=parse_gold(entry.gold))
        if fraction[0] > 1.25 * fraction[1]:
            raise InvalidInputError(
                f"the mark {quoted(entry.gold)} is above its total. Correct it."
            )
        return replace(pair, gold=fraction[0])

    def _skipped(self) -> list[str]:
        reasons: dict[str, list[str]] = defaultdict(list)
        for place, problem in self.bad:
            reasons[problem].append(place)
        warnings = [
            f"Skipped {counted(len(places), 'bad row')} ({', '.join(places)}): {problem}"
            for problem, places in reasons.items()
        ]
        if self.incomplete:
            count = counted(len(self.incomplete), "row")
            warnings.append(f"Skipped {count} without both texts: {listed(self.incomplete)}.")
        if self.unscored:
            count = counted(len(self.unscored), "unscored pair")
            warnings.append(f"Skipped {count}, without a gold value: {listed(self.unscored, 5)}.")
        return warnings
