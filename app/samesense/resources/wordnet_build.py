"""Turns NLTK's WordNet into one SQLite file, once, at download time.

NLTK's reader fails under threads, parses a line of text for every sense, and keeps all it has read.
The database opens at once, is safe to share and needs no more memory as new words arrive.
"""

import json
import math
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetICCorpusReader

INFORMATION_CONTENT = "ic-brown-add1.dat"  # plain Brown has no count for 60% of nouns


class _EnglishWordNet(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Skips the map between WordNet versions, which only other languages need."""


def build_wordnet(source: Path, target: Path) -> None:
    """Writes `wordnet.sqlite` into `target`, from `wordnet` and `wordnet_ic` in `source`."""
    nltk.data.path.append(str(source))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # "the multilingual functions are not available"
        reader = _EnglishWordNet(str(source / "wordnet"), None)
    counts = WordNetICCorpusReader(str(source / "wordnet_ic"), ".*").ic(INFORMATION_CONTENT)
    ids = {synset: number for number, synset in enumerate(reader.all_synsets())}
    with closing(sqlite3.connect(target / "wordnet.sqlite")) as database, database:
        database.execute("CREATE TABLE senses (id INTEGER PRIMARY KEY, fields TEXT)")
        database.execute("CREATE TABLE words (word TEXT PRIMARY KEY, fields TEXT) WITHOUT ROWID")
        database.execute("CREATE TABLE forms (form TEXT PRIMARY KEY, fields TEXT) WITHOUT ROWID")
        database.executemany(
            "INSERT INTO senses VALUES (?, ?)",
            ((number, _pack(_sense(synset, ids, counts))) for synset, number in ids.items()),
        )
        database.executemany("INSERT INTO words VALUES (?, ?)", _words(reader, ids))
        database.executemany("INSERT INTO forms VALUES (?, ?)", _irregular_forms(reader))


def _sense(synset: Any, ids: dict[Any, int], counts: Any) -> list[Any]:
    """The fields of a `wordnet.Sense`, in their order."""
    pos = synset.pos().replace("s", "a")
    count = counts[pos][synset.offset()] if pos in counts else 0
    return [
        synset.name(),
        pos,
        synset.lexname(),
        [_spelling(name) for name in synset.lemma_names()],
        sorted(ids[parent] for parent in synset.hypernyms() + synset.instance_hypernyms()),
        bool(synset.instance_hypernyms()),
        sorted(ids[other] for other in synset.similar_tos() + synset.verb_groups()),
        round(-math.log(count / counts[pos][0]), 6) if count else 0.0,
        "; ".join([synset.definition(), *synset.examples()]),
    ]


def _words(reader: Any, ids: dict[Any, int]) -> Iterator[tuple[str, str]]:
    """Each word, with the fields of a `wordnet.WordReading` for each of its senses."""
    # The public `lemmas` lists a word's senses from the commonest down; counts come from one file.
    with reader.open("cntlist.rev") as lines:
        uses = {key: int(count) for key, _, count in map(str.split, lines)}
    for name in sorted(set(reader.all_lemma_names())):
        lemmas = {lemma.synset(): lemma for lemma in reader.lemmas(name)}
        readings = [
            [
                ids[synset],
                synset.pos().replace("s", "a"),
                uses.get(lemma.key(), 0),
                sorted({ids[other.synset()] for other in lemma.antonyms()}),
                sorted({_spelling(other.name()) for other in lemma.antonyms()}),
                sorted(
                    {
                        _spelling(other.name())
                        for other in lemma.derivationally_related_forms() + lemma.pertainyms()
                    }
                ),
            ]
            for synset, lemma in lemmas.items()
        ]
        yield _spelling(name), _pack(readings)


def _irregular_forms(reader: Any) -> Iterator[tuple[str, str]]:
    """Each irregular form, with the part of speech and the spelling of its base forms."""
    forms: dict[str, list[tuple[str, str]]] = {}
    for pos, name in {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}.items():
        with reader.open(f"{name}.exc") as lines:
            for form, *bases in map(str.split, lines):
                forms.setdefault(_spelling(form), []).extend(
                    (pos, _spelling(base)) for base in bases
                )
    return ((form, _pack(bases)) for form, bases in forms.items())


def _spelling(name: str) -> str:
    return name.lower().replace("_", " ")


def _pack(fields: list[Any]) -> str:
    return json.dumps(fields, separators=(",", ":"))
