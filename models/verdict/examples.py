"""The labelled pairs that the verdict model is fitted on, and their evidence."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from models.overlap import pair_key, reported_keys
from samesense.differences.checks import inquire
from samesense.differences.finding import Inquiry
from samesense.matching.lexicon import Lexicon
from samesense.matching.passages import match_sentences

from samesense.result import Verdict
from samesense.text import Analysis

FOLDER = Path(__file__).parent
CASES = FOLDER.parent.parent / "tests" / "cases"
NOT_EQUIVALENT = frozenset(Verdict) - {Verdict.EQUIVALENT}
NO_CONFLICT = frozenset(Verdict) - {Verdict.CONFLICT, Verdict.UNRELATED}
OTHER_STATEMENT = frozenset({Verdict.RELATED, Verdict.UNRELATED})


class Example(NamedTuple):
    a: str
    b: str
    verdicts: frozenset[Verdict]  # a public label often allows several
    source: str
    weight: float = 1.0
    kind: str | None = None
    group: str = ""


def training_examples(data: Path) -> list[Example]:
    own = [example for path in sorted(FOLDER.glob("development-*.jsonl")) for example in read(path)]
    examples = [*own, *_shuffled(own), *_graded(data), *_paws(data)]
    reported = reported_keys(data)
    cases = [
        _words(case) for name in ("contrast", "held-out") for case in read(CASES / f"{name}.jsonl")
    ]
    kept = [
        example
        for example in examples
        if pair_key(example.a, example.b) not in reported and not _resembles(_words(example), cases)
    ]
    print(
        f"Dropped {len(examples) - len(kept)} pairs that stand in, or resemble, a set we report on."
    )
    return kept


def _words(example: Example) -> set[str]:
    return set(re.findall(r"\w+", f"{example.a} {example.b}".lower()))


def _resembles(words: set[str], cases: list[set[str]]) -> bool:
    """One model wrote the contrast cases and our own pairs, and it may repeat itself."""
    return any(2 * len(words & case) >= len(words | case) for case in cases)


def read(path: Path) -> Iterator[Example]:
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        verdicts = frozenset({Verdict(row["verdict"])})
        yield Example(row["a"], row["b"], verdicts, "own", 1.0, row["kind"], row["group"])


def _shuffled(examples: Sequence[Example]) -> Iterator[Example]:
    """The same words in a random order are no longer the same statement."""
    chance = random.Random(0)
    for example in examples[::25]:
        words = example.a.rstrip(".?!").lower().split()
        if len(words) >= 6 and "." not in example.a[:-1]:
            text = " ".join(chance.sample(words, len(words))).capitalize() + "."
            verdicts = frozenset({Verdict.RELATED, Verdict.CONFLICT})
            yield Example(example.a, text, verdicts, "shuffled")


def graded_pairs(data: Path, split: str) -> Iterator[tuple[str, str, float, str]]:
    """STS-B's pairs with their gold score and source, without the non-commercial MSR ones."""
    for line in (data / "stsb" / f"sts-{split}.csv").read_text(encoding="utf-8").splitlines():
        _, source, _, _, gold, a, b, *_ = line.split("\t")
        if not source.startswith("MSR"):
            yield a, b, float(gold), source


def _graded(data: Path) -> Iterator[Example]:
    for a, b, gold, _ in graded_pairs(data, "train"):
        if gold >= 4.8:
            yield Example(a, b, frozenset({Verdict.EQUIVALENT}), "stsb", 0.5)
        elif gold >= 4.0:
            yield Example(a, b, NO_CONFLICT, "stsb", 0.5)
        elif gold <= 0.4:
            yield Example(a, b, OTHER_STATEMENT, "stsb", 0.2)
        elif gold <= 3.2:
            yield Example(a, b, NOT_EQUIVALENT, "stsb", 0.2)


def paws_pairs(data: Path) -> list[Example]:
    lines = (data / "paws" / "dev.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [
        Example(
            a, b, frozenset({Verdict.EQUIVALENT}) if same == "1" else NOT_EQUIVALENT, "paws", 0.2
        )
        for _, a, b, same in (line.split("\t") for line in lines)
    ]


def _paws(data: Path) -> list[Example]:
    """A quarter: its labels are noisy and its style narrow. The second half is for measuring."""
    return paws_pairs(data)[:2000]


def as_served(
    example: Example, a: Analysis, b: Analysis, lexicon: Lexicon
) -> tuple[Example, Inquiry] | None:
    """What the model would be asked about this pair, if that is one question."""
    passages = [passage for passage in match_sentences(a, b, lexicon) if not passage.identical]
    if len(passages) != 1 or not passages[0].differs:
        return None
    inquiry = inquire(a, b, passages[0], lexicon)
    if not inquiry.findings and len(example.verdicts) > 1:
        # Or "conflict" would become the verdict for whatever a loose label leaves open.
        example = example._replace(verdicts=example.verdicts - {Verdict.CONFLICT})
    return example, inquiry
