"""Checks answers against references, key points and sources."""

from samesense.jobs.check.checker import check_each
from samesense.jobs.check.result import AnswerCase, Check, Claim, Point, SourceSpan

__all__ = ["AnswerCase", "Check", "Claim", "Point", "SourceSpan", "check_each"]
