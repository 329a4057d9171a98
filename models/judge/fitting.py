"""One pass over a stage's pairs. It saves as it goes, and goes on from where it was stopped."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import torch
from models.judge.example import A_COVERS_B, ANY, Example
from models.judge.network import Network
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from samesense.judge.inputs import Input, InputBuilder
from samesense.judge.outputs import OUTPUTS, VERDICTS

Batch = list[tuple[Example, Input]]

PIECES_PER_BATCH, MOST_PER_BATCH, LONGEST_PAIR = 1_100, 48, 400
USUAL_BATCH = 32  # each pair counts alike, however many share its batch
SHORTER_FIRST = 0.7  # the order that `hybrid` uses; `hybrid-nli` reads both
RATES = {"down": 7e-4, "up": 7e-4, "marks": 2e-3, "other": 2e-4}
SAVE_EVERY = 100  # steps


def batches(examples: list[Example], builder: InputBuilder, seed: int) -> list[Batch]:
    """Pairs of like length stand together, so that little is padding."""
    chance = Random(seed)
    built = []
    for example in examples:
        is_turned = (len(example.a) <= len(example.b)) != (chance.random() < SHORTER_FIRST)
        if example.answer is None and is_turned:
            example = example.mirrored()
        built.append((example, builder.build(example.a, example.b, example.question)))
    chance.shuffle(built)
    found: list[Batch] = [[]]
    for pair in sorted(built, key=lambda pair: len(pair[1].ids)):
        if (length := len(pair[1].ids)) > LONGEST_PAIR:
            break
        if len(found[-1]) >= min(MOST_PER_BATCH, PIECES_PER_BATCH / length):
            found.append([])
        found[-1].append(pair)
    chance.shuffle(found)
    return found


def loss(network: Network, batch: Batch) -> Tensor:
    examples, inputs = zip(*batch, strict=True)
    ids, marks = (
        pad_sequence([torch.tensor(each[part]) for each in inputs], batch_first=True)
        for part in (0, 1)
    )
    outputs = network(ids, marks)
    duplicate, answer, score = (outputs[:, OUTPUTS.index(name)] for name in OUTPUTS[-3:])
    possible = torch.tensor([[name in e.verdicts for name in VERDICTS] for e in examples])
    chances = outputs[:, : len(VERDICTS)].log_softmax(1)
    total = -chances.masked_fill(~possible, -1e4).logsumexp(1)
    total = total + _yes_or_no(duplicate, [(e.duplicate, 1.0) for e in examples])
    total = total + _yes_or_no(answer, [_answer_label(e) for e in examples])
    low, high = torch.tensor([e.score for e in examples]).T
    score = 2.5 + score
    miss = F.relu(low - score) * (low > 0) + F.relu(score - high) * (high < 5)
    # People's own scores count in full, and the ranges that other labels imply count less.
    total = total + torch.where(low == high, (score - low) ** 2, 0.25 * miss**2)
    return total @ torch.tensor([e.weight for e in examples]) / USUAL_BATCH


def _answer_label(example: Example) -> tuple[float | None, float]:
    """Without a label of its own, a text that covers the other is a right answer."""
    if example.answer is not None or example.verdicts == ANY:
        return example.answer, 1.5
    if example.verdicts <= A_COVERS_B:
        return 1.0, 0.3
    return None if example.verdicts & A_COVERS_B else 0.0, 0.3


def _yes_or_no(logits: Tensor, labels: list[tuple[float | None, float]]) -> Tensor:
    targets = torch.tensor([label or 0.0 for label, _ in labels])
    weights = torch.tensor([weight * (label is not None) for label, weight in labels])
    return F.binary_cross_entropy_with_logits(logits, targets, weights, reduction="none")


class Fitting:
    """Each core takes its own batches and applies them when it is done.

    Unlike threads inside one product, a busy core then holds up no other. The order of the steps
    is left to chance, so two runs give nearly, not exactly, the same weights.
    """

    def __init__(self, network: Network, checkpoint: Path) -> None:
        self.network, self._checkpoint = network, checkpoint
        trained = {n: p for n, p in network.named_parameters() if p.requires_grad}
        self._parameters = list(trained.values())
        self._rates = [RATES.get(name.rpartition(".")[2], RATES["other"]) for name in trained]
        # Views of the weights, so that a step does not void the other core's half-done batch.
        self._views = [parameter.data for parameter in self._parameters]
        self._optimiser = torch.optim.AdamW(
            [{"params": [view]} for view in self._views], betas=(0.9, 0.98), weight_decay=0.01
        )
        self._lock = threading.Lock()
        self.stage = self._step = 0
        self._losses: list[float] = []
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True)
            network.load_state_dict(saved["network"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self.stage, self._step = saved["stage"], saved["step"]

    def run_stage(self, plan: list[Batch], pace: Callable[[float], float], cores: int) -> None:
        """`pace` gives the share of the learning rate from the share of the stage that is done."""
        torch.set_num_threads(1)

        def learn(batch: Batch) -> None:
            value = loss(self.network, batch)
            gradients = torch.autograd.grad(value, self._parameters)
            with self._lock:
                self._apply(gradients, pace(self._step / len(plan)))
                self._losses.append(value.item())
                if self._step % SAVE_EVERY == 0:
                    mean = sum(self._losses[-SAVE_EVERY:]) / len(self._losses[-SAVE_EVERY:])
                    print(f"{time.strftime('%X')} step {self._step} of {len(plan)}: {mean:.3f}")
                    self._save()

        with ThreadPoolExecutor(cores) as pool:
            list(pool.map(learn, plan[self._step :]))
        self.stage, self._step = self.stage + 1, 0
        self._save()

    def _apply(self, gradients: tuple[Tensor, ...], pace: float) -> None:
        groups = self._optimiser.param_groups
        for group, gradient, rate in zip(groups, gradients, self._rates, strict=True):
            group["params"][0].grad, group["lr"] = gradient, rate * pace
        torch.nn.utils.clip_grad_norm_(self._views, 2.0)
        self._optimiser.step()
        self._step += 1

    def _save(self) -> None:
        partial = self._checkpoint.with_suffix(".partial")
        state = {"network": self.network.state_dict(), "optimiser": self._optimiser.state_dict()}
        torch.save(state | {"stage": self.stage, "step": self._step}, partial)
        partial.replace(self._checkpoint)
