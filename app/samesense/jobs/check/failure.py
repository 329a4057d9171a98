"""Explains why the judge failed an answer against a reference.

An answer is seldom its reference with one word changed. Most of what differs between the two is
beside the point, so only what is likely to be the fault is named.
"""

from typing import NamedTuple

from samesense.core.messages import Message
from samesense.core.result import Difference, Kind, Verdict
from samesense.core.text import Need
from samesense.engine import Comparer
from samesense.explain.differences import named_conflicts, passage_differences
from samesense.explain.items import ItemSort
from samesense.explain.pairing import Pairing, pair_items
from samesense.explain.rewordings import differences_overlap, spans_overlap
from samesense.explain.statement import Statement
from samesense.explain.word_changes import correct_by_word_changes
from samesense.jobs.check import reasons
from samesense.jobs.check.targets import TargetComparison
from samesense.judge.answer_words import share_of_words
from samesense.judge.answers import Marked
from samesense.judge.passages import Passage
from samesense.judge.reader import Reader

LONGEST_EXPLAINED = 120  # tokens of a reference, and of the answer's closest sentence
LONGEST_PHRASE = 5  # words
HALF = 0.5


class _WordOverlap(NamedTuple):
    """The share of each text's content words that the other text has too."""

    of_answer: float
    of_reference: float

    @property
    def is_restatement(self) -> bool:
        """Whether the two say much the same, so that a differing word is likely the fault."""
        return min(self) >= HALF


def mentions(text: str, phrase: str) -> bool:
    """Whether the text has most of the phrase's content words."""
    return share_of_words(phrase, text) > HALF


def explain_failure(
    engine: Comparer, comparison: TargetComparison, marked: Marked
) -> tuple[Message, list[Difference]]:
    """The reason, and the differences between the answer (a) and the reference (b)."""
    differences = [veto for veto in marked.vetoes if veto.a and not _is_lopsided(veto)]
    if not differences and max(marked.reference_tokens, len(marked.sentence)) <= LONGEST_EXPLAINED:
        with engine.judge() as reader:
            differences = _find_faults(engine, reader, comparison, marked)
    differences += [veto for veto in marked.vetoes if not veto.a]  # what the answer leaves out
    if marked.is_foreign:
        return Message("answer_unreadable"), differences
    reason = reasons.disagrees(comparison.answer.text, comparison.target.text, differences)
    return reason, differences


def _find_faults(
    engine: Comparer, reader: Reader, comparison: TargetComparison, marked: Marked
) -> list[Difference]:
    """The differences worth naming between the reference and the answer's closest sentence."""
    texts = comparison.answer.text, comparison.target.text
    analyses = engine.analyse(texts, Reader.needs | Need.PARSE)
    answer, reference = (analyses[text] for text in texts)
    passage = Passage(marked.sentence, range(len(reference.tokens)))
    pairing = pair_items(
        Statement(answer, passage.a, reader.lexicon),
        Statement(reference, passage.b, reader.lexicon),
    )
    overlap = _WordOverlap(
        of_answer=share_of_words(marked.span.text, reference.text),
        of_reference=share_of_words(reference.text, marked.span.text),
    )

    # A conflict of a known kind, such as another name or a negation.
    conflicts = named_conflicts(pairing, may_guess=False)
    faults = [each for each in conflicts if _is_fault(each, pairing, comparison, overlap)]
    if faults or marked.vetoes:
        return faults

    # An answer that only leaves words out.
    changes = reader.wording(answer, reference, passage).changes
    differences = correct_by_word_changes(
        answer, reference, changes, passage_differences(pairing, Verdict.RELATED, [])
    )
    has_own_words = any(each.a for each in differences) or any(change.a for change in changes)
    if not conflicts and not has_own_words:
        return [each for each in differences if each.b and not mentions(answer.text, each.b.text)]

    # Two short phrases, which are quoted whole.
    whole = Difference(
        Kind.SUBSTITUTION,
        answer.span(0, len(answer.tokens)),
        reference.span(0, len(reference.tokens)),
    )
    if max(_word_counts(whole)) <= LONGEST_PHRASE and overlap.of_reference < 1:
        return [whole]

    # One replaced phrase, which both the explanation and the word alignment have found.
    if overlap.is_restatement and len(differences) == 1 and len(changes) == 1:
        replaced = Difference(Kind.SUBSTITUTION, *changes[0].spans(answer, reference))
        if (
            differences_overlap(replaced, differences[0])
            and max(_word_counts(replaced)) <= LONGEST_PHRASE
        ):
            return [replaced]
    return []


def _is_fault(
    conflict: Difference, pairing: Pairing, comparison: TargetComparison, overlap: _WordOverlap
) -> bool:
    """Whether a conflict is why the answer fails. Its two sides may be about different things."""
    if not (conflict.a and conflict.b):
        return False
    said, expected, question = conflict.a.text, conflict.b.text, comparison.question
    if conflict.kind in (Kind.NEGATION, Kind.OPPOSITE):
        is_on_topic = overlap.of_answer >= HALF or len(pairing.a.own.places) <= LONGEST_PHRASE
        is_same_thing = conflict.kind is Kind.OPPOSITE or share_of_words(said, expected) > 0
        return is_on_topic and is_same_thing
    if mentions(question, said):
        return False
    if conflict.kind is not Kind.NAME:
        return overlap.is_restatement
    # Among several names that only one side has, any could be the fault.
    is_only_new_name = all(
        spans_overlap(side.own.span(item), span) or mentions(question, item.head.text)
        for side, span in zip(pairing, (conflict.a, conflict.b), strict=True)
        for item in side.leftovers
        if item.sort is ItemSort.NAME
    )
    is_what_was_asked = overlap.is_restatement or mentions(expected, comparison.target.text)
    return is_only_new_name and is_what_was_asked and not said.islower()


def _is_lopsided(difference: Difference) -> bool:
    """Whether a substitution sets a whole clause against a word or two, which explains nothing."""
    counts = _word_counts(difference)
    return difference.kind is Kind.SUBSTITUTION and max(counts) > 2 * min(counts) + LONGEST_PHRASE


def _word_counts(difference: Difference) -> list[int]:
    return [len(span.text.split()) for span in (difference.a, difference.b) if span]
