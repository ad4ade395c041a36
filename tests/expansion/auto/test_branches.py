"""Seeds that are classes or concepts: what is proposed, and what the bundled weights make of it."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import suchlike.data
from suchlike import Library
from suchlike.expansion.auto import Auto
from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.ranker import Sources
from tests.expansion.graphs import graph_of, names, query, rank
from tests.expansion.test_hierarchy import LINKS, branch, hierarchy

SEEDS = ["morphine", "ibuprofen", "acetaminophen"]
ANALGESICS = """opioid codeine fentanyl oxycodone pethidine NSAID aspirin naproxen diclofenac coxib celecoxib
    etoricoxib metamizole"""


@pytest.fixture(scope="module")
def medicines():
    library = Library.temporary()
    library.add(Path(suchlike.data.__file__).with_name("medicines.obo"), workers=1)
    return library


def members(result):
    return {member.name for member in result.members}


def proposed(graph, seeds, rejected=()):
    """Each set's label, and its members."""
    incidence = lay_out(Sources(graph=graph), query(graph, seeds, rejected))
    nodes = incidence.columns.ids["graph"] if incidence else None
    return {
        incidence.labels(row)[0][0]: set(names(graph, nodes[holds]))
        for row, holds in enumerate(incidence.holds if incidence else ())
    }


@settings(max_examples=60, deadline=None)
@given(LINKS, st.data())
def test_a_proposed_branch_is_all_that_lies_under_its_top(links, data):
    graph = hierarchy(links)
    terms = st.sampled_from(names(graph, range(len(graph))))
    seeds = data.draw(st.lists(terms, min_size=1, max_size=3, unique=True))
    sets = proposed(graph, seeds)
    for top in sets.keys() & set("abcdefgh"):
        assert sets[top] == branch(links, top) - ({top} - {*seeds})
    common = [(top, held) for _, top in links if {*seeds} <= (held := branch(links, top))]
    for top, held in common:
        if held - {top, *seeds} and not any(other < held for _, other in common):
            assert any(held - {*sets} <= found <= held for found in sets.values())


def test_the_branch_is_named_after_its_top_and_shown_by_the_chain(medicines):
    result = medicines.expand(SEEDS)
    assert (result.label, members(result)) == ("Analgesic", set(ANALGESICS.split()))
    celecoxib = next(member for member in result.members if member.name == "celecoxib")
    assert [hop.end for hop in celecoxib.evidence[0].path] == ["coxib", "NSAID", "analgesic"]


def test_the_branch_above_and_the_siblings_are_readings(medicines):
    seeds = ["ibuprofen", "naproxen", "diclofenac"]
    readings = {reading.label: reading.key for reading in medicines.expand(seeds).readings}
    assert {"NSAID", "Directly under NSAID", "Analgesic"} <= readings.keys()
    assert members(medicines.expand(seeds, reading=readings["Directly under NSAID"])) == {"aspirin", "coxib"}
    assert members(medicines.expand(seeds, reading=readings["Analgesic"])) >= {"codeine", "celecoxib"}


def test_a_rejected_term_has_its_branch_proposed_and_cut_out(medicines):
    sets = proposed(medicines.indexed().graph, SEEDS, ["celecoxib"])
    assert sets["coxib"] == {"celecoxib", "etoricoxib"}
    assert sets["analgesic"] - sets["analgesic, without coxib"] == {"coxib", "celecoxib", "etoricoxib"}


@pytest.mark.parametrize(
    ("kind", "under"), [("owl:Class", "rdfs:subClassOf"), ("skos:Concept", "skos:broader"), ("", "P279")]
)
def test_thirty_levels_and_no_set_of_all_classes(kind, under):
    links = [(f"{tree}{level}", f"{tree}{level - 1}") for tree in "abc" for level in range(1, 31)]
    links += [(f"{upper}x{leaf}", upper) for _, upper in links for leaf in range(2)]
    links += [(f"{tree}0", "root") for tree in "abc"]
    triples = [(lower, under, upper) for lower, upper in links]
    graph = graph_of(triples + [(lower, "rdf:type", kind) for lower, _ in links if kind])
    seeds = ["a0x1", "a14x0", "a30"]
    assert not [label for label in proposed(graph, seeds) if kind in label or "broader" in label if kind]
    ranking = rank(Auto, graph, seeds)
    assert set(names(graph, ranking.nodes[: ranking.cut])) == branch(links, "a0") - {"a0", *seeds}
    assert len(ranking.explain(names(graph, ranking.nodes).index("a29"))[0].path) == 29


def test_a_flat_vocabulary_is_still_one_set():
    graph = graph_of([f"{term} rdf:type skos:Concept" for term in "abcde"])
    assert list(proposed(graph, "ab").values()) == [set("abcde")]


def test_a_huge_branch_comes_back_whole():
    terms = np.arange(1, 40_000).tolist()
    graph = graph_of([(f"t{term}", "rdfs:subClassOf", f"t{(term - 1) // 5}") for term in terms])
    ranking = rank(Auto, graph, ["t4000", "t5500", "t6900"])
    expected = level = {1}
    while level := {child for term in level for child in range(5 * term + 1, min(5 * term + 6, 40_000))}:
        expected = expected | level
    found = {int(name[1:]) for name in names(graph, ranking.nodes[: ranking.cut])}
    assert found == expected - {1, 4000, 5500, 6900}


def test_a_branch_does_not_take_the_like_name_of_the_one_above(tmp_path):
    leaves = [f"drug {number}" for number in range(30)]
    links = [(leaf, "penicillin") for leaf in leaves]
    links += [(name, "penicillanic acids") for name in ("penicillin", "sulbactam", "tazobactam")]
    terms = [
        f"[Term]\nid: X:{low.replace(' ', '')}\nname: {low}\nis_a: X:{up.replace(' ', '')}"
        for low, up in links
    ]
    terms.append("[Term]\nid: X:penicillanicacids\nname: penicillanic acids")
    (tmp_path / "a.obo").write_text("format-version: 1.2\n\n" + "\n\n".join(terms) + "\n")
    library = Library(tmp_path / "library")
    library.add(tmp_path / "a.obo", workers=1)
    result = library.expand(leaves[:3])
    assert (result.label, members(result)) == ("Penicillin", set(leaves[3:]))
