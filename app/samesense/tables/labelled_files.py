"""What `samesense evaluate` is pointed at: labelled files, SemEval folders and saved runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from samesense.core.result import Comparison
from samesense.core.wording import counted, listed, printable, quoted
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.paths import naming
from samesense.files.source import Source, open_source
from samesense.tables import semeval
from samesense.tables.gold import GoldSet, as_number
from samesense.tables.labelled import Collector, Entry
from samesense.tables.options import LabelOptions
from samesense.tables.pairs import open_pairs
from samesense.tables.rows import check_unpacked_size

# One open file, or paths of files, SemEval folders and saved runs.
LabelledFiles = Source | Sequence[Path]
Outcomes = list[Comparison | SameSenseError]


@dataclass(frozen=True)
class LabelledData:
    """The labelled rows, and the saved runs that were given beside them."""

    gold: GoldSet
    runs: dict[str, Outcomes]  # by the name of the run's folder


@dataclass(frozen=True)
class Lines:
    """Of a SemEval input file."""

    count: int
    labelled: list[int]


def read_labelled(
    files: LabelledFiles,
    options: LabelOptions,
    *,
    are_answers: bool = False,
    max_text_chars: int | None = None,
    dataset_column: str | None = None,
) -> LabelledData:
    """The labelled pairs of all the files or, with `are_answers`, their labelled answers."""
    collector = Collector(options, max_text_chars, are_answers, dataset_column)
    if not isinstance(files, Source):
        return _read_paths(files, collector)
    collector.add_file(files)
    gold = collector.finish()
    if files.limits:
        texts = ((p.a, p.question or "", *(p.references or [p.b])) for p in gold.pairs)
        check_unpacked_size(sum(len(text) for each in texts for text in each), files.limits)
    return LabelledData(gold, {})


def _read_paths(paths: Sequence[Path], collector: Collector) -> LabelledData:
    inputs: list[Path] = []
    runs: dict[Path, dict[str, Path]] = {}
    for path in dict.fromkeys(file for given in paths for file in _files(given)):
        if semeval.has_role(path.name, semeval.OUTPUT):
            runs.setdefault(path.parent, {})[semeval.dataset_name(path)] = path
        else:
            inputs.append(path)
    if not inputs:
        raise InvalidInputError(
            "A run needs its gold. Also give the folder of STS.input.* and STS.gs.* files."
        )
    if runs and not all(semeval.has_role(path.name, semeval.INPUT) for path in inputs):
        raise InvalidInputError("STS.output.* files can only be graded against a SemEval folder.")

    lines: dict[Path, Lines] = {}
    for path, label in zip(inputs, _labels(inputs), strict=True):
        if semeval.has_role(path.name, semeval.INPUT) and not collector.are_answers:
            lines[path] = _add_semeval(collector, path, label)
        else:
            with open_source(path) as source:
                collector.add_file(source, label=label if inputs[1:] else None)
    gold = collector.finish()
    names = _distinct([folder.resolve().name for folder in runs], list(runs))
    return LabelledData(
        gold,
        {name: _read_run(name, run, lines) for name, run in zip(names, runs.values(), strict=True)},
    )


def _files(path: Path) -> list[Path]:
    if semeval.has_role(path.name, semeval.GOLD):
        if not (texts := _sibling(path, semeval.INPUT)):
            raise InvalidInputError(f"{path} has no STS.input file beside it. Give the folder.")
        return [texts]
    if not path.is_dir():
        return [path]
    found = semeval.files_in(path, semeval.INPUT) or semeval.files_in(path, semeval.OUTPUT)
    if not found:
        raise InvalidInputError(
            f"{path} has no STS.input.* or STS.output.* files. Name the files to evaluate."
        )
    return list(found.values())


def _sibling(path: Path, role: str) -> Path | None:
    return semeval.files_in(path.parent, role).get(semeval.dataset_name(path))


def _labels(paths: list[Path]) -> list[str]:
    names = [
        semeval.dataset_name(path) if semeval.has_role(path.name, semeval.INPUT) else path.name
        for path in paths
    ]
    return _distinct(names, paths)


def _distinct(names: list[str], paths: list[Path]) -> list[str]:
    uses = Counter(names)
    both = zip(names, paths, strict=True)
    return [printable(name if uses[name] == 1 else str(path)) for name, path in both]


def _add_semeval(collector: Collector, path: Path, label: str) -> Lines:
    with open_source(path) as source:
        table = open_pairs(source, collector.options)
        with source.named_in_errors():
            rows = list(table)
    collector.warnings += [f"{label}: {warning}" for warning in table.warnings]
    if not (gold_path := _sibling(path, semeval.GOLD)):
        name = f"{semeval.GOLD}{semeval.dataset_name(path)}.txt"
        raise InvalidInputError(f"{path} has no gold. Put {name} beside it.")
    with naming(gold_path):
        golds = semeval.first_fields(gold_path)
        # The last pairs may be unscored, but then their empty lines must be there.
        count = max(len(golds), min(len(rows), len(gold_path.read_bytes().splitlines())))
        _check_count(count, len(rows), path)
    both = zip(rows, golds + [""] * (len(rows) - len(golds)), strict=True)
    kept = collector.add(Entry(row, f"{label} line {row.line}", gold, label) for row, gold in both)
    return Lines(len(rows), [entry.row.line for entry in kept])


def _check_count(found: int, wanted: int, path: Path) -> None:
    if found != wanted:
        raise InvalidInputError(
            f"it has {counted(found, 'line')}, but {path.name} has {wanted:,}. "
            "Give one line for each pair."
        )


def _read_run(name: str, files: dict[str, Path], inputs: dict[Path, Lines]) -> Outcomes:
    if missing := [data for data in map(semeval.dataset_name, inputs) if data not in files]:
        raise InvalidInputError(
            f"The run {quoted(name)} has no STS.output file for {listed(missing)}. "
            "Add it, or name only the STS.input files that the run covers."
        )
    outcomes: Outcomes = []
    for input_path, lines in inputs.items():
        path = files[semeval.dataset_name(input_path)]
        with naming(path):
            scores = semeval.first_fields(path)
            _check_count(len(scores), lines.count, input_path)
            for line in lines.labelled:
                if (score := as_number(scores[line - 1])) is None:
                    raise InvalidInputError(
                        f"line {line}: {quoted(scores[line - 1])} is not a score. Give a number."
                    )
                outcomes.append(Comparison(score, method=name))
    return outcomes
