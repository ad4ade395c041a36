"""From a page's bytes to its lists."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser

from suchlike.extraction.decoding import page_as_utf8
from suchlike.extraction.html.elements import serialise
from suchlike.extraction.html.finder import find_lists
from suchlike.extraction.html.metadata import LinkResolver, declared_address, read_head
from suchlike.extraction.html.next_page import find_next_page
from suchlike.extraction.html.parsing import check_nested_text, parse
from suchlike.extraction.html.selectors import Selection, check_selectors
from suchlike.extraction.html.structured_data import item_lists
from suchlike.extraction.html.tree import remove_unseen
from suchlike.extraction.inputs import Page, ReadError, ReadOptions
from suchlike.extraction.limits import PAGE_BYTES, too_large
from suchlike.extraction.list_table import MARKUP_PER_BATCH, from_table
from suchlike.extraction.records import Document, ExtractedList, Markup, ParsedPage

_WEIGHT_DIGITS = 4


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


def extract_page(page: Page, options: ReadOptions) -> Document:
    """`parse_page`, and then the lists of that one page."""
    (document,) = with_lists([parse_page(page, options)])
    return document


def with_lists(pages: Iterable[ParsedPage | Document]) -> Iterator[Document]:
    """The same documents, with their lists found a batch at a time. Those before an error come before it."""
    held: list[ParsedPage | Document] = []
    size = 0
    try:
        for page in pages:
            held.append(page)
            size += len(page.markup.html) if isinstance(page, ParsedPage) else MARKUP_PER_BATCH
            if size >= MARKUP_PER_BATCH:
                batch, held, size = held, [], 0
                yield from _batch_with_lists(batch)
    except ReadError:
        yield from _batch_with_lists(held)
        raise
    yield from _batch_with_lists(held)


def _batch_with_lists(pages: list[ParsedPage | Document]) -> list[Document]:
    if parsed := [page for page in pages if isinstance(page, ParsedPage)]:
        lists, fields = find_lists(parsed)
        bounds = lists["page"].to_numpy().searchsorted(range(len(parsed) + 1))
        for page, own_fields, (start, end) in zip(parsed, fields, pairwise(bounds), strict=True):
            page.document.lists = from_table(lists[start:end], own_fields)
            for found in page.document.lists:
                found.weight = round(found.weight, _WEIGHT_DIGITS)  # The table holds it in 32 bits.
    return [page.document if isinstance(page, ParsedPage) else page for page in pages]


def parse_page(
    page: Page, options: ReadOptions, tree: LexborHTMLParser | None = None
) -> ParsedPage | Document:
    """All that must be done page by page. A page that has no body, or is read by selectors, needs no more.

    A caller that has parsed the page gives its `tree`, which is of no use afterwards.
    Raises `ReadError` for a bad selector, or a page that is too large or too deeply nested.
    """
    check_selectors(options)
    if len(page.body) > PAGE_BYTES:
        raise too_large(PAGE_BYTES)
    html = (
        page.body.encode(errors="replace")
        if isinstance(page.body, str)
        else page_as_utf8(page.body, page.content_type)
    )
    tree = parse(html) if tree is None else tree
    head = read_head(tree)
    url = page.url or declared_address(head.canonical, html)
    next_url = find_next_page(tree, url) if url else None
    document = Document([], page.origin, url, page.captured, head.title, next_url, page.is_renewable)
    if (body := tree.body) is None:
        return document
    check_nested_text(body)
    stated = list(item_lists(tree)) if b"itemListElement" in html else []
    # From here on the tree changes, so all else must be read from it first.
    selection = (
        Selection(tree, options.item_selector, options.name_selector) if options.item_selector else None
    )
    remove_unseen(body, selection.spared if selection else ())
    parsed = ParsedPage(
        document, Markup(serialise(body, head.title), LinkResolver(url, head.base).base), stated
    )
    if selection:
        return replace(document, lists=selection.lists(parsed))
    document.markup = parsed.markup
    return parsed
