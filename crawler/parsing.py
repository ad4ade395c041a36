"""Reads a fetched page for what steers the crawl, and for its lists, from one parse."""

import re
from dataclasses import replace
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborNode
from w3lib.encoding import html_to_unicode

from suchlike.crawler.job import PRODUCT
from suchlike.crawler.report import SkipError
from suchlike.crawler.urls import origin_of
from suchlike.extraction.decoding import page_as_utf8
from suchlike.extraction.html.next_page import find_next_page
from suchlike.extraction.html.parsing import parse
from suchlike.extraction.inputs import Page, ReadError, ReadOptions
from suchlike.extraction.readers.archives.warc import read_record
from suchlike.extraction.records import Document, PageRows, ParsedPage
from suchlike.extraction.web_address import normalise

_LINKS = 'a[href]:not([href^="#"]), area[href], link[rel~=next][href], frame[src], iframe[src]'
_ITEMS = "li, td, dt, dd, option, h2, h3, h4, a, b, strong, :is(li, td, a) > *"
_REFRESH = re.compile(r"""url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)
_FOR_ROBOTS = f"meta[name=robots i], meta[name={PRODUCT} i]"
_RULE_WITH_VALUE = re.compile(r"(?:max-[\w-]+|unavailable_after)\s*:\s*[\w:+-]*")
_RULE = re.compile(r"([a-z][\w-]*)\s*(:?)")

# Menus repeat on every page, and parsing an address costs far more than looking it up.
_normalise = lru_cache(1 << 16)(normalise)


def page_in(record: bytes) -> Page:
    """The page of a WARC record, as the library would read it. A PDF or Word file comes as HTML."""
    try:
        pages = read_record(record)
    except ReadError as error:
        raise SkipError(str(error).rstrip(".")) from None
    if not pages:
        raise SkipError("an empty page, or a document whose text cannot be read")
    return pages[0]


def says_nofollow(rules: str) -> bool:
    """Of a robots `<meta>` or one `X-Robots-Tag`. The rules after another robot's name are not for us."""
    applies = True
    for word, colon in _RULE.findall(_RULE_WITH_VALUE.sub("", rules.lower())):
        if colon:
            applies = word in (PRODUCT.lower(), "robots")
        elif applies and word in ("nofollow", "none"):
            return True
    return False


class HtmlPage:
    def __init__(self, url: str, page: Page, *, nofollow: bool = False, rendered: bool = False) -> None:
        """`url` is the address as fetched, with any token. `nofollow` is what the headers said."""
        self.url, self._rendered, self._encoding = url, rendered, "utf-8"
        html = page.body
        if isinstance(html, bytes):
            # A browser writes the queries of links in the encoding that the page declares, true or not.
            self._encoding = html_to_unicode(page.content_type, html, url=url)[0]
            html = page_as_utf8(html, page.content_type).decode()
        self._page = replace(page, body=html)
        try:
            self._tree = parse(html)
        except ReadError:
            raise SkipError("nested too deeply to read") from None
        stated = (node.attrs.get("content") or "" for node in self._tree.css(_FOR_ROBOTS))
        self.nofollow = nofollow or any(map(says_nofollow, stated))
        self.document: Document | None = None
        """Once the page is extracted, unless the extractor refuses it."""
        self.rows: PageRows | None = None
        """Likewise, if it has a body."""

    @cached_property
    def links(self) -> dict[str, list[LexborNode]]:
        """The http and https addresses that the page leads to, each with the elements that do so."""
        declared = self._tree.css_first("base[href]")
        base = (declared and normalise(declared.attrs.get("href") or "", self.url)) or self.url
        root, encoding = origin_of(base), self._query_encoding
        links: dict[str, list[LexborNode]] = {}
        for node in self._tree.css(f"a[href], {_LINKS}" if self._rendered else _LINKS):
            href = node.attrs.get("href") or node.attrs.get("src") or ""
            if href.startswith("/") and not href.startswith("//"):
                href = root + href
            context = root if href.startswith(("//", "http://", "https://")) else base
            if url := _normalise(href, context, encoding, routes=self._rendered):
                links.setdefault(url, []).append(node)
        refresh = self._tree.head and self._tree.head.css_first("meta[http-equiv=refresh i]")
        found = refresh and _REFRESH.search(refresh.attrs.get("content") or "")
        if found and (url := normalise(found[1], base)):
            links.setdefault(url, [])
        return links

    def link_text(self, url: str) -> str:
        nodes = self.links.get(url, [])[:2]
        texts = (node.text(separator=" ").strip() or node.attrs.get("title") or "" for node in nodes)
        return " ".join(dict.fromkeys(texts))[:200]

    @cached_property
    def next_url(self) -> str | None:
        return find_next_page(self._tree, self.url, self._query_encoding)

    def parsed(self) -> ParsedPage | Document | None:
        """None if the extractor refuses the page."""
        # This brings in NumPy, which a plain crawl can do without.
        from suchlike.extraction.html.page import parse_page

        try:
            # The extractor takes out what is hidden, but the crawl follows hidden links too.
            return parse_page(self._page, ReadOptions(), self._tree.clone())
        except ReadError:
            return None

    def item_texts(self) -> list[str]:
        """The text directly inside each element that may name an item."""
        return [node.text(deep=False, strip=True) for node in self._tree.css(_ITEMS)]

    @cached_property
    def text(self) -> str:
        return self._tree.body.text(separator=" ") if self._tree.body else ""

    @property
    def _query_encoding(self) -> str:
        return "utf-8" if self._encoding.startswith("utf") else self._encoding
