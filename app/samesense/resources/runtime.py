"""Runs a converted transformer on ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from samesense.turns import checkpoint

Vectors = NDArray[np.float32]

GRAPH, EMBEDDINGS, TOKENIZER = "graph.onnx", "embeddings.npy", "tokenizer.json"
PIECES_PER_CALL = 256
# DeBERTa tells distances apart up to 128 pieces, and ever more roughly up to 511.
EXACT_DISTANCES, FARTHEST = 128, 511


class Transformer:
    def __init__(self, folder: Path, threads: int) -> None:
        self._graph, self._threads = folder / GRAPH, threads
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")  # most rows are never read
        self._open()
        self.tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()

    def _open(self) -> None:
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
        """The graph's output for each input. Only the judge's graph takes `marks`."""
        if self._threads > 1 and self._process != os.getpid():
            # A fork leaves the session's threads behind, and closing it would wait for them.
            _forked_sessions.append(self._session)
            self._open()
        outputs: dict[int, Vectors] = {}
        for batch in _equal_length_batches(ids):
            checkpoint()
            feed = {"embeddings": self._embeddings[[ids[i] for i in batch]].astype(np.float32)}
            if marks:
                feed["marks"] = np.array([marks[i] for i in batch], np.int64)
                feed["distances"] = position_rows(len(ids[batch[0]]))
            outputs.update(zip(batch, self._session.run(None, feed)[0], strict=True))
        return [outputs[place] for place in range(len(ids))]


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


def _equal_length_batches(inputs: Sequence[list[int]]) -> Iterator[list[int]]:
    """No padding, so an input gets the same output in any company."""
    by_length = defaultdict(list)
    for place, ids in enumerate(inputs):
        by_length[len(ids)].append(place)
    for length, places in by_length.items():
        size = max(1, PIECES_PER_CALL // length)
        for first in range(0, len(places), size):
            yield places[first : first + size]
