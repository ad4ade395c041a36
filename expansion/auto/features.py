"""What the two networks see: numbers about each set, and then about each candidate."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.incidence import Table
from suchlike.expansion.auto.name_shapes import SHAPES
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.selection import likelihood, softmax

Features = dict[str, Array | float]
_TINY = 1e-4
# In lists. The networks have seen no library much larger, and must not extrapolate.
_LARGE_LIBRARY = 10_000


class Verdicts(NamedTuple):
    """The first network's view of each set."""

    scores: Array
    """The log-odds, up to a constant, that it is the set meant."""
    precision: Array
    """The share of its members that are in the class."""
    recall: Array
    """The share of the class that it holds."""


class View:
    """A table, with the sums that both kinds of feature need."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.holds = table.holds.astype(np.float32)
        self.open = self.holds[:, table.decided :]
        self.hits = self.holds[:, : table.seed_count].sum(axis=1)
        self.rejections = self.holds[:, table.seed_count : table.decided].sum(axis=1)
        self.side = table.from_graph.astype(np.int64)
        self.seeds_known = np.maximum(table.known[:, : table.seed_count].sum(axis=1), 1)
        self.counted = ~table.traits.get("uncounted", np.zeros(len(self.side))).astype(bool)
        self.others = np.maximum(table.sizes - self.hits - self.rejections, 1)
        self.fit = likelihood(self.hits, table.sizes, self.rejections, table.seed_count).astype(np.float32)

    @cached_property
    def overlaps(self) -> Array:
        """Between sets: how many candidates both hold."""
        shared: Array = self.open @ self.open.T
        return shared

    @cached_property
    def likeness(self) -> Array:
        """Between sets: Jaccard's, leaving out the seeds and rejections, which they share by selection."""
        jaccard: Array = self.overlaps / np.maximum(self.others[:, None] + self.others - self.overlaps, 1)
        np.fill_diagonal(jaccard, 0)
        return jaccard

    @cached_property
    def crowd(self) -> Array:
        """How many sets say nearly the same as each. Together they get one voice."""
        crowd: Array = 1 + (self.likeness**4).sum(axis=1)
        return crowd

    @cached_property
    def exclusive(self) -> Array:
        """For each column: the share of its lists that are on the board."""
        here = (~self.table.from_graph).astype(np.float32) @ self.holds
        share: Array = np.minimum(here / np.maximum(np.expm1(self.table.fame[0]), 1), 1)
        return share

    def about_query(self) -> Features:
        table = self.table
        features: Features = {
            "seeds": np.log(min(table.seed_count, 60)),
            "one_seed": table.seed_count == 1,
            "library": np.log1p(min(table.list_count, _LARGE_LIBRARY)),
            "rejected": np.log1p(min(table.decided - table.seed_count, 30)),
        }
        for side, name in enumerate(("lists", "graph")):
            fits = self.fit[self.side == side]
            features[f"{name}_fit"] = float(fits.max(initial=0)) / min(table.seed_count, 3)
            features[f"{name}_full"] = np.log1p(
                np.count_nonzero(self.hits[self.side == side] == table.seed_count)
            )
        return features


def set_features(view: View) -> Features:
    table, side, hits, others = view.table, view.side, view.hits, view.others
    seeds, likeness = table.seed_count, view.likeness
    say = softmax(view.fit / 2 - np.log(view.crowd)).astype(np.float32)
    backing = view.overlaps @ say - say * view.overlaps.diagonal()
    mass = say @ view.overlaps.diagonal() - say * view.overlaps.diagonal()
    same_side = side[:, None] == side
    full: Array = hits >= 0.75 * hits.max()
    inside = view.overlaps / others[:, None]
    np.fill_diagonal(inside, 0)
    held = np.maximum(view.overlaps.diagonal(), 1)

    # Seeds drawn from the class are about as well known as its other members.
    fame = table.fame[:, table.decided :]
    means, squares = ((view.open @ values.T)[np.arange(len(side)), side] / held for values in (fame, fame**2))
    seed_fame = table.fame[:, :seeds]
    usual = (seed_fame.sum(axis=1) / view.seeds_known)[side]
    missed = ((1 - view.holds[:, :seeds]) * seed_fame[side]).sum(axis=1) / np.maximum(seeds - hits, 1)
    # A seed that fits nowhere is probably a mistake, and missing it costs less.
    belonging = say @ view.holds[:, :seeds]
    # The seeds' kind at its widest: what any set with most of them tends to hold.
    breadth = (full * view.counted / view.crowd).astype(np.float32)
    kind = np.sqrt(breadth @ view.open / max(breadth.sum(), _TINY)) * (breadth @ view.open > 1)
    features: Features = {
        "from_graph": table.from_graph,
        "fit": np.maximum(view.fit - view.fit.max(), -20),
        "hit_share": hits / seeds,
        "known_share": hits / view.seeds_known[side],
        "hit_gap": np.log1p(hits.max() - hits),
        "misses": np.log1p(seeds - hits),
        "no_hit": hits == 0,
        "one_hit": hits == 1,
        "belonging": view.holds[:, :seeds] @ belonging / max(belonging.sum(), _TINY),
        "size": np.log(others),
        "seed_density": np.log((hits + 0.1) / table.sizes),
        "rejections": np.log1p(view.rejections),
        "rejected_share": view.rejections / (view.rejections + hits + 0.5),
        "backing": backing / others / np.maximum(1 - say, 0.05),
        "coverage": backing / np.maximum(mass, _TINY),
        "crowd": np.log(view.crowd),
        "kin": np.log1p((likeness**2).sum(axis=1)),
        "twin": (likeness * same_side).max(axis=1),
        "twin_across": (likeness * ~same_side).max(axis=1),
        "within_another": (inside * (full & view.counted)).max(axis=1),
        "holds_another": (inside.T * (full & (others > 2))).max(axis=1),
        "holds_many": np.log1p((inside.T**4) @ (others > 2).astype(np.float32)),
        "on_board": held / others,
        "share_of_kind": view.open @ kind / max(kind.sum(), _TINY),
        "typical": view.open @ kind / held,
        "fame": means,
        "fame_spread": np.sqrt(np.maximum(squares - means**2, 0)),
        "fame_gap": means - usual,
        "missed_fame": missed,
        "exclusive": view.open @ view.exclusive[table.decided :] / held,
        "strange_names": view.open @ _strangeness(table).sum(axis=0)[table.decided :] / held,
        "joined": view.open @ table.known[:, table.decided :].min(axis=0).astype(np.float32) / held,
    }
    features |= {
        name: view.open @ values[table.decided :].astype(np.float32) / held
        for name, values in table.clues.items()
    }
    return features | table.traits | view.about_query()


def candidate_features(view: View, verdicts: Verdicts) -> Features:
    table, scores = view.table, verdicts.scores
    precision, recall = verdicts.precision * view.counted, verdicts.recall
    posterior, voice = softmax(scores), 1 / view.crowd
    in_graph, full = table.from_graph, view.hits >= 0.75 * view.hits.max()
    against = view.rejections / (view.rejections + view.hits + 0.5)
    shares = {
        "posterior": posterior,
        "sharp": softmax(2 * scores),
        "broad": softmax(scores / 2.5),
        "list_posterior": softmax(np.where(in_graph, -1e4, scores)) * ~in_graph,
        "graph_posterior": softmax(np.where(in_graph, scores, -1e4)) * in_graph,
        "complete_lists": recall**3 * voice * ~in_graph,
        "complete_sets": recall**3 * voice * in_graph * view.counted,
        "traits": recall**3 * voice * ~view.counted,
        "with_seeds": view.hits**2 * voice * view.counted,
        "pure": precision**3 * voice,
    }
    sums = {
        "list_support": precision**2 * voice * ~in_graph,
        "graph_support": precision**2 * voice * in_graph,
        "full_sets": full * view.counted,
        "sets": view.counted,
        "opposition": against * voice,
        "rejections_kind": (view.hits == 0) * np.sqrt(view.rejections) * voice,
    }
    weights = [values / max(values.sum(), 1e-9) for values in shares.values()] + list(sums.values())
    votes = np.array(weights, np.float32) @ view.holds
    # Like Adamic and Adar's index: how closely small sets tie a candidate to each of some seeds.
    through = view.holds[:, : min(table.seed_count, 8)].T * (view.counted * voice / np.sqrt(view.others + 3))
    ties = np.log(through.astype(np.float32) @ view.holds + 0.003)
    features: Features = {}
    for name, row in zip(shares, votes, strict=False):
        features[name], features[f"log_{name}"] = row, np.log(row + _TINY)
    features |= dict(zip(sums, np.log(votes[len(shares) :] + 0.02), strict=True))
    features |= {
        "best_precision": _greatest(table.holds, precision),
        "best_absent_recall": _greatest(~table.holds & table.known[view.side], recall * view.counted),
        "absent_traits": np.log1p((-np.log1p(-0.98 * recall) * voice * ~view.counted) @ (1 - view.holds)),
        "worst_company": _greatest(table.holds, against),
        "exclusive": view.exclusive,
        "ties": ties.mean(axis=0),
        "weakest_tie": ties.min(axis=0),
        "strongest_tie": ties.max(axis=0),
        "rank": np.log(_ranks(votes[2]) / max(float(posterior @ view.others), 1)),
    }
    seed_fame = table.fame[:, : table.seed_count].sum(axis=1) / view.seeds_known
    for side, name in enumerate(("lists", "graph")):
        features[f"in_{name}"] = table.known[side]
        features[f"{name}_fame"] = table.fame[side]
        features[f"{name}_fame_gap"] = (table.fame[side] - seed_fame[side]) * table.known[side]
    features |= _unmet_conditions(view, posterior)
    features |= dict(zip(SHAPES, _strangeness(table), strict=True)) | table.clues
    return (
        {name: np.asarray(values)[table.decided :] for name, values in features.items()}
        | {
            "graph_trust": float(posterior @ in_graph),
            "expected_precision": float(posterior @ precision),
            "expected_recall": float(posterior @ recall),
            "expected_size": float(posterior @ np.log(view.others)),
            "seed_exclusive": float(view.exclusive[: table.seed_count].mean()),
        }
        | view.about_query()
    )


def _unmet_conditions(view: View, posterior: Array) -> Features:
    """Minus the log-chance that no condition which a candidate fails is part of the class, for each kind.

    A condition is suspected as far as it is a coincidence that all seeds meet it while few of their set do.
    This covers the intersections that are too many to put on the board.
    """
    table = view.table
    if "conjuncts" not in table.traits:
        return {}
    simple = table.from_graph & (table.traits["conjuncts"] == 0)
    wide = (
        softmax(np.log(posterior + 1e-9) / 2 + np.log(view.others))
        * view.counted
        * (simple | ~table.from_graph)
    )
    members = (np.sqrt(wide * posterior) @ view.open) ** 2 * table.known[1, table.decided :]
    rows = np.flatnonzero(simple & (view.hits >= 0.75 * view.seeds_known[1]))
    rates = (view.open[rows] @ members / max(members.sum(), 1e-12)).clip(0.1, 1)
    odds = np.sqrt(np.exp(table.traits["salience"][rows])) * rates ** -np.minimum(view.hits[rows], 5) / 10
    odds *= (1 - rates) / view.crowd[rows] * np.where(view.hits[rows] < view.seeds_known[1], 0.1, 1)
    kinds = {kind: table.traits[kind][rows] for kind in ("types", "typed_ends", "open_ends", "near_anchors")}
    costs = (np.array(list(kinds.values())) * np.log1p(odds)).astype(np.float32) @ (1 - view.holds[rows])
    return {f"unmet_{kind}": np.log1p(3 * cost) for kind, cost in zip(kinds, costs, strict=True)}


def _strangeness(table: Table) -> Array:
    """How far each shape of each name lies from the seeds' usual one."""
    seeds = np.flatnonzero(table.known[0, : table.seed_count])
    if not len(seeds):
        return table.shapes * 0
    distance: Array = (
        np.abs(table.shapes - table.shapes[:, seeds].mean(axis=1, keepdims=True)) * table.known[0]
    )
    return distance


def _greatest(holds: Array, values: Array) -> Array:
    """For each column, the greatest of `values` (0 to 1) among the sets that hold it. Bytes make it quick."""
    greatest: Array = (holds.view(np.uint8) * (255 * values).astype(np.uint8)[:, None]).max(axis=0) / 255
    return greatest


def _ranks(votes: Array) -> Array:
    """Equal votes get one rank, the last of theirs."""
    rounded = -votes.round(5)
    return np.searchsorted(np.sort(rounded), rounded, side="right")
