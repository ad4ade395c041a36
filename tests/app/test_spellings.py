"""Spellings that are one name, and names offered for a seed that is missing."""

import json

import pytest

from suchlike import Dictionary, Library
from suchlike.expansion.names import name_key
from tests.samples import names, write_pages

ONE_NAME = [
    ("İzmir", "İZMİR", "izmir", "Izmir", "İzmir".lower()),
    ("Iğdır", "IĞDIR", "ığdır"),
    ("کرمانشاه", "كرمانشاه", "کـرمانشـاه"),
    ("شیراز", "شيراز", "\u200fشیراز\u200f"),
    ("عمّان", "عمان", "عَمَّان"),
    ("أسوان", "اسوان"),
    ("خرم\u200cآباد", "خرمآباد"),
    ("منطقه ۲", "منطقة ٢"),
    ("חֵיפָה", "חיפה"),
    ("Hamburg", "Ham\xadburg", "\u202aHamburg\u202c", "\u2068Hamburg\u2069", "\u200e Hamburg"),
    ("Αθήνα", "ΑΘΗΝΑ"),
    ("Iași", "Iaşi", "IAŞI"),
    ("Орёл", "ОРЕЛ"),
    ("Aix-en-Provence", "Aix\u2011en\u2010Provence"),
]


@pytest.mark.parametrize("spellings", ONE_NAME, ids=range(len(ONE_NAME)))
def test_spellings_share_a_key(spellings):
    (key,) = set(map(name_key, spellings))
    assert name_key(key) == key


def test_other_names_stay_apart():
    apart = ["C++", "C#", "Bar", "Bär", "Şile", "Sile", "мой", "мои", "पल", "पुल", "\u0651", "\u064e", "ـ"]
    assert len(set(filter(None, map(name_key, apart)))) == len(apart)


def test_a_page_a_table_and_a_graph_name_the_same_things(tmp_path):
    first, second, last = ([spellings[place] for spellings in ONE_NAME] for place in (0, 1, -1))
    folder = write_pages(tmp_path / "sources", cities=first)
    (folder / "cities.csv").write_text("\n".join(["name", *second]), encoding="utf-8")
    facts = (f'<urn:c:{n}> a <urn:City>; rdfs:label "{name}" .\n' for n, name in enumerate(last))
    prefix = "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
    (folder / "cities.ttl").write_text(prefix + "".join(facts), encoding="utf-8")
    library = Library(tmp_path / "library")
    library.add([folder])
    result = library.expand(["izmir", "ığdır", "كرمانشاه"])
    assert [seed.status for seed in result.seeds] == ["found"] * 3
    assert sorted(map(name_key, names(result.ranking))) == sorted(map(name_key, first[3:]))


def test_stored_entries_that_have_come_to_share_a_key_stay_two(tmp_path):
    lines = [
        {"suchlike_dictionary": 1, "id": "cities", "label": "City"},
        {"name": "İzmir", "status": "seed", "id": "a"},
        {"name": "Izmir", "status": "accepted", "id": "b"},
        {"name": "\u200e", "status": "rejected", "id": "c"},
    ]
    path = tmp_path / "cities.dict"
    path.write_text("\n".join(map(json.dumps, lines)))
    dictionary = Dictionary(path)
    dictionary.reject("Izmir")
    statuses = {entry.id: entry.status for entry in dictionary.entries}
    assert statuses == {"a": "seed", "b": "rejected", "c": "rejected"}


@pytest.mark.parametrize(
    ("seed", "holder", "misspelt"),
    [
        ("Lauda", "Niki Lauda", "Lauca"),
        ("Benz", "Mercedes-Benz", "Benzo"),
        ("Senna", "Senna, Ayrton", "Sienna"),
        ("维伦纽夫", "雅克维伦纽夫", "维伦纽斯"),
    ],
)
def test_names_that_hold_a_missing_seed_are_offered_first(tmp_path, seed, holder, misspelt):
    places = {f"places{n}": [misspelt, f"Town {n}a", f"Town {n}b"] for n in range(5)}
    library = Library(tmp_path / "library")
    library.add([write_pages(tmp_path / "pages", drivers=["Alain Prost", "Jim Clark"], **places)])
    (tmp_path / "more.txt").write_text(f"Alain Prost\nJim Clark\n{holder}\nJames Hunt\n", encoding="utf-8")
    library.add([tmp_path / "more.txt"])
    assert library.expand(["Alain Prost", seed]).seeds[1].suggestions == (holder, misspelt)
