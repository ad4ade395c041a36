"""Files of terms as people and other programs write them."""

import docx
import pytest

from suchlike.extraction.inputs import NotReadableError, Part, ReadError
from suchlike.extraction.readers import read_names, read_terms
from tests.extraction.readers.samples import Reading, saved, workbook

NAMES = ["Oslo", "Bern", "Washington, D.C."]
QUOTED = '"Oslo", "Bern", "Washington, D.C."'
FILES = {
    "object.json": f'{{\n  "cities": [{QUOTED}]\n}}',
    "fenced.json": f"```json\n[{QUOTED}]\n```",
    "controls.jsonl": '"Oslo\\u0000"\n"\\u001b[32mBern\\u001b[0m"\n"Washington, D.C."',
    "quoted.txt": QUOTED,
    "python.txt": str(NAMES),
    "python-by-line.txt": "[\n  'Oslo',\n  'Bern',\n  'Washington, D.C.',\n]",
    "soft-returns.txt": "Oslo\u2028Bern\vWashington, D.C.",
    "comments.txt": "Oslo  # the first\nBern\nWashington, D.C.",
    "attributes.md": "- [Oslo]{.city}\n- [Bern](b.md){#b}\n- Washington, D.C.",
    "total.csv": "Città;N\nOslo;1\nBern;2\nWashington, D.C.;3\nTotale complessivo;6\n;\nFonte: ISTAT;",
    "placeholders.csv": "name;n\nOslo;1\n#N/A;2\nBern;3\n-;4\nWashington, D.C.;5",
    "results.tsv": "?s\t?l\n" + "".join(f"<http://a.test/{n}>\t{name}\n" for n, name in enumerate(NAMES)),
}


@pytest.mark.parametrize("name", FILES)
def test_the_names_come_without_what_surrounds_them(tmp_path, name):
    assert read_names(path := saved(tmp_path, name, FILES[name])) == NAMES
    if not name.endswith(".md"):
        assert Reading(Part(path)).names == [NAMES]


def test_a_json_object_among_other_files_is_passed_over(tmp_path):
    with pytest.raises(NotReadableError):
        Reading(Part(saved(tmp_path, "package.json", FILES["object.json"]), in_folder=True))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"term": "Oslo", "synonyms": ["OSL", "Osla", "Áslo"]}\n{"term": "Bern"}'),
        ("a.csv", "name,alias1,alias 2,alias_3\nOslo,OSL,Osla,Áslo\nBern,,,"),
        ("a.csv", "name,aliases\nOslo,\"['OSL', 'Osla', 'Áslo']\"\nBern,[]"),
        ("a.txt", "OSL, Osla, Áslo => Oslo\nBern\nBern"),
    ],
)
def test_aliases_stay_with_their_name(tmp_path, name, text):
    assert read_terms(saved(tmp_path, name, text)) == [
        ("Oslo", ("OSL", "Osla", "Áslo"), None),
        ("Bern", (), None),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", 'http://a.test/1   Oslo\n<http://a.test/2> "New York"@en'),
        ("a.csv", "item,itemLabel\nhttp://a.test/1,Oslo\nhttp://a.test/2,New York"),
    ],
)
def test_iris_stay_with_their_name(tmp_path, name, text):
    terms = read_terms(saved(tmp_path, name, text))
    assert terms == [("Oslo", (), "http://a.test/1"), ("New York", (), "http://a.test/2")]


@pytest.mark.parametrize(
    ("name", "data", "notice"),
    [
        ("a.txt", "tv, television\nsofa, couch", "synonyms.txt"),
        ("a.json", '{"Los Angeles": ["LA", "L.A."], "New York": ["NYC"]}', '"Los Angeles", were not taken'),
        ("a.xlsx", workbook(A=[["name"], ["A"], ["B"], ["C"]], B=[["city"], ["D"], ["E"]]), "left out: 1."),
    ],
    ids=range(3),
)
def test_what_may_have_been_meant_otherwise_is_told(tmp_path, name, data, notice):
    read_terms(saved(tmp_path, name, data), None, (told := []).append)
    assert notice in told[-1]


def test_an_unmarked_header_in_a_document_is_asked_about(tmp_path):
    document = docx.Document()
    table = document.add_table(0, 1)
    for name in ("Drug", "Aspirin", "Ibuprofen", "Codeine"):
        table.add_row().cells[0].text = name
    document.save(path := tmp_path / "a.docx")
    with pytest.raises(ReadError, match="--first-row"):
        read_names(path)
    assert read_names(path, "header") == ["Aspirin", "Ibuprofen", "Codeine"]


def test_rich_text_is_refused_by_name(tmp_path):
    with pytest.raises(ReadError, match="RTF"):
        read_names(saved(tmp_path, "a.txt", "{\\rtf1\\ansi\n\\f0 Oslo\\\nBern}"))
