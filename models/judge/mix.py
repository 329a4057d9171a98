"""How many pairs of each source go into each stage of training."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

from models.judge import edits, public, written
from models.judge.example import Example
from models.judge.replies import among_others, replies, swapped_causes, two_guesses
from models.overlap import pair_key, reported_keys

from samesense.analysis.lexicon import Lexicon
from samesense.resources.store import Resources
from samesense.settings import Settings

CASES = Path(__file__).parents[2] / "tests" / "cases"
ALL = 100_000
# The factor on a source's count in the second stage.
SECOND_SHARE = {"evouna-nq": 1.3, "scientsbank": 1.4, "mnli": 1.3, "squad, right": 0.8}
Sources = dict[str, tuple[int, Iterable[Example]]]  # how many to take, and from which


def _public(data: Path, rng: Random) -> Sources:
    evouna = list(dict.fromkeys(public.answers(data, "evouna-nq.train", rng)))
    squad = list(public.answers(data, "squad-equivalence.train", rng))
    truthful = public.answers(data, "truthfulqa.train", rng)
    return {
        "evouna-nq": (3600, (each for each in evouna if not public.is_plain_repeat(each))),
        "evouna-nq, repeats": (1500, filter(public.is_plain_repeat, evouna)),
        "squad, right": (1500, (each for each in squad if each.answer)),
        "squad, wrong": (1000, (each for each in squad if not each.answer)),
        "efficientqa": (1800, public.answers(data, "efficientqa.train", rng)),
        # Its right answers are true, but need not be the reference's.
        "truthfulqa": (1200, (replace(each, weight=0.5) for each in truthful)),
        "scientsbank": (2700, public.answers(data, "scientsbank.train", rng)),
        "beetle": (1300, public.answers(data, "beetle.train", rng)),
        "saf": (120, public.answers(data, "saf.train", rng)),
        "paws": (5000, public.paws(data)),
        "stsb": (4000, public.stsb(data, "train")),
        "europarl": (600, public.semeval(data, "sts2012/train", "SMTeuroparl")),
        "students": (600, public.semeval(data, "sts2015", "answers-students")),
        "mnli": (3000, public.entailment(data, "mnli")),
        "snli-edits": (2000, public.entailment(data, "snli-edits")),
        "semantoneg": (1200, public.negations(data)),
        "disfl-qa": (400, public.self_corrections(data)),
    }


def _first_stage(data: Path, rng: Random) -> Sources:
    return _public(data, rng) | {"verdicts": (8800, written.verdicts())}


def _second_stage(data: Path, rng: Random) -> Sources:
    again = {
        name: (round(count * SECOND_SHARE.get(name, 1)), source)
        for name, (count, source) in _public(data, rng).items()
    }
    labelled: Sources = {
        "verdicts": (7000, written.verdicts()),
        "edits": (ALL, written.edits(data)),
        "neighbours": (ALL, written.neighbours(data)),
        **{name: (ALL, written.duplicates(data, name)) for name in written.DUPLICATES},
        **{name: (ALL, written.answers(data, name, rng)) for name in written.ANSWERS},
    }
    return again | labelled | _changed(data, rng)


def _changed(data: Path, rng: Random) -> Sources:
    dialogue, wikipedia, questions, medical = (
        [text for text in written.public_texts(data, name) if 20 < len(text) < 130]
        for name in ("dialogue", "wikipedia", "questions", "medical-questions")
    )
    wikipedia = [re.sub(r" ([,.;)]|'s)", r"\1", text).replace("( ", "(") for text in wikipedia]
    statements, asked = dialogue + wikipedia, questions + medical
    lexicon = Lexicon(Resources(Settings.load()))

    def some(texts: list[str]) -> list[str]:
        return rng.sample(texts, 1000)

    return {
        "typed": (900, edits.typed_pairs(written.neighbours(data), rng)),
        "typed copies": (500, edits.typed_copies(some(asked), rng)),
        "other person": (500, edits.other_person(statements[::4], rng)),
        "other tense": (350, edits.other_tense(statements[::2], rng)),
        "near relatives": (700, edits.near_relatives(wikipedia + questions, lexicon, rng)),
        "spelt numbers": (300, edits.spelt_numbers(statements[::2], rng)),
        "converted values": (ALL, edits.converted_values(200, rng)),
        "formulas": (ALL, edits.formulas(300, rng)),
        "routes": (300, edits.routes(dialogue, rng)),
        "surface": (550, edits.surface(some(statements), rng)),
        "unrelated": (
            600,
            edits.unrelated_pairs(some(statements + asked), some(wikipedia + asked)),
        ),
        "shared sentences": (
            700,
            edits.with_shared_sentences(written.edits(data), statements, rng),
        ),
        "replies": (1900, replies(data, rng)),
        "two guesses": (300, two_guesses([*written.edits(data), *written.verdicts()], rng)),
        "swapped causes": (300, swapped_causes(written.answers(data, "courses", rng), rng)),
        "relisted": (1800, edits.relisted(written.duplicates(data, "listings"), rng)),
        "among others": (1000, among_others(written.edits(data), statements, rng)),
    }


# People's labels first, at a constant learning rate. Then all sources, as the rate falls to 0.
STAGES: tuple[Callable[[Path, Random], Sources], ...] = (_first_stage, _second_stage)


def examples(data: Path, stage: int) -> list[Example]:
    """The training pairs of a stage, without those that are like a pair that we report on."""
    rng = Random(stage)
    reported, cases = reported_keys(data), TestCaseIndex()
    chosen: list[Example] = []
    dropped = 0
    for name, (count, source) in STAGES[stage](data, rng).items():
        found = list(source)
        kept = [
            each
            for each in found
            if pair_key(each.a, each.b) not in reported and not cases.resemble(each)
        ]
        dropped += len(found) - len(kept)
        chosen += rng.sample(kept, min(count, len(kept)))
        print(f"{name}: {min(count, len(kept)):,} of {len(kept):,}")
    print(f"Dropped {dropped:,} pairs that stand in, or resemble, a set we report on.")
    return chosen


class TestCaseIndex:
    """The test cases by their words. One model wrote them and our pairs, and may repeat itself."""

    def __init__(self) -> None:
        cases = []
        for path in sorted(CASES.glob("*.jsonl")):
            for row in public.rows(path):
                if a := row.get("a") or row.get("answer"):
                    others = row.get("references") or [row.get("b", "")]
                    cases += [public.words(f"{a} {b}") for b in others]
        self._sizes = [len(case) for case in cases]
        self._with_word = defaultdict(list)
        for number, case in enumerate(cases):
            for word in case:
                self._with_word[word].append(number)

    def resemble(self, example: Example) -> bool:
        """Whether the example and some test case share half of all their words."""
        own = public.words(f"{example.a} {example.b}")
        shared = Counter(number for word in own for number in self._with_word.get(word, ()))
        # This is count / (len(own) + size - count) >= 1/2, without the division.
        return any(3 * count >= len(own) + self._sizes[case] for case, count in shared.items())
