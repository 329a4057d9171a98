"""Combines the judge, the vetoes and the word-for-word rule into an assessment of two texts."""

from samesense.core.options import Task
from samesense.core.result import Difference
from samesense.judge.changes import REPLACEMENTS, Nature
from samesense.judge.evidence import Evidence
from samesense.judge.policy.decision import CERTAIN, Assessment
from samesense.judge.policy.duplicates import (
    decisive_for_duplicates,
    doubts_duplicate,
    duplicate_logit,
    duplicate_probability,
    vetoes_duplicate,
)
from samesense.judge.policy.meaning import decisive_changes, doubts_meaning, meaning_logit
from samesense.judge.vetoes import reordered_steps

SAME_STEP_FROM = 0.1  # the probability from which two passages are one step of some instructions


def assess_pair(evidence: Evidence, task: Task) -> Assessment:
    """What the evidence says of two texts, before any profile."""
    # In another language the judge would miss even a negation. Titles are exempt, since they have
    # no negations and their brands only look foreign.
    if evidence.is_not_english and not (task is Task.DUPLICATE and evidence.are_titles):
        return Assessment(0.0, None, vetoed=True, in_doubt=True)
    if evidence.is_far:
        return Assessment(-CERTAIN, None, vetoed=False)
    if task is Task.MEANING:
        weakest = min(evidence.parts, key=meaning_logit)
        logit, reading = meaning_logit(weakest), weakest.reading
        changes = [change for part in evidence.parts for change in decisive_changes(part)]
        in_doubt = doubts_meaning(evidence)
        is_vetoed = any(part.vetoes for part in evidence.parts)
    else:
        logit, reading = duplicate_logit(evidence)
        changes = decisive_for_duplicates(evidence)
        in_doubt = doubts_duplicate(evidence, logit) or evidence.is_not_english
        is_vetoed = vetoes_duplicate(evidence)

    # These changes make a sure no. Duplicates may spell a name in two ways, as in Bob and Robert.
    firm = REPLACEMENTS if task is Task.MEANING else REPLACEMENTS - {Nature.NAME}
    if whole_text_veto(evidence) or any(change.nature in firm for change in changes):
        return Assessment(logit, reading, vetoed=True)
    if is_vetoed:
        # Loose duplicates often differ in a value that does not matter, such as a seller's code.
        is_loose = task is Task.DUPLICATE and len(evidence.changes) > 1
        return Assessment(logit, reading, vetoed=True, in_doubt=is_loose)
    # People often let an addition or a name pass, so such a no is sure only if the judge agrees.
    return Assessment(logit, reading, vetoed=bool(changes), in_doubt=in_doubt or bool(changes))


def whole_text_veto(evidence: Evidence) -> Difference | None:
    """Code that differs, or steps in another order. Neither shows within one passage."""
    steps = [
        part.passage
        for part in evidence.parts
        if part.passage.a and part.passage.b and duplicate_probability(part) > SAME_STEP_FROM
    ]
    reordered = reordered_steps(evidence.a, evidence.b, steps) if len(steps) > 1 else None
    return evidence.code_difference or reordered
