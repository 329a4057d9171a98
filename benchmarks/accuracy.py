"""Prints the accuracy jobs' tables of docs/accuracy.md and docs/profiles.md.

python -m benchmarks.accuracy DATA [cache] [dedupe] [columns] [diff] [curve] [promise]
"""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from math import comb
from pathlib import Path
from random import Random

import numpy as np
import polars as pl
from models.judge import caches
from models.judge.figures import balanced, embeddings
from models.judge.public import rows

from samesense import Engine, SameSenseError
from samesense.core.options import Task
from samesense.jobs import fit
from samesense.jobs.diff import Block, Document, find_changes
from samesense.judge.policy import decide
from samesense.judge.profile import DEFAULT, Profile

CACHES = ("hint3-curekart", "hint3-sofmattress", "banking77")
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

Assessed = list[tuple[fit.Case, fit.CaseAssessments]]


def cache(engine: Engine, data: Path) -> Iterator[str]:
    """Beside the cosine, whose threshold is set to serve as many of the same queries."""
    yield "| Cache | Asked | Served | Wrong | Cosine's wrong | Every yes: served, wrong |"
    yield "|---|---|---|---|---|---|"
    lists = {name: caches.load(data, f"{name}.dev") for name in CACHES}
    played = {name: _play(engine, each) for name, each in lists.items()}
    played["together"] = np.concatenate(list(played.values()))
    played["half of the intents"] = _play(engine, lists["banking77"].with_half_of_the_intents())
    for name, queries in played.items():
        served, passed = queries[queries["is_served"]], queries[queries["has_yes"]]
        nearest = np.sort(queries, order="cosine")[-len(served) :]
        yield (
            f"| {name} | {len(queries):,} | {len(served) / len(queries):.1%} "
            f"| {1 - served['is_right'].mean():.1%} | {1 - nearest['is_nearest_right'].mean():.1%} "
            f"| {len(passed) / len(queries):.1%}, {1 - passed['is_right'].mean():.1%} |"
        )


def _play(engine: Engine, queries: caches.Cache) -> np.ndarray:
    """A record for each asked query."""
    stored, asked = (embeddings(engine, [query["text"] for query in side]) for side in queries)
    records = []
    for query, found, cosines in zip(
        queries.asked, caches.look_up(engine, queries), asked @ stored.T, strict=True
    ):
        best, nearest = found.candidates[0], queries.stored[cosines.argmax()]
        is_right = [caches.is_right(query, intent) for intent in (best.data, nearest["intent"])]
        records.append((bool(found), best.probability >= 0.5, cosines.max(), *is_right))
    return np.rec.fromrecords(records, names="is_served,has_yes,cosine,is_right,is_nearest_right")


def dedupe(engine: Engine, data: Path) -> Iterator[str]:
    """Not every true duplicate is linked, so the last column is an upper bound on the mistakes."""
    issues = rows(data / "duplicates/hadoop-issues.dev.jsonl")

    def is_confirmed(x: dict, y: dict) -> bool:
        return x["text"].strip() == y["text"].strip() or caches.is_right(x, y["intent"])

    yield "| Acts on | Rows | Dropped | Possible | Dropped, but neither linked nor identical |"
    yield "|---|---|---|---|---|"
    for name, line in (("a sure yes", None), ("every yes", 0.5)):
        found = engine.duplicates([issue["text"] for issue in issues], min_probability=line)
        pairs = [(issues[g.keep], issues[each.index]) for g in found for each in g.duplicates]
        wrong = sum(not is_confirmed(*pair) for pair in pairs)
        yield f"| {name} | {len(issues):,} | {len(pairs)} | {len(found.possible)} | {wrong} |"


def columns(engine: Engine, data: Path) -> Iterator[str]:
    """Counts pairs of rows: those in one group, against those of one site."""
    sites = pl.DataFrame(rows(data / "duplicates/chicago-sites.dev.jsonl"))
    site = sites["intent"].to_list()

    def pairs(labels: list) -> int:
        return sum(comb(count, 2) for count in Counter(labels).values())

    yield "| Acts on | Columns | Dropped | Possible | Precision | Recall | F1 |"
    yield "|---|---|---|---|---|---|---|"
    for name, line in (("a sure yes", None), ("every yes", 0.5)):
        for chosen in (["name"], ["address"], ["name", "address"]):
            found = engine.duplicates(sites, columns=chosen, min_probability=line)
            kept = {each.index: group.keep for group in found for each in group.duplicates}
            group = [kept.get(index, index) for index in range(len(site))]
            right = pairs(list(zip(group, site, strict=True)))
            precision, recall = right / pairs(group), right / pairs(site)
            f1 = 2 * precision * recall / (precision + recall)
            yield (
                f"| {name} | {' and '.join(chosen)} | {len(kept):,} | {len(found.possible):,} "
                f"| {precision:.3f} | {recall:.3f} | {f1:.3f} |"
            )


def diff(engine: Engine, data: Path) -> Iterator[str]:
    """Each revision is two documents of one paragraph."""
    revisions = rows(data / "edits/argrewrite.dev.jsonl")
    yield "| Revisions | Count | The same meaning | Not sure | A sure change |"
    yield "|---|---|---|---|---|"
    for name, same in (("of the surface", True), ("of the content", False)):
        found = [
            find_changes(engine, *(Document([Block(row[side])]) for side in "ab"), DEFAULT)
            for row in revisions
            if row["same"] == same
        ]
        passed = np.mean([each.same_meaning for each in found])
        changed = np.mean([any(c.alters_meaning and c.sure for c in d.changes) for d in found])
        unsure = 1 - passed - changed
        yield f"| {name} | {len(found)} | {passed:.1%} | {unsure:.1%} | {changed:.1%} |"


def task_of(name: str) -> Task:
    return Task.ANSWER if SETS[name][0].startswith("answers") else Task.DUPLICATE


@lru_cache
def assessed_rows(engine: Engine, data: Path, name: str) -> tuple[Assessed, Assessed]:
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
        list(zip(own, fit.assess_for_fit(engine, own, start), strict=True))
        for own in (pool, measured)
    )


def answers(profile: Profile, measured: Assessed) -> tuple[np.ndarray, np.ndarray]:
    passed = [decide(each.with_glossary, profile.task, profile).same for _, each in measured]
    return np.array(passed), np.array([case.same for case, _ in measured])


def curve(engine: Engine, data: Path) -> Iterator[str]:
    yield "| Set | Default | " + " | ".join(f"{size:,} labels" for size in SIZES) + " |"
    yield "|---|---|" + "---|" * len(SIZES)
    for name in SETS:
        (pool, measured), start = assessed_rows(engine, data, name), Profile(task_of(name))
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
        everything, start = assessed_rows(engine, data, name)[1], Profile(task_of(name))
        errors, recalls = [], []
        for seed in range(RESAMPLINGS):
            cases, assessed = zip(*Random(seed).choices(everything, k=1000), strict=True)
            try:
                profile = fit.fit(cases, assessed, start, max_error).profile
            except SameSenseError:  # this draw allows no promise
                continue
            passed, yes = answers(profile, everything)
            errors.append((~yes[passed]).mean())
            recalls.append(passed[yes].mean())
        broken, recall = sum(error > max_error for error in errors), np.mean(recalls or [0])
        yield f"| {name} | {max_error} | {len(errors)} | {broken} | {recall:.2f} |"


def main(data: str, *chosen: str) -> None:
    engine = Engine.load()
    for table in (cache, dedupe, columns, diff, curve, promise):
        if not chosen or table.__name__ in chosen:
            for line in table(engine, Path(data)):
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
