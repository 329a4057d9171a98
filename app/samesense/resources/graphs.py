"""Turns the encoder's and the judge's weights into 8-bit ONNX graphs, without PyTorch.

A graph reads the pieces of a whole batch as one matrix, without padding. Only attention sets them
out as a grid, with a row for each input: `runtime.py` builds the tables that lead there and back.
"""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper, save_model
from safetensors.numpy import load_file

from samesense.resources.encoder import build_word_table
from samesense.resources.runtime import EMBEDDINGS, GRAPH, TOKENIZER

Array = NDArray[Any]
Weights = dict[str, Array]

WIDTH = 384
EPSILON = 1e-7
MARKED_LAYER = 2  # where the judge's marks join its pieces
# With larger weights, sums overflow on processors without VNNI, and their results would differ.
LARGEST_WEIGHT = 64
LOWEST_GELU = np.float32(0.17)  # no value of the function lies further below 0
RUNTIME_OPERATORS = {"MatMulIntegerToFloat", "FusedMatMul", "Gelu", "FastGelu"}
INPUTS = {
    "embeddings": TensorProto.FLOAT,  # (pieces, width)
    "grid": TensorProto.INT64,  # (inputs, length): the piece in each cell
    "padding": TensorProto.FLOAT,  # (inputs, length): 0, or far below it in an empty cell
    "cells": TensorProto.INT64,  # (pieces): the cell of each piece
}


class Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: Weights, heads: int) -> None:
        self.weights, self.heads = weights, heads
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._middles = self.node("Expand", np.uint8(128), self.node("Shape", "cells"))
        self._padding = self.node("Unsqueeze", "padding", [1])
        firsts = self.node("Mul", "grid", [3 * heads])
        slots = np.arange(3 * heads).reshape(3, heads, 1, 1)
        self._to_heads = [self.node("Add", firsts, each) for each in slots]
        offsets = self.node("Mul", self.node("Size", "grid"), np.arange(heads))
        self._from_heads = self.node("Add", self.node("Unsqueeze", "cells", [1]), offsets)

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain = "com.microsoft" if operator in RUNTIME_OPERATORS else ""
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, np.int64 if isinstance(value, list) else None)
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def part(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def product(self, x: str, weight: Array, largest: str | None = None) -> str:
        """Each piece is rounded on its own scale, so that its batch cannot change its result."""
        largest = largest or self.node("ReduceMax", self.node("Abs", x), [1], keepdims=0)
        scale = self.node("Div", largest, np.float32(127))
        rounded = self.node("QuantizeLinear", x, scale, self._middles, axis=0)
        steps = np.abs(weight).max(axis=1) / LARGEST_WEIGHT
        whole = np.round(weight / steps[:, None]).astype(np.int8).T
        product = self.node(
            "MatMulIntegerToFloat", rounded, whole, np.float32(1), steps, np.uint8(128)
        )
        return self.node("Mul", product, self.node("Unsqueeze", scale, [1]))

    def by_head(self, x: str, names: list[str]) -> list[str]:
        """The queries, keys and values, each as (heads, inputs, length, a head's width)."""
        weight, bias = map(np.concatenate, zip(*map(self.part, names), strict=True))
        together = self.by_slot(self.node("Add", self.product(x, weight), bias))
        return [self.node("Gather", together, slots) for slots in self._to_heads]

    def by_slot(self, x: str) -> str:
        return self.node("Reshape", x, [-1, WIDTH // self.heads])

    def softmax(self, x: str) -> str:
        """The runtime's own adds in another order on each processor, which rounding amplifies."""
        powers = self.node("Exp", self.node("Sub", x, self.node("ReduceMax", x, [-1])))
        return self.node("Div", powers, self.node("ReduceSum", powers, [-1]))

    def rest_of_layer(self, x: str, scores: str, values: str, name: str) -> str:
        shares = self.softmax(self.node("Add", scores, self._padding))
        mixed = self.by_slot(self.node("MatMul", shares, values))
        mixed = self.node("Reshape", self.node("Gather", mixed, self._from_heads), [-1, WIDTH])
        x = self._add_output(x, mixed, f"{name}.attention.output")
        weight, bias = self.part(f"{name}.intermediate.dense")
        wide = self.node("FastGelu", self.product(x, weight), bias)
        largest = self.node("Max", self.node("ReduceMax", wide, [1], keepdims=0), LOWEST_GELU)
        return self._add_output(x, wide, f"{name}.output", largest)

    def _add_output(self, x: str, inner: str, name: str, largest: str | None = None) -> str:
        weight, bias = self.part(f"{name}.dense")
        change = self.node("Add", self.product(inner, weight, largest), bias)
        norm = self.part(f"{name}.LayerNorm")
        return self.node("LayerNormalization", self.node("Add", x, change), *norm, epsilon=EPSILON)

    def save(self, path: Path, output: str, *more_inputs: str) -> None:
        describe = helper.make_tensor_value_info
        kinds = INPUTS | dict.fromkeys(more_inputs, TensorProto.INT64)
        inputs = [describe(name, kind, None) for name, kind in kinds.items()]
        outputs = [describe(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, path.stem, inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 19), helper.make_opsetid("com.microsoft", 1)]
        save_model(helper.make_model(graph, opset_imports=versions, ir_version=9), path)


def build_encoder(source: Path, target: Path) -> None:
    """From all-MiniLM-L6-v2's `model.safetensors` and `tokenizer.json`."""
    weights = load_file(source / "model.safetensors")
    g = Graph(weights, heads=12)
    # Every piece has segment 0, so that segment's vector can go into the positions.
    positions = weights["embeddings.position_embeddings.weight"]
    positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    columns = g.node("Mod", "cells", g.node("Shape", "grid", start=1))
    x = g.node("Add", "embeddings", g.node("Gather", positions, columns))
    x = g.node("LayerNormalization", x, *g.part("embeddings.LayerNorm"), epsilon=1e-12)
    for number in range(6):
        name = f"encoder.layer.{number}"
        q, k, v = g.by_head(x, [f"{name}.attention.self.{n}" for n in ("query", "key", "value")])
        scores = g.node("FusedMatMul", q, k, transB=1, alpha=(WIDTH / g.heads) ** -0.5)
        x = g.rest_of_layer(x, scores, v, name)
    g.save(target / GRAPH, x)
    np.save(target / EMBEDDINGS, weights["embeddings.word_embeddings.weight"].astype(np.float16))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)
    build_word_table(target)


def build_judge(source: Path, target: Path, trained: Path) -> None:
    """From the base's files and what we trained. The output is the outputs, then the features."""
    weights = _with_training(load_file(source / "model.safetensors"), load_file(trained))
    g = Graph(weights, heads=6)
    table = _normalised(weights["encoder.rel_embeddings.weight"], *g.part("encoder.LayerNorm"))
    x = "embeddings"
    for number in range(12):
        if number == MARKED_LAYER:
            x = g.node("Add", x, g.node("Gather", weights["marks"], "marks"))
        x = _judge_layer(g, x, table, f"encoder.layer.{number}")
    first = g.node("Gather", x, g.node("Slice", "grid", [0], [1], [1]))
    shares = g.softmax(g.node("Unsqueeze", "padding", [1]))
    mean = g.node("MatMul", shares, g.node("Gather", x, "grid"))
    # Each row goes in twice, because a lone row is multiplied in another order than a batch.
    pooled = g.node("Expand", g.node("Concat", first, mean, axis=2), [1, 2, 1])
    features = g.node("Gelu", _exact_linear(g, pooled, "pooler"))
    output = g.node("Concat", _exact_linear(g, features, "head"), features, axis=2)
    g.save(target / GRAPH, g.node("Gather", output, np.int64(0), axis=1), "marks", "distances")
    words = weights["embeddings.word_embeddings.weight"]
    np.save(target / EMBEDDINGS, _normalised(words, *g.part("embeddings.LayerNorm")).astype("f2"))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


def _with_training(base: Weights, trained: Weights) -> Weights:
    """A matrix changes by `up` times `down`. All else that was trained replaces the base's."""
    weights = {name.removeprefix("deberta."): array for name, array in base.items()}
    trained = {name: array.astype(np.float32) for name, array in trained.items()}
    for name in [name.removesuffix(".up") for name in trained if name.endswith(".up")]:
        change = exact_product(trained.pop(f"{name}.up"), trained.pop(f"{name}.down"))
        weights[f"{name}.weight"] = (weights[f"{name}.weight"] + change).astype(np.float32)
    return weights | trained


def _judge_layer(g: Graph, x: str, table: Array, name: str) -> str:
    """DeBERTa's attention: piece to piece, piece to distance, and distance to piece."""
    names = [f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value")]
    q, k, v = g.by_head(x, names)
    scale = (3 * WIDTH / g.heads) ** -0.5
    inputs, length = g.node("Shape", "grid", end=1), g.node("Shape", "grid", start=1)
    before, width = g.node("Sub", length, [1]), g.node("Sub", g.node("Mul", length, [2]), [2])

    def against(pieces: str, projection: str, rows: str) -> str:
        weight, bias = g.part(projection)
        projected = (exact_product(table, weight.T) + bias).astype(np.float32)
        projected = projected.reshape(len(table), g.heads, -1).transpose(1, 0, 2)
        distances = g.node("Gather", projected, rows, axis=1)
        in_line = g.node("Reshape", pieces, [0, -1, WIDTH // g.heads])
        scores = g.node("FusedMatMul", in_line, distances, transB=1, alpha=scale)
        flat = g.node("Reshape", scores, g.node("Concat", [0], inputs, [-1], axis=0))
        # Read one column shorter, each row starts one distance later: a column for each piece.
        flat = g.node("Slice", flat, before, [-1], [2])
        shifted = g.node("Reshape", flat, g.node("Concat", [0, 0], length, width, axis=0))
        return g.node("Slice", shifted, [0], length, [3])

    backwards = g.node("Slice", "distances", [-1], [-(2**62)], [0], [-1])
    scores = g.node(
        "Sum",
        g.node("FusedMatMul", q, k, transB=1, alpha=scale),
        against(q, names[1], backwards),
        g.node("Transpose", against(k, names[0], "distances"), perm=[0, 1, 3, 2]),
    )
    return g.rest_of_layer(x, scores, v, name)


def _exact_linear(g: Graph, x: str, name: str) -> str:
    weight, bias = g.part(name)
    return g.node("Add", g.node("MatMul", x, weight.T), bias)


def exact_product(left: Array, right: Array) -> Array:
    """BLAS adds in another order on each processor, and one changed bit can move a score by 0.1.

    With factors in steps of 2**-24, every sum below 32 fits a float64, so the order cannot matter.
    """
    left, right = (np.round(each.astype(np.float64) * 2**24) / 2**24 for each in (left, right))
    return np.asarray(left @ right)


def _normalised(rows: Array, weight: Array, bias: Array) -> Array:
    centred = rows - rows.mean(axis=1, keepdims=True)
    scaled: Array = centred / np.sqrt(centred.var(axis=1, keepdims=True) + EPSILON) * weight + bias
    return scaled
