"""The extractor on its own, with no library."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from suchlike.extraction.html.page import with_lists
from suchlike.extraction.html.selectors import check_selectors
from suchlike.extraction.inputs import NotReadableError, ReadError, ReadOptions, Skips
from suchlike.extraction.jobs import parse_part
from suchlike.extraction.readers import find_files
from suchlike.extraction.records import Document, ParsedPage


def read_lists(
    path: str | os.PathLike[str],
    *,
    url: str | None = None,
    item_selector: str | None = None,
    name_selector: str | None = None,
    skips: Skips | None = None,
) -> Iterator[Document]:
    """The lists of each page in a file, folder or archive. What is left out is counted in `skips`."""
    top, skips = Path(path).expanduser(), Skips() if skips is None else skips
    options = ReadOptions(item_selector=item_selector, name_selector=name_selector, tables="lists")
    check_selectors(options)
    try:
        yield from with_lists(_parsed(top, url, options, skips))
    except ReadError as error:
        raise ReadError(f"{top}: {error}") from None


def _parsed(
    top: Path, url: str | None, options: ReadOptions, skips: Skips
) -> Iterator[Document | ParsedPage]:
    for part in find_files(top, skips):
        try:
            for found in parse_part(replace(part, url=url or part.url), options, skips):
                if not isinstance(found, Document | ParsedPage):
                    raise NotReadableError("It holds triples, not lists. Load it with `suchlike add`.")
                yield found
        except ReadError as error:
            if not top.is_dir():
                raise
            skips.add(str(error).rstrip("."), str(part.path))
