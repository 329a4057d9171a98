"""Learns a profile from a user's own labels, and can promise an error rate with it."""

from samesense.jobs.fit.cases import Case, CaseAssessments, assess_for_fit, observe_each
from samesense.jobs.fit.fitting import Fit, fit

__all__ = ["Case", "CaseAssessments", "Fit", "assess_for_fit", "fit", "observe_each"]
