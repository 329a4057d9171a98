"""Runs a converted transformer on ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from samesense.core.context import HelperThreads, checkpoint

Vectors = NDArray[np.float32]
Batch = tuple[int, list[int]]  # the length of its grid, and the places of its inputs

GRAPH, EMBEDDINGS, TOKENIZER = "graph.onnx", "embeddings.npy", "tokenizer.json"
PIECES_PER_CALL, LENGTH_STEP = 256, 8
# DeBERTa tells distances apart up to 128 pieces, and ever more roughly up to 511.
EXACT_DISTANCES, FARTHEST = 128, 511


class Transformer:
    def __init__(self, folder: Path, threads: int) -> None:
        self._graph, self._threads = folder / GRAPH, threads
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")  # most rows are never read
        self._open()
        self.tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()

    def _open(self) -> None:
        # For a program that imported ONNX Runtime before samesense could set its variable.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.enable_mem_pattern = False  # it would keep a plan for every length
        options.log_severity_level = 4  # its errors reach us as exceptions
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            self._graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # it is slower than the two steps apart
        )
        self._process = os.getpid()

    def ids(self, text: str) -> list[int]:
        return pieces_of(self.tokenizer, text)

    def run(self, ids: Sequence[list[int]], marks: Sequence[list[int]] = ()) -> list[Vectors]:
        """For each input a row for each piece, or from the judge, which takes `marks`, one row."""
        if self._threads > 1 and self._process != os.getpid():
            # A fork leaves the session's threads behind, and closing it would wait for them.
            _forked_sessions.append(self._session)
            self._open()
        batches, run = list(_batches(ids)), partial(self._run_batch, ids, marks)
        if self._threads > 1 and len(batches) > 1:
            # Most steps of a graph are too small to share, so whole batches run side by side.
            with HelperThreads(self._threads, "model") as beside:
                results = beside.map(run, batches)
        else:
            results = map(run, batches)
        outputs = {place: rows for result in results for place, rows in result}
        return [outputs[place] for place in range(len(ids))]

    def _run_batch(
        self, ids: Sequence[list[int]], marks: Sequence[list[int]], batch: Batch
    ) -> Iterable[tuple[int, Vectors]]:
        checkpoint()
        length, places = batch
        sizes = [len(ids[i]) for i in places]
        feed = _layout(sizes, length)
        pieces = [piece for i in places for piece in ids[i]]
        feed["embeddings"] = self._embeddings[pieces].astype(np.float32)
        if marks:
            feed["marks"] = np.array([mark for i in places for mark in marks[i]], np.int64)
            feed["distances"] = position_rows(length)
        [rows] = self._session.run(None, feed)
        return zip(places, rows if marks else np.split(rows, np.cumsum(sizes)[:-1]), strict=True)


_forked_sessions: list[onnxruntime.InferenceSession] = []


def pieces_of(tokenizer: CompiledTokenizer, text: str) -> list[int]:
    """All of them, whatever the tokenizer's file says of padding and cutting."""
    return tokenizer.encode(
        text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
    ).ids


def position_rows(length: int) -> NDArray[np.int64]:
    """DeBERTa's row for each distance between two pieces, from -(length - 1) to length - 1."""
    distance = np.arange(1 - length, length)
    growth = np.log(np.maximum(abs(distance) / EXACT_DISTANCES, 1))
    far = EXACT_DISTANCES + np.ceil(growth / np.log(FARTHEST / EXACT_DISTANCES) * 127)
    bucket = np.where(abs(distance) <= EXACT_DISTANCES, distance, np.sign(distance) * far)
    return np.array(np.clip(bucket + 2 * EXACT_DISTANCES, 0, FARTHEST), np.int64)


def _batches(inputs: Sequence[list[int]]) -> Iterator[Batch]:
    """An input's row in the grid has one length in any company, so its output never varies."""
    by_length = defaultdict(list)
    for place, ids in enumerate(inputs):
        by_length[len(ids) + -len(ids) % LENGTH_STEP].append(place)
    for length, places in by_length.items():
        size = max(1, PIECES_PER_CALL // length)
        for first in range(0, len(places), size):
            yield length, places[first : first + size]


def _layout(sizes: list[int], length: int) -> dict[str, NDArray[Any]]:
    """An empty cell repeats the piece before it, and the padding hides it."""
    is_filled = np.arange(length) < np.array(sizes)[:, None]
    return {
        "grid": is_filled.cumsum(dtype=np.int64).reshape(is_filled.shape) - 1,
        "padding": np.where(is_filled, np.float32(0), np.float32(-1e4)),
        "cells": np.flatnonzero(is_filled),
    }
