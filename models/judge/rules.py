"""What each rule of the policy earns: the change in each figure when the rule is taken out.

python -m models.judge.rules DATA [meaning] [duplicate] [answer] [support]

The changes are in points, as the mean over the sets. A rule earns its place if the balanced
accuracy falls without it, or if more false rows get a sure yes.
"""

import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import numpy as np
from models.judge import claims, figures, public, written
from models.judge.example import EQUIVALENT
from models.judge.mix import CASES
from more_itertools import chunked

from samesense import Engine
from samesense.analysis.glossary import Glossary
from samesense.core.options import Task
from samesense.core.result import Kind
from samesense.jobs.fit import Case, observe_each
from samesense.judge import answer_excerpts
from samesense.judge.changes import Nature
from samesense.judge.evidence import Evidence, PassageEvidence
from samesense.judge.policy import SUPPORT, Assessment, decide, duplicates, pairs, support
from samesense.judge.policy.answers import AnswerRuling
from samesense.judge.profile import DEFAULT, Profile
from samesense.judge.reader import Reader, reader_of
from samesense.judge.support.weighing import Support
from samesense.settings import MEGABYTE, Settings

MOST_ROWS = 2_400  # of a set of pairs; a quarter as many answers and claims
Rules = dict[str, Any]  # each rule's name, and the patch that takes it out
Sets = dict[str, list[list[Any]]]  # the sets that people labelled, and those that a model did


def without_field(owner: type, field: str, keeps: Callable[[Any], bool] = lambda _: False) -> Any:
    """Hides items of a dataclass's list, in the objects that exist already."""
    hiding = property(lambda self: list(filter(keeps, vars(self)[field])))
    return patch.object(owner, field, hiding, create=True)


def pair_rules(task: Task) -> Rules:
    """The rules of the task `meaning` or `duplicate`."""
    name = "decisive_changes" if task is Task.MEANING else "decisive_for_duplicates"
    decisive = getattr(pairs, name)

    def decisive_without(nature: Nature, evidence: Any) -> list:
        return [change for change in decisive(evidence) if change.nature is not nature]

    rules = {
        f"veto: {kind}": without_field(
            PassageEvidence, "vetoes", lambda veto, kind=kind: veto.kind is not kind
        )
        for kind in (Kind.NUMBER, Kind.TIME, Kind.IDENTIFIER, Kind.OPPOSITE, Kind.SUBSTITUTION)
    }
    rules["veto: code, steps"] = patch.object(pairs, "whole_text_veto", lambda _: None)
    rules["veto: not English"] = patch.object(Evidence, "is_not_english", property(lambda _: False))
    for nature in Nature:
        if nature in (Nature.EXCHANGE, Nature.OTHER):  # these decide nothing
            continue
        rules[f"word for word: {nature.name.lower()}"] = patch.object(
            pairs, name, partial(decisive_without, nature)
        )
    rules["doubts"] = patch.object(pairs, f"doubts_{task}", lambda *_: False)
    if task is Task.DUPLICATE:
        for constant, value in (
            ("SIMILARITY_GAIN", math.inf),
            ("CODE_GAINS", dict.fromkeys(duplicates.CODE_GAINS, 0)),
            ("CLOSE_FROM", -1),
            ("LONGEST_ASIDE", math.inf),
        ):
            rules[constant] = patch.object(duplicates, constant, value)
    return rules


def answer_rules() -> Rules:
    """The rules for answers."""
    methods = [name for name in vars(AnswerRuling) if name.startswith("weigh_")]
    rules = {name: patch.object(AnswerRuling, name, lambda *_, **__: None) for name in methods}
    rules["vetoes"] = patch.object(Reader, "vetoes", lambda *_: [])
    return rules | {"OTHER_MATTER_BELOW": patch.object(answer_excerpts, "OTHER_MATTER_BELOW", -1)}


def support_rules() -> Rules:
    """The rules for claims and their sources."""
    fields = ("lacking_values", "lacking_names", "conflicts")
    rules = {name: without_field(Support, name) for name in fields}
    rules["one more item"] = patch.object(support, "_adds_item", lambda _: False)
    rules["MOST_BORROWED"] = patch.object(support, "MOST_BORROWED", math.inf)
    rules["word for word"] = patch.object(support, "REPLACING", ())
    return rules | {"LENGTH_ALLOWANCE": patch.object(support, "LENGTH_ALLOWANCE", 0)}


def sampled(rows: list, most: int = MOST_ROWS) -> list:
    """A seeded sample of at most this many rows."""
    return Random(0).sample(rows, min(most, len(rows)))


def pair_sets(data: Path, task: Task) -> Sets:
    """The labelled pairs for a task, as two texts and a label."""
    known = public.rows(CASES / "wrong-pairs.jsonl") + public.rows(CASES / "near-misses.jsonl")
    own = [[(row["a"], row["b"], row["same"]) for row in known if row["task"] == task]]
    if task is Task.MEANING:
        names = ["edits/argrewrite.dev", "edits/demetr.train", "edits/summedits.train"]
        for name in ("held-out", "contrast"):
            rows = public.rows(CASES / f"{name}.jsonl")
            own.append([(row["a"], row["b"], row["verdict"] == "equivalent") for row in rows])
        edits = written.edits(data, held_out=True)
        own.append([(each.a, each.b, each.verdicts == EQUIVALENT) for each in edits])
    else:
        names = [f"duplicates/{name}.dev" for name in figures.DUPLICATES]
        for name in written.DUPLICATES:
            held_out = written.duplicates(data, name, held_out=True)
            own.append([(each.a, each.b, bool(each.duplicate)) for each in held_out])
    people = [sampled(figures.labelled_pairs(data / f"{name}.jsonl")) for name in names]
    return {"people": people, "model": own}


def read_pairs(engine: Engine, task: Task, rows: list) -> Iterator[tuple[Evidence, bool]]:
    """The evidence on each pair, with its label."""
    for batch in chunked((row for row in rows if row[0].strip() and row[1].strip()), 64):
        texts = engine.analyse((text for row in batch for text in row[:2]), Reader.needs)
        analysed = [(texts[a], texts[b]) for a, b, _ in batch]
        evidence = reader_of(engine.resources).read(analysed, task, Glossary())
        yield from zip(evidence, (same for *_, same in batch), strict=True)


def prepared(
    engine: Engine, data: Path, task: str
) -> tuple[Sets, Callable[[Any], Assessment], Rules]:
    """The labelled rows of a task, a function that assesses one, and the task's rules."""
    if task == SUPPORT:
        people = [claims.public_claims(data, f"{name}.dev") for name in figures.SUPPORTED]
        sets = {"people": people, "model": [list(claims.written_claims())]}

        def weighed(rows: list[claims.Labelled]) -> list:
            fitting = (
                row for row in rows if sum(map(len, row.sources)) < engine.settings.max_text_chars
            )
            found = (
                (claims.supports(engine, row), row.supported)
                for row in sampled([*fitting], MOST_ROWS // 4)
            )
            return [(own, label) for own, label in found if own]

        def assess_clauses(own: list[Support]) -> Assessment:
            return support.weakest([support.assess_claim(each, len(own)) for each in own])

        return (
            {labeller: list(map(weighed, own)) for labeller, own in sets.items()},
            assess_clauses,
            support_rules(),
        )
    if task == Task.ANSWER:
        files = {
            "people": [data / f"answers/{name}.dev.jsonl" for name in figures.ANSWERS],
            "model": [CASES / "answer-kinds.jsonl", CASES / "wrong-answers.jsonl"],
        }

        def cases(path: Path) -> list:
            rows = sampled(public.rows(path), MOST_ROWS // 4)
            return [
                (Case(row["answer"], row["references"], None, row["question"]), row["correct"])
                for row in rows
            ]

        def observed(case: Case) -> Assessment:
            return next(observe_each(engine, [case], Profile(Task.ANSWER)))

        return (
            {labeller: list(map(cases, paths)) for labeller, paths in files.items()},
            observed,
            answer_rules(),
        )
    own_task = Task(task)
    sets = {
        labeller: [list(read_pairs(engine, own_task, rows)) for rows in own]
        for labeller, own in pair_sets(data, own_task).items()
    }
    return sets, lambda evidence: pairs.assess_pair(evidence, own_task), pair_rules(own_task)


def measure(sets: Sets, assess: Callable[[Any], Assessment], task: str) -> np.ndarray:
    """For each labeller: the balanced accuracy, and the sure yeses of true and of false rows."""

    def of_set(rows: list) -> list[float]:
        yes = np.array([label for _, label in rows])
        decisions = [decide(assess(case), task, DEFAULT) for case, _ in rows]
        same, _, sure = map(np.array, zip(*decisions, strict=True))
        return [figures.balanced(same, yes), (same & sure)[yes].mean(), (same & sure)[~yes].mean()]

    return 100 * np.concatenate([np.mean(list(map(of_set, own)), axis=0) for own in sets.values()])


def remember_outputs(engine: Engine) -> None:
    """Caches the judge's outputs, since most inputs are the same without each rule."""
    model, known = reader_of(engine.resources).model, {}
    read = model.read

    def remembering(texts: list[tuple[str, ...]]) -> list:
        new = [each for each in texts if each not in known]
        known.update(zip(new, read(new), strict=True))
        return [known[each] for each in texts]

    model.read = remembering


def main(data: str, *chosen: str) -> None:
    """Prints a table for each chosen task, or for all of them."""
    engine = Engine.load(Settings(cache_bytes=2048 * MEGABYTE))
    remember_outputs(engine)
    for task in chosen or (*Task, SUPPORT):
        sets, assess, rules = prepared(engine, Path(data), task)
        print(f"| {task}, without | People's labels: accuracy | Sure yes: true | False "
              "| A model's labels: accuracy | Sure yes: true | False |")  # fmt: skip
        print("|---" * 7 + "|")
        whole = measure(sets, assess, task)
        for name, taken_out in rules.items():
            with taken_out:
                changes = measure(sets, assess, task) - whole
            print(
                f"| {name} | " + " | ".join(f"{each:+.2f}" for each in changes) + " |", flush=True
            )
        print()


if __name__ == "__main__":
    main(*sys.argv[1:])
