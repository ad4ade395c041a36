"""What a page says about itself: its title, its address, the base of its links, and lists in JSON-LD."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from suchlike.extraction.html.boilerplate import Zone
from suchlike.extraction.html.raw_list import Placement, RawList, RawNames
from suchlike.extraction.records import Fields
from suchlike.extraction.text import tidy

_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url:\s*)(https?://\S+?)(?:\s|-->)"
)
_SAVED_FROM_WITHIN = 2000
_WEB_ADDRESS = re.compile(r"(https?:)//[^/?#\s]+", re.IGNORECASE)
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")

_NOT_ATTRIBUTES = frozenset({"name", "headline", "url", "item"})


def declared_address(canonical: str | None, html: str) -> str | None:
    """The address that a saved page gives for itself."""
    saved = _SAVED_FROM.search(html, 0, _SAVED_FROM_WITHIN)
    saved_from = saved[1] if saved else None
    address = canonical and _join(saved_from, canonical)
    return address if address and _WEB_ADDRESS.match(address) else saved_from


def _join(base: str | None, href: str) -> str | None:
    try:
        return urljoin(base or "", href)
    except ValueError:
        return None


class LinkResolver(dict[str, str | None]):
    """Maps an href, as written, to where it leads: None for scripts, mail and places on the same page."""

    def __init__(self, url: str | None, base: str | None) -> None:
        super().__init__({"": None})
        self.base = _join(url, base) if base else url
        site = _WEB_ADDRESS.match(self.base or "")
        self._site, self._scheme = (site[0], site[1]) if site else ("", "")
        self._own_fragment = f"{url.partition('#')[0]}#" if url else "#"

    def __missing__(self, href: str) -> str | None:
        # `urljoin` would cost more than all the rest of the extraction, and most links do not need it.
        link: str | None = href.strip()
        if not link or link[0] == "#":
            return None
        if link[0] == "/" and "/." not in link:
            link = (self._scheme if link[:2] == "//" else self._site) + link
        elif _SCHEME.match(link):
            link = link if _WEB_ADDRESS.match(link) else None
        elif self._site:
            link = _join(self.base, link)
        if link and link.startswith(self._own_fragment):
            link = None
        self[href] = link
        return link


@dataclass(frozen=True)
class Head:
    title: str
    base: str | None
    canonical: str | None


def read_head(tree: LexborHTMLParser) -> Head:
    # Not only in `head`: one stray word or image there moves all that follows into the body.
    nodes = tree.css('title:not(svg *), base[href], link[rel~="canonical" i][href]')
    first = {node.tag: node for node in reversed(nodes)}
    hrefs = {tag: (node.attrs.get("href") or "").strip() for tag, node in first.items()}
    return Head(tidy(first["title"].text()) if "title" in first else "", hrefs.get("base"), hrefs.get("link"))


def item_lists(tree: LexborHTMLParser) -> Iterator[RawList]:
    for script in tree.css('script[type^="application/ld+json" i]'):
        try:
            pending = [json.loads(script.text(), strict=False)]
        except (ValueError, RecursionError):
            continue  # Search engines pass over a broken block too, so sites leave many unmended.
        while pending:
            value = pending.pop()
            if isinstance(value, list):
                pending += reversed(value)
            elif isinstance(value, dict):
                pending += value.values()
                elements = value.get("itemListElement")
                if isinstance(elements, list) and value.get("@type") != "BreadcrumbList":
                    yield _raw_list(_text(value.get("name")), elements)


def _raw_list(caption: str, elements: list[object]) -> RawList:
    records = list(map(_properties, elements))
    names = RawNames(
        [record.get("name") or record.get("headline", "") for record in records],
        [record.get("url") or record.get("item") or record.get("@id", "") for record in records],
    )
    keys = [key for key in {key: None for record in records for key in record} if key[:1] != "@"]
    keys = [key for key in keys if key not in _NOT_ATTRIBUTES][:40]
    rows = [
        [name, *(record.get(key, "") for key in keys)]
        for name, record in zip(names.texts, records, strict=True)
    ]
    fields = Fields(["name", *keys], rows)
    extent = sum(len(text) for record in records for text in record.values())
    is_menu = any(record.get("@type") == "SiteNavigationElement" for record in records)
    place = Placement(zone=Zone.MENU if is_menu else Zone.CONTENT, caption=caption).below("ItemList")
    return RawList(
        names, "structured", place, None, 1.0, extent, "", fields, range(len(records)), 2, are_titles=True
    )


def _properties(element: object) -> dict[str, str]:
    """An element is a name, a thing, or a `ListItem` around either."""
    if not isinstance(element, dict):
        return {"name": _text(element)}
    item = element.get("item")
    merged = {**element, **item} if isinstance(item, dict) else element
    return {_text(key): text for key, value in merged.items() if (text := _text(value))}


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("name") or value.get("@value") or value.get("price")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    # JSON can spell a NUL, which no page text holds.
    return tidy(unescape(str(value)).replace("\0", ""))
