"""Learns from a user's own labels, and promises an error rate."""

from samesense.jobs.fit.cases import Case, observe, observe_each, suggest
from samesense.jobs.fit.fitting import Fit, fit

__all__ = ["Case", "Fit", "fit", "observe", "observe_each", "suggest"]
