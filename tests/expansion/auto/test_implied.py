"""Classes that an ontology implies by a relation."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchlike import Library
from suchlike.expansion.auto import Auto
from suchlike.expansion.graphs.restrictions import meeting_terms, restrictions_on, way_to
from tests.expansion.graphs import graph_of, names, rank

PAIRS = st.sets(
    st.tuples(*[st.sampled_from("abcdefg")] * 2).filter(lambda pair: len({*pair}) > 1), max_size=7
)


def joined(one, other):
    return {(a, d) for (a, b), (c, d) in product(one, other) if b == c}


def transitive(pairs):
    while more := joined(pairs, pairs) - pairs:
        pairs = pairs | more
    return pairs


@settings(max_examples=60, deadline=None)
@given(PAIRS, PAIRS.filter(len), st.sampled_from(["has_role", "part_of"]))
def test_restrictions_are_met_as_in_the_definition(links, facts, relation):
    graph = graph_of(
        [f"{a} rdfs:subClassOf {b}" for a, b in sorted(links)]
        + [f"{a} {relation} {b}" for a, b in sorted(facts)]
    )
    under = transitive(links) | {(term, term) for term in "abcdefg"}
    meets = joined(joined(under, facts), under)
    meets = transitive(meets) if relation == "part_of" else meets

    found = restrictions_on(graph, np.arange(len(graph)))
    extents = meeting_terms(graph, found, np.full(len(found.hits), np.inf))
    rows = list(zip(found.steps.tolist(), found.fillers.tolist(), extents, strict=True))
    assert {(name, graph.name(filler)) for _, filler, terms in rows for name in names(graph, terms)} == meets
    assert found.hits.tolist() == list(map(len, extents))
    for step, filler, terms in rows:
        way = way_to(graph, int(terms[0]), step, filler)
        assert (way[0].start, way[-1].end) == (graph.name(terms[0]), graph.name(filler))


@pytest.fixture(scope="module")
def chemicals(tmp_path_factory):
    """Twenty families of ten. In each of the first six, one has the role of some kind of insecticide."""
    terms = {"chemical": [], "role": [], "insecticide": ["is_a: T:role"], "salt": ["is_a: T:c5x0"]}
    for family in range(20):
        terms[f"family{family}"] = ["is_a: T:chemical"]
        terms |= {f"c{family}x{number}": [f"is_a: T:family{family}"] for number in range(10)}
    for family in range(6):
        terms[f"kind{family}"] = ["is_a: T:insecticide"]
        terms[f"c{family}x0"].append(f"relationship: has_role T:kind{family}")
    path = tmp_path_factory.mktemp("implied") / "chemicals.obo"
    stanzas = ["\n".join(["[Term]", f"id: T:{name}", f"name: {name}", *rest]) for name, rest in terms.items()]
    path.write_text("\n\n".join(["format-version: 1.2", *stanzas]) + "\n", encoding="utf-8")
    library = Library.temporary()
    library.add(path, workers=1)
    return library


def test_a_role_gathers_its_kinds_and_what_inherits_it(chemicals):
    result = chemicals.expand(["c0x0", "c1x0", "c2x0"])
    members = {member.name: member for member in result.members}
    assert (result.label, set(members)) == ("Has role insecticide", {"c3x0", "c4x0", "c5x0", "salt"})
    assert [hop.end for hop in members["salt"].evidence[0].path] == ["c5x0", "kind5", "insecticide"]


def test_a_fact_that_two_sets_rest_on_is_shown_once():
    facts = [f"{term} has_role poison" for term in "abcde"] + ["f rdfs:subClassOf e"]
    facts += [f"{term} rdfs:subClassOf thing" for term in "abcdeghijklmnopqrstuvw"]
    ranking = rank(Auto, graph_of(facts), "abc")
    texts = [piece.text for piece in ranking.explain(0)]
    assert len(texts) == len(set(texts)) > 0
