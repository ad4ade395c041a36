"""The array code for conditions, against a walk over plain sets."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from suchlike.expansion.auto.proposers.graph.conditions import (
    ANY,
    IS_A,
    NO_STEP,
    Extents,
    conditions_of,
    is_listable,
    meeting,
)
from tests.expansion.graphs import graph_of

TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
things, kinds = st.sampled_from("abcdefg"), st.sampled_from("XYZ")
facts = st.sets(
    st.tuples(things, st.sampled_from(["p", "q"]), things).filter(lambda t: t[0] != t[2]), min_size=3
)
typing = st.sets(
    st.tuples(things, st.just(TYPE), kinds) | st.tuples(kinds, st.just(SUBCLASS), kinds), max_size=8
)


def ends_of(graph, triples, names, step):
    if step == NO_STEP:
        return names
    if step == IS_A:
        found = {o for s, p, o in triples if p == TYPE and s in names}
        for _ in "XYZ":
            found |= {o for s, p, o in triples if p == SUBCLASS and s in found}
        return found
    pairs = [(o, s) if step & 1 else (s, o) for s, p, o in triples if p == graph.relations[step >> 1]]
    return {end for start, end in pairs if start in names}


def meets(graph, triples, node, first, second, end):
    reached = ends_of(graph, triples, ends_of(graph, triples, {graph.nodes[node]}, first), second)
    return bool(reached) if end == ANY else graph.nodes[end] in reached


@given(facts, typing)
def test_conditions_and_their_members(facts, typing):
    triples = sorted(facts | typing)
    graph = graph_of(triples)
    nodes, seed = np.arange(len(graph))[::-1], graph.nodes.find([min(facts)[0]])
    conditions = conditions_of(graph, seed).conditions
    expected = np.array(
        [[meets(graph, triples, node, *row) for node in nodes] for row in conditions.tolist()]
    )

    assert expected[:, nodes == seed[0]].all()
    assert np.array_equal(meeting(graph, conditions, nodes), expected)
    listable = is_listable(conditions)
    owners, members = Extents(graph, conditions[listable], 10**6).members(np.arange(listable.sum()))
    rows, columns = np.nonzero(expected[listable])
    assert set(zip(owners, members, strict=True)) == set(zip(rows, nodes[columns], strict=True))
