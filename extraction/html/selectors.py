"""The one list that a user's own CSS selectors pick."""

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import Batch, Names
from suchlike.extraction.html.boilerplate import Frame
from suchlike.extraction.html.characters import Spans
from suchlike.extraction.html.columns import NONE, Grouping
from suchlike.extraction.html.elements import Elements
from suchlike.extraction.html.finishing import Finished, ListEntries, resolve_links
from suchlike.extraction.html.headings import headings_of
from suchlike.extraction.html.layout import Layout, Starts, inside
from suchlike.extraction.html.names import read_names, whole_names
from suchlike.extraction.html.output import to_rows
from suchlike.extraction.html.raw_lists import ListKind, Lists, RawLists, Sheets, below, objects
from suchlike.extraction.html.records.fields import RecordFields
from suchlike.extraction.html.records.finder import record_lists
from suchlike.extraction.html.vocabulary import read_distinct
from suchlike.extraction.inputs import ReadError, ReadOptions
from suchlike.extraction.list_table import from_table
from suchlike.extraction.records import ExtractedList, ParsedPage

_SURE = 0.8
_LONGEST_NAME = 2000
_NOT_SHOWN = frozenset({"title", "script", "textarea", "text", "rt"})
# The attribute by which a picked node is found again among the elements.
_MARK = "sl-pick"


def check_selectors(options: ReadOptions) -> None:
    """Raise `ReadError` if the selectors cannot be used."""
    if options.name_selector is not None and options.item_selector is None:
        raise ReadError("A name selector picks the name inside each item; give an item selector too.")
    for role, selector in (("item", options.item_selector), ("name", options.name_selector)):
        if selector is not None:
            try:
                LexborHTMLParser("").css(selector)
            except (SelectolaxError, UnicodeError):
                raise ReadError(
                    f"The {role} selector {selector!r} is not valid CSS; write one such as 'li.product'."
                ) from None


class Selection:
    """Made before the tree is changed, so that selectors match the page as its author sees it."""

    def __init__(self, tree: LexborHTMLParser, item_selector: str, name_selector: str | None) -> None:
        self._path = below(below(np.zeros(1, np.uint64), item_selector), name_selector or "")
        items = list({node.mem_id: node for node in tree.css(item_selector)}.values())
        names = [item.css_first(name_selector) for item in items] if name_selector else None
        self.spared: set[int] = set()
        """The picked nodes are read even if they are hidden."""
        self._tree, self._count = tree, 0
        for node in tree.css(f"[{_MARK}]"):
            del node.attrs[_MARK]
        self._items = np.array(list(map(self._marked, items)), int)
        self._names = None if names is None else np.array(list(map(self._marked, names)), int)

    def _marked(self, node: LexborNode | None) -> int:
        if node is None:
            return NONE
        if node.tag in _NOT_SHOWN and self._tree.body:
            # The elements hold no text of these, so a copy stands at the page's end.
            copy = self._tree.create_node("p")
            copy.insert_child(node.text())
            self._tree.body.insert_child(copy)
            node = self._tree.body.last_child or copy
        if _MARK not in node.attrs:
            node.attrs[_MARK], self._count = str(self._count), self._count + 1
        mark = int(node.attrs.sget(_MARK))
        while node is not None and node.mem_id not in self.spared:
            self.spared.add(node.mem_id)
            node = node.parent
        return mark

    def lists(self, page: ParsedPage) -> list[ExtractedList]:
        batch, sheets = Batch(Elements.of([page.markup])), Sheets()
        marked = np.flatnonzero(batch.attribute_length(_MARK, np.arange(len(batch))) > 0)
        node_of = np.full(self._count + 1, NONE)
        node_of[list(map(int, batch.attribute(_MARK, marked).to_pylist()))] = marked
        picked = np.flatnonzero(node_of[self._items] != NONE)
        picked = picked[np.argsort(node_of[self._items[picked]])]
        if not len(items := node_of[self._items[picked]]):
            return []
        fields = _fields(batch, items, sheets)
        if self._names is None:
            names = _names(batch, items, fields)
        else:
            names = whole_names(batch, _texts(batch, node_of[self._names[picked]].clip(0)))
            names.end = np.where(node_of[self._names[picked]] == NONE, names.start, names.end)
        ids, distinct = read_distinct(batch.text, names)
        rows = Grouping.by(ids).first
        if not len(rows := rows[ids[rows] > 0]):
            return []
        first_link = batch.marks(batch.anchors).next(items)
        near = np.where(first_link < batch.after[items], first_link, batch.link_around(items))
        owner = np.zeros(len(rows), int)
        links, addresses = resolve_links(
            batch, np.where(names.link == NONE, near, names.link)[rows], owner, [page]
        )
        lists = Lists.at(items[:1], self._path, ListKind.SELECTED, 1.0)
        if fields:
            is_own = (fields.items.start == names.start[rows[0]]) & (fields.items.row == rows[0])
            lists.sheet = fields.lists.sheet[:1]
            lists.column[:] = next(iter(fields.lists.column[fields.items.owner[is_own]]), "")
        entries = ListEntries(owner, ids[rows], links, rows)
        found = Finished(lists, lists.trust, owner[:1], distinct, entries, addresses, entries[owner[:0]])
        table, (written,) = to_rows(
            batch, found, objects([headings_of(batch, items[:1])[0] or page.document.title]), sheets
        )
        return from_table(table, written)


def _fields(batch: Batch, items: Array, sheets: Sheets) -> RawLists | None:
    """The lists that have the items as their records."""
    is_read = inside(batch, items)
    is_read[0] = True
    count = len(items)
    starts = Starts(items, np.ones(count, np.uint64), np.zeros(count, int), np.full(count, "", object))
    layout = Layout(batch, Frame(batch), is_read, starts, as_siblings=True)
    parts = list(record_lists(RecordFields(layout, layout.nodes > 0), sheets))
    if not parts:
        return None
    found = RawLists.concat(parts)
    return found.only(np.isin(found.lists.node, items) & (found.lists.sheet != NONE))


def _names(batch: Batch, items: Array, fields: RawLists | None) -> Names:
    """The items' titles, if each has one; else their first lines."""
    if fields:
        by_list = fields.by_list
        differ = 2 * by_list.distinct(
            batch.text.column(fields.items).dictionary_encode().indices.to_numpy()
        ) > len(items)
        trust = fields.lists.trust * (differ & (by_list.size == len(items)))
        if trust.max() > _SURE:
            return fields.items[fields.items.owner == trust.argmax()]
    return read_names(batch, _texts(batch, items))


def _texts(batch: Batch, nodes: Array) -> Spans:
    return batch.text.strip(batch.spans(nodes).cut(_LONGEST_NAME))
