"""Runs a transformer on ONNX Runtime, from the graph that `graphs.py` builds."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from more_itertools import chunked
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from samesense.core.context import HelperThreads, checkpoint

Vectors = NDArray[np.float32]
Batch = tuple[int, list[int]]  # the length of its grid, and the indexes of its inputs

GRAPH, EMBEDDINGS, TOKENIZER = "graph.onnx", "embeddings.npy", "tokenizer.json"
TOKENS_PER_CALL = 256
LENGTH_STEP = 8  # an input is padded to a multiple of this
MASKED = np.float32(-1e4)  # added to the attention scores of padding
# DeBERTa tells distances apart up to 128 tokens, and ever more roughly up to 511.
EXACT_DISTANCES, FARTHEST = 128, 511


class Transformer:
    """The encoder or the cross-encoder, with its tokenizer."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._graph, self._threads = folder / GRAPH, threads
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")  # most rows are never read
        self._open()
        self.tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()

    def _open(self) -> None:
        self._session = open_session(self._graph, self._threads)
        self._process = os.getpid()

    def ids(self, text: str) -> list[int]:
        """The ids of the text's subword tokens."""
        return token_ids_of(self.tokenizer, text)

    def run(self, ids: Sequence[list[int]], marks: Sequence[list[int]] = ()) -> list[Vectors]:
        """The output for each list of token ids, which is the same in any batch.

        The encoder gives a row for each token. The cross-encoder gives one row for the whole input,
        and takes `marks`: for each token, a number that selects an extra embedding.
        """
        if self._threads > 1 and self._process != os.getpid():
            # A fork leaves the session's threads behind, and closing it would wait for them.
            _forked_sessions.append(self._session)
            self._open()
        batches, run = list(_batches(ids)), partial(self._run_batch, ids, marks)
        if self._threads > 1 and len(batches) > 1:
            # Most steps of a graph are too small to share, so whole batches run side by side.
            with HelperThreads(self._threads, "model") as helpers:
                results = helpers.map(run, batches)
        else:
            results = map(run, batches)
        outputs = {index: rows for result in results for index, rows in result}
        return [outputs[index] for index in range(len(ids))]

    def _run_batch(
        self, ids: Sequence[list[int]], marks: Sequence[list[int]], batch: Batch
    ) -> Iterable[tuple[int, Vectors]]:
        checkpoint()
        length, indexes = batch
        sizes = [len(ids[i]) for i in indexes]
        feed = _layout(sizes, length)
        token_ids = [token_id for i in indexes for token_id in ids[i]]
        feed["embeddings"] = self._embeddings[token_ids].astype(np.float32)
        if marks:
            feed["marks"] = np.array([mark for i in indexes for mark in marks[i]], np.int64)
            feed["distances"] = position_rows(length)
        [rows] = self._session.run(None, feed)
        outputs = rows if marks else np.split(rows, np.cumsum(sizes)[:-1])
        return zip(indexes, outputs, strict=True)


_forked_sessions: list[onnxruntime.InferenceSession] = []


def open_session(graph: Path, threads: int) -> onnxruntime.InferenceSession:
    """Loads a graph to run on the CPU."""
    # For a program that imported ONNX Runtime before samesense could set its variable.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would keep a plan for every length
    options.log_severity_level = 4  # its errors reach us as exceptions
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        graph,
        options,
        ["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # it is slower than the two steps apart
    )


def token_ids_of(tokenizer: CompiledTokenizer, text: str) -> list[int]:
    """The ids of all the text's subword tokens, without padding, truncation or markers."""
    return tokenizer.encode(
        text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
    ).ids


def position_rows(length: int) -> NDArray[np.int64]:
    """DeBERTa's embedding row for each distance, from -(length - 1) to length - 1."""
    distance = np.arange(1 - length, length)
    growth = np.log(np.maximum(abs(distance) / EXACT_DISTANCES, 1))
    far_buckets = EXACT_DISTANCES - 1
    far = EXACT_DISTANCES + np.ceil(growth / np.log(FARTHEST / EXACT_DISTANCES) * far_buckets)
    bucket = np.where(abs(distance) <= EXACT_DISTANCES, distance, np.sign(distance) * far)
    return np.array(np.clip(bucket + 2 * EXACT_DISTANCES, 0, FARTHEST), np.int64)


def _batches(inputs: Sequence[list[int]]) -> Iterator[Batch]:
    """Groups the inputs by their own padded length, so that a batch never changes an output."""
    by_length = defaultdict(list)
    for index, ids in enumerate(inputs):
        by_length[math.ceil(len(ids) / LENGTH_STEP) * LENGTH_STEP].append(index)
    for length, indexes in by_length.items():
        for batch in chunked(indexes, max(1, TOKENS_PER_CALL // length)):
            yield length, batch


def _layout(sizes: list[int], length: int) -> dict[str, NDArray[Any]]:
    """The graph's inputs that arrange the tokens in a grid, with a row for each input.

    An empty cell repeats the token before it, and the padding hides it.
    """
    is_filled = np.arange(length) < np.array(sizes)[:, None]
    return {
        "grid": is_filled.cumsum(dtype=np.int64).reshape(is_filled.shape) - 1,
        "padding": np.where(is_filled, np.float32(0), MASKED),
        "cells": np.flatnonzero(is_filled),
    }
