"""What ontologies, thesauri and dumps say indirectly, from Turtle to the graph that answers."""

import numpy as np
import pyoxigraph
import pytest

from tests.expansion.graphs import graph_of, layers_of, nodes, senses

PREFIXES = """
@prefix : <http://example.org/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix dbo: <http://dbpedia.org/ontology/> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix wb: <http://wikiba.se/ontology#> .
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> .
@prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> .
@prefix pr: <http://www.wikidata.org/prop/reference/> .
"""


def triples(turtle):
    def term(node):
        return str(node) if isinstance(node, pyoxigraph.BlankNode) else node.value

    def language(node):
        return (node.language or "") if isinstance(node, pyoxigraph.Literal) else None

    return [
        (term(quad.subject), term(quad.predicate), term(quad.object), language(quad.object))
        for quad in pyoxigraph.parse(PREFIXES + turtle, pyoxigraph.RdfFormat.TURTLE)
    ]


def read(*files):
    return graph_of(*map(triples, files))


def said(graph):
    """All facts, types and links of the hierarchy, in words."""
    everything, name = np.arange(len(graph)), graph.name
    facts = zip(*graph.facts.take(everything, "step", "node"), strict=True)
    return {
        f"{name(start)} {graph.relation_name(step >> 1)} {name(end)}"
        for start, step, end in facts
        if not step & 1
    } | {
        f"{name(lower)} {word} {name(upper)}"
        for word, links in (("a", graph.types), ("<", graph.superclasses))
        for lower, upper in zip(*links.take(everything, "node"), strict=True)
    }


def aliases(graph, name):
    return graph.aliases(nodes(graph, name).item())


@pytest.mark.parametrize(
    "link",
    [
        ":cough rdfs:subClassOf :symptom",
        ":cough wdt:P279 :symptom",
        ":cough skos:broader :symptom",
        ":symptom skos:narrower :cough",
        ":cough p:P279 [ ps:P279 :symptom ]",
        ":symptom owl:equivalentClass [ owl:unionOf (:cough :fever) ]",
        ":cough owl:equivalentClass [ owl:intersectionOf (:noise [ owl:intersectionOf (:symptom) ]) ]",
        ":cough rdfs:subClassOf :sign . :sign owl:deprecated true; rdfs:subClassOf :symptom",
    ],
)
def test_every_way_to_state_a_parent(link):
    assert "cough < symptom" in said(read(link + " ."))


PART_OF_BODY = "[ owl:onProperty obo:BFO_0000050; owl:someValuesFrom :body ]"


@pytest.mark.parametrize(
    "axiom",
    [
        f"rdfs:subClassOf :organ, {PART_OF_BODY}",
        f"owl:equivalentClass [ owl:intersectionOf (:organ {PART_OF_BODY}) ]",
        f"owl:intersectionOf (:organ {PART_OF_BODY})",
        "rdfs:subClassOf :organ, [ owl:onProperty obo:BFO_0000050; owl:hasValue :body ]",
    ],
)
def test_an_existential_restriction_is_a_fact(axiom):
    graph = read(f':heart {axiom} . obo:BFO_0000050 rdfs:label "part of" .')
    assert said(graph) == {"heart < organ", "heart part of body"}
    assert graph.has_name(np.arange(len(graph))).all()


@pytest.mark.parametrize(
    "expression",
    [
        "[ owl:onProperty :partOf; owl:allValuesFrom :body ]",
        f"[ owl:complementOf {PART_OF_BODY} ]",
        f"[ owl:unionOf ([ owl:complementOf :limb ] {PART_OF_BODY}) ]",
        f"[ owl:onProperty :near; owl:someValuesFrom {PART_OF_BODY} ]",
    ],
)
def test_what_need_not_hold_is_no_fact(expression):
    assert said(read(f":heart rdfs:subClassOf :organ, {expression} .")) == {"heart < organ"}


def test_synonyms_are_aliases_but_broader_and_hidden_names_only_find():
    graph = read(""":c1 rdfs:label "dyspnea"; oio:hasExactSynonym "breathlessness", "Atemnot"@de;
        oio:hasRelatedSynonym "air hunger"; oio:hasBroadSynonym "distress"; skos:hiddenLabel "dispnea" .""")
    for name in "breathlessness", "air hunger", "atemnot", "distress", "dispnea":
        assert graph.names(senses(graph, name)) == ["dyspnea"]
    assert aliases(graph, "dyspnea") == ("breathlessness", "air hunger")


CONCEPT = ":c1 xl:prefLabel :l1, :l2; xl:altLabel :l3 ."
FORMS = """:l1 a xl:Label; xl:literalForm "Mais"@de . :l2 xl:literalForm "maize"@en; dct:creator :Ann .
    :l3 xl:literalForm "corn"@en; rdfs:label "corn"; :acronymOf :l2 ."""


@pytest.mark.parametrize("files", [[CONCEPT + FORMS], [CONCEPT, FORMS], [FORMS, CONCEPT]])
def test_label_nodes_give_names_and_are_no_entities(files):
    graph = read(*files)
    assert graph.names(np.arange(len(graph))) == graph.names(senses(graph, "mais")) == ["maize"]
    assert aliases(graph, "maize") == ("corn",)


def test_redirects_are_aliases_and_pass_their_links_on():
    graph = read(
        ':Apollo :crew :Neal . :Neal rdfs:label "Neal Armstrong"@en . :Neil_Armstrong :born :Ohio .',
        ":Neal dbo:wikiPageRedirects :N._Armstrong . :N._Armstrong dbo:wikiPageRedirects :Neil_Armstrong .",
    )
    assert said(graph) == {"Apollo crew Neil Armstrong", "Neil Armstrong born Ohio"}
    assert aliases(graph, "Neal Armstrong") == ("Neal Armstrong", "N. Armstrong")


def test_redirects_in_a_circle_lose_nothing():
    graph = read(":A dbo:wikiPageRedirects :B . :B dbo:wikiPageRedirects :A; :near :C .")
    assert said(graph) == {"B near C"}


@pytest.mark.parametrize(
    "twin",
    [
        "http://d-nb.info/gnd/4011882-4",
        "http://data.bnf.fr/ark:/12148/cb11907966z",
        "http://id.loc.gov/authorities/names/n80125931",
        "http://publications.europa.eu/resource/authority/country/DEU",
        "http://sws.geonames.org/2921044/about.rdf",
        "http://purl.obolibrary.org/obo/GAZ_00002646",
        "http://example.org/lookup?code=de",
    ],
)
def test_an_identifier_is_no_alias(twin):
    graph = read(f":Germany :in :Europe; owl:sameAs <{twin}>, <http://dbpedia.org/resource/BRD> .")
    assert aliases(graph, "Germany") == ("BRD",)


@pytest.mark.parametrize(
    "mark",
    [
        "owl:deprecated true",
        'owl:deprecated "1"',
        "a owl:DeprecatedClass",
        "rdfs:subClassOf oio:ObsoleteClass",
    ],
)
def test_a_deprecated_term_is_left_out(mark):
    old = (
        ":cough rdfs:subClassOf :symptom; owl:deprecated false; :like :grippe . :grippe rdfs:label 'grippe' ."
    )
    graph = read(old, f":grippe rdfs:subClassOf :symptom; {mark} .")
    assert said(graph) == {"cough < symptom"}
    assert not len(senses(graph, "grippe"))


def test_the_bookkeeping_of_terms_is_left_out_but_a_book_keeps_its_author():
    graph = read("""
        :cough rdfs:subClassOf :symptom; dct:creator :Ann; obo:IAO_0000114 :ready; oio:inSubset :slim;
            :checkedBy :Bo; skos:changeNote [ dct:title "moved"; dct:creator :Ann ]; owl:disjointWith :fever .
        :checkedBy a owl:AnnotationProperty .
        [] a owl:Axiom; owl:annotatedSource :cough; owl:annotatedProperty obo:IAO_0000115; rdfs:label "why" .
        :Emma dct:creator :Austen .""")
    assert said(graph) == {"cough < symptom", "Emma creator Austen", "checkedBy a AnnotationProperty"}
    assert not len(senses(graph, "moved")) and not len(senses(graph, "why"))


def test_wikidata_s_best_statements_are_facts_and_their_nodes_are_left_out():
    graph = read("""
        wd:Q1 p:P27 :s1, :s2; p:P6 :s3, :s4; p:P31 :s5; wdt:P27 wd:Q30 .
        :s1 a wb:Statement; wb:rank wb:NormalRank; ps:P27 wd:Q30; pq:P459 wd:Q9; prov:wasDerivedFrom :r1 .
        :s2 wb:rank wb:DeprecatedRank; ps:P27 wd:Q31 .
        :s3 wb:rank wb:NormalRank; ps:P6 wd:Q7 . :s4 wb:rank wb:PreferredRank; ps:P6 wd:Q8 .
        :s5 ps:P31 wd:Q5 . :r1 a wb:Reference; pr:P248 wd:Q99 .""")
    assert said(graph) == {"Q1 P27 Q30", "Q1 P6 Q8", "Q1 a Q5"}
    assert sorted(graph.names(np.arange(len(graph)))) == ["Q1", "Q30", "Q5", "Q8"]


def test_so_are_those_of_its_older_dumps():
    graph = read("""wd:Q1 wd:P27s :s1, :s2 . :s1 wd:P27v wd:Q30; wd:P580q :t; prov:wasDerivedFrom :r .
        :s2 wd:P27v wd:Q31; <http://www.wikidata.org/ontology#rank>
            <http://www.wikidata.org/ontology#DeprecatedRank> .""")
    assert said(graph) == {"Q1 P27 Q30"}


def test_plain_triples_are_still_laid_on_an_ontology():
    assert (
        len(layers_of(triples(f":heart rdfs:subClassOf {PART_OF_BODY} ."), triples(":heart :near :lung .")))
        == 2
    )
