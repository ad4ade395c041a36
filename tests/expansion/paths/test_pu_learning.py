from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.ensemble import AdaBoostClassifier

from suchlike.expansion.methods.paths.pu_learning import examples, pu_weights
from suchlike.expansion.methods.paths.scoring import PathScores
from suchlike.expansion.methods.paths.search import Search
from suchlike.expansion.methods.paths.smpg import generate_paths
from tests.expansion.graphs import graph_of, query, small_graphs


def path_scores(facts, seeds, measure="reachability"):
    graph = graph_of(facts)
    search = Search(graph, query(graph, seeds))
    return PathScores(search, generate_paths(search, 2), measure)


def every_pair(scores):
    """One row of features for each pair, and whether it is a pair of seeds."""
    seeds = scores.search.seeds
    return [
        (
            tuple(np.float32(reach.of(np.array([node]))[0, column]) for reach in scores.reaches.values()),
            node in seeds,
        )
        for node in (*seeds, *scores.candidates)
        for column, seed in enumerate(seeds)
        if node != seed
    ]


@given(small_graphs(), st.sampled_from(["reachability", "path-count"]))
def test_weighted_rows_stand_for_every_pair(case, measure):
    scores = path_scores(*case, measure)
    assume(len(scores.candidates))
    merged = {(tuple(row), label): count for row, label, count in zip(*examples(scores), strict=True)}
    assert merged == Counter(every_pair(scores))


def test_weights_are_those_of_elkan_and_noto_on_every_pair():
    chance = np.random.default_rng(3)
    facts = [
        f"e{number} r{relation} hub{relation}"
        for relation, share in enumerate([0.1, 0.4, 0.8])
        for number in range(60)
        if number < 3 or chance.random() < share
    ]
    scores = path_scores(facts, ["e0", "e1", "e2"])
    features, labelled = map(np.array, zip(*every_pair(scores), strict=True))
    balanced = np.where(labelled, 1 / labelled.sum(), 1 / (~labelled).sum())
    model = AdaBoostClassifier(n_estimators=10, random_state=0).fit(features, labelled, balanced)
    votes = sum(
        weight * np.where(stump.predict(features), 1, -1)
        for stump, weight in zip(model.estimators_, model.estimator_weights_, strict=False)
    )
    odds = np.exp(votes) * labelled.sum() / (~labelled).sum()
    label_chance = odds / (1 + odds)
    positive = np.where(labelled, 1, np.minimum(label_chance / np.median(label_chance[labelled]), 1))
    expected = [positive[column > 0].mean() for column in features.T]
    assert pu_weights(scores, np.ones(len(expected))) == pytest.approx(expected)
