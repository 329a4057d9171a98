"""Converts BERT and RoBERTa weights to CTranslate2's 8-bit format, without PyTorch.

CTranslate2 scales each token's activations on their own, so a text's vectors do not depend on its
batch, as they do with ONNX's dynamic quantisation.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file

from samesense.resources.encoder import build_word_table


def build_transformer(source: Path, target: Path) -> None:
    """`source` holds `config.json`, `tokenizer.json` and `model.safetensors`."""
    config = json.loads((source / "config.json").read_text())
    weights = {
        name.removeprefix("roberta."): array
        for name, array in load_file(source / "model.safetensors").items()
    }
    is_classifier = "classifier.dense.weight" in weights
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    _fill_embeddings(encoder, weights, config)
    for number, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"encoder.layer.{number}")
    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    # We pass token ids, so the vocabulary only needs the right size.
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    if is_classifier:
        head: dict[str, Any] = {
            name.removeprefix("classifier."): array
            for name, array in weights.items()
            if name.startswith("classifier.")
        }
        np.savez(target / "classifier.npz", **head)
    else:
        build_word_table(target)


def _fill_embeddings(encoder: Any, weights: dict[str, Any], config: dict[str, Any]) -> None:
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token has segment 0, so that segment's vector can go into the positions.
    segment = weights["embeddings.token_type_embeddings.weight"][0]
    encoder.position_encodings.encodings = positions + segment
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")


def _fill_layer(layer: Any, weights: dict[str, Any], name: str) -> None:
    projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
    _fill_linear(layer.self_attention.linear[0], weights, *projections)
    _fill_linear(layer.self_attention.linear[1], weights, f"{name}.attention.output.dense")
    _fill_norm(layer.self_attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
    _fill_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
    _fill_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
    _fill_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")


def _fill_linear(spec: Any, weights: dict[str, Any], *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _fill_norm(spec: Any, weights: dict[str, Any], name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
