"""Checks answers against references, key points and sources.

An answer passes through these modules in turn, and `checker.py` leads it:

    limits       refuses a case that is malformed or too large
    screening    catches what is no answer, with `non_answers`, `abstention` and `retraction`
    exact        settles what needs no model: equal words, JSON, yes or no, a choice, a value
    targets      holds what the rules and the judge found for each reference and key point
    grounding    checks each of the answer's `claims` against the sources
    conclusion   makes one `Check` of it all, worded by `reasons` and `failure`

The judge is a cross-encoder: a model that reads two texts together.
"""

from samesense.jobs.check.checker import check_each
from samesense.jobs.check.result import AnswerCase, Check, Claim, Point, SourceSpan

__all__ = ["AnswerCase", "Check", "Claim", "Point", "SourceSpan", "check_each"]
