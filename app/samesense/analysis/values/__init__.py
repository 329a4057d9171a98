"""Finds and normalises numbers, amounts, dates, times and codes."""

from samesense.analysis.values.finder import find_values

__all__ = ["find_values"]
