"""Checks answers against references and key points."""

from samesense.jobs.check.checker import check_each
from samesense.jobs.check.result import AnswerCase, Check, Point

__all__ = ["AnswerCase", "Check", "Point", "check_each"]
