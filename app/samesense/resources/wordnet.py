"""WordNet 3.0, read from the database that `wordnet_build` writes.

Words are lower case, with spaces between their parts. A part of speech is n, v, a or r.
"""

import json
import sqlite3
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
# The regular inflections of each part of speech: an ending, and what the base form has instead.
ENDINGS = {
    "n": [("s", ""), ("es", ""), ("ves", "f"), ("men", "man"), ("ies", "y")],
    "v": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
}
CACHED_ENTRIES = 20_000


class Sense(NamedTuple):
    """A synset: one meaning, with the words that can have it."""

    name: str  # such as dog.n.01
    pos: str
    category: str  # such as noun.animal
    words: list[str]
    hypernyms: list[int]  # instance hypernyms included
    is_instance: bool  # a particular place, person or thing
    similar: list[int]  # adjective clusters and verb groups
    information: float  # information content; 0 for adjectives and adverbs
    gloss: str  # the definition and its examples


class WordReading(NamedTuple):
    """One word in one of its senses."""

    sense: int
    pos: str
    uses: int  # how often the sense-tagged corpus has it
    opposite_senses: list[int]
    antonyms: list[str]
    derived: list[str]  # derivationally related forms and pertainyms


class WordNet:
    """The database, with caches. A sense is passed around as its id."""

    def __init__(self, folder: Path) -> None:
        address = f"{(folder / 'wordnet.sqlite').resolve().as_uri()}?mode=ro&immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._database.execute("PRAGMA mmap_size = 100000000")
        cached = lru_cache(CACHED_ENTRIES)
        self.sense = cached(self._sense)
        self.readings = cached(self._readings)
        self.ancestors = cached(self._ancestors)
        self.base_forms = cached(self._base_forms)

    def senses(self, word: str, pos: str | None = None) -> list[int]:
        """The senses of a base form, the commonest first within each part of speech."""
        return [reading.sense for reading in self.readings(word) if pos in (None, reading.pos)]

    def _sense(self, sense: int) -> Sense:
        """The sense with this id."""
        return Sense(*self._fetch("SELECT fields FROM senses WHERE id = ?", sense))

    def _readings(self, word: str) -> tuple[WordReading, ...]:
        """The senses of a base form, with what belongs to the word in each of them."""
        rows = self._fetch("SELECT fields FROM words WHERE word = ?", word)
        return tuple(map(WordReading._make, rows))

    def _ancestors(self, sense: int) -> frozenset[int]:
        """All transitive hypernyms of a sense, without the sense itself."""
        found: set[int] = set()
        waiting = list(self.sense(sense).hypernyms)
        while waiting:  # a loop, not recursion: two of WordNet's verbs are each other's hypernym
            if (parent := waiting.pop()) not in found:
                found.add(parent)
                waiting += self.sense(parent).hypernyms
        return frozenset(found - {sense})

    def _base_forms(self, word: str, pos: str | None = None) -> tuple[str, ...]:
        """The entries of which `word` is a form, itself included."""
        candidates = [(part, word) for part in "nvar"]
        candidates += self._fetch("SELECT fields FROM forms WHERE form = ?", word)
        candidates += [
            (part, word.removesuffix(ending) + base)
            for part, endings in ENDINGS.items()
            for ending, base in endings
            if word.endswith(ending)
        ]
        known = (
            base for part, base in candidates if pos in (None, part) and self.senses(base, part)
        )
        return tuple(dict.fromkeys(known))

    def _fetch(self, query: str, key: str | int) -> list[Any]:
        row = self._database.execute(query, (key,)).fetchone()
        return json.loads(row[0]) if row else []
