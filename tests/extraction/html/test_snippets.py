from html import escape

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from suchlike.extraction.html.elements import BLOCKS as SPACED
from suchlike.extraction.html.elements import Elements, serialise
from suchlike.extraction.html.page import extract_page
from suchlike.extraction.html.parsing import parse
from suchlike.extraction.html.safe_columns import safe_links, safe_texts
from suchlike.extraction.html.snippets import find_snippets
from suchlike.extraction.inputs import Page, ReadOptions
from suchlike.extraction.snippet_table import Role
from suchlike.extraction.text import tidy
from suchlike.extraction.web_address import without_secrets

BLOCKS = ["div", "p", "ul", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "h2", "h3", "blockquote"]
INLINE = ["b", "span", "code"]
words = st.sampled_from(["Oslo", "Tromsø ", " 北京", "a<b", "R&D", "x\xa0 y", "\n", '"q"', "Town: ", ", "])
tags = st.sampled_from(BLOCKS + INLINE)
pieces = st.one_of(
    words.map(escape),
    st.builds("<{}>".format, tags),
    st.builds('<{} title="a>b" class="{}">'.format, tags, st.sampled_from(["one", "two"])),
    st.builds("</{}>".format, tags),
    st.sampled_from(["<br>", "<!-- <p> -->", "<script>a<b</script>", "<img alt=x>", "<b x<y=1>"]),
)
soups = st.lists(pieces, max_size=40).map("".join)


def snippets(html, url=None):
    return find_snippets({0: extract_page(Page(html, url=url), ReadOptions()).markup})[0].to_pylist()


def texts(html, role, column="text"):
    return [row[column] for row in snippets(html) if row["role"] & role and not row["role"] & Role.TITLE]


def shown(node):
    """The text of a node, with a NUL at each edge of a block or cell, and a blank at those of a block."""
    if node.is_text_node:
        return node.text()
    if node.tag in ("script", "-comment", "img"):
        return ""
    inner = "".join(map(shown, node.iter(include_text=True)))
    edge = "\0 " if node.tag in SPACED else "" if node.tag in INLINE else "\0"
    return f"{edge}{inner}{edge}"


@settings(max_examples=150, deadline=None, derandomize=True)
@given(soups)
def test_the_columns_are_the_tree_that_lexbor_built(html):
    body = parse(f"<body>{html}").body
    nodes = [node for node in body.traverse() if node.tag not in ("script", "-comment")]
    elements = Elements([serialise(body, "Title")])
    names, tag = elements.tags()
    classes = elements.values(*elements.attribute("class")).to_pylist()
    # The root and the title come first.
    assert len(elements) == len(nodes) + 2
    numbers = {node.mem_id: number for number, node in enumerate(nodes, 2)}
    for number, node in enumerate(nodes, 2):
        assert names[tag[number]] == node.tag[:8]
        assert elements.parent[number] == numbers.get(node.parent.mem_id, 0)
        assert classes[number] == (node.attrs.get("class") or "")
        text = elements.text[elements.start[number] : elements.end[number]].tobytes().decode()
        assert text.split() == shown(node).replace("\0", "").split()


@settings(max_examples=100, deadline=None, derandomize=True)
@given(soups.filter(lambda html: "<th" not in html))
def test_the_lines_are_those_of_a_walk_over_the_tree(html):
    lines = (" ".join(line.split()) for line in shown(parse(f"<body>{html}").body).split("\0"))
    expected = [line for line in lines if any(map(str.isalpha, line))]
    assert texts(f"<body>{html}", Role.LINE) == expected


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(soups, min_size=2, max_size=3))
@example(["<dl><dd>a<dd>b</dl>", "<dl><dd>c<dd>d</dl>"])
@example(["<p>(open, a: b", "<ul><li>one, two</ul>"])
@example(["<svg><p>a<math><link>b</link></math><plaintext></body><p>", "<a<!--b>c<p>d-->e", "<p>Oslo"])
def test_a_page_gives_the_same_alone_as_among_others(pages):
    markups = dict(enumerate(extract_page(Page(f"<body>{html}"), ReadOptions()).markup for html in pages))
    alone = [row for number in markups for row in find_snippets({number: markups[number]})[0].to_pylist()]
    assert find_snippets(markups)[0].to_pylist() == alone


@pytest.mark.parametrize(
    "html",
    [
        "<p>Capital: Oslo",
        "<p>Capital : Oslo",
        "<p><b>Capital</b> Oslo",
        "<dl><dt>Capital<dd>Oslo</dl>",
        "<table><tr><th>Capital<td>Oslo<tr><th>Money<td>Krone</table>",
        "<table><tr><th>Land<th>Capital<th>Money<tr><td>Norway<td>Oslo<td>Krone</table>",
        "<div><div class=key>Capital</div><div class=value>Oslo</div></div><p>More",
        "<ul><li>Capital<ul><li>Oslo</ul></ul>",
    ],
)
def test_a_value_has_its_label(html):
    assert [row["label"] for row in snippets(html) if row["text"] == "Oslo"] == ["Capital"]


def test_an_enumeration_is_split_outside_brackets_and_a_sentence_is_not():
    html = "<p>Spoken: Sami (north, south), Kven; Romani<p>When the rain came down, we all went back inside."
    assert texts(html, Role.PART) == ["Sami (north, south)", "Kven", "Romani"]


def test_blanks_inside_brackets_are_no_part_of_a_text():
    assert texts("<p>Lyon ( France )", Role.ASIDE) == ["France"]


def test_a_heading_loses_its_permalink_and_ends_with_its_box():
    note = f"<div><h3>Note</h3><p>{'Mind the stones. ' * 5}</div>"
    rows = snippets(f'<h2>Fruit<a href="#fruit">#</a></h2>{note}<ul><li>Plum</ul>')
    assert (rows[-1]["text"], rows[-1]["heading"]) == ("Plum", "Fruit")


def test_links_are_absolute_and_no_column_holds_a_secret():
    hrefs = ["../a", "/b?access_token=hush", "//c.test/d", "#e", "mailto:f@g.test", "https://h:hush@i.test/"]
    html = (
        "".join(f'<p><a href="{href}">Link</a>' for href in hrefs)
        + "<h2>https://a.test/?api_key=hush</h2><p>x"
    )
    rows = snippets(html, "https://a.test/x/y/z")
    assert [row["link"] for row in rows if row["text"] == "Link"] == [
        "https://a.test/x/a",
        "https://a.test/b",
        "https://c.test/d",
        "#e",
        "",
        "https://i.test/",
    ]
    assert "hush" not in repr(rows)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text("e ø–京🙂\u0301\u3099か\xa0\xad\u200b\u3000\ufeff", max_size=4).map("a{}z".format)))
def test_a_column_of_texts_is_as_tidy_as_each_text_would_be(written):
    assert safe_texts(pa.array(written, pa.large_string())).to_pylist() == list(map(tidy, written))


parameters = st.tuples(
    st.sampled_from(["?", "&", "&amp;", ";", "#", "/", "%3F", "%26", "%2F", "%253F"]),
    st.sampled_from(["page", "next", "s", "Api-Key", "t%6Fken", "auth", "PWD", "u:p"]),
    st.sampled_from(["=", "=", "%3D", "%253d", "%40", ""]),
    st.sampled_from(
        ["", "2", "Troms%C3%B8", "a1B2c3D4e5F6g7", "eyJa.b.", "%65yJa.b.", f"ghp_{'x' * 16}", "%2F%2Fu:p%40h"]
        + [f"{slash}{bracket}S({'a' * 16}))/" for slash in ("/", "%2f") for bracket in ("(", "%28")]
    ),
).map("".join)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.lists(parameters, max_size=3).map("".join), min_size=1, max_size=8))
def test_a_column_of_links_loses_the_secrets_that_each_link_would(endings):
    links = [f"https://a.test/b{ending}" for ending in endings]
    safe = safe_links(pa.array(links, pa.large_string()), np.zeros(len(links), int), [None])
    assert safe.to_pylist() == list(map(without_secrets, links))


def test_the_fields_of_one_link_are_one_name_and_two_links_are_two():
    card = '<p><a href="a"><span class="brand">Acme</span><span class="model">Dome 4</span></a>'
    assert texts(f'{card}<p><a href="b">Oslo</a><a href="c">Bergen</a>', Role.LINE) == ["Acme Dome 4"]
