"""Branches of a hierarchy as sets: everything under "respiratory symptom", at any depth."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from suchlike.expansion.auto.proposers import EntityColumns, Proposals
from suchlike.expansion.auto.proposers.implied import ImpliedClass, implied_classes
from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.hierarchy import Ancestry, Branches, chain, chain_evidence, is_term
from suchlike.expansion.graphs.id_sets import among, distinct
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.selection import lookup, strongest
from suchlike.expansion.graphs.set_keys import parse_key
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query, Sources

# Branches are proposed by this many of the decided names of each kind, and judged by all of them.
_PROPOSING = 100
# How many tops of each kind are walked. With a chosen reading's, they must not pass the 64 of `Branches`.
_COMMON, _ABOVE, _HIGHER, _PARTIAL, _ARMS, _OPPOSED = 6, 8, 4, 16, 6, 12
_MOST_OF_THE_MEMBERS = 0.6
_LARGEST_BRANCH = 1_000_000
# A rival is given up when it is larger than this, and than this many times the lowest common branch.
_LARGEST_RIVAL, _RIVAL_GROWTH = 20_000, 2
# Arms that make up more of their branch than this are that branch.
_LARGEST_UNION = 0.8
_OTHER_CANDIDATES = 1_500


class Cutting(NamedTuple):
    """A set cut from the hierarchy. A top is no member of it, unless the user gave it as one."""

    kind: Literal["branch", "siblings", "union", "pruned", "implied"]
    tops: tuple[int, ...]
    without: tuple[int, ...] = ()
    """The tops of branches that are cut out."""
    implied: ImpliedClass | None = None
    """For that kind. Its top is the term that the relation leads to."""

    def key(self, graph: KnowledgeGraph) -> int:
        """A whole branch has the key of its top."""
        if self.implied:
            return self.implied.key
        hashes: list[int] = graph.tiebreak(np.array([*self.tops, *self.without])).tolist()
        return (sum(hashes) + (self.kind != "branch") * len(self.kind)) % (1 << 64)


def propose_branches(sources: Sources, query: Query, columns: EntityColumns) -> "BranchSets | None":
    graph = sources.graph
    if graph is None or not is_term(graph, columns.decided("graph").members).any():
        return None
    sets = BranchSets(graph, query, columns)
    return sets if sets.cuttings else None


class BranchSets:
    def __init__(self, graph: KnowledgeGraph, query: Query, columns: EntityColumns) -> None:
        self._graph, self._columns, self._given = graph, columns, columns.decided("graph")
        self._members = self._sample(self._given.members)
        self._ancestry, self._branches = Ancestry(graph, self._members), Branches(graph)
        self._common = self._ancestry.lowest_common(_COMMON)
        self.cuttings = self._cut(query.reading)

        nodes = self._branches.nodes
        lowest = nodes[self._branches.bits_of(nodes) & self._branches.bit(self._common[:1]) > 0]
        if implied := implied_classes(graph, self._members, lowest, parse_key(query.reading)):
            self.cuttings += [Cutting("implied", (one.filler,), implied=one) for one in implied]
            nodes = distinct(np.concatenate([nodes, *(one.terms for one in implied)]))
        nodes = nodes[graph.has_name(nodes) & ~among(nodes, np.sort(self._given.ids))]
        nodes = nodes[~query.decided.holds(graph.tiebreak(nodes))] if query.decided else nodes
        holds, decided = self._holds(nodes), self._holds(self._given.ids)
        kept = np.flatnonzero(holds.any(axis=1))
        self.cuttings = [self.cuttings[row] for row in kept]
        self._sizes = (np.count_nonzero(holds, axis=1) + decided.sum(axis=1))[kept]
        if self.cuttings:
            columns.extend("graph", nodes[self._candidates(nodes, holds[kept], decided[kept], query)])

    def _sample(self, nodes: Array) -> Array:
        terms = distinct(nodes[is_term(self._graph, nodes)])
        sample: Array = terms[np.argsort(self._graph.tiebreak(terms))[:_PROPOSING]]
        return sample

    def _cut(self, reading: str | None) -> list[Cutting]:
        graph, ancestry, branches, common = self._graph, self._ancestry, self._branches, self._common
        holds_most = ancestry.is_lowest & (ancestry.hits >= _MOST_OF_THE_MEMBERS * ancestry.hits.max())
        above = ancestry.above(holds_most) & ~ancestry.is_lowest
        higher = ancestry.above(above) & ~above & ~ancestry.is_lowest
        partial = ancestry.best(ancestry.is_lowest & ~np.isin(ancestry.tops, common), _PARTIAL)
        arms = ancestry.best(ancestry.below(ancestry.tops == common[0]), _ARMS + 1)
        arms = arms if 1 < len(arms) <= _ARMS else arms[:0]
        opposed, widest_opposed = self._opposed()
        wider = ancestry.best(above, _ABOVE), ancestry.best(higher, _HIGHER)
        tops = np.concatenate([common, *wider, partial, arms, opposed])

        # A reading that was chosen stays on offer, however the answers have moved the members since.
        chosen = ancestry.tops[graph.tiebreak(ancestry.tops) == parse_key(reading)]
        branches.add(np.append(common[:1], chosen), _LARGEST_BRANCH)
        lowest_size = int(branches.sizes[0] * branches.is_whole[0])
        branches.add(tops, max(_LARGEST_RIVAL, min(_RIVAL_GROWTH * lowest_size, _LARGEST_BRANCH)))
        whole = branches.tops[branches.is_whole]

        cuttings = [Cutting("branch", (top,)) for top in whole.tolist()]
        parents, children = np.unique(graph.superclasses.take(self._members, "node")[1], return_counts=True)
        parents = parents[(children >= _MOST_OF_THE_MEMBERS * len(self._members)) | (parents == common[0])]
        deep = whole[branches.heights[branches.is_whole] > 2]
        cuttings += [Cutting("siblings", (top,)) for top in deep[np.isin(deep, parents)].tolist()]
        in_arms = branches.sizes[np.isin(branches.tops, arms)].sum()
        if len(arms) and np.isin(arms, whole).all() and in_arms < _LARGEST_UNION * lowest_size:
            cuttings.append(Cutting("union", tuple(arms.tolist())))
        inside = widest_opposed[branches.bits_of(widest_opposed) & branches.bit(common[:1]) > 0]
        if len(inside) and common[0] in whole:
            cuttings.append(Cutting("pruned", (int(common[0]),), tuple(inside.tolist())))
        return cuttings

    def _opposed(self) -> tuple[Array, Array]:
        """The tops of branches that hold rejected names and no member; then the widest of them."""
        against = Ancestry(self._graph, self._sample(self._given.rejected))
        is_shared = np.isin(against.tops, self._ancestry.tops)
        widest = against.best(against.below(is_shared) & ~is_shared, _OPPOSED // 2)
        return np.append(widest, against.best(against.is_lowest & ~is_shared, _OPPOSED // 2)), widest

    def _holds(self, nodes: Array) -> Array:
        """A row per cutting. `nodes` may hold `MISSING`."""
        branches = self._branches
        bits = branches.bits_of(nodes) * (nodes != MISSING)
        is_member = among(nodes, np.sort(self._given.members))
        tops = np.flatnonzero(among(nodes, np.sort(branches.tops)) & ~is_member)
        holds = np.zeros((len(self.cuttings), len(nodes)), bool)
        for row, (kind, own_tops, without, implied) in zip(holds, self.cuttings, strict=True):
            if implied:
                row[:] = among(nodes, implied.terms)
                continue
            if kind == "siblings":
                row[:] = np.isin(nodes, self._graph.subclasses.row(own_tops[0], "node"))
                continue
            row[:] = bits & branches.bit(own_tops) > 0
            if kind == "union":
                row |= is_member & (bits & branches.bit(self._common[:1]) > 0)
            else:
                row[tops[nodes[tops] == own_tops[0]]] = False
            if without:
                row &= bits & branches.bit(without) == 0
        return holds

    def _candidates(self, nodes: Array, holds: Array, decided: Array, query: Query) -> Array:
        """All of the lowest common branch and of a chosen reading, then the likeliest others."""
        members = self._given.member_count
        hits, rejections = decided[:, :members].sum(axis=1), decided[:, members:].sum(axis=1)
        is_branch = np.array([cutting.kind in ("branch", "implied") for cutting in self.cuttings])
        fit = np.log(len(self._graph) / self._sizes) * hits / max(hits.max() / 3, 1) - rejections
        whole = np.append(
            np.lexsort((self._sizes, -hits, ~is_branch))[0],
            np.flatnonzero(self._keys() == parse_key(query.reading)),
        )
        is_needed = holds[whole].any(axis=0)
        others = np.flatnonzero(holds.any(axis=0) & ~is_needed)
        votes = np.zeros(len(others))
        for row, say in zip(holds, np.exp((fit - fit.max()) / 3), strict=True):
            votes += say * row[others]
        best = strongest(votes, self._graph.tiebreak(nodes[others]), max(_OTHER_CANDIDATES, query.top))
        needed = np.flatnonzero(is_needed)
        return np.append(needed[np.argsort(self._graph.tiebreak(nodes[needed]))], others[best])

    def _keys(self) -> Array:
        return np.array([cutting.key(self._graph) for cutting in self.cuttings], np.uint64)

    def proposals(self) -> Proposals:
        graph, ids = self._graph, self._columns.ids["graph"]
        holds, known, nodes = self._holds(ids), ids != MISSING, np.maximum(ids, 0)
        children = graph.subclasses.lengths(nodes) * known
        clues = {"is_term": is_term(graph, nodes) & known, "children": np.log1p(children)}

        def evidence(row: int, column: int, share: float) -> Evidence:
            seeds = ids[np.flatnonzero(holds[row, : self._given.member_count])]
            return self._evidence(row, int(ids[column]), seeds, share)

        return Proposals(
            "graph",
            ids,
            holds,
            self._sizes,
            np.ones(len(holds), bool),
            self._keys(),
            self._traits(holds, children > 0),
            np.log1p(graph.facts.lengths(nodes)) * known,
            clues,
            lambda row: [(self._label(row), 1.0)],
            evidence,
            self._rivals,
        )

    def _traits(self, holds: Array, has_children: Array) -> dict[str, Array | float]:
        graph, ancestry, members = self._graph, self._ancestry, self._given.member_count
        kinds = np.array([cutting.kind for cutting in self.cuttings])
        tops = np.array([cutting.tops[0] for cutting in self.cuttings])
        hits, is_one = holds[:, :members].sum(axis=1), kinds != "union"
        sharpness = np.log(len(graph) / self._sizes)
        fit = sharpness * hits / max(members / 3, 1)
        fullest = self._sizes[hits == hits.max()].min()
        inner = np.count_nonzero(holds & has_children, axis=1) / np.maximum(holds.sum(axis=1), 1)
        is_lowest, is_common = lookup(ancestry.tops, ancestry.is_lowest, tops), np.isin(tops, self._common)
        distances, arms = lookup(ancestry.tops, ancestry.distances, tops), graph.subclasses.lengths(tops)
        heights = self._branches.heights[(tops[:, None] == self._branches.tops).argmax(axis=1)]
        is_stated = kinds != "implied"
        # The network knows only branches, so an implied class is told of as one.
        for row, cutting in enumerate(self.cuttings):
            if implied := cutting.implied:
                is_lowest[row] = is_common[row] = implied.is_lowest
                distances[row] = implied.distance
                heights[row] = 1 + np.ceil(implied.distance) + (inner[row] > 0)
                arms[row] += graph.facts.fan_sizes(tops[row : row + 1], implied.step ^ 1)[0]
        return {
            "siblings": kinds == "siblings",
            "union": np.log([len(cutting.tops) for cutting in self.cuttings]),
            "pruned": kinds == "pruned",
            "lowest": is_lowest & is_one,
            "lowest_common": is_common & is_one,
            "growth": np.log(self._sizes / fullest),
            "sharpness": sharpness,
            "sharp_fit": np.log1p(fit.max() - fit),
            "distance": np.log1p(distances) * is_one,
            "height": np.log(heights),
            "arms": np.log(arms) * is_one,
            "root": (graph.superclasses.lengths(tops) == 0) & is_stated,
            "given_top": np.isin(tops, self._given.members) & is_stated,
            "inner": inner,
            "inner_members": (holds & has_children)[:, :members].sum(axis=1) / np.maximum(hits, 1),
        }

    def _label(self, row: int) -> str:
        kind, tops, without, implied = self.cuttings[row]
        if implied:
            return implied.label(self._graph)
        name, cut_out = (" or ".join(map(self._graph.class_name, some)) for some in (tops, without))
        return {"siblings": f"directly under {name}", "pruned": f"{name}, without {cut_out}"}.get(kind, name)

    def _evidence(self, row: int, node: int, seeds: Array, share: float) -> Evidence:
        graph, tops = self._graph, list(self.cuttings[row].tops)
        if implied := self.cuttings[row].implied:
            return implied.evidence(graph, node, seeds, int(self._sizes[row]), share)
        way = chain(graph, node, tops)
        if len(way) < 2:
            # One of a union's tops is there for standing beside the others.
            way = chain(graph, node, self._common[:1].tolist())
        evidence = chain_evidence(graph, way, seeds, int(self._sizes[row]), share)
        return replace(evidence, heading=self._label(row))

    def _rivals(self, row: int) -> list[int]:
        """The smallest branch above this set, and the other way to read its top."""
        kind, (top, *_), _, implied = self.cuttings[row]
        if implied:
            return []
        parents = self._graph.superclasses.row(top, "node").tolist()
        by_size = {self.cuttings[other]: other for other in np.argsort(self._sizes, kind="stable").tolist()}
        above = [other for one, other in by_size.items() if one.kind == "branch" and one.tops[0] in parents]
        beside = by_size.get(Cutting("siblings" if kind == "branch" else "branch", (top,)))
        return above[:1] + ([] if beside is None or kind == "union" else [beside])
