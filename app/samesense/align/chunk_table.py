"""Groups of words in a passage (chunks, or the sides of links), described as arrays."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from samesense.align.stretch import CLASS_OF, CLASSES, Floats, Places, Stretch

ROLES = {
    "nsubj": 0, "nsubjpass": 0, "expl": 0, "dobj": 1, "attr": 1, "dative": 1, "pobj": 2,
    "ROOT": 3, "acl": 4, "relcl": 4, "advcl": 4, "xcomp": 4, "ccomp": 4, "conj": 5, "appos": 5,
}  # fmt: skip
OTHER_ROLE = 6
CATEGORIES = (
    "noun.person", "noun.animal", "noun.artifact", "noun.location", "noun.time", "noun.group",
    "noun.act", "verb.stative",
)  # fmt: skip


class ChunkTable:
    def __init__(self, passage: Stretch, groups: Sequence[Places]) -> None:
        self.passage = passage
        self.groups = groups
        self.order = np.array([place for group in groups for place in group])
        self.starts = np.array([0, *accumulate(map(len, groups))][:-1])
        self.firsts = self.order[self.starts]
        self.heads = np.array([_head(passage, group) for group in groups])
        self.texts = [passage.text(group) for group in groups]
        self.governors = np.array(
            [_governor(passage, *each) for each in zip(groups, self.heads.tolist(), strict=True)]
        )
        owner = {place: number for number, group in enumerate(groups) for place in group}
        self.parents = np.array([owner.get(word, n) for n, word in enumerate(self.governors)])
        self.members = np.zeros((len(groups), len(passage)), np.float32)
        self.members[np.repeat(range(len(groups)), list(map(len, groups))), self.order] = 1
        weighted = self.members * passage.weights
        self.shares = weighted / weighted.sum(axis=1, keepdims=True)
        self.sums = (self.members * passage.strengths) @ passage.context
        self.context = unit(self.sums)
        self.vectors = unit(self.shares @ passage.vectors)
        self.alone = unit(self.shares @ passage.alone)
        self.classes = np.eye(len(CLASSES), dtype=np.float32)[passage.classes]
        self.roles = np.array([ROLES.get(passage.tokens[h].dep, OTHER_ROLE) for h in self.heads])
        self.possessive = np.array([passage.tokens[first].tag == "POS" for first in self.firsts])
        self.positions = (self.heads + 0.5) / len(passage)
        self.traits = self._traits()

    def __len__(self) -> int:
        return len(self.groups)

    def joined(self, numbers: Sequence[int]) -> Places:
        return tuple(sorted(place for number in numbers for place in self.groups[number]))

    def _traits(self) -> Floats:
        """What can be said of each phrase without the other text."""
        passage = self.passage
        words = [passage.words[head] for head in self.heads]
        tags = [passage.tokens[head].tag for head in self.heads]
        return np.column_stack(
            [
                self.members.sum(axis=1),
                self.members @ passage.content,
                self.members @ self.classes,
                self.members @ passage.strengths / passage.strengths.sum(),
                passage.strengths[self.heads],
                passage.classes[self.heads],
                passage.classes[self.firsts],
                passage.classes[self.firsts] == CLASS_OF["ADP"],
                self.roles,
                self.positions,
                self.firsts,
                np.full(len(self), len(passage)),
                [group[-1] - group[0] + 1 - len(group) for group in self.groups],
                [word.information for word in words],
                [tag.endswith("S") for tag in tags],
                [[word.category == name for name in CATEGORIES] for word in words],
            ]
        ).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[:, None]
    return scaled


def _head(passage: Stretch, group: Places) -> int:
    """The last content word that depends on no other content word of the group."""
    content = [place for place in group if passage.content[place]] or group
    inside = set(content)
    tops = [p for p in content if passage.parents[p] == p or passage.parents[p] not in inside]
    return (tops or content)[-1]


def _governor(passage: Stretch, group: Places, head: int) -> int:
    """The word outside the group on which it depends, if there is one."""
    inside = set(group)
    for _ in group:
        if (head := passage.parents[head]) not in inside:
            break
    return head
