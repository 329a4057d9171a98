"""Rebuilds both verdict models: python -m models.verdict.train DATA"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from models.verdict.examples import Example, training_examples
from models.verdict.fitting import fit, tabulate

from samesense import Engine
from samesense.analysis.analyser import analyse
from samesense.differences.evidence import gather, with_entailment
from samesense.differences.finding import Inquiry
from samesense.matching.passages import Passage
from samesense.methods.hybrid.method import VERDICT_WEIGHTS, Hybrid
from samesense.methods.hybrid.with_entailment import ENTAILMENT_WEIGHTS, passage_texts
from samesense.options import WordSimilarity
from samesense.resources.store import Resources


def main(data: Path) -> None:
    resources = Engine.load().resources
    examples = training_examples(data)
    evidence, texts = [], []
    for inquiry in _inquiries(examples, resources):
        evidence.append(gather(inquiry, resources))
        texts.append(passage_texts(inquiry))
    print(f"Fitting on {len(examples)} pairs.")
    np.savez(VERDICT_WEIGHTS, **fit(tabulate(examples, evidence)))
    answers = resources.entailment.both_ways(texts)
    extended = [with_entailment(*both) for both in zip(evidence, answers, strict=True)]
    np.savez(ENTAILMENT_WEIGHTS, **fit(tabulate(examples, extended)))


def _inquiries(examples: Sequence[Example], resources: Resources) -> Iterator[Inquiry]:
    method = Hybrid(resources, WordSimilarity.VECTORS)
    texts = [text for example in examples for text in (example.a, example.b)]
    analyses = analyse(texts, method.needs, resources)
    for a, b in zip(analyses[::2], analyses[1::2], strict=True):
        yield method.inquire(a, b, Passage(range(len(a.tokens)), range(len(b.tokens))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
