"""A list or a site set, put in words as evidence."""

import numpy as np

from suchlike.expansion.evidence import Evidence, a_few_of, breadcrumb
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph, Place
from suchlike.expansion.graphs.site_sets import Form, Kind, in_words

_MOST_ITEMS = 60


def describe_list(graph: ListGraph, number: int, names: Array, seeds: Array, share: float) -> Evidence:
    (place,) = graph.places(np.array([number]))
    entities, spellings = (graph.members.row(number, column) for column in ("entity", "spelling"))
    is_seed = np.isin(entities, seeds)
    marked = np.flatnonzero(is_seed | np.isin(entities, names))
    distances = np.abs(np.arange(len(entities))[:, None] - marked[:_MOST_ITEMS]).min(axis=1)
    shown = np.sort(np.argsort(distances, kind="stable")[:_MOST_ITEMS])
    seed_names = tuple(graph.spellings.texts(spellings[is_seed]))
    heading, what, where = _in_words(graph, number, place)
    # A set of titles has told its size already.
    is_counted = graph.scope(number) is not None and graph.traits(np.array([number]))["form"][0] == Form.TITLE
    count = "" if is_counted else f"{len(entities)} names "
    text = f"{what}, {count}with {a_few_of(seed_names) or 'other members'}, {where}"
    items = tuple(graph.spellings.texts(spellings[shown]))
    return Evidence("lists", text, share, seed_names, place.page, heading, items, len(entities))


def list_origin(graph: ListGraph, number: int) -> str:
    return ", ".join(_in_words(graph, number, *graph.places(np.array([number])))[1:])


def _in_words(graph: ListGraph, number: int, place: Place) -> tuple[str, str, str]:
    """The list's heading, what it is, and where."""
    heading = breadcrumb(place.heading or place.title, place.column)
    what, where = f"“{heading}”" if heading else "a list", "on"
    if (scope := graph.scope(number)) is not None:
        (traits,) = graph.traits(np.array([number]))
        what = in_words(traits, len(graph.members.row(number, "entity")), place.heading, place.column, scope)
        if traits["pages"] > 1:
            # The "heading" of these is a folder's name, such as wiki.
            is_folder = traits["kind"] in (Kind.LINKS, Kind.TITLES)
            heading, where = "" if is_folder else breadcrumb(place.heading, place.column), "as on"
        heading = heading or what
    return heading, what, f"{where} {place.page}"
