import json
from itertools import pairwise

import pytest
import rdflib

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.rdf import jsonld
from suchlike.extraction.readers.rdf.terms import read_rdflib
from tests.extraction.readers.samples import RDF, ROW, TRIPLE, rdf_xml, reading, rows_of, saved

YAGO = "http://yago-knowledge.org/resource/"
TURTLE = '@prefix a: <http://a.test/> . a:s a:p a:o, "Köln"@DE, 7, "two\\nlines" .'
ROWS = {ROW, (*ROW[:2], "Köln", "de"), (*ROW[:2], "7", ""), (*ROW[:2], "two\nlines", "")}


@pytest.mark.parametrize(
    ("suffix", "syntax"),
    [("nt", "nt"), ("ttl", "turtle"), ("trig", "trig"), ("rdf", "xml"), ("json", "json-ld")],
)
def test_each_syntax_as_rdflib_writes_it(tmp_path, suffix, syntax):
    data = rdflib.Graph().parse(data=TURTLE).serialize(format=syntax, encoding="utf-8")
    assert set(reading(tmp_path, f"a.{suffix}", data).triples) == ROWS


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", [rdflib.Graph, rdflib.Dataset])
def test_a_graph_in_memory(kind):
    graph = kind()
    graph.parse(data=TURTLE + " [] a:p a:o .", format="turtle")
    blank, *rest = rows_of(read_rdflib(graph))
    assert blank[0].startswith("_:")
    assert set(rest) == ROWS


def test_a_json_ld_graph_is_streamed_past_the_limit_on_one_object(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonld, "DOCUMENT_BYTES", 100_000)
    nodes = [{"@id": f"_:n{number}", "p": {"@id": f"_:n{number + 1}"}} for number in range(4000)]
    document = {"@context": {"@vocab": "http://a.test/"}, "@graph": nodes, "@id": "http://a.test/s", "p": 1.5}
    *chain, last = reading(tmp_path, "a.jsonld", json.dumps(document, indent=1)).triples

    assert len(chain) == 4000
    assert all(first[2] == second[0] for first, second in pairwise(chain))
    assert (last[0], float(last[2])) == (ROW[0], 1.5)


def test_anonymous_nodes_get_the_same_labels_each_time(tmp_path):
    first, second = (reading(tmp_path, "a.ttl", "[ <p> [] ] <p> _:0 .").triples for _ in range(2))
    assert first == second
    assert len({node for row in first for node in (row[0], row[2])}) == 3


@pytest.mark.parametrize("prefix", ["<#>", "<a.ttl#>"])
def test_relative_iris_need_no_base(tmp_path, prefix):
    [row] = reading(tmp_path, "a.ttl", f"@prefix : {prefix} .\n:Oslo :in <AC/DC> .").triples
    assert row == ("file://document/a.ttl#Oslo", "file://document/a.ttl#in", "AC/DC", None)


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        (rb"<s> <p> <http://a.test/a\nb> .", 1),
        (b'<s> <p> "open .', 1),
        (b"<s> <p> <http://a.test/a\nb> .", 2),
    ],
)
def test_turtle_of_one_triple_a_line_loses_only_a_broken_line(tmp_path, line, lost):
    found = reading(tmp_path, "a.ttl", b"# started\n" + TRIPLE + line + b"\n" + TRIPLE)
    assert (found.triples, found.skipped("not valid Turtle")) == ([ROW, ROW], lost)


@pytest.mark.parametrize(
    "rest",
    [
        "<s> <p> 1, 2 .",
        "<s>\n<p> 1,\n2 .",
        '<s> <p> 1, """a.\n<b> <c> .\n""" .',
        "<s> <p> 1; # one.\n<p> 2 .",
    ],
)
def test_turtle_that_only_starts_so_loses_nothing(tmp_path, rest):
    found = reading(tmp_path, "a.ttl", TRIPLE + rest.encode())
    assert (len(found.triples), found.skipped("")) == (3, 0)


def test_yago_gives_the_same_iris_in_each_of_its_forms(tmp_path):
    names = {
        r"\u0022Heroes\u0022": "%22Heroes%22",
        "Who?": "Who%3F",
        r"100\u0025": "100%25",
        "Mission:_X": "Mission:_X",
    }
    expected = [(YAGO + name, RDF + "type", YAGO + "album", None) for name in names.values()]
    facts = [f"<{name}>\trdf:type\t<album>" for name in names]
    files = {
        "a.ttl": f"@base <{YAGO}> .\n@prefix rdf: <{RDF}> .\n"
        + "".join(f"#@ <id_1>\n{fact} .\n" for fact in facts),
        "ids.tsv": "".join(f"<id_1?>\t{fact}\t\n" for fact in facts),
        "empty-ids.tsv": "".join(f"\t{fact}\n" for fact in facts),
        "no-ids.txt": "\n".join(facts),
    }
    for name, text in files.items():
        assert reading(tmp_path, name, text).triples == expected


def test_literals_in_yago_tsv(tmp_path):
    literals = ['"Elvis"', r'"The \"King\""@eng', '"1.82"^^<m>\t1.82']
    found = reading(tmp_path, "a.tsv", "".join(f"\t<Elvis>\t<has>\t{literal}\n" for literal in literals))
    assert [row[2:] for row in found.triples] == [("Elvis", ""), ('The "King"', "en"), ("1.82", "")]


def test_rdf_xml_in_another_encoding_and_with_entities(tmp_path):
    prolog = '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE r [<!ENTITY a "http://a.test/">]>'
    text = rdf_xml('<rdf:Description rdf:about="&a;s"><a:p>Köln</a:p></rdf:Description>', prolog)
    assert reading(tmp_path, "a.xml", text.encode("latin-1")).triples == [(*ROW[:2], "Köln", "")]


LAUGHS = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
CHAIN = {f"t{number}": f"t{number + 1}:x" for number in range(50_000)}
ENTITY = {"type": "item", "id": "Q1", "labels": {"en": {"language": "en", "value": "universe"}}}
BROKEN = [
    ("a.jsonld", b'{\n"overlong \xc0\x89": 1}', "Line 2 is not valid JSON"),
    ("a.rdf", rdf_xml("<a:T a:p='Köln'/>").encode("latin-1"), "Line 2 is not valid XML"),
    ("a.jsonld", json.dumps({"@context": CHAIN, "t0": 1}), "nested"),
    ("a.har", '{"log": {"entries":' + "[" * 100_000, "nested"),
    ("a.csv", "a,b\n" + 'a","b\n' * 5000, "quote that never closes"),
    ("a.ttl", "@prefix : <#> .\n<s> <p> .\n", "Line 2 is not valid Turtle"),
    ("a.ttl", "@prefix : <#> .\n<s> <p> <open .\n<s> .\n", "no > closes <open"),
    ("a.ttl", "<s> <p> " + "<<( <s> <p> " * 100_000 + "<o>" + " )>>" * 100_000 + " .", "nested"),
    ("a.obo", "ontology: a\n\n[Term]\nid: A:1\nis_a:\n", "Line 5 is not valid OBO"),
    (
        "a.owl",
        '<?xml version="1.0"?>\n<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>',
        "OWL/XML.*save it",
    ),
    ("a.owl", "Prefix(:=<http://a.test/>)\nOntology(<http://a.test/>\n)", "functional syntax"),
    ("a.txt", "Prefix: : <http://a.test/>\nClass: A", "Manchester"),
    ("a.json", json.dumps({"graphs": [{"nodes": [{"id": "a", "lbl": "b"}]}]}), "OBO Graphs"),
    ("a.json", f"[\n{json.dumps(ENTITY)},\n{json.dumps(ENTITY)}\n]", "Wikidata's entities"),
    ("a.jsonl", f"{json.dumps(ENTITY)}\n" * 2, "Wikidata's entities"),
    ("a.json", json.dumps({"entities": {"Q1": ENTITY}}, indent=1), "Wikidata's entities"),
    ("a.rdf", rdf_xml("<a:T>\n<a:p></a:T>"), "Line 3 is not valid XML"),
    ("a.rdf", rdf_xml("<a:T/>")[:-12], "Line 2 is not valid XML"),
    ("a.rdf", rdf_xml("<a:T><a:p>" * 50_000), "nested"),
    ("a.rdf", rdf_xml("<a:T/>", f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>'), "entity expands"),
    ("a.xml", f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r>&e12;</r>', "entity expands"),
    ("a.jsonld", '{"@id": "s",\n"p": }', "Line 2 is not valid JSON"),
    ("a.jsonld", '{"http://a.test/p":' * 500 + "1" + "}" * 500, "nested"),
    ("a.jsonld", json.dumps({"@context": [{}, "http://a.test/context"]}), "remote.*a.test/context"),
]


@pytest.mark.parametrize(("name", "data", "cause"), BROKEN, ids=[case[2] for case in BROKEN])
def test_a_broken_file_names_its_cause(tmp_path, name, data, cause):
    with pytest.raises(ReadError, match=cause):
        reading(tmp_path, name, data)


@pytest.mark.parametrize(
    "body", [rdf_xml("<a:T><a:p>&outside;</a:p></a:T>"), "<r><a>&outside;</a><a>b</a></r>"]
)
def test_external_entities_are_not_fetched(tmp_path, body):
    address = saved(tmp_path, "other.txt", "text").as_uri()
    with pytest.raises(ReadError, match="external entity"):
        reading(tmp_path, "a.xml", f'<!DOCTYPE r [<!ENTITY outside SYSTEM "{address}">]>{body}')
