"""The training loop. It saves checkpoints, and resumes from the last one."""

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

from samesense.judge.inputs import InputBuilder, ModelInput
from samesense.judge.outputs import MIDDLE_SCORE, OUTPUTS, VERDICTS

Batch = list[tuple[Example, ModelInput]]

TOKENS_PER_BATCH, MOST_PER_BATCH, LONGEST_PAIR = 1_100, 48, 400
USUAL_BATCH = 32  # each pair counts alike, however many share its batch
SHORTER_FIRST = 0.7  # the share of pairs in the order that `hybrid` uses; `hybrid-nli` reads both
LEARNING_RATES = {"down": 7e-4, "up": 7e-4, "marks": 2e-3, "other": 2e-4}
SAVE_EVERY = 100  # steps


def batches(examples: list[Example], builder: InputBuilder, seed: int) -> list[Batch]:
    """The examples in shuffled batches of similar length, so that little is padding."""
    rng = Random(seed)
    built = []
    for example in examples:
        is_shorter_first = len(example.a) <= len(example.b)
        wants_shorter_first = rng.random() < SHORTER_FIRST
        if example.answer is None and is_shorter_first != wants_shorter_first:
            example = example.mirrored()
        built.append((example, builder.build(example.a, example.b, example.question)))
    rng.shuffle(built)
    found: list[Batch] = [[]]
    for pair in sorted(built, key=lambda pair: len(pair[1].ids)):
        if (length := len(pair[1].ids)) > LONGEST_PAIR:
            break
        if len(found[-1]) >= min(MOST_PER_BATCH, TOKENS_PER_BATCH / length):
            found.append([])
        found[-1].append(pair)
    rng.shuffle(found)
    return found


def loss(network: Network, batch: Batch) -> Tensor:
    """The weighted loss of a batch, summed over the verdicts, the two logits and the score."""
    examples, inputs = zip(*batch, strict=True)
    ids = pad_sequence([torch.tensor(each.ids) for each in inputs], batch_first=True)
    marks = pad_sequence([torch.tensor(each.marks) for each in inputs], batch_first=True)
    outputs = network(ids, marks)
    duplicate, answer, score = (outputs[:, OUTPUTS.index(name)] for name in OUTPUTS[-3:])
    possible = torch.tensor([[name in each.verdicts for name in VERDICTS] for each in examples])
    log_probabilities = outputs[:, : len(VERDICTS)].log_softmax(1)
    total = -log_probabilities.masked_fill(~possible, -1e4).logsumexp(1)
    total = total + _yes_or_no(duplicate, [(each.duplicate, 1.0) for each in examples])
    total = total + _yes_or_no(answer, [_answer_label(each) for each in examples])
    low, high = torch.tensor([each.score for each in examples]).T
    score = MIDDLE_SCORE + score
    # A range that reaches an end of the scale is open on that side.
    miss = F.relu(low - score) * (low > 0) + F.relu(score - high) * (high < 5)
    # People's own scores count in full, and the ranges that other labels imply count less.
    total = total + torch.where(low == high, (score - low) ** 2, 0.25 * miss**2)
    return total @ torch.tensor([each.weight for each in examples]) / USUAL_BATCH


def _answer_label(example: Example) -> tuple[float | None, float]:
    """The target and the weight of the output `answer`. Without a label, the verdicts decide."""
    if example.answer is not None or example.verdicts == ANY:
        return example.answer, 1.5
    if example.verdicts <= A_COVERS_B:
        return 1.0, 0.3
    if example.verdicts & A_COVERS_B:
        return None, 0.3
    return 0.0, 0.3


def _yes_or_no(logits: Tensor, labels: list[tuple[float | None, float]]) -> Tensor:
    """The weighted binary cross-entropy. A label of None adds nothing."""
    targets = torch.tensor([label or 0.0 for label, _ in labels])
    weights = torch.tensor([0.0 if label is None else weight for label, weight in labels])
    return F.binary_cross_entropy_with_logits(logits, targets, weights, reduction="none")


class Fitting:
    """Trains the network on several cores, each of which takes whole batches.

    A busy core then holds up no other, as it would within one matrix product. The order of the
    steps is not fixed, so two runs give nearly, not exactly, the same weights.
    """

    def __init__(self, network: Network, checkpoint: Path) -> None:
        self.network, self._checkpoint = network, checkpoint
        trained = {
            name: parameter
            for name, parameter in network.named_parameters()
            if parameter.requires_grad
        }
        self._parameters = list(trained.values())
        self._rates = [
            LEARNING_RATES.get(name.rpartition(".")[2], LEARNING_RATES["other"]) for name in trained
        ]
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

    def run_stage(self, plan: list[Batch], schedule: Callable[[float], float], cores: int) -> None:
        """Trains on the batches. `schedule` maps the share done to the learning rate's factor."""
        torch.set_num_threads(1)

        def learn(batch: Batch) -> None:
            value = loss(self.network, batch)
            gradients = torch.autograd.grad(value, self._parameters)
            with self._lock:
                self._apply(gradients, schedule(self._step / len(plan)))
                self._losses.append(value.item())
                if self._step % SAVE_EVERY == 0:
                    mean = sum(self._losses[-SAVE_EVERY:]) / len(self._losses[-SAVE_EVERY:])
                    print(f"{time.strftime('%X')} step {self._step} of {len(plan)}: {mean:.3f}")
                    self._save()

        with ThreadPoolExecutor(cores) as pool:
            list(pool.map(learn, plan[self._step :]))
        self.stage, self._step = self.stage + 1, 0
        self._save()

    def _apply(self, gradients: tuple[Tensor, ...], factor: float) -> None:
        groups = self._optimiser.param_groups
        for group, gradient, rate in zip(groups, gradients, self._rates, strict=True):
            group["params"][0].grad, group["lr"] = gradient, rate * factor
        torch.nn.utils.clip_grad_norm_(self._views, 2.0)
        self._optimiser.step()
        self._step += 1

    def _save(self) -> None:
        partial = self._checkpoint.with_suffix(".partial")
        state = {"network": self.network.state_dict(), "optimiser": self._optimiser.state_dict()}
        torch.save(state | {"stage": self.stage, "step": self._step}, partial)
        partial.replace(self._checkpoint)
