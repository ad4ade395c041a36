"""Path weights by learning from positive and unlabelled examples (Elkan and Noto, 2008), as in §4.3.

An example is an entity paired with a seed, with one feature for each path. Pairs of seeds are positive; pairs
of a candidate and a seed are unlabelled. The paper does not say how its classifier yields weights. Ours is a
path's precision, the mean chance that a pair which it joins is positive, times its heuristic weight.
"""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.methods.paths.scoring import PathScores

_STUMPS = 10
_MOST_ROWS = 2000


def pu_weights(scores: PathScores, seed_pairs: Array) -> Array:
    """A weight for each path, given the seed pairs that each joins."""
    if len(seed_pairs) < 2 or not len(scores.candidates):
        return seed_pairs
    features, labelled, counts = examples(scores)
    chances = _chance_of_label(features, labelled, counts)
    constant = np.median(np.repeat(chances[labelled], counts[labelled].astype(int)))
    positive = np.where(labelled, 1, np.minimum(chances / constant, 1))
    joined = features > 0
    weights: Array = seed_pairs * ((positive * counts) @ joined) / (counts @ joined)
    return weights


def _chance_of_label(features: Array, labelled: Array, counts: Array) -> Array:
    """Elkan and Noto's non-traditional classifier: fitted on balanced classes, then given their odds."""
    from scipy.special import expit
    from sklearn.ensemble import AdaBoostClassifier

    totals = np.bincount(labelled, counts)
    balanced = counts / totals[labelled.astype(int)]
    model = AdaBoostClassifier(n_estimators=_STUMPS, random_state=0)
    try:
        model.fit(features, labelled, balanced)
    except ValueError:
        # No stump beats a coin: the paths do not tell seeds from candidates.
        return np.full(len(labelled), totals[1] / totals.sum())
    # `predict_proba` squeezes its scores towards a half. The stumps' weighted votes are the log odds.
    log_odds = model.decision_function(features) * model.estimator_weights_.sum() / 2
    chances: Array = expit(log_odds + np.log(totals[1] / totals[0]))
    return chances


def examples(scores: PathScores) -> tuple[Array, Array, Array]:
    """Rows of features, whether each is labelled, and how many pairs each stands for."""
    seeds = scores.search.seeds
    others = ~np.eye(len(seeds), dtype=bool)
    positive = np.stack([reach.of(seeds)[others] for reach in scores.reaches.values()], axis=1)
    positive, positive_counts = np.unique(positive, axis=0, return_counts=True)

    # Equal rows are found by a random linear hash, so the matrix of all pairs by all paths is never formed.
    hashes = np.zeros((len(scores.candidates), len(seeds)), np.uint64)
    factors = np.random.default_rng(0).integers(1 << 64, size=len(scores.ties), dtype=np.uint64)
    for factor, (places, values) in zip(factors, scores.ties, strict=True):
        hashes[places] += values.view(np.uint32) * factor
    counts: Array
    _, pairs, counts = np.unique(hashes, return_index=True, return_counts=True)
    if len(pairs) > _MOST_ROWS:
        # Evenly spaced pairs, in order of hash: common rows keep their weight, and rare ones are sampled.
        marks = np.linspace(0, hashes.size, _MOST_ROWS, endpoint=False)
        rows, hits = np.unique(np.searchsorted(np.cumsum(counts), marks, side="right"), return_counts=True)
        pairs, counts = pairs[rows], hits * hashes.size / _MOST_ROWS
    candidates, columns = np.divmod(pairs, len(seeds))
    nodes = scores.candidates[candidates]
    unlabelled = np.stack(
        [reach.of(nodes)[np.arange(len(nodes)), columns] for reach in scores.reaches.values()], axis=1
    )
    labelled = np.arange(len(positive) + len(unlabelled)) < len(positive)
    features = np.concatenate([positive, unlabelled])
    return features, labelled, np.concatenate([positive_counts, counts])
