"""Recognise the parts of a page that are not its content."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.class_names import Zone, named_zone, names_contents, names_navbox
from suchlike.extraction.html.columns import NONE, Grouping, pick

_SMALL = 1000


class Frame:
    """What the elements that hold others say of themselves."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        holders = np.flatnonzero((batch.after > np.arange(len(batch)) + 1) | ~batch.named("a", "span", "td"))
        self._holders = holders = holders[~batch.named("html", "body")[holders]]
        self._named = {name: batch.attribute_ids(name, holders) for name in ("class", "id", "role")}
        classes, roles = self._named["class"], self._named["role"]
        self._navboxes = holders[np.array(list(map(names_navbox, classes[1])))[classes[0]]]
        role = np.array(roles[1], object)
        self._mains = holders[(role == "main")[roles[0]]]
        self._navigation = np.unique(
            np.concatenate([self._navboxes, batch.all("nav"), holders[(role == "navigation")[roles[0]]]])
        )

    def is_navigation(self, nodes: Array) -> Array:
        """Whether each node lies in an element that declares itself a means of navigation."""
        found: Array = self._batch.depth_in(self._navigation, nodes) > 0
        return found

    def zones(self) -> tuple[Array, Array]:
        """The elements that are not content by their tag or name, and the zone of each."""
        batch, holders = self._batch, self._holders
        zone = np.min(
            [np.array(list(map(named_zone, values)))[ids] for ids, values in self._named.values()],
            axis=0,
        )
        zone[batch.named("nav", "footer", "header", "aside", "dialog")[holders]] = Zone.MENU
        named = np.flatnonzero(zone < Zone.CONTENT)
        nodes, zone = holders[named], zone[named]
        if not len(nodes):
            return nodes, zone

        def has(marked: Array) -> Array:
            found: Array = batch.marks(marked).next(nodes) < batch.after[nodes]
            return found

        # A table with headers is written by an editor, as a navbox of entities is, whatever role it declares.
        is_edited = has(batch.all("th")) | has(self._navboxes)
        has_content = has(np.concatenate([batch.all("main"), self._mains, self._openings()]))
        # A wrapper of the whole page may be classed `with-sidebar`.
        half = batch.size(batch.roots)[batch.elements.page[nodes]] / 2
        # And a table of contents may be all that a page is for, however short.
        is_contents = np.any(
            [
                [names_contents(values[each]) for each in ids[named].tolist()]
                for ids, values in self._named.values()
            ],
            axis=0,
        )
        is_small = batch.size(nodes) < np.where(is_contents, half, np.maximum(half, _SMALL))
        is_small |= (zone == Zone.CHOICES) & ~has(batch.all("img", "h2", "h3"))
        holds = ~is_edited & (batch.named("nav", "footer")[nodes] | (is_small & ~has_content))
        return nodes[holds], zone[holds]

    def _openings(self) -> Array:
        """The paragraphs that follow an `h1` as its siblings."""
        batch = self._batch
        titles, paragraphs = batch.all("h1"), batch.all("p")
        title = pick(titles, Grouping(batch.parent[titles], len(batch)).first[batch.parent[paragraphs]], NONE)
        openings: Array = paragraphs[(title != NONE) & (title < paragraphs)]
        return openings
