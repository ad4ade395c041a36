"""Hand the elements of a batch to the finders, each of which reads what those before it have left."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.boilerplate import Frame
from suchlike.extraction.html.columns import mask_of, pick
from suchlike.extraction.html.elements import Elements
from suchlike.extraction.html.finishing import finish
from suchlike.extraction.html.headings import headings_of
from suchlike.extraction.html.layout import Layout, Starts, inside
from suchlike.extraction.html.list_tags import ListTags, select_lists
from suchlike.extraction.html.output import to_rows
from suchlike.extraction.html.raw_lists import ListKind, RawLists, Sheets, objects
from suchlike.extraction.html.records.fields import RecordFields
from suchlike.extraction.html.records.finder import record_lists
from suchlike.extraction.html.structured_data import stated_lists
from suchlike.extraction.html.tables.finder import TableFinder
from suchlike.extraction.list_table import LISTS
from suchlike.extraction.records import ParsedPage


def find_lists(pages: Sequence[ParsedPage], elements: Elements | None = None) -> tuple[pa.Table, list[bytes]]:
    """The lists of the pages, which are numbered from zero; and each page's fields as JSON.

    `elements` are those of the same pages, if they have been read already.
    """
    elements = elements or Elements.of([page.markup for page in pages])
    batch, sheets = Batch(elements), Sheets()
    frame = Frame(batch)
    tables = TableFinder(batch) if len(batch.all("table")) and len(batch.all("td", "th")) else None
    is_read = ~inside(batch, tables.read_parts) if tables else np.ones(len(batch), bool)
    tags = ListTags(batch, is_read) if len(batch.all("ul", "ol")) else None
    leading = _drop_read_items(batch, tags.read_items, is_read) if tags else np.zeros(len(batch), bool)
    layout = Layout(batch, frame, is_read, tables.open_cells if tables else Starts.none())
    fields = RecordFields(layout, ~leading[layout.nodes])
    parts: list[Iterator[RawLists]] = [
        stated_lists(batch, [page.stated for page in pages], sheets),
        tables.lists(sheets) if tables else iter(()),
        tags.lists(layout) if tags else iter(()),
        select_lists(batch, layout),
        fields.inline_lists(),
        record_lists(fields, sheets),
    ]
    if not (raw := [found for part in parts for found in part if len(found)]):
        return LISTS.empty_table(), [b"[]"] * len(pages)
    every = RawLists.concat(raw)
    every.lists.zone = np.minimum(every.lists.zone, layout.zone_at(every.lists.node))
    found = finish(batch, every, pages)

    lists = found.lists
    if tables:
        around = pick(tables.captions, batch.innermost(tables.captioned, lists.node), "")
        lists.caption = np.where(lists.caption == "", around, lists.caption)
    has_caption = lists.caption != ""
    lists.kind[has_caption & (lists.kind != ListKind.MENU) & frame.is_navigation(lists.node)] = (
        ListKind.NAVBOX
    )
    headings = lists.caption.copy()
    headings[~has_caption] = headings_of(batch, lists.node[~has_caption])
    titles = objects([page.document.title for page in pages])[elements.page[lists.node]]
    return to_rows(batch, found, np.where(headings == "", titles, headings), sheets)


def _drop_read_items(batch: Batch, items: Array, is_read: Array) -> Array:
    """Takes all but the way to their nested lists out of `is_read`, and marks the items that stay."""
    is_item, is_list = mask_of(items, len(batch)), batch.named("ul", "ol")
    leading: Array = is_item & mask_of(batch.parent[is_list], len(batch))
    is_read &= ~inside(batch, np.flatnonzero((is_item & ~leading) | (leading[batch.parent] & ~is_list)))
    return leading
