"""Why the judge failed an answer against a reference."""

from samesense.analysis.lexicon import lexicon_of
from samesense.engine import Comparer
from samesense.explain.differences import passage_differences
from samesense.explain.pairing import pair_items
from samesense.explain.statement import Statement
from samesense.jobs.check import reasons
from samesense.jobs.check.comparand import Comparand
from samesense.judge.answers import Marked
from samesense.judge.outputs import VERDICTS
from samesense.judge.reader import Reader
from samesense.result import Difference, Verdict
from samesense.text import Need

LONGEST_EXPLAINED = 120  # tokens of a reference


def explain_failure(
    engine: Comparer, each: Comparand, marked: Marked
) -> tuple[str, list[Difference]]:
    """The reason, and the differences between the answer and the reference."""
    differences, conflicts = _differences(engine, each, marked)
    if marked.is_foreign:
        return reasons.NOT_ENGLISH, differences
    return reasons.failure(each.claim.text, each.target.text, differences, conflicts), differences


def _differences(
    engine: Comparer, each: Comparand, marked: Marked
) -> tuple[list[Difference], bool]:
    """Between the reference and the answer's closest sentence, and whether they conflict."""
    assert marked.odds.reading
    verdict = max(VERDICTS[2:], key=marked.odds.reading.output.odds)
    is_long = marked.reference_tokens > LONGEST_EXPLAINED
    if marked.vetoes or is_long or verdict is Verdict.UNRELATED:
        return marked.vetoes, True
    parsed = engine.analyse((each.claim.text, each.target.text), Reader.needs | Need.PARSE)
    answer, reference = parsed[each.claim.text], parsed[each.target.text]
    lexicon = lexicon_of(engine.resources)
    pairing = pair_items(
        Statement(answer, marked.sentence, lexicon),
        Statement(reference, range(len(reference.tokens)), lexicon),
    )
    found = passage_differences(pairing, verdict, [])
    return found, verdict is Verdict.CONFLICT or len(found) == 1
