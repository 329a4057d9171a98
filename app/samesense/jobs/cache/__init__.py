"""Stored texts that can be asked: have I seen this before?"""

from samesense.jobs.cache.collection import Collection, FoundItem, Lookup, NewItem, open_store

__all__ = ["Collection", "FoundItem", "Lookup", "NewItem", "open_store"]
