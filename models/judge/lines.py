"""Sets `weights/lines.json`: the probabilities from which a yes is sure, and up to which a no is.

python -m models.judge.lines DATA

Each threshold is the most generous one that keeps the sure mistakes within a budget. No set that is
marked non-commercial or "measure only" takes part.
"""

import json
import sys
from pathlib import Path
from random import Random

import numpy as np
from models.judge import caches, claims, public, written

from samesense import Engine
from samesense.core.options import Task
from samesense.jobs.fit import Case, observe_each
from samesense.judge.calibration import sigmoid
from samesense.judge.policy import LINES, SUPPORT, Assessment, search_score, sure_thresholds
from samesense.judge.policy.support import assess_claim, weakest
from samesense.judge.profile import Profile

# The share of the false pairs that may get a sure yes.
WRONG_YES = {Task.MEANING: 0.02, Task.DUPLICATE: 0.046, Task.ANSWER: 0.0225, SUPPORT: 0.02}
WRONG_NO = 0.03  # the share of the true pairs that a low probability may make a sure no
WRONG_HITS = 0.055  # the share of a cache's hits that may belong to another intent
MOST_ROWS = 1_200  # of a set
CACHES = ("banking77.train", "clinc150.dev", "hwu64.train")

Assessed = list[tuple[Assessment, bool]]


def development(data: Path) -> dict[Task, list[list[Case]]]:
    """The labelled sets on which each task's thresholds are chosen."""

    def sample(name: str) -> list[dict]:
        rows = public.rows(data / f"{name}.jsonl")
        return Random(0).sample(rows, min(len(rows), MOST_ROWS))

    def edits(name: str) -> list[Case]:
        return [Case(row["a"], row["b"], row["same"]) for row in sample(f"edits/{name}.train")]

    def answers(name: str) -> list[Case]:
        rows = sample(f"answers/{name}.dev")
        return [
            Case(row["answer"], row["references"], row["correct"], row["question"]) for row in rows
        ]

    pairs = public.stsb(data, "dev"), written.neighbours(data, held_out=True)
    return {
        Task.MEANING: [edits("argrewrite"), edits("demetr")],
        Task.DUPLICATE: [
            [Case(example.a, example.b, example.duplicate > 0.5) for example in own]
            for own in pairs
        ],
        Task.ANSWER: [answers(name) for name in ("evouna-nq", "scientsbank", "saf")],
    }


def assess_cases(engine: Engine, task: Task, cases: list[Case]) -> Assessed:
    """Each case's assessment, with its label."""
    assessments = observe_each(engine, cases, Profile(task))
    return [(each, bool(case.same)) for each, case in zip(assessments, cases, strict=True)]


def assess_claims(engine: Engine, rows: list[claims.Labelled]) -> Assessed:
    """Each claim's assessment, by its weakest clause, with its label."""
    found = ((claims.supports(engine, row), row.supported) for row in rows)
    return [(weakest([assess_claim(each) for each in own]), label) for own, label in found if own]


def pair_thresholds(task: str, sets: list[Assessed]) -> dict[str, float]:
    """The thresholds of a sure yes and a sure no. Every set weighs the same."""
    false_pairs = [[assessment for assessment, label in own if not label] for own in sets]
    true_pairs = [[assessment for assessment, label in own if label] for own in sets]

    def wrong_yes(threshold: float) -> float:
        def is_sure_yes(each: Assessment) -> bool:
            return not (each.vetoed or each.in_doubt) and sigmoid(each.logit) >= threshold

        return np.mean([np.mean(list(map(is_sure_yes, own))) for own in false_pairs])

    def wrong_no(threshold: float) -> float:
        return np.mean(
            [np.mean([sigmoid(each.logit) <= threshold for each in own]) for own in true_pairs]
        )

    grid = [percent / 100 for percent in range(100)]
    return {
        "yes": min(each for each in grid if each >= 0.5 and wrong_yes(each) <= WRONG_YES[task]),
        "no": max(each for each in grid if each < 0.5 and wrong_no(each) <= WRONG_NO),
    }


def search_threshold(engine: Engine, data: Path) -> dict[str, float]:
    """The search score from which a hit is sure.

    The caches hold only half of the intents, since near misses then pass most easily.
    """
    scores, right = [], []
    for name in CACHES:
        cache = caches.load(data, name).with_half_of_the_intents()
        for query, found in zip(cache.asked, caches.look_up(engine, cache), strict=True):
            passing = [each for each in found.candidates if each.probability >= 0.5]
            pairs = [(query["text"], each.text) for each in passing]
            results = engine.compare_many(pairs, task=Task.DUPLICATE, explain=False)
            hits = [
                (search_score(result.probability, result.cosine), caches.is_right(query, each.data))
                for each, result in zip(passing, results, strict=True)
                if result.sure
            ]
            if hits:
                best_score, is_right = max(hits)
                scores.append(best_score)
                right.append(is_right)
    scores, wrong = np.array(scores), ~np.array(right)
    grid = (tenths / 10 for tenths in range(-120, 50))
    safe = (each for each in grid if wrong[scores >= each].mean() <= WRONG_HITS)
    return {"yes": next(safe)}


def main(data: str) -> None:
    """Chooses all the thresholds, and writes their file."""
    engine = Engine.load()
    for task, sets in development(Path(data)).items():
        sure_thresholds()[task] = pair_thresholds(
            task, [assess_cases(engine, task, cases) for cases in sets]
        )
    sets = [assess_claims(engine, rows) for rows in claims.training_sets(Path(data))]
    sure_thresholds()[SUPPORT] = pair_thresholds(SUPPORT, sets)
    # This comes last, since it uses the new threshold for duplicates.
    sure_thresholds()["search"] = search_threshold(engine, Path(data))
    LINES.write_text(json.dumps(sure_thresholds(), indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
