"""A small feed-forward network, kept as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from suchlike.expansion.auto.features import Features
from suchlike.expansion.graphs.adjacency import Array


def as_matrix(features: Features, inputs: list[str], count: int) -> Array:
    """A row per item. A feature of a source that has no sets on the board is zero."""
    matrix = np.empty((len(inputs), count), np.float32)
    for row, name in zip(matrix, inputs, strict=True):
        row[:] = features.get(name, 0)
    return matrix.T


@dataclass
class Network:
    inputs: list[str]
    layers: list[tuple[Array, Array]]
    """Weights and biases. Every layer but the last is followed by a rectifier."""

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Network":
        layers = [
            tuple(np.array(layer[part], np.float32) for part in ("weights", "biases"))
            for layer in plain["layers"]
        ]
        return cls(plain["inputs"], layers)  # type: ignore[arg-type]

    def activations(self, matrix: Array) -> list[Array]:
        """The input, then what each layer gives."""
        values = [matrix]
        for number, (weights, biases) in enumerate(self.layers, 1):
            summed = values[-1] @ weights
            summed += biases
            values.append(summed if number == len(self.layers) else np.maximum(summed, 0, out=summed))
        return values

    def __call__(self, features: Features, count: int) -> Array:
        return self.activations(as_matrix(features, self.inputs, count))[-1]


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances
