"""The weighted entity–list graph."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Column, Layer
from suchlike.expansion.graphs.site_sets import TRAITS
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary, hash_texts


class Place(NamedTuple):
    """Where a list stands."""

    page: str
    title: str
    heading: str
    column: str
    kind: str


class ListGraph:
    """Entities are normalised names. An edge's weight is its list's weight.

    A list of weight zero is a duplicate or was replaced, and counts nowhere.
    """

    def __init__(self, layers: Sequence[Layer], statistics: Layer) -> None:
        self.keys = Vocabulary(layers, "entity")
        self.spellings = Vocabulary(layers, "spelling")
        self.links = Vocabulary(layers, "link")
        self.texts = Vocabulary(layers, "text")
        self.members = Adjacency(layers, "members")
        """A row per list, in the page's order, with the columns `entity`, `spelling`, `link` and `repeats`.

        The last is how often a site set holds the member, up to 255; in a printed list, 1.
        """
        self.holders = Adjacency(layers, "holders")
        """A row per entity, with the columns `list`, `link` and `spelling`."""
        self.contents = Column(layers, "list.content")
        """A hash of each list's set of entities."""
        self.weights = statistics["list.weight"]
        self.copies = statistics["list.copies"]
        """How often pages print each list; 1 for one that is only a site set."""
        self.is_printed = statistics["list.printed"]
        self.text_uses = statistics["text.uses"]
        """How many lists have each text as their heading, column or title."""
        self.degrees = statistics["entity.degree"]
        self.norms = statistics["entity.norm"]
        """The length of each entity's vector of edge weights."""
        counts = statistics["counts"].tolist()
        self.page_count, self.list_count, self.site_set_count, self.entity_count = counts
        self.alias_texts = Vocabulary(layers, "alias_text")
        self.live_aliases = statistics["alias.live"]
        """The ids of the aliases that tables state, on pages that still count."""
        self._layers = layers
        self.commonest_spellings = statistics["entity.spelling"]
        self._occurrence = statistics["list.occurrence"]
        self._mentions = statistics["entity.mentions"]
        self._site_set = statistics["list.site_set"]

    def only(self, lists: Array) -> "ListGraph":
        """The graph of these lists alone. Ids stay as they are."""
        part, count = copy(self), len(self.degrees)
        part.weights, part.list_count = np.zeros_like(self.weights), len(lists)
        part.weights[lists] = self.weights[lists]
        owners, entities = self.members.take(lists, "entity")
        part.degrees = np.bincount(entities, minlength=count)
        part.norms = np.sqrt(np.bincount(entities, part.weights[lists][owners].astype(float) ** 2, count))
        return part

    def find(self, keys: Sequence[str]) -> Array:
        """Each key's entity, or else the one of which it is a longer form or alias, or `MISSING`."""
        hashes = hash_texts([key.encode(errors="replace") for key in keys])
        entities = self.only_live(self.keys.find_hashes(hashes))
        for place in (entities == MISSING).nonzero()[0].tolist():
            names = np.concatenate(
                [_equal_range(layer, "longer", "entity", hashes[place]) for layer in self._layers]
            )
            if len(names):
                entities[place] = names[np.lexsort((self.tiebreak(names), self.degrees[names]))[-1]]
        return entities

    def stated(self, name: str, aliases: Array) -> Array:
        """Of each alias: its `text` id, the hash of its `key`, its name's `entity`, or the `list`."""
        return Column(self._layers, f"alias.{name}")[aliases]

    def mentions(self, entities: Array) -> Array:
        """How often pages show each entity as an item, link or marked word, menus apart; 0 for once."""
        return self._mentions.take(entities).astype(np.int64)

    def traits(self, lists: Array) -> Array:
        """A record of `site_sets.TRAITS` for each list; all zero where no site set equals it."""
        site_sets, traits = self._site_set[lists], np.zeros(len(lists), TRAITS)
        places = (site_sets != MISSING).nonzero()[0]
        traits.put(places, Column(self._layers, "site_set.traits")[site_sets[places]])
        return traits

    def scope(self, number: int) -> str | None:
        """Where a site set's members are, or what they share. None for a list that counts as printed."""
        site_set = self.about(np.array([number]), "site_set")
        if site_set[0] == MISSING:
            return None
        return self.texts[Column(self._layers, "site_set.scope")[site_set][0]]

    def site_scopes(self, lists: Array) -> Array:
        """The text id of the scope of the site set that equals each list, printed or not; or `MISSING`."""
        site_sets, scopes = self._site_set[lists], np.full(len(lists), MISSING)
        scopes[site_sets != MISSING] = Column(self._layers, "site_set.scope")[site_sets[site_sets != MISSING]]
        return scopes

    def only_live(self, entities: Array) -> Array:
        """`entities`, with `MISSING` for each one that no list holds any more."""
        known = (entities != MISSING).nonzero()[0]
        entities[known[self.degrees[entities[known]] == 0]] = MISSING
        return entities

    def name(self, entity: int) -> str:
        return self.spellings[int(self.commonest_spellings[entity])]

    def names(self, entities: Array) -> list[str]:
        return self.spellings.texts(self.commonest_spellings[entities])

    def tiebreak(self, entities: Array) -> Array:
        return self.keys.hashes[entities]

    def lists_of(self, entities: Array, *columns: str) -> tuple[Array, ...]:
        """For each edge of `entities`: the entity's position, the list, then the columns asked for."""
        edges = self.holders.take(entities, "list", *columns)
        counted = (self.weights.take(edges[1]) > 0).nonzero()[0]
        return tuple(column[counted] for column in edges)

    def holding(self, entities: Array) -> Array:
        """The list of each edge of `entities`."""
        lists = self.holders.take(entities, "list")[1]
        return lists.compress(self.weights.take(lists) > 0)

    def about(self, lists: Array, name: str) -> Array:
        """Of each list: its `page` id, or the text id of its `heading`, `column` or `kind`."""
        return Column(self._layers, f"occurrence.{name}")[self._occurrence[lists]]

    def about_page(self, lists: Array, name: str) -> Array:
        """Of each list's page: the text id of its `address` or `title`, or the hash of its `site`."""
        return Column(self._layers, f"page.{name}")[self.about(lists, "page")]

    def places(self, lists: Array) -> list[Place]:
        columns = [self.about_page(lists, name) for name in ("address", "title")]
        columns += [self.about(lists, name) for name in ("heading", "column", "kind")]
        return list(map(Place, *map(self.texts.texts, columns)))


def _equal_range(layer: Layer, table: str, column: str, wanted: np.uint64) -> Array:
    hashes = layer[f"{table}.hashes"]
    return layer[f"{table}.{column}"][hashes.searchsorted(wanted) : hashes.searchsorted(wanted, side="right")]
