"""Fits the networks that `samesense.differences.network` runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from models.verdict.examples import Example
from samesense.differences.evidence import Evidence, Side
from samesense.differences.network import MUTUAL_VERDICTS, VERDICTS
from torch import Tensor, nn

from samesense.result import Verdict

MEMBERS = 5
ITEM_HIDDEN, POOLED, HIDDEN = 64, 12, 64
EPOCHS, BATCH = 40, 128
DROPOUT, WEIGHT_DECAY = 0.15, 0.1
MOST_ITEMS = 12  # in training only, where sides are padded to one length
# Whether a, and b, hold something that the other does not state. A conflict may go either way.
HAS_UNSTATED = {
    Verdict.EQUIVALENT: (0, 0),
    Verdict.A_SAYS_MORE: (1, 0),
    Verdict.B_SAYS_MORE: (0, 1),
    Verdict.RELATED: (1, 1),
    Verdict.UNRELATED: (1, 1),
}


class Table(NamedTuple):
    shared: Tensor
    sides: Tensor  # example, side, feature
    items: Tensor  # example, side, item, feature
    present: Tensor
    allowed: Tensor
    has_unstated: Tensor  # -1 where unknown
    weight: Tensor


class Member(nn.Module):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.item = nn.Linear(table.items.shape[-1], ITEM_HIDDEN)
        self.unstated = nn.Linear(ITEM_HIDDEN, POOLED)
        self.sides = nn.Linear(2 * (table.sides.shape[-1] + 2 * POOLED), HIDDEN)
        self.shared = nn.Linear(table.shared.shape[-1], HIDDEN)
        self.verdict = nn.Linear(HIDDEN, len(MUTUAL_VERDICTS) + 1)
        self.drop = nn.Dropout(DROPOUT)

    def forward(self, batch: Table) -> tuple[Tensor, Tensor]:
        rows = self.unstated(self.drop(self.item(batch.items[batch.present]).relu())).sigmoid()
        outputs = torch.zeros(*batch.present.shape, POOLED).index_put((batch.present,), rows)
        pooled = torch.cat([batch.sides, outputs.amax(2), outputs.sum(2).log1p()], 2)
        both = torch.cat([pooled, pooled.flip(1)], 2)
        hidden = (self.sides(both) + self.shared(batch.shared)[:, None]).relu()
        scores = self.verdict(self.drop(hidden))
        logits = torch.cat([scores[:, :, :-1].sum(1), scores[:, :, -1]], 1)
        return logits.log_softmax(1), outputs[..., 0]

    def loss(self, batch: Table) -> Tensor:
        log_chances, unstated = self(batch)
        verdict_loss = -log_chances.masked_fill(~batch.allowed, -1e4).logsumexp(1)
        # Only whole texts are labelled: a side is stated if every one of its items is.
        any_unstated = (1 - (1 - unstated).prod(2)).clamp(1e-5, 1 - 1e-5)
        known = (batch.has_unstated >= 0) & batch.present.any(2)
        item_loss = nn.functional.binary_cross_entropy(
            any_unstated, batch.has_unstated.clamp(min=0), reduction="none"
        )
        return ((verdict_loss + 0.5 * (item_loss * known).sum(1)) * batch.weight).mean()


def tabulate(examples: Sequence[Example], evidence: Sequence[Evidence]) -> Table:
    def tensor(rows: object) -> Tensor:
        return torch.from_numpy(np.array(rows, np.float32))

    def padded(side: Side) -> np.ndarray:
        rows = side.item_features[:MOST_ITEMS]
        return np.pad(rows, ((0, MOST_ITEMS - len(rows)), (0, 0)))

    counts = tensor([[len(each.a.items), len(each.b.items)] for each in evidence])
    return Table(
        tensor([each.shared for each in evidence]),
        tensor([[each.a.features, each.b.features] for each in evidence]),
        tensor([[padded(each.a), padded(each.b)] for each in evidence]),
        torch.arange(MOST_ITEMS) < counts[..., None],
        tensor([[verdict in e.verdicts for verdict in VERDICTS] for e in examples]).bool(),
        tensor([_has_unstated(example) for example in examples]),
        tensor([example.weight for example in examples]),
    )


def _has_unstated(example: Example) -> tuple[int, int]:
    answers = {HAS_UNSTATED.get(verdict, (-1, -1)) for verdict in example.verdicts}
    return answers.pop() if len(answers) == 1 else (-1, -1)


def fit(table: Table, members: int = MEMBERS) -> dict[str, np.ndarray]:
    torch.set_num_threads(1)
    fitted = [_fit_member(table, seed).state_dict() for seed in range(members)]
    return {
        name.replace(".", "_"): np.stack(
            [own[name].T if name.endswith("weight") else own[name][None] for own in fitted]
        )
        for name in fitted[0]
    }


def _fit_member(table: Table, seed: int) -> Member:
    torch.manual_seed(seed)
    member = Member(table)
    optimiser = torch.optim.AdamW(member.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    steps = EPOCHS * -(-len(table.weight) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=steps)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(table.weight)).split(BATCH):
            optimiser.zero_grad()
            member.loss(Table(*(column[rows] for column in table))).backward()
            optimiser.step()
            schedule.step()
    return member
