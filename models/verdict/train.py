"""Rebuilds both verdict models: python -m models.verdict.train DATA"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from models.verdict.examples import Example, as_served, training_examples
from models.verdict.fitting import fit, tabulate
from samesense.differences.evidence import gather, with_entailment
from samesense.differences.finding import Inquiry
from samesense.matching.lexicon import lexicon_of
from samesense.methods.hybrid.method import VERDICT_WEIGHTS, Hybrid
from samesense.methods.hybrid.with_entailment import ENTAILMENT_WEIGHTS, passage_texts

from samesense import Engine
from samesense.analysis.analyser import analyse
from samesense.resources.store import Resources

PAIRS_AT_ONCE = 500


def main(data: Path) -> None:
    resources = Engine.load().resources
    examples, evidence, texts = [], [], []
    for example, inquiry in _inquiries(training_examples(data), resources):
        examples.append(example)
        evidence.append(gather(inquiry, resources))
        texts.append(passage_texts(inquiry))
    print(f"Fitting on {len(examples)} pairs.", flush=True)
    np.savez(VERDICT_WEIGHTS, **fit(tabulate(examples, evidence)))
    answers = resources.entailment.both_ways(texts)
    extended = [with_entailment(*both) for both in zip(evidence, answers, strict=True)]
    np.savez(ENTAILMENT_WEIGHTS, **fit(tabulate(examples, extended)))


def _inquiries(
    examples: Sequence[Example], resources: Resources
) -> Iterator[tuple[Example, Inquiry]]:
    for first in range(0, len(examples), PAIRS_AT_ONCE):
        part = examples[first : first + PAIRS_AT_ONCE]
        analyses = analyse([text for e in part for text in (e.a, e.b)], Hybrid.needs, resources)
        for example, a, b in zip(part, analyses[::2], analyses[1::2], strict=True):
            if served := as_served(example, a, b, lexicon_of(resources)):
                yield served


if __name__ == "__main__":
    main(Path(sys.argv[1]))
