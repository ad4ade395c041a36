from hypothesis import given, settings
from hypothesis import strategies as st

from suchlike.expansion.methods.paths.search import Search
from suchlike.expansion.methods.paths.smpg import generate_paths, paper_threshold
from tests.expansion.graphs import graph_of, query, small_graphs
from tests.expansion.paths.literal import algorithm_1


def found(graph, seeds, threshold, symmetric_only=False, **options):
    search = Search(graph, query(graph, seeds, **{"max_paths": 10_000} | options))
    return {
        tuple((graph.relations[step >> 1], bool(step & 1)) for step in path): pairs
        for path, pairs in generate_paths(search, threshold, symmetric_only).items()
    }


@settings(max_examples=200)
@given(small_graphs(), st.integers(1, 4), st.booleans())
def test_finds_what_algorithm_1_finds(case, max_length, any_pair):
    facts, seeds = case
    threshold = 1 if any_pair else paper_threshold(len(seeds))
    expected = algorithm_1(facts, seeds, threshold, max_length=max_length)
    assert found(graph_of(facts), seeds, threshold, max_length=max_length) == expected


@given(small_graphs())
def test_walks_only_the_allowed_relations(case):
    facts, seeds = case
    relations = tuple(sorted({relation for _, relation, _ in facts})[:2])
    assert found(graph_of(facts), seeds, 2, relations=relations) == algorithm_1(facts, seeds, 2, relations)


@given(small_graphs())
def test_symmetric_paths_are_their_own_reverse(case):
    facts, seeds = case
    expected = {
        path: pairs
        for path, pairs in algorithm_1(facts, seeds, 2).items()
        if path == tuple((relation, not inverse) for relation, inverse in reversed(path))
    }
    assert found(graph_of(facts), seeds, 2, symmetric_only=True) == expected


def test_many_middles_are_as_good_as_one():
    facts = [(seed, "p", f"m{number}") for seed in "ab" for number in range(9)]
    facts += [(f"m{number}", "q", "end") for number in range(9)]
    assert found(graph_of(facts), "ab", 2) == algorithm_1(facts, "ab", 2)


def test_a_short_budget_drops_the_crowded_path_and_keeps_the_tight_one():
    facts = [f"{seed} in film{seed}" for seed in "abc"] + [f"film{seed} by director" for seed in "abc"]
    facts += [f"{seed} likes thing{seed}{number}" for seed in "abc" for number in range(400)]
    facts += [f"thing{seed}0 of kind" for seed in "abc"]
    graph = graph_of(facts)
    assert {path[0][0] for path in found(graph, "abc", 4)} == {"in", "likes"}
    assert {path[0][0] for path in found(graph, "abc", 4, work_budget=1000)} == {"in"}
