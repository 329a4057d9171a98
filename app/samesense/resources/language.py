"""spaCy: sentences in, plain data out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.tokens import Doc

from samesense.text import Entity, Need

BATCH_SIZE = 64


class Word(NamedTuple):
    start: int  # offsets and `head` count within the sentence
    end: int
    lemma: str
    pos: str
    tag: str
    dep: str
    head: int


class Parse(NamedTuple):
    words: list[Word]
    entities: list[Entity]


class Language:
    """Not safe under threads: the engine's lock guards it."""

    def __init__(self, folder: Path) -> None:
        self.nlp = spacy.load(folder, exclude=["senter"])

    def parse(self, sentences: Sequence[str], needs: Need) -> list[Parse]:
        skipped = [
            component
            for component, need in (("parser", Need.PARSE), ("ner", Need.ENTITIES))
            if need not in needs
        ]
        # Without a zone the vocabulary grows with every new word.
        with self.nlp.memory_zone():
            docs = self.nlp.pipe(sentences, disable=skipped, batch_size=BATCH_SIZE)
            return [_copy_out(doc) for doc in docs]


def _copy_out(doc: Doc) -> Parse:
    words = [
        Word(t.idx, t.idx + len(t), t.lemma_.lower(), t.pos_, t.tag_, t.dep_, t.head.i) for t in doc
    ]
    return Parse(words, [Entity(span.label_, span.start, span.end) for span in doc.ents])
