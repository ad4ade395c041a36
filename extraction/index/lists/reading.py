"""The first step of a list layer: a batch of pages gives lists of numbers, and offers their strings."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.site_sets import TRAITS
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.index.batches import PageBatch
from suchlike.extraction.index.lists.listings import join_listings
from suchlike.extraction.index.lists.members import Members
from suchlike.extraction.index.lists.storing import ListStore
from suchlike.extraction.index.sites.finder import find_site_sets
from suchlike.extraction.index.strings import distinct_hashes, hash_strings, key_strings

LIST_COLUMNS = [
    "page",
    "kind",
    "weight",
    "heading",
    "column",
    "template",
    "items",
    "links",
    "longer",
    "aliases",
]
_PAIRS = pa.list_(pa.struct([("key", pa.string()), ("value", pa.string())]))
_NO_TEXTS = pa.array([], pa.large_string())
_NO_PAIRS = pa.table({"text": _NO_TEXTS, "name": _NO_TEXTS, "row": np.empty(0, np.int64)})
_HALF = np.uint64(32)


@dataclass
class _BatchNames:
    """The items and links of a batch. `members` counts them from zero, until all batches have been read."""

    members: Members
    spelling_hashes: Array
    entity_hashes: Array
    link_hashes: Array

    def contents(self) -> Array:
        return self.members.sums(self.entity_hashes[self.members.entity])

    def entities(self, names: pa.ChunkedArray) -> Array:
        return places_in(self.entity_hashes, _key_hashes(names))


class _Found(NamedTuple):
    """What a batch gave, besides its names."""

    lists: pa.Table
    texts: dict[str, pa.ChunkedArray]
    """Of its pages, or of its site sets."""
    aliases: pa.Table
    longer: pa.Table
    traits: Array


@dataclass
class ListReader:
    store: ListStore

    def read(self, sender: int, batch: PageBatch, pages: pa.Table) -> int:
        """Gives the number of site sets. `pages` has a row for each page of the batch."""
        if batch.table == "snippets":
            return self._read_site_sets(sender, batch, pages)
        self._read_printed(sender, batch, pages)
        return 0

    def _read_printed(self, sender: int, batch: PageBatch, pages: pa.Table) -> None:
        lists = batch.read()
        sizes = pc.list_value_length(lists["items"]).to_numpy().astype(np.int64)
        items, links = (_encoded(pc.list_flatten(lists[name])) for name in ("items", "links"))
        names = self._offer_names(sender, sizes, items, links, np.ones(len(items), np.uint8))
        aliases, longer = _pairs(lists["aliases"]), _pairs(lists["longer"])
        lists = lists.drop_columns(["items", "links", "aliases", "longer"])
        following = pages["next"].to_numpy()
        if len(starts := np.flatnonzero(following != MISSING)):
            turns = np.column_stack((starts, np.searchsorted(batch.pages, following[starts])))
            rows, became, names.members = join_listings(
                lists, names.members, names.contents(), turns, pages["page.path"].to_numpy()
            )
            lists, aliases = lists.take(rows), aliases.set_column(2, "row", pa.array(became[aliases["row"]]))
        texts = {"page.address": pc.coalesce(pages["url"], pages["origin"]), "page.title": pages["title"]}
        self._keep(sender, batch, names, _Found(lists, texts, aliases, longer, np.empty(0, TRAITS)))

    def _read_site_sets(self, sender: int, batch: PageBatch, pages: pa.Table) -> int:
        addresses, realms = pages["address"].to_pylist(), pages["realm"].to_pylist()
        sets = find_site_sets(batch.read(), addresses, realms, pages["url"].combine_chunks())
        names = self._offer_names(sender, sets.sizes.astype(np.int64), sets.items, sets.links, sets.repeats)
        texts = {"site_set.scope": sets.about["scope"]}
        self._keep(sender, batch, names, _Found(sets.about, texts, _NO_PAIRS, sets.longer, sets.traits))
        # Mentions go by the hash of a name's key, as another layer may hold the entity.
        mentions = {"hashes": _key_hashes(sets.mentions["name"]), "count": sets.mentions["count"]}
        self.store.send_mentions(sender, mentions | {"page": self._page_ids(batch, sets.mentions)})
        return len(sets.sizes)

    def _page_ids(self, batch: PageBatch, rows: pa.Table) -> Array:
        ids: Array = batch.pages[rows["page"].to_numpy()] + self.store.first_page
        return ids.astype(np.int32)

    def _offer_names(
        self, sender: int, sizes: Array, items: pa.DictionaryArray, links: pa.DictionaryArray, repeats: Array
    ) -> _BatchNames:
        keys = key_strings(items.dictionary)
        key_hashes, link_hashes = hash_strings(keys), hash_strings(links.dictionary)
        entity_hashes, places, entity = distinct_hashes(key_hashes)
        # A spelling's hash starts as its entity's, so that the two lie in one partition.
        spelling_hashes = key_hashes >> _HALF << _HALF | hash_strings(items.dictionary) >> _HALF
        self.store.offer("spelling", sender, items.dictionary, spelling_hashes)
        self.store.offer("entity", sender, keys.take(places), entity_hashes)
        self.store.offer("link", sender, links.dictionary, link_hashes)
        spelling, link = items.indices.to_numpy(), links.indices.fill_null(MISSING).to_numpy()
        members = Members(sizes, spelling, entity[spelling], link, repeats.astype(np.uint8))
        return _BatchNames(members, spelling_hashes, entity_hashes, link_hashes)

    def _keep(self, sender: int, batch: PageBatch, names: _BatchNames, found: _Found) -> None:
        lists, texts, aliases, longer, traits = found
        names.members = names.members.without_repeats()
        # Lists that agree in every spelling, link and place are stored once; the statistics do the rest.
        contents = names.contents()
        exact = names.members.exact_hashes(names.spelling_hashes, names.link_hashes)
        kept = distinct_hashes(exact)[1]
        kept = kept[np.argsort(contents[kept])]
        arrays = {f"members.{name}": values for name, values in vars(names.members.of_lists(kept)).items()}
        arrays |= {"variant.content": contents[kept], "variant.exact": exact[kept], "site_set.traits": traits}
        arrays |= {
            "occurrence.content": contents,
            "occurrence.exact": exact,
            "occurrence.page": self._page_ids(batch, lists),
            "occurrence.weight": lists["weight"].to_numpy().astype(np.float32),
        }

        none = pa.chunked_array([_NO_TEXTS])
        texts = dict.fromkeys(["page.address", "page.title", "site_set.scope"], none) | texts
        texts |= {f"occurrence.{name}": lists[name] for name in ("heading", "column", "kind")}
        encoded = _encoded(*texts.values())
        self.store.offer("text", sender, encoded.dictionary)
        ends = np.cumsum(list(map(len, texts.values())))
        arrays |= zip(texts, np.split(encoded.indices.fill_null(MISSING).to_numpy(), ends), strict=False)

        # Other names go by the hash of their key, as they need not be entities.
        self.store.offer("alias_text", sender, aliases["text"].combine_chunks())
        arrays["alias.row"] = aliases["row"].to_numpy()
        arrays["longer.hashes"] = np.concatenate([_key_hashes(one["text"]) for one in (aliases, longer)])
        arrays["longer.entity"] = np.concatenate([names.entities(one["name"]) for one in (aliases, longer)])
        self.store.keep(sender, arrays)


def _key_hashes(names: pa.ChunkedArray) -> Array:
    return hash_strings(key_strings(names))


def _encoded(*columns: pa.ChunkedArray) -> pa.DictionaryArray:
    chunks = [chunk.cast(pa.large_string()) for column in columns for chunk in column.chunks]
    return pc.dictionary_encode(pa.chunked_array([_NO_TEXTS, *chunks])).combine_chunks()


def _pairs(maps: pa.ChunkedArray) -> pa.Table:
    """Each text with its name, and the row of its list."""
    nested = maps.cast(_PAIRS)
    texts, names = pc.list_flatten(nested).flatten()
    rows = np.repeat(np.arange(len(nested)), pc.list_value_length(nested).to_numpy())
    return pa.table({"text": texts, "name": names, "row": rows})
