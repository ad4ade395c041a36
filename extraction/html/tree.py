"""Reduce a page to what a reader sees."""

import re
from collections.abc import Container

from selectolax.lexbor import LexborNode

from suchlike.extraction.text import tidy

_ASIDE_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "screen-reader-text", "sortkey", "references", "footnotes"}
)
# One selector for both, since a pass over the tree costs as much as several more tests of each element.
# Lexbor tests from left to right, so most elements never meet the tests in `:is`.
_UNSEEN_OR_CUT_SHORT = ", ".join(
    [
        f"[class]:is(.{', .'.join(sorted(_ASIDE_CLASSES))})",
        'script, style, template, sup, [hidden], [style*="none" i]',
        '[title]:is(:lexbor-contains(".."), :lexbor-contains("…"))',
    ]
)
_FOLDING_TAGS = frozenset({"body", "main", "section", "div", "ul", "ol", "table", "tbody", "tr"})
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\s*(?:[\[(]|[\W\d]*$)")
_MARKER = re.compile(r"\s*(?:[a-z](?:, ?[a-z])*|TM|SM)\W*")
_ABBREVIATED = re.compile(r"(?:\d|\b[IVXL]+|\b\w)$")


def remove_unseen(body: LexborNode, spared: Container[int] = ()) -> None:
    """`spared` holds the `mem_id` of each node that must stay."""
    for node in reversed(body.css(_UNSEEN_OR_CUT_SHORT)):
        if _is_unseen(node) and node.mem_id not in spared:
            node.decompose(recursive=False)
        elif "title" in node.attrs:
            _restore_cut_name(node)


def _is_unseen(node: LexborNode) -> bool:
    tag = node.tag
    if tag in ("script", "style", "template"):
        return True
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


def _restore_cut_name(node: LexborNode) -> None:
    shown = tidy(node.text())
    full = tidy(node.attrs["title"] or "")
    if shown.endswith(("..", "…")) and full.startswith(shown.rstrip(".… ")):
        for child in list(node.iter(include_text=True)):
            child.decompose(recursive=False)
        node.insert_child(full)
