"""What the model is told of each list. `features` gives the meanings."""

import numpy as np

from suchlike.expansion.auto.features import Features
from suchlike.expansion.auto.proposers.lists.merging import MergedNames
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import pack, sums_by
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.expansion.graphs.vocabulary import MISSING, hash_texts
from suchlike.expansion.linking.aliases import Mentions

# The network has seen no library much larger, and must not extrapolate.
_MOST_LISTS = 10_000
_MARKUP = ("table", "list", "navbox", "inline", "menu")
_MARKUP_HASHES = hash_texts([kind.encode() for kind in _MARKUP])[:, None]
_KIND_NAMES, _KIND_BITS = [f"by_{kind.name.lower()}" for kind in Kind], 1 << np.array([*Kind])[:, None]
_FORM_NAMES, _FORM_BITS = [f"of_{form.name.lower()}" for form in Form], 1 << np.array([*Form])[:, None]


def list_traits(graph: ListGraph, lists: Array, names: MergedNames) -> Features:
    mentions, pages = names.mentions, graph.about(lists, "page")
    lengths = np.bincount(mentions.lists)
    letters = graph.keys.bytes_at(names.entities, 0).take(mentions.names)
    rising = (letters[1:] >= letters[:-1]) & (mentions.lists[1:] == mentions.lists[:-1])
    is_marked_up = graph.texts.hashes[graph.about(lists, "kind")] == _MARKUP_HASHES
    return dict(zip(_MARKUP, is_marked_up, strict=True)) | {
        "library": np.log1p(min(graph.list_count, _MOST_LISTS)),
        "weight": graph.weights[lists],
        "printed": graph.is_printed[lists],
        "copies": np.log1p(graph.copies[lists]),
        "linked": np.bincount(mentions.lists, mentions.links != MISSING) / lengths,
        # People sort a list by name when it is meant to be complete.
        "alphabetical": np.bincount(mentions.lists[1:], rising, len(lists)) / (lengths + 1),
        "page_fellows": np.log((pages[:, None] == pages).sum(axis=1)),
    }


def site_traits(traits: Array, sizes: Array) -> Features:
    """From the records of `site_sets.TRAITS`."""
    pages = traits["pages"].astype(np.float32)
    return {
        **dict(zip(_KIND_NAMES, traits["kinds"] & _KIND_BITS > 0, strict=True)),
        **dict(zip(_FORM_NAMES, traits["forms"] & _FORM_BITS > 0, strict=True)),
        **{name: traits[name] for name in ("fit", "cleaned", "items", "headings", "chrome")},
        "support": np.log1p(traits["support"], dtype=np.float32),
        "pages": np.log1p(pages),
        "mean_repeats": np.log1p(traits["repeats"], dtype=np.float32),
        "single_valued": traits["exclusive"],
        "in_menus": traits["menu"],
        "share_of_site": pages / np.maximum(traits["site_pages"], 1),
        "per_page": np.log(sizes / np.maximum(pages, 1)),
    }


def same_sense(seeds: Mentions, count: int) -> Array:
    """For each of `count` lists, from -1 to 1: whether its seeds link where they do in the other lists.

    `seeds` are the mentions of known members that are links.
    """
    _, sense, totals = sums_by(pack(seeds.names, seeds.links), seeds.weights)
    agreement = 2 * totals[sense] / np.bincount(seeds.names, seeds.weights)[seeds.names] - 1
    counts = np.bincount(seeds.lists, minlength=count)
    same: Array = np.bincount(seeds.lists, agreement, count) / np.maximum(counts, 1)
    return same
