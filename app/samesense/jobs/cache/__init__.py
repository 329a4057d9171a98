"""Collections: stored texts among which a new text's duplicate can be looked up, as in a cache."""

from samesense.jobs.cache.collection import Collection, FoundItem, Lookup, NewItem, open_store

__all__ = ["Collection", "FoundItem", "Lookup", "NewItem", "open_store"]
