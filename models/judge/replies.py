"""Real right and wrong short answers, wrapped as chat models wrap them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from random import Random

from models.judge.edits import misspelt
from models.judge.example import Example, as_answer
from models.judge.public import rows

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


def replies(data: Path, chance: Random) -> Iterator[Example]:
    for row in rows(data / "answers/efficientqa.train.jsonl"):
        right, wrong = row["references"][0], row["answer"]
        if row["correct"] or set(right.lower().split()) & set(wrong.lower().split()):
            continue
        yes, no = chance.sample((right, wrong), 2)
        choices = (
            (chance.choice(CLAIMS), yes == right, 5),
            (chance.choice(GUESSES), False, 2),
            (chance.choice(PLAIN), yes == right, 1),
            (chance.choice(REFUSALS), False, 0.3),
            (misspelt(right, chance, 0.7), True, 1.2),
        )
        [(form, is_right, _)] = chance.choices(choices, [choice[2] for choice in choices])
        question = row["question"] * (chance.random() > 0.15)
        yield as_answer(form.replace("{yes}", yes).replace("{no}", no), right, question, is_right)


def among_others(pairs: Iterable[Example], texts: list[str], chance: Random) -> Iterator[Example]:
    """A statement inside a longer answer. A right sentence does not excuse a wrong one."""
    for reference, group in groupby(pairs, lambda pair: pair.a):
        said = {verdict: pair.b for pair in group for verdict in pair.verdicts}
        if "equivalent" not in said:
            continue
        cases = [([said["equivalent"]], True), ([said["equivalent"], reference], True)]
        if "conflict" in said:
            cases.append(
                ([chance.choice((said["equivalent"], reference)), said["conflict"]], False)
            )
        if "related" in said:
            cases.append(([said["related"]], False))
        for sentences, is_right in cases:
            sentences += chance.sample(texts, chance.choice((1, 1, 2, 3)))
            chance.shuffle(sentences)
            yield as_answer(" ".join(sentences), reference, "", is_right)


def two_guesses(pairs: Iterable[Example], chance: Random) -> Iterator[Example]:
    """From pairs that differ in one word: a sentence that offers both words."""
    for pair in pairs:
        own, other = pair.a.rstrip(".").split(), pair.b.rstrip(".").split()
        changed = [i for i, (x, y) in enumerate(zip(own, other, strict=False)) if x != y]
        if len(own) == len(other) and len(changed) == 1 and pair.duplicate == 0:
            [place] = changed
            guess = " or ".join(chance.sample((own[place], other[place]), 2))
            yield as_answer(" ".join([*own[:place], guess, *own[place + 1 :]]), pair.a, "", False)


def turned_causes(pairs: Iterable[Example], chance: Random) -> Iterator[Example]:
    """A right explanation as it is, and with its cause and its effect exchanged."""
    for pair in pairs:
        text = chance.choice((pair.a, pair.b))
        if pair.answer and (
            found := re.fullmatch(r"(.{15,}?),? (so|because) (?!that)(.{15,})", text)
        ):
            other = "because" if found[2] == "so" else "so"
            first, second = found[1][0].lower() + found[1][1:], found[3].rstrip(".")
            yield as_answer(f"{found[1]} {other} {second}.", text, pair.question, False)
            yield as_answer(f"{second}, {other} {first}.", text, pair.question, True)
