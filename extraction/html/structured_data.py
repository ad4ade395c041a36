"""The lists that a page states in JSON-LD."""

import json
from collections.abc import Iterator, Sequence
from html import unescape

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.class_names import Zone
from suchlike.extraction.html.columns import NONE, Grouping
from suchlike.extraction.html.raw_lists import Items, ListKind, Lists, RawLists, Sheets, below, objects
from suchlike.extraction.records import Fields, StatedList
from suchlike.extraction.text import tidy

_NOT_ATTRIBUTES = frozenset({"name", "headline", "url", "item"})
_MOST_FIELDS = 40


def stated_lists(batch: Batch, by_page: Sequence[Sequence[StatedList]], sheets: Sheets) -> Iterator[RawLists]:
    if not (stated := [each for own in by_page for each in own]):
        return
    captions, tables, hrefs, extents, are_menus = zip(*stated, strict=True)
    by_list = Grouping.of_sizes(np.array(list(map(len, hrefs))))
    cells = batch.text.keep([cell for table in tables for row in table.rows for cell in row])
    lists = Lists.at(
        batch.roots.repeat(list(map(len, by_page))),
        below(np.zeros(1, np.uint64), "ItemList"),
        ListKind.STRUCTURED,
        1.0,
        extent=extents,
        sheet=sheets.add([table.names for table in tables], by_list.size, cells),
        fewest=2,
        are_titles=True,
        zone=np.where(are_menus, Zone.MENU, Zone.CONTENT),
        caption=objects(captions),
    )
    names = batch.text.keep([row[0] for table in tables for row in table.rows])
    batch.stated_hrefs = [href for own in hrefs for href in own]
    links: Array = np.where(objects(batch.stated_hrefs) == "", NONE, len(batch) + np.arange(len(names)))
    yield RawLists(lists, Items(names.start, names.end, links, by_list.owner, by_list.rank))


def item_lists(tree: LexborHTMLParser) -> Iterator[StatedList]:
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
                    yield _stated_list(_text(value.get("name")), elements)


def _stated_list(caption: str, elements: list[object]) -> StatedList:
    records = list(map(_properties, elements))
    keys = [key for key in {key: None for record in records for key in record} if key[:1] != "@"]
    keys = [key for key in keys if key not in _NOT_ATTRIBUTES][:_MOST_FIELDS]
    rows = [
        [record.get("name") or record.get("headline", ""), *(record.get(key, "") for key in keys)]
        for record in records
    ]
    return StatedList(
        caption,
        Fields(["name", *keys], rows),
        [record.get("url") or record.get("item") or record.get("@id", "") for record in records],
        sum(len(text) for record in records for text in record.values()),
        any(record.get("@type") == "SiteNavigationElement" for record in records),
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
