"""Describes the chunks of a passage, or the sides of its links, as arrays."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from samesense.align.passage_words import CLASS_OF, CLASSES, Floats, PassageWords, Positions

# Dependency labels in groups: subject, object, object of a preposition, root, clause, conjunct.
ROLES = {
    "nsubj": 0, "nsubjpass": 0, "expl": 0, "dobj": 1, "attr": 1, "dative": 1, "pobj": 2,
    "ROOT": 3, "acl": 4, "relcl": 4, "advcl": 4, "xcomp": 4, "ccomp": 4, "conj": 5, "appos": 5,
}  # fmt: skip
OTHER_ROLE = 6
# WordNet's categories that get a feature each.
CATEGORIES = (
    "noun.person", "noun.animal", "noun.artifact", "noun.location", "noun.time", "noun.group",
    "noun.act", "verb.stative",
)  # fmt: skip


class ChunkTable:
    """Groups of words. Most attributes are arrays with a row for each group."""

    def __init__(self, passage: PassageWords, groups: Sequence[Positions]) -> None:
        self.passage = passage
        self.groups = groups
        self.order = np.array([position for group in groups for position in group])
        self.starts = np.array([0, *accumulate(map(len, groups))][:-1])  # into `order`
        self.firsts = self.order[self.starts]
        self.heads = np.array([_head(passage, group) for group in groups])
        self.texts = [passage.text(group) for group in groups]
        self.governors = np.array(
            [_governor(passage, *each) for each in zip(groups, self.heads.tolist(), strict=True)]
        )
        owner = {position: number for number, group in enumerate(groups) for position in group}
        # The group that each one depends on, or else the group itself.
        self.parents = np.array([owner.get(word, own) for own, word in enumerate(self.governors)])
        # (groups, words): 1 for a member, and in `shares` its part of the group's weight.
        self.members = np.zeros((len(groups), len(passage)), np.float32)
        self.members[np.repeat(range(len(groups)), list(map(len, groups))), self.order] = 1
        weighted = self.members * passage.weights
        self.shares = weighted / weighted.sum(axis=1, keepdims=True)
        # Each group's embeddings, made from the three kinds that `PassageWords` has.
        self.sums = (self.members * passage.magnitudes) @ passage.context
        self.context = normalised(self.sums)
        self.vectors = normalised(self.shares @ passage.vectors)
        self.alone = normalised(self.shares @ passage.alone)
        self.classes = np.eye(len(CLASSES), dtype=np.float32)[passage.classes]
        self.roles = np.array(
            [ROLES.get(passage.tokens[head].dep, OTHER_ROLE) for head in self.heads]
        )
        self.possessive = np.array([passage.tokens[first].tag == "POS" for first in self.firsts])
        self.centres = (self.heads + 0.5) / len(passage)  # from 0 to 1
        self.traits = self._traits()

    def __len__(self) -> int:
        return len(self.groups)

    def joined(self, numbers: Sequence[int]) -> Positions:
        """The words of the groups with these numbers, in the passage's order."""
        return tuple(sorted(position for number in numbers for position in self.groups[number]))

    def _traits(self) -> Floats:
        """The features of each group that do not depend on the other text."""
        passage = self.passage
        words = [passage.words[head] for head in self.heads]
        tags = [passage.tokens[head].tag for head in self.heads]
        return np.column_stack(
            [
                self.members.sum(axis=1),
                self.members @ passage.content,
                self.members @ self.classes,
                self.members @ passage.magnitudes / passage.magnitudes.sum(),
                passage.magnitudes[self.heads],
                passage.classes[self.heads],
                passage.classes[self.firsts],
                passage.classes[self.firsts] == CLASS_OF["ADP"],
                self.roles,
                self.centres,
                self.firsts,
                np.full(len(self), len(passage)),
                [group[-1] - group[0] + 1 - len(group) for group in self.groups],
                [word.information for word in words],
                [tag.endswith("S") for tag in tags],
                [[word.category == name for name in CATEGORIES] for word in words],
            ]
        ).astype(np.float32)


def normalised(vectors: Floats) -> Floats:
    """The rows scaled to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[:, None]
    return scaled


def _head(passage: PassageWords, group: Positions) -> int:
    """The last content word that depends on no other content word of the group."""
    content = [position for position in group if passage.content[position]] or group
    inside = set(content)
    tops = [
        word
        for word in content
        if passage.parents[word] == word or passage.parents[word] not in inside
    ]
    return (tops or content)[-1]


def _governor(passage: PassageWords, group: Positions, head: int) -> int:
    """The word outside the group on which it depends, if there is one."""
    inside = set(group)
    for _ in group:
        if (head := passage.parents[head]) not in inside:
            break
    return head
