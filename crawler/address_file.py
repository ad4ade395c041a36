"""Start addresses from a file: one on each line, or in a column of a table."""

import csv
from pathlib import Path

from suchlike.crawler.options import CrawlError
from suchlike.crawler.urls import with_scheme
from suchlike.extraction.decoding import decode_text
from suchlike.extraction.inputs import Skips
from suchlike.extraction.web_address import normalise

_SEPARATORS = "\t;,|"


def read_addresses(path: Path, skips: Skips) -> list[str]:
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
