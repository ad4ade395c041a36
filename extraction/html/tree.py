"""Reduce a page to what a reader sees, and write links and line breaks into its text."""

import re

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.headings import Outline
from suchlike.extraction.html.marked_text import BREAK, LINK, LIST, TABLE, plain
from suchlike.extraction.text import tidy

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_UNSEEN_TAGS = frozenset({"script", "style", "template", "svg", "iframe", "textarea", "rt"})
_ASIDE_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "screen-reader-text", "sortkey", "references", "footnotes"}
)
# One selector for both, since a pass over the tree costs as much as several more tests of each element.
_UNSEEN_OR_CUT_SHORT = ", ".join(
    [
        *(f".{name}" for name in sorted(_ASIDE_CLASSES)),
        'sup, [hidden], [style*="none" i]',
        '[title]:lexbor-contains(".."), [title]:lexbor-contains("…")',
    ]
)
_FOLDING_TAGS = frozenset({"body", "main", "section", "div", "ul", "ol", "table", "tbody", "tr"})
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\s*(?:[\[(]|[\W\d]*$)")
_MARKER = re.compile(r"\s*(?:[a-z](?:, ?[a-z])*|TM|SM)\W*")
_ABBREVIATED = re.compile(r"(?:\d|\b[IVXL]+|\b\w)$")

_BLOCKS = "br hr p div li dt dd pre section article header blockquote figcaption center address button"
_OPENING_MARKS = {
    **dict.fromkeys([*_BLOCKS.split(), *HEADINGS], BREAK),
    **dict.fromkeys(["ul", "ol", "dl", "select"], BREAK + LIST),
    "table": BREAK + TABLE,
}
_PERMALINKS = frozenset("¶#§∞⚓🔗\uf0c1")
_HREF_SPACES = re.compile(r"[\t-\r\x1c-\x1f]")


def remove_unseen(body: LexborNode) -> None:
    for node in reversed(body.css(_UNSEEN_OR_CUT_SHORT)):
        if _is_unseen(node):
            node.decompose(recursive=False)
        elif "title" in node.attrs:
            _restore_cut_name(node)
    for inner in body.css("a[href] a[href]"):
        del inner.attrs["href"]


def _is_unseen(node: LexborNode) -> bool:
    tag = node.tag
    if tag == "sup" and (_FOOTNOTE.match(node.text()) or node.css_first("a") or _is_marker(node)):
        return True
    attributes = node.attributes
    if "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style") or ""):
        # A closed tab or a collapsed box holds lists that one click would show.
        return tag not in _FOLDING_TAGS or not (
            tag == "body" or node.css_first("li, td + td, a + a, div + div")
        )
    return tag != "body" and not _ASIDE_CLASSES.isdisjoint((attributes.get("class") or "").split())


def _is_marker(raised: LexborNode) -> bool:
    """Raised letters that refer to a note, unlike those that end `Mme` or `XIXe`."""
    before = raised.prev
    return bool(before and _MARKER.fullmatch(raised.text()) and not _ABBREVIATED.search(before.text()[-4:]))


def mark(body: LexborNode, title: str) -> Outline:
    """Do all that goes by the tag alone in one pass, which is faster than a selector of many tags."""
    outline = Outline(title)
    headings, headings_before = outline.headings, outline.headings_before
    unseen, adjoining = [], []
    for node in body.traverse():
        tag = node.tag
        if tag == "a":
            if not _mark_link(node):
                unseen.append(node)
        elif tag in _OPENING_MARKS:
            node.insert_before(_OPENING_MARKS[tag])
            if tag not in ("br", "li"):
                node.insert_after(BREAK)
                headings_before[node.mem_id] = len(headings)
                if tag in HEADINGS:
                    headings.append(node)
                elif tag == "pre":
                    _mark_newlines(node)
        elif tag == "span":
            if (before := node.prev) and before.tag == "span":
                adjoining.append((before, node))
        elif tag in _UNSEEN_TAGS:
            unseen.append(node)
    for node in unseen:
        node.decompose(recursive=False)
    for before, span in adjoining:
        # Style sheets set such fields apart; a word that is merely cut up does not go on with a capital.
        if "class" in before.attrs and "class" in span.attrs and span.text()[:1].isupper():
            span.insert_before(" ")
    return outline


def _mark_link(link: LexborNode) -> bool:
    """False for a permalink, such as the ¶ after a heading."""
    attributes = link.attrs
    href = attributes.sget("href")
    if not href.isprintable():
        href = attributes["href"] = _HREF_SPACES.sub("", href)
    if ("#" in href or not href) and link.text().strip() in _PERMALINKS:
        return False
    if href or "href" in attributes:
        link.insert_before(LINK)
        link.insert_after(f"{LINK}{href}{LINK}")
    return True


def _mark_newlines(pre: LexborNode) -> None:
    for node in [node for node in pre.traverse(include_text=True) if node.is_text_node]:
        if "\n" in (text := node.text()):
            node.replace_with(text.replace("\n", BREAK))


def _restore_cut_name(node: LexborNode) -> None:
    shown = plain(node.text())
    full = tidy(node.attrs["title"] or "")
    if shown.endswith(("..", "…")) and full.startswith(shown.rstrip(".… ")):
        for child in list(node.iter(include_text=True)):
            child.decompose(recursive=False)
        node.insert_child(full)
