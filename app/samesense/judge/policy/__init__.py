"""The rules and thresholds that decide a yes, a no and `sure`. docs/sure.md describes them.

A yes needs both the judge and the word alignment of `judge/alignment.py` to agree. Where two texts
are word for word the same but for a decisive change, the alignment overrules the judge: that is
"the word-for-word rule". The other modules report facts, and these weigh them:

    reading      what the judge is not asked about
    meaning      the word-for-word rule, and the doubts about a yes
    duplicates   the same for duplicates
    cells        the rules for rows of several columns
    pairs        both, with the vetoes, as the logit of a yes
    answers      the rules for an answer and its reference
    support      the rules for a claim and its sources
    decision     from a logit to `same` and `sure`; searches, documents and `min_probability`

An answer that code can settle, such as JSON or a placeholder, never reaches the judge. That is
decided in `jobs/check/exact.py` and `screening.py`.
"""

from samesense.judge.policy.decision import (
    CERTAIN,
    LINES,
    SUPPORT,
    Assessment,
    Decision,
    decide,
    decide_in_search,
    is_rewording,
    search_score,
    should_act,
    sure_thresholds,
)
from samesense.judge.policy.meaning import decisive_changes, meaning_logit
from samesense.judge.policy.pairs import assess_pair, whole_text_veto

__all__ = [
    "CERTAIN",
    "LINES",
    "SUPPORT",
    "Assessment",
    "Decision",
    "assess_pair",
    "decide",
    "decide_in_search",
    "decisive_changes",
    "is_rewording",
    "meaning_logit",
    "search_score",
    "should_act",
    "sure_thresholds",
    "whole_text_veto",
]
