"""Hierarchies to train on, real and made up, and the classes that people would ask of them."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from suchlike.evaluation import GoldClass
from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.auto.model import Belief
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.ranker import Entity, Sources
from suchlike.extraction.segments import TRIPLES
from training.classes import class_of
from training.corpus import graph_of_triples, unpack_package
from training.episodes import Example, Teacher
from training.generated import made_up_names

# Debian's emboss-data holds these in OBO: chemicals, gene functions, sequence features, pathways, and more.
_PACKAGE, _FOLDER = "emboss-data", "usr/share/EMBOSS/data/OBO"
REAL = ("chebi", "go", "so", "pathway", "eco", "software")
FOR_VALIDATION = "pathway"
_SMALLEST = 5
_KINDS = {
    "branch": 0.74,
    "with its top": 0.06,
    "chosen branch": 0.05,
    "chosen siblings": 0.04,
    "siblings": 0.02,
    "union": 0.025,
    "pruned": 0.025,
    "fact": 0.04,
}
# Without a reading's key, no more of a rival than this is sure to be among the candidates.
_LARGEST_CHOSEN = 1_500
_SHAPES = {"bushy": 0.5, "random": 0.15, "levels": 0.25, "even": 0.1}
_TERMS = (60, 200, 600, 2_000, 6_000, 20_000)
_PREFIXES = """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


def fetch(folder: Path) -> None:
    """Needs apt-get and dpkg-deb."""
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        unpack_package(_PACKAGE, Path(scratch))
        Path(scratch, _FOLDER).rename(folder)


class TermTeacher(Teacher):
    """In a hierarchy, the best-known terms are the general ones with short names."""

    def _fame(self, ids: Array) -> Array:
        graph, nodes = self._sources.graph, ids[:, 1].clip(0)
        assert graph is not None
        lengths = np.array(list(map(len, graph.names(nodes))))
        fame: Array = np.sqrt(1 + graph.subclasses.lengths(nodes)) * (20 / (lengths + 3)) ** 2
        return fame

    def _seeds(self, rival: Array | None) -> tuple[Entity, ...]:
        seeds, graph = super()._seeds(rival), self._sources.graph
        assert graph is not None
        if self._gold.name.startswith("with its top"):
            return (Entity(*self._ids[0].tolist()), *seeds[: self._chance.choice([0, 0, 2, 2])])
        if self._gold.name.startswith("chosen branch") and seeds:
            # Seeds from one corner, so that only the choice tells that all is meant.
            corner = graph.with_subclasses(graph.superclasses.row(max(seeds[0].node, 0), "node"))
            near = self._chance.permutation(self._ids[np.isin(self._ids[:, 1], corner)])[: len(seeds)]
            return tuple(Entity(*ids) for ids in near.tolist())
        return seeds

    def _observe(self, incidence: Incidence, choosing: bool) -> tuple[Belief, Array, Example]:
        return super()._observe(incidence, choosing or self._gold.name.startswith("chosen"))


def classes(
    sources: Sources, chance: np.random.Generator, largest: int, by_name: bool = False, usual: int = 20
) -> Iterator[GoldClass]:
    """The top is some way up from a random term, so that large branches are asked for more than tiny ones."""
    graph = sources.graph
    assert graph is not None
    terms = np.flatnonzero(graph.superclasses.lengths(np.arange(len(graph))))
    for term in chance.choice(terms, 2_000).tolist():
        wanted = np.exp(chance.normal(np.log(usual), 1.2))
        top, branch = term, np.array([term])
        while len(branch) <= wanted and len(parents := graph.superclasses.row(top, "node")):
            wider = graph.with_subclasses(parent := chance.choice(parents, 1))
            if len(wider) <= len(branch) or (len(wider) > largest and len(branch) > _SMALLEST):
                break
            top, branch = int(parent[0]), wider
        kind = chance.choice(list(_KINDS), p=list(_KINDS.values()))
        kind = "branch" if kind == "chosen branch" and len(branch) > _LARGEST_CHOSEN else kind
        members = _members(graph, kind, top, branch[branch != top], chance)
        # Nobody needs a tool to ask for all of a file.
        if _SMALLEST <= len(members) <= min(largest, 0.9 * len(terms)):
            names = graph.names(members) if by_name else graph.nodes.texts(members)
            yield class_of(f"{kind} {graph.nodes[top]}", names)


def _members(graph: KnowledgeGraph, kind: str, top: int, branch: Array, chance: np.random.Generator) -> Array:
    children = graph.subclasses.row(top, "node")
    arms = chance.permutation(children[graph.subclasses.lengths(children) > 0])
    if kind == "with its top":
        return np.append(top, branch)
    if kind.endswith("siblings"):
        return children
    if kind == "union" and len(arms) > 3:
        return graph.with_subclasses(arms[: chance.integers(2, 4)])
    if kind == "pruned" and len(arms) > 1:
        return np.setdiff1d(branch, graph.with_subclasses(arms[:1]))
    if kind == "fact":
        # Such as all that has the role "analgesic".
        _, steps, ends = graph.facts.take(branch, "step", "node")
        if len(stated := np.flatnonzero(steps % 2 == 0)):
            fact = chance.choice(stated, 1)
            return graph.follow(ends[fact], steps[fact] ^ 1)[1]
    return branch


def write_ontology(folder: Path, seed: int, size: int | None = None) -> None:
    """A thesaurus or an ontology, some with a page of partial lists. The same seed gives the same files."""
    if folder.exists():
        return
    chance = np.random.default_rng(seed)
    names = made_up_names(chance, size or _TERMS[seed % len(_TERMS)])
    if chance.random() < 0.15:
        names = [f"{names[0]} {number}" for number in range(len(names))]
    is_skos, roots = chance.random() < 0.55, chance.choice([1, 1, 4, 12])
    kind, under, label = (
        ("skos:Concept", "skos:broader", "skos:prefLabel")
        if is_skos
        else ("owl:Class", "rdfs:subClassOf", "rdfs:label")
    )
    several, related, inheriting = chance.choice([0, 0.05, 0.2]), chance.choice([0, 0.3]), chance.random()
    both_ways, in_scheme = chance.random(2) < 0.6 * is_skos
    parents, lines = _tree(len(names), roots, chance), [_PREFIXES]
    children: list[list[int]] = [[] for _ in names]
    heads = [name.split()[0].lower() for name in names]
    for term, parent in enumerate(parents):
        uppers = [parent] * (parent >= 0)
        if uppers and parents[parent] >= 0:
            # "Dry cough" is named after "cough". A second parent is mostly an uncle.
            if chance.random() < inheriting * 0.8 and heads[parent] != heads[term]:
                names[term], heads[term] = f"{names[term]} {heads[parent]}", heads[parent]
            if chance.random() < several:
                uppers.append(chance.choice(children[parents[parent]] if chance.random() < 0.6 else term))
        lines.append(
            f':t{term} a {kind}; {label} "{names[term]}"{"; skos:inScheme :all" * bool(in_scheme)} .'
        )
        for upper in uppers:
            lines.append(f":t{term} {under} :t{upper} .")
            if both_ways:
                lines.append(f":t{upper} skos:narrower :t{term} .")
            children[upper].append(term)
        if uppers and chance.random() < related:
            other = chance.choice(children[parent] if chance.random() < 0.3 else len(names))
            lines.append(f":t{term} {'skos:related' if is_skos else ':partOf'} :t{other} .")
    folder.mkdir(parents=True)
    (folder / "terms.ttl").write_text("\n".join(lines), encoding="utf-8")
    if chance.random() < 0.3 and sum(len(below) > 2 for below in children) > 2:
        (folder / "lists.html").write_text(_page(names, children, chance), encoding="utf-8")


def huge_hierarchy(chance: np.random.Generator) -> Sources:
    """Bare links, so that it is quick to build. Some terms have a second parent beside their first."""
    size = int(chance.integers(100_000, 600_000))
    parents = np.array(_tree(size, 1, chance, chance.choice(["levels", "levels", "random", "bushy"])))
    by_parent = np.argsort(parents, kind="stable")
    grand = parents[parents.clip(0)]
    twice = np.flatnonzero((grand >= 0) & (chance.random(size) < chance.choice([0, 0.1, 0.2])))
    first, beyond = (np.searchsorted(parents[by_parent], grand[twice], side) for side in ("left", "right"))
    lower = np.append(np.arange(1, size), twice)
    upper = np.append(parents[1:], by_parent[chance.integers(first, beyond)])
    subjects, objects = (pa.array([f"term_{term}" for term in terms.tolist()]) for terms in (lower, upper))
    columns = [subjects, pa.repeat("rdfs:subClassOf", len(lower)), objects, pa.nulls(len(lower), pa.string())]
    return Sources(graph=graph_of_triples([pa.record_batch(columns, schema=TRIPLES)]))


def _tree(size: int, roots: int, chance: np.random.Generator, shape: str | None = None) -> list[int]:
    """Each term's parent. In a bushy tree, as in real ones, a few terms have many children."""
    parents, shape = [-1] * roots, shape or chance.choice(list(_SHAPES), p=list(_SHAPES.values()))
    terms, draws = np.arange(roots, size), chance.random(size - roots)
    if shape == "even":
        return [*parents, *((terms - roots) // chance.choice([2, 3, 5, 10, 40])).tolist()]
    if shape == "random":
        return [*parents, *(terms * draws).astype(int).tolist()]
    if shape == "levels":
        # Some ten branches, in each of which a term hangs from any of the level before.
        arms, height = max(roots, int(chance.integers(3, 12))), chance.integers(4, 32)
        starts = np.unique(np.ceil(np.linspace(0, 1, height) ** chance.uniform(1, 4) * size / arms))
        starts = np.unique(np.append(starts, [1, size]))
        levels = np.searchsorted(starts, terms // arms, side="right") - 1
        above = chance.integers(starts[np.maximum(levels - 1, 0)], starts[np.maximum(levels, 1)])
        return [*parents, *np.where(levels > 0, above * arms + terms % arms, 0).tolist()]
    depth, recent = chance.uniform(0.15, 0.45), chance.choice([1, 1, 1, 0.3])
    for other in (terms * draws**recent).astype(int).tolist():
        parents.append(other if parents[other] < 0 or chance.random() < depth else parents[other])
    return parents


def _page(names: list[str], children: list[list[int]], chance: np.random.Generator) -> str:
    """Lists of some terms from the top two levels of a branch, as a text on the subject would have."""
    lists = []
    for top in chance.permutation([term for term, below in enumerate(children) if len(below) > 2])[:300]:
        terms = [*children[top], *(term for child in children[top] for term in children[child])]
        some = chance.permutation(terms)[: chance.integers(3, 15)]
        lists.append(f"<h2>{names[top]}</h2><ul>{''.join(f'<li>{names[term]}' for term in some)}</ul>")
    return "<!doctype html>" + "".join(lists)
