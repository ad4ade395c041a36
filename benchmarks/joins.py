"""How often a name gets the right IRI when the pages' links are hidden. The links are the answers.

python -m benchmarks.joins LIBRARY

LIBRARY holds Wikipedia pages and YAGO. Each query is three names of a list whose names mostly have links.
"""

import argparse
import copy
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from suchlike import Library
from suchlike.expansion.graphs.adjacency import Adjacency
from suchlike.expansion.graphs.iris import name_from_term, without_qualifier
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import name_key
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Sources
from suchlike.query import Expander, Request

SIZES, LEAST_LINKED, LEAST_DIRECT, SEEDS = range(8, 101), 0.8, 0.5, 3


class Join(NamedTuple):
    name: str
    article: str
    """The title that the list links the name to."""
    joined: str | None
    """The title in the IRI that it got."""
    possible: bool
    """Whether the graph has that article's thing."""

    @property
    def is_right(self) -> bool:
        return self.joined is not None and name_key(self.joined) == name_key(self.article)

    @property
    def may_be_renamed(self) -> bool:
        """The graph lacks the article, and the titles differ by a qualifier alone. Often a redirect."""
        one, other = self.article, self.joined or ""
        return (
            not self.possible
            and bool(other)
            and (without_qualifier(one) == other or without_qualifier(other) == one)
        )


def is_direct(articles: dict[str, str]) -> bool:
    """Whether a list's links are to its names' own articles, as with "Georgia (U.S. state)".

    Other lists lead from "Kenya" to "Kenya at the Olympics", which does not say what the name means, or from
    "Barcelona" to "FC Barcelona", which does. No rule tells those two apart.
    """
    own = [
        name_key(name) in (name_key(title), name_key(without_qualifier(title)))
        for name, title in articles.items()
    ]
    return sum(own) >= LEAST_DIRECT * len(own)


def without_links(lists: ListGraph) -> ListGraph:
    hidden = copy.copy(lists)
    layers = [
        {**layer, **{key: np.full_like(layer[key], MISSING) for key in ("members.link", "holders.link")}}
        for layer in lists._layers
    ]
    hidden.members, hidden.holders = Adjacency(layers, "members"), Adjacency(layers, "holders")
    return hidden


def linked_lists(lists: ListGraph, chance: random.Random) -> Iterator[dict[str, str]]:
    """Each name's article, for one list of each page, in random order."""
    live = np.flatnonzero(lists.weights > 0)
    numbers, pages = live[np.argsort(lists.contents[live])].tolist(), set()
    chance.shuffle(numbers)
    for number in numbers:
        spellings, links = (lists.members.row(number, column) for column in ("spelling", "link"))
        page = lists.about(np.array([number]), "page")[0]
        if len(links) not in SIZES or page in pages:
            continue
        names, addresses = (
            lists.spellings.texts(spellings[links != MISSING]),
            lists.links.texts(links[links != MISSING]),
        )
        articles = {
            name: name_from_term(address)
            for name, address in zip(names, addresses, strict=True)
            if "wikipedia.org/wiki/" in address and "#" not in address
        }
        if len(articles) >= LEAST_LINKED * len(links):
            pages.add(page)
            yield articles


def joins(expander: Expander, titles: set[str], articles: dict[str, str], seeds: list[str]) -> list[Join]:
    """Of the seeds and the members that the list holds."""
    result = expander.expand(Request(seeds, (), "auto", None, 300, Options(), None))
    iris = {name_key(row.name): row.iri for row in reversed(result.members)}
    iris |= {name_key(seed.text): seed.iri for seed in result.seeds}
    return [
        Join(name, article, iris[key] and name_from_term(iris[key] or ""), name_key(article) in titles)
        for name, article in articles.items()
        if (key := name_key(name)) in iris
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--queries", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=0, help="of the random draw")
    parser.add_argument("--errors", action="store_true", help="print the wrong joins of direct lists")
    given = parser.parse_args()
    sources, chance = Library(given.library).indexed(), random.Random(given.seed)
    lists, graph = sources.lists, sources.graph
    assert lists and graph, "The library needs both pages and a graph."
    titles = {name_key(name_from_term(term)) for term in graph.nodes.texts(np.arange(len(graph)))}
    expander = Expander(Sources(without_links(lists), graph))
    found: dict[bool, list[Join]] = {True: [], False: []}
    for articles in islice(linked_lists(lists, chance), given.queries):
        seeds = chance.sample(list(articles), SEEDS)
        found[is_direct(articles)] += (new := joins(expander, titles, articles, seeds))
        errors = [f"{join.joined} for {join.article}" for join in new if join.joined and not join.is_right]
        if given.errors and errors and is_direct(articles):
            print(seeds, "; ".join(errors))
    print("| Lists | Names | Joined | Precision | Renamings aside | Recall |\n|---|---|---|---|---|---|")
    for label, rows in (("direct links", found[True]), ("other links", found[False])):
        right, joined = sum(row.is_right for row in rows), sum(row.joined is not None for row in rows)
        recall = right / sum(row.possible for row in rows)
        decided = joined - sum(row.may_be_renamed for row in rows)
        figures = " | ".join(f"{figure:.3f}" for figure in (right / joined, right / decided, recall))
        print(f"| {label} | {len(rows):,} | {joined:,} | {figures} |")


if __name__ == "__main__":
    main()
