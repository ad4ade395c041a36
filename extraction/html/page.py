"""From a page's bytes to its lists."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from selectolax.lexbor import LexborHTMLParser, LexborNode

from suchlike.extraction.decoding import decode_page
from suchlike.extraction.html.elements import serialise
from suchlike.extraction.html.groups import NodeGroup
from suchlike.extraction.html.metadata import LinkResolver, declared_address, item_lists, read_head
from suchlike.extraction.html.next_page import find_next_page
from suchlike.extraction.html.parsing import parse
from suchlike.extraction.html.raw_list import Placement, RawList
from suchlike.extraction.html.selectors import Selection, check_selectors
from suchlike.extraction.html.tree import mark, remove_unseen
from suchlike.extraction.html.walk import Walk
from suchlike.extraction.html.weights import finish
from suchlike.extraction.inputs import Page, ReadOptions
from suchlike.extraction.limits import PAGE_BYTES, too_large
from suchlike.extraction.records import Document, ExtractedList, Markup


def extract_lists(
    html: bytes | str,
    url: str | None = None,
    *,
    item_selector: str | None = None,
    name_selector: str | None = None,
) -> list[ExtractedList]:
    """The lists of names on a page, highest weight first.

    >>> extract_lists("<ul><li>Oslo (capital)<li>Bergen<li>Tromsø</ul>")[0].items
    ['Oslo', 'Bergen', 'Tromsø']
    """
    options = ReadOptions(item_selector=item_selector, name_selector=name_selector)
    return extract_page(Page(html, url=url), options).lists


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page makes thousands of objects that live until it is done, so collecting sooner is all cost."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def extract_page(page: Page, options: ReadOptions, tree: LexborHTMLParser | None = None) -> Document:
    """Raises `ReadError` for a bad selector, or a page that is too large or too deeply nested.

    A caller that has parsed the page gives its `tree`, which is of no use afterwards.
    """
    check_selectors(options)
    if len(page.body) > PAGE_BYTES:
        raise too_large(PAGE_BYTES)
    html = page.body if isinstance(page.body, str) else decode_page(page.body, page.content_type)
    tree = parse(html) if tree is None else tree
    head = read_head(tree)
    url = page.url or declared_address(head.canonical, html)
    next_url = find_next_page(tree, url) if url else None
    stated = list(item_lists(tree)) if "itemListElement" in html else []
    body, links, lists, markup = tree.body, LinkResolver(url, head.base), [], None
    if body is not None:
        # From here on the tree changes, so all else must be read from it first.
        selection = (
            Selection(tree, options.item_selector, options.name_selector) if options.item_selector else None
        )
        remove_unseen(body)
        markup = None if selection else Markup(serialise(body, head.title), links.base)
        lists = _lists(body, stated, head.title, links, selection)
    return Document(lists, page.origin, url, page.captured, head.title, next_url, page.is_renewable, markup)


def _lists(
    body: LexborNode, stated: list[RawList], title: str, links: LinkResolver, selection: Selection | None
) -> list[ExtractedList]:
    outline = mark(body, title)
    walk = Walk(body)
    if selection:
        return selection.lists(walk, outline, links)
    return finish(
        stated + walk.raw_lists(NodeGroup.of_one(body, Placement())), outline, links, walk.page_size
    )
