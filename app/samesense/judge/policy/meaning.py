"""The task `meaning`: the word-for-word rule, and what keeps a yes from being sure."""

from samesense.core.options import Task
from samesense.judge.calibration import calibrated
from samesense.judge.changes import ADDITIONS, REPLACEMENTS, Nature, WordChange, Wording
from samesense.judge.evidence import Evidence, PassageEvidence
from samesense.judge.policy.decision import CERTAIN, NEARLY_CERTAIN, UNLIKELY

MOST_DECISIVE = 2  # changes; a passage with more was rewritten, and is left to the judge
FEWEST_KEPT = 2  # phrases that must be shared for an addition to stand out
SLIGHT = frozenset({Nature.EXTRA_WORD, Nature.PERSON})  # a nearly certain judge overrules these
MOST_UNEXPLAINED = 2  # phrases in a sure yes for the task `meaning`


def decisive_replacements(wording: Wording) -> tuple[WordChange, ...]:
    """The changes, if they are few and each replaces a value, name, party or operative word."""
    # The judge cannot know whether two strange words name one thing, whatever else has changed.
    if unknown := tuple(change for change in wording.changes if change.nature is Nature.UNKNOWN):
        return unknown
    natures = [change.nature for change in wording.changes]
    if len(natures) > MOST_DECISIVE or not REPLACEMENTS.issuperset(natures):
        return ()
    # An opposite and a new order may cancel out: "A buys from B" is "B sells to A".
    may_cancel = wording.is_rearranged and Nature.OPPOSITE in natures
    return () if may_cancel else wording.changes


def decisive_changes(part: PassageEvidence) -> tuple[WordChange, ...]:
    """The word-for-word rule: the changes that make the answer no, whatever the judge says."""
    wording = part.wording
    if replacements := decisive_replacements(wording):
        return replacements
    natures = [change.nature for change in wording.changes]
    if not wording.is_word_for_word or wording.kept < FEWEST_KEPT or len(natures) > MOST_DECISIVE:
        return ()
    if not (REPLACEMENTS | ADDITIONS | SLIGHT).issuperset(natures):
        return ()
    if Nature.OPPOSITE in natures and any(phrase.is_negation for phrase in wording.unexplained):
        return ()  # "is not very safe" may well say "is very dangerous"
    # What is dropped at one position and added at another may be one thing, reworded.
    has_drop = any(not change.b for change in wording.changes)
    has_addition = any(not change.a for change in wording.changes)
    is_slight = not SLIGHT.isdisjoint(natures) or (has_drop and has_addition)
    return () if is_slight and meaning_logit(part) >= NEARLY_CERTAIN else wording.changes


def meaning_logit(part: PassageEvidence) -> float:
    """The logit that the two sides of a passage mean the same, by the judge alone."""
    if part.reading:
        return calibrated(Task.MEANING, part.reading.measures)
    return CERTAIN if part.passage.identical else UNLIKELY


def doubts_meaning(evidence: Evidence) -> bool:
    """Whether a yes is not sure. Only a rebuilt sentence may have a few unexplained words."""
    unexplained = evidence.unexplained
    if len(unexplained) > MOST_UNEXPLAINED or any(phrase.is_operative for phrase in unexplained):
        return True
    if any(each.nature not in (Nature.OTHER, Nature.EXTRA_WORD) for each in evidence.changes):
        return True
    for part in evidence.parts:
        wording = part.wording
        if wording.changes and wording.is_word_for_word:
            return True
        if (wording.changes or wording.has_synonyms) and meaning_logit(part) < NEARLY_CERTAIN:
            return True
    return False
