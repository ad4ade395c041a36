"""What holds for any page at all."""

import numpy as np
import pyarrow.compute as pc
from hypothesis import example, given, settings
from hypothesis import strategies as st

from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.characters import DIGIT, LETTER, Spans, Text
from suchlike.extraction.html.elements import Elements
from suchlike.extraction.html.finder import find_lists
from suchlike.extraction.html.page import extract_lists, parse_page
from suchlike.extraction.html.tables.grid import Grids
from suchlike.extraction.inputs import Page, ReadOptions
from suchlike.extraction.list_table import from_table
from tests.extraction.html import test_names, test_pages

TAGS = [
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "table",
    "tr",
    "td",
    "th",
    "thead",
    "caption",
    "div",
    "p",
    "a",
    "b",
    "h2",
    "span",
    "select",
    "option",
    "pre",
    "nav",
    "sup",
    "svg",
]
ATTRIBUTES = [
    "",
    "",
    " href=/x",
    " href='&#11;x\n'",
    " class=title",
    " colspan=2",
    " rowspan=0",
    " hidden",
    " title=Oslo..",
]
TEXTS = [
    "Oslo",
    "Bern",
    "Rome",
    "1. Acme",
    "2. Borel: best",
    ", ",
    " and ",
    "、",
    " · ",
    "(",
    ")",
    "7",
    "Os..",
    "\0",
    "\v",
    "\x1c",
    "\ud800",
    "<br>",
    "<img alt=A>",
    "<!---->",
]

texts = st.lists(st.sampled_from(TEXTS) | st.text(max_size=3), max_size=4).map("".join)


@st.composite
def elements(draw, contents):
    """Like siblings, since only what repeats is looked into."""
    tag, attribute, closed = (
        draw(st.sampled_from(TAGS)),
        draw(st.sampled_from(ATTRIBUTES)),
        draw(st.booleans()),
    )
    inner = draw(st.lists(contents, min_size=1, max_size=4))
    return "".join(f"<{tag}{attribute}>{each}" + f"</{tag}>" * closed for each in inner)


pages = st.tuples(
    st.sampled_from(["", "<ul><li>", "<table><tr><th>A<th>B<tr><td>"]),
    st.recursive(texts, elements, max_leaves=40),
).map("".join)


@settings(max_examples=200)
@given(pages, st.sampled_from([None, None, "li, td", "*"]))
def test_any_page_gives_well_formed_lists(html, selector):
    lists = extract_lists(html, "https://a.test/", item_selector=selector)
    assert [found.weight for found in lists] == sorted((found.weight for found in lists), reverse=True)
    for found in lists:
        assert 0 < found.weight <= 1
        assert len(set(found.items)) == len(found.items) == len(found.records) > 0
        for record in found.records:
            assert record.name == " ".join(record.name.split()) != ""
            shown = "".join(
                [record.name, found.heading, found.column, record.link or "", *record.attributes.values()]
            )
            assert b"\0" not in shown.encode()


@given(st.binary(max_size=200))
def test_bytes_around_a_list_do_not_hide_it(noise):
    html = b"<meta charset=utf-8><ul><li>Oslo<li>Bern<li>Rome</ul>" + noise
    assert ["Oslo", "Bern", "Rome"] in [found.items for found in extract_lists(html)]


def found_together(htmls):
    parsed = [
        parse_page(Page(f"<body>{html}", url=f"https://a.test/{len(html)}/"), ReadOptions()) for html in htmls
    ]
    lists, fields = find_lists(parsed)
    own = [lists.filter(pc.equal(lists["page"], page)) for page in range(len(htmls))]
    return [repr(from_table(*each)) for each in zip(own, fields, strict=True)]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(pages, min_size=2, max_size=3))
@example(["<math><plaintext><p><plaintext></plaintext><table><td>", "<svg><td>Oslo", "<li>Oslo<li>Bern"])
def test_any_page_gives_the_same_alone_as_among_others(htmls):
    assert found_together(htmls) == [found_together([html])[0] for html in htmls]


def test_pages_with_lists_give_the_same_alone_as_among_others():
    htmls = [
        html for cases in (test_pages.FIRST, test_pages.ALL, test_names.ALL) for html, _ in cases.values()
    ]
    htmls = [html for html in htmls if "frameset" not in html]
    assert found_together(htmls) == [found_together([html])[0] for html in htmls]


@given(
    st.text("ab7 \n,é北😀", max_size=30),
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1),
)
def test_spans_read_at_once_are_as_read_one_by_one(string, bounds):
    text = Text(string.encode())
    spans = Spans(*np.sort(np.minimum(bounds, len(string))).T)
    own = [string[start:end] for start, end in zip(spans.start, spans.end, strict=True)]
    assert text.column(spans).to_pylist() == [each.replace("\n", " ") for each in own]
    assert text.strings(text.strip(spans)) == [each.strip() for each in own]
    assert text.strings(text.split(spans)[1]) == [
        line.strip() for each in own for line in each.split("\n") if line.strip()
    ]
    assert text.count(spans, ",").tolist() == [each.count(",") for each in own]
    assert text.holds_any(spans, LETTER | DIGIT).tolist() == [any(map(str.isalnum, each)) for each in own]
    assert text.hashes(spans).tolist() == [
        Text(each.encode()).hashes(Spans(*np.array([[0], [len(each)]])))[0] for each in own
    ]


spans = st.tuples(st.integers(1, 3), st.integers(1, 3))


@given(st.lists(st.lists(spans, min_size=1, max_size=4), min_size=1, max_size=5))
def test_the_grid_is_the_one_that_the_html_standard_forms(rows):
    covering: dict[tuple[int, int], set[int]] = {}
    cell = width = 0
    for y, row in enumerate(rows):
        x = 0
        for across, down in row:
            while (y, x) in covering:
                x += 1
            for slot in [(y + below, x + right) for below in range(down) for right in range(across)]:
                covering.setdefault(slot, set()).add(cell)
            x, cell, width = x + across, cell + 1, max(width, x + 1)
    if any(len(cells) > 1 for cells in covering.values()):
        return  # The standard calls overlapping cells an error.
    html = "".join(
        "<tr>" + "".join(f"<td colspan={across} rowspan={down}>" for across, down in row) for row in rows
    )
    grids = Grids(Batch(Elements([parse_page(Page(f"<table>{html}"), ReadOptions()).markup.html])))
    by_row, cells = grids.across(np.arange(len(rows)))
    laid = {(y, x): {cell} for y, x, cell in zip(by_row.owner, by_row.rank, cells, strict=True) if cell >= 0}
    assert laid == {
        slot: cells for slot, cells in covering.items() if slot[0] < len(rows) and slot[1] < width
    }
