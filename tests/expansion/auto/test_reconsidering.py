"""The averaging over variants of the seeds, against the same done by name."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from suchlike.expansion.auto import Auto
from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.auto.model import bundled_model, infer
from suchlike.expansion.ranker import Sources
from tests.samples import graph_of_lists, query_for

KIND = [f"Member {number}" for number in range(30)]


def first_answer(graph, seeds):
    board = lay_out(Sources(graph), query_for(graph, seeds))
    candidates = graph.names(board.listed[board.table.decided :])
    return dict(zip(candidates, infer(bundled_model(), board.table).chances, strict=True))


def answer(graph, seeds):
    ranking = Auto(Sources(graph)).rank(query_for(graph, seeds))
    return dict(zip(graph.names(ranking.listed), ranking.scores, strict=True))


@pytest.fixture(scope="module")
def scattered():
    """Each list holds one of the first ten things, and a scrap of the rest."""
    chance, everything = Random(0), [f"Thing {number}" for number in range(300)]
    return graph_of_lists([[everything[n % 10], *chance.sample(everything[10:], 8)] for n in range(60)])


@pytest.fixture(scope="module")
def listed():
    return graph_of_lists([KIND, KIND[:25], KIND[:20], [*KIND[:9], "Stray"], ["Odd", "Even", "Prime"]])


def test_thin_evidence_is_averaged_over_variants(scattered):
    seeds = ["Thing 1", "Thing 2", "Thing 3"]
    first = first_answer(scattered, seeds)
    best = max(first, key=first.get)
    more = first_answer(scattered, [*seeds, best])
    more[best] = max(first[best], *more.values())
    answers = [first, more, more, more, *(first_answer(scattered, some) for some in combinations(seeds, 2))]
    expected = {name: sum(one.get(name, 0) for one in answers) / len(answers) for name in first}
    assert answer(scattered, seeds) == pytest.approx(expected)


def test_a_doubted_seed_is_mostly_left_out(listed):
    seeds = [*KIND[:3], "Odd"]
    first, without = first_answer(listed, seeds), answer(listed, seeds[:3])
    expected = {name: (chance + 3 * without.get(name, 0)) / 4 for name, chance in first.items()}
    assert answer(listed, seeds) == pytest.approx(expected)


def test_ample_evidence_and_many_seeds_are_asked_once(listed, scattered):
    for graph, seeds in (listed, KIND[:3]), (scattered, [f"Thing {number}" for number in range(9)]):
        assert answer(graph, seeds) == first_answer(graph, seeds)


def test_a_chosen_reading_is_not_second_guessed(scattered):
    sources, query = Sources(scattered), query_for(scattered, ["Thing 1", "Thing 2", "Thing 3"])
    board = lay_out(sources, query)
    ranking = Auto(sources).rank(replace(query, reading=f"{board.keys[0]:016x}"))
    assert list(ranking.scores) == sorted(infer(bundled_model(), board.table, 0).chances, reverse=True)
