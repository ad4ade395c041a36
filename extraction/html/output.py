"""Finished lists as the rows of a segment."""

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.extraction.aliases import is_alias_header, read_aliases
from suchlike.extraction.arrays import holding, replaced
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.characters import Spans
from suchlike.extraction.html.columns import NONE, Grouping
from suchlike.extraction.html.finishing import Finished
from suchlike.extraction.html.raw_lists import ListKind, Sheets
from suchlike.extraction.html.safe_columns import safe_texts
from suchlike.extraction.list_table import LISTS, OTHER_NAMES, from_table, to_table

_KINDS = pa.array([kind.name.lower() for kind in ListKind])


def to_rows(batch: Batch, found: Finished, headings: Array, sheets: Sheets) -> tuple[pa.Table, list[bytes]]:
    """Also each page's fields as JSON."""
    lists, items, longer = found.lists, found.items, found.longer
    page, has_sheet = batch.elements.page[lists.node], lists.sheet != NONE
    same = Grouping.by(lists.sheet[has_sheet])
    used = lists.sheet[has_sheet][same.first]
    by_page = Grouping(page[has_sheet][same.first], len(batch.roots))
    number = np.zeros(len(lists), np.int32)
    number[has_sheet] = by_page.rank[same.owner]
    names, in_sheet = found.names.cast(pa.string()), has_sheet[items.owner]
    offsets, none = _offsets(items.owner, len(lists)), names[:0]
    columns = [
        page,
        _KINDS.take(lists.kind),
        found.weight,
        *(safe_texts(pa.array(texts, pa.large_string())) for texts in (headings, lists.column)),
        _hexadecimal(lists.path),
        pa.ListArray.from_arrays(offsets, names.take(items.name)),
        pa.ListArray.from_arrays(offsets, found.addresses.cast(pa.string()).take(items.link)),
        pa.array(number, mask=~has_sheet),
        pa.ListArray.from_arrays(
            _offsets(items.owner[in_sheet], len(lists)), items.row[in_sheet].astype(np.int32)
        ),
        pa.MapArray.from_arrays(
            _offsets(longer.owner, len(lists)), names.take(longer.name), names.take(longer.link), OTHER_NAMES
        ),
        pa.MapArray.from_arrays(np.zeros(len(lists) + 1, np.int32), none, none, OTHER_NAMES),
    ]
    table = pa.table(columns, names=LISTS.names).cast(LISTS)
    written = _sheets_as_json(batch, sheets, used)
    fields = [b"[%b]" % b",".join(written[own]) for own in by_page.slices(np.arange(by_page.count))]
    have_aliases = np.array([any(map(is_alias_header, sheets.keys[sheet])) for sheet in used.tolist()], bool)
    return _with_aliases(table, fields, np.flatnonzero(by_page.any(have_aliases)), found.found_as)


def _offsets(owner: Array, count: int) -> Array:
    return owner.searchsorted(np.arange(count + 1)).astype(np.int32)


def _hexadecimal(hashes: Array) -> pa.Array:
    digits = hashes.astype(">u8").tobytes().hex().encode()
    return pa.array(np.frombuffer(digits, f"S{2 * hashes.itemsize}"), pa.string())


def _sheets_as_json(batch: Batch, sheets: Sheets, used: Array) -> list[bytes]:
    """Each as `[names, rows]`."""
    if not len(used):
        return []
    width, height = np.array(list(map(len, sheets.keys))), np.array(sheets.heights)
    first_cell = (np.cumsum(width * height) - width * height)[used]
    width, height = width[used], height[used]
    cells = batch.text.column(Spans.concat(*sheets.cells)[spans(first_cell, width * height)])
    keys = pa.array([key for sheet in used.tolist() for key in sheets.keys[sheet]], cells.type)
    names = _joined(_escaped(keys), width, '","')
    rows = _joined(_joined(_escaped(cells), width.repeat(height), '","'), height, '"],["')
    pairs = zip(*(each.cast(pa.large_binary()).to_pylist() for each in (names, rows)), strict=True)
    return [b'[["%b"],[["%b"]]]' % pair for pair in pairs]


def _escaped(texts: pa.Array) -> pa.Array:
    texts = safe_texts(texts)
    odd = holding(texts, lambda data: (data == ord('"')) | (data == ord("\\")) | (data < ord(" ")))
    return replaced(
        texts, odd, pa.array([orjson.dumps(text)[1:-1] for text in texts.take(odd).to_pylist()], texts.type)
    )


def _joined(texts: pa.Array, sizes: Array, separator: str) -> pa.Array:
    runs = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(sizes)), texts)
    return pc.binary_join(runs, pa.scalar(separator, texts.type))


def _with_aliases(
    table: pa.Table, fields: list[bytes], pages: Array, found_as: Array
) -> tuple[pa.Table, list[bytes]]:
    """Few pages have a column of aliases, so theirs are read as a user's tables are."""
    if not len(pages):
        return table, fields
    page_of, redone = table["page"].to_numpy(), {}
    for page in pages.tolist():
        start, end = page_of.searchsorted([page, page + 1])
        redone[page] = lists = from_table(table[start:end], fields[page])
        read_aliases(lists[place] for place in np.argsort(found_as[start:end]))
    rows, own_fields = to_table(redone)
    table = pa.concat_tables([table.filter(~np.isin(page_of, pages)), rows]).sort_by("page")
    return table, [own_fields.get(page, each) for page, each in enumerate(fields)]
