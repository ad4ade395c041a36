"""The lower layers of a BERT or RoBERTa model, run on its published weights."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from suchlike.expansion.graphs.adjacency import Array

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")


class Bert:
    def __init__(self, weights: Path, config: Mapping[str, Any], layers: int) -> None:
        self._layers, self._heads = layers, config["num_attention_heads"]
        self._epsilon = config.get("layer_norm_eps", 1e-12)
        # RoBERTa numbers its positions from just past the padding token.
        self._first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        wanted = ("embeddings.", *(f"encoder.layer.{layer}." for layer in range(layers)))
        self._weights: dict[str, Array] = {}
        with safe_open(weights, "numpy") as file:
            for key in file.keys():  # noqa: SIM118
                name = key.removeprefix("bert.").removeprefix("roberta.")
                name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
                if name.startswith(wanted):
                    self._weights[name] = file.get_tensor(key).astype(np.float32, copy=False)

    def __call__(self, ids: Array) -> Array:
        """A vector for each token. `ids` has a row for each text, and no padding."""
        count, length = ids.shape
        states = (
            self._weights["embeddings.word_embeddings.weight"][ids]
            + self._weights["embeddings.position_embeddings.weight"][self._first_position :][:length]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalised("embeddings", states.reshape(count * length, -1))
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attended(f"{layer}.attention.self", states, count)
            states += self._linear(f"{layer}.attention.output.dense", attended)
            states = self._normalised(f"{layer}.attention.output", states)
            inner = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states += self._linear(f"{layer}.output.dense", inner)
            states = self._normalised(f"{layer}.output", states)
        return states.reshape(count, length, -1)

    def _attended(self, name: str, states: Array, count: int) -> Array:
        queries, keys, values = (
            self._linear(f"{name}.{part}", states)
            .reshape(count, len(states) // count, self._heads, -1)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.swapaxes(2, 3)
        scores -= scores.max(axis=-1, keepdims=True)
        np.exp(scores, out=scores)
        attended: Array = scores @ values / scores.sum(axis=-1, keepdims=True)
        return attended.swapaxes(1, 2).reshape(states.shape)

    def _linear(self, name: str, states: Array) -> Array:
        product: Array = states @ self._weights[f"{name}.weight"].T
        product += self._weights[f"{name}.bias"]
        return product

    def _normalised(self, name: str, states: Array) -> Array:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.einsum("ij,ij->i", states, states) / states.shape[1] + self._epsilon)[:, None]
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(values: Array) -> Array:
    """The usual approximation by tanh, worked in place."""
    gate = values * values
    gate *= 0.0356774
    gate += 0.7978846
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate
