"""The walks, against their definitions, on hierarchies with several parents and cycles."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from suchlike.expansion.graphs.hierarchy import Ancestry, Branches, chain
from suchlike.expansion.linking.seed_report import describe_senses
from suchlike.expansion.methods.paths.mp_ese import MpEse
from tests.expansion.graphs import graph_of, names, nodes, rank, senses

TERMS = st.sampled_from("abcdefgh")
LINKS = st.sets(st.tuples(TERMS, TERMS).filter(lambda link: link[0] != link[1]), min_size=1, max_size=12)


def hierarchy(links, *facts):
    return graph_of([*((lower, "rdfs:subClassOf", upper) for lower, upper in sorted(links)), *facts])


def branch(links, top):
    found = {top}
    while more := {lower for lower, upper in links if upper in found} - found:
        found |= more
    return found


@given(LINKS, st.integers(1, 8))
def test_a_branch_is_whole_or_given_up(links, limit):
    graph = hierarchy(links)
    everything, branches = np.arange(len(graph)), Branches(graph)
    branches.add(everything[:2], limit)
    branches.add(everything, limit)
    for top, size, is_whole in zip(branches.tops, branches.sizes, branches.is_whole, strict=True):
        expected = branch(links, graph.name(top))
        found = everything[branches.bits_of(everything) & branches.bit(np.array([top])) > 0]
        assert is_whole <= (len(expected) <= limit)
        assert is_whole or len(expected) > limit or len(links) > 2 * limit
        assert not is_whole or (set(names(graph, found)), size) == (expected, len(expected))


@given(LINKS, st.data())
def test_the_lowest_common_branches_include_every_least_one(links, data):
    graph = hierarchy(links)
    terms = data.draw(st.sets(st.sampled_from(names(graph, range(len(graph)))), min_size=1, max_size=3))
    common = [held for _, top in links if terms <= (held := branch(links, top))]
    tops = Ancestry(graph, nodes(graph, *terms)).lowest_common(8)
    found = [branch(links, top) for top in names(graph, tops)]
    least = [held for held in common if not any(other < held for other in common)]
    assert all(held in found for held in least)
    for term in terms if common else ():
        way = names(graph, chain(graph, nodes(graph, term).item(), tops[:1].tolist()))
        assert (way[0], way[-1]) == (term, graph.name(tops[0]))
        assert set(pairwise(way)) <= links


DRUGS = [("aspirin", "acid"), ("ibuprofen", "acid"), ("naproxen", "arylacid"), ("arylacid", "acid")]
DRUGS += [("acid", "chemical"), ("morphine", "alkaloid"), ("alkaloid", "chemical")]


def test_mp_ese_keeps_to_the_branch_of_seeds_that_are_classes():
    roles = [f"{drug} hasRole analgesic" for drug in ("aspirin", "ibuprofen", "naproxen", "morphine")]
    graph = hierarchy(DRUGS, *roles)
    assert names(graph, rank(MpEse, graph, ["aspirin", "ibuprofen"]).nodes) == ["naproxen"]


def test_mp_ese_gives_the_whole_branch_where_there_are_no_facts():
    graph = hierarchy(DRUGS)
    ranking = rank(MpEse, graph, ["aspirin", "ibuprofen"])
    members = names(graph, ranking.nodes[: ranking.cut])
    assert sorted(members) == ["arylacid", "naproxen"]
    assert [hop.end for hop in ranking.explain(members.index("naproxen"))[0].path] == ["arylacid", "acid"]


def test_a_branch_of_the_seeds_alone_gives_way_to_the_next():
    graph = hierarchy(DRUGS)
    ranking = rank(MpEse, graph, ["naproxen", "arylacid"])
    assert sorted(names(graph, ranking.nodes)) == ["aspirin", "ibuprofen"]


def test_a_shortcut_does_not_make_a_wide_branch_the_lowest():
    graph = hierarchy([*DRUGS, ("naproxen", "chemical"), ("aspirin", "chemical")])
    assert names(graph, Ancestry(graph, nodes(graph, "naproxen", "aspirin")).lowest_common(8)) == ["acid"]


def test_namesakes_are_told_apart_by_their_parents():
    graph = hierarchy([("cold_(a)", "infection"), ("cold_(b)", "sensation")], "cold_(a) rdf:type owl:Class")
    described = describe_senses(graph, senses(graph, "cold"))
    assert sorted(sense.description for sense in described) == ["infection", "sensation"]
