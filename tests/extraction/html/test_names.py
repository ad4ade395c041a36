"""What comes off a name, what stays, and what is no name at all."""

import pytest

from suchlike.extract import read_lists
from suchlike.extraction.html.page import extract_lists
from suchlike.extraction.inputs import ReadError

CITIES = ["Oslo", "Bern", "Rome"]
SHAPES = {
    "items": ("<ul>{}</ul>", "<li>{}</li>"),
    "links": ("<ul>{}</ul>", "<li><a href=/x>{}</a></li>"),
    "cells": ("<table><tr><th>Name<th>Size{}</table>", "<tr><td>{}<td>1"),
    "terms": ("<dl>{}</dl>", "<dt>{}<dd>1"),
    "blocks": ("<div>{}</div>", "<div class=row>{}</div>"),
}


def page(items, shape="items"):
    whole, part = SHAPES[shape]
    return whole.format("".join(map(part.format, items)))


def names(html):
    return [found.items for found in extract_lists(html)]


CUT = [
    {"avg ( smallint ) → numeric": "avg", "avg ( real ) → double": "avg", "max ( text ) → text": "max"}
    | {"count ( * ) → bigint": "count"},
    {"abs()": "abs", "all()": "all", "os.stat()": "os.stat"},
    {"Align_Trans(Object, Axis)": "Align_Trans", "Shear_Trans(A, B, C)": "Shear_Trans", "Pi": "Pi"},
    {"double sin(double x)": "sin", "double cos(double x)": "cos", "char *get(void)": "get"},
    {"All_Console=": "All_Console", "Width=n": "Width", "Debug_File=file": "Debug_File"},
    {"'linux'": "linux", "‘darwin’": "darwin", "`aix`": "aix", "'s-Hertogenbosch": "'s-Hertogenbosch"},
    {name: name for name in ["Cream [Day – Night] Plus", "Soap [Lime - Mint] Bar", "Balm"]},
    {"name: Abuja": "Abuja", "name: Accra": "Accra", "name: Lomé": "Lomé"},
    {"Albanian 4.4%": "Albanian", "Greek 12%": "Greek", "Swiss German <1%": "Swiss German"},
    {"盐 = 2g": "盐", "生抽 10 ml": "生抽", "鸡蛋2个": "鸡蛋", "[可选] 分蛋器": "分蛋器"},
    {"2 cloves garlic, minced": "garlic", "1 1/2 cups of flour": "flour", "3 bay leaves": "bay leaves"}
    | {"1 - 2 tbsp. olive oil": "olive oil", "salt, to taste": "salt"},
    {"1 cup rice": "rice", "2 eggs": "eggs", "3 tbsp butter": "butter"},
    {"200 g Mehl": "Mehl", "2 EL Öl": "Öl", "3 Eier": "Eier"},
    {"Lyon <span>(17)</span>": "Lyon", "Nice <span>(1,204)</span>": "Nice", "Metz [3]": "Metz"},
    {"2.1. Setup": "Setup", "2.2. Usage": "Usage", "3.1. Limits": "Limits"},
    {"◆ Oslo": "Oslo", "🍳 Bern": "Bern", "Rome": "Rome"},
    {"Wisconsin <sup>y</sup>": "Wisconsin", "Iowa<sup>a, b</sup>": "Iowa", "M<sup>c</sup>Gill": "McGill"},
]
KEPT = [
    ["Philadelphia 76ers", "San Francisco 49ers", "Boston Celtics"],
    ["Apollo 11", "Gemini 4", "Soyuz 1"],
    ["12 Angry Men", "28 Days Later", "3 Idiots"],
    ["2011 in sports", "2012 in film", "2015 in music"],
    ["Kayak 200 m", "Kayak 500 m", "Canoe 200 m", "Canoe 500 m"],
    ["1.6 Diesel", "2.0 Turbo", "1.4 Hybrid"],
    ["[18F]Fluoride", "Tris(hydroxymethyl)aminomethane", "Milk 2%", "Benzene"],
    ["Lotion (Rose – Sage) 50 ml", "Soap", "Bath Salt"],
    ["std::vector", "std::map", "std::set"],
]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("printed", CUT, ids=lambda printed: next(iter(printed)))
def test_what_items_share_comes_off(printed, shape):
    assert names(page(printed, shape))[0] == list(dict.fromkeys(printed.values()))


@pytest.mark.parametrize("shape", ["items", "links", "cells"])
@pytest.mark.parametrize("printed", KEPT, ids=lambda printed: printed[0])
def test_names_that_only_look_so_stay_whole(printed, shape):
    assert names(page(printed, shape)) == [printed]


@pytest.mark.parametrize("shape", ["items", "links", "blocks"])
def test_a_bare_count_comes_off_by_its_markup(shape):
    assert names(page([f"{city} <small>{len(city)}{n}</small>" for n, city in enumerate(CITIES)], shape)) == [
        CITIES
    ]


ALL = {
    "contents": (page(CITIES, "terms").replace("<dl>", "<dl class=toc>"), [CITIES]),
    "shadow root": (
        f"<template shadowrootmode=open><template>{page('ABC')}</template>{page(CITIES)}</template>",
        [CITIES],
    ),
    **{
        f"empty {tag} in XHTML": (
            f'<html xmlns="http://www.w3.org/1999/xhtml"><{tag}/>{page(CITIES)}',
            [CITIES],
        )
        for tag in ("title", 'script src="a.js" ', 'iframe src="a/b"', "textarea")
    },
    "shares": ("<p>Spoken: Albanian 4.4%, Greek 2%, Serbian 1%</p>", [["Albanian", "Greek", "Serbian"]]),
    "signatures in a run": ("<p>Align(a, b), Shear(a, b, c), Spin(x, y)</p>", [["Align", "Shear", "Spin"]]),
    "shared ending": ("<p>Es geht um die Umwelt-, Klima- und Verkehrspolitik.</p>", []),
    "caption": (page(["Tagged:", *CITIES]), [CITIES]),
    "bold caption": (
        page(["<b>Tags:</b> <a href=/>Oslo</a>", "<a href=b>Bern</a>", "<a href=c>Rome</a>"]),
        [CITIES],
    ),
    "lead-in": ("<p>It is sold in the States of Ohio, Texas and Iowa.</p>", [["Ohio", "Texas", "Iowa"]]),
    "no lead-in": (
        "<p>It is sold on the Isle of Man, Jersey and Sark.</p>",
        [["Isle of Man", "Jersey", "Sark"]],
    ),
    "lines in a cell": (
        "<table><tr><td>Oslo<br>Bergen<td>1<tr><td>Bern<td>2<tr><td>Rome<td>3</table>",
        [["Oslo", "Bergen", "Bern", "Rome"]],
    ),
    "table in a cell": (
        "<table><tr><td><table><tr><td>Oslo<tr><td>Bern<tr><td>Rome</table>"
        "<tr><td>Peru<tr><td>Chile<tr><td>Cuba</table>",
        [CITIES, ["Peru", "Chile", "Cuba"]],
    ),
    "code": ("<pre>import os\nfor name in names:\n    size = len(name)\n    print(size)</pre>", []),
    "preformatted names": ("<pre>Oslo\nBern\nRome</pre>", [CITIES]),
    "a manual's pager": (page(["Prev", "Up", "Next", "Loops", "Home"], "links"), []),
    "sentences": (page(["Deletes the current sheet.", "Closes the open dialog.", "Shows all the rows."]), []),
}


@pytest.mark.parametrize(("html", "expected"), ALL.values(), ids=ALL)
def test_all_lists(html, expected):
    assert sorted(names(html)) == sorted(expected)


@pytest.mark.parametrize(
    "before",
    [
        '<h2>Fruits<a class="headerlink" href="#fruits">¶</a></h2>',
        '<h2><a href="#fruits">#</a> Fruits</h2>',
        '<h2>Fruits<a class="headerlink">¶</a></h2>',
        "<h2>Fruits</h2><div class=note><h3>Note</h3><p>Wash them first.</p></div>",
        "<h1>Fruits</h1><div><div><h3>Tip</h3></div><p>Wash.</p></div><div><h3>Note</h3>Peel them.</div>",
        "<h1>Shop</h1><section><div><h2>Fruits</h2><p>Fresh each day</p></div>",
        "<h1>Shop</h1><header><h2>Fruits</h2><p>Fresh each day</p></header>",
        "<h1>Shop</h1><div><h2>Fruits</h2><a href=/all>View all</a></div>",
    ],
)
def test_the_heading_of_a_list(before):
    assert [found.heading for found in extract_lists(before + page(CITIES)) if found.items == CITIES] == [
        "Fruits"
    ]


@pytest.mark.parametrize("line", ["<p><font color=#{0:06x}>{1}", "<b class=c{0}>{1}<br>", "<span>{1}<br>"])
def test_thousands_of_unclosed_inline_tags_lose_no_name(line):
    towns = [f"Town {number}x" for number in range(2000)]
    found = names("".join(line.format(*each) for each in enumerate(towns)))
    assert set(towns[50:]) <= {name for items in found for name in items}


@pytest.mark.parametrize(
    "level", ["<ul><li>Oslo<li>Bern", "<table><tr><td>Oslo<tr><td>Bern", "<dl><dt>Oslo<dd>"]
)
def test_lists_nested_thousands_deep_are_refused(level):
    with pytest.raises(ReadError, match="deep"):
        extract_lists(level * 4000)


def from_file(path, text):
    path.write_text(text, "utf-8")
    (document,) = read_lists(path)
    return document.lists[0]


@pytest.mark.parametrize("shape", ["items", "links", "cells", "md", "txt", "csv"])
def test_a_long_list_comes_through_whole(tmp_path, shape):
    teams = [
        "".join(chr(ord("a") + int(digit)) for digit in f"{n:05}").title() + " United" for n in range(5000)
    ]
    teams[2500] = "Philadelphia 76ers"
    if shape in SHAPES:
        found = from_file(tmp_path / "a.html", page(teams, shape))
    else:
        found = from_file(
            tmp_path / f"a.{shape}", "".join(f"{'- ' * (shape == 'md')}{team}\n" for team in teams)
        )
    assert found.items == teams


@pytest.mark.parametrize("total", ["Total", "Totale", "Итого", "合计"])
def test_a_row_of_totals_is_dropped_from_pages_and_files_alike(tmp_path, total):
    rows = [*CITIES, total]
    assert from_file(tmp_path / "a.html", page(rows, "cells")).items == CITIES
    assert (
        from_file(tmp_path / "a.csv", "Name,Size\n" + "".join(f"{row},1\n" for row in rows)).items == CITIES
    )


def test_tags_that_each_cell_closes_still_mark_their_fields():
    towns = [f"Town {number}x" for number in range(400)]
    rows = "".join(f"<table><tr><td><font><i>{town}</i><b>Open now</table>" for town in towns)
    assert towns in names(rows)
