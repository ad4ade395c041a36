import pytest

from suchlike.expansion.linking.senses import choose_senses
from tests.expansion.graphs import demo_triples, graph_of, senses


def chosen(graph, seeds):
    ordered = choose_senses(graph, [senses(graph, seed) for seed in seeds])
    return [[graph.nodes[node].rpartition("/")[2] for node in nodes] for nodes in ordered]


@pytest.mark.parametrize(
    ("others", "expected"),
    [(["Texas", "Ohio"], "Georgia_US_state"), (["Spain", "Italy"], "Georgia_country")],
)
def test_the_other_seeds_choose_the_sense(others, expected):
    georgias = chosen(graph_of(demo_triples()), ["Georgia", *others])[0]
    assert (georgias[0], len(georgias)) == (expected, 2)


def test_seeds_that_are_all_ambiguous_agree():
    triples = [f"{name}_(band) plays rock" for name in ("Boston", "Chicago", "Queen")]
    triples += [f"{name} {link} x" for name in ("Boston", "Chicago") for link in ("in", "near")]
    triples += ["Queen reigns realm"]
    assert [nodes[0] for nodes in chosen(graph_of(triples), ["Boston", "Chicago", "Queen"])] == [
        "Boston_(band)",
        "Chicago_(band)",
        "Queen_(band)",
    ]


def test_alone_a_name_means_its_own_bearer_then_the_best_known():
    triples = [
        "Paris in France",
        "Paris,_Texas in Texas",
        "Paris,_Texas near Dallas",
        "Paris_(film) by someone",
    ]
    assert chosen(graph_of(triples), ["Paris"]) == [["Paris", "Paris,_Texas", "Paris_(film)"]]


def test_a_hundred_seeds_keep_all_their_senses():
    triples = [f"n{seed}_({sense}) r{seed}_{sense} x" for seed in range(100) for sense in range(20)]
    graph = graph_of(triples + [f"n{seed}_(7) plays rock" for seed in range(100)])
    result = chosen(graph, [f"n{seed}" for seed in range(100)])
    assert [(nodes[0], len(nodes)) for nodes in result] == [(f"n{seed}_(7)", 20) for seed in range(100)]


def test_a_seed_without_senses_stays_empty():
    graph = graph_of(["a_(x) p b", "a_(y) p b"])
    assert [len(nodes) for nodes in choose_senses(graph, [senses(graph, "a")[:0], senses(graph, "a")])] == [
        0,
        2,
    ]
