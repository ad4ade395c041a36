"""Addresses as people type them or keep them in files, and the parts that the crawl's rules look at."""

import csv
import re
from pathlib import Path
from urllib.parse import urlsplit

from suchlike.crawler.report import CrawlError
from suchlike.extraction.inputs import Skips
from suchlike.extraction.web_address import normalise

_NUMBERS = re.compile(r"\d+")
_BARE_HOST = re.compile(
    r"(?:localhost|[\w-]+(?:\.[\w-]+)+|[\w-]+(?=:\d)|\[[0-9a-f:]+\])(?::\d+)?(?:[/?]|$)", re.I
)
_LOCAL_HOST = re.compile(r"localhost|[\d.]+(?:[:/]|$)|\[", re.I)
_SEPARATORS = "\t;,|"


def with_scheme(address: str) -> str:
    """An address as people type it, such as `example.org/brands`, made whole."""
    if not _BARE_HOST.match(address):
        return address
    return f"{'http' if _LOCAL_HOST.match(address) else 'https'}://{address}"


def origin_of(url: str) -> str:
    """Scheme, host and port of a normalised address."""
    return url[: url.index("/", len("https://"))]


def site_of(url: str) -> str:
    """Host and port. A site is the same with or without TLS and `www.`"""
    return origin_of(url).partition("//")[2].removeprefix("www.")


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def shape_of(url: str) -> str:
    """What the addresses of one numbered series have in common."""
    return _NUMBERS.sub("#", url)


def read_addresses(path: Path, skips: Skips) -> list[str]:
    """One on each line, or in a column of a table."""
    from suchlike.extraction.decoding import decode_text

    try:
        lines = decode_text(path.read_bytes()).splitlines()
        # A comma may be part of an address, so only a file that is named as a table is split at one.
        separators = _SEPARATORS if path.suffix.lower() == ".csv" else "\t"
        separator = max(separators, key=lambda mark: sum(mark in line for line in lines))
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except (OSError, csv.Error) as error:
        raise CrawlError(f"Cannot read addresses from {path} ({error}); check the path.") from None
    addresses = []
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row if cell.strip()]
        if not cells or cells[0].startswith("#"):
            continue
        # Beside other cells, "Amazon.com" is more likely a name than an address.
        marked = (cell for cell in cells if len(cells) == 1 or "/" in cell or cell.lower().startswith("www."))
        if found := [cell for cell in marked if normalise(with_scheme(cell))]:
            addresses += found
        else:
            skips.add("lines with no web address", f"{path}:{number}")
    if not addresses:
        raise CrawlError(f"{path} holds no web addresses; write one on each line.")
    return addresses
