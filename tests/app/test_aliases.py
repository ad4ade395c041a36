"""Longer forms and stated aliases, from a file to results and exports."""

import pytest

from suchlike import Library

TYPES = {
    "bigint": ["int8"],
    "boolean": ["bool"],
    "integer": ["int", "int4"],
    "real": ["float4"],
    "smallint": ["int2"],
    "date": [],
    "money": [],
    "text": [],
}


def table(rows, header="Aliases"):
    cells = "".join(f"<tr><td>{name}<td>{', '.join(aliases)}" for name, aliases in rows.items())
    return f"<table><tr><th>Name<th>{header}{cells}</table>"


def items(*names):
    return f"<ul>{''.join(f'<li>{name}</li>' for name in names)}</ul>"


FILES = {
    "types.html": table(TYPES),
    "types.md": "|Type|Synonym(s)|\n|-|-|\n"
    + "".join(f"|{name}|{'; '.join(TYPES[name])}|\n" for name in TYPES),
    "types.csv": "name,abbreviation\n" + "".join(f"{name},{'|'.join(TYPES[name])}\n" for name in TYPES),
}


def library_of(tmp_path, files):
    (site := tmp_path / "site").mkdir(exist_ok=True)
    for name, text in files.items():
        (site / name).write_text(text)
    library = Library(tmp_path / "library")
    library.add(site, workers=1)
    return library


def found(result):
    return {one.name: list(one.aliases) for one in result.ranking}


@pytest.mark.parametrize("name", FILES)
def test_an_alias_comes_with_its_name_and_is_no_candidate(tmp_path, name):
    mixed = items("bigint", "date", "text", "bool", "int4", "money")
    result = library_of(tmp_path, {name: FILES[name], "more.html": mixed}).expand(["bigint", "date", "text"])
    assert found(result) == {
        name: TYPES[name] for name in ("boolean", "integer", "real", "smallint", "money")
    }
    assert result.seed_aliases == [("int8",), (), ()]
    assert all(one.evidence for one in result.ranking)


def test_a_seed_typed_as_an_alias_stands_for_its_row(tmp_path):
    result = library_of(tmp_path, {"a.html": table(TYPES)}).expand(["int4", "date", "text"])
    assert set(found(result)) == {"bigint", "boolean", "real", "smallint", "money"}
    assert result.seed_aliases[0] == ("integer", "int")


def test_seeds_from_the_column_ask_for_the_column(tmp_path):
    result = library_of(tmp_path, {"a.html": table(TYPES)}).expand(["int8", "bool", "int2"])
    assert {"int", "int4", "float4"} <= set(found(result))


def test_a_table_of_another_set_lends_no_alias(tmp_path):
    metals = table({"Mercury": ["Hg"], "Iron": ["Fe"], "Gold": ["Au"], "Lead": ["Pb"]})
    library = library_of(tmp_path, {"a.html": metals, "b.html": items("Mercury", "Venus", "Earth", "Mars")})
    assert found(library.expand(["Venus", "Earth"]))["Mercury"] == []
    assert found(library.expand(["Iron", "Gold"]))["Mercury"] == ["Hg"]


def test_an_alias_goes_with_its_page(tmp_path):
    library_of(tmp_path, {"a.html": table(TYPES)})
    library = library_of(tmp_path, {"a.html": table(TYPES, "Internal name of it")})
    assert found(library.expand(["date", "text"]))["boolean"] == []


def test_a_seed_is_found_by_its_longer_form(tmp_path):
    page = items("abs()", "double sin(double x)", "max(a, b)") + items(
        "2 cloves garlic", "1 cup rice", "3 eggs"
    )
    library = library_of(tmp_path, {"a.html": page})
    assert found(library.expand(["abs()", "double sin(double x)"])).keys() >= {"max"}
    assert [seed.name for seed in library.expand(["abs()", "2 cloves garlic"]).seeds] == ["abs", "garlic"]
