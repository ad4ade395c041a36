"""What any new page can change: which lists count, how much, and how each entity is spelt.

These take only a few passes over numbers, so they are made anew for every commit, and base plus delta equals
a rebuild.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, Column, Layer
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.extraction.index.pages import live_pages, segment_hashes

# A list on every page of a site keeps this much of its weight.
_SITE_WIDE_WEIGHT = 0.2
# On a handful of pages, a repeated list is as likely a second copy of a page as a menu.
_SMALLEST_SITE = 6
# A list as a page prints it is plainer evidence than an equal site set, unless it weighs far less.
_PRINTED_ADVANTAGE = 3


def build_statistics(layers: Sequence[Layer], live_segments: Sequence[Path]) -> Layer:
    live = live_pages(layers, segment_hashes(live_segments))
    statistics = _list_statistics(layers, live)
    statistics |= _entity_statistics(layers, statistics["list.weight"])
    statistics["alias.live"] = np.flatnonzero(live[Column(layers, "alias.page").whole()])
    counts = [
        live.sum(),
        np.count_nonzero(statistics["list.printed"]),
        np.count_nonzero(statistics["list.site_set"] != MISSING),
        np.count_nonzero(statistics["entity.degree"]),
    ]
    return statistics | {"counts": np.array(counts)}


def _list_statistics(layers: Sequence[Layer], live: Array) -> dict[str, Array]:
    """Of all lists with the same entities, only the one that stands best on its page gets a weight."""
    counted = np.flatnonzero(live[Column(layers, "occurrence.page").whole()])
    page, lists, weight, kind, heading, site_set = (
        Column(layers, f"occurrence.{name}")[counted]
        for name in ("page", "list", "weight", "kind", "heading", "site_set")
    )
    contents = Column(layers, "list.content")
    _, group = np.unique(contents[lists], return_inverse=True)
    texts = Vocabulary(layers, "text")
    is_printed = site_set == MISSING
    share = np.zeros(len(counted))
    share[is_printed] = _share_of_site(
        group[is_printed], page[is_printed], Column(layers, "page.site").whole(), live
    )
    share[kind == texts.find(["navbox"])[0]] = 0
    weight = weight * (1 - (1 - _SITE_WIDE_WEIGHT) * share)

    tiebreak = texts.hashes[Column(layers, "page.address")[page]] + texts.hashes[heading]
    best = _best_per_group(group, weight * np.where(is_printed, _PRINTED_ADVANTAGE, 1), tiebreak)
    statistics = {
        "list.weight": np.zeros(len(contents), np.float32),
        "list.copies": np.zeros(len(contents), np.int32),
        "list.printed": np.zeros(len(contents), bool),
        "list.occurrence": np.full(len(contents), MISSING, np.int32),
        "list.site_set": np.full(len(contents), MISSING, np.int32),
    }
    statistics["list.weight"][lists[best]] = weight[best]
    copies = np.bincount(group, is_printed)
    statistics["list.copies"][lists[best]] = np.maximum(copies, 1)
    statistics["list.printed"][lists[best]] = copies > 0
    statistics["list.occurrence"][lists[best]] = counted[best]
    statistics["list.site_set"][lists[best]] = site_set[
        _best_per_group(group, weight * ~is_printed, tiebreak)
    ]
    best = best[is_printed[best]]
    column, title = (
        Column(layers, "occurrence.column")[counted[best]],
        Column(layers, "page.title")[page[best]],
    )
    uses = np.bincount(np.concatenate([heading[best], column, title]), minlength=len(texts))
    statistics["text.uses"] = uses.astype(np.int32)
    return statistics


def _share_of_site(group: Array, page: Array, site_hashes: Array, live: Array) -> Array:
    """For each occurrence, the share of its site's other pages that hold the same list."""
    sites, site = np.unique(site_hashes, return_inverse=True)
    _, once, back = np.unique(group * len(site) + page, return_index=True, return_inverse=True)
    _, on_site, copies = np.unique(
        group[once] * len(sites) + site[page[once]], return_inverse=True, return_counts=True
    )
    site_sizes = np.maximum(np.bincount(site[live], minlength=len(sites)), _SMALLEST_SITE)
    share: Array = (copies[on_site][back] - 1) / (site_sizes[site[page]] - 1)
    return share


def _entity_statistics(layers: Sequence[Layer], weight: Array) -> dict[str, Array]:
    entity_of_spelling = Column(layers, "spelling.entity").whole()
    uses, squares = np.zeros(len(entity_of_spelling)), np.zeros(len(entity_of_spelling))
    for layer in layers:
        sizes = np.diff(layer["members.offsets"])
        entry_weights = np.repeat(weight[: len(sizes)].astype(np.float64), sizes)
        uses += np.bincount(layer["members.spelling"], entry_weights > 0, len(uses))
        squares += np.bincount(layer["members.spelling"], entry_weights**2, len(uses))
    spellings = Vocabulary(layers, "spelling")
    # Between equally common spellings, "Oslo" reads better than "OSLO" or "oslo".
    initial, second = (np.concatenate([_is_capital(layer, place) for layer in layers]) for place in (0, 1))
    preference = uses + (uses > 0) * (0.5 * initial - 0.25 * second)
    commonest = _best_per_group(entity_of_spelling, preference, spellings.hashes.whole())
    return {
        "entity.degree": np.bincount(entity_of_spelling, uses).astype(np.int32),
        "entity.norm": np.sqrt(np.bincount(entity_of_spelling, squares)).astype(np.float32),
        "entity.spelling": commonest.astype(np.int32),
    }


def _is_capital(layer: Layer, place: int) -> Array:
    letters = layer["spelling.text"].take(layer["spelling.offsets"][:-1] + place, mode="clip")
    capital: Array = (
        (letters >= ord("A")) & (letters <= ord("Z")) & (np.diff(layer["spelling.offsets"]) > place)
    )
    return capital


def _best_per_group(group: Array, merit: Array, tiebreak: Array) -> Array:
    """For each of the groups 0, 1, ..., the position of its greatest merit. Linear, unlike a sort."""
    count = int(group.max(initial=-1)) + 1
    leading = np.arange(len(group))
    for key in (merit, tiebreak):
        values = key[leading]
        greatest = np.zeros(count, values.dtype)
        np.maximum.at(greatest, group[leading], values)
        leading = leading[values == greatest[group[leading]]]
    best = np.empty(count, np.int64)
    best[group[leading[::-1]]] = leading[::-1]
    return best
