"""Fits `weights/calibration.json` on the exported model, with pairs that it was not trained on."""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

import numpy as np
from models.judge import claims, mix, public, written
from models.judge.example import EQUIVALENT, Example
from models.overlap import pair_key, reported_keys
from sklearn.linear_model import LogisticRegression, Ridge

from samesense import Engine
from samesense.core.options import Task
from samesense.jobs.fit import Case, observe_each
from samesense.judge.calibration import CALIBRATION, Measures
from samesense.judge.policy import SUPPORT
from samesense.judge.policy.support import assess_claim
from samesense.judge.profile import Profile

# The measures of the score and of each logit. They were chosen on the development sets.
MEASURES = {
    "score": ("judge_score", "cosine", "shared_letter_runs", "judge_equivalent", "judge_conflict"),
    "meaning": ("judge_entails", "longest_addition", "cosine"),
    "duplicate": ("judge_score", "judge_equivalent", "unexplained_words"),
    "answer": ("judge_duplicate", "judge_equivalent", "shared_reference_words", "missing_words"),
    SUPPORT: ("judge_duplicate", "judge_score", "missing_words", "copied"),
}
# The other sets also pass answers that are true, but are not the reference's.
ANSWER_SETS = ("evouna-nq.dev", "scientsbank.dev", "saf.train")
MOST_ROWS = 600  # of a set

Labelled = list[tuple[Measures | None, float]]  # no measures where the judge does not decide


def development(data: Path) -> dict[str, list[list[Case]]]:
    """The sets for the score and for each task. A set that is listed twice weighs twice.

    For the score, a case's label is its gold score.
    """
    unusable = reported_keys(data) | {
        pair_key(example.a, example.b)
        for stage in range(len(mix.STAGES))
        for example in mix.examples(data, stage)
    }

    def unseen(examples: Iterable[Example]) -> list[Example]:
        return [example for example in examples if pair_key(example.a, example.b) not in unusable]

    def meaning(examples: Iterable[Example]) -> list[Case]:
        clear = (
            example
            for example in examples
            if example.verdicts == EQUIVALENT or not example.verdicts & EQUIVALENT
        )
        return [
            Case(example.a, example.b, example.verdicts == EQUIVALENT) for example in unseen(clear)
        ]

    def duplicate(examples: Iterable[Example]) -> list[Case]:
        return [Case(example.a, example.b, example.duplicate > 0.5) for example in unseen(examples)]

    def answers(name: str) -> list[Case]:
        rows = public.rows(data / f"answers/{name}.jsonl")
        rows = Random(0).sample(rows, len(rows))
        return [
            Case(row["answer"], row["references"], row["correct"], row["question"])
            for row in rows[:MOST_ROWS]
        ]

    def edits(name: str) -> list[Case]:
        rows = public.rows(data / f"edits/{name}.train.jsonl")
        rows = Random(0).sample(rows, min(len(rows), 2 * MOST_ROWS))
        return [Case(row["a"], row["b"], row["same"]) for row in rows]

    graded, revisions = unseen(public.stsb(data, "dev")), edits("argrewrite")
    return {
        "score": [[Case(example.a, example.b, example.score[0]) for example in graded]],
        "meaning": [
            meaning(graded),
            *[meaning(public.paws(data))] * 3,
            meaning(written.edits(data, held_out=True)),
            edits("demetr"),
            edits("summedits"),
            *[revisions] * 4,
        ],
        # Only people's texts: in ours, the near misses share more words than the duplicates.
        "duplicate": [
            *[duplicate(graded), duplicate(written.neighbours(data, held_out=True))] * 2,
            revisions,
        ],
        "answer": [answers(name) for name in ANSWER_SETS],
    }


def measured(engine: Engine, name: str, cases: list[Case]) -> Labelled:
    """Each case's measures, with its label."""
    task = Task.MEANING if name == "score" else Task(name)
    rows: Labelled = []
    for assessment, case in zip(observe_each(engine, cases, Profile(task)), cases, strict=True):
        decides = assessment.reading and (name == "score" or not assessment.vetoed)
        rows.append((assessment.reading.measures if decides else None, float(case.same)))
    return rows


def measured_claims(engine: Engine, claimed: list[claims.Labelled]) -> Labelled:
    """The measures and the label of each claim that has one clause."""
    found = ((claims.supports(engine, row), float(row.supported)) for row in claimed)
    return [
        (None if assess_claim(own[0]).vetoed else own[0].measures, label)
        for own, label in found
        if len(own) == 1
    ]


def weights(name: str, sets: list[Labelled]) -> dict[str, float]:
    """Fits one linear model. For a logit, each set weighs the same, and so do its yes and no."""
    features, labels, shares = [], [], []
    for rows in sets:
        counts = Counter(label for _, label in rows)
        for measures, label in rows:
            if measures:
                features.append([measures[each] for each in MEASURES[name]])
                labels.append(label)
                shares.append(100 / counts[label])
    if name == "score":
        model = Ridge(alpha=1e-3).fit(features, labels)
    else:
        model = LogisticRegression(C=10, max_iter=1000).fit(features, labels, shares)
    values = [*np.ravel(model.intercept_), *np.ravel(model.coef_)]
    named = zip(("base", *MEASURES[name]), values, strict=True)
    return {measure: round(float(value), 4) for measure, value in named}


def main(data: str) -> None:
    """Fits all the models, and writes their file."""
    engine = Engine.load()
    fitted = {
        name: weights(name, [measured(engine, name, cases) for cases in sets])
        for name, sets in development(Path(data)).items()
    }
    sets = [measured_claims(engine, rows) for rows in claims.training_sets(Path(data))]
    fitted[SUPPORT] = weights(SUPPORT, sets)
    CALIBRATION.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
