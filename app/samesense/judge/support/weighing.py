"""Gathers what speaks for and against each claim: the judge, the words and the values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from samesense.analysis.english import is_foreign
from samesense.analysis.glossary import Glossary
from samesense.core.context import checkpoint
from samesense.core.result import Difference
from samesense.core.text import Span, Token
from samesense.judge.answer_words import stems
from samesense.judge.calibration import Measures
from samesense.judge.changes import Wording
from samesense.judge.outputs import ModelOutput
from samesense.judge.passages import Passage
from samesense.judge.reader import Reader, judge_texts
from samesense.judge.support.direction import reversed_process
from samesense.judge.support.lacking import contradicts, lacking_names, lacking_values
from samesense.judge.support.retrieval import Retrieved, SourceIndex
from samesense.judge.support.sentences import Sentence, term

MOST_FAULTS = 2  # of each sort; one fails a claim, and a list of figures could have hundreds

T = TypeVar("T")


@dataclass(frozen=True)
class Support:
    """What was found for one claim. In a difference, a is the claim and b its closest sentence."""

    claim: Sentence
    evidence: list[Sentence]  # what the judge read
    closest: Sentence
    measures: Measures
    missing: list[Token]  # its content words that neither a source nor the question has
    lacking_values: list[Span]
    lacking_names: list[Span]
    conflicts: list[Difference]
    wording: Wording  # of the claim and its closest sentence
    borrowed: int  # terms of the claim that only the other sentences of the evidence have

    @property
    def is_quoted(self) -> bool:
        """Whether the claim is a sentence of the sources, word for word."""
        own, other = (each.span.text.rstrip(".").split() for each in (self.claim, self.closest))
        return own == other

    @property
    def is_foreign(self) -> bool:
        """Whether the claim or its closest sentence is in another language."""
        return is_foreign(self.claim.span.text) or is_foreign(self.closest.span.text)


def weigh(
    claims: Sequence[Sentence],
    index: SourceIndex,
    question: str,
    reader: Reader,
    glossary: Glossary,
) -> list[Support]:
    """The support for each claim in the indexed texts. What the question says counts as given."""
    retrieved = [index.retrieve(claim) for claim in claims]
    question, asked = reader.model.clipped_question(question), stems(question)
    inputs = [(*_texts(*each, reader), question) for each in zip(claims, retrieved, strict=True)]
    supports = []
    for claim, found, output in zip(claims, retrieved, reader.model.read(inputs), strict=True):
        own, other = claim.analysis, found.closest.analysis
        passage = Passage(claim.indices, found.closest.indices)
        values = lacking_values(claim, index, found)
        names = lacking_names(claim, index, found, reader.lexicon)
        vetoes = reader.vetoes(own, other, passage, glossary)
        conflicts = (veto for veto in vetoes if contradicts(veto, claim, found, asked))
        missing = [
            word for word in claim.content if not (index.has(term(word)) or term(word) in asked)
        ]
        in_evidence = {each for sentence in found.evidence for each in sentence.terms}
        missing_terms = {term(word) for word in missing}
        is_copied = found.closest.states(claim)
        supports.append(
            Support(
                claim=claim,
                evidence=found.evidence,
                closest=found.closest,
                measures=_measures(output, found.cosine, len(missing_terms), is_copied),
                missing=missing,
                lacking_values=_first(span for span in values if not stems(span.text) <= asked),
                lacking_names=_first(span for span in names if not stems(span.text) <= asked),
                conflicts=_first(conflicts) + reversed_process(claim, found.evidence),
                wording=reader.wording(own, other, passage),
                borrowed=len((claim.terms & in_evidence) - found.closest.terms - asked),
            )
        )
    return supports


def _first(faults: Iterable[T]) -> list[T]:
    return list(islice(faults, MOST_FAULTS))


def _texts(claim: Sentence, found: Retrieved, reader: Reader) -> tuple[str, str]:
    """The evidence and the claim, as the judge reads them."""
    checkpoint()
    passage = Passage(claim.indices, found.closest.indices)
    said, _ = judge_texts(claim.analysis, found.closest.analysis, passage)
    evidence = " ".join(sentence.span.text for sentence in found.evidence)
    return reader.model.clipped(evidence), reader.model.clipped(said)


def _measures(output: ModelOutput, cosine: float, missing_words: int, is_copied: bool) -> Measures:
    return {
        "base": 1.0,
        "judge_answer": output.logit("answer"),
        "judge_duplicate": output.logit("duplicate"),
        "judge_score": output.score,
        "judge_conflict": output.logit("conflict"),
        "cosine": cosine,
        "missing_words": math.log1p(missing_words),
        "copied": float(is_copied),
    }
