"""Marked text: an element's text, with its links and line breaks written into it.

Once the tree carries the marks, one `text()` call gives all that is needed of a cell or an item, and the rest
is string work, which is far cheaper than visiting nodes from Python. Split at `LINK`, a marked text reads:
text, label, href, text, label, href, ..., text.
"""

from collections.abc import Iterable

from suchlike.extraction.text import tidy

LINK = "\0"
"""No page can forge this mark: an HTML parser drops or replaces every NUL."""
BREAK = "\v"
LIST = "\x1c"
TABLE = "\x1d"
"""A line ends, a list starts, a table starts. `str.split` takes all three for white space."""
BETWEEN = "\ud800"
"""Joins texts that are worked on at once. Decoded text never holds a lone surrogate."""


def unlinked(marked: str) -> str:
    if LINK not in marked:
        return marked
    parts = marked.split(LINK)
    del parts[2::3]
    return "".join(parts)


def plain(marked: str) -> str:
    return tidy(unlinked(marked))


def plain_all(texts: Iterable[str]) -> list[str]:
    return [tidy(unlinked(text) if LINK in text else text) for text in texts]


def linked(marked: str, href: str) -> str:
    """The text of an element that lies inside a link."""
    return f"{LINK}{marked}{LINK}{href}{LINK}" if href and LINK not in marked else marked


def before_table(marked: str) -> str:
    before = marked.partition(TABLE)[0]
    return "" if before.count(LINK) % 3 else before  # Else the table lies inside a link.


def lines(marked: str) -> list[str]:
    """The lines that show any text, each with its own links."""
    if LINK in marked:
        parts = marked.split(LINK)
        if BREAK in "".join(parts[1::3]):
            for place in range(1, len(parts), 3):
                parts[place] = parts[place].replace(BREAK, f"{LINK}{parts[place + 1]}{LINK}{BREAK}{LINK}")
            marked = LINK.join(parts)
    pieces = filter(None, map(str.strip, marked.split(BREAK)))
    return [line for line in pieces if line[0] != LINK or line[1] > " " or unlinked(line).strip()]
