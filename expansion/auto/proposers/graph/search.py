"""Chooses the conditions that bear on a query, reading a bounded number of facts."""

import numpy as np

from suchlike.expansion.auto.proposers import GivenIds
from suchlike.expansion.auto.proposers.graph.conditions import (
    ANY,
    END,
    FIRST,
    IS_A,
    NO_STEP,
    SECOND,
    Extents,
    Shared,
    condition_keys,
    conditions_of,
    is_listable,
)
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.hierarchy import is_term
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.selection import likelihood, strongest, within_budget
from suchlike.expansion.graphs.vocabulary import MISSING

# Sets are proposed by this many of the seeds, and judged by all of them.
_PROPOSING_SEEDS = 6
_PRICED_SETS = 240
_LISTED_SETS = 68
_SHARED_SETS = 44
_NEIGHBOUR_SETS = 10
_FILTERS = 28
_REJECTION_FILTERS = 10
_FACT_BUDGET = 32_000
_LARGEST_SET = 200_000
_MOST_SEEDS = 0.8
_REMEMBERED_CLASSES = 8
# For each round: how many sets are narrowed, and how many of the results are kept.
_ROUNDS = ((16, 30), (8, 12))
_LEAST_NARROWING = 0.9
_BEST_PER_BASE = 5
_UNIONS = 5
_LEAST_OVERLAP = 0.2


def proposers(graph: KnowledgeGraph, nodes: Array) -> Array:
    nodes = distinct(nodes)
    sample: Array = nodes[np.argsort(graph.tiebreak(nodes))[:_PROPOSING_SEEDS]]
    return sample


def conditions_near(graph: KnowledgeGraph, seeds: Array) -> Shared:
    """What the seeds share, what each plainly is, and being a neighbour of one."""
    found = conditions_of(graph, seeds)
    plain = is_listable(found.conditions) & (found.conditions[:, SECOND] == NO_STEP)
    found = found.where((found.hits >= min(2, len(seeds))) | plain)
    owners, steps, _ = graph.facts.fans(seeds)
    neighbours = np.column_stack((steps ^ 1, np.full(len(steps), NO_STEP), seeds[owners]))
    parts = zip(found, (neighbours, np.zeros(len(steps)), 1 / np.bincount(owners)[owners]), strict=True)
    return _beyond_the_hierarchy(graph, Shared(*map(np.concatenate, parts)), seeds)


def _beyond_the_hierarchy(graph: KnowledgeGraph, found: Shared, nodes: Array) -> Shared:
    """Where a term stands is told by branches. That it is a class or concept only counts in a flat list."""
    firsts, seconds, ends = found.conditions.T
    is_empty = np.isin(ends, graph.metaclasses) & ((seconds == IS_A) | is_term(graph, nodes).any())
    return found.where(~is_empty & ~np.isin(firsts >> 1, graph.hierarchy_relations))


def list_best(
    graph: KnowledgeGraph, found: Shared, keys: Array, seed_count: int
) -> tuple[Array, Array, Array, Array]:
    """The likeliest conditions that the budget allows, their breadths, and the pairs of one and a member."""
    rows = np.flatnonzero(is_listable(found.conditions))
    _, seconds, ends = found.conditions[rows].T
    far = seconds != NO_STEP
    spread = np.zeros(len(rows))
    spread[far] = graph.facts.fan_sizes(ends[far], seconds[far] ^ 1)
    priors = rough_priors(found.conditions, found.salience)
    fit = likelihood(found.hits[rows], 8 * spread, 0, seed_count) + priors[rows]
    # Pricing a condition of one step costs one lookup, so those are all priced.
    rows = np.append(rows[~far], rows[far][strongest(fit[far], keys[rows[far]], _PRICED_SETS)])
    extents, hits = Extents(graph, found.conditions[rows], _FACT_BUDGET // 2), found.hits[rows]
    fit = likelihood(hits, extents.costs, 0, seed_count) + priors[rows]
    useful = (extents.costs > hits) & (extents.costs <= _LARGEST_SET)
    shared = np.flatnonzero(useful & (hits >= min(2, seed_count)))
    best = shared[strongest(fit[shared], keys[rows[shared]], _SHARED_SETS)]
    # Where facts are missing, the last clues are a seed's neighbours, and what it has alone.
    for group, room in ((hits == 0, _NEIGHBOUR_SETS), ((hits == 1) & (seed_count > 1), _LISTED_SETS)):
        rest = np.flatnonzero(useful & group)
        merit = fit[rest] - np.log(extents.costs[rest]) * (hits[rest] == 0)
        best = np.append(best, rest[strongest(merit, keys[rows[rest]], min(room, _LISTED_SETS - len(best)))])
    best = best[within_budget(extents.costs[best], _FACT_BUDGET)]
    return rows[best], extents.breadths[best], *extents.members(best)


def list_own_class(graph: KnowledgeGraph, found: Shared, seed_count: int) -> tuple[Array, Array, Array]:
    """The row of the class that fits the seeds best, even beyond the budget; its breadth; and its members.

    A long review uses up the small sets, and then a class that only narrows them has no name to offer.
    """
    rows = np.flatnonzero((found.conditions[:, FIRST] == IS_A) & (found.hits >= _MOST_SEEDS * seed_count))
    classes, hits = (tuple(column[rows].tolist()) for column in (found.conditions[:, END], found.hits))
    best, breadth, members = _best_class(graph, classes, hits, seed_count)
    return rows[best], breadth, members


@remembered(_REMEMBERED_CLASSES)
def _best_class(
    graph: KnowledgeGraph, classes: tuple[int, ...], hits: tuple[int, ...], seed_count: int
) -> tuple[Array, Array, Array]:
    ends = np.array(classes, np.int64)
    extents = Extents(graph, np.column_stack(np.broadcast_arrays(IS_A, NO_STEP, ends)), _LARGEST_SET)
    best = strongest(likelihood(np.array(hits), extents.costs, 0, seed_count), graph.tiebreak(ends), 1)
    best = best[extents.costs[best] <= _LARGEST_SET]
    return best, extents.breadths[best], extents.members(best)[1]


def rough_priors(conditions: Array, salience: Array) -> Array:
    """A rough logarithm of how likely people are to mean each, to choose which to look at."""
    firsts, seconds, _ = conditions.T
    priors: Array = (
        0.4 * np.log(salience) + (firsts == IS_A) + 0.5 * (seconds == IS_A) - (seconds == firsts ^ 1)
    )
    return priors


def choose_filters(found: Shared, keys: Array, listed: Array) -> Array:
    """Of the conditions that are not listed, those that most seeds meet."""
    merit = 10 * found.hits + rough_priors(found.conditions, found.salience)
    rest = np.setdiff1d(np.flatnonzero(2 * found.hits > found.hits.max(initial=0)), listed)
    chosen: Array = rest[strongest(merit[rest], keys[rest], _FILTERS)]
    return chosen


def against(graph: KnowledgeGraph, rejected: Array, shared_keys: Array) -> Shared:
    """What the rejections plainly are, and the seeds are not."""
    if not len(rejected):
        return Shared(np.empty((0, 3), np.int64), np.empty(0), np.empty(0))
    found = conditions_of(graph, proposers(graph, rejected))
    found = _beyond_the_hierarchy(graph, found.where(found.conditions[:, SECOND] == NO_STEP), rejected)
    keys = condition_keys(graph, found.conditions)
    merit = found.hits + 0.6 * (found.conditions[:, FIRST] == IS_A) + 0.3 * (found.conditions[:, END] == ANY)
    new = np.flatnonzero(~np.isin(keys, shared_keys))
    return found.where(new[strongest(merit[new], keys[new], _REJECTION_FILTERS)])


def near_twins(holds: Array, paths: Array, seed_count: int) -> Array:
    """Pairs of rows to try as one set: on one path, overlapping, and each with seeds.

    Graphs often have two nodes where people see one thing, as with "Emmy Award" and "Primetime Emmy Award".
    """
    rows = np.flatnonzero(2 * holds[:, :seed_count].sum(axis=1) >= min(seed_count, 4))
    sets = holds[rows].astype(np.float32)
    shared, seeds = sets @ sets.T, sets[:, :seed_count] @ sets[:, :seed_count].T
    sizes = np.diagonal(shared)
    either, hits = sizes[:, None] + sizes - shared, np.diagonal(seeds)[:, None] + np.diagonal(seeds) - seeds
    alike = (shared > _LEAST_OVERLAP * either) & (either > 1.05 * np.maximum(sizes[:, None], sizes))
    one, other = np.nonzero(np.triu(alike & (paths[rows, None] == paths[rows]), 1))
    merit = (
        likelihood(hits[one, other], either[one, other], 0, seed_count)
        + 2 * np.log(shared / either + 1e-9)[one, other]
    )
    best = np.argsort(-merit, kind="stable")[:_UNIONS]
    return np.column_stack((rows[one[best]], rows[other[best]]))


def intersect(
    holds: Array, sizes: Array, priors: Array, listed: int, given: GivenIds
) -> tuple[Array, Array, Array, Array]:
    """The distinct sets among these and their likeliest intersections. Only the first `listed` can be a base.

    For each: the rows that it is made of (padded with `MISSING`), its columns, its size, and how many of the
    original sets were the same.
    """
    seen: dict[bytes, int] = {}
    rows, synonyms = _new_rows(holds, seen)
    parts = np.full((len(rows), 1 + len(_ROUNDS)), MISSING)
    parts[:, 0] = rows
    holds, sizes = holds[rows], sizes[rows]
    simple, counts, bases = holds.astype(np.float32), holds.sum(axis=1), np.flatnonzero(rows < listed)
    seeds, decided = given.member_count, len(given.ids)

    for depth, (tried, kept) in enumerate(_ROUNDS, 1):
        # A rejection counts against an intersection, but is the very reason to narrow its base.
        set_priors = (priors[parts] * (parts != MISSING)).sum(axis=1)
        fit = set_priors[bases] + likelihood(
            holds[bases, :seeds].sum(axis=1), np.sqrt(sizes[bases]), 0, seeds
        )
        bases = bases[strongest(fit, bases, tried)]
        left = holds[bases].astype(np.float32)
        hits, rejections, others = (
            left[:, columns] @ simple[:, columns].T
            for columns in (slice(seeds), slice(seeds, decided), slice(decided, None))
        )
        shared, in_base = hits + rejections + others, left.sum(axis=1, keepdims=True)
        estimates = shared * sizes[bases, None] / np.maximum(in_base, 1)
        fit = likelihood(hits, estimates, rejections, seeds) + priors[rows] + set_priors[bases, None]
        narrows = (shared <= _LEAST_NARROWING * np.minimum(in_base, counts)) | (
            (rejections < left[:, seeds:decided].sum(axis=1, keepdims=True)) & (shared < counts)
        )
        fit[~narrows | (others == 0) | (hits < 0.75 * left[:, :seeds].sum(axis=1, keepdims=True))] = -np.inf
        # The tightest intersection is often a coincidence, so each base keeps several.
        other = np.argsort(-fit, axis=1, kind="stable")[:, :_BEST_PER_BASE].ravel()
        base = np.repeat(np.arange(len(bases)), min(_BEST_PER_BASE, len(rows)))
        best = np.argsort(-fit[base, other], kind="stable")
        best = best[np.isfinite(fit[base[best], other[best]])]
        both = holds[bases[base[best]]] & holds[other[best]]
        new = _new_rows(both, seen)[0][:kept]
        base, other = base[best[new]], other[best[new]]
        made = parts[bases[base]]
        made[:, depth] = rows[other]
        bases = np.arange(len(new)) + len(parts)
        parts, holds = np.vstack([parts, made]), np.vstack([holds, both[new]])
        sizes = np.concatenate([sizes, estimates[base, other].round()])
    return parts, holds, sizes, np.append(synonyms, np.ones(len(parts) - len(rows)))


def _new_rows(holds: Array, seen: dict[bytes, int]) -> tuple[Array, Array]:
    """The rows that differ from all before them, and how often each occurs."""
    new = {}
    for row, bits in enumerate(map(bytes, np.packbits(holds, axis=1))):
        if bits not in seen:
            new[bits] = row
        seen[bits] = seen.get(bits, 0) + 1
    return np.array(list(new.values()), np.int64), np.array([seen[bits] for bits in new])
