import random

import numpy as np
import pytest

from suchlike import Options
from suchlike.expansion.methods import bipartite
from suchlike.expansion.methods.bipartite import Bipartite
from suchlike.expansion.methods.random_walk import RandomWalk
from suchlike.expansion.ranker import Sources, otsu_cut
from tests.expansion.literal_bipartite import LiteralBipartite
from tests.samples import graph_of_lists, named_list, query_for

FIGURE_1 = [["e1", "e2"], ["e1", "e2", "e3", "e5"], ["e3", "e4", "e5"], ["e4", "e5"]]


def random_lists(chance):
    pool = [f"n{number}" for number in range(24)]
    groups = {
        frozenset(chance.sample(pool[start : start + 12], chance.randint(2, 7))) for start in [0, 6, 12] * 6
    }
    return [(names, float(np.float32(chance.uniform(0.2, 1)))) for names in sorted(map(sorted, groups))]


def test_similarities_of_the_papers_first_figure():
    graph = graph_of_lists(FIGURE_1)
    others, values = bipartite.similarities(graph, graph.find(["e1"]), Options(edge_weights="unit"))
    found = dict(zip(graph.names(others), values, strict=True))
    assert found["e2"] == pytest.approx(1)
    assert found["e3"] == pytest.approx(5 / 12)
    assert "e4" not in found


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_the_literal_algorithm(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(bipartite, "_BATCH_WALKS", chance.choice([20, 10**6]))
    lists = random_lists(chance)
    options = Options(
        alpha=chance.choice([0.13, 0.5, 0.87]),
        beta=chance.choice([0.3, 0.5, 1]),
        gamma=chance.choice([0.1, 0.5, 0.9]),
        dynamic_rounds=chance.choice([0, 0, 1, 5]),
        max_swaps=chance.choice([1, 100]),
        set_size=chance.choice([0, 0, 6]),
        edge_weights=chance.choice(["quality", "unit"]),
    )
    graph = graph_of_lists([named_list(names, weight) for names, weight in lists])
    everyone = sorted({name for names, _ in lists for name in names})
    literal = LiteralBipartite(
        lists, options, dict(zip(everyone, graph.tiebreak(graph.find(everyone)), strict=True))
    )
    seeds = chance.sample(everyone, chance.randint(1, 3))

    ranking = Bipartite(Sources(graph)).rank(query_for(graph, seeds, options=options))

    expected = literal.expand(seeds)
    assert set(graph.names(ranking.listed[: ranking.cut])) == expected - set(seeds)
    assert ranking.quality == pytest.approx(literal.quality(expected, seeds), rel=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_the_random_walk_agrees_with_the_exact_solution(seed):
    lists = random_lists(random.Random(seed))
    graph = graph_of_lists([named_list(names, weight) for names, weight in lists])
    everyone = sorted({name for names, _ in lists for name in names})
    holds = np.array([[name in names for names, _ in lists] for name in everyone], float)
    weighted = holds * [weight for _, weight in lists]
    step = (weighted / weighted.sum(axis=1, keepdims=True)) @ (holds / holds.sum(axis=0)).T
    start = np.isin(everyone, everyone[:2]) / 2
    exact = dict(zip(everyone, np.linalg.solve(np.eye(len(step)) - 0.5 * step.T, 0.5 * start), strict=True))

    ranking = RandomWalk(Sources(graph)).rank(query_for(graph, everyone[:2]))

    assert ranking.scores == pytest.approx([exact[name] for name in graph.names(ranking.listed)], abs=1e-4)


@pytest.mark.parametrize(("scores", "kept"), [([9, 1, 8, 2, 9], 3), ([4, 4, 4], 3), ([], 0), ([5], 1)])
def test_otsus_cut(scores, kept):
    assert otsu_cut(np.array(scores, float)) == kept
