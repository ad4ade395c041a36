import numpy as np
import pytest

from suchlike.expansion.methods.paths.candidates import candidates_among
from suchlike.expansion.methods.paths.search import Search
from tests.expansion.graphs import graph_of, names, query

WDT = "http://www.wikidata.org/prop/direct/"


def candidates(types, taxonomy="", is_a="rdf:type", below="rdfs:subClassOf"):
    """Among the entities of `types`, for the seeds a and b."""
    triples = [(entity, is_a, kind) for entity, kinds in types.items() for kind in kinds.split()]
    triples += [pair.replace("<", f" {below} ") for pair in taxonomy.split()]
    graph = graph_of(triples + [(entity, "in", "group") for entity in types])
    reached = np.sort(graph.nodes.find(types))
    return set(names(graph, candidates_among(Search(graph, query(graph, "ab")), reached)))


@pytest.mark.parametrize("predicates", [("rdf:type", "rdfs:subClassOf"), (f"{WDT}P31", f"{WDT}P279")])
def test_the_most_specific_common_class_with_its_subclasses(predicates):
    types = {"a": "son actor", "b": "mime aviator", "c": "actor", "d": "mime", "e": "son", "f": "person"}
    assert candidates(types, "mime<actor actor<person son<person", *predicates) == {"c", "d"}


def test_several_most_specific_classes_are_united():
    types = {"a": "actor writer", "b": "actor writer", "c": "actor", "d": "writer", "e": "person"}
    assert candidates(types, "actor<person writer<person") == {"c", "d"}


def test_classes_on_a_cycle_are_one():
    types = {"a": "film", "b": "movie", "c": "film", "d": "movie", "e": "work"}
    assert candidates(types, "film<movie movie<film movie<work") == {"c", "d"}


def test_an_untyped_seed_leaves_all_that_is_reached():
    assert candidates({"a": "actor", "b": "", "c": "film", "d": ""}) == {"c", "d"}


def test_a_class_of_the_seeds_alone_gives_way_to_the_next():
    types = {"a": "twin", "b": "twin", "c": "person", "d": "film"}
    assert candidates(types, "twin<person") == {"c"}


def test_a_tiny_class_among_very_many_gives_way_to_the_next():
    types = {"a": "twin", "b": "twin", "c": "twin", "d": "film"} | {f"x{n}": "person" for n in range(300)}
    assert len(candidates(types, "twin<person")) == 301


def test_a_class_of_everything_is_not_specific():
    item = "http://wikiba.se/ontology#Item"
    types = {"a": f"city {item}", "b": f"city {item}", "c": f"city {item}", "d": item}
    assert candidates(types) == {"c"}


def test_a_blank_node_without_a_label_is_no_answer():
    assert candidates({"a": "", "b": "", "c": "", "_:x": ""}) == {"c"}
