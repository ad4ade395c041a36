import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from suchlike.expansion.graphs.knowledge_graph import GraphCounts, KnowledgeGraph
from suchlike.extraction.index import graph as building
from suchlike.extraction.index.graph import folding
from tests.expansion.graphs import demo_triples, graph_of, layers_of

TERMS = st.sampled_from(["a", "b", "c_(x)", "c", "Q1", "_:n", "http://example.org/a"])
LINKS = st.tuples(TERMS, st.sampled_from(["p", "q", "rdf:type", "rdfs:subClassOf", "owl:sameAs"]), TERMS)
LITERALS = st.tuples(
    TERMS,
    st.sampled_from(["rdfs:label", "skos:altLabel", "height"]),
    st.sampled_from(["A", "b", "Zed (y)", ""]),
    st.sampled_from(["", "en", "de"]),
)
SOME_TRIPLES = st.lists(LINKS | LITERALS, max_size=20)


def stated_facts(graph):
    everything = np.arange(len(graph))
    return sorted(
        (graph.nodes[node], graph.relations[step >> 1], graph.nodes[end], step & 1)
        for node, step, end in zip(*graph.facts.take(everything, "step", "node"), strict=True)
    )


def answers(graph):
    """All that a graph can be asked, without its ids."""
    everything, term = np.arange(len(graph)), graph.nodes.__getitem__

    def pairs(found, left=term, right=term):
        return sorted((left(owner), right(value)) for owner, value in zip(*found, strict=True))

    hierarchy = graph.types, graph.instances, graph.superclasses, graph.subclasses
    return (
        graph.counts(),
        stated_facts(graph),
        sorted((term(n), graph.name(n), graph.aliases(n), term(graph.find_iri(term(n)))) for n in everything),
        [pairs(links.take(everything, "node")) for links in hierarchy],
        pairs(graph.classes_of(everything)),
        pairs(graph.keys_of(everything), right=graph.keys.__getitem__),
        pairs(graph.named(np.arange(len(graph.keys))), left=graph.keys.__getitem__),
    )


@given(SOME_TRIPLES, SOME_TRIPLES)
def test_base_and_delta_answer_like_a_full_build(old, new):
    assert answers(graph_of(old, new)) == answers(graph_of(new + old))


INDIRECT = """p rdf:type rdfs:subClassOf skos:broader owl:equivalentClass owl:onProperty owl:someValuesFrom
    owl:intersectionOf owl:unionOf rdf:first rdf:rest skosxl:altLabel dbo:wikiPageRedirects dct:creator
    skos:changeNote owl:annotatedSource
    http://www.wikidata.org/prop/P1 http://www.wikidata.org/prop/statement/P1"""
FEW_TERMS = st.sampled_from(["a", "b", "c", "d", "p", "_:n"])
INDIRECT_TRIPLES = st.lists(
    st.tuples(FEW_TERMS, st.sampled_from(INDIRECT.split()), FEW_TERMS)
    | st.tuples(FEW_TERMS, st.just("rdf:type"), st.sampled_from(["owl:Class", "owl:AnnotationProperty"]))
    | st.tuples(
        FEW_TERMS,
        st.sampled_from(["rdfs:label", "skosxl:literalForm", "owl:deprecated"]),
        st.just("true"),
        st.just(""),
    ),
    max_size=6,
)


@given(INDIRECT_TRIPLES, INDIRECT_TRIPLES)
def test_so_do_they_where_one_triple_changes_the_meaning_of_another(old, new):
    assert answers(graph_of(old, new)) == answers(graph_of(new + old))


# A class without a name is left out, with its facts.
NAMED_LINKS = st.lists(LINKS.filter(lambda triple: triple[1] in "pq" or "_:n" not in triple))


@given(NAMED_LINKS, NAMED_LINKS)
def test_facts_are_distinct_and_can_be_followed_both_ways(old, new):
    graph, facts = graph_of(old, new), {triple for triple in old + new if triple[1] in "pq"}
    expected = [(*fact, 0) for fact in facts] + [(*reversed(fact), 1) for fact in facts]
    assert stated_facts(graph) == sorted(expected)
    nodes, steps, sizes = graph.facts.fans(np.arange(len(graph)))
    fans, ends = graph.follow(nodes, steps)
    assert list(np.bincount(fans)) == list(sizes) == list(graph.facts.fan_sizes(nodes, steps))
    followed = zip(nodes[fans], steps[fans], ends, strict=True)
    assert sorted(followed) == sorted(
        zip(*graph.facts.take(np.arange(len(graph)), "step", "node"), strict=True)
    )


def test_a_delta_holds_only_what_is_new():
    triples = demo_triples()
    _, delta = layers_of(triples, [*triples, "a p b"])
    assert KnowledgeGraph([delta]).counts() == GraphCounts(2, 1, 1, 0, 0, 0)
    assert max(map(len, delta.values())) < 10


def test_many_partitions_give_the_same_graph_as_one():
    triples = demo_triples()
    assert answers(graph_of(triples[::2], triples[1::3], triples, task_rows=200)) == answers(
        graph_of(triples)
    )


def tangles(draw, count):
    """Small graphs that share no term, each with a few of the indirect ways to say something."""
    kinds = ["owl:Class", "owl:AnnotationProperty", "owl:Axiom"]
    sayings = [("rdf:type", kind) for kind in kinds] + [("wikibase:rank", "wikibase:PreferredRank")]
    sayings += [(name, "true", "") for name in ("rdfs:label", "skosxl:literalForm", "owl:deprecated")]
    for number in range(count):
        terms = [f"{name}{number}" for name in ("a", "b", "c", "d", "e", "f", "_:n")]
        usual = ["rdf:type", "rdfs:subClassOf", "dbo:wikiPageRedirects", terms[0]]
        predicates = [*usual, *draw.sample(INDIRECT.split(), 5)]
        for subject in draw.choices(terms, k=draw.randint(3, 14)):
            link = draw.choice(predicates), draw.choice(terms)
            yield subject, *(draw.choice(sayings) if draw.random() < 0.25 else link)


def test_folding_in_partitions_equals_folding_all_at_once(monkeypatch):
    triples = list(tangles(random.Random(0), 400))
    random.Random(0).shuffle(triples)
    parted = graph_of(triples, task_rows=600)
    monkeypatch.setattr(folding, "roundabout", lambda some: (some.roles >= 0, some.labels.nodes >= 0))
    monkeypatch.setattr(building, "simple_redirects", lambda some: some.roles < 0)
    assert answers(parted) == answers(graph_of(triples))


def test_the_bulky_kinds_of_triple_are_never_gathered_in_one_process(monkeypatch):
    prop = "http://www.wikidata.org/prop/"
    bulky = f"""Q# {prop}P1 s#, s# {prop}statement/P1 v#, s# wikibase:rank wikibase:PreferredRank,
        Q# {prop}P1 t#, t# {prop}statement/P1 w#, s# prov:wasDerivedFrom r#, r# rdf:type wikibase:Reference,
        v# rdf:type owl:Class, v# rdfs:subClassOf top, v# skos:broader top, v# dct:creator Ann,
        _:a# rdf:type owl:Axiom, _:a# owl:annotatedSource v#, _:a# dct:source book,
        old# dbo:wikiPageRedirects v#, Q# near old#"""
    triples = [triple.replace("#", str(number)) for triple in bulky.split(",") for number in range(10)]
    monkeypatch.setattr(folding, "affected", None)
    facts = [fact[:3] for fact in stated_facts(graph_of(triples, task_rows=30)) if fact[0] == "Q7"]
    assert facts == [("Q7", f"{prop}direct/P1", "v7"), ("Q7", "near", "v7")]


def test_no_triples_make_an_empty_graph():
    assert not any(graph_of([]).counts())
