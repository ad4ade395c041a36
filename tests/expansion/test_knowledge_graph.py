import numpy as np
import pytest

from suchlike.expansion.graphs.node_names import ALIAS
from suchlike.expansion.graphs.vocabulary import MISSING
from tests.expansion.graphs import graph_of, names, nodes, senses

LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
Q = "http://www.wikidata.org/entity/Q1726"
MUNICH = [
    (Q, LABEL, "München", "de"),
    (Q, "https://schema.org/name", "Munich", "en-gb"),
    (Q, "http://www.w3.org/2004/02/skos/core#prefLabel", "Monaco di Baviera", "it"),
    (Q, "http://www.w3.org/2004/02/skos/core#altLabel", "Muenchen", "en"),
]


@pytest.mark.parametrize(
    ("term", "name", "is_iri"),
    [
        ("http://dbpedia.org/resource/AC/DC", "AC/DC", True),
        ("http://dbpedia.org/resource/K%C3%B6ln_Hbf", "Köln Hbf", True),
        ("http://yago-knowledge.org/resource/Up__u0028_film_u0029_", "Up (film)", True),
        ("http://example.org/terms#Oslo", "Oslo", True),
        ("http://example.org/people/alice#me", "alice", True),
        ("http://example.org/cities/Oslo/", "Oslo", True),
        ("urn:city:Oslo", "Oslo", True),
        ("Mission:_Impossible", "Mission: Impossible", False),
        ("Face/Off", "Face/Off", False),
    ],
)
def test_a_name_from_the_iri(term, name, is_iri):
    graph = graph_of([(term, "p", "o")])
    (node,) = nodes(graph, name)
    assert (graph.name(node), graph.iri(node), graph.find_iri(term)) == (name, term if is_iri else None, node)


@pytest.mark.parametrize(
    ("languages", "name", "aliases"),
    [
        (["en"], "Munich", ("Muenchen",)),
        (["DE", "en"], "München", ("Munich", "Muenchen")),
        (["fr", "it"], "Monaco di Baviera", ()),
        (["fr"], "Munich", ()),
    ],
)
def test_labels_follow_the_language_preference_and_all_are_keys(languages, name, aliases):
    graph = graph_of(MUNICH, languages=languages)
    assert (graph.name(0), graph.aliases(0)) == (name, aliases)
    assert list(nodes(graph, "München", "Munich", "Muenchen", "Q1726")) == [0] * 4


def test_an_alternative_label_names_only_what_has_no_readable_iri():
    graph = graph_of([(term, "skos:altLabel", "Big Apple", "") for term in ("New_York", "Q60", "_:b")])
    assert sorted(names(graph, range(3))) == ["Big Apple", "Big Apple", "New York"]


def test_a_name_without_its_qualifier_is_a_weak_key():
    graph = graph_of(["Georgia_(U.S._state) near Austin,_Texas"])
    assert names(graph, nodes(graph, "Georgia", "Austin")) == ["Georgia (U.S. state)", "Austin, Texas"]
    assert not len(graph.named(graph.keys.find(["georgia"]), ALIAS)[1])
    assert [graph.aliases(node) for node in nodes(graph, "Georgia", "Austin")] == [("Georgia",), ()]


def test_same_as_lends_names_and_is_no_fact():
    graph = graph_of([*MUNICH, ("Minga", "owl:sameAs", Q), "Minga in Bavaria"])
    (node,) = senses(graph, "München")
    assert (graph.name(node), graph.aliases(node)) == ("Minga", ("Munich", "Muenchen"))
    assert graph.find_iri(f"<{Q}>") == node
    assert "münchen" in graph.keys.texts(graph.keys_of(np.array([node]))[1])
    assert graph.counts().facts == 1


def test_an_article_is_no_sense_of_its_topic():
    graph = graph_of([*MUNICH, ("https://en.wikipedia.org/wiki/Munich", "http://schema.org/about", Q)])
    assert graph.nodes.texts(senses(graph, "Munich")) == [Q]


@pytest.mark.parametrize("code", ["Q42", "m.02kz_", "2950159", "Mx4rmlEQzqBsTMqGmK2UN2Tg_w"])
def test_the_code_of_a_twin_is_no_alias(code):
    graph = graph_of([f"Maker owl:sameAs {code}", "Maker owl:sameAs 3M", "Maker in Minnesota"])
    assert graph.aliases(nodes(graph, "Maker").item()) == ("3M",)


def test_an_unknown_iri_is_missing():
    assert graph_of(MUNICH).find_iri("http://example.org/nothing") == MISSING


@pytest.mark.parametrize(
    ("predicate", "name"),
    [
        ("http://yago-knowledge.org/resource/wasBornIn", "was born in"),
        ("http://rdf.freebase.com/ns/film.actor.film..film.performance.film", "actor film"),
        ("/people/person/place_of_birth", "person place of birth"),
        ("http://www.wikidata.org/prop/direct/P36", "capital"),
        ("http://www.wikidata.org/prop/direct/P37", "P37"),
    ],
)
def test_a_relation_in_words(predicate, name):
    graph = graph_of([("a", predicate, "b"), ("http://www.wikidata.org/entity/P36", LABEL, "capital", "en")])
    assert graph.relation_name(0) == name


def test_a_yago_class_in_words():
    assert graph_of([("wordnet_actor_109765278", "p", "wordnet_actor_109765278")]).class_name(0) == "actor"
