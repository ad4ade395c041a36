"""Fits the network that judges sets, then the one that judges candidates given those verdicts."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag

from benchmarks.training.episodes import Episode
from suchlike.expansion.auto.features import View, candidate_features, set_features
from suchlike.expansion.auto.model import Model, judge_sets
from suchlike.expansion.auto.network import Network, as_matrix, sigmoid
from suchlike.expansion.graphs.selection import softmax

_HIDDEN = (64, 32)
_EPOCHS = 6
# Networks trained apart err apart, so their mean is steadier than any one.
_MEMBERS = 3
_QUERIES_PER_STEP = 24
_DECAY = 0.01
_SAMPLED_CANDIDATES = 200

# The gradient of the loss at the outputs, from the outputs, the targets and where each query's rows start.
Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def fit(episodes: list[Episode], seed: int = 0) -> Model:
    chance = np.random.default_rng(seed)
    # These are few, and only they show how to weigh the sources on a class that people would ask for.
    episodes = episodes + [episode for episode in episodes if episode.kind == "labelled, both"]
    rows = [_set_examples(episode) for episode in episodes]
    sets = _averaged([_train(rows, 3, _set_gradient, chance) for _ in range(_MEMBERS)])
    rows = [_candidate_examples(episode, sets, chance) for episode in episodes]
    return Model(sets, _averaged([_train(rows, 1, _candidate_gradient, chance) for _ in range(_MEMBERS)]))


def _averaged(networks: list[Network]) -> Network:
    """One wider network that gives the mean of their outputs."""
    first, *hidden, last = (
        tuple(zip(*layers, strict=True)) for layers in zip(*(one.layers for one in networks), strict=True)
    )
    layers = [
        (np.hstack(first[0]), np.hstack(first[1])),
        *((block_diag(*weights), np.hstack(biases)) for weights, biases in hidden),
        (np.vstack(last[0]) / len(networks), np.mean(last[1], axis=0)),
    ]
    return Network(networks[0].inputs, layers)


def _set_examples(episode: Episode) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The set meant is taken to be any that matches the class well, the best far more than the rest."""
    view = View(episode.table)
    features = set_features(view)
    right = view.open @ episode.right
    precision = right / np.maximum(view.open.sum(axis=1), np.where(view.counted, 0.5 * view.others, 1))
    f1 = 2 * right / (view.others + episode.wanted)
    meant = (f1 + 1e-3) ** 8 / view.crowd
    targets = [
        meant / meant.sum(),
        precision,
        np.minimum(right / episode.wanted, 1),
        np.full(len(f1), f1.max()),
    ]
    return (
        list(features),
        as_matrix(features, list(features), len(f1)),
        np.column_stack(targets).astype(np.float32),
    )


def _set_gradient(outputs: np.ndarray, targets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    counts = np.diff(starts, append=len(outputs))
    odds = np.exp(outputs[:, 0] - np.repeat(np.maximum.reduceat(outputs[:, 0], starts), counts))
    posterior = odds / np.repeat(np.add.reduceat(odds, starts), counts)
    care = 2 / np.repeat(counts, counts) + posterior
    errors = (sigmoid(outputs[:, 1:]) - targets[:, 1:3]) * care[:, None]
    return np.column_stack([(posterior - targets[:, 0]) * targets[:, 3], errors])


def _candidate_examples(
    episode: Episode, sets: Network, chance: np.random.Generator
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """A sample that favours the members and the near misses, weighted to stand for all."""
    view = View(episode.table)
    verdicts = judge_sets(sets, view)
    features = candidate_features(view, verdicts)
    interest = np.sqrt(softmax(verdicts.scores / 2) @ view.open) + 0.5 * episode.right + 0.02
    kept_chance = np.minimum(interest / interest.sum() * _SAMPLED_CANDIDATES, 1)
    kept = chance.random(len(interest)) < kept_chance
    kept[interest.argmax()] = True
    weights = 1 / kept_chance[kept] / (episode.wanted + 10) ** 0.7
    matrix = as_matrix(features, list(features), len(kept))[kept]
    return list(features), matrix, np.column_stack([episode.right[kept], weights]).astype(np.float32)


def _candidate_gradient(outputs: np.ndarray, targets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return (sigmoid(outputs) - targets[:, :1]) * targets[:, 1:]


def _train(
    rows: list[tuple[list[str], np.ndarray, np.ndarray]],
    outputs: int,
    gradient: Gradient,
    chance: np.random.Generator,
) -> Network:
    """AdamW on standardised inputs. The standardisation is then folded into the first layer."""
    inputs = list(dict.fromkeys(name for names, _, _ in rows for name in names))
    for number, (names, matrix, targets) in enumerate(rows):
        rows[number] = (
            inputs,
            as_matrix(dict(zip(names, matrix.T, strict=True)), inputs, len(matrix)).copy(),
            targets,
        )
    sample = np.vstack([matrix for _, matrix, _ in rows[::7]])
    centre, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.2)
    widths = pairwise((len(inputs), *_HIDDEN, outputs))
    layers = [(chance.normal(0, wide**-0.5, (wide, narrow)), np.zeros(narrow)) for wide, narrow in widths]
    network = Network(
        inputs, [(weights.astype(np.float32), biases.astype(np.float32)) for weights, biases in layers]
    )
    parameters = [part for layer in network.layers for part in layer]
    means, squares = ([np.zeros_like(part) for part in parameters] for _ in range(2))
    order = np.concatenate([chance.permutation(len(rows)) for _ in range(_EPOCHS)])
    batches = np.array_split(order, max(1, len(order) // _QUERIES_PER_STEP))
    for step, batch in enumerate(batches):
        matrix, targets = (np.vstack([rows[number][part] for number in batch]) for part in (1, 2))
        starts = np.cumsum([0] + [len(rows[number][1]) for number in batch[:-1]])
        values = network.activations((matrix - centre) / spread)
        slopes = _backward(network, values, gradient(values[-1], targets, starts).astype(np.float32))
        rate = 0.006 * min((step + 1) / 100, 1 - step / len(batches))
        for part, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= rate * (mean / (np.sqrt(square) + 1e-6) + _DECAY * part)
    weights, biases = network.layers[0]
    network.layers[0] = weights / spread[:, None], biases - (centre / spread) @ weights
    return network


def _backward(network: Network, values: list[np.ndarray], error: np.ndarray) -> list[np.ndarray]:
    slopes: list[np.ndarray] = []
    for number in reversed(range(len(network.layers))):
        slopes[:0] = values[number].T @ error, error.sum(axis=0)
        if number:
            error = (error @ network.layers[number][0].T) * (values[number] > 0)
    return slopes
