"""Reads a sitemap in each form that sitemaps.org allows: XML, RSS, Atom or plain text, gzipped or not."""

import zlib
from io import BytesIO
from typing import Any, NamedTuple

from lxml import etree

from suchlike.extraction.inputs import Skips
from suchlike.extraction.limits import megabytes
from suchlike.extraction.readers.streams import GZIP_MAGIC
from suchlike.extraction.web_address import normalise

_MOST_BYTES = 50 << 20  # the protocol's own limit
_ROOTS = ("urlset", "sitemapindex", "rss", "RDF", "feed")
_ENTRIES = ("url", "sitemap", "item", "entry")
_DAMAGED = f"sitemaps that are damaged or over {megabytes(_MOST_BYTES)}, read as far as they could be"
_NO_ADDRESS = "entries of a sitemap with no web address"


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def read_sitemap(url: str, body: bytes, skips: Skips) -> Sitemap | None:
    """None if it is no sitemap."""
    is_whole = True
    if body.startswith(GZIP_MAGIC):
        packed = zlib.decompressobj(16 + zlib.MAX_WBITS)
        try:
            body = packed.decompress(body, _MOST_BYTES)
        except zlib.error:
            skips.add(_DAMAGED, url)
            return Sitemap([], [])
        is_whole = packed.eof
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http"):
        lines = body.decode(errors="replace").splitlines()
        # The last line of a cut file may be half an address.
        entries = [("url", line) for line in (lines if is_whole else lines[:-1]) if line.strip()]
    elif found := _read_xml(body):
        entries, is_whole = found[0], is_whole and found[1]
    else:
        return None
    if not is_whole:
        skips.add(_DAMAGED, url)
    sitemap = Sitemap([], [])
    for kind, text in entries:
        if address := text.strip() and normalise(text, url):
            (sitemap.sitemaps if kind == "sitemap" else sitemap.pages).append(address)
        else:
            skips.add(_NO_ADDRESS, url)
    return sitemap


def _read_xml(body: bytes) -> tuple[list[tuple[str, str]], bool] | None:
    """The kind and address of each entry, and whether the XML is sound."""
    tags = [f"{{*}}{name}" for name in (*_ROOTS, *_ENTRIES)]
    parser = etree.iterparse(BytesIO(body), ("start", "end"), tag=tags, resolve_entities=False, recover=True)
    entries, is_sitemap = [], False
    try:
        for event, node in parser:
            kind = node.tag.rpartition("}")[2]
            is_sitemap |= kind in _ROOTS and node.getparent() is None
            # A feed's logo has a `url` too, which holds only text.
            if event == "end" and kind in _ENTRIES and len(node):
                entries.append((kind, _address_in(node)))
                node.clear()
    except etree.XMLSyntaxError:
        return (entries, False) if is_sitemap else None
    return (entries, not parser.error_log.filter_from_errors()) if is_sitemap else None


def _address_in(entry: Any) -> str:
    """An Atom entry also links to its comments and attachments, each with a `rel` of its own."""
    places = (
        node for node in entry.iterchildren("{*}loc", "{*}link") if node.get("rel") in (None, "alternate")
    )
    return next((node.get("href") or node.text or "" for node in places), "")
