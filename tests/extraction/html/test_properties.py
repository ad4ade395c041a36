"""What holds for any page at all."""

from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from suchlike.extraction.html import extract_lists
from suchlike.extraction.html.marked_text import LINK, plain_all
from suchlike.extraction.html.tables.grid import lay_out, table_rows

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


words = st.text("ab \n\v\xa0", max_size=4)


@given(
    st.lists(st.lists(st.tuples(words, words, st.text("/x", max_size=2)), max_size=3), min_size=1, max_size=4)
)
def test_texts_read_at_once_are_as_read_one_by_one(cells):
    marked = ["".join(LINK.join([text, label, href, ""]) for text, label, href in cell) for cell in cells]
    shown = ["".join(text + label for text, label, _ in cell) for cell in cells]
    assert plain_all(marked) == [" ".join(text.split()) for text in shown]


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
    table = LexborHTMLParser(f"<table>{html}").css_first("table")
    grid = lay_out(table, table_rows(table))
    laid = {(y, x): {cell} for y, row in enumerate(grid.rows) for x, cell in enumerate(row) if cell >= 0}
    assert laid == {
        slot: cells for slot, cells in covering.items() if slot[0] < len(rows) and slot[1] < width
    }
