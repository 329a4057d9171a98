"""Why the judge failed an answer against a reference.

An answer is seldom its reference with one word changed. Most of what differs between the two is
beside the point, so only what is likely to be the fault is named.
"""

from samesense.analysis.lexicon import lexicon_of
from samesense.core.result import Difference, Kind, Verdict
from samesense.core.text import Need
from samesense.engine import Comparer
from samesense.explain.differences import named_conflicts, passage_differences
from samesense.explain.items import Sort
from samesense.explain.overlooked import corrected
from samesense.explain.pairing import Pairing, pair_items
from samesense.explain.rewordings import meet, overlaps
from samesense.explain.statement import Statement
from samesense.jobs.check import reasons
from samesense.jobs.check.comparand import Comparand
from samesense.judge.answer_words import share_of_words
from samesense.judge.answers import Marked
from samesense.judge.passages import Passage
from samesense.judge.reader import Reader, reader_of

LONGEST_EXPLAINED = 120  # tokens of a reference, and of the answer's closest sentence
LONGEST_PHRASE = 5  # words
RESTATED_FROM = 0.5  # the share of its words that each of two sentences has in the other


def explain_failure(
    engine: Comparer, each: Comparand, marked: Marked
) -> tuple[str, list[Difference]]:
    """The reason, and the differences between the answer and the reference."""
    differences = [veto for veto in marked.vetoes if veto.a and not _is_lopsided(veto)]
    if not differences and max(marked.reference_tokens, len(marked.sentence)) <= LONGEST_EXPLAINED:
        differences = _faults(engine, each, marked)
    differences += [veto for veto in marked.vetoes if not veto.a]
    if marked.is_foreign:
        return reasons.NOT_ENGLISH, differences
    return reasons.failure(each.claim.text, each.target.text, differences), differences


def _faults(engine: Comparer, each: Comparand, marked: Marked) -> list[Difference]:
    """Between the reference and the answer's closest sentence."""
    parsed = engine.analyse((each.claim.text, each.target.text), Reader.needs | Need.PARSE)
    answer, reference = parsed[each.claim.text], parsed[each.target.text]
    passage = Passage(marked.sentence, range(len(reference.tokens)))
    lexicon = lexicon_of(engine.resources)
    pairing = pair_items(
        Statement(answer, passage.a, lexicon), Statement(reference, passage.b, lexicon)
    )
    said, wanted = marked.span.text, reference.text
    shares = [share_of_words(said, wanted), share_of_words(wanted, said)]
    named = named_conflicts(pairing, may_guess=False)
    faults = [found for found in named if _is_fault(found, pairing, each, shares)]
    if faults or marked.vetoes:
        return faults
    changes = reader_of(engine.resources).wording(answer, reference, passage).changes
    found = corrected(answer, reference, changes, passage_differences(pairing, Verdict.RELATED, []))
    if not (named or any(d.a for d in found) or any(change.a for change in changes)):
        return [d for d in found if d.b and not reasons.mentions(answer.text, d.b.text)]
    whole = Difference(Kind.SUBSTITUTION, *(t.span(0, len(t.tokens)) for t in (answer, reference)))
    if max(_lengths(whole)) <= LONGEST_PHRASE and shares[1] < 1:
        return [whole]
    if min(shares) >= RESTATED_FROM and len(found) == len(changes) == 1:
        seen = Difference(Kind.SUBSTITUTION, *changes[0].spans(answer, reference))
        if overlaps(seen, found[0]) and max(_lengths(seen)) <= LONGEST_PHRASE:
            return [seen]  # both alignments see this one replacement
    return []


def _is_fault(found: Difference, pairing: Pairing, each: Comparand, shares: list[float]) -> bool:
    """Unless the two say much the same, their words may be about different things."""
    if not (found.a and found.b):
        return False
    said, wanted, is_restated = found.a.text, found.b.text, min(shares) >= RESTATED_FROM
    if found.kind in (Kind.NEGATION, Kind.OPPOSITE):
        is_on_topic = shares[0] >= RESTATED_FROM or len(pairing.a.own.places) <= LONGEST_PHRASE
        return is_on_topic and (found.kind is Kind.OPPOSITE or share_of_words(said, wanted) > 0)
    if found.kind is not Kind.NAME:
        return is_restated and not reasons.mentions(each.question, said)
    is_only = all(  # of several new names, none is known to be the one
        meet(view.own.span(item), span) or reasons.mentions(each.question, item.head.text)
        for view, span in zip(pairing, (found.a, found.b), strict=True)
        for item in view.leftovers
        if item.sort is Sort.NAME
    )
    is_asked = is_restated or reasons.mentions(wanted, each.target.text)
    return is_only and is_asked and not (said.islower() or reasons.mentions(each.question, said))


def _is_lopsided(found: Difference) -> bool:
    """A whole clause does not stand in the place of a name."""
    lengths = _lengths(found)
    return found.kind is Kind.SUBSTITUTION and max(lengths) > 2 * min(lengths) + LONGEST_PHRASE


def _lengths(found: Difference) -> list[int]:
    return [len(span.text.split()) for span in (found.a, found.b) if span]
