"""Which classes are asked of which libraries, and how often."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.training.classes import (
    hidden_lists,
    labelled_classes,
    listed_classes,
    made_up_classes,
    whole_kinds,
)
from benchmarks.training.episodes import Episode, Teacher
from benchmarks.training.small_libraries import SmallLibraries
from benchmarks.training.worlds import World
from suchlike.evaluation import GoldClass
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.ranker import Sources

_GRAPHS = ("yago", "dbpedia", "freebase")


def episodes(data: Path, work: Path, seed: int) -> Iterator[Episode]:
    chance = np.random.default_rng(seed)
    pages = World(data, work, "wikipedia")
    worlds = {name: World(data, work, name) for name in _GRAPHS}
    graphs = {name: world.graph() for name, world in worlds.items()}
    lists, labelled = pages.lists(), labelled_classes()

    def ask(kind: str, sources: Sources, classes: Iterable[GoldClass], times: int) -> Iterator[Episode]:
        for gold in classes:
            teacher = Teacher(sources, gold)
            if len(teacher.findable) >= max(5, 0.4 * len(gold.members)):
                yield from filter(None, (teacher.episode(kind, chance) for _ in range(times)))

    def some_pages(share: float) -> list[Path]:
        return list(chance.choice(pages.segments, max(1, round(share * len(pages.segments))), replace=False))

    yield from ask("labelled, pages", Sources(lists), labelled, 14)
    for share in (0.04, 0.08, 0.15, 0.3, 0.5, 0.5):
        yield from ask("labelled, fewer pages", Sources(pages.lists(some_pages(share))), labelled, 2)
    yield from _in_small_libraries(lists, graphs["yago"], labelled, chance)
    for name, graph in graphs.items():
        yield from ask("labelled, both", Sources(lists, graph), labelled, 7 if name == "yago" else 3)
        yield from ask("labelled, both", Sources(pages.lists(some_pages(0.2)), graph), labelled, 1)
        yield from ask("labelled, graph", Sources(graph=graph), labelled, 4)
        yield from ask(
            "lists, graph",
            Sources(graph=graph),
            islice(listed_classes(lists, graph, chance), 200),
            1,
        )
    kinds = list(islice(whole_kinds(lists, chance), 200))
    yield from ask("kinds, pages", Sources(lists), kinds, 4)
    yield from ask("kinds, both", Sources(lists, graphs["yago"]), kinds, 2)
    for graph in (None, None, None, graphs["yago"]):
        rest = pages.lists(some_pages(0.9))
        yield from ask(
            "hidden lists", Sources(rest, graph), islice(hidden_lists(lists, rest, chance), 120), 1
        )
    for name, graph in graphs.items():
        # YAGO has the only real taxonomy of the three, so it gets more.
        count = 600 if name == "yago" else 200
        classes = list(islice(made_up_classes(graph, chance), count))
        yield from ask(f"made up, {name}", Sources(graph=graph), classes, 2)
        yield from ask("made up, both", Sources(lists, graph), classes[: 3 * count // 4], 1)
        for removed, part in ((0.2, classes[-200:]), (0.5, classes[:80])):
            thinned = Sources(graph=worlds[name].graph(removed, seed))
            yield from ask("made up, facts removed", thinned, part, 1)


def _in_small_libraries(
    lists: ListGraph, yago: KnowledgeGraph, labelled: list[GoldClass], chance: np.random.Generator
) -> Iterator[Episode]:
    small = SmallLibraries(lists, chance)
    for graph in (None,) * 7 + (yago,) * 3:
        for gold in (*labelled, *islice(small.listed_classes(), 60)):
            settings = {"small library": (small.about(gold), None), "rivals": small.with_a_rival(gold)}
            for kind, setting in settings.items():
                if setting is not None:
                    teacher = Teacher(Sources(setting[0], graph), gold)
                    if len(teacher.findable) >= 5 and (episode := teacher.episode(kind, chance, setting[1])):
                        yield episode
