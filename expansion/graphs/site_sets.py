"""Site sets: lists that no page prints as such, gathered from the like places of a site's pages."""

from enum import IntEnum

import numpy as np

from suchlike.expansion.evidence import breadcrumb


class Kind(IntEnum):
    """What holds a set's members together."""

    TITLES = 0
    """The titles of the pages in a folder, or with one stem to their file names."""
    GROUP = 1
    """One slot within one list or table, such as one level of an outline."""
    GROUPS = 2
    """One slot in sibling lists."""
    SECTION = 3
    """One slot under one heading."""
    SECTIONS = 4
    """One slot under sibling headings."""
    PAGE = 5
    """One slot on one page."""
    FIELD = 6
    """What stands under the same label or heading on several pages."""
    SLOT = 7
    """One slot on the pages of a folder or site."""
    LINKS = 8
    """The links into one page or folder."""
    LINKED = 9
    """The titles of the pages that one list links to."""
    VALUE = 10
    """The pages, sections or table rows that share a field's value."""
    WORD = 11
    """Those that share one word of a field's value."""
    ALIKE = 12
    """The titles of the pages that have the same label or heading."""
    REMARK = 13
    """The names that are followed by the same remark."""
    SERIES = 14
    """One slot under headings that begin alike, such as the parts of one subject."""

    @property
    def text(self) -> str:
        """As a list's `kind`."""
        return f"site {self.name.lower()}"


class Form(IntEnum):
    """What part of their places the members are."""

    LINE = 0
    LEAD = 1
    """The marked-up words that open a line."""
    MARKED = 2
    """Words with the same markup, anywhere in a line."""
    PART = 3
    """The parts of enumerations."""
    TITLE = 4
    """The name of a page, section or table row."""
    ASIDE = 5
    """What stands in the brackets that end a line."""


TRAITS = np.dtype(
    [
        # A bit for each `Kind` that gave this very set, and for each `Form`.
        ("kinds", np.uint16),
        ("forms", np.uint8),
        # The `Kind` and `Form` by which evidence describes it.
        ("kind", np.uint8),
        ("form", np.uint8),
        # How many slots and scopes gave this very set.
        ("support", np.uint16),
        # The pages that it was gathered from, and those of its site.
        ("pages", np.uint32),
        ("site_pages", np.uint32),
        # How often it holds a member, on average.
        ("repeats", np.float16),
        # Shares of its texts: those that were fit to be names, that had something cut off, that stand in a
        # menu, that open an item or cell, and that are headings.
        ("fit", np.float16),
        ("cleaned", np.float16),
        ("menu", np.float16),
        ("items", np.float16),
        ("headings", np.float16),
        # Of the pages that have its slot, the share that say the same there: near 1 for a site's chrome.
        ("chrome", np.float16),
        # For a shared value or word: the share of records that have just one value in that field. Near 1,
        # the field sorts them into classes, as a region does; near 0 it tags them, as exports do.
        ("exclusive", np.float16),
    ]
)


_PHRASES = {
    Kind.TITLES: "the title of {size} pages {under}",
    Kind.FIELD: "“{name}” on {pages}",
    Kind.SLOT: "{what} on {pages} {under}",
    Kind.SERIES: "{what} under the headings “{scope} …” on {pages}",
    Kind.LINKS: "links {into} from {pages}",
    Kind.LINKED: "the title of {size} pages that {list} links to",
    Kind.VALUE: "{size} {records} whose {field} is “{scope}”",
    Kind.WORD: "{size} {records} whose {field} has the word “{scope}”",
    Kind.ALIKE: "the title of {size} pages that have “{scope}”",
    Kind.REMARK: "names followed by “{scope}” on {pages}",
}
_WITHIN_A_PAGE = "{what} {where}"
_FORMS = {
    Form.LINE: "like lines",
    Form.LEAD: "the first words of like lines",
    Form.MARKED: "words marked up alike",
    Form.PART: "enumerated words",
    Form.TITLE: "titles",
    Form.ASIDE: "words in brackets",
}


def in_words(traits: np.void, size: int, heading: str, column: str, scope: str) -> str:
    """What a site set is, such as "the title of 239 pages under /items/"."""
    name, pages = breadcrumb(heading, column), int(traits["pages"])
    if scope.endswith("/"):
        under, into = f"under {scope}", f"into {scope}"
    else:
        under, into = f"at {scope}…", f"to {scope}…" if "/" in scope else f"into “{scope}”"
    if scope == "/":
        under, into = "of the site", "within the site"
    return _PHRASES.get(Kind(traits["kind"]), _WITHIN_A_PAGE).format(
        size=f"{size:,}",
        pages="one page" if pages == 1 else f"{pages:,} pages",
        name=name,
        what=_FORMS[Form(traits["form"])],
        where=f"under “{name}”" if name else "of one page",
        list=f"“{name}”" if name else "one list",
        field=f"“{heading}”" if heading else "field",
        records="pages" if pages == size else "entries",
        scope=scope,
        under=under,
        into=into,
    )
