"""The judge in PyTorch: a frozen DeBERTa, low-rank changes to its layers, and new outputs.

It is written out here, because the reference implementation multiplies out all 512 relative
positions and a gradient for every weight, which doubles the time of a step on a CPU.
"""

import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from samesense.judge.inputs import MARKS
from samesense.judge.outputs import OUTPUTS
from samesense.resources.graphs import EPSILON, MARKED_LAYER, WIDTH
from samesense.resources.runtime import position_rows

HEADS, LAYERS = 6, 12
RANK = 32


class LowRankProduct(torch.autograd.Function):
    """x (W + up down)^T + bias, with one large product in each direction."""

    @staticmethod
    def forward(ctx, x, merged, bias, down, up):
        """The product with the merged matrix."""
        ctx.save_for_backward(x, merged, down, up)
        return F.linear(x, merged, bias)

    @staticmethod
    def backward(ctx, gradient):
        """The gradients of the input, the bias and the two low-rank factors."""
        x, merged, down, up = ctx.saved_tensors
        flat_gradient, rows = gradient.reshape(-1, gradient.shape[-1]), x.reshape(-1, x.shape[-1])
        return (
            (flat_gradient @ merged).view_as(x),
            None,
            flat_gradient.sum(0),
            (flat_gradient @ up).T @ rows,
            flat_gradient.T @ (rows @ down.T),
        )


class Linear(nn.Module):
    """A frozen matrix of the base, with a trained low-rank change and a trained bias."""

    def __init__(self, base: dict[str, Tensor], name: str) -> None:
        super().__init__()
        self.base = base[f"{name}.weight"]
        outputs, inputs = self.base.shape
        self.bias = nn.Parameter(base[f"{name}.bias"].clone())
        self.down = nn.Parameter(torch.randn(RANK, inputs) / math.sqrt(3 * inputs))
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: Tensor) -> Tensor:
        """Applies the matrix with its change."""
        merged = torch.addmm(self.base, self.up.detach(), self.down.detach())
        return LowRankProduct.apply(x, merged, self.bias, self.down, self.up)


def _norm(base: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, EPSILON)
    norm.load_state_dict({part: base[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm


def _by_distance(scores: Tensor) -> Tensor:
    """From a column for each of the 2n - 1 distances to a column for each of the n tokens."""
    *batch, n, width = scores.shape
    flat = scores.reshape(*batch, n * width)[..., n - 1 : n - 1 + n * (width - 1)]
    return flat.reshape(*batch, n, width - 1)[..., :n]


class Layer(nn.Module):
    """One DeBERTa layer: attention over content and relative positions, then a feed-forward."""

    # Our names for the base's parts.
    LINEAR = (
        ("query", "attention.self.query_proj"),
        ("key", "attention.self.key_proj"),
        ("value", "attention.self.value_proj"),
        ("mix", "attention.output.dense"),
        ("widen", "intermediate.dense"),
        ("narrow", "output.dense"),
    )
    NORMS = (("mix_norm", "attention.output.LayerNorm"), ("narrow_norm", "output.LayerNorm"))

    def __init__(self, base: dict[str, Tensor], name: str) -> None:
        super().__init__()
        for own, part in self.LINEAR:
            self.add_module(own, Linear(base, f"{name}.{part}"))
        for own, part in self.NORMS:
            self.add_module(own, _norm(base, f"{name}.{part}"))

    def forward(self, x: Tensor, positions: Tensor, padding: Tensor) -> Tensor:
        """The new hidden states. `positions` has a row for each distance from 1 - n to n - 1."""
        batch, n, _ = x.shape
        rows = torch.cat([x.reshape(-1, WIDTH), positions])
        sizes = [batch * n, len(positions)]
        q, position_q = (self.query(rows) / math.sqrt(3 * WIDTH / HEADS)).split(sizes)
        k, position_k = self.key(rows).split(sizes)
        q, k, v = (
            each.view(batch, n, HEADS, -1).permute(2, 0, 1, 3).contiguous()
            for each in (q, k, self.value(x))
        )

        def against(tokens: Tensor, distances: Tensor) -> Tensor:
            distances = distances.view(len(positions), HEADS, -1).permute(1, 2, 0)
            return _by_distance((tokens.flatten(1, 2) @ distances).view(HEADS, batch, n, -1))

        scores = q @ k.mT + against(q, position_k.flip(0)) + against(k, position_q).mT + padding
        mixed = (scores.softmax(-1) @ v).permute(1, 2, 0, 3).reshape(batch, n, WIDTH)
        x = self.mix_norm(x + self.mix(mixed))
        return self.narrow_norm(x + self.narrow(F.gelu(self.widen(x))))


class Network(nn.Module):
    """The whole judge, from token ids and marks to its outputs."""

    def __init__(self, base_folder: Path) -> None:
        super().__init__()
        stored = load_file(base_folder / "model.safetensors")
        self.base = base = {name.removeprefix("deberta."): array for name, array in stored.items()}
        self.layers = nn.ModuleList(Layer(base, f"encoder.layer.{i}") for i in range(LAYERS))
        self.layers[:MARKED_LAYER].requires_grad_(False)  # so no gradient passes through them
        self.marks = nn.Parameter(torch.zeros(MARKS, WIDTH))
        # The base's pooler and its three outputs are the starting point of ours.
        self.pooler = nn.Linear(2 * WIDTH, WIDTH)
        self.head = nn.Linear(WIDTH, len(OUTPUTS))
        with torch.no_grad():
            self.pooler.weight.copy_(F.pad(base["pooler.dense.weight"], (0, WIDTH)))
            self.pooler.bias.copy_(base["pooler.dense.bias"])
            start = torch.tensor([STARTING_MIX[name] for name in OUTPUTS])
            self.head.weight.copy_(start @ base["classifier.weight"])
            self.head.bias.copy_(start @ base["classifier.bias"])

    def forward(self, ids: Tensor, marks: Tensor) -> Tensor:
        """A row of outputs for each padded input, in the order of `OUTPUTS`."""
        present = ids > 0
        padding = torch.where(present, 0.0, -1e4)[None, :, None, :]
        x = self._normalised(self.base["embeddings.word_embeddings.weight"][ids], "embeddings")
        rows = torch.from_numpy(position_rows(ids.shape[1]))
        positions = self._normalised(self.base["encoder.rel_embeddings.weight"][rows], "encoder")
        for number, layer in enumerate(self.layers):
            if number == MARKED_LAYER:
                x = x + F.embedding(marks, self.marks)
            x = layer(x, positions, padding)
        mean = (x * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        return self.head(F.gelu(self.pooler(torch.cat([x[:, 0], mean], 1))))

    def trained(self) -> dict[str, Tensor]:
        """The trained weights, under the base's names and in half precision."""
        parts = dict((*Layer.LINEAR, *Layer.NORMS))
        found = {}
        for name, parameter in self.named_parameters():
            if name.startswith("layers."):
                _, number, part, kind = name.split(".")
                name = f"encoder.layer.{number}.{parts[part]}.{kind}"
            if parameter.requires_grad:
                found[name] = parameter.detach().half()
        return found

    def _normalised(self, x: Tensor, part: str) -> Tensor:
        weight, bias = (self.base[f"{part}.LayerNorm.{name}"] for name in ("weight", "bias"))
        return F.layer_norm(x, (WIDTH,), weight, bias, EPSILON)


# Each output starts as a mix of the base's contradiction, entailment and neutral.
STARTING_MIX = {
    "equivalent": (0.0, 0.5, 0.0),
    "a_says_more": (0.0, 0.45, 0.0),
    "b_says_more": (0.0, 0.0, 0.5),
    "conflict": (0.5, 0.0, 0.0),
    "related": (0.25, 0.0, 0.25),
    "unrelated": (0.25, 0.0, 0.1),
    "duplicate": (-0.25, 0.25, 0.0),
    "answer": (-0.15, 0.25, -0.1),
    "score": (-0.1, 0.1, 0.0),
}
