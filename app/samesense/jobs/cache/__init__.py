"""Stored texts that can be asked: have I seen this before?"""

from samesense.jobs.cache.collection import Collection, Found, Match, NewItem, open_store

__all__ = ["Collection", "Found", "Match", "NewItem", "open_store"]
