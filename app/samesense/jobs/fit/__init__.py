"""Learns from a user's own labels, and promises an error rate."""

from samesense.jobs.fit.cases import (
    Case,
    Observation,
    observe,
    observe_each,
    observe_for_fit,
)
from samesense.jobs.fit.fitting import Fit, fit

__all__ = [
    "Case",
    "Fit",
    "Observation",
    "fit",
    "observe",
    "observe_each",
    "observe_for_fit",
]
