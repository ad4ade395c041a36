"""What any new page can change: which lists count, how much, and how each entity is spelt.

These take only a few passes over numbers, so they are made anew for every commit, and base plus delta equals
a rebuild.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Column, Layer, spans
from suchlike.expansion.graphs.id_sets import pack
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.extraction.index.layer_file import open_layers
from suchlike.extraction.index.pages import live_pages
from suchlike.extraction.index.partitions import BuildContext, Scratch
from suchlike.extraction.index.strings import distinct_hashes

# A list on every page of a site keeps this much of its weight.
_SITE_WIDE_WEIGHT = 0.2
# On a handful of pages, a repeated list is as likely a second copy of a page as a menu.
_SMALLEST_SITE = 6
# A list as a page prints it is plainer evidence than an equal site set, unless it weighs far less.
_PRINTED_ADVANTAGE = 3
_ARRAYS = {
    "list": ("weight", "copies", "printed", "occurrence", "site_set"),
    "entity": ("degree", "norm", "spelling", "mentions"),
}


def build_statistics(work: BuildContext, folders: Sequence[Path], live_segments: Array) -> Path:
    layers = open_layers(folders)
    live = live_pages(layers, live_segments)
    _, site = np.unique(Column(layers, "page.site").whole(), return_inverse=True)
    site_sizes = np.maximum(np.bincount(site, live), _SMALLEST_SITE)
    # Between two sites that have a page in common, a tie goes by all their paths, and not by their hosts.
    site_paths = np.zeros(len(site_sizes), np.uint64)
    np.add.at(site_paths, site, Column(layers, "page.path").whole() * live)
    arrays: dict[str, Array] = {"alias.live": np.flatnonzero(live[Column(layers, "alias.page").whole()])}
    arrays["text.uses"] = uses = np.zeros(len(Vocabulary(layers, "text")), np.int32)

    with work.scratch(len(Column(layers, "members.entity"))) as scratch:

        def pieces(kind: str, name: str) -> Iterator[Array]:
            for layer in range(len(folders)):
                yield from scratch.pieces(kind, f"{layer}.{name}")

        of_site = {"site": site, "others": site_sizes[site] - 1, "site_paths": site_paths[site]}
        scratch.put("pages", 0, {"live": live, **of_site})
        lists = work.for_each(_weigh_lists, scratch.partitions, scratch, folders)
        scratch.put("weights", 0, {"weight": pieces("list", "weight")})
        entities = work.for_each(_weigh_entities, scratch.partitions, scratch, folders)
        for piece in scratch.each("list"):
            uses[piece["texts"]] += piece["uses"]
        arrays["counts"] = np.array([live.sum(), *np.sum(lists, axis=0), sum(entities)])
        partitioned = {f"{kind}.{name}": pieces(kind, name) for kind in _ARRAYS for name in _ARRAYS[kind]}
        return work.store({**arrays, **partitioned})


class _Share:
    """The ids that fall in one partition: a range in each layer, as ids there follow the hashes."""

    def __init__(self, layers: Sequence[Layer], name: str, scratch: Scratch, partition: int) -> None:
        firsts = np.cumsum([0, *(len(layer[name]) for layer in layers)]).tolist()
        extents = [scratch.extent(layer[name], partition) for layer in layers]
        self.starts = np.add([extent.start for extent in extents], firsts[:-1])
        self.sizes = np.array(list(map(len, extents)))
        self.ids = spans(self.starts, self.sizes)

    def places(self, ids: Array) -> Array:
        shifts = self.starts - (np.cumsum(self.sizes) - self.sizes)
        layer = np.searchsorted(self.starts, ids, side="right") - 1 if len(shifts) > 1 else 0
        places: Array = ids - shifts[layer]
        return places

    def by_layer(self, arrays: dict[str, Array]) -> dict[str, Array]:
        cuts = np.cumsum(self.sizes)[:-1]
        return {
            f"{layer}.{name}": part
            for name, values in arrays.items()
            for layer, part in enumerate(np.split(values, cuts))
        }


def _weigh_lists(scratch: Scratch, folders: Sequence[Path], partition: int) -> tuple[int, int]:
    """Of all lists with the same entities, only the one that stands best on its page gets a weight.

    Gives how many are printed, and how many are site sets.
    """
    layers, pages = open_layers(folders), scratch.get("pages")
    own = _Share(layers, "list.content", scratch, partition)
    counted = _occurrences(layers, own)
    counted = counted[pages["live"][Column(layers, "occurrence.page")[counted]]]
    page, lists, weight, kind, heading, site_set = (
        Column(layers, f"occurrence.{name}")[counted]
        for name in ("page", "list", "weight", "kind", "heading", "site_set")
    )
    _, group = np.unique(Column(layers, "list.content")[lists], return_inverse=True)
    texts = Vocabulary(layers, "text")
    is_printed = site_set == MISSING
    share = np.zeros(len(counted))
    share[is_printed] = _share_of_site(group[is_printed], page[is_printed], pages)
    share[kind == texts.find(["navbox"])[0]] = 0
    weight = weight * (1 - (1 - _SITE_WIDE_WEIGHT) * share)

    path, origin = (Column(layers, f"page.{name}")[page] for name in ("path", "origin"))
    address = texts.hashes[Column(layers, "page.address")[page]]
    tiebreaks = path, texts.hashes[heading], pages["site_paths"][page], address, origin
    best = _best_per_group(group, weight * np.where(is_printed, _PRINTED_ADVANTAGE, 1), *tiebreaks)
    count, chosen, copies = len(own.ids), own.places(lists[best]), np.bincount(group, is_printed)
    arrays = {
        "weight": np.zeros(count, np.float32),
        "copies": np.zeros(count, np.int32),
        "printed": np.zeros(count, bool),
        "occurrence": np.full(count, MISSING, np.int32),
        "site_set": np.full(count, MISSING, np.int32),
    }
    arrays["weight"][chosen] = weight[best]
    arrays["copies"][chosen] = np.maximum(copies, 1)
    arrays["printed"][chosen] = copies > 0
    arrays["occurrence"][chosen] = counted[best]
    arrays["site_set"][chosen] = site_set[_best_per_group(group, weight * ~is_printed, *tiebreaks)]

    best = best[is_printed[best]]
    column = Column(layers, "occurrence.column")[counted[best]]
    title = Column(layers, "page.title")[page[best]]
    used, uses = np.unique(np.concatenate([heading[best], column, title]), return_counts=True)
    scratch.put("list", partition, own.by_layer(arrays) | {"texts": used, "uses": uses.astype(np.int32)})
    return int(np.count_nonzero(arrays["printed"])), int(np.count_nonzero(arrays["site_set"] != MISSING))


def _occurrences(layers: Sequence[Layer], lists: _Share) -> Array:
    found, first = [], 0
    for layer, start, size in zip(layers, lists.starts, lists.sizes, strict=True):
        bounds = layer["occurrence.list"].searchsorted(np.array([start, start + size], np.int32))
        found.append(np.arange(*(bounds + first)))
        first += len(layer["occurrence.list"])
    return np.concatenate(found)


def _share_of_site(group: Array, page: Array, pages: Layer) -> Array:
    """For each occurrence, the share of its site's other pages that hold the same list."""
    _, once, back = np.unique(pack(group, page), return_index=True, return_inverse=True)
    _, on_site, copies = np.unique(
        pack(group[once], pages["site"][page[once]]), return_inverse=True, return_counts=True
    )
    share: Array = (copies[on_site][back] - 1) / pages["others"][page]
    return share


def _weigh_entities(scratch: Scratch, folders: Sequence[Path], partition: int) -> int:
    """Gives how many are in a list that counts."""
    layers = open_layers(folders)
    entities, spellings = (
        _Share(layers, f"{name}.hashes", scratch, partition) for name in ("entity", "spelling")
    )
    owners, lists, spelling = Adjacency(layers, "holders").take(entities.ids, "list", "spelling")
    weight, spelling = scratch.get("weights")["weight"][lists].astype(np.float64), spellings.places(spelling)
    entity = np.full(len(spellings.ids), MISSING)
    entity[spelling] = owners
    held = np.flatnonzero(entity != MISSING)
    uses, squares = (np.bincount(spelling, values, len(entity))[held] for values in (weight > 0, weight**2))
    ids, entity, texts = spellings.ids[held], entity[held], Vocabulary(layers, "spelling")
    # Between equally common spellings, "Oslo" reads better than "OSLO" or "oslo".
    initial, second = (texts.bytes_at(ids, place) - np.uint8(ord("A")) < 26 for place in (0, 1))
    preference = uses + (uses > 0) * (0.5 * initial - 0.25 * second)
    arrays = {
        "degree": np.bincount(entity, uses).astype(np.int32),
        "norm": np.sqrt(np.bincount(entity, squares)).astype(np.float32),
        "spelling": ids[_best_per_group(entity, preference, texts.hashes[ids])].astype(np.int32),
        "mentions": _mentions(layers, scratch, partition, Column(layers, "entity.hashes")[entities.ids]),
    }
    scratch.put("entity", partition, entities.by_layer(arrays))
    return int(np.count_nonzero(arrays["degree"]))


def _mentions(layers: Sequence[Layer], scratch: Scratch, partition: int, entities: Array) -> Array:
    """For each of these hashes, the sum over the realms whose pages count."""
    rows = _Share(layers, "mentions.hashes", scratch, partition).ids
    hashes, counts, pages = (Column(layers, f"mentions.{name}")[rows] for name in ("hashes", "count", "page"))
    distinct, _, place = distinct_hashes(np.concatenate([entities, hashes]))
    sums = np.bincount(place[len(entities) :], counts * scratch.get("pages")["live"][pages], len(distinct))
    return sums[place[: len(entities)]].astype(np.int32)


def _best_per_group(group: Array, merit: Array, *tiebreaks: Array) -> Array:
    """For each of the groups 0, 1, ..., the position of its greatest merit. Linear, unlike a sort."""
    count = int(group.max(initial=-1)) + 1
    leading = np.arange(len(group))
    for key in (merit, *tiebreaks):
        values = key[leading]
        greatest = np.zeros(count, values.dtype)
        np.maximum.at(greatest, group[leading], values)
        leading = leading[values == greatest[group[leading]]]
    best = np.empty(count, np.int64)
    best[group[leading[::-1]]] = leading[::-1]
    return best
