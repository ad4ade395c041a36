import gzip

import pytest

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.rdf import obo
from tests.extraction.readers.samples import reading

SAMPLE = r"""format-version: 1.2
ontology: body
idspace: X http://a.test/x_ "ours"
! A comment

[Term]
id: UBERON:0000948
name: heart\, whole ! a remark
def: "Says "this" carelessly." [Some Book:]
synonym: "cœur" EXACT [Some Book:]
synonym: "the \"pump\"" []
synonym: "C9H8O4" RELATED FORMULA []
narrow_synonym: "adult heart" []
is_a: X:1 {source="x"} ! organ
intersection_of: X:2
intersection_of: part_of X:3

[Term]
id: X:4
is_obsolete: true

[Instance]
id: X:5
instance_of: X:1 ! organ

[Typedef]
id: part_of
name: part_of
is_a: overlaps
"""


def short(term):
    return term.rpartition("#")[2].rpartition("/")[2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.obo", SAMPLE),
        ("a.txt", SAMPLE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.obo.gz", gzip.compress(SAMPLE.encode("utf-16"))),
    ],
    ids=["plain", "from Windows", "packed"],
)
def test_frames_become_the_triples_of_owl(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(obo, "_LINES_AT_ONCE", 3)
    rows = reading(tmp_path, name, content).triples
    assert [" ".join(map(short, row[:3])) for row in rows] == [
        "UBERON_0000948 label heart, whole",
        "UBERON_0000948 hasExactSynonym cœur",
        'UBERON_0000948 hasRelatedSynonym the "pump"',
        "UBERON_0000948 hasNarrowSynonym adult heart",
        "UBERON_0000948 subClassOf x_1",
        "UBERON_0000948 subClassOf x_2",
        "UBERON_0000948 part_of x_3",
        "UBERON_0000948 type Class",
        "x_4 deprecated true",
        "x_4 type Class",
        "x_5 type x_1",
        "x_5 type NamedIndividual",
        "part_of label part of",
        "part_of type ObjectProperty",
    ]
    home = "http://purl.obolibrary.org/obo/"
    assert rows[6] == (home + "UBERON_0000948", home + "body#part_of", "http://a.test/x_3", None)


def test_an_error_names_its_line_in_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(obo, "_LINES_AT_ONCE", 3)
    with pytest.raises(ReadError, match="Line 20 is not valid OBO"):
        reading(tmp_path, "a.obo", SAMPLE.replace("is_obsolete: true", "is_obsolete: maybe"))


def test_a_name_may_hold_braces(tmp_path):
    text = '[Term]\nid: A:1\nname: N-{2-[a]b}amine {source="x"} ! a remark\n'
    assert "N-{2-[a]b}amine" in [triple[2] for triple in reading(tmp_path, "a.obo", text).triples]
