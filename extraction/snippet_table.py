"""The table in which a segment keeps the short texts of its pages."""

import pyarrow as pa


class Role:
    """The bits of the column `role`."""

    LINE = 1
    """All the text between two edges of blocks."""
    VALUE = 2
    """A line, less any label that opens it."""
    PART = 4
    """A value that has no commas, or one part of a value that enumerates."""
    INLINE = 8
    """An inline element, such as a link."""
    LEAD = 16
    """An inline element that opens its line."""
    LABELLED = 32
    """Its label stands before it on the same line."""
    TITLE = 64
    HEADING = 128
    ITEM = 256
    """On the first line of a list's item or a table's cell."""
    CELL = 512
    MENU = 1024
    STYLED = 2048
    """An inline element with more markup than a link."""
    ASIDE = 4096
    """What stands in the brackets that end a line."""
    PROSE = 8192
    """Its line is also stored whole, as a paragraph."""
    NAVBOX = 16384
    """In a box of related pages, which a wiki repeats on each of them."""


SNIPPETS = pa.schema(
    [
        ("page", pa.int32()),
        # Empty for a text that is too long to be a name. It still shows that its slot holds prose.
        ("text", pa.string()),
        ("link", pa.string()),
        ("label", pa.string()),
        ("heading", pa.string()),
        ("role", pa.int16()),
        # Hashes of tags and classes: of the line's list, item and block; of all its ancestors; of the
        # inline elements around the text.
        ("slot", pa.int32()),
        ("path", pa.int32()),
        ("style", pa.int32()),
        # Numbers within the page: the list or parent, and the one around that; likewise for sections.
        ("group", pa.int32()),
        ("outer_group", pa.int32()),
        ("section", pa.int32()),
        ("outer_section", pa.int32()),
        # For a heading, its own section. Else, below zero, the table row, list item or block that it is in.
        ("record", pa.int32()),
    ]
)
