"""Which classes are asked of which libraries, and how often. Each lesson can run in a process of its own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from suchlike import Library
from suchlike.evaluation import GoldClass, read_gold
from suchlike.expansion.auto.network import Weights
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.ranker import Sources
from training import classes, generated, ontologies, sites, texts
from training.corpus import Excerpts, library_of, thinned_graph
from training.episodes import Example, Teacher

GRAPHS = ("yago", "dbpedia", "freebase")
# One class in this many is kept for validation. Of the sites, whole ones are.
_VALIDATION = 10
_USUAL_SIZE = 30
_FEWEST_MEMBERS, _LEAST_FOUND = 5, 0.4
# A class that matches a held-out one with this F1 is the same class.
_SAME_CLASS = 0.7
_ENCODED_BYTES = 2_500_000


class Taught(NamedTuple):
    kind: str
    validation: bool
    example: Example


@dataclass
class Course:
    data: Path
    """The folder with `pages/wikipedia` and `graphs/`."""
    work: Path
    held_out: tuple[Path, ...]
    player: Weights | None
    seed: int
    chance: np.random.Generator = field(init=False)

    def __post_init__(self) -> None:
        self.chance = np.random.default_rng(self.seed)

    def library(self, path: str) -> Library:
        return library_of(self.work, self.data / path)

    def description(self) -> dict[str, object]:
        """What the weights record of their data."""
        sizes = {path.name: path.stat().st_size for path in sorted(self.data.glob("graphs/*.nt"))}
        pages = len(list(self.data.glob("pages/wikipedia/*")))
        held_out = [path.name for path in self.held_out]
        return {
            "Wikipedia pages": pages,
            "bytes of graphs": sizes,
            "sites": len(sites.SITES),
            "held out": held_out,
        }

    def pages(self) -> ListGraph:
        lists = self.library("pages/wikipedia").indexed().lists
        assert lists is not None
        return lists

    def graph(self, name: str) -> KnowledgeGraph:
        graph = self.library(f"graphs/{name}.nt").indexed().graph
        assert graph is not None
        return graph

    def ask(
        self,
        kind: str,
        sources: Sources,
        wanted: Iterable[GoldClass],
        times: int,
        validation: bool | None = None,
        rival: Array | None = None,
        teaching: type[Teacher] = Teacher,
    ) -> Iterator[Taught]:
        for gold in wanted:
            if _is_held_out(gold, self.held_out):
                continue
            teacher = teaching(sources, gold, self.chance, self.player)
            kept = crc32(gold.name.encode()) % _VALIDATION == 0 if validation is None else validation
            enough = len(teacher.names) >= max(_FEWEST_MEMBERS, _LEAST_FOUND * len(gold.members))
            # People more often want a wide class than any one of the many narrow ones inside it.
            breadth = np.clip(len(teacher.names) / _USUAL_SIZE, 0.5, 4) ** 0.5 if gold.queries else 1
            for _ in range(int(times * enough * breadth + self.chance.random())):
                yield from (Taught(kind, kept, example) for example in teacher.episode(rival))


def build_libraries(course: Course) -> None:
    """Those that several lessons share, so that no two processes build one at once."""
    folders = [course.work / "sites" / name for name in sites.SITES]
    for source in (
        course.data / "pages/wikipedia",
        *(course.data / f"graphs/{name}.nt" for name in GRAPHS),
        *folders,
    ):
        library_of(course.work, source)
    library_of(course.work, *folders)


def _is_held_out(gold: GoldClass, files: tuple[Path, ...]) -> bool:
    names = {names[0].casefold() for names in gold.members}
    return any(
        2 * len(names & spellings) >= _SAME_CLASS * (len(names) + size)
        for spellings, size in _held_out_classes(files)
    )


@cache
def _held_out_classes(files: tuple[Path, ...]) -> list[tuple[set[str], int]]:
    return [
        ({name.casefold() for names in gold.members for name in names}, len(gold.members))
        for file in files
        for gold in read_gold(file)
    ]


def on_pages(course: Course) -> Iterator[Taught]:
    lists, labelled, chance = course.pages(), classes.labelled_classes(), course.chance
    excerpts = Excerpts(lists, chance)
    yield from course.ask("pages", Sources(lists), labelled, 5)
    for share in (chance.uniform(0.04, 0.2), chance.uniform(0.2, 0.7)):
        yield from course.ask("pages", Sources(excerpts.some_pages(share)), labelled, 1)
    kinds = list(islice(classes.whole_kinds(lists, chance), 100))
    yield from course.ask("pages", Sources(lists), kinds, 2)
    yield from course.ask("both", Sources(lists, course.graph("yago")), kinds, 1)
    for graph in (None, course.graph("yago")):
        rest = excerpts.some_pages(0.9)
        hidden = islice(classes.hidden_lists(lists, rest, chance), 40 if graph else 100)
        yield from course.ask("hidden lists", Sources(rest, graph), hidden, 1)


def on_a_few_pages(course: Course) -> Iterator[Taught]:
    lists, chance = course.pages(), course.chance
    excerpts = Excerpts(lists, chance)
    for gold in (*classes.labelled_classes(), *islice(classes.single_lists(lists, chance), 200)):
        graph = course.graph("yago") if chance.random() < 0.25 else None
        if excerpts.holds_some(gold):
            yield from course.ask("few pages", Sources(excerpts.about(gold), graph), [gold], 1)
            if rivalry := excerpts.with_a_rival(gold):
                yield from course.ask("few pages", Sources(rivalry[0], graph), [gold], 1, rival=rivalry[1])


def on_a_graph(course: Course, name: str) -> Iterator[Taught]:
    # YAGO has the only real taxonomy of the three, so it gets more.
    lists, graph, chance, more = course.pages(), course.graph(name), course.chance, 3 if name == "yago" else 1
    labelled = classes.labelled_classes()
    yield from course.ask("both", Sources(lists, graph), labelled, more)
    yield from course.ask("graph", Sources(graph=graph), labelled, 1)
    listed = islice(classes.listed_classes(lists, graph, chance), 100)
    yield from course.ask("graph", Sources(graph=graph), listed, 1)
    made_up = list(islice(classes.made_up_classes(graph, chance), 120 * more))
    yield from course.ask("conditions", Sources(graph=graph), made_up, 2)
    yield from course.ask("conditions", Sources(lists, graph), made_up[: 60 * more], 1)
    thinned = thinned_graph(course.library(f"graphs/{name}.nt"), chance.uniform(0.15, 0.5), chance)
    yield from course.ask("conditions", Sources(graph=thinned), made_up[-120:], 1)


def on_sites(course: Course) -> Iterator[Taught]:
    """Each site alone, and all of them in one library."""
    folder = course.work / "sites"
    together = library_of(course.work, *(folder / name for name in sites.SITES)).indexed()
    for name, wanted in sites.labelled(folder).items():
        alone, validation = library_of(course.work, folder / name).indexed(), sites.is_for_validation(name)
        yield from course.ask("sites", alone, wanted, 9, validation)
        yield from course.ask("sites", together, wanted, 3, validation)


def on_generated_sites(course: Course, count: int = 40, largest: int = 50_000) -> Iterator[Taught]:
    for seed in course.chance.choice(3 * count, count, replace=False).tolist():
        folder = course.work / "generated" / f"site-{seed}"
        wanted = generated.write_site(folder, seed, largest)
        yield from course.ask("generated", library_of(course.work, folder).indexed(), wanted, 2)


def on_ontologies(course: Course, count: int = 18, largest: int = 60_000) -> Iterator[Taught]:
    chance, ask = course.chance, partial(course.ask, "ontologies", teaching=ontologies.TermTeacher)
    ontologies.fetch(course.work / "ontologies")
    for name in ontologies.REAL:
        sources = library_of(course.work, course.work / "ontologies" / f"{name}.obo").indexed()
        wanted = islice(ontologies.classes(sources, chance, 2_000), 20)
        yield from ask(sources, wanted, 2, name == ontologies.FOR_VALIDATION)
    yago = Sources(graph=course.graph("yago"))
    yield from ask(yago, islice(ontologies.classes(yago, chance, 2_000), 10), 2)
    for seed in chance.choice(3 * count, count, replace=False).tolist():
        ontologies.write_ontology(folder := course.work / "generated" / f"hierarchy-{seed}", seed)
        sources = library_of(course.work, folder).indexed()
        yield from ask(sources, islice(ontologies.classes(sources, chance, 3_000, True), 8), 2)
    # Seeds from all over a huge branch must not pass for strangers.
    for seed in (1_000 + chance.choice(12, 3, replace=False)).tolist():
        size = (largest, largest // 4)[seed % 2]
        ontologies.write_ontology(folder := course.work / "generated" / f"hierarchy-{seed}", seed, size)
        sources = library_of(course.work, folder).indexed()
        yield from ask(sources, islice(ontologies.classes(sources, chance, size, True, size // 16), 5), 3)


def on_text(course: Course) -> Iterator[Taught]:
    """Prose alone, and beside a few lists."""
    lists, chance, wikipedia = course.pages(), course.chance, course.library("pages/wikipedia")
    wanted = [*classes.labelled_classes(), *islice(classes.whole_kinds(lists, chance), 100)]
    encoded = texts.text_of(wikipedia, _ENCODED_BYTES, encoded=True)
    few_lists = Excerpts(lists, chance).some_pages(0.01)
    for sources, times in (
        (Sources(text=encoded), 3),
        (Sources(text=texts.without_encoder(encoded)), 1),
        (Sources(text=texts.text_of(wikipedia, 1_000_000)), 1),
        (Sources(text=texts.text_of(wikipedia, 8_000_000)), 1),
        (Sources(few_lists, text=encoded if chance.random() < 0.3 else texts.without_encoder(encoded)), 1),
    ):
        assert sources.text is not None
        yield from course.ask("text", sources, texts.as_mentioned(sources.text, wanted), times)
    folder = course.work / "sites"
    for name, labelled in sites.labelled(folder).items():
        text = texts.text_of(library_of(course.work, folder / name), 2_000_000)
        mentioned = texts.as_mentioned(text, labelled)
        yield from course.ask("text", Sources(text=text), mentioned, 2, sites.is_for_validation(name))


def on_a_huge_hierarchy(course: Course) -> Iterator[Taught]:
    """Three terms of a huge branch often hold two that lie close together, which must not narrow it."""
    sources = ontologies.huge_hierarchy(course.chance)
    branches = (
        gold
        for gold in ontologies.classes(sources, course.chance, 70_000, True, 30_000)
        if gold.name.startswith("branch") and len(gold.members) > 10_000
    )
    yield from course.ask("huge", sources, islice(branches, 4), 14, False)
    smaller = islice(ontologies.classes(sources, course.chance, 3_000, True, 200), 6)
    yield from course.ask("huge", sources, smaller, 3, False)


Lesson = Callable[[Course], Iterator[Taught]]
LESSONS: dict[str, Lesson] = {
    "sites": on_sites,
    **{name: partial(on_a_graph, name=name) for name in GRAPHS},
    "pages": on_pages,
    "few pages": on_a_few_pages,
    "text": on_text,
    "generated": on_generated_sites,
    "ontologies": on_ontologies,
    "huge hierarchy": on_a_huge_hierarchy,
}


def whole_lesson(lesson: Lesson, course: Course) -> list[Taught]:
    return list(lesson(course))
