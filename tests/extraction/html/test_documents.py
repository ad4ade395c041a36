"""Encodings, addresses, limits and selectors."""

from urllib.parse import urljoin

import pytest

from suchlike.extraction.html.page import extract_lists, extract_page, parse_page, with_lists
from suchlike.extraction.html.selectors import check_selectors
from suchlike.extraction.inputs import Page, ReadError, ReadOptions
from suchlike.extraction.limits import PAGE_BYTES

CHINESE = ["北京市朝阳区", "上海市浦东新区", "广州市天河区", "深圳市南山区", "杭州市西湖区"]
JAPANESE = ["さっぽろ雪まつり", "青森ねぶた祭", "仙台七夕まつり", "よさこい祭り", "博多どんたく"]
SHOP = """<h1>Tools</h1>
<div class=p><a href=/1><span class=n>Saw (steel)</span></a><i class=price>$9</i></div>
<div class=p><a href=/2><span class=n>007</span></a><i class=price>$7</i></div>
<div class=p><i class=price>$5</i></div>
<ul><li>Oslo<li>Bern<li>Rome</ul>"""


def read(html, **page):
    return extract_page(Page(html, **page), ReadOptions())


def link_to(href, url, head=""):
    return extract_lists(f'{head}<ul><li><a href="{href}">Oslo</a><li>Bern<li>Rome</ul>', url)[0].links[0]


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [("gbk", CHINESE), ("shift_jis", JAPANESE), ("utf-8", CHINESE), ("utf-16", JAPANESE)],
)
def test_encodings(encoding, names, declared):
    html = f"<meta charset={encoding}>" * declared + "<ul><li>" + "<li>".join(names)
    assert extract_lists(html.encode(encoding))[0].items == names


@pytest.mark.parametrize("declared", ["gb2312", "iso-8859-1", "shift_jis", "iso-2022-kr"])
def test_a_page_saved_as_utf8_may_declare_anything(declared):
    html = f"<meta charset={declared}><ul><li>" + "<li>".join(names := [*CHINESE, "Köln"])
    assert extract_lists(html.encode())[0].items == names
    assert read(html.encode(), content_type=f"text/html; charset={declared}").lists[0].items == names


@pytest.mark.parametrize(
    ("declared", "real", "name"),
    [("utf-8", "utf-8", "Köln"), ("gb2312", "gbk", "马克·吐温"), ("iso-8859-1", "cp1252", "Land’s End")],
)
def test_a_declared_encoding_is_read_as_a_browser_reads_it_despite_a_stray_byte(declared, real, name):
    html = f"<meta charset={declared}><ul><li>{name}<li>Bern<li>Rome</ul><p>".encode(real) + b"\xe4 </p>"
    assert extract_lists(html)[0].items == [name, "Bern", "Rome"]


def test_the_content_type_names_the_encoding():
    document = read("<ul><li>Осло<li>Рим".encode("koi8-r"), content_type="text/html; charset=koi8-r")
    assert document.lists[0].items == ["Осло", "Рим"]


@pytest.mark.parametrize("href", ["/a", "a", "../a?b=1#c", "//b.test/a", "?p=2", "/a/../b", "http://b.test/"])
def test_links_lead_where_urljoin_says(href):
    url = "https://a.test/x/y?p=1"
    assert link_to(href, url) == urljoin(url, href)


@pytest.mark.parametrize(
    "href", ["", "#top", "/x#top", "javascript:go()", " JavaScript:go()", "mailto:a@a.test"]
)
def test_links_that_lead_to_no_page(href):
    assert link_to(href, "https://a.test/x") is None


def test_links_without_an_address():
    assert link_to("a.html", None) == "a.html"
    assert link_to("a.html", None, '<base href="https://b.test/x/">') == "https://b.test/x/a.html"


@pytest.mark.parametrize(
    ("html", "given", "expected"),
    [
        ('<link rel=canonical href="https://a.test/c">', None, "https://a.test/c"),
        ('<link rel=canonical href="https://a.test/c">', "https://a.test/g", "https://a.test/g"),
        ('<head><img src=pixel><link rel=canonical href="https://a.test/c">', None, "https://a.test/c"),
        ("<!-- saved from url=(0016)https://a.test/s -->", None, "https://a.test/s"),
        (
            "<!-- saved from url=(0016)https://a.test/s --><link rel=canonical href=/c>",
            None,
            "https://a.test/c",
        ),
        ("<!-- saved from url=(0014)about:internet --><link rel=canonical href=/c>", None, None),
    ],
)
def test_address(html, given, expected):
    assert read(html, url=given).url == expected


def test_document():
    html = "<title> Our\n tools</title><a rel=next href='?page=2'>Next</a>"
    document = read(html, origin="a.warc#1", url="https://a.test/tools", captured=5.0)
    assert (document.title, document.origin, document.captured) == ("Our tools", "a.warc#1", 5.0)
    assert document.next_url == "https://a.test/tools?page=2"


@pytest.mark.parametrize("opening", ["<div>", "<DIV class=a>", "<div></span>", "<ul><li>"])
def test_deep_nesting_is_refused(opening):
    with pytest.raises(ReadError, match="nests"):
        extract_lists(opening * 100_000)


@pytest.mark.parametrize(("opening", "item"), [("<ul>", "<li><font>"), ("<table>", "<tr><td><center>")])
def test_many_unclosed_items_are_not_nesting(opening, item):
    (found,) = extract_lists(opening + "".join(f"{item}Item {number}" for number in range(11_000)))
    assert len(found.items) == 11_000


def test_a_huge_page_is_refused():
    with pytest.raises(ReadError, match="larger"):
        extract_lists(bytes(PAGE_BYTES + 1))


def test_selectors_give_just_their_list_as_written():
    (found,) = extract_lists(SHOP, "https://a.test/", item_selector="div.p", name_selector=".n")
    assert (found.items, found.kind, found.weight, found.heading) == (
        ["Saw (steel)", "007"],
        "selected",
        1,
        "Tools",
    )
    assert (found.records[1].link, found.records[1].attributes) == ("https://a.test/2", {"price": "$7"})


def test_a_selector_may_pick_what_the_page_does_not_show():
    html = "<title>Tools</title><p hidden><b>Saw</b></p><b>Awl</b>"
    assert extract_lists(html, item_selector="title")[0].items == ["Tools"]
    assert extract_lists(html, item_selector="b")[0].items == ["Saw", "Awl"]


def test_an_item_selector_alone():
    assert extract_lists(SHOP, item_selector="li, ul > li")[0].items == ["Oslo", "Bern", "Rome"]
    assert extract_lists(SHOP, item_selector="article") == []
    cards = "".join(f"<article><p>New</p><h2>{name}</h2></article>" for name in ("Saw", "Awl", "Axe"))
    assert extract_lists(cards, item_selector="article")[0].items == ["Saw", "Awl", "Axe"]


@pytest.mark.parametrize(
    "options",
    [
        ReadOptions(item_selector="li["),
        ReadOptions(item_selector=""),
        ReadOptions(name_selector="b"),
        ReadOptions(item_selector="li", name_selector=">>"),
    ],
)
def test_bad_selectors_are_refused(options):
    with pytest.raises(ReadError, match="selector"):
        check_selectors(options)


def test_pages_that_are_read_before_an_error_come_before_it():
    def pages():
        yield parse_page(Page(SHOP), ReadOptions())
        raise ReadError("The archive is cut short.")

    documents = with_lists(pages())
    assert ["Oslo", "Bern", "Rome"] in [found.items for found in next(documents).lists]
    with pytest.raises(ReadError, match="cut short"):
        next(documents)


def test_a_long_cell_that_spans_many_rows_is_cut_short_in_each():
    rows = "".join(f"<tr><td>Town {number}x" for number in range(300))
    found = extract_lists(f"<table><tr><th>Note<th>Town<tr><td rowspan=0>{'word ' * 9000}<td>Oslo{rows}")[0]
    assert {len(record.attributes["Note"]) for record in found.records} == {2000}
