"""Fits the network to examples. JAX differentiates the product's own `forward`."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from suchlike.expansion.auto.network import Inputs, Weights, forward, layer_sizes
from suchlike.expansion.graphs.adjacency import Array
from training.episodes import SAMPLED_CANDIDATES, Example

log = logging.getLogger(__name__)

_QUERIES_PER_STEP = 32
_RATE, _DECAY = 4e-3, 0.5
# Each shape is compiled once, so queries are padded to one of a few numbers of sets.
_SET_COUNTS = (64, 128, 192, 288, 576)
_PADDING = -1e4
_SHIFT, _BLANKED, _LOST_SETS = 0.9, 0.15, 0.03
_LEAST_SPREAD = 0.2
# A query's weight falls with its class's size, or the largest classes would be all that counts.
_SIZE_DISCOUNT = 0.65
_EARLIER_ROUNDS, _SET_LOSSES, _ORDER_LOSS = 0.3, 0.15, 2.0
_FIRST_LAYERS = {"sets": "0.sets", "candidates": "0.candidates"}


def fit(training: list[Example], validation: dict[str, list[Example]], epochs: int, seed: int) -> Weights:
    """Prints the losses after each epoch. Inputs are standardised, which is folded into the first layers."""
    chance = np.random.default_rng(seed)
    scales = {side: _scale([getattr(one.inputs, side) for one in training[::7]]) for side in _FIRST_LAYERS}
    weights: Any = {
        name: np.vstack([chance.normal(0, wide**-0.5, (wide, narrow)), np.zeros(narrow)]).astype(np.float32)
        for name, (wide, narrow) in layer_sizes().items()
    }
    steps = epochs * sum(1 for _ in _batches(training, chance))
    rate = optax.warmup_cosine_decay_schedule(0, _RATE, steps // 30, steps)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(rate, b2=0.98, weight_decay=_DECAY))
    state = optimiser.init(weights)

    def losses(weights: Weights, batch: Example, key: Any = None) -> Any:
        holds: Any = jnp.unpackbits(batch.inputs.holds, axis=2).astype(jnp.float32)
        inputs = batch.inputs._replace(holds=holds)
        for side, (centre, spread) in scales.items():
            inputs = inputs._replace(**{side: (getattr(inputs, side) - centre) / spread})
        inputs = inputs if key is None else _disturbed(inputs, key)
        return jax.vmap(_loss, (None, 0))(weights, batch._replace(inputs=inputs))

    @jax.jit
    def step(weights: Weights, state: Any, batch: Example, number: int) -> Any:
        key = jax.random.key(number)
        loss, slopes = jax.value_and_grad(lambda weights: losses(weights, batch, key)[0].mean())(weights)
        updates, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, updates), state, loss

    of_members = jax.jit(lambda weights, batch: losses(weights, batch)[1].mean())

    def measured(examples: list[Example]) -> float:
        batches = _batches(examples, np.random.default_rng(0))
        return fmean(of_members(weights, _padded(batch)) for batch in batches)

    for epoch in range(1, epochs + 1):
        seen = []
        for batch in _batches(training, chance):
            weights, state, loss = step(weights, state, _padded(batch), int(chance.integers(1 << 30)))
            seen.append(float(loss))
        held_out = (f"{name} {measured(examples):.3f}" for name, examples in sorted(validation.items()))
        log.info(
            "epoch %d: loss %.3f; members' loss in validation: %s", epoch, fmean(seen), ", ".join(held_out)
        )
    return _unscaled({name: np.array(layer) for name, layer in weights.items()}, scales)


def _disturbed(inputs: Inputs, key: Any) -> Inputs:
    """Real classes are few, and the network would learn to recognise each by its numbers.

    So each query has its features shifted or blanked, alike for all its rows, and loses some of its sets.
    """
    keys = iter(jax.random.split(key, 6))
    # Some queries are hardly disturbed, so that clear evidence still earns a clear answer.
    strength = jax.random.uniform(next(keys), (len(inputs.sets), 1, 1))

    def blurred(values: Any) -> Any:
        shape = (len(values), 1, values.shape[2])
        kept = jax.random.bernoulli(next(keys), 1 - _BLANKED * strength, shape)
        return values * kept + _SHIFT * strength * jax.random.normal(next(keys), shape)

    lost = jax.random.bernoulli(next(keys), _LOST_SETS, inputs.prior.shape).at[:, 0].set(False)
    return inputs._replace(
        sets=blurred(inputs.sets), candidates=blurred(inputs.candidates), prior=inputs.prior + lost * _PADDING
    )


def _loss(weights: Weights, example: Example) -> tuple[Any, Any]:
    """The whole loss of one query, and the part for the last round's members."""
    entropy, inputs, total = optax.sigmoid_binary_cross_entropy, example.inputs, 0.0
    real = inputs.prior == 0
    care = inputs.stands_for / (example.wanted + example.accepted + 10) ** _SIZE_DISCOUNT
    for members, meant, precision, recall in forward(weights, inputs, jnp):
        posterior = jax.nn.log_softmax(meant)
        of_members = care @ entropy(members, example.right)
        attention = 2 * real / real.sum() + jax.lax.stop_gradient(jnp.exp(posterior))
        of_sets = attention @ (entropy(precision, example.precision) + entropy(recall, example.recall))
        of_sets -= (example.meant * real) @ posterior
        total = (
            _EARLIER_ROUNDS * total
            + of_members
            + _SET_LOSSES * of_sets
            + _ORDER_LOSS * _disorder(members, example)
        )
    return total, of_members


def _disorder(members: Any, example: Example) -> Any:
    """How far wrong candidates outrank the members. Like average precision, it counts each query alike."""
    stands_for = example.inputs.stands_for
    right, wrong = stands_for * (example.right == 1), stands_for * (example.right == 0)
    rivals = jax.nn.logsumexp(members + jnp.log(wrong + 1e-9)) - jnp.log(right.sum() + 1)
    return right @ jax.nn.softplus(rivals - members) / (example.wanted + 1)


def _batches(examples: list[Example], chance: np.random.Generator) -> Iterator[list[Example]]:
    """In random order, each of queries with about as many sets. The last of a size is filled with repeats."""
    groups = defaultdict(list)
    for number in chance.permutation(len(examples)).tolist():
        groups[_set_count(examples[number])].append(examples[number])
    batches = [
        [group[place % len(group)] for place in range(start, start + _QUERIES_PER_STEP)]
        for group in groups.values()
        for start in range(0, len(group), _QUERIES_PER_STEP)
    ]
    return (batches[number] for number in chance.permutation(len(batches)))


def _set_count(example: Example) -> int:
    return next(count for count in _SET_COUNTS if count >= len(example.meant))


def _padded(batch: list[Example]) -> Example:
    sets, candidates = _set_count(batch[0]), SAMPLED_CANDIDATES

    def stacked(parts: Sequence[Array], *shape: int, padding: float = 0) -> Array:
        whole = np.full((len(parts), *shape, *parts[0].shape[len(shape) :]), padding, parts[0].dtype)
        for row, part in zip(whole, parts, strict=True):
            row[tuple(map(slice, part.shape))] = part
        return whole

    inputs, right, precision, recall, meant, wanted, accepted = zip(*batch, strict=True)
    of_sets, of_candidates, holds, prior, stands_for = zip(*inputs, strict=True)
    return Example(
        Inputs(
            stacked(of_sets, sets),
            stacked(of_candidates, candidates),
            stacked(holds, sets, candidates // 8),
            stacked(prior, sets, padding=_PADDING),
            stacked(stands_for, candidates),
        ),
        stacked(right, candidates).astype(np.float32),
        stacked(precision, sets).astype(np.float32),
        stacked(recall, sets).astype(np.float32),
        stacked(meant, sets).astype(np.float32),
        np.array(wanted),
        np.array(accepted),
    )


def _scale(matrices: list[Array]) -> tuple[Array, Array]:
    sample = np.vstack(matrices).astype(np.float32)
    return sample.mean(axis=0), np.maximum(sample.std(axis=0), _LEAST_SPREAD)


def _unscaled(weights: dict[str, Array], scales: dict[str, tuple[Array, Array]]) -> Weights:
    for side, (centre, spread) in scales.items():
        layer = weights[_FIRST_LAYERS[side]]
        layer[: len(centre)] /= spread[:, None]
        layer[-1] -= centre @ layer[: len(centre)]
    return weights
