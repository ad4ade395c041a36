"""The chief sets of a library, or those whose name has some words."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.labels import best_label, elect, for_the_whole, in_plural
from suchlike.expansion.auto.proposers.graph.conditions import NO_STEP
from suchlike.expansion.catalogue.overlap import diverse, likeness
from suchlike.expansion.catalogue.prominence import WEIGHTS, score, shortlist
from suchlike.expansion.catalogue.stored import StoredSet, class_set, condition_set, list_set
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.hierarchy import is_term
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.selection import strongest
from suchlike.expansion.graphs.site_sets import Form
from suchlike.expansion.names import name_key
from suchlike.expansion.ranker import Sources
from suchlike.expansion.words import singular

_VOTERS, _LEAST_LIKENESS = 24, 0.6
# A name that was asked for needs less support than one that is volunteered.
_ASKED_FOR = 0.3
# A list that most pages of a site print in the same place, or that stands in a menu and nowhere else.
_CHROME = 0.6
# Of two sets with one name, the later is left out if the larger holds this share of the smaller.
_NESTED = 0.8
# The log-odds that a set loses if it has no name, or that of an earlier set. Pages' titles need none.
_NO_NAME_OF_ITS_OWN = 1.75
# Marked words are a class only if this share of them open an item or are headings.
_OPENING_LINES = 0.85
_CLASSES, _NODE_BUDGET = 300, 1_500_000
_FEWEST_MEMBERS = 3
_OWL = "http://www.w3.org/2002/07/owl#"
_INITIAL = re.compile(r"\b(\w)\.")
# Nobody wants "entity": a class that holds this share of a large graph tells nothing.
_TOO_GENERAL, _SMALL_GRAPH = 0.05, 2_000


class Listed(NamedTuple):
    stored: StoredSet
    name: str


class SearchWords:
    """What a user asks for. A text fits if it has each word, in the singular or the plural."""

    def __init__(self, text: str) -> None:
        self._words = [singular(word) if len(word) > 3 else word for word in _plain(text).split()]
        stems = [word.removesuffix("y") if len(word) > 3 else word for word in self._words]
        self.fragment = max(stems, key=len, default="")
        """What any text that fits must hold, in some case."""
        starts = [r"(?<![^\W_])" * stem.isascii() + re.escape(stem) for stem in stems]
        self._patterns = [
            re.compile(start + r"(?:y|ie)?(?:e?s)?(?![^\W_])" * stem.isascii())
            for start, stem in zip(starts, stems, strict=True)
        ]

    def fit(self, text: str) -> float:
        """Zero if a word is missing, and 1 if the text has no others."""
        key = _plain(text)
        if not all(pattern.search(key) for pattern in self._patterns):
            return 0
        return min(1, len(self._words) / max(len(key.split()), 1)) if self._words else 1


def _plain(text: str) -> str:
    """So that "US" finds "U.S."."""
    return _INITIAL.sub(r"\1", name_key(text))


def chief_sets(sources: Sources, text: str = "") -> Iterator[Listed]:
    """Best first. Lists, a graph's classes and its facts cannot be compared, so they take turns."""
    words = SearchWords(text)
    found = [
        _chief_lists(sources.lists, words) if sources.lists else iter(()),
        _chief_classes(sources.graph, words) if sources.graph else iter(()),
        _chief_facts(sources.graph, words) if sources.graph and words.fragment else iter(()),
    ]
    return (listed for _, listed in merge(*map(enumerate, found), key=lambda ranked: ranked[0]))


def _chief_lists(graph: ListGraph, words: SearchWords) -> Iterator[Listed]:
    lists = np.flatnonzero(graph.weights)
    lists = lists[graph.members.lengths(lists) >= _FEWEST_MEMBERS]
    lists = _captioned(graph, lists, words) if words.fragment else lists[~_is_no_class(graph, lists)]
    if not len(lists):
        return
    lists, alike, labels, features, are_figures = shortlist(graph, lists)
    scores, sizes = score(WEIGHTS, features), graph.members.lengths(lists)
    if words.fragment:
        labels = [[offer for offer in own if words.fit(offer[0])] for own in labels]
        fits = np.array(
            [max((merit * words.fit(text) ** 0.5 for text, merit in own), default=0) for own in labels]
        )
        with np.errstate(divide="ignore"):
            scores = scores + 2 * np.log(fits)
    else:
        scores[are_figures] = -np.inf
    kinds, headings = (graph.about(lists, name).astype(np.int64) for name in ("kind", "heading"))
    by_value = features["only_values"] | features["only_words"]
    named: dict[str, list[int]] = defaultdict(list)
    waiting: deque[tuple[float, Listed]] = deque()
    for row, worth in diverse(scores, alike, kinds << 32 | headings):
        while waiting and waiting[0][0] > worth:
            yield waiting.popleft()[1]
        voters = strongest(alike[row], graph.contents[lists], _VOTERS)
        coverage = alike[row] * (sizes + sizes[row]) / (2 * sizes[row])
        ballots = [
            (alike[row, one] ** 4, for_the_whole(labels[one], coverage[one]))
            for one in voters[alike[row, voters] >= _LEAST_LIKENESS]
            if one == row or not by_value[one]
        ]
        name = elect(ballots, _ASKED_FOR) if words.fragment else elect(ballots)
        namesakes = named[name] if name else []
        shared = alike[row, namesakes] * (sizes[namesakes] + sizes[row]) / 2
        if (shared >= _NESTED * np.minimum(sizes[namesakes], sizes[row])).any():
            continue
        listed = Listed(list_set(graph, int(lists[row])), in_plural(graph, name))
        # A shared value, such as "const", says little without the name of its field.
        is_named = ": " in name if by_value[row] and not words.fragment else bool(name)
        if not namesakes and (is_named or (features["titles"][row] and not words.fragment)):
            yield listed
        elif name or not words.fragment:
            waiting.append((worth - _NO_NAME_OF_ITS_OWN, listed))
        namesakes.append(row)
    yield from (listed for _, listed in waiting)


def _is_no_class(graph: ListGraph, lists: Array) -> Array:
    """A site's chrome; or whatever running text marks up, as a manual sets names of all kinds as code."""
    traits = graph.traits(lists)
    is_menu = graph.about(lists, "kind") == graph.texts.find(["menu"])[0]
    is_chrome: Array = (traits["chrome"] > _CHROME) | (is_menu & (traits["support"] == 0))
    is_marked = (traits["form"] == Form.MARKED) & ~graph.is_printed[lists]
    return np.asarray(is_chrome | (is_marked & (traits["items"] + traits["headings"] < _OPENING_LINES)))


def _captioned(graph: ListGraph, lists: Array, words: SearchWords) -> Array:
    """The lists with the longest of the words in their heading, column, title or scope."""
    spellings = {words.fragment, words.fragment.capitalize(), words.fragment.upper()}
    is_met = np.zeros(len(graph.texts) + 1, bool)
    for spelling in spellings:
        is_met[graph.texts.containing(spelling)] = True
    texts = [graph.about(lists, "heading"), graph.about(lists, "column"), graph.site_scopes(lists)]
    captioned: Array = lists[is_met[[*texts, graph.about_page(lists, "title")]].any(axis=0)]
    return captioned


def _called(graph: KnowledgeGraph, words: SearchWords) -> Array:
    return distinct(graph.named(graph.keys.containing(words.fragment))[1])


def _chief_facts(graph: KnowledgeGraph, words: SearchWords) -> Iterator[Listed]:
    """An ontology may give a class by a fact and not by a branch, as in "has role antidepressant"."""
    nodes = _called(graph, words)
    nodes = nodes[is_term(graph, nodes)]
    owners, steps, sizes = graph.facts.fans(nodes)
    is_set = (steps & 1 > 0) & (sizes >= _FEWEST_MEMBERS) & ~np.isin(steps >> 1, graph.hierarchy_relations)
    ends, steps = nodes[owners[is_set]], steps[is_set]
    worth = sizes[is_set] * np.array([words.fit(graph.class_name(end)) ** 4 for end in ends.tolist()])
    best = strongest(worth, graph.tiebreak(ends) + graph.step_tiebreak(steps), _CLASSES)
    for fan in best[worth[best] > 0].tolist():
        stored = condition_set(graph, np.array([steps[fan] ^ 1, NO_STEP, ends[fan]]))
        if len(stored.ids) >= _FEWEST_MEMBERS:
            yield Listed(stored, best_label(stored.labels))


def _chief_classes(graph: KnowledgeGraph, words: SearchWords) -> Iterator[Listed]:
    """A class with instances is the type of those. One without is a branch, as in an ontology."""
    nodes = _called(graph, words) if words.fragment else np.arange(len(graph))
    nodes = nodes[graph.instances.lengths(nodes) + graph.subclasses.lengths(nodes) > 0]
    vocabulary = np.append(graph.metaclasses, graph.nodes.containing(_OWL))
    nodes = nodes[graph.has_name(nodes) & ~np.isin(nodes, vocabulary)]
    owners, children = graph.subclasses.take(nodes, "node")
    near = graph.instances.lengths(nodes) + np.bincount(
        owners, 1 + graph.instances.lengths(children) + graph.subclasses.lengths(children), len(nodes)
    )
    if words.fragment:
        near = near * np.array([words.fit(graph.class_name(node)) ** 4 for node in nodes.tolist()])
    best = strongest(near, graph.tiebreak(nodes), _CLASSES)
    sets, scores, spent = [], [], 0
    for node, nearby in zip(nodes[best].tolist(), near[best].tolist(), strict=True):
        if spent > _NODE_BUDGET or not nearby:
            break
        stored = class_set(graph, node, _FEWEST_MEMBERS)
        spent += len(stored.ids)
        if len(stored.ids) >= _FEWEST_MEMBERS:
            generality = len(stored.ids) / (_TOO_GENERAL * len(graph) + _SMALL_GRAPH)
            sets.append(stored)
            scores.append(np.log(nearby / (1 + generality**3)))
    if not sets:
        return
    owners = np.repeat(np.arange(len(sets)), [len(stored.ids) for stored in sets])
    alike = likeness(owners, np.concatenate([stored.ids for stored in sets]), len(sets))
    for row, _ in diverse(np.array(scores), alike, np.arange(len(sets))):
        yield Listed(sets[row], best_label(sets[row].labels))
