"""Types, anchored paths and their intersections, as sets that might be the one meant."""

import numpy as np

from suchlike.expansion.auto.proposers import GivenIds, Proposals
from suchlike.expansion.auto.proposers.graph.chosen import find_chosen
from suchlike.expansion.auto.proposers.graph.closeness import Nearness, kinship
from suchlike.expansion.auto.proposers.graph.conditions import (
    ANY,
    END,
    IS_A,
    NO_STEP,
    condition_keys,
    is_listable,
    meeting,
)
from suchlike.expansion.auto.proposers.graph.search import (
    against,
    choose_filters,
    conditions_near,
    intersect,
    list_best,
    list_own_class,
    near_twins,
    proposers,
    rough_priors,
)
from suchlike.expansion.auto.proposers.graph.wording import Conjunct, condition_evidence, condition_labels
from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, numbered, pack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.selection import likelihood, softmax, strongest
from suchlike.expansion.graphs.set_keys import parse_key
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query

_CANDIDATES = 700
_LONG_REVIEW = 100
_NEARNESS_VOTE = 0.004
# Stands for the size of a set that is too large to count.
_UNCOUNTED = 50_000


class GraphSets:
    def __init__(self, graph: KnowledgeGraph, given: GivenIds, query: Query, guests: Array) -> None:
        """`guests` are nodes that get a column whether or not a set here holds them."""
        self._graph, self._given = graph, given
        asked = proposers(graph, given.members)
        self._nearness = Nearness(graph, asked)
        found, meant = find_chosen(
            graph, conditions_near(graph, asked), parse_key(query.reading), given.members
        )
        keys = condition_keys(graph, found.conditions)
        listed, breadths, owners, members = list_best(graph, found, keys, len(asked))
        if query.accepted >= _LONG_REVIEW:
            own, breadth, instances = list_own_class(graph, found, len(asked))
            if not np.isin(own, listed).all():
                owners = np.append(owners, np.full(len(instances), len(listed)))
                listed, members = np.append(listed, own), np.append(members, instances)
                breadths = np.append(breadths, breadth)
        if meant and meant.rows[0] not in listed:
            owners = np.append(owners, np.full(len(meant.listed), len(listed)))
            listed, members = np.append(listed, meant.rows[0]), np.append(members, meant.listed)
            breadths = np.append(breadths, 1)
        if meant:
            is_open = graph.has_name(meant.members) & ~query.decided.holds(graph.tiebreak(meant.members))
            guests = np.append(guests, meant.members[is_open])
        if query.decided:
            kept = ~query.decided.holds(graph.tiebreak(members)) | np.isin(members, given.ids)
            owners, members = owners[kept], members[kept]
        self.ids, holds = self._columns(len(listed), owners, members, query.top, guests)
        sizes = np.maximum(np.bincount(owners, minlength=len(listed)), 1)

        twins = near_twins(holds, pack(*found.conditions[listed, :END].T), given.member_count)
        either = holds[twins].any(axis=1)
        self._narrow_holds, holds = holds[twins[:, 0]], np.vstack([holds, either])
        overlaps = holds[twins].all(axis=1).sum(axis=1)
        sizes = np.append(sizes, sizes[twins].sum(axis=1) - overlaps)
        breadths = np.append(breadths, breadths[twins].max(axis=1))
        self._first_union, counted = len(listed), len(holds)
        self._other_ends = found.conditions[listed[twins[:, 1]], END]

        rows = np.concatenate([listed, listed[twins[:, 0]], choose_filters(found, keys, listed)])
        rows = np.append(rows, np.setdiff1d(meant.rows, rows)) if meant else rows
        chosen = found.where(rows)
        opposed = against(graph, given.rejected, keys[2 * found.hits > len(asked)])
        self._conditions, _, self._salience = map(np.concatenate, zip(chosen, opposed, strict=True))
        known = np.flatnonzero(self.ids != MISSING)
        passes = np.zeros((len(self._conditions) - counted, len(self.ids)), bool)
        passes[:, known] = meeting(graph, self._conditions[counted:], self.ids[known])
        sizes = np.append(sizes, np.full(len(passes), _UNCOUNTED))
        priors = rough_priors(self._conditions, self._salience)
        self._parts, holds, sizes, synonyms = intersect(
            np.vstack([holds, passes]), sizes, priors, counted, given
        )
        if meant:
            # It may have been passed over, or taken for a synonym.
            parts = np.full(self._parts.shape[1], MISSING)
            parts[: len(meant.rows)] = (rows == meant.rows[:, None]).argmax(axis=1)
            held = np.isin(self.ids, meant.members)
            kept = (holds != held).any(axis=1)
            self._parts, holds = np.vstack([parts, self._parts[kept]]), np.vstack([held, holds[kept]])
            sizes = np.append(np.count_nonzero(held), sizes[kept])
            synonyms = np.append(synonyms[~kept].max(initial=1), synonyms[kept])
        self._proposals = self._propose(
            holds, sizes, synonyms, np.append(breadths, np.ones(len(passes))), counted
        )

    def proposals(self) -> Proposals:
        return self._proposals

    def _columns(
        self, count: int, owners: Array, members: Array, top: int, guests: Array
    ) -> tuple[Array, Array]:
        graph, given = self._graph, self._given
        nodes, places = numbered(members)
        sizes = np.bincount(owners, minlength=count)
        hits, rejections = (
            np.bincount(owners[np.isin(nodes, ids)[places]], minlength=count)
            for ids in (given.members, given.rejected)
        )
        fit = likelihood(hits, sizes, rejections, len(given.members))
        votes = np.bincount(places, softmax(fit / 3)[owners], len(nodes))
        votes = votes + _NEARNESS_VOTE * self._nearness.of(nodes).sum(axis=0)
        open_to = np.flatnonzero(graph.has_name(nodes) & ~np.isin(nodes, given.ids))
        room = max(_CANDIDATES, top) + (int(sizes[fit.argmax()]) if count else 0)
        candidates = nodes[open_to[strongest(votes[open_to], graph.tiebreak(nodes[open_to]), room)]]
        guests = distinct(guests[~np.isin(guests, np.concatenate([given.ids, candidates]))])
        ids = np.concatenate([given.ids, candidates, guests[np.argsort(graph.tiebreak(guests))]])
        column = np.full(len(nodes) + 1, len(ids))
        found = np.searchsorted(nodes, ids)
        present = np.flatnonzero(np.append(nodes, [MISSING - 1])[found] == ids)
        column[found[present]] = present
        holds = np.zeros((count, len(ids) + 1), bool)
        holds[owners, column[places]] = True
        holds[:, present] = holds[:, column[found[present]]]
        return ids, holds[:, :-1]

    def _propose(
        self, holds: Array, sizes: Array, synonyms: Array, breadths: Array, listed: int
    ) -> Proposals:
        graph, parts = self._graph, self._parts
        used = parts != MISSING
        firsts, seconds, ends = self._conditions.T
        anchored = is_listable(self._conditions) & (firsts != IS_A)
        anchor_fame = np.log1p(graph.facts.lengths(np.where(anchored, ends, 0))) * anchored
        # People name a kind by a class with many kinds right under it: "writer", not "communicator".
        typed = (firsts == IS_A) | (seconds == IS_A)
        subkinds = np.log1p(graph.subclasses.lengths(np.where(typed, ends, 0))) * typed
        numbers = np.arange(len(firsts))
        kinds = {
            "unions": (numbers >= self._first_union) & (numbers < listed),
            "types": firsts == IS_A,
            "near_anchors": anchored & (seconds == NO_STEP),
            "far_anchors": anchored & (seconds != NO_STEP),
            "returning": anchored & (seconds == firsts ^ 1),
            "open_ends": ends == ANY,
            "far_open_ends": (ends == ANY) & (seconds != NO_STEP),
            "typed_ends": seconds == IS_A,
            "seed_anchors": anchored & np.isin(ends, self._given.members),
        }
        base = parts[:, 0]
        base_sizes = np.zeros(len(firsts))
        base_sizes[base[~used[:, 1]]] = sizes[~used[:, 1]]
        traits = {name: (kind[parts] & used).sum(axis=1) for name, kind in kinds.items()} | {
            "conjuncts": used.sum(axis=1) - 1,
            "narrowing": np.log(np.maximum(base_sizes[base], sizes) / sizes),
            "synonyms": np.log(synonyms),
            "breadth": np.log(breadths[base]),
            "salience": np.log(self._salience[base]),
            "extra_salience": (np.log(self._salience[parts]) * used)[:, 1:].sum(axis=1),
            "typed_extra": (kinds["types"][parts] & used)[:, 1:].any(axis=1),
            "subkinds": (subkinds[parts] * used).max(axis=1),
            "anchor_fame": anchor_fame[base],
        }
        own_keys = condition_keys(graph, self._conditions)
        own_keys[kinds["unions"]] += graph.tiebreak(self._other_ends)
        keys = (own_keys[parts] * used).sum(axis=1, dtype=np.uint64)
        fame = np.log1p(graph.facts.lengths(np.maximum(self.ids, 0))) * (self.ids != MISSING)

        known = np.flatnonzero(self.ids != MISSING)
        closeness = np.zeros((3, len(self.ids)))
        closeness[:2, known] = self._nearness.of(self.ids[known])
        closeness[2, known] = kinship(
            graph, self.ids[known], np.flatnonzero(known < self._given.member_count)
        )
        clues = dict(zip(("near", "less_near", "kinship"), closeness, strict=True))

        def labels(row: int) -> list[tuple[str, float]]:
            return condition_labels(graph, self._conjuncts(row))

        def evidence(row: int, column: int, share: float) -> Evidence:
            seeds = self.ids[np.flatnonzero(holds[row, : self._given.member_count])]
            return condition_evidence(
                graph, self._conjuncts(row, column), self.ids[column], seeds, int(sizes[row]), share
            )

        return Proposals(
            "graph", self.ids, holds, sizes, base < listed, keys, traits, fame, clues, labels, evidence
        )

    def _conjuncts(self, row: int, column: int | None = None) -> list[Conjunct]:
        """Of a union's two ends, the one that the column's entity reaches comes first."""
        conjuncts = []
        for part in self._parts[row][self._parts[row] != MISSING].tolist():
            first, second, *ends = self._conditions[part].tolist()
            if 0 <= (union := part - self._first_union) < len(self._other_ends):
                by_first_end = column is None or self._narrow_holds[union, column]
                ends.insert(int(by_first_end), int(self._other_ends[union]))
            conjuncts.append(Conjunct(first, second, ends))
        return conjuncts
