import textwrap

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.extraction.readers.samples import reading

HEADER = ["Tool", "Kept in"]
ROWS = [["Spoke shave", "chest"], ["鉋", "rack"], ["Awl", "drawer"]]
TABLES = {
    "grid": """
        +-----------+---------+
        | Tool      | Kept in |
        +:==========+========:+
        | **Spoke   | chest   |
        | shave**   |         |
        +-----------+---------+
        | 鉋        | - rack  |
        +-----------+---------+
        | [Awl] | drawer |
        +-----------+---------+
    """,
    "as a database prints it": """
        +-------------+---------+
        | Spoke shave | chest   |
        | 鉋          | rack    |
        | Awl         | drawer  |
        +-------------+---------+
    """,
    "simple": """
               Tool Kept in
        ----------- -------
        Spoke shave chest
                 鉋 rack
              [Awl] drawer
    """,
    "simple without a header": """
        ----------- ------
        Spoke shave chest
        鉋          rack
        Awl         drawer
        ----------- ------
    """,
    "multiline": """
        -------------
        Tool   Kept
               in
        ------ ------
        Spoke  chest
        shave

        鉋     rack

        `Awl`  drawer
        -------------
    """,
}


def page_of(folder, text):
    return LexborHTMLParser(reading(folder, "a.md", text).bodies[0])


def texts(node, selector):
    return [" ".join(found.text().split()) for found in node.css(selector)]


@pytest.mark.parametrize("margin", ["", "  ", "> "])
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_keeps_its_cells(tmp_path, kind, margin):
    table = textwrap.indent(textwrap.dedent(TABLES[kind]) + "\n: Tools\n", margin, lambda _: True)
    page = page_of(tmp_path, f"Before.\n{table}\nAfter.\n\n[Awl]: awl.md")
    assert [texts(row, "td") for row in page.css("tr:has(td)")] == ROWS
    assert texts(page, "th") == (HEADER if "Tool" in TABLES[kind] else [])
    assert (texts(page, "caption"), texts(page, "p")) == (["Tools"], ["Before.", "After."])


@pytest.mark.parametrize("kind", TABLES)
def test_the_fences_of_a_container_are_no_part_of_its_table(tmp_path, kind):
    page = page_of(tmp_path, f"::: {{.wide}}{textwrap.dedent(TABLES[kind])}:::\n\n[Awl]: awl.md")
    assert [texts(row, "td") for row in page.css("tr:has(td)")] == ROWS
    assert ":::" not in page.text()


def test_a_table_that_opens_the_file_is_no_front_matter(tmp_path):
    page = page_of(tmp_path, textwrap.dedent(TABLES["multiline"]).lstrip())
    assert [texts(row, "td") for row in page.css("tr:has(td)")] == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "Tools\n-----\nAwl  Rasp\n",
        "Tools\n\n-----\nAwl  Rasp\n\n-----\n",
        "Tools\n- - -\nAwl  Rasp\n",
        "--- ---\nAwl Rasp\n",
        "Tools\n\n--- ---\nAwl Rasp\n\nSaw\n\n-------\n",
        "    Tool Kept\n    ---- ----\n    Awl  rack\n",
    ],
)
def test_headings_rules_and_code_are_no_tables(tmp_path, text):
    page = page_of(tmp_path, text)
    assert not page.css("table")
    assert "Awl" in page.text()
