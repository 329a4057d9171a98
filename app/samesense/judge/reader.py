"""Gathers the evidence on pairs of texts, passage by passage. This is the slow part."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from samesense.analysis.glossary import Glossary
from samesense.analysis.lexicon import Lexicon, lexicon_of
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core.context import checkpoint
from samesense.core.options import Task
from samesense.core.result import Difference
from samesense.core.text import Analysis, Need
from samesense.judge import vetoes
from samesense.judge.alignment import compare_wording
from samesense.judge.calibration import measure, measure_changes
from samesense.judge.changes import WordChange, Wording
from samesense.judge.evidence import Evidence, JudgeReading, PassageEvidence, cosine, whole_passage
from samesense.judge.formulas import respelt_formulas
from samesense.judge.model import CHARS_PER_WORD, CrossEncoder
from samesense.judge.outputs import ModelOutput
from samesense.judge.passages import Passage, match_passages
from samesense.judge.policy.reading import is_far, is_noise
from samesense.judge.thesaurus import Thesaurus
from samesense.resources.store import Resources

LONGEST_PAIR = 400  # subword tokens: the longest that the model was trained on


class _Plan(NamedTuple):
    """A pair cut into passages, with the judge's input for each that it is to read."""

    a: Analysis
    b: Analysis
    passages: list[Passage]
    inputs: dict[Passage, tuple[str, str]]
    is_far: bool


class Reader:
    """Runs the judge, the vetoes and the word alignment. `needs` is the analysis that they take."""

    needs = Need.TAGS | Need.VALUES | Need.ENCODING

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    @cached_property
    def model(self) -> CrossEncoder:
        """The judge, which is loaded on first use."""
        return CrossEncoder(self._resources.cross_encoder)

    def read(
        self,
        pairs: Sequence[tuple[Analysis, Analysis]],
        task: Task,
        glossary: Glossary,
        *,
        both_ways: bool = False,
    ) -> list[Evidence]:
        """The evidence on each pair. With `both_ways`, the judge reads it in both orders."""
        plans = [self._plan(a, b, task) for a, b in pairs]
        # One call for all the pairs lets the model fill its batches.
        inputs = [texts for plan in plans for texts in plan.inputs.values()]
        outputs = iter(self.model.compare(inputs, both_ways=both_ways))
        return [
            self._evidence(plan, {passage: next(outputs) for passage in plan.inputs}, glossary)
            for plan in plans
        ]

    def vetoes(
        self, a: Analysis, b: Analysis, passage: Passage, glossary: Glossary
    ) -> list[Difference]:
        """The differences in a passage that rule out a yes, with those from the glossary."""
        checkpoint()
        if not passage.differs:
            return []
        return vetoes.vetoes(a, b, passage) + glossary.clashes(*passage.spans(a, b))

    def wording(self, a: Analysis, b: Analysis, passage: Passage) -> Wording:
        """How the two sides of a passage differ, word by word."""
        checkpoint()
        return Wording() if passage.identical else compare_wording(a, b, passage, self._thesaurus)

    @property
    def lexicon(self) -> Lexicon:
        """The shared lexicon."""
        return lexicon_of(self._resources)

    @cached_property
    def _thesaurus(self) -> Thesaurus:
        return Thesaurus(self._resources)

    def _plan(self, a: Analysis, b: Analysis, task: Task) -> _Plan:
        passages = match_passages(a, b)
        if is_far(a, b, passages):
            return _Plan(a, b, passages, {}, is_far=True)
        inputs = {}
        for passage in passages:
            checkpoint()
            if passage.differs:
                texts = judge_texts(a, b, passage)
                if not is_noise(texts, self.model.length):
                    inputs[passage] = texts
        if task is Task.DUPLICATE and len(passages) > 1 and self._fits(a.text, b.text):
            inputs[whole_passage(a, b)] = judge_texts(a, b, whole_passage(a, b))
        return _Plan(a, b, passages, inputs, is_far=False)

    def _evidence(
        self, plan: _Plan, outputs: dict[Passage, ModelOutput], glossary: Glossary
    ) -> Evidence:
        a, b = plan.a, plan.b

        def reading(passage: Passage, changes: Sequence[WordChange]) -> JudgeReading | None:
            if passage not in outputs:
                return None
            measures = measure(outputs[passage], cosine(a, b, passage), *plan.inputs[passage])
            return JudgeReading(outputs[passage], measures | measure_changes(changes))

        parts = []
        for passage in plan.passages:
            wording = Wording() if plan.is_far else self.wording(a, b, passage)
            found = self.vetoes(a, b, passage, glossary)
            parts.append(
                PassageEvidence(passage, reading(passage, wording.changes), found, wording)
            )
        changes = [change for part in parts for change in part.wording.changes]
        return Evidence(a, b, parts, reading(whole_passage(a, b), changes), plan.is_far)

    def _fits(self, a: str, b: str) -> bool:
        """Whether two texts fit into one input of the judge."""
        if len(a) + len(b) >= CHARS_PER_WORD * LONGEST_PAIR:  # spares long texts the tokenizer
            return False
        return self.model.length(a) + self.model.length(b) <= LONGEST_PAIR


def judge_texts(a: Analysis, b: Analysis, passage: Passage) -> tuple[str, str]:
    """The two sides of a passage as the judge reads them.

    It cannot convert units or operators, so equal values and formulas get b's spelling.
    """
    checkpoint()
    own, other = passage.spans(a, b)
    values_a = [value for value in a.values if value.first in passage.a][: vetoes.MOST_VALUES]
    values_b = [value for value in b.values if value.first in passage.b][: vetoes.MOST_VALUES]
    text = own.text
    for value in reversed(values_a):  # from the end, so that the earlier offsets stay valid
        # "A monthly fee" would not read well as "a per month fee".
        if value.detached or value.canonical.startswith("per "):
            continue
        span = vetoes.value_span(a, value)
        spellings = [
            vetoes.value_span(b, twin).text
            for twin in values_b
            if not twin.detached and compare_values(value, twin) is Agreement.SAME
        ]
        if spellings and span.text not in spellings:
            text = text[: span.start - own.start] + spellings[0] + text[span.end - own.start :]
    for formula in respelt_formulas(own, other):
        for span in formula.a:
            text = text.replace(span.text, formula.b[0].text)
    return text, other.text


@lru_cache(1)
def reader_of(resources: Resources) -> Reader:
    """The shared reader. There is only one, since it caches the subword tokens of recent words."""
    return Reader(resources)
