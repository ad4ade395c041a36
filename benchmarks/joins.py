"""How often a name gets the right IRI when the pages' links are hidden. The links are the answers.

python -m benchmarks.joins LIBRARY

LIBRARY holds Wikipedia pages and a graph whose IRIs end in Wikipedia's titles. Each query is three names of a
list whose names mostly have links. Half of the pages are for tuning, and the other half for the figures.

A join is right if its title is the link's. Two looser figures stand beside that one. Their rules read only a
name and its link:

- An aspect of the thing named, such as "Kenya at the Olympics", means the thing: its answer is "Kenya".
- A list is direct if most of its links are to the names' own articles.
"""

import argparse
import copy
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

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
HALVES = ("tuning", "test")
# "Demographics of Kenya" is left out, as nothing in the title tells it from "University of Kenya".
ASPECTS = (
    r"{} (at|in|((wo)?men's )?national) .*",
    r".* in (the )?{}(, \d{{4}})?",
    r"\d[\d–]+ {} season",
    r"Lists? of (.* [a-z]+ )?{}( [a-z].*)?",
)


class Join(NamedTuple):
    name: str
    answer: str
    joined: str | None
    """The title in the IRI that the name got."""

    @property
    def is_right(self) -> bool:
        return self.joined is not None and name_key(self.joined) == name_key(self.answer)

    def without_aspect(self) -> "Join":
        is_aspect = any(re.fullmatch(form.format(re.escape(self.name)), self.answer) for form in ASPECTS)
        return self._replace(answer=self.name) if is_aspect else self


def is_direct(articles: dict[str, str]) -> bool:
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


def queries(lists: ListGraph, half: str) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Seeds and each name's article, for one printed list of each page."""
    live, chance = np.flatnonzero((lists.weights > 0) & (lists.is_printed > 0)), random.Random(0)
    numbers, pages = live[np.argsort(lists.contents[live])].tolist(), set()
    chance.shuffle(numbers)
    for number in numbers:
        spellings, links = (lists.members.row(number, column) for column in ("spelling", "link"))
        linked = links != MISSING
        if len(links) not in SIZES or linked.mean() < LEAST_LINKED:
            continue
        if (page := lists.places(np.array([number]))[0].page) in pages:
            continue
        names, addresses = lists.spellings.texts(spellings[linked]), lists.links.texts(links[linked])
        articles = {
            name: name_from_term(address)
            for name, address in zip(names, addresses, strict=True)
            if "wikipedia.org/wiki/" in address and "#" not in address
        }
        if len(articles) >= LEAST_LINKED * len(links):
            pages.add(page)
            seeds = chance.sample(list(articles), SEEDS)
            if HALVES[crc32(page.encode()) % 2] == half:
                yield seeds, articles


def joins(expander: Expander, seeds: list[str], articles: dict[str, str]) -> list[Join]:
    """Of the seeds and the members that the list holds."""
    result = expander.expand(Request(seeds, (), "auto", None, 300, Options(), None))
    iris = {name_key(row.name): row.iri for row in reversed(result.members)}
    iris |= {name_key(seed.text): seed.iri for seed in result.seeds}
    return [
        Join(name, article, iris[key] and name_from_term(iris[key] or ""))
        for name, article in articles.items()
        if (key := name_key(name)) in iris
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("--half", choices=HALVES, default="test")
    parser.add_argument("--links", action="store_true", help="leave the links in view")
    parser.add_argument("--errors", action="store_true", help="print each list's wrong joins")
    given = parser.parse_args()
    sources = Library(given.library).indexed()
    lists, graph = sources.lists, sources.graph
    assert lists and graph, "The library needs both pages and a graph."
    titles = {name_key(name_from_term(term)) for term in graph.nodes.texts(np.arange(len(graph)))}
    expander = Expander(Sources(lists if given.links else without_links(lists), graph))
    pooled: list[Join] = []
    direct: list[Join] = []
    for seeds, articles in queries(lists, given.half):
        pooled += (found := joins(expander, seeds, articles))
        direct += found if is_direct(articles) else []
        wrong = [join for join in found if join.joined and not join.without_aspect().is_right]
        if given.errors and wrong:
            print(len(wrong), seeds, "; ".join(f"{join.joined} for {join.answer}" for join in wrong))
    print("| Lists | Names | Joined | Precision | Recall |\n|---|---|---|---|---|")
    loose = list(map(Join.without_aspect, pooled))
    for label, rows in (("all", pooled), ("all, an aspect meaning its thing", loose), ("direct", direct)):
        right, joined = sum(row.is_right for row in rows), sum(row.joined is not None for row in rows)
        possible = sum(name_key(row.answer) in titles for row in rows)
        print(f"| {label} | {len(rows):,} | {joined:,} | {right / joined:.3f} | {right / possible:.3f} |")


if __name__ == "__main__":
    main()
