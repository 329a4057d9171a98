"""Reads two texts, passage by passage. All that is slow happens here."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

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
from samesense.judge.evidence import Evidence, Part, Reading, cosine, whole_of
from samesense.judge.formulas import respelt_formulas
from samesense.judge.model import CrossEncoder
from samesense.judge.passages import Passage, match_passages
from samesense.judge.policy.reading import is_far, is_noise
from samesense.judge.thesaurus import Thesaurus
from samesense.resources.store import Resources

LONGEST_PAIR = 400  # subword tokens: the longest that the model was trained on


class Reader:
    needs = Need.TAGS | Need.VALUES | Need.ENCODING

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    @cached_property
    def model(self) -> CrossEncoder:
        return CrossEncoder(self._resources.cross_encoder)

    def read(
        self,
        pairs: Sequence[tuple[Analysis, Analysis]],
        task: Task,
        glossary: Glossary,
        *,
        both_ways: bool = False,
    ) -> list[Evidence]:
        cuts = [match_passages(a, b) for a, b in pairs]
        far = [is_far(a, b, passages) for (a, b), passages in zip(pairs, cuts, strict=True)]
        wanted: dict[tuple[int, Passage], tuple[str, str]] = {}
        for number, ((a, b), passages) in enumerate(zip(pairs, cuts, strict=True)):
            if far[number]:
                continue
            for passage in passages:
                checkpoint()
                if passage.differs and not is_noise(
                    texts := texts_of(a, b, passage), self.model.length
                ):
                    wanted[number, passage] = texts
            if task is Task.DUPLICATE and len(passages) > 1 and self._fits(a.text, b.text):
                wanted[number, whole_of(a, b)] = texts_of(a, b, whole_of(a, b))
        outputs = self.model.compare(list(wanted.values()), both_ways=both_ways)
        judged = dict(zip(wanted, outputs, strict=True))

        def reading(number: int, passage: Passage, changes: Sequence[WordChange]) -> Reading | None:
            if not (output := judged.get((number, passage))):
                return None
            measures = measure(output, cosine(*pairs[number], passage), *wanted[number, passage])
            return Reading(output, measures | measure_changes(changes))

        found = []
        for number, ((a, b), passages) in enumerate(zip(pairs, cuts, strict=True)):
            parts = []
            for passage in passages:
                wording = Wording() if far[number] else self.wording(a, b, passage)
                own = reading(number, passage, wording.changes)
                parts.append(Part(passage, own, self.vetoes(a, b, passage, glossary), wording))
            changes = [change for part in parts for change in part.wording.changes]
            whole = reading(number, whole_of(a, b), changes)
            found.append(Evidence(a, b, parts, whole, far[number]))
        return found

    def vetoes(
        self, a: Analysis, b: Analysis, passage: Passage, glossary: Glossary
    ) -> list[Difference]:
        checkpoint()
        if not passage.differs:
            return []
        spans = a.span(passage.a.start, passage.a.stop), b.span(passage.b.start, passage.b.stop)
        return vetoes.vetoes(a, b, passage) + glossary.clashes(*spans)

    def wording(self, a: Analysis, b: Analysis, passage: Passage) -> Wording:
        checkpoint()
        return Wording() if passage.identical else compare_wording(a, b, passage, self._thesaurus)

    @property
    def lexicon(self) -> Lexicon:
        return lexicon_of(self._resources)

    @cached_property
    def _thesaurus(self) -> Thesaurus:
        return Thesaurus(self._resources)

    def _fits(self, a: str, b: str) -> bool:
        is_short = len(a) + len(b) < 8 * LONGEST_PAIR
        return is_short and self.model.length(a) + self.model.length(b) <= LONGEST_PAIR


def texts_of(a: Analysis, b: Analysis, passage: Passage) -> tuple[str, str]:
    """What the model reads. Equal values and formulas get b's spelling."""
    checkpoint()
    own, other = passage.spans(a, b)
    spellings = [
        (value, vetoes.value_span(b, value).text) for value in b.values if value.first in passage.b
    ]
    text = own.text
    for value in reversed([v for v in a.values if v.first in passage.a][: vetoes.MOST_VALUES]):
        span = vetoes.value_span(a, value)
        equal = [
            spelling
            for twin, spelling in spellings[: vetoes.MOST_VALUES]
            if compare_values(value, twin) is Agreement.SAME
            and not (value.detached or twin.detached)
        ]
        # "A monthly fee" would not read well as "a per month fee".
        if equal and span.text not in equal and not value.canonical.startswith("per "):
            text = text[: span.start - own.start] + equal[0] + text[span.end - own.start :]
    for formula in respelt_formulas(own, other):
        for span in formula.a:
            text = text.replace(span.text, formula.b[0].text)
    return text, other.text


@lru_cache(1)
def reader_of(resources: Resources) -> Reader:
    """One reader for all its users, since it remembers the subword tokens of recent words."""
    return Reader(resources)
