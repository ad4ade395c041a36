"""Reads a fetched page or sitemap for what steers the crawl."""

import re
import zlib
from functools import cached_property, lru_cache
from io import BytesIO

from lxml import etree
from selectolax.lexbor import LexborNode
from w3lib.encoding import html_to_unicode

from suchlike.crawler.report import SkipError
from suchlike.crawler.urls import origin_of
from suchlike.extraction.decoding import decode_page
from suchlike.extraction.html import extract_page
from suchlike.extraction.html.next_page import find_next_page
from suchlike.extraction.html.parsing import parse
from suchlike.extraction.inputs import Page, ReadError, ReadOptions
from suchlike.extraction.records import Document
from suchlike.extraction.web_address import normalise

_LINKS = 'a[href]:not([href^="#"]), area[href], link[rel~=next][href], frame[src], iframe[src]'
_ITEMS = "li, td, dt, dd, option, h2, h3, h4, a, b, strong, :is(li, td, a) > *"
_REFRESH = re.compile(r"""url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)
_SITEMAP_BYTES = 50 << 20  # the sitemap protocol's own limit

# Menus repeat on every page, and parsing an address costs far more than looking it up.
_normalise = lru_cache(1 << 16)(normalise)


class HtmlPage:
    def __init__(self, url: str, body: bytes, content_type: str, *, rendered: bool = False) -> None:
        self.url, self._rendered = url, rendered
        self._html = decode_page(body, content_type)
        # A browser writes the queries of links in the encoding that the page declares, true or not.
        self._encoding = html_to_unicode(content_type, body, url=url)[0]
        try:
            self._tree = parse(self._html)
        except ReadError:
            raise SkipError("nested too deeply to read") from None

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

    @cached_property
    def document(self) -> Document:
        try:
            return extract_page(Page(self._html, url=self.url), ReadOptions())
        except ReadError:
            return Document([])

    def item_texts(self) -> list[str]:
        """The text directly inside each element that may name an item."""
        return [node.text(deep=False, strip=True) for node in self._tree.css(_ITEMS)]

    @cached_property
    def text(self) -> str:
        return self._tree.body.text(separator=" ") if self._tree.body else ""

    @property
    def _query_encoding(self) -> str:
        return "utf-8" if self._encoding.startswith("utf") else self._encoding


def read_sitemap(url: str, body: bytes) -> tuple[list[str], list[str]]:
    """The pages and the further sitemaps that a sitemap names. It may be XML or plain text, and gzipped."""
    pages: list[str] = []
    sitemaps: list[str] = []
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, _SITEMAP_BYTES)
        body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
        if body.startswith(b"http"):
            pages = body.decode(errors="replace").splitlines()
        else:
            entries = ("{*}url", "{*}sitemap")
            for _, entry in etree.iterparse(BytesIO(body), tag=entries, resolve_entities=False, recover=True):
                if location := entry.findtext("{*}loc"):
                    (pages if entry.tag.endswith("url") else sitemaps).append(location)
                entry.clear()
    except (zlib.error, etree.XMLSyntaxError):
        pass
    return _addresses(pages, url), _addresses(sitemaps, url)


def _addresses(texts: list[str], base: str) -> list[str]:
    return [url for text in texts if text.strip() and (url := normalise(text, base))]
