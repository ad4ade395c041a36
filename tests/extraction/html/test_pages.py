"""Small pages, each with the lists that a reader sees in it."""

import json

import pytest

from suchlike.extraction.html.page import extract_lists

CITIES = ["Oslo", "Bern", "Rome"]
FIVE = [*CITIES, "Lima", "Quito"]
LOOKALIKES = ["T-34", "US 66", "Next", "Gap", "Zara", "Mango"]
ODD_NAMES = ["NA", "007", "3M", "C++", "C#", "C", "AT&T", "1. FC Köln", "Washington, D.C.", "Hertha"]


def each(template, names=CITIES):
    return "".join(template.format(name, n=number) for number, name in enumerate(names, 1))


def ul(*items):
    return f"<ul>{each('<li>{}', items)}</ul>"


def table(*rows, head="<th>Name<th>Size"):
    return f"<table><tr>{head}{each('<tr>{}', rows)}</table>"


def column(*cells):
    return table(*(f"<td>{cell}<td>{number}" for number, cell in enumerate(cells)))


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


ITEM_LIST = {
    "@type": "ItemList",
    "itemListElement": [{"@type": "ListItem", "name": "Oslo"}, {"item": {"name": "Bern"}}, "Rome"],
}

# The page, and its list of highest weight.
FIRST = {
    "ordered list": (f"<ol>{each('<li>{}')}</ol>", CITIES),
    "definition list": (f"<dl>{each('<dt>{}<dd>Stop {n} on the tour')}</dl>", CITIES),
    "select": (f"<select><option value=''>Choose one{each('<option>{}')}</select>", CITIES),
    "sort key": (column('<span style="display: none">Oslo, City of</span>Oslo', "Bern", "Rome"), CITIES),
    "hidden": (column("<b hidden>x</b>Oslo", "<style>b{}</style>Bern", "<script>f()</script>Rome"), CITIES),
    "closed tab": (f"<div style='display:none'>{ul(*CITIES)}</div>", CITIES),
    "footnotes": (ul("Oslo<sup>[1]</sup>", "Bern †", "Rome<sup><a href=#n>a</a></sup>"), CITIES),
    "flag icons": (ul(*(f"<a href=/f><img alt=Flag></a>&nbsp;<a href=/c>{n}</a>" for n in CITIES)), CITIES),
    "soft hyphens": (ul("Os&shy;lo", "<a href=/b>Be&shy;rn</a>", "Ro&shy;me (city)"), CITIES),
    "flag emoji": (ul("🇳🇴 Oslo", "🇨🇭 Bern", "🇮🇹 Rome"), CITIES),
    "remarks": (ul("Oslo (capital)", "Bern – the seat", "<a href=/r>Rome</a>, on the Tiber"), CITIES),
    "code after a link": (column(*(f"<a href=/c>{name}</a> (EUR)" for name in CITIES)), CITIES),
    "brackets in a link": (ul("<a href=/1>Oslo (film)</a>", "Bern", "Rome"), ["Oslo (film)", "Bern", "Rome"]),
    "fixtures": (column("at <a href=/o>Oslo</a>", "vs. <a href=/b>Bern</a>", "<a href=/r>Rome</a>"), CITIES),
    "seedings": (column("at #12 Oslo", "#3/4 Bern", "Rome"), CITIES),
    "one name with a number sign": (column("#9 Dream", "Imagine", "Woman"), ["#9 Dream", "Imagine", "Woman"]),
    "br in a cell": (column("Oslo<br>Bern", "Rome", "Lima", "Quito"), FIVE),
    "paragraphs in a cell": (column("<p>Oslo</p><p>Bern</p>", "Rome", "Lima", "Quito"), FIVE),
    "lone cell": ("<table><td>Oslo<br>Bergen", ["Oslo", "Bergen"]),
    "lone cell of paragraphs": ("<table><td><p>Oslo</p><p>Bergen</p>", ["Oslo", "Bergen"]),
    "several values to a cell": (column("Oslo, Bern", "Bern, Rome", "Rome", "Lima / Quito"), FIVE),
    "legend": (f"<table>{each('<tr><th>{n}<td>{}')}</table>", CITIES),
    "remark under a name": (column("Oslo<br>(capital)", "Bern", "Rome"), CITIES),
    "odd names": (ul(*(name.replace("&", "&amp;") for name in ODD_NAMES)), ODD_NAMES),
    "odd names in a column": (column(*ODD_NAMES), ODD_NAMES),
    "definitions": (ul("Oslo: the capital", "Bern: the seat", "Rome: eternal"), CITIES),
    "one colon": (ul("Alien: Covenant", "Heat", "Up"), ["Alien: Covenant", "Heat", "Up"]),
    "counted items": (ul("1. Oslo", "2. Bern", "3. Rome"), CITIES),
    "years are no ranks": (ul("1998 Cup", "1999 Bowl", "2000 Open"), ["1998 Cup", "1999 Bowl", "2000 Open"]),
    "repeated values": (column("Oslo", "Bern", "Oslo", "Rome"), CITIES),
    "unclosed bold": ("<li><b>Oslo<li>Bern<li>Rome", CITIES),
    "after the end": (f"<html><body></body></html>{ul(*CITIES)}", CITIES),
    "deep": ("<div>" * 3000 + ul(*CITIES), CITIES),
    "nul": (ul("Os\0lo", "Bern", "Rome"), CITIES),
    "two header rows": (
        table(
            "<th>Area<th>People",
            *(f"<td>{n}<td>1<td>2" for n in CITIES),
            head="<th rowspan=2>City<th colspan=2>Size",
        ),
        CITIES,
    ),
    "bold header": (table(*(f"<td>{n}<td>1" for n in CITIES), head="<td><b>City</b><td><b>Size</b>"), CITIES),
    "unmarked header": (table(*(f"<td>{name}<td>1" for name in CITIES), head="<td>City<td>Size"), CITIES),
    "bold winner": (table("<td><b>Oslo</b><td><b>A</b>", "<td>Bern<td>B", "<td>Rome<td>C"), CITIES),
    "names like scores and pagers": (ul(*LOOKALIKES), LOOKALIKES),
    "totals": (column(*CITIES, "Total"), CITIES),
    "sloppy span": (table('<td colspan="2;">1<td>Oslo', "<td>1<td>2<td>Bern", "<td>1<td>2<td>Rome"), CITIES),
    "huge span": (table('<td colspan="99999">Europe', *(f"<td>{name}<td>1" for name in CITIES)), CITIES),
    "rowspan": (table("<td rowspan=2>1<td>Oslo", "<td>Bern", "<td>2<td>Rome"), CITIES),
    "entities along the top": (
        table("<th>People<td>7<td>1<td>28", "<th>Area<td>45<td>5<td>128", head=f"<td>{each('<th>{}')}"),
        CITIES,
    ),
    "headers down the side": (table("<th>People<td>7<td>1<td>28", head=f"<th>City{each('<td>{}')}"), CITIES),
    "comparison": (
        table("<td>People<td>7<td>1<td>28", "<td>Coast<td>yes<td>no<td>no", head=f"<th>City{each('<th>{}')}"),
        CITIES,
    ),
    "names set in a grid": (
        "<table>"
        + "".join(
            f"<tr>{each('<td><a href=/{0}>{0}</a>', row)}"
            for row in (CITIES, ["Lima", "Kyiv", "Riga"], ["Baku", "Doha", "Suva"])
        ),
        [*CITIES, "Lima", "Kyiv", "Riga", "Baku", "Doha", "Suva"],
    ),
    "column over two tables": (column(*CITIES) + "<h2>More</h2>" + column("Lima", "Quito"), FIVE),
    "odd and even": ("<div class=odd>Oslo</div><div class=even>Bern</div><div class=odd>Rome</div>", CITIES),
    "classes with ids": (
        "<div class=post-41><h3>Oslo</h3></div><div class=post-97><h3>Bern</h3></div>"
        "<div class='post-3 is-sale last'><h3>Rome</h3></div>",
        CITIES,
    ),
    "listicle": (
        "<h2>1. Acme – Best overall</h2><p>Good.<h2>2. Borel: Cheapest</h2><p>Fair.<h2>Final thoughts</h2>",
        ["Acme", "Borel"],
    ),
    "awards": (each("<h2>Best for week {n}: {}</h2><p>Go.") + "<h2>How we chose</h2>", CITIES),
    "brand and model": (
        each("<div><h3><span class=brand>{}</span> <span class=model>Dome {n}</span></h3></div>"),
        ["Oslo Dome 1", "Bern Dome 2", "Rome Dome 3"],
    ),
    "cards": (
        each("<div class=card><b>New</b><h3><a href=/{n}>{}</a></h3><p>${n}9</p><a href=/c>Buy</a></div>"),
        CITIES,
    ),
    "cards in rows": (
        "".join(
            f"<div class=row>{each('<div><h3>{}</h3><p>{n} km</div>', row)}</div>"
            for row in (CITIES, FIVE[3:])
        ),
        FIVE,
    ),
    "records over siblings": (each("<h3><a href=/{n}>{}</a></h3><p>Stop {n}</p><hr>"), CITIES),
    "logos": (f"<div>{each('<a href=/{n}><img alt={}></a>', FIVE)}</div>", FIVE),
    "pager among items": (
        f"<div>{each('<p><a href=/{n}>{}</a></p>', [*CITIES, '2', 'Next »'])}</div>",
        CITIES,
    ),
    "sentence": ("<p>We then went to Oslo, Bern and Rome by train.</p>", CITIES),
    "run that opens a sentence": ("<p>See Oslo,&nbsp;Bern and Rome. Or not, as you like.</p>", CITIES),
    "bare run": ("<p>Oslo, Bern and Rome</p>", CITIES),
    "linked sentence": (
        "<p>See <a href=/o>Oslo</a> (north), <a href=/b>Bern</a> or <a href=/r>Rome</a>.",
        CITIES,
    ),
    "dots": ("<p>Oslo · Bern · Rome</p>", CITIES),
    "linked dots": ("<p><a href=/o>Oslo</a> · <a href=/b>Bern</a> · <a href=/r>Rome</a></p>", CITIES),
    "cyrillic": ("<p>Мы видели Осло, Берн и Рим летом.</p>", ["Осло", "Берн", "Рим"]),
    "chinese": ("<p>北京、上海、广州</p>", ["北京", "上海", "广州"]),
    "chinese sentence": ("<p>主要城市：北京、上海和广州等地。</p>", ["北京", "上海", "广州"]),
    "linked chinese": (
        "<p><a href=/1>北京</a>、<a href=/2>上海</a>、<a href=/3>广州</a>",
        ["北京", "上海", "广州"],
    ),
    "lines": ("<p>Oslo<br>Bern<br>Rome</p>", CITIES),
    "preformatted": ("<pre>Oslo\nBern\nRome</pre>", CITIES),
    "item list": (
        '<script type="application/ld+json">{"itemListElement": [</script>' + json_ld(ITEM_LIST),
        CITIES,
    ),
    "item list in a graph": (json_ld({"@graph": [{"mainEntity": ITEM_LIST}]}), CITIES),
    "cut name": (
        ul(
            '<a href=/n title="Northgate Industrial Park">Northgate Ind...</a>',
            '<a title="Go">Bern</a>',
            "Rome",
        ),
        ["Northgate Industrial Park", "Bern", "Rome"],
    ),
    "content before menu": (f"<nav>{ul('Home', 'Shop', 'Blog', 'About', 'Help')}</nav>{ul(*CITIES)}", CITIES),
}

# The page, and all of its lists.
ALL = {
    "nested": (
        "<ul><li>Norway<ul><li>Oslo<li>Bergen</ul><li>Sweden</ul>",
        [["Norway", "Sweden"], ["Oslo", "Bergen"]],
    ),
    "nested without a list": (
        "<li>Norway<ul><li>Oslo<li>Bergen</ul><li>Sweden",
        [["Norway", "Sweden"], ["Oslo", "Bergen"]],
    ),
    "table in a cell": (
        column(f"Norway{column(*CITIES)}", "Peru", "Chad"),
        [["Norway", "Peru", "Chad"], CITIES],
    ),
    "figures": (table(*(f"<td>{n} May 2020<td>{n}–1<td>${n}.50<td>{n} km" for n in range(1, 6))), []),
    "foreign dates": (ul("18 marzo, 2016", "2 de abril de 2016", "3. Oktober 1990"), []),
    "pager": (ul(*(f"<a href=/{label}>{label}</a>" for label in ("Previous", 1, 2, 3, "…", 40, "Next"))), []),
    "prose": (each("<p>The train to {} leaves at noon and is often late in the winter.</p>"), []),
    "links in prose": (
        each("<p>It is said that <a href=/{n}>{}</a> was founded by people from afar.</p>"),
        [],
    ),
    "properties": ("<table><tr><th>Born<td>Oslo<tr><th>Job<td>Painter<tr><th>Spouse<td>Tulla</table>", []),
    "breadcrumbs": (json_ld({**ITEM_LIST, "@type": "BreadcrumbList"}), []),
    "empty": ("", []),
    "frames": ("<frameset><frame src=a.html></frameset>", []),
}


@pytest.mark.parametrize(("html", "expected"), FIRST.values(), ids=FIRST)
def test_first_list(html, expected):
    assert [found.items for found in extract_lists(html)][:1] == [expected]


@pytest.mark.parametrize(("html", "expected"), ALL.values(), ids=ALL)
def test_all_lists(html, expected):
    assert sorted(found.items for found in extract_lists(html)) == sorted(expected)


def test_labelled_fields_become_attributes():
    cases = ["Doe v. Roe", "Poe v. Moe", "Low v. Coe"]
    found = extract_lists(each("<div><p>{}</p><p>Decree: affirmed</p><p>Date: {n} May</p></div>", cases))
    assert [each.items for each in found] == [cases]
    assert found[0].records[1].attributes == {"Decree": "affirmed", "Date": "2 May"}


def test_a_row_keeps_its_other_cells():
    html = "<h2>Capitals</h2>" + table(
        *(f"<td><a href=/{name}>{name}</a><td>{len(name)}0" for name in CITIES)
    )
    (found,) = extract_lists(html, "https://a.test/list")
    assert (found.kind, found.heading, found.column) == ("table", "Capitals", "Name")
    assert (found.records[2].link, found.records[2].attributes) == ("https://a.test/Rome", {"Size": "40"})


def test_a_term_keeps_its_description():
    found = extract_lists(f"<dl>{each('<dt>{}<dd>Stop {n}')}</dl>")[0]
    assert found.records[1].attributes == {"description": "Stop 2"}


def test_a_cell_with_two_links_gives_two_lists():
    pairs = zip(CITIES, ["Norway", "Switzerland", "Italy"], strict=True)
    found = extract_lists(
        column(*(f"<a href=/{city}>{city}</a>, <a href=/{land}>{land}</a>" for city, land in pairs))
    )
    assert [each.items for each in found[:2]] == [CITIES, ["Norway", "Switzerland", "Italy"]]


@pytest.mark.parametrize("cell", [ul("{}", "{}", "{}"), "{} · {} · {}"])
def test_a_navbox_gives_each_group_and_the_whole_and_is_no_menu(cell):
    groups = {"Europe": CITIES, "Americas": ["Lima", "Quito", "Sucre"]}
    rows = "".join(
        f"<tr><th>{label}<td>{cell.format(*(f'<a href=/{name}>{name}</a>' for name in names))}"
        for label, names in groups.items()
    )
    found = extract_lists(
        f"<div role=navigation><table><tr><th colspan=2>{ul('view', 'edit')}Capitals{rows}</table></div>"
    )
    assert {each.column: each.items for each in found} == {**groups, "": [*FIVE, "Sucre"]}
    assert {each.heading for each in found} == {"Capitals"}
    assert {each.kind for each in found} == {"navbox"}


@pytest.mark.parametrize("title", ["<th>Capitals<tr>", "<th>Capitals", "<th>v · t · e Capitals<tr>"])
def test_the_title_of_a_box_beats_the_heading_before_it(title):
    (found,) = extract_lists(f"<h2>References</h2><table><tr>{title}<td>{ul(*CITIES)}</table>")
    assert (found.heading, found.kind) == ("Capitals", "list")


@pytest.mark.parametrize(
    ("head", "name", "attribute"),
    [("", "", "column 2"), (f"<tr><th>{ul(*'vte')}City<th>Size", "City", "Size")],
)
def test_a_column_has_only_the_name_that_the_page_gives_it(head, name, attribute):
    rows = "".join(f"<tr><td>{city} (capital)<td>12" for city in CITIES)
    found = extract_lists(f"<table>{head}{rows}</table>")[0]
    assert (found.column, found.records[0].attributes) == (name, {attribute: "12"})


def test_a_class_names_an_attribute_but_no_column():
    cards = "".join(f"<div><h3 class=new>{city}</h3><p class=note>See {city}</p></div>" for city in CITIES)
    found = extract_lists(cards)[0]
    assert (found.column, found.records[0].attributes["note"]) == ("", "See Oslo")
    assert "new" not in found.records[0].attributes


@pytest.mark.parametrize(
    "frame", ["nav", "footer", "div class=mainMenu", "div id=sidebar", "div class=tagcloud"]
)
def test_the_frame_of_a_site_is_a_menu_of_low_weight(frame):
    menu = f"<{frame}>{ul('Home', 'Shop', 'Blog', 'About')}</{frame.split()[0]}>"
    content, last = extract_lists(menu + ul(*CITIES))
    assert (content.kind, last.kind) == ("list", "menu")
    assert last.weight < content.weight / 3


def test_a_wrapper_of_the_whole_page_is_no_menu():
    assert extract_lists(f"<div class=with-sidebar><main>{ul(*FIVE)}</main></div>")[0].kind == "list"


def test_a_heading_in_a_box_does_not_name_what_follows():
    html = f"<title>Tours</title><aside><h3>Follow us</h3></aside>{ul(*CITIES)}"
    assert extract_lists(html)[0].heading == "Tours"


def test_pages_of_one_listing_share_a_template():
    card = "<div class='card post-{n}'><h3>{}</h3></div>"
    first = extract_lists(f"<body class=page-1><main>{each(card)}</main>")[0]
    second = extract_lists(f"<body class=paged><p>Page 2</p><main>{each(card, FIVE[1:])}</main>")[0]
    assert first.template == second.template != extract_lists(ul(*CITIES))[0].template
