"""What de-duplication and collections share: finding a few similar texts, and judging them.

A text is found in two ways: by its embedding, and by its keys. The keys are hashes of its rare
words and its numbers, which embeddings blur: "order 770123" lies close to every other order.
"""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import compress
from operator import xor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samesense.analysis.folding import fold
from samesense.analysis.prepare import prepare
from samesense.core.options import Task
from samesense.core.result import Comparison
from samesense.engine import Comparer, Pair
from samesense.errors import SameSenseError
from samesense.judge.policy import Decision, decide_in_search
from samesense.judge.policy.cells import CONFLICT
from samesense.judge.profile import Profile

ByteVectors = NDArray[np.int8]  # one embedding or several, scaled to a byte for each dimension
Decide = Callable[[str, str, Comparison, Profile], Decision]  # on two texts that were compared

DIMENSIONS = 384
LARGEST_BYTE = 127
NEAREST = 10  # texts that each search by embedding returns
KEY_BONUS, NUMBERS_BONUS = 0.1, 0.2  # added to the cosine
COMMON_FROM = 20  # a key that so many texts have tells nothing
MOST_KEYS = 32  # of a text
SHORTEST_KEY = 3  # characters
WORD = re.compile(r"[^\W_]+")
DIGITS = re.compile(r"\d+")


class SearchEntry(NamedTuple):
    """What a search knows of a text. Collections store it, so see `store.ENCODING` on a change."""

    vector: ByteVectors
    numbers: int  # one hash of all its numbers, or 0 if it has none
    keys: tuple[int, ...]  # `numbers`, and the hash of each long number and rare word


def embed(engine: Comparer, texts: Sequence[str], profile: Profile) -> list[SearchEntry]:
    """The search entry of each text. None of them may be blank."""
    prepared = [prepare(text, profile.glossary).text for text in texts]
    entries = []
    for text, embedding in zip(prepared, engine.embed(prepared), strict=True):
        entries.append(SearchEntry(_as_bytes(embedding), *_hashes(engine, fold(text).text)))
    return entries


def combined(cells: Mapping[str, SearchEntry]) -> SearchEntry:
    """One entry for a row. Each cell counts equally, however long it is, and is also a key."""
    entries = cells.values()
    vectors = np.array([entry.vector for entry in entries], np.float32)
    total = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).sum(axis=0)
    numbers = reduce(xor, {entry.numbers for entry in entries})
    keys = [key for entry in entries for key in entry.keys]
    keys += [_hash(f"={cell.strip().casefold()}") for cell in cells]
    return SearchEntry(_as_bytes(total), numbers, tuple(dict.fromkeys(keys)))


def similarities(
    entry: SearchEntry, vectors: ByteVectors, numbers: ArrayLike, shares_key: Sequence[bool]
) -> NDArray[np.float32]:
    """The cosine with each other text, plus a bonus for a shared key and for the same numbers."""
    own, others = entry.vector.astype(np.float32), vectors.astype(np.float32)
    cosines = others @ own / np.sqrt(np.einsum("ij,ij->i", others, others) * (own @ own))
    same_numbers = (np.array(numbers) == entry.numbers) & (entry.numbers != 0)
    key_bonus = np.where(shares_key, KEY_BONUS, 0)
    return np.asarray(cosines + key_bonus + np.where(same_numbers, NUMBERS_BONUS, 0))


def judge_pairs(
    engine: Comparer, pairs: Sequence[Pair], profile: Profile, decide: Decide | None = None
) -> list[Decision]:
    """For each pair that a search has found, whether it is a duplicate.

    `decide` takes the place of the search's own rule.
    """
    if profile.task is not Task.DUPLICATE:
        profile = profile.glossary_only()
    decisions = []
    outcomes = engine.compare_each(pairs, task=Task.DUPLICATE, profile=profile, explain=False)
    for (a, b), outcome in zip(pairs, outcomes, strict=True):
        if isinstance(outcome, SameSenseError):
            raise outcome
        decisions.append(
            decide(a, b, outcome, profile) if decide else decide_in_search(outcome, profile)
        )
    return decisions


def judge_unless_vetoed(
    engine: Comparer, pairs: Sequence[Pair], profile: Profile, decide: Decide | None = None
) -> list[Decision]:
    """As `judge_pairs`, but faster on lists in which many texts differ only in a number.

    Such a pair is vetoed before the judge sees it, and gets a probability of 0.
    """
    with_numbers = [pair for pair in pairs if all(map(DIGITS.search, pair))]
    vetoed = set(compress(with_numbers, engine.vetoed(with_numbers, profile.glossary)))
    others = [pair for pair in pairs if pair not in vetoed]
    decisions = dict(zip(others, judge_pairs(engine, others, profile, decide), strict=True))
    return [decisions.get(pair, CONFLICT) for pair in pairs]


def _as_bytes(embedding: NDArray[np.float32]) -> ByteVectors:
    return np.asarray(np.round(embedding * (LARGEST_BYTE / np.abs(embedding).max())), np.int8)


def _hashes(engine: Comparer, text: str) -> tuple[int, tuple[int, ...]]:
    """A text's `SearchEntry.numbers` and `SearchEntry.keys`."""
    numbers = sorted({digits.lstrip("0") for digits in DIGITS.findall(text)})
    long_numbers = [number for number in numbers if len(number) >= SHORTEST_KEY]
    rare_words = [
        word
        for word in dict.fromkeys(WORD.findall(text.lower()))
        if len(word) >= SHORTEST_KEY and not engine.is_common_word(word)
    ]
    keys = [_hash(key) for key in [*long_numbers, *rare_words][:MOST_KEYS]]
    all_numbers = 0
    if numbers:
        all_numbers = _hash(" ".join(["#", *numbers]))
        keys.append(all_numbers)
    return all_numbers, tuple(dict.fromkeys(keys))


def _hash(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), signed=True)
