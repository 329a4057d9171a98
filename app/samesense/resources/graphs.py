"""Turns the encoder's and the judge's weights into 8-bit ONNX graphs, without PyTorch.

A graph reads the subword tokens of a whole batch as one matrix, without padding. Only attention
arranges them in a grid with a row for each input, by the index tables that `runtime.py` builds.
Every step gives the same bits in any batch and on any x86 processor.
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
ENCODER_LAYERS, JUDGE_LAYERS = 6, 12
ZERO_POINT = np.uint8(128)  # the unsigned byte that stands for 0
MARKED_LAYER = 2  # the layer before which the marks' embeddings are added to the tokens'
# With larger weights, sums overflow on processors without VNNI, and their results would differ.
LARGEST_WEIGHT = 64
LOWEST_GELU = np.float32(0.17)  # no value of the function lies further below 0
RUNTIME_OPERATORS = {"MatMulIntegerToFloat", "FusedMatMul", "Gelu", "FastGelu"}
INPUTS = {
    "embeddings": TensorProto.FLOAT,  # (tokens, width)
    "grid": TensorProto.INT64,  # (inputs, length): the token in each cell
    "padding": TensorProto.FLOAT,  # (inputs, length): 0, or far below it in an empty cell
    "cells": TensorProto.INT64,  # (tokens): the cell of each token
}


class Graph:
    """Builds an ONNX graph. A method that adds nodes returns the name of their output."""

    def __init__(self, weights: Weights, heads: int) -> None:
        self.weights, self.heads = weights, heads
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._zero_points = self.node("Expand", ZERO_POINT, self.node("Shape", "cells"))
        self._padding = self.node("Unsqueeze", "padding", [1])
        firsts = self.node("Mul", "grid", [3 * heads])
        slots = np.arange(3 * heads).reshape(3, heads, 1, 1)
        self._to_heads = [self.node("Add", firsts, each) for each in slots]
        offsets = self.node("Mul", self.node("Size", "grid"), np.arange(heads))
        self._from_heads = self.node("Add", self.node("Unsqueeze", "cells", [1]), offsets)

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds one operator. An input is the name of a tensor, or else a constant."""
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

    def parameters(self, name: str) -> tuple[Array, Array]:
        """The weight and the bias of a layer."""
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def quantised_matmul(self, x: str, weight: Array, largest: str | None = None) -> str:
        """Multiplies `x` by the transposed weight in 8 bits.

        Each token is quantised on its own scale, so that its batch cannot change its result.
        `largest` is each token's largest absolute value, where that is already known.
        """
        largest = largest or self.node("ReduceMax", self.node("Abs", x), [1], keepdims=0)
        scale = self.node("Div", largest, np.float32(127))
        rounded = self.node("QuantizeLinear", x, scale, self._zero_points, axis=0)
        steps = np.abs(weight).max(axis=1) / LARGEST_WEIGHT
        integers = np.round(weight / steps[:, None]).astype(np.int8).T
        product = self.node(
            "MatMulIntegerToFloat", rounded, integers, np.float32(1), steps, ZERO_POINT
        )
        return self.node("Mul", product, self.node("Unsqueeze", scale, [1]))

    def by_head(self, x: str, names: list[str]) -> list[str]:
        """The queries, keys and values, each as (heads, inputs, length, a head's width)."""
        weight, bias = map(np.concatenate, zip(*map(self.parameters, names), strict=True))
        together = self.by_slot(self.node("Add", self.quantised_matmul(x, weight), bias))
        return [self.node("Gather", together, slots) for slots in self._to_heads]

    def by_slot(self, x: str) -> str:
        """Reshapes `x` to a row for each head's part of a token."""
        return self.node("Reshape", x, [-1, WIDTH // self.heads])

    def softmax(self, x: str) -> str:
        """A softmax from plain operators. The runtime's own rounds differently by processor."""
        powers = self.node("Exp", self.node("Sub", x, self.node("ReduceMax", x, [-1])))
        return self.node("Div", powers, self.node("ReduceSum", powers, [-1]))

    def rest_of_layer(self, x: str, scores: str, values: str, name: str) -> str:
        """A transformer layer from its attention scores on: attention, then feed-forward."""
        attention = self.softmax(self.node("Add", scores, self._padding))
        mixed = self.by_slot(self.node("MatMul", attention, values))
        mixed = self.node("Reshape", self.node("Gather", mixed, self._from_heads), [-1, WIDTH])
        x = self._add_output(x, mixed, f"{name}.attention.output")
        weight, bias = self.parameters(f"{name}.intermediate.dense")
        wide = self.node("FastGelu", self.quantised_matmul(x, weight), bias)
        largest = self.node("Max", self.node("ReduceMax", wide, [1], keepdims=0), LOWEST_GELU)
        return self._add_output(x, wide, f"{name}.output", largest)

    def _add_output(self, x: str, inner: str, name: str, largest: str | None = None) -> str:
        """Projects `inner`, adds the residual `x`, and normalises."""
        weight, bias = self.parameters(f"{name}.dense")
        change = self.node("Add", self.quantised_matmul(inner, weight, largest), bias)
        norm = self.parameters(f"{name}.LayerNorm")
        return self.node("LayerNormalization", self.node("Add", x, change), *norm, epsilon=EPSILON)

    def save(self, path: Path, output: str, *more_inputs: str) -> None:
        """Writes the graph. It takes `INPUTS`, and `more_inputs` as integers."""
        describe = helper.make_tensor_value_info
        kinds = INPUTS | dict.fromkeys(more_inputs, TensorProto.INT64)
        inputs = [describe(name, kind, None) for name, kind in kinds.items()]
        outputs = [describe(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, path.stem, inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 19), helper.make_opsetid("com.microsoft", 1)]
        save_model(helper.make_model(graph, opset_imports=versions, ir_version=9), path)


def gemm_graph() -> bytes:
    """The content of `weights/gemm.onnx`, which multiplies `x` by the transposed `w`."""
    x, w, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xwy")
    product = helper.make_node("Gemm", ["x", "w"], ["y"], transB=1)
    graph = helper.make_graph([product], "gemm", [x, w], [y])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9)
    return bytes(model.SerializeToString())


def build_encoder(source: Path, target: Path) -> None:
    """Converts all-MiniLM-L6-v2's `model.safetensors` and `tokenizer.json` into `target`."""
    weights = load_file(source / "model.safetensors")
    graph = Graph(weights, heads=12)
    # Every token has segment 0, so that segment's vector can go into the positions.
    positions = weights["embeddings.position_embeddings.weight"]
    positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    columns = graph.node("Mod", "cells", graph.node("Shape", "grid", start=1))
    x = graph.node("Add", "embeddings", graph.node("Gather", positions, columns))
    x = graph.node(
        "LayerNormalization", x, *graph.parameters("embeddings.LayerNorm"), epsilon=1e-12
    )
    for number in range(ENCODER_LAYERS):
        name = f"encoder.layer.{number}"
        queries, keys, values = graph.by_head(
            x, [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        )
        scores = graph.node(
            "FusedMatMul", queries, keys, transB=1, alpha=(WIDTH / graph.heads) ** -0.5
        )
        x = graph.rest_of_layer(x, scores, values, name)
    graph.save(target / GRAPH, x)
    np.save(target / EMBEDDINGS, weights["embeddings.word_embeddings.weight"].astype(np.float16))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)
    build_word_table(target)


def build_judge(source: Path, target: Path, trained: Path) -> None:
    """Converts the pretrained cross-encoder, with our `trained` weights, into `target`.

    The graph's output is the head's outputs, followed by the features that the head reads.
    """
    weights = _with_training(load_file(source / "model.safetensors"), load_file(trained))
    graph = Graph(weights, heads=6)
    table = _normalised(
        weights["encoder.rel_embeddings.weight"], *graph.parameters("encoder.LayerNorm")
    )
    x = "embeddings"
    for number in range(JUDGE_LAYERS):
        if number == MARKED_LAYER:
            x = graph.node("Add", x, graph.node("Gather", weights["marks"], "marks"))
        x = _judge_layer(graph, x, table, f"encoder.layer.{number}")
    first = graph.node("Gather", x, graph.node("Slice", "grid", [0], [1], [1]))
    equal_shares = graph.softmax(graph.node("Unsqueeze", "padding", [1]))
    mean = graph.node("MatMul", equal_shares, graph.node("Gather", x, "grid"))
    # Each row is doubled: the runtime sums a lone row in another order, which changes its bits.
    pooled = graph.node("Expand", graph.node("Concat", first, mean, axis=2), [1, 2, 1])
    features = graph.node("Gelu", _exact_linear(graph, pooled, "pooler"))
    output = graph.node("Concat", _exact_linear(graph, features, "head"), features, axis=2)
    graph.save(
        target / GRAPH, graph.node("Gather", output, np.int64(0), axis=1), "marks", "distances"
    )
    words = weights["embeddings.word_embeddings.weight"]
    np.save(
        target / EMBEDDINGS,
        _normalised(words, *graph.parameters("embeddings.LayerNorm")).astype("f2"),
    )
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


def _with_training(base: Weights, trained: Weights) -> Weights:
    """Merges our weights: a matrix gets its LoRA update, `up @ down`, and the rest is replaced."""
    weights = {name.removeprefix("deberta."): array for name, array in base.items()}
    trained = {name: array.astype(np.float32) for name, array in trained.items()}
    for name in [name.removesuffix(".up") for name in trained if name.endswith(".up")]:
        change = exact_product(trained.pop(f"{name}.up"), trained.pop(f"{name}.down"))
        weights[f"{name}.weight"] = (weights[f"{name}.weight"] + change).astype(np.float32)
    return weights | trained


def _judge_layer(graph: Graph, x: str, table: Array, name: str) -> str:
    """One DeBERTa layer, whose attention also scores each token against relative positions."""
    names = [f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value")]
    queries, keys, values = graph.by_head(x, names)
    scale = (3 * WIDTH / graph.heads) ** -0.5
    inputs, length = graph.node("Shape", "grid", end=1), graph.node("Shape", "grid", start=1)
    before, width = (
        graph.node("Sub", length, [1]),
        graph.node("Sub", graph.node("Mul", length, [2]), [2]),
    )

    def position_scores(tokens: str, projection: str, rows: str) -> str:
        weight, bias = graph.parameters(projection)
        projected = (exact_product(table, weight.T) + bias).astype(np.float32)
        projected = projected.reshape(len(table), graph.heads, -1).transpose(1, 0, 2)
        distances = graph.node("Gather", projected, rows, axis=1)
        in_line = graph.node("Reshape", tokens, [0, -1, WIDTH // graph.heads])
        scores = graph.node("FusedMatMul", in_line, distances, transB=1, alpha=scale)
        flat = graph.node("Reshape", scores, graph.node("Concat", [0], inputs, [-1], axis=0))
        # Reading the table with rows one cell shorter shifts each row by one more position.
        # That turns a column for each distance into a column for each token.
        flat = graph.node("Slice", flat, before, [-1], [2])
        shifted = graph.node("Reshape", flat, graph.node("Concat", [0, 0], length, width, axis=0))
        return graph.node("Slice", shifted, [0], length, [3])

    backwards = graph.node("Slice", "distances", [-1], [-(2**62)], [0], [-1])
    scores = graph.node(
        "Sum",
        graph.node("FusedMatMul", queries, keys, transB=1, alpha=scale),
        position_scores(queries, names[1], backwards),
        graph.node("Transpose", position_scores(keys, names[0], "distances"), perm=[0, 1, 3, 2]),
    )
    return graph.rest_of_layer(x, scores, values, name)


def _exact_linear(graph: Graph, x: str, name: str) -> str:
    """A linear layer that is not quantised."""
    weight, bias = graph.parameters(name)
    return graph.node("Add", graph.node("MatMul", x, weight.T), bias)


def exact_product(left: Array, right: Array) -> Array:
    """A matrix product that has the same bits on every processor.

    BLAS adds in another order on each, and one changed bit can move a score by 0.1. With factors in
    steps of 2**-24, every sum below 32 fits a float64, so the order cannot matter.
    """
    left, right = (np.round(each.astype(np.float64) * 2**24) / 2**24 for each in (left, right))
    return np.asarray(left @ right)


def _normalised(rows: Array, weight: Array, bias: Array) -> Array:
    """Layer normalisation, done ahead of time in NumPy."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    scaled: Array = centred / np.sqrt(centred.var(axis=1, keepdims=True) + EPSILON) * weight + bias
    return scaled
