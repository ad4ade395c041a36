import json

import pytest

from suchlike.extraction.inputs import NotReadableError, ReadError, Skips
from suchlike.extraction.readers import find_files, read_json_lines, read_names
from tests.extraction.readers.samples import HTML, RDF, Reading, reading, saved, workbook

NAMES = ["Köln", "NA", "Washington, D.C."]
AREAS = ["405", "0", "177"]
TABLES = {
    "commas.csv": 'name,area\nKöln,405\nNA,0\n"Washington, D.C.",177\n',
    "excel.csv": "sep=;\r\nname;area\r\nKöln;405\r\nNA;0\r\nWashington, D.C.;177".encode("cp1252"),
    "laid-out.csv": ";Places;\n;;\n;name;area\n; Köln ;405\n;;\n;NA;0\n;Washington, D.C.;177\n;Total;582\n",
    "pasted.tsv": "```tsv\nPlace\tFacts\nname\tarea\nKo\u0308ln\t405\nNA\t0\nWashington, D.C.\t177\n```",
    "old-mac.tsv": "name\tarea\rKöln\t405\rNA\t0\rWashington, D.C.\t177\r",
    "saved-as.txt": 'name, area\nKöln, 405\nNA, 0\n"Washington, D.C.", 177\n',
    "a.xlsx": workbook(
        Sheet=[["Places"], [], ["name", "area"], *zip(NAMES, map(int, AREAS), strict=True)],
        B=[],
        Notes=[["Made by"], ["Ada"]],
    ),
    "a.jsonl": "\n".join(
        f'{{"area": {area}, "name": "{name}"}}' for name, area in zip(NAMES, AREAS, strict=True)
    ),
    "a.json": json.dumps(
        [{"name": name, "area": area} for name, area in zip(NAMES, AREAS, strict=True)], indent=2
    ),
}
for file, shape in {
    "children.xml": "<place><area>{1}</area><name>{0}</name></place>",
    "attributes.xml": '<place area="{1}" name="{0}"/>',
    "fields.xml": '<row><field name="name">{0}</field><field name="area">{1}</field></row>',
}.items():
    TABLES[file] = f'<all xmlns="urn:a">{"".join(map(shape.format, NAMES, AREAS))}</all>'

LISTS = {
    "plain.txt": "Köln\n\n  NA \nWashington, D.C.",
    "bullets.txt": "Places\n======\n- Köln\n* NA\n• Washington, D.C.\n",
    "numbers.txt": "My places\n1. Köln\n2) NA\n3. Washington, D.C.\n",
    "comments.txt": '# Places\n"Köln",\n# more\n"NA",\n"Washington, D.C."\n',
    "leftovers.txt": "# Places\n" * 8 + "Köln\0\n\x1b[32mNA\x1b[0m\nWashington, D.C.\n",
    "header.csv": "Name\nKöln\nNA\nWashington, D.C.\n",
    "bare.csv": 'Köln\nNA\n"Washington, D.C."\n',
    "a.jsonl": '"Köln"\n"NA"\n"Washington, D.C."',
    "a.xml": "<all><a>Köln</a><a>NA</a><a>Washington, <b>D.C.</b></a></all>",
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_its_names_with_their_attributes(tmp_path, name):
    (found,) = reading(tmp_path, name, TABLES[name]).lists
    assert (found.items, found.column) == (NAMES, "name")
    assert [record.attributes for record in found.records] == [{"area": area} for area in AREAS]
    assert read_names(tmp_path / name) == NAMES


@pytest.mark.parametrize("name", LISTS)
def test_a_list_as_people_type_it(tmp_path, name):
    assert reading(tmp_path, name, LISTS[name]).names[0] == NAMES
    assert read_names(tmp_path / name, "data" if name == "bare.csv" else None) == NAMES


@pytest.mark.parametrize(
    ("name", "text", "lists"),
    [
        ("a.csv", "Oslo,Norway\nBern,Switzerland", [["Oslo", "Bern"], ["Norway", "Switzerland"]]),
        ("a.csv", "Stadt;Fläche\nOslo;454,0\nBern;51,6", [["Oslo", "Bern"]]),
        ("a.csv", "maker,model name\nAcme,Dome\nBorel,Arc", [["Dome", "Arc"], ["Acme", "Borel"]]),
        (
            "a.csv",
            "Birds,Fish\nWren,Cod\nLark,Eel\nJay\nOwl\nEmu",
            [["Birds", "Wren", "Lark", "Jay", "Owl", "Emu"], ["Fish", "Cod", "Eel"]],
        ),
        ("oslo.csv", "Oslo\nBern", [["Oslo", "Bern"]]),
        ("a.csv", "Eni\nShell,UK\nTotal,France", [["Eni", "Shell", "Total"], ["UK", "France"]]),
        ("fruits.csv", "Fruit\nFig\nLime", [["Fig", "Lime"]]),
        ("a.csv", "name\n007\n3M\n1984", [["007", "3M", "1984"]]),
        ("a.tsv", 'name\tn\n"Weird Al" Y\t1\n"Open\t2\nC\t3', [['"Weird Al" Y', '"Open', "C"]]),
        ("a.txt", "1. FC Köln\n1. FC Union\nAjax", [["1. FC Köln", "1. FC Union", "Ajax"]]),
        ("a.txt", "Curie, Marie\nBohr, Niels", [["Curie, Marie", "Bohr, Niels"]]),
        ("a.txt", "Oslo, Bern, Rome", [["Oslo", "Bern", "Rome"]]),
        ("a.csv", "Oslo,Bern,Rome", [["Oslo", "Bern", "Rome"]]),
        ("a.txt", "Birds:\nWren\nLark\n\nFish:\nCod\nEel", [["Wren", "Lark"], ["Cod", "Eel"]]),
        ("a.jsonl", '["Wren", "Lark"]\n{"fish": ["Cod", "Eel"]}', [["Wren", "Lark"], ["Cod", "Eel"]]),
    ],
)
def test_which_lists_a_file_holds(tmp_path, name, text, lists):
    assert reading(tmp_path, name, text).names == lists


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    "names",
    [
        ["1,2-Dichloroethane", "1,3-Butadiene", "Benzene"],
        ["N,N-Dimethylformamide", "2,4-D", "Dibenz[a,h]anthracene", "(2R,3S)-Butanediol", "4,4'-DDT"],
        ["10,000 Maniacs", "20,000 Leagues"],
    ],
)
def test_commas_inside_names_make_no_table(tmp_path, name, names):
    assert reading(tmp_path, name, "\n".join(names)).names == [names]
    assert read_names(tmp_path / name, "data") == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Milch 1,5 l\nSaft 0,7 l", ["Milch 1,5 l", "Saft 0,7 l"]),
        ("Curie,Marie\nBohr,Niels\nEuclid", ["Curie,Marie", "Bohr,Niels", "Euclid"]),
        ("1,1,1-Trichloroethane", ["1,1,1-Trichloroethane"]),
        ("Benzene, 1,3-Butadiene, Toluene", ["Benzene", "1,3-Butadiene", "Toluene"]),
        ("1,2-Dichloroethane;99\n1,3-Butadiene;54", ["1,2-Dichloroethane", "1,3-Butadiene"]),
        ("1,Benzene\n2,2-Butanol\n3,Toluene", ["Benzene", "2-Butanol", "Toluene"]),
    ],
)
def test_text_is_cut_only_where_every_line_plainly_is(tmp_path, text, names):
    assert read_names(saved(tmp_path, "a.txt", text)) == names


@pytest.mark.parametrize(
    ("name", "data", "first", "rest"),
    [
        ("a.csv", "Drug\nAspirin\nIbuprofen", "Drug", ["Aspirin", "Ibuprofen"]),
        ("a.csv", "Firma;Ort\nBosch;Gerlingen\nStihl;Waiblingen", "Firma", ["Bosch", "Stihl"]),
        ("a.csv", "Firma;2020\nBosch;71\nStihl;4", "Firma", ["Bosch", "Stihl"]),
        ("a.xlsx", workbook(Sheet=[["Drug"], ["Aspirin"]]), "Drug", ["Aspirin"]),
    ],
    ids=range(4),
)
def test_a_first_row_that_could_be_either_is_asked_about(tmp_path, name, data, first, rest):
    path = saved(tmp_path, name, data)
    with pytest.raises(ReadError, match=f'"{first}.*--first-row header or --first-row data'):
        read_names(path)
    assert read_names(path, "header") == rest
    assert read_names(path, "data") == [first, *rest]


@pytest.mark.parametrize(
    ("name", "first", "guess", "other"),
    [
        ("a.csv", "Word", "header", "data"),
        ("a.txt", "Seed", "header", "data"),
        ("a.txt", "Brand", "data", "header"),
    ],
)
def test_a_guess_at_the_first_row_is_told_and_can_be_overruled(tmp_path, name, first, guess, other):
    path, told = saved(tmp_path, name, f"{first}\nExcel\nRoot"), []
    names = {"header": ["Excel", "Root"], "data": [first, "Excel", "Root"]}
    assert read_names(path, None, told.append) == names[guess]
    assert read_names(path, other, told.append) == names[other]
    (message,) = told
    assert first in message
    assert f"--first-row {other}" in message


@pytest.mark.parametrize(
    "text",
    [
        "label,text\nCITY,Oslo\nCITY,Bern\nCITY,Aare",
        "label,text\nCITY,Oslo\nCITY,Bern\nRIVER,Aare",
        "CITY,Oslo\nCITY,Bern\nCITY,Aare",
        "name,city\nShop,Oslo\nShop,Bern\nShop,Aare",
    ],
)
def test_a_column_of_classes_is_not_the_names(tmp_path, text):
    assert read_names(saved(tmp_path, "a.csv", text)) == ["Oslo", "Bern", "Aare"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Oslo Bergen Tromsø Stavanger Molde"),
        ("cp1250", "Praha Brno Plzeň Ostrava Olomouc"),
        ("mac_roman", "Berlin Köln Bonn Hamburg Essen"),
        ("cp1251", "Москва Казань Омск Самара Уфа"),
        ("gbk", "北京 上海 广州 深圳 天津"),
        ("ascii", "C+AGE- +ADw-x+AD4- a~{<:Ky~}"),
    ],
)
def test_a_short_table_in_a_legacy_encoding(tmp_path, encoding, names):
    data = "\r\n".join(["name", *names.split()]).encode(encoding)
    assert reading(tmp_path, "a.csv", data).names == [names.split()]


def test_a_column_of_addresses_gives_the_links(tmp_path):
    (found,) = reading(tmp_path, "a.csv", "name,page\nOslo,http://a.test/oslo\nBern,").lists
    assert found.links == ["http://a.test/oslo", None]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("figures.txt", "12.5 13.5 14.5 15.5 16.5 17.5 18.5 19.5 20.5 21.5 22.5 23.5 24.5\n" * 9),
        (
            "sitemap.xml",
            "<set><url><loc>http://a.test/1</loc></url><url><loc>http://a.test/2</loc></url></set>",
        ),
        ("a.csv", "name,brand,added\n"),
        ("a.csv", "1,2.5,2020-01-01\n2,3.5,2020-01-02\n"),
    ],
)
def test_figures_and_addresses_make_no_lists(tmp_path, name, text):
    with pytest.raises(NotReadableError, match="no list of names"):
        reading(tmp_path, name, text)


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        (
            "These pages were saved in the spring, when the\nshop still had all its brands on one page.",
            ["These pages were saved in the spring, when the shop still had all its brands on one page."],
        ),
        ("We saved these pages in May.\r\nAsk before you share them.\r\n", None),
        ("这些网页是春天保存的。\n分享之前请先询问。\n", None),
        (
            "这些网页是春天保存的，那时商店还把所有品\n牌放在一页上。",
            ["这些网页是春天保存的，那时商店还把所有品牌放在一页上。"],
        ),
        ("We grow wheat, cotton, corn and rye in the wide valley.", None),
        ("On wheat, cotton, and corn.\nThey are grown in the plain, in the hills, and by the sea.", None),
    ],
)
def test_sentences_are_prose_and_make_no_list(tmp_path, text, paragraphs):
    (document,) = reading(tmp_path, "notes.txt", text).documents
    assert (document.lists, document.prose) == ([], paragraphs or text.splitlines())


def test_the_odd_list_in_prose_counts_only_if_the_file_is_named(tmp_path):
    path = saved(tmp_path, "howto.txt", "Some words on how this was made. " * 10 + "\nSteps:\nInstall\nRun")
    assert Reading(*find_files(path, Skips())).names == [["Install", "Run"]]
    assert Reading(*find_files(tmp_path, Skips())).names == []


FACTS = [("Oslo", "isLocatedIn", "Norway", None), ("Norway", "isLocatedIn", "Europe", None)]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("train.txt", "Oslo\tisLocatedIn\tNorway\n\nNorway\tisLocatedIn\tEurope\n"),
        ("spaces.txt", "Oslo isLocatedIn Norway\nNorway isLocatedIn Europe\n"),
        ("a.csv", "Facts\nHead;Relation;Tail\nOslo;isLocatedIn;Norway\nNorway;isLocatedIn;Europe\n"),
        ("a.csv", "id,source,target,relation\n1,Oslo,Norway,isLocatedIn\n2,Norway,Europe,isLocatedIn\n"),
        ("a.xlsx", workbook(Facts=[["subject", "predicate", "object"], *(fact[:3] for fact in FACTS)])),
    ],
    ids=lambda value: value[:10] if isinstance(value, str) else "",
)
def test_tables_that_are_plainly_triples(tmp_path, name, data):
    found = reading(tmp_path, name, data)
    assert (found.triples, found.lists, found.skips.counts) == (FACTS, [], {})


def test_well_known_prefixes_and_a_broken_row_in_a_triple_table(tmp_path):
    found = reading(tmp_path, "a.csv", 's,p,o\nq1,rdf:type,city\nq1,,\nq1,rdfs:label,"Oslo"\n')
    assert [found.triples[0], found.triples[1][2:]] == [("q1", RDF + "type", "city", None), ("Oslo", "")]
    assert list(found.skips.examples.values()) == [[f"{tmp_path}/a.csv, line 3"]]


@pytest.mark.parametrize(
    "text",
    [
        "Ada,born in,London\nAlan,works at,Bletchley\n",
        "Oslo,Norway,Europe\nBergen,Norway,Europe\n",
        "name,tie,other\nAda,Friend,Alan\nAlan,Friend,Joan\n",
        "Oslo,isLocatedIn,Norway,0.9\nBern,isLocatedIn,Europe,0.8\n",
        "Oslo,Norway,isLocatedIn\nNorway,Europe,isLocatedIn\n",
    ],
)
def test_a_table_that_could_be_either_is_asked_about(tmp_path, text):
    with pytest.raises(ReadError, match="--tables lists or --tables triples"):
        reading(tmp_path, "a.csv", text)
    assert len(reading(tmp_path, "a.csv", text, tables="triples").triples) == 2
    assert len(reading(tmp_path, "a.csv", text, tables="lists").names[0]) == 2


@pytest.mark.parametrize(
    "text", ["name,kind,brand\nDome,power_tool,Acme\nArc,power_tool,Borel", "Dome,Acme,4\nArc,Acme,7"]
)
def test_three_columns_that_are_plainly_lists(tmp_path, text):
    assert reading(tmp_path, "a.csv", text).names[0] == ["Dome", "Arc"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Oslo", ["Oslo"]),
        ("Word\nExcel", ["Word", "Excel"]),
        ("Name\nOslo", ["Oslo"]),
        ("http://a.test/a,b\nhttp://a.test/c,d\n", ["http://a.test/a,b", "http://a.test/c,d"]),
        ("<http://a.test/a>\n1984\n#1 Record\n1984", ["<http://a.test/a>", "1984", "#1 Record"]),
        ("北京、上海".encode("utf-16"), ["北京", "上海"]),
        ("Oslo\nWashington, D.C.\nCity\n", ["Oslo", "Washington, D.C.", "City"]),
    ],
)
def test_seed_files_keep_every_name(tmp_path, text, names):
    assert read_names(saved(tmp_path, "seeds", text)) == names


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"# none", "no names"), (HTML, "a page")])
def test_a_seed_file_without_names(tmp_path, data, cause):
    with pytest.raises(ReadError, match=cause):
        read_names(saved(tmp_path, "seeds.txt", data))


def test_a_table_with_nothing_but_a_constant_has_no_names(tmp_path):
    with pytest.raises(ReadError, match='Every row says "CITY"'):
        read_names(saved(tmp_path, "a.csv", "label,text\nCITY,\nCITY,"))


def test_json_lines_are_numbered_as_in_an_editor(tmp_path):
    path = saved(tmp_path, "gold.jsonl", '\ufeff{"a": 1}\r\n\r\n{\r\n"b": "\u2028"\r\n}\r\n[2]\r\n{"c": \r\n')
    values = read_json_lines(path)
    assert [next(values) for _ in range(3)] == [(1, {"a": 1}), (3, {"b": "\u2028"}), (6, [2])]
    with pytest.raises(ReadError, match="Line 7"):
        next(values)


def test_one_array_serves_as_json_lines(tmp_path):
    assert list(read_json_lines(saved(tmp_path, "gold.json", '[{"a": 1}, 2]\n'))) == [(1, {"a": 1}), (1, 2)]
