"""How likely a list is to be a class that a user wants: a logistic model, fitted by `training.prominence`."""

import re
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.labels import Offer, labels_of_lists
from suchlike.expansion.catalogue.overlap import likeness
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.selection import strongest, within_budget
from suchlike.expansion.graphs.site_sets import Form, Kind

_SHORTLIST, _ENTRY_BUDGET = 2_000, 1_000_000
# The training sites say nothing of larger sets.
_LARGEST = 1_500
_SAMPLE, _MOSTLY = 12, 0.5
_FIGURE = re.compile(r"\W?[\d.,]+%? |\w\.[\d.]+$")

FIRST_WEIGHTS: dict[str, float] = {
    "size": 0.99,
    "small": -1.43,
    "weight": 1.41,
    "printed": 0.82,
    "support": 0.82,
    "unfit": -1.04,
    "chrome": -1.97,
    "menu": 0.59,
    "titles": 0.65,
    "only_values": 0.7,
    "exclusive": 0.51,
    "only_words": 0.13,
    "only_slots": -0.19,
    "within_lines": -0.1,
}
WEIGHTS: dict[str, float] = {
    "size": 1.08,
    "small": -0.74,
    "weight": 0.8,
    "printed": 0.78,
    "support": 0.42,
    "unfit": -0.75,
    "chrome": -1.86,
    "menu": 0.65,
    "titles": 0.78,
    "only_values": 0.47,
    "exclusive": 0.42,
    "only_words": 0.1,
    "only_slots": 0.07,
    "within_lines": -0.07,
    "agreement": 0.22,
    "printed_twins": -0.14,
    "twin_name": 2.32,
    "long_names": -1.58,
    "uneven_names": -1.75,
    "mixed_shapes": -1.3,
}


class Shortlist(NamedTuple):
    lists: Array
    likeness: Array
    labels: list[list[Offer]]
    features: dict[str, Array]
    are_figures: Array


def own_features(graph: ListGraph, lists: Array) -> dict[str, Array]:
    """What is known without reading a list's members, and so is cheap for all lists."""
    traits, size = graph.traits(lists), np.log(np.minimum(graph.members.lengths(lists), _LARGEST))
    printed = graph.is_printed[lists]

    def only_by(*kinds: Kind) -> Array:
        only: Array = ~printed & (traits["kinds"] & sum(1 << kind for kind in Kind if kind not in kinds) == 0)
        return only

    return {
        "size": size,
        "small": np.maximum(np.log(10) - size, 0),
        "weight": graph.weights[lists],
        "printed": printed,
        "support": np.log1p(traits["support"].astype(np.float32)),
        "unfit": (1 - traits["fit"]) * (traits["support"] > 0),
        "chrome": traits["chrome"],
        "menu": traits["menu"],
        "titles": traits["kinds"] >> Kind.TITLES & 1,
        "only_values": only_by(Kind.VALUE),
        "exclusive": traits["exclusive"],
        "only_words": only_by(Kind.WORD, Kind.ALIKE, Kind.REMARK),
        "only_slots": only_by(Kind.SLOT, Kind.LINKS, Kind.PAGE),
        "within_lines": ~printed & np.isin(traits["form"], (Form.MARKED, Form.PART, Form.ASIDE)),
    }


def shortlist(graph: ListGraph, lists: Array) -> Shortlist:
    """The likeliest of `lists`, with what their members and names tell besides."""
    lists = lists[
        strongest(score(FIRST_WEIGHTS, own_features(graph, lists)), graph.contents[lists], _SHORTLIST)
    ]
    lists = lists[within_budget(graph.members.lengths(lists), _ENTRY_BUDGET)]
    owners, entities = graph.members.take(lists, "entity")
    alike, sizes = likeness(owners, entities, len(lists)), graph.members.lengths(lists)
    labels = labels_of_lists(graph, lists)
    merits = np.array([max((merit for _, merit in offers), default=0) for offers in labels], np.float32)
    twins = np.square(np.square(alike))
    lengths = np.log(graph.keys.lengths(entities))
    length = np.bincount(owners, lengths) / sizes
    # Each list's names are judged by a few, evenly spaced.
    places = (np.cumsum(sizes) - sizes)[:, None] + np.arange(_SAMPLE) * sizes[:, None] // _SAMPLE
    shapes = np.array(list(map(_shape, graph.names(entities[places.ravel()]))))
    shares = shapes.reshape(len(lists), _SAMPLE, -1).mean(axis=1)
    features = own_features(graph, lists) | {
        "agreement": np.log(twins.sum(axis=1)),
        "printed_twins": np.log1p(twins @ graph.is_printed[lists].astype(np.float32)),
        "twin_name": (twins * merits).max(axis=1),
        "long_names": np.maximum(length - np.log(20), 0),
        "uneven_names": np.sqrt(np.maximum(np.bincount(owners, lengths**2) / sizes - length**2, 0)),
        "mixed_shapes": (4 * shares * (1 - shares)).sum(axis=1),
    }
    return Shortlist(lists, alike, labels, features, shares[:, 0] > _MOSTLY)


def _shape(name: str) -> tuple[bool, ...]:
    """The members of a class are mostly written alike. The first tells a figure, as "160 sq km" or "C.1"."""
    return bool(_FIGURE.match(name)), name[:1].isupper(), name[:1].isalnum()


def score(weights: dict[str, float], features: dict[str, Array]) -> Array:
    """Log-odds, up to a constant."""
    return np.asarray(sum(weight * features[name].astype(np.float32) for name, weight in weights.items()))
