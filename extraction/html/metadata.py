"""What a page says about itself: its title, its address and the base of its links."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from suchlike.extraction.text import tidy

_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url:\s*)(https?://\S+?)(?:\s|-->)"
)
_SAVED_FROM_WITHIN = 2000
_WEB_ADDRESS = re.compile(r"(https?:)//[^/?#\s]+", re.IGNORECASE)
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")


def declared_address(canonical: str | None, html: bytes) -> str | None:
    """The address that a saved page gives for itself."""
    saved = _SAVED_FROM.search(html[:_SAVED_FROM_WITHIN].decode(errors="ignore"))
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
