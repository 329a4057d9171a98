"""Reads what `evaluate` and `fit` are pointed at: labelled files, SemEval folders and saved runs.

A saved run is a folder of `STS.output.*` files, which hold one system's score for each pair.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from more_itertools import padded

from samesense.core.messages import joined, line
from samesense.core.result import Comparison
from samesense.core.wording import printable
from samesense.errors import InvalidInputError, SameSenseError
from samesense.files.paths import naming
from samesense.files.source import Source, open_source
from samesense.tables import semeval
from samesense.tables.gold import GoldSet, LabelledPair, as_number
from samesense.tables.labelled import LabelCollector, LabelledRow, place_of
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
class _SemevalInput:
    """What a saved run must match in an `STS.input.*` file."""

    path: Path
    line_count: int
    labelled_lines: list[int]


def read_labelled(
    files: LabelledFiles,
    options: LabelOptions,
    *,
    are_answers: bool = False,
    max_text_chars: int | None = None,
    dataset_column: str | None = None,
) -> LabelledData:
    """The labelled pairs of all the files or, with `are_answers`, their labelled answers."""
    collector = LabelCollector(options, max_text_chars, are_answers, dataset_column)
    if not isinstance(files, Source):
        return _read_paths(files, collector)
    collector.add_file(files)
    gold = collector.finish()
    if files.limits:
        check_unpacked_size(sum(map(_char_count, gold.pairs)), files.limits)
    return LabelledData(gold, {})


def _char_count(pair: LabelledPair) -> int:
    return sum(map(len, (pair.a, pair.question or "", *(pair.references or [pair.b]))))


def _read_paths(paths: Sequence[Path], collector: LabelCollector) -> LabelledData:
    inputs: list[Path] = []
    runs: dict[Path, dict[str, Path]] = {}  # by folder, then by dataset
    for path in dict.fromkeys(file for given in paths for file in _files(given)):
        if semeval.has_role(path.name, semeval.OUTPUT):
            runs.setdefault(path.parent, {})[semeval.dataset_name(path)] = path
        else:
            inputs.append(path)
    if not inputs:
        raise InvalidInputError("run_needs_gold")
    if runs and not all(map(_is_semeval_input, inputs)):
        raise InvalidInputError("run_needs_semeval_folder")

    names = [
        semeval.dataset_name(path) if _is_semeval_input(path) else path.name for path in inputs
    ]
    semeval_inputs = []
    for path, name in zip(inputs, _distinct(names, inputs), strict=True):
        if _is_semeval_input(path) and not collector.are_answers:
            semeval_inputs.append(_add_semeval(collector, path, name))
        else:
            with open_source(path) as source:
                collector.add_file(source, name if len(inputs) > 1 else None)
    gold = collector.finish()
    run_names = _distinct([folder.resolve().name for folder in runs], list(runs))
    outcomes = {
        name: _read_run(name, files, semeval_inputs)
        for name, files in zip(run_names, runs.values(), strict=True)
    }
    return LabelledData(gold, outcomes)


def _is_semeval_input(path: Path) -> bool:
    return semeval.has_role(path.name, semeval.INPUT)


def _files(path: Path) -> list[Path]:
    """The files to read for a path. A SemEval gold file stands for its input file."""
    if semeval.has_role(path.name, semeval.GOLD):
        texts = _sibling(path, semeval.INPUT)
        if not texts:
            raise InvalidInputError("semeval_input_missing", path=str(path))
        return [texts]
    if not path.is_dir():
        return [path]
    found = semeval.files_in(path, semeval.INPUT) or semeval.files_in(path, semeval.OUTPUT)
    if not found:
        raise InvalidInputError("folder_has_nothing_to_evaluate", folder=str(path))
    return list(found.values())


def _sibling(path: Path, role: str) -> Path | None:
    """The SemEval file of this role for the same dataset, in the same folder."""
    return semeval.files_in(path.parent, role).get(semeval.dataset_name(path))


def _distinct(names: list[str], paths: list[Path]) -> list[str]:
    """The names, with the whole path in place of each that is used twice."""
    uses = Counter(names)
    both = zip(names, paths, strict=True)
    return [printable(name if uses[name] == 1 else str(path)) for name, path in both]


def _add_semeval(collector: LabelCollector, path: Path, name: str) -> _SemevalInput:
    with open_source(path) as source:
        pairs = open_pairs(source, collector.options)
        with source.named_in_errors():
            rows = list(pairs)
    collector.warnings += [joined(warning).at(name) for warning in pairs.warnings]
    gold_path = _sibling(path, semeval.GOLD)
    if not gold_path:
        gold_name = f"{semeval.GOLD}{semeval.dataset_name(path)}.txt"
        raise InvalidInputError("semeval_gold_missing", path=str(path), name=gold_name)
    with naming(gold_path):
        labels = semeval.first_fields(gold_path)
        # The last pairs may be unscored, but then their empty lines must be there.
        with_empty_lines = min(len(rows), len(gold_path.read_bytes().splitlines()))
        _check_line_count(max(len(labels), with_empty_lines), len(rows), path)
    kept = collector.add_rows(
        LabelledRow(row, place_of(row.line, name), label, name)
        for row, label in zip(rows, padded(labels, ""), strict=False)
    )
    return _SemevalInput(path, len(rows), [labelled.row.line for labelled in kept])


def _check_line_count(found: int, wanted: int, input_path: Path) -> None:
    if found != wanted:
        raise InvalidInputError(
            "semeval_line_counts_differ", lines=found, input=input_path.name, pairs=wanted
        )


def _read_run(name: str, files: dict[str, Path], inputs: list[_SemevalInput]) -> Outcomes:
    """A saved run's score for each labelled pair. `files` has its file for each dataset."""
    datasets = [semeval.dataset_name(each.path) for each in inputs]
    if missing := [dataset for dataset in datasets if dataset not in files]:
        raise InvalidInputError("run_lacks_datasets", name=name, datasets=missing)
    outcomes: Outcomes = []
    for dataset, each in zip(datasets, inputs, strict=True):
        with naming(files[dataset]):
            fields = semeval.first_fields(files[dataset])
            _check_line_count(len(fields), each.line_count, each.path)
            for number in each.labelled_lines:
                score = as_number(fields[number - 1])
                if score is None:
                    error = InvalidInputError("run_score_not_a_number", value=fields[number - 1])
                    raise error.at(line(number))
                outcomes.append(Comparison(score, method=name))
    return outcomes
