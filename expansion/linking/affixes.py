"""People leave out what all the names of a kind share: `commit` is `git-commit`, and `reply` is `<reply>`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import tally
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import is_identifier, name_key, name_keys

# Before a name stand marks, or words that end in one. After it stand only marks.
_BEFORE, _AFTER = r"(|.*[\W_])", r"((?:[^\w\s]|_)*)"
_FEWEST_SEEDS, _MOST_SEEDS = 2, 8
# A list that holds the names as they were typed is worth this many with words before them, or with marks.
_AGAINST_WORDS, _AGAINST_MARKS = 5, 2
_FEWEST_LISTS, _LEAST_CHANCE, _LIKELY = 5, 0.28, 0.5
# Of the affixes that have this share of the most lists, the shortest is meant.
_ABOUT_AS_MANY = 0.7
# A longer list may hold the names as they were typed by chance.
_TELLING_LIST = 100
# Seeds that a list holds as they were typed are worth a scan of no more names than this.
_MOST_NAMES_SCANNED = 300_000
_REMEMBERED_QUERIES = 32


class Affix(NamedTuple):
    before: str
    after: str
    chance: float = 0
    """That it is meant, judged by how many lists hold all the names with it, and how many without."""

    def around(self, names: Sequence[str]) -> list[str]:
        """The keys of the whole names."""
        return [self.before + key + self.after for key in name_keys(names)]


def shared_affix(graph: ListGraph, names: Sequence[str]) -> Affix | None:
    """That with which most lists hold all the names, if it may be meant."""
    if not _may_be_short(names):
        return None
    return _likeliest_affix(graph, tuple(name_keys(names)))


def with_implied_affix(graph: ListGraph, names: Sequence[str], entities: Array, seed_count: int) -> Array:
    """The names' `entities`, or else those with an affix, if only with it the seeds make a set."""
    seeds = names[:seed_count]
    if not _may_be_short(seeds):
        return entities
    if np.any(graph.members.lengths(_holding_all(graph, entities[:seed_count])) <= _TELLING_LIST):
        return entities
    if (affix := shared_affix(graph, seeds)) is None or affix.chance < _LIKELY:
        return entities
    longer = graph.find(affix.around(names))
    return np.where(longer == MISSING, entities, longer)


def is_short_for(text: str, name: str) -> bool:
    """Whether the name is the text with an affix."""
    key, whole = name_key(text), name_key(name)
    return bool(key) and key != whole and is_identifier(text) and bool(_affixed(key).fullmatch(whole))


@remembered(_REMEMBERED_QUERIES)
def _likeliest_affix(graph: ListGraph, keys: tuple[str, ...]) -> Affix | None:
    as_typed = _holding_all(graph, graph.find(keys))
    if graph.entity_count > _MOST_NAMES_SCANNED and len(as_typed):
        return None
    counts = {
        affix: len(_holding_all(graph, graph.keys.find(affix.around(keys))))
        for affix in _affixes_of(graph, keys)
    }
    if not (most := max(counts.values(), default=0)):
        return None
    affix = next(affix for affix, count in counts.items() if count >= _ABOUT_AS_MANY * most)
    has_words = any(map(str.isalnum, affix.before))
    # Marks do not make a name another thing, so one list will do where nothing speaks against it.
    if most < _FEWEST_LISTS and (has_words or len(as_typed)):
        return None
    chance = most / (most + (_AGAINST_WORDS if has_words else _AGAINST_MARKS) * len(as_typed))
    return affix._replace(chance=chance) if chance >= _LEAST_CHANCE else None


def _affixes_of(graph: ListGraph, keys: Sequence[str]) -> list[Affix]:
    """Those that the library has around every key, shortest first. This scans its names."""
    longest = max(keys, key=len)
    matches = map(_affixed(longest).fullmatch, graph.keys.texts(graph.keys.containing(longest)))
    affixes = [Affix(match[1], match[2]) for match in matches if match and match[0] != longest]
    for key in keys:
        found = graph.keys.find(affix.before + key + affix.after for affix in affixes)
        affixes = [affixes[place] for place in np.flatnonzero(found != MISSING)]
    return sorted(affixes, key=lambda affix: (len(affix.before + affix.after), affix))


def _affixed(key: str) -> re.Pattern[str]:
    return re.compile(_BEFORE + re.escape(key) + _AFTER)


def _may_be_short(names: Sequence[str]) -> bool:
    return _FEWEST_SEEDS <= len(names) <= _MOST_SEEDS and all(name and is_identifier(name) for name in names)


def _holding_all(graph: ListGraph, entities: Array) -> Array:
    if MISSING in entities:
        return entities[:0]
    lists, hits = tally(graph.holding(entities))
    holding: Array = lists[hits == len(entities)]
    return holding
