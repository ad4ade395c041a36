import pytest
from rdflib import RDF, SKOS, Graph

from suchlike import Dictionary, Library
from suchlike.dictionary.exports import FORMATS

HOME = "http://example.org/"
ONTOLOGY = f"""@prefix : <{HOME}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:cough rdfs:subClassOf :symptom; <http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> "tussis" .
:pain rdfs:subClassOf :symptom . :fever rdfs:subClassOf :symptom .
:dry_cough rdfs:subClassOf :cough . :hack rdfs:subClassOf :dry_cough . :whoop rdfs:subClassOf :hack, :pain .
:ache rdfs:subClassOf :pain, :hurt . :hurt rdfs:subClassOf :ache .
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ontology")
    (folder / "a.ttl").write_text(ONTOLOGY)
    library = Library(folder / "library")
    library.add(folder / "a.ttl", workers=1)
    return library


def new(folder, library, terms):
    return Dictionary.new(folder / "a.dict", [HOME + term for term in terms.split()], library=library)


def links(dictionary):
    """Those of the SKOS export, which is made without a library and must keep the reference's rules."""
    graph = Graph().parse(data=Dictionary(dictionary.path).export("skos"), format="turtle")
    concepts, broader = set(graph.subjects(RDF.type, SKOS.Concept)), set(graph.subject_objects(SKOS.broader))
    assert broader == {(lower, upper) for upper, lower in graph.subject_objects(SKOS.narrower)}
    assert {end for link in broader for end in link} <= concepts
    assert set(graph.subjects(SKOS.topConceptOf)) == concepts - {lower for lower, _ in broader}
    # S9: a scheme is no concept. S13, S14: one preferred label, which is no other. S46: no broader match.
    assert not concepts & set(graph.subjects(RDF.type, SKOS.ConceptScheme))
    names = {concept: graph.value(concept, SKOS.prefLabel, any=False) for concept in concepts}
    assert not any((concept, SKOS.altLabel, name) in graph for concept, name in names.items())
    assert not broader & set(graph.subject_objects(SKOS.exactMatch))
    assert not any(lower in graph.transitive_objects(upper, SKOS.broader) for lower, upper in broader)
    return {f"{names[lower]} < {names[upper]}" for lower, upper in broader}


def test_members_hang_from_the_nearest_members_above_in_whatever_order_they_came(tmp_path, library):
    dictionary = new(tmp_path, library, "whoop pain")
    assert links(dictionary) == {"whoop < pain"}
    dictionary.accept([HOME + "cough"])
    assert links(dictionary) == {"whoop < pain", "whoop < cough"}
    dictionary.accept([HOME + "hack"])
    assert links(dictionary) == {"whoop < pain", "whoop < hack", "hack < cough"}
    assert [entry.name for entry in dictionary.broader("hack")] == ["cough"]


def test_edits_without_the_library_keep_the_hierarchy(tmp_path, library):
    dictionary = Dictionary(new(tmp_path, library, "cough dry_cough hack whoop").path)
    whole = links(dictionary)
    dictionary.reject("dry cough")
    dictionary.merge("hack", "whoop")
    assert links(dictionary) == {"hack < cough"}
    dictionary.remove("cough")
    assert links(dictionary) == set()
    for _ in range(3):
        dictionary.undo()
    assert links(dictionary) == whole == {"dry cough < cough", "hack < dry cough", "whoop < hack"}


def test_a_cycle_is_opened(tmp_path, library):
    assert links(new(tmp_path, library, "ache hurt pain")) == {"ache < pain", "ache < hurt"}


@pytest.mark.parametrize(("terms", "count"), [("cough pain fever", 0), ("cough hack", 2)])
def test_only_links_between_entries_are_stored(tmp_path, library, terms, count):
    text = new(tmp_path, library, terms).path.read_text()
    assert text.count('"broader"') == count
    assert HOME + "symptom" not in text


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"txt"}))
def test_synonyms_reach_the_exports(tmp_path, library, name):
    assert "tussis" in Dictionary.new(tmp_path / "a.dict", ["cough", "pain"], library=library).export(name)
