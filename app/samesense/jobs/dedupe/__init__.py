"""Finds the groups of duplicates in a list of texts."""
