"""Sets `weights/lines.json`: the probabilities from which a yes is sure, and up to which a no is.

python -m models.judge.lines DATA

Each line is the most generous one that keeps the sure mistakes within a budget. No set that is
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
from samesense.judge.calibration import chance
from samesense.judge.policy import LINES, SUPPORT, Assessment, lines, search_score
from samesense.judge.policy.support import assess_claim, weakest
from samesense.judge.profile import Profile

# The share of the false pairs that may get a sure yes.
WRONG_YES = {Task.MEANING: 0.02, Task.DUPLICATE: 0.046, Task.ANSWER: 0.0225, SUPPORT: 0.02}
WRONG_NO = 0.03  # the share of the true pairs that a low probability may make a sure no
WRONG_HITS = 0.055  # the share of a cache's hits that may belong to another intent
MOST_ROWS = 1_200  # of a set
CACHES = ("banking77.train", "clinc150.dev", "hwu64.train")

Labelled = list[tuple[Assessment, bool]]


def development(data: Path) -> dict[Task, list[list[Case]]]:
    def sample(name: str) -> list[dict]:
        rows = public.rows(data / f"{name}.jsonl")
        return Random(0).sample(rows, min(len(rows), MOST_ROWS))

    def edits(name: str) -> list[Case]:
        return [Case(row["a"], row["b"], row["same"]) for row in sample(f"edits/{name}.train")]

    def answers(name: str) -> list[Case]:
        rows = sample(f"answers/{name}.dev")
        return [Case(r["answer"], r["references"], r["correct"], r["question"]) for r in rows]

    pairs = public.stsb(data, "dev"), written.neighbours(data, held_out=True)
    return {
        Task.MEANING: [edits("argrewrite"), edits("demetr")],
        Task.DUPLICATE: [[Case(e.a, e.b, e.duplicate > 0.5) for e in own] for own in pairs],
        Task.ANSWER: [answers(name) for name in ("evouna-nq", "scientsbank", "saf")],
    }


def pair_odds(engine: Engine, task: Task, cases: list[Case]) -> Labelled:
    assessment = observe_each(engine, cases, Profile(task))
    return [(each, bool(case.same)) for each, case in zip(assessment, cases, strict=True)]


def support_odds(engine: Engine, rows: list[claims.Labelled]) -> Labelled:
    found = ((claims.supports(engine, row), row.supported) for row in rows)
    return [(weakest([assess_claim(each) for each in own]), label) for own, label in found if own]


def pair_lines(task: str, sets: list[Labelled]) -> dict[str, float]:
    """Every set weighs the same."""
    false_pairs = [[assessment for assessment, label in own if not label] for own in sets]
    true_pairs = [[assessment for assessment, label in own if label] for own in sets]

    def wrong_yes(line: float) -> float:
        return np.mean(
            [
                np.mean([not (o.vetoed or o.in_doubt) and chance(o.logit) >= line for o in own])
                for own in false_pairs
            ]
        )

    def wrong_no(line: float) -> float:
        return np.mean([np.mean([chance(o.logit) <= line for o in own]) for own in true_pairs])

    return {
        "yes": min(n / 100 for n in range(50, 100) if wrong_yes(n / 100) <= WRONG_YES[task]),
        "no": max(n / 100 for n in range(50) if wrong_no(n / 100) <= WRONG_NO),
    }


def search_line(engine: Engine, data: Path) -> dict[str, float]:
    """On caches that hold only half of the intents, since near misses then pass most easily."""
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
                scores.append(max(hits)[0])
                right.append(max(hits)[1])
    scores, wrong = np.array(scores), ~np.array(right)
    safe = (n / 10 for n in range(-120, 50) if wrong[scores >= n / 10].mean() <= WRONG_HITS)
    return {"yes": next(safe)}


def main(data: str) -> None:
    engine = Engine.load()
    for task, sets in development(Path(data)).items():
        lines()[task] = pair_lines(task, [pair_odds(engine, task, cases) for cases in sets])
    sets = [support_odds(engine, rows) for rows in claims.training_sets(Path(data))]
    lines()[SUPPORT] = pair_lines(SUPPORT, sets)
    lines()["search"] = search_line(engine, Path(data))  # it uses the new line for duplicates
    LINES.write_text(json.dumps(lines(), indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
