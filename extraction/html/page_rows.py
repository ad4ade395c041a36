"""What pages give to a segment, for a reader that wants to see it first, as a crawl does."""

from collections.abc import Sequence
from itertools import pairwise

import pyarrow as pa

from suchlike.extraction.html.elements import Elements
from suchlike.extraction.html.finder import find_lists
from suchlike.extraction.html.snippets import find_snippets
from suchlike.extraction.records import PageRows, ParsedPage


def find_rows(pages: Sequence[ParsedPage]) -> list[PageRows]:
    """Several pages at once cost far less than each alone."""
    if not pages:
        return []
    elements = Elements.of([page.markup for page in pages])
    lists, fields = find_lists(pages, elements)
    snippets, prose = find_snippets({number: page.markup for number, page in enumerate(pages)}, elements)
    by_page = (_by_page(pa.table(rows), len(pages)) for rows in (lists, snippets, prose))
    return list(map(PageRows, fields, *by_page))


def _by_page(rows: pa.Table, count: int) -> list[pa.Table]:
    bounds = rows["page"].to_numpy().searchsorted(range(count + 1))
    return [rows[start:end] for start, end in pairwise(bounds)]
