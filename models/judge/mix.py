"""How many pairs of each source go into each stage of training."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

from models.judge import edits, public, written
from models.judge.example import Example
from models.judge.replies import among_others, replies, turned_causes, two_guesses
from models.overlap import pair_key, reported_keys

from samesense.analysis.lexicon import Lexicon
from samesense.resources.store import Resources
from samesense.settings import Settings

CASES = Path(__file__).parents[2] / "tests" / "cases"
ALL = 100_000
SECOND_SHARE = {"evouna-nq": 1.3, "scientsbank": 1.4, "mnli": 1.3, "squad, right": 0.8}
Sources = dict[str, tuple[int, Iterable[Example]]]


def _public(data: Path, chance: Random) -> Sources:
    evouna = list(dict.fromkeys(public.answers(data, "evouna-nq.train", chance)))
    squad = list(public.answers(data, "squad-equivalence.train", chance))
    truthful = public.answers(data, "truthfulqa.train", chance)
    return {
        "evouna-nq": (3600, (e for e in evouna if not public.is_plain_repeat(e))),
        "evouna-nq, repeats": (1500, filter(public.is_plain_repeat, evouna)),
        "squad, right": (1500, (e for e in squad if e.answer)),
        "squad, wrong": (1000, (e for e in squad if not e.answer)),
        "efficientqa": (1800, public.answers(data, "efficientqa.train", chance)),
        # Its right answers are true, but need not be the reference's.
        "truthfulqa": (1200, (replace(e, weight=0.5) for e in truthful)),
        "scientsbank": (2700, public.answers(data, "scientsbank.train", chance)),
        "beetle": (1300, public.answers(data, "beetle.train", chance)),
        "saf": (120, public.answers(data, "saf.train", chance)),
        "paws": (5000, public.paws(data)),
        "stsb": (4000, public.stsb(data, "train")),
        "europarl": (600, public.semeval(data, "sts2012/train", "SMTeuroparl")),
        "students": (600, public.semeval(data, "sts2015", "answers-students")),
        "mnli": (3000, public.entailment(data, "mnli")),
        "snli-edits": (2000, public.entailment(data, "snli-edits")),
        "semantoneg": (1200, public.negations(data)),
        "disfl-qa": (400, public.self_corrections(data)),
    }


def _first_stage(data: Path, chance: Random) -> Sources:
    return _public(data, chance) | {"verdicts": (8800, written.verdicts())}


def _second_stage(data: Path, chance: Random) -> Sources:
    again = {
        name: (round(count * SECOND_SHARE.get(name, 1)), source)
        for name, (count, source) in _public(data, chance).items()
    }
    labelled: Sources = {
        "verdicts": (7000, written.verdicts()),
        "edits": (ALL, written.edits(data)),
        "neighbours": (ALL, written.neighbours(data)),
        **{name: (ALL, written.duplicates(data, name)) for name in written.DUPLICATES},
        **{name: (ALL, written.answers(data, name, chance)) for name in written.ANSWERS},
    }
    return again | labelled | _changed(data, chance)


def _changed(data: Path, chance: Random) -> Sources:
    dialogue, wikipedia, questions, medical = (
        [text for text in written.public_texts(data, name) if 20 < len(text) < 130]
        for name in ("dialogue", "wikipedia", "questions", "medical-questions")
    )
    wikipedia = [re.sub(r" ([,.;)]|'s)", r"\1", text).replace("( ", "(") for text in wikipedia]
    statements, asked = dialogue + wikipedia, questions + medical
    lexicon = Lexicon(Resources(Settings.load()))

    def some(texts: list[str]) -> list[str]:
        return chance.sample(texts, 1000)

    return {
        "typed": (900, edits.typed_pairs(written.neighbours(data), chance)),
        "typed copies": (500, edits.typed_copies(some(asked), chance)),
        "other person": (500, edits.other_person(statements[::4], chance)),
        "other tense": (350, edits.other_tense(statements[::2], chance)),
        "near relatives": (700, edits.near_relatives(wikipedia + questions, lexicon, chance)),
        "spelt numbers": (300, edits.spelt_numbers(statements[::2], chance)),
        "converted values": (ALL, edits.converted_values(200, chance)),
        "formulas": (ALL, edits.formulas(300, chance)),
        "routes": (300, edits.routes(dialogue, chance)),
        "surface": (550, edits.surface(some(statements), chance)),
        "strangers": (600, edits.strangers(some(statements + asked), some(wikipedia + asked))),
        "in company": (700, edits.in_company(written.edits(data), statements, chance)),
        "replies": (1900, replies(data, chance)),
        "two guesses": (300, two_guesses([*written.edits(data), *written.verdicts()], chance)),
        "turned causes": (300, turned_causes(written.answers(data, "courses", chance), chance)),
        "relisted": (1800, edits.relisted(written.duplicates(data, "listings"), chance)),
        "among others": (1000, among_others(written.edits(data), statements, chance)),
    }


# People's labels first, at a steady pace; then all the sources, as the pace falls to nothing.
STAGES: tuple[Callable[[Path, Random], Sources], ...] = (_first_stage, _second_stage)


def examples(data: Path, stage: int) -> list[Example]:
    """A source with fewer pairs than its count gives all that it has."""
    chance = Random(stage)
    reported, cases = reported_keys(data), Cases()
    chosen: list[Example] = []
    dropped = 0
    for name, (count, source) in STAGES[stage](data, chance).items():
        found = list(source)
        kept = [e for e in found if pair_key(e.a, e.b) not in reported and not cases.resemble(e)]
        dropped += len(found) - len(kept)
        chosen += chance.sample(kept, min(count, len(kept)))
        print(f"{name}: {min(count, len(kept)):,} of {len(kept):,}")
    print(f"Dropped {dropped:,} pairs that stand in, or resemble, a set we report on.")
    return chosen


class Cases:
    """One model wrote the test cases and our own pairs, and it may repeat itself."""

    def __init__(self) -> None:
        cases = [
            public.words(f"{a} {b}")
            for path in sorted(CASES.glob("*.jsonl"))
            for row in public.rows(path)
            if (a := row.get("a") or row.get("answer"))
            for b in row.get("references") or [row.get("b", "")]
        ]
        self._sizes = [len(case) for case in cases]
        self._with_word = defaultdict(list)
        for number, case in enumerate(cases):
            for word in case:
                self._with_word[word].append(number)

    def resemble(self, example: Example) -> bool:
        """Whether half of all their words are shared."""
        own = public.words(f"{example.a} {example.b}")
        shared = Counter(number for word in own for number in self._with_word.get(word, ()))
        return any(3 * count >= len(own) + self._sizes[case] for case, count in shared.items())
