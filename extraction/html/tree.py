"""Parse a page, reduce it to what a reader sees, and write links and line breaks into its text."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from suchlike.extraction.html.headings import Outline
from suchlike.extraction.html.marked_text import BREAK, LINK, LIST, TABLE, plain
from suchlike.extraction.inputs import ReadError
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

_BLOCKS = "br hr p div li dt dd pre section article header blockquote figcaption center address button"
_OPENING_MARKS = {
    **dict.fromkeys([*_BLOCKS.split(), *HEADINGS], BREAK),
    **dict.fromkeys(["ul", "ol", "dl", "select"], BREAK + LIST),
    "table": BREAK + TABLE,
}
_HREF_SPACES = re.compile(r"[\t-\r\x1c-\x1f]")

MAX_NESTING = 10_000

_TAG = re.compile(rb"<(/?)([a-z][a-z0-9-]*)")
_NEVER_NESTED = frozenset(b"a area base br col embed hr img input link meta param source track wbr".split())
# These need no end tag, and each closes what the one before it left open.
_CELLS = frozenset(b"td th tr tbody thead tfoot".split())
_ITEMS = frozenset(b"p li dd dt option optgroup".split())
_INLINE = frozenset(b"b big em font i small span strong tt u".split())


def parse(html: str) -> LexborHTMLParser:
    """Raises `ReadError` for a page that would keep the parser busy for too long."""
    encoded = html.encode(errors="replace")
    _check_nesting(encoded)
    return LexborHTMLParser(encoded, options=LexborDocumentOptions.WO_EVENTS)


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
    if tag == "sup" and (_FOOTNOTE.match(node.text()) or node.css_first("a")):
        return True
    attributes = node.attributes
    if "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style") or ""):
        # A closed tab or a collapsed box holds lists that one click would show.
        return tag not in _FOLDING_TAGS or not (
            tag == "body" or node.css_first("li, td + td, a + a, div + div")
        )
    return tag != "body" and not _ASIDE_CLASSES.isdisjoint((attributes.get("class") or "").split())


def mark(body: LexborNode, title: str) -> Outline:
    """Do all that goes by the tag alone in one pass, which is faster than a selector of many tags."""
    outline = Outline(title)
    headings, headings_before = outline.headings, outline.headings_before
    unseen, adjoining = [], []
    for node in body.traverse():
        tag = node.tag
        if tag == "a":
            _mark_link(node)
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


def _mark_link(link: LexborNode) -> None:
    attributes = link.attrs
    href = attributes.sget("href")
    if not href.isprintable():
        href = attributes["href"] = _HREF_SPACES.sub("", href)
    if href or "href" in attributes:
        link.insert_before(LINK)
        link.insert_after(f"{LINK}{href}{LINK}")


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


def _check_nesting(html: bytes) -> None:
    """Estimate the depth from the tags alone, since Lexbor's time is quadratic in it."""
    tags = html.count(b"<")
    if tags <= MAX_NESTING or tags - html.count(b"</") <= MAX_NESTING:
        return
    stack: list[bytes] = []
    unclosed: Counter[bytes] = Counter()
    for closing, name in map(re.Match.groups, _TAG.finditer(html.lower())):
        if name in _CELLS:
            while unclosed[b"table"] and stack[-1] != b"table":
                unclosed[stack.pop()] -= 1
        elif name in _ITEMS:
            while stack and stack[-1] in _INLINE:
                unclosed[stack.pop()] -= 1
        elif closing:
            still_open = unclosed[name] - 1
            while unclosed[name] > still_open >= 0:
                unclosed[stack.pop()] -= 1
        elif name not in _NEVER_NESTED:
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > MAX_NESTING:
                raise ReadError(
                    f"The page nests elements more than {MAX_NESTING:,} deep; close its tags or leave it out."
                )
