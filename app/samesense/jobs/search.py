"""What de-duplication and collections share: finding a few candidates, and judging them."""

import hashlib
import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samesense.analysis.folding import fold
from samesense.analysis.prepare import prepare
from samesense.core.options import Task
from samesense.engine import Comparer, Pair
from samesense.errors import SameSenseError
from samesense.judge.policy import Decision, decide_in_search
from samesense.judge.profile import Profile

Bytes = NDArray[np.int8]

WIDTH = 384
# Few duplicates have a lower cosine, unless a rare word or a code ties them.
LOWEST_SIMILARITY = 0.6
KEY_BONUS, CODES_BONUS = 0.1, 0.2
NEAREST = 10  # texts that each search by vector returns
COMMON_FROM = 20  # a key that so many texts have tells nothing
MOST_KEYS = 32  # of a text
TERM = re.compile(r"[^\W_]+")
CODE_PART = re.compile(r"\d+")


class Entry(NamedTuple):
    """How a text is found."""

    vector: Bytes
    codes: int  # a hash of all its runs of digits, or 0
    keys: tuple[int, ...]  # hashes of those, and of each rare word and code


def embed(engine: Comparer, texts: Sequence[str], profile: Profile) -> list[Entry]:
    """The texts must not be blank."""
    prepared = [prepare(text, profile.glossary).text for text in texts]
    entries = []
    for original, embedding in zip(prepared, engine.embed(prepared), strict=True):
        text = fold(original).text
        terms = dict.fromkeys(TERM.findall(text.lower()))
        rare = [term for term in terms if len(term) > 2 and not engine.is_common_word(term)]
        numbers = sorted({run.lstrip("0") for run in CODE_PART.findall(text)})
        codes = _hash(" ".join(["#", *numbers])) if numbers else 0
        keys = [*map(_hash, [*(n for n in numbers if len(n) > 2), *rare][:MOST_KEYS]), codes]
        vector = np.round(embedding * (127 / np.abs(embedding).max())).astype(np.int8)
        entries.append(Entry(vector, codes, tuple(dict.fromkeys(filter(None, keys)))))
    return entries


def likeness(
    entry: Entry, vectors: Bytes, codes: ArrayLike, by_key: Sequence[bool]
) -> NDArray[np.float32]:
    """The cosine, raised by what vectors blur: a shared rare word, and the very same numbers."""
    own, others = entry.vector.astype(np.float32), vectors.astype(np.float32)
    cosines = others @ own / np.sqrt(np.einsum("ij,ij->i", others, others) * (own @ own))
    same_codes = (np.array(codes) == entry.codes) & (entry.codes != 0)
    return np.asarray(cosines + KEY_BONUS * np.array(by_key) + CODES_BONUS * same_codes)


def judge_pairs(engine: Comparer, pairs: Sequence[Pair], profile: Profile) -> list[Decision]:
    """For each pair that a search has found, whether it is a duplicate."""
    task = None if profile.task is Task.DUPLICATE else Task.DUPLICATE
    profile = profile if profile.task is Task.DUPLICATE else profile.glossary_only()
    answers = []
    for outcome in engine.compare_each(pairs, task=task, profile=profile, explain=False):
        if isinstance(outcome, SameSenseError):
            raise outcome
        answers.append(decide_in_search(outcome, profile))
    return answers


def judge_unless_vetoed(
    engine: Comparer, pairs: Sequence[Pair], profile: Profile
) -> list[Decision]:
    """As `judge_pairs`, but a veto spares the model its work, and gives a probability of 0."""
    numbered = [pair for pair in pairs if all(map(CODE_PART.search, pair))]
    vetoed = set(compress(numbered, engine.vetoed(numbered, profile.glossary)))
    waiting = [pair for pair in pairs if pair not in vetoed]
    answers = dict(zip(waiting, judge_pairs(engine, waiting, profile), strict=True))
    return [answers.get(pair, Decision(False, 0.0, True)) for pair in pairs]


def _hash(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), signed=True)
