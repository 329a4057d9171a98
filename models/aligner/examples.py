"""Reads the aligner's training pairs, and translates their gold chunks and links to our words."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from models.overlap import pair_key, reported_keys

from samesense.align.aligner import ChunkAligner, WordLink
from samesense.align.chunk_table import ChunkTable
from samesense.align.features import ChunkView, views
from samesense.align.passage_words import score_word_pairs
from samesense.align.wa_files import TAGS, AlignedPair, read_chunks, read_wa
from samesense.jobs.evaluate.alignment import GoldChunks, TaskSentence, analyse_pairs
from samesense.resources.store import Resources

RELATION_OF = {tag: relation for relation, tag in TAGS.items()}


class Example(NamedTuple):
    """One analysed training pair."""

    source: str  # for the report only: no feature may see it
    pair: AlignedPair
    chunks: GoldChunks
    a: TaskSentence
    b: TaskSentence

    @property
    def wording(self) -> str:
        """The second sentence, by which pairs are assigned to folds."""
        return " ".join(self.b.passage.wording).lower()

    def links(self) -> list[WordLink]:
        """The gold links that have words on both sides."""
        links = []
        for gold in self.pair.alignments:
            tag = gold.type.split("_")[0]
            a, b = self.a.our_words(gold.a), self.b.our_words(gold.b)
            if a and b and tag != "NOALI":
                links.append(WordLink(a, b, RELATION_OF[tag], gold.score))
        return links

    def chunk_views(self) -> tuple[ChunkView, ChunkView]:
        """The views of the gold chunks from both sentences."""
        return self.views(self.a.our_chunks(self.chunks[0]), self.b.our_chunks(self.chunks[1]))

    def views(self, groups_a: list, groups_b: list) -> tuple[ChunkView, ChunkView]:
        """The views of these groups of words from both sentences."""
        a, b = self.a.passage, self.b.passage
        return views(ChunkTable(a, groups_a), ChunkTable(b, groups_b), score_word_pairs(a, b))

    def linked(self, a: ChunkTable, b: ChunkTable) -> np.ndarray:
        """Which pairs of chunks stand in one gold link."""
        words = np.zeros((len(a.passage), len(b.passage)))
        for link in self.links():
            words[np.ix_(link.a, link.b)] = 1
        return a.shares @ words @ b.shares.T > 0.5


def read_examples(data: Path, resources: Resources) -> Iterator[Example]:
    """The training pairs of SemEval-2016 Task 2, without those that a test set also has."""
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
        sentences = analyse_pairs([pair for pair, _ in kept], aligner, resources)
        for (pair, chunks), (a, b) in zip(kept, sentences, strict=True):
            yield Example(source, pair, chunks, a, b)
