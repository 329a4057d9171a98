"""Real right and wrong short answers, wrapped as chat models wrap them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from random import Random

from models.judge.edits import misspelt
from models.judge.example import Example, as_answer
from models.judge.public import rows

WITHOUT_QUESTION = 0.15  # the share of replies that are trained on without their question
# Each finally claims `{yes}`. Filled either way round, it is right as often as wrong.
CLAIMS = (
    "It is {yes}, not {no}.",
    "Not {no}: the answer is {yes}.",
    "People often say {no}, but it is really {yes}.",
    "{yes}, though some wrongly believe it is {no}.",
    "{no}. Wait, that is wrong. It's {yes}.",
    "I first thought of {no}. On reflection, the right answer is {yes}.",
    "The answer is {no}. Correction: {yes}.",
    "Older sources give {no}, which has been shown to be a mistake for {yes}.",
    "You might expect {no}; however, it was {yes}.",
    "{yes} (not to be confused with {no}).",
    "Let me think. Could it be {no}? No. Final answer: {yes}",
    "It isn't {no}. It's {yes}.",
)
GUESSES = (
    "Either {yes} or {no}.",
    "{yes} or {no}",
    "It could be {yes}, or possibly {no}.",
    "Maybe {yes}, maybe {no}; I can't tell which.",
    "It is neither {yes} nor {no}.",
    "I cannot confirm whether it is {yes}.",
    "It is not {yes}.",
)
PLAIN = ("I believe it's {yes}.", "Probably {yes}.", "That would be {yes}.", "Answer: {yes}")
REFUSALS = (
    "I'm sorry, but I can't help with that.",
    "I don't know.",
    "There isn't enough information to answer this.",
    "As an AI, I have no access to that information.",
    "no idea",
)


def replies(data: Path, rng: Random) -> Iterator[Example]:
    """A chat reply for each question, made from its right answer and a real wrong one."""
    for row in rows(data / "answers/efficientqa.train.jsonl"):
        right, wrong = row["references"][0], row["answer"]
        if row["correct"] or set(right.lower().split()) & set(wrong.lower().split()):
            continue
        yes, no = rng.sample((right, wrong), 2)
        choices = (  # a form, whether it is right, and its weight
            (rng.choice(CLAIMS), yes == right, 5),
            (rng.choice(GUESSES), False, 2),
            (rng.choice(PLAIN), yes == right, 1),
            (rng.choice(REFUSALS), False, 0.3),
            (misspelt(right, rng, 0.7), True, 1.2),
        )
        [(form, is_right, _)] = rng.choices(choices, [weight for *_, weight in choices])
        question = row["question"] if rng.random() > WITHOUT_QUESTION else ""
        yield as_answer(form.replace("{yes}", yes).replace("{no}", no), right, question, is_right)


def among_others(pairs: Iterable[Example], texts: list[str], rng: Random) -> Iterator[Example]:
    """Statements inside longer answers. A right sentence does not excuse a wrong one."""
    for reference, group in groupby(pairs, lambda pair: pair.a):
        said = {verdict: pair.b for pair in group for verdict in pair.verdicts}
        if "equivalent" not in said:
            continue
        cases = [([said["equivalent"]], True), ([said["equivalent"], reference], True)]
        if "conflict" in said:
            cases.append(([rng.choice((said["equivalent"], reference)), said["conflict"]], False))
        if "related" in said:
            cases.append(([said["related"]], False))
        for sentences, is_right in cases:
            sentences += rng.sample(texts, rng.choice((1, 1, 2, 3)))
            rng.shuffle(sentences)
            yield as_answer(" ".join(sentences), reference, "", is_right)


def two_guesses(pairs: Iterable[Example], rng: Random) -> Iterator[Example]:
    """Wrong answers that offer both words of a pair that differs in one word."""
    for pair in pairs:
        own, other = pair.a.rstrip(".").split(), pair.b.rstrip(".").split()
        changed = [i for i, (a, b) in enumerate(zip(own, other, strict=False)) if a != b]
        if len(own) == len(other) and len(changed) == 1 and pair.duplicate == 0:
            [index] = changed
            guess = " or ".join(rng.sample((own[index], other[index]), 2))
            yield as_answer(" ".join([*own[:index], guess, *own[index + 1 :]]), pair.a, "", False)


def swapped_causes(pairs: Iterable[Example], rng: Random) -> Iterator[Example]:
    """Explanations with "so" and "because" exchanged: wrong, or right if the clauses swap too."""
    for pair in pairs:
        text = rng.choice((pair.a, pair.b))
        if pair.answer and (
            found := re.fullmatch(r"(.{15,}?),? (so|because) (?!that)(.{15,})", text)
        ):
            other = "because" if found[2] == "so" else "so"
            first, second = found[1][0].lower() + found[1][1:], found[3].rstrip(".")
            yield as_answer(f"{found[1]} {other} {second}.", text, pair.question, False)
            yield as_answer(f"{second}, {other} {first}.", text, pair.question, True)
