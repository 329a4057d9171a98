"""Runs spaCy's `tok2vec`, the network under its tagger and parser, in less time than spaCy does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.backends import NumpyOps

from samesense.core.wordlists import WEIGHTS
from samesense.resources.runtime import Vectors, open_session

CACHED_WORDS = 20_000
GEMM = WEIGHTS / "gemm.onnx"  # made by `graphs.gemm_graph`

SpeltWord = tuple[str, str, bool]  # its text, its normal form, and whether a space follows


class Tok2Vec:
    """It is not thread-safe, so the engine's lock guards it."""

    def __init__(self, model: Any) -> None:
        self._embed, self._encode = model.get_ref("embed"), model.get_ref("encode")
        self._embeddings: dict[SpeltWord, Vectors] = {}
        operations = _RuntimeProducts()
        for layer in model.walk():
            layer.ops = operations

    def annotate(self, docs: Sequence[Doc]) -> None:
        """Gives each document the tensor that the tagger and the parser read."""
        words = [[(each.text, each.norm_, bool(each.whitespace_)) for each in doc] for doc in docs]
        self._cache_embeddings([word for own in words for word in own], docs[0].vocab)
        embedded = [np.array([self._embeddings[word] for word in own]) for own in words]
        for doc, tensor in zip(docs, self._encode.predict(embedded), strict=True):
            doc.tensor = tensor

    def _cache_embeddings(self, words: list[SpeltWord], vocabulary: Any) -> None:
        """The first layer sees no context, so it runs once for each word."""
        if len(self._embeddings) > CACHED_WORDS:
            self._embeddings.clear()
        if new := [word for word in dict.fromkeys(words) if word not in self._embeddings]:
            texts, norms, spaces = map(list, zip(*new, strict=True))
            doc = Doc(vocabulary, words=texts, spaces=spaces)
            for token, norm in zip(doc, norms, strict=True):
                token.norm_ = norm
            [vectors] = self._embed.predict([doc])
            self._embeddings.update(zip(new, vectors, strict=True))


class _RuntimeProducts(NumpyOps):  # type: ignore[misc]
    """Multiplies matrices on ONNX Runtime, which is quicker than spaCy's own BLIS.

    NumPy is as quick, but its result for a row depends on the row's position in the batch.
    """

    def __init__(self) -> None:
        super().__init__()
        self._session = open_session(GEMM, threads=1)

    def gemm(self, x: Vectors, y: Vectors, trans2: bool = False) -> Vectors:
        # A lone row is doubled, since the runtime would sum it in another order.
        rows = x if len(x) > 1 else x.repeat(2, axis=0)
        product: Vectors = self._session.run(None, {"x": rows, "w": y if trans2 else y.T})[0]
        return product[: len(x)]
