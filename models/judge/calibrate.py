"""Fits `weights/calibration.json` on the exported model, with pairs that it was not trained on."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random

import numpy as np
from models.judge import mix, public, written
from models.judge.example import EQUIVALENT, Example
from models.overlap import pair_key, reported_keys
from sklearn.linear_model import LogisticRegression, Ridge

from samesense import Engine
from samesense.jobs.fit import Case, observe
from samesense.jobs.mapping import in_batches
from samesense.judge.calibration import CALIBRATION, Measures
from samesense.judge.profile import Profile
from samesense.options import Task

# Each name's measures. They were chosen on the development sets.
MEASURES = {
    "score": ("judge_score", "cosine", "shared_letter_runs", "judge_equivalent", "judge_conflict"),
    "meaning": ("judge_equivalent", "judge_duplicate", "judge_score"),
    "duplicate": ("judge_duplicate", "judge_score", "cosine", "judge_equivalent"),
    "answer": ("judge_answer", "reference_words", "judge_equivalent", "judge_conflict"),
    PARAGRAPH: ("judge_answer", "reference_words"),
}
# The other sets also pass answers that are true, but are not the reference's.
ANSWER_SETS = ("evouna-nq", "scientsbank")
MOST_ROWS = 600  # of a set

Labelled = tuple[list[Measures], list[float]]


def development(data: Path) -> dict[str, list[list[Case]]]:
    """For each name its sets. For the score, a case's label is its gold score."""
    unusable = reported_keys(data) | {
        pair_key(e.a, e.b) for stage in range(len(mix.STAGES)) for e in mix.examples(data, stage)
    }

    def unseen(examples: Iterable[Example]) -> list[Example]:
        return [e for e in examples if pair_key(e.a, e.b) not in unusable]

    def meaning(examples: Iterable[Example]) -> list[Case]:
        clear = (e for e in examples if e.verdicts == EQUIVALENT or not e.verdicts & EQUIVALENT)
        return [Case(e.a, e.b, e.verdicts == EQUIVALENT) for e in unseen(clear)]

    def duplicate(examples: Iterable[Example]) -> list[Case]:
        return [Case(e.a, e.b, e.duplicate > 0.5) for e in unseen(examples)]

    def answers(name: str) -> list[Case]:
        rows = Random(0).sample(rows := public.rows(data / f"answers/{name}.jsonl"), len(rows))
        return [
            Case(r["answer"], r["references"], r["correct"], r["question"])
            for r in rows[:MOST_ROWS]
        ]

    graded = unseen(public.stsb(data, "dev"))
    own_answers = (written.answers(data, n, Random(0), held_out=True) for n in written.ANSWERS)
    return {
        "score": [[Case(e.a, e.b, e.score[0]) for e in graded]],
        "meaning": [
            meaning(graded),
            meaning(public.paws(data)),
            meaning(written.edits(data, held_out=True)),
        ],
        # Only people's texts: in ours, the near misses share more words than the duplicates.
        "duplicate": [
            duplicate(graded),
            duplicate(written.neighbours(data, held_out=True)),
        ],
        "answer": [
            *(answers(f"{name}.dev") for name in ANSWER_SETS),
            [Case(e.a, e.b, bool(e.answer), e.question) for own in own_answers for e in own],
        ],
        PARAGRAPH: [
            [c for c in answers("saf.train") if len(c.b[0].split()) >= PARAGRAPH_FROM][:300]
        ],
    }


def measured(engine: Engine, name: str, cases: list[Case]) -> Labelled:
    """Of the cases that the model decides."""
    task = {"score": Task.MEANING, PARAGRAPH: Task.ANSWER}.get(name) or Task(name)
    odds = (o for batch in in_batches(cases, 64) for o in observe(engine, batch, Profile(task)))
    rows = [
        (each.reading.measures, float(case.same))
        for each, case in zip(odds, cases, strict=True)
        if each.reading and (name == "score" or not each.vetoed)
    ]
    return [measures for measures, _ in rows], [label for _, label in rows]


def weights(name: str, sets: list[Labelled]) -> dict[str, float]:
    """Every set weighs the same, and within it yes and no do."""
    x = [[measures[each] for each in MEASURES[name]] for rows, _ in sets for measures in rows]
    y = np.concatenate([labels for _, labels in sets])
    if name == "score":
        model = Ridge(alpha=1e-3).fit(x, y)
    else:
        shares = [1 / labels.count(label) for _, labels in sets for label in labels]
        model = LogisticRegression(C=1e3, max_iter=1000).fit(x, y, np.array(shares) * 100)
    found = [*np.ravel(model.intercept_), *np.ravel(model.coef_)]
    return {n: round(float(w), 4) for n, w in zip(("base", *MEASURES[name]), found, strict=True)}


def main(data: str) -> None:
    engine = Engine.load()
    fitted = {
        name: weights(name, [measured(engine, name, cases) for cases in sets])
        for name, sets in development(Path(data)).items()
    }
    CALIBRATION.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
