"""Tables and lists among the paragraphs of a plain text."""

import textwrap

import pytest

from suchlike import read_lists
from tests.extraction.readers.documents.producers import paragraph
from tests.extraction.readers.samples import saved

TOOLS = ["awl", "chisel", "spokeshave", "rasp"]
BLOCKS = {
    "aligned": """
        Tool       Description
        awl        Makes holes
        chisel     Cuts wood, and is
                   struck with a mallet
        spokeshave Shapes spokes
        rasp       Takes off <b> more than a file
    """,
    "underlined": """
        Tool        Kept in
        ----------  -------
        awl         drawer
        chisel      rack
        spokeshave  chest
        rasp        shelf
    """,
    "ruled": """
        +------------+-------------------+
        | Tool       | Description       |
        |------------+-------------------|
        | awl        | Makes holes       |
        |------------+-------------------|
        | chisel     | Cuts wood, and is |
        |            | struck            |
        |------------+-------------------|
        | spokeshave | Shapes spokes     |
        | rasp       | Takes off wood    |
        +------------+-------------------+
    """,
    "bulleted": """
        * awl (required)

        * chisel (required, and to be
          kept sharp)

        * spokeshave (optional)

        * rasp
    """,
}


def lists_of(folder, block):
    """Of a file that is found in a folder, with numbered sections and wrapped paragraphs."""
    wrapped = [textwrap.fill(paragraph(number), 70) for number in range(8)]
    bodies = ["\n\n".join(wrapped), textwrap.dedent(block), wrapped[0]]
    sections = [f"{n}. Part {n}\n\n{textwrap.indent(body, '   ')}" for n, body in enumerate(bodies, 1)]
    saved(folder, "workshop.txt", "\n\n".join(sections))
    (document,) = read_lists(folder)
    return [found.items for found in document.lists]


@pytest.mark.parametrize("kind", BLOCKS)
def test_a_typed_table_or_list_gives_its_names(tmp_path, kind):
    assert TOOLS in lists_of(tmp_path, BLOCKS[kind])


def test_words_that_line_up_by_chance_are_no_table(tmp_path):
    block = """
        It rained.  The saws and the planes
        all rusted, and so we had to oil and
        to dry them for the rest of the week.
    """
    assert not any("all rusted" in item for items in lists_of(tmp_path, block) for item in items)
