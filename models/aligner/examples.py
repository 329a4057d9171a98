"""The training pairs, analysed, with their gold chunks and links in our words."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from models.overlap import pair_key, reported_keys

from samesense.align.aligner import ChunkAligner, Match
from samesense.align.chunk_table import ChunkTable
from samesense.align.features import Outlook, views
from samesense.align.stretch import word_ties
from samesense.align.wa_files import TAGS, AlignedPair, read_chunks, read_wa
from samesense.jobs.evaluate.alignment import GoldChunks, Sentence, prepare
from samesense.resources.store import Resources

RELATION_OF = {tag: relation for relation, tag in TAGS.items()}


class Example(NamedTuple):
    source: str  # for the report only: no feature may see it
    pair: AlignedPair
    chunks: GoldChunks
    a: Sentence
    b: Sentence

    @property
    def wording(self) -> str:
        return " ".join(self.b.passage.wording).lower()

    def links(self) -> list[Match]:
        found = [
            Match(self.a.our_words(one.a), self.b.our_words(one.b), RELATION_OF[tag], one.score)
            for one in self.pair.alignments
            if (tag := one.type.split("_")[0]) != "NOALI"
        ]
        return [link for link in found if link.a and link.b]

    def chunk_views(self) -> tuple[Outlook, Outlook]:
        return self.views(self.a.our_chunks(self.chunks[0]), self.b.our_chunks(self.chunks[1]))

    def views(self, groups_a: list, groups_b: list) -> tuple[Outlook, Outlook]:
        a, b = self.a.passage, self.b.passage
        return views(ChunkTable(a, groups_a), ChunkTable(b, groups_b), word_ties(a, b))

    def linked(self, a: ChunkTable, b: ChunkTable) -> np.ndarray:
        """Which pairs of chunks stand in one gold link."""
        words = np.zeros((len(a.passage), len(b.passage)))
        for link in self.links():
            words[np.ix_(link.a, link.b)] = 1
        return a.shares @ words @ b.shares.T > 0.5


def read_examples(data: Path, resources: Resources) -> Iterator[Example]:
    reported = reported_keys(data)
    aligner = ChunkAligner(resources)
    for path in sorted(data.glob("ists/train/*.wa")):
        source = path.stem.split(".")[-1]
        pairs = read_wa(path)
        kept = [
            (pair, chunks)
            for pair, chunks in zip(pairs, read_chunks(path, pairs), strict=True)
            if pair_key(" ".join(pair.a), " ".join(pair.b)) not in reported
        ]
        print(f"{source}: dropped {len(pairs) - len(kept)} of {len(pairs)} pairs as test pairs")
        sentences = prepare([pair for pair, _ in kept], aligner, resources)
        for (pair, chunks), (a, b) in zip(kept, sentences, strict=True):
            yield Example(source, pair, chunks, a, b)
