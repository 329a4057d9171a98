"""`fit --suggest`: picks the rows of an unlabelled sheet that are most worth labelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from samesense.core.context import Stage
from samesense.core.options import Task
from samesense.core.serialising import Serialisable
from samesense.files.source import Source
from samesense.jobs.context import JobContext
from samesense.jobs.fit.cases import Case, observe_each
from samesense.jobs.options import FitOptions
from samesense.judge.policy import Assessment
from samesense.judge.profile import Profile
from samesense.tables.answers import AnswerRow, open_answers
from samesense.tables.output import TableOutput
from samesense.tables.pairs import PairRow, open_pairs
from samesense.tables.rows import Rows

POOL = 3  # varied rows are picked among so many times as many uncertain ones


@dataclass(frozen=True)
class Suggestion(Serialisable):
    """How many rows were picked for labelling."""

    count: int
    """All the sheet's rows."""
    suggested_count: int


def run(
    source: Source, start: Profile, options: FitOptions, output: TableOutput, context: JobContext
) -> Suggestion:
    """Writes `options.suggest` of the rows, with an empty column for the label."""
    assert options.suggest
    rows = _open(source, start, options)
    total = rows.count(context)
    first_rows: dict[Case, int] = {}  # by index: in a JSON file, many rows may share a line
    for index, row in enumerate(rows):
        if case := _readable_case(row, context):
            first_rows.setdefault(case, index)
    cases = list(first_rows)
    with output.open(
        rows.layout._replace(placement=None), ["label"], min(total, options.suggest)
    ) as sink:
        context.begin(Stage.COMPARING, len(cases))
        assessments = list(context.track(observe_each(context.engine, cases, start)))
        chosen = {
            first_rows[cases[index]] for index in _worth_labelling(assessments, options.suggest)
        }
        for index, row in enumerate(rows):
            if index in chosen:
                sink.write(row.cells, {})
    return Suggestion(total, len(chosen))


def _open(source: Source, start: Profile, options: FitOptions) -> Rows[Any]:
    if start.task is Task.ANSWER:
        return open_answers(source, options.for_answers())
    return open_pairs(source, options)


def _worth_labelling(assessments: Sequence[Assessment], count: int) -> list[int]:
    """The indexes of rows that the judge is uncertain of, and that are unlike each other."""

    def certainty(index: int) -> tuple[bool, float]:
        assessment = assessments[index]
        is_decided_by_rule = assessment.vetoed or not assessment.reading
        return is_decided_by_rule, abs(assessment.logit)

    ranked = sorted(range(len(assessments)), key=certainty)
    vectors = {}
    for index in ranked[: POOL * count]:
        reading = assessments[index].reading
        if reading and not assessments[index].vetoed:
            vectors[index] = reading.output.vector
    if len(vectors) <= count:
        return sorted(ranked[:count])
    # Each next row is the one that is farthest from all those chosen so far.
    indexes, points = list(vectors), np.array(list(vectors.values()))
    chosen, distances = [0], np.full(len(indexes), np.inf)
    while len(chosen) < count:
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
        distances[chosen] = -1
        chosen.append(int(distances.argmax()))
    return sorted(indexes[number] for number in chosen)


def _readable_case(row: PairRow | AnswerRow, context: JobContext) -> Case | None:
    """The row as the judge takes it, or None if it cannot be judged."""
    if row.problem:
        return None
    if isinstance(row, PairRow):
        case, texts = Case(row.a, row.b), [row.a, row.b]
    elif row.references:
        case = Case(row.answer, row.references, None, row.question)
        texts = [row.answer, *row.references, row.question or ""]
    else:
        return None
    return None if any(context.engine.text_problem(text, "") for text in texts) else case
