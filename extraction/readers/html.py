"""A saved page."""

from collections.abc import Iterator

from suchlike.extraction.inputs import Page
from suchlike.extraction.limits import PAGE_BYTES
from suchlike.extraction.readers.source import Source


def read(source: Source) -> Iterator[Page]:
    yield Page(source.read_whole(PAGE_BYTES), source.origin, source.url)
