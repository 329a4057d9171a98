"""Prints the accuracy tables of docs/duplicates.md and docs/profiles.md.

python -m benchmarks.accuracy DATA [search] [curve] [promise]
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from models.judge.figures import balanced
from models.judge.public import rows

from samesense import Engine, SameSenseError
from samesense.jobs import fit
from samesense.jobs.mapping import in_batches
from samesense.judge.policy import Odds, decide
from samesense.judge.profile import Profile
from samesense.options import Task
from samesense.settings import Settings

FALSE_HITS = 0.05
SIZES, DRAWS = (50, 200, 500, 1000), 5
POOL = 1_500  # rows from which the labels are drawn
RESAMPLINGS = 100
SETS = {  # the rows to fit on, and those to measure on; the same file is cut in two
    "amazon-google": ("duplicates/amazon-google.fit", "duplicates/amazon-google.dev"),
    "walmart-amazon": ("duplicates/walmart-amazon.fit", "duplicates/walmart-amazon.dev"),
    "quora": ("duplicates/quora.dev", "duplicates/quora.dev"),
    "scientsbank": ("answers/scientsbank.train", "answers/scientsbank.dev"),
}
PROMISES = (("quora", 0.2), ("scientsbank", 0.2))

Observed = list[tuple[fit.Case, Odds]]


def search(engine: Engine, data: Path) -> Iterator[str]:
    labelled = rows(data / "duplicates/quora.dev.jsonl")
    pairs, yes = [(r["a"], r["b"]) for r in labelled], np.array([r["same"] for r in labelled])
    direct = np.array([r.same for r in engine.compare_many(pairs, task="duplicate", explain=False)])
    yield "| Way | Balanced accuracy |\n|---|---|"
    yield f"| Each pair judged directly | {balanced(direct, yes):.3f} |"

    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    group = dict(zip(texts, texts, strict=True))
    for found in engine.duplicates(texts):
        group |= {texts[each.index]: texts[found.keep] for each in found.duplicates}
    together = np.array([group[a] == group[b] for a, b in pairs])
    yield f"| As one list | {balanced(together, yes):.3f} |"

    stored = list(dict.fromkeys(a for a, _ in pairs))
    with tempfile.TemporaryDirectory() as folder:
        engine.settings = Settings(database=f"{folder}/cache.sqlite")
        questions = engine.collection("questions")
        questions.put_many(enumerate(stored))
        matches = [questions.match(b).candidates for _, b in pairs]
    hits = [candidates[0] for candidates in matches]
    passing = [{each.text for each in own if each.probability >= 0.5} for own in matches]
    is_found = np.array([a in own for own, (a, _) in zip(passing, pairs, strict=True)])
    yield f"| As a cache: the own question passes as a candidate | {balanced(is_found, yes):.3f} |"
    # Only a hit on a pair's own question has a label.
    own = np.array(
        [hit.probability * (hit.text == a) for hit, (a, _) in zip(hits, pairs, strict=True)]
    )
    yield f"| As a cache: the own question is the match | {balanced(own >= 0.5, yes):.3f} |"
    another = np.array([hit.probability >= 0.5 for hit in hits]) & (own == 0)
    yield f"True pairs whose match is another stored question: {another[yes].mean():.3f}"

    def vectors(texts: list[str]) -> np.ndarray:
        encode = engine.resources.encoder.encode
        found = np.array([each.total for batch in in_batches(texts, 256) for each in encode(batch)])
        return found / np.linalg.norm(found, axis=1, keepdims=True)

    likeness = vectors([b for _, b in pairs]) @ vectors(stored).T
    is_own = [
        stored[place] == a for place, (a, _) in zip(likeness.argmax(axis=1), pairs, strict=True)
    ]
    for name, found in (("judge", own), ("cosine", likeness.max(axis=1) * is_own)):
        lowest = np.quantile(found[~yes], 1 - FALSE_HITS)
        share = (found[yes] > lowest).mean()
        yield f"True hits of the {name} at {FALSE_HITS:.0%} false ones: {share:.3f}"


def task_of(name: str) -> Task:
    return Task.ANSWER if SETS[name][0].startswith("answers") else Task.DUPLICATE


@cache
def observed(engine: Engine, data: Path, name: str) -> tuple[Observed, Observed]:
    def cases(path: str) -> list[fit.Case]:
        return [
            fit.Case(r["a"], r["b"], r["same"])
            if "a" in r
            else fit.Case(r["answer"], r["references"], r["correct"], r["question"])
            for r in rows(data / f"{path}.jsonl")
        ]

    pool, measured = map(cases, SETS[name])
    pool = Random(0).sample(pool, POOL)
    measured = [case for case in measured if case not in pool]
    start = Profile(task_of(name))
    return tuple(
        [
            pair
            for batch in in_batches(own, 64)
            for pair in zip(batch, fit.observe(engine, batch, start), strict=True)
        ]
        for own in (pool, measured)
    )


def answers(profile: Profile, measured: Observed) -> tuple[np.ndarray, np.ndarray]:
    passed = [decide(odds, profile.task, profile)[0] for _, odds in measured]
    return np.array(passed), np.array([case.same for case, _ in measured])


def curve(engine: Engine, data: Path) -> Iterator[str]:
    yield "| Set | Default | " + " | ".join(f"{size:,} labels" for size in SIZES) + " |"
    yield "|---|---|" + "---|" * len(SIZES)
    for name in SETS:
        (pool, measured), start = observed(engine, data, name), Profile(task_of(name))
        cells = [f"{balanced(*answers(start, measured)):.3f}"]
        for size in SIZES:
            draws = (zip(*Random(seed).sample(pool, size), strict=True) for seed in range(DRAWS))
            found = [
                balanced(*answers(fit.fit(*draw, start, None).profile, measured)) for draw in draws
            ]
            cells.append(f"{np.mean(found):.3f} ({min(found):.3f})")
        yield f"| {name} | {' | '.join(cells)} |"


def promise(engine: Engine, data: Path) -> Iterator[str]:
    """Labels are drawn from a set with replacement, so its error on the whole set is the truth."""
    yield "| Set | Largest error | Promised | Broken | Mean recall |\n|---|---|---|---|---|"
    for name, max_error in PROMISES:
        everything, start = observed(engine, data, name)[1], Profile(task_of(name))
        errors, recalls = [], []
        for seed in range(RESAMPLINGS):
            cases, odds = zip(*Random(seed).choices(everything, k=1000), strict=True)
            try:
                profile = fit.fit(cases, odds, start, max_error).profile
            except SameSenseError:  # this draw allows no promise
                continue
            passed, yes = answers(profile, everything)
            errors.append((~yes[passed]).mean())
            recalls.append(passed[yes].mean())
        broken, recall = sum(error > max_error for error in errors), np.mean(recalls or [0])
        yield f"| {name} | {max_error} | {len(errors)} | {broken} | {recall:.2f} |"


def main(data: str, *chosen: str) -> None:
    engine = Engine.load()
    for table in (search, curve, promise):
        if not chosen or table.__name__ in chosen:
            for line in table(engine, Path(data)):
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
