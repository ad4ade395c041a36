"""The lists that a page declares as such: `ul`, `ol` and `select`."""

from collections.abc import Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.extraction.html.batch import LISTS, Batch
from suchlike.extraction.html.characters import BREAK
from suchlike.extraction.html.class_names import Zone
from suchlike.extraction.html.columns import NONE, Grouping, Marks
from suchlike.extraction.html.compound_items import other_links
from suchlike.extraction.html.inline_lists import may_hold_run, run_lists
from suchlike.extraction.html.layout import Layout
from suchlike.extraction.html.names import drop_counts, read_names, whole_names
from suchlike.extraction.html.raw_lists import Items, ListKind, RawLists

_MANY_LISTS = 6
_TRUST, _JOINED_TRUST = 0.9, 0.5


class ListTags:
    """A list is *plain* if its items are lines. It is *rich* if they may be records, plain or not."""

    def __init__(self, batch: Batch, is_read: Array) -> None:
        self._batch = batch
        self._nodes = nodes = batch.all("ul", "ol")[is_read[batch.all("ul", "ol")]]
        items = batch.all("li")
        items = items[(batch.named("ul", "ol") & is_read)[batch.parent[items]]]
        self._items = items = items[stable_order(batch.parent[items])]
        self._by_list = by_list = Grouping(nodes.searchsorted(batch.parent[items]), len(nodes))
        self._texts = batch.spans(items)
        self._holds_list = batch.holds(items, batch.tagged(*LISTS))
        own = batch.before_first(items, self._texts, batch.tagged(*LISTS))
        self._is_plain = (by_list.size >= 2) & (by_list.mean(batch.text.holds(own, BREAK)) <= 0.5)
        self._names = read_names(batch, self._texts, by_list)
        drop_counts(batch, self._names, items, by_list, self._is_plain)

        is_rich = ~self._is_plain | self._have_fields()
        like = Grouping.by(
            batch.elements.page[nodes], batch.elements.depth[nodes], batch.attribute_ids("class", nodes)[0]
        )
        is_rich |= (like.sum(is_rich) > like.sum(self._is_plain))[like.owner]
        self.read_items = items[~is_rich[by_list.owner]]
        """The items in which only a nested list is left to find."""

    def _have_fields(self) -> Array:
        batch, nodes, by_list, parent = self._batch, self._nodes, self._by_list, self._batch.parent
        nested = batch.all("ul", "ol")
        direct = Marks(np.sort(parent[nested]), len(batch)).count(self._items, self._items + 1)
        in_link = np.flatnonzero(batch.named("a")[parent])
        in_link = in_link[in_link > parent[in_link] + 1]
        bold, inline, images = batch.all("b", "strong"), batch.all("a", "span"), batch.all("img")
        following = batch.next_sibling(inline)
        is_alone = (parent[images] == images - 1) & (batch.after[parent[images]] == images + 1)
        fields = [
            bold[batch.named("li")[bold - 1] & (parent[bold] == bold - 1)],
            following[batch.named("span")[following]],
            images[is_alone & (batch.attribute_length("alt", images) != NONE)],
        ]
        have_fields = batch.holds(nodes, batch.marks(in_link))
        have_fields |= batch.holds(nodes, batch.marks(np.concatenate(fields))) & by_list.any(
            self._names.link == NONE
        )
        return np.where(
            by_list.any(self._holds_list), by_list.sum(direct - self._holds_list) < 0, have_fields
        )

    def lists(self, layout: Layout) -> Iterator[RawLists]:
        batch, member = self._batch, layout.member(self._nodes)
        is_part = self._is_plain & (member != NONE)
        if not is_part.any():
            return
        places = layout.places(member, ListKind.LIST, _TRUST, fewest=2)
        found = RawLists(places, Items.of(self._names, self._by_list.owner)).only(is_part)
        own = is_part[self._by_list.owner]
        member, texts, by_list = member[is_part], self._texts[own], found.by_list

        # Each of many records has its own few features, which matter only all together.
        like = Grouping.by(layout.like.owner[member])
        stands_alone = (like.size < _MANY_LISTS)[like.owner] | layout.groups.repeats[member]
        stands_alone |= np.isin(batch.parent[found.lists.node], self.read_items)
        yield found.only(stands_alone | (by_list.size > 4) | (found.items.link[by_list.start] != NONE))
        in_content = layout.zone[member] != Zone.MENU
        wholes = found.only(in_content).joined(Grouping.by(like.owner[in_content]))
        wholes.lists.trust[:] = _JOINED_TRUST
        yield wholes
        yield from other_links(batch, found, texts, np.ones(len(found), bool))

        is_open = ~self._holds_list[own]
        is_open[is_open] = may_hold_run(batch, texts[is_open])
        places = found.lists[by_list.owner[is_open]]
        places.node = self._items[own][is_open]
        yield run_lists(batch, texts[is_open], places)[0]


def select_lists(batch: Batch, layout: Layout) -> Iterator[RawLists]:
    selects, options = batch.all("select"), batch.all("option")
    selects = selects[layout.member(selects) != NONE]
    if not len(selects):
        return
    select = batch.innermost(selects, options)
    # An option with an empty value is a prompt, such as "Choose a country".
    is_choice = (select != NONE) & (batch.attribute_length("value", options) != 0)
    order = stable_order(select[is_choice])
    names = whole_names(batch, batch.spans(options[is_choice][order]))
    lists = layout.places(layout.member(selects), ListKind.SELECT, 1.0, fewest=2, zone=Zone.CHOICES)
    lists.column[:] = batch.attribute("name", selects).to_pylist()
    yield RawLists(lists, Items.of(names, select[is_choice][order]))
