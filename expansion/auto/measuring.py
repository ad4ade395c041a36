"""Works out the features that `features` declares, from an incidence matrix."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.crowds import Crowds, find_crowds
from suchlike.expansion.auto.features import (
    CLUE_NAMES,
    OF_A_CANDIDATE,
    OF_A_SET,
    QUERY_NAMES,
    Features,
    as_rows,
)
from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.auto.spelling import SpeltNames
from suchlike.expansion.evidence import SOURCES
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.selection import softmax

_TINY = 1e-4
# The network has seen no more of these, and must not extrapolate.
_MOST_SEEDS, _MOST_ANSWERS = 60, 200
_LOWEST_FIT = -20
# A set with this share of the most seeds that any holds counts as holding them.
_MOST_OF_THE_SEEDS = 0.75
# Each candidate is compared with this many decided names of each kind.
_COMPARED_SEEDS, _COMPARED_ANSWERS = 8, 48
_RIDGE = 0.3
# Seeds lead a set if no more than this share of it is as well known.
_BEST_KNOWN = 0.08


class _Fame(NamedTuple):
    """Each set's means over its candidates, by their fame in its own source."""

    mean: Array
    square: Array
    odds: Array
    above_seeds: Array
    as_well_known: Array


class Measures:
    """The sums over an incidence matrix that features and explanations share.

    They are taken over the columns that are judged, each counted as often as it stands for others.
    """

    def __init__(self, incidence: Incidence, crowds: Crowds | None = None) -> None:
        self.incidence, self.crowds, given = incidence, crowds or find_crowds(incidence), incidence.given
        self.holds, self.open = incidence.matrix, incidence.open
        self.hits, self.accepted, self.rejections = incidence.hits, incidence.accepted, incidence.rejections
        self._judged = self.holds.take(self.crowds.judged, axis=1)
        self.judged, self.stands_for = (
            self._judged[:, given.decided :],
            self.crowds.stands_for[given.decided :],
        )
        """The columns of the candidates that are judged, and how many each stands for."""
        self._counted = self.judged * self.stands_for
        self._sizes = incidence.sizes.astype(np.float32)
        self.others = np.maximum(self._sizes - self.hits - self.accepted - self.rejections, 1)
        self.full: Array = self.hits >= _MOST_OF_THE_SEEDS * self.hits.max()
        self.overlaps: Array = self._counted @ self.judged.T
        """Between sets: how many candidates both hold."""
        self._held = np.maximum(self.overlaps.diagonal(), 1)
        self.likeness: Array = self.overlaps / np.maximum(
            self.others[:, None] + self.others - self.overlaps, 1
        )
        """Between sets: Jaccard's, leaving out the decided names, which they share by selection."""
        np.fill_diagonal(self.likeness, 0)
        self._kinship = np.square(self.likeness)
        self.crowd: Array = 1 + np.vecdot(self._kinship, self._kinship)
        """How many sets say nearly the same as each. Together they get one voice."""
        self.guess = softmax((incidence.fit + incidence.answers_fit) / 2 - np.log(self.crowd))
        """A first guess at the set meant, which needs no network."""

        self._known, self._fame, clues = (
            rows.take(self.crowds.judged, axis=1)
            for rows in (incidence.known, incidence.fame, incidence.clues.rows)
        )
        self._known_seeds = np.maximum(self._known[:, given.seeds].sum(axis=1, dtype=np.float32), 1)
        self._seed_fame = self._fame[:, given.seeds].sum(axis=1) / self._known_seeds
        """For each source."""
        columns = incidence.columns.only(self.crowds.judged)
        names = SpeltNames(incidence.library, columns, self.crowds.stands_for)
        self._clues = np.concatenate([clues, names.likeness(), names.shapes()])[:, given.decided :]
        """The rows of `CLUE_NAMES`, and then of `SHAPES`."""

    def _over_members(self, values: Array) -> Array:
        """Each set's mean over its candidates. `values` has a row per measure."""
        means: Array = values @ self._counted.T / self._held
        return means

    @cached_property
    def _members_fame(self) -> _Fame:
        fame, usual = self._fame[:, self.incidence.given.decided :], self._seed_fame[:, None]
        values = np.concatenate([fame, np.square(fame), np.exp(fame), fame > usual, fame >= usual - _TINY])
        means = self._over_members(values).reshape(len(_Fame._fields), len(SOURCES), -1)
        return _Fame(*means[:, self.incidence.sources, np.arange(len(self.hits))])

    @property
    def led_by_seeds(self) -> Array:
        """Marks the sets that hold all the seeds, and of which they are the best-known members."""
        holds_all = self.hits == self.incidence.given.seed_count
        leading: Array = (self._members_fame.as_well_known <= _BEST_KNOWN) & holds_all
        return leading

    def of_sets(self, chosen: int | None) -> Array:
        """A row per set, and a column for each of `SET_INPUTS`."""
        incidence, count = self.incidence, len(self.hits)
        is_joined = self._known[:, incidence.given.decided :].sum(axis=0) > 1
        means = self._over_members(self._clues)
        features = self._of_seeds() | self._of_answers() | self._of_agreement() | self._of_fame()
        features |= {
            "chosen": 0 if chosen is None else self.likeness[chosen] + (np.arange(count) == chosen),
            "strange_names": means[len(CLUE_NAMES) :].sum(axis=0),
            "joined": self._over_members(is_joined.astype(np.float32)),
        }
        of_query = as_rows(self._of_query() | {"reading": chosen is not None}, QUERY_NAMES, count)
        own = as_rows(features, OF_A_SET, count)
        return np.concatenate([own, incidence.traits.rows, means[: len(CLUE_NAMES)], of_query]).T

    def _of_query(self) -> Features:
        incidence, given = self.incidence, self.incidence.given
        features: Features = {
            "seeds": math.log(min(given.seed_count, _MOST_SEEDS)),
            "one_seed": given.seed_count == 1,
            "accepted": math.log1p(min(given.accepted_count, _MOST_ANSWERS)),
            "rejected": math.log1p(min(given.decided - given.member_count, _MOST_ANSWERS)),
        }
        own = incidence.sources == np.arange(len(SOURCES))[:, None]
        fits = (own * incidence.fit).max(axis=1) / min(given.seed_count, 3)
        full = np.log1p((own & (self.hits == given.seed_count)).sum(axis=1))
        for source, fit, full_sets in zip(SOURCES, fits.tolist(), full.tolist(), strict=True):
            features |= {f"{source}.best_fit": fit, f"{source}.full_sets": full_sets}
        return features

    def _of_seeds(self) -> Features:
        incidence, hits, seeds = self.incidence, self.hits, self.incidence.given.seeds
        count, held = incidence.given.seed_count, self.holds[:, seeds]
        # A seed that fits nowhere is probably a mistake, and missing it costs less.
        belonging, misses = self.guess @ held, count - hits
        return {
            "fit": np.maximum(incidence.fit - incidence.fit.max(), _LOWEST_FIT),
            "hit_share": hits / count,
            "known_share": hits / self._known_seeds[incidence.sources],
            "hit_gap": np.log1p(hits.max() - hits),
            "misses": np.log1p(misses),
            "no_hit": hits == 0,
            "one_hit": hits == 1,
            "belonging": held @ belonging / max(belonging.sum(), _TINY),
            "missed_fame": np.vecdot(1 - held, self._fame[incidence.sources, seeds]) / np.maximum(misses, 1),
            "size": np.log(self.others),
            "seed_density": np.log((hits + 0.1) / self._sizes),
            "uncounted": ~incidence.counted,
        }

    def _of_answers(self) -> Features:
        given, accepted, rejections = self.incidence.given, self.accepted, self.rejections
        yes, no = given.accepted_count, given.decided - given.member_count
        counts = np.array([accepted, yes - accepted, rejections, -self.incidence.answers_fit])
        names = ("accepted_held", "accepted_missed", "rejections", "answers_fit")
        return dict(zip(names, np.log1p(np.minimum(counts, _MOST_ANSWERS)), strict=True)) | {
            "accepted_share": (accepted + self.hits) / given.member_count,
            "rejections_share": rejections / (no + 1),
            "rejected_share": rejections / (rejections + accepted + 1),
        }

    def _of_agreement(self) -> Features:
        say, others, likeness, sources = self.guess, self.others, self.likeness, self.incidence.sources
        own = say * self.overlaps.diagonal()
        backing = self.overlaps @ say - own
        # Of a symmetric matrix, the greatest of each column is found faster than that of each row.
        of_own_source = likeness * (sources[:, None] == sources)
        inside = self.overlaps / others[:, None]
        np.fill_diagonal(inside, 0)
        is_full, is_sizeable = self.full & self.incidence.counted, others > 2
        # The seeds' kind at its widest: what any set with most of them tends to hold.
        breadth = is_full / self.crowd
        votes = breadth @ self.judged
        kind = np.sqrt(votes / max(breadth.sum(), _TINY)) * (votes > 1)
        of_kind = self._counted @ kind
        return {
            "backing": backing / others / np.maximum(1 - say, 0.05),
            "coverage": backing / np.maximum(own.sum() - own, _TINY),
            "crowd": np.log(self.crowd),
            "kin": np.log1p(self._kinship.sum(axis=0)),
            "twin": of_own_source.max(axis=0),
            "twin_across": (likeness - of_own_source).max(axis=0),
            "within_another": inside.T[is_full].max(axis=0, initial=0),
            "holds_another": inside[self.full & is_sizeable].max(axis=0, initial=0),
            "holds_many": np.log1p(is_sizeable @ np.square(np.square(inside))),
            "among_candidates": self._held / others,
            "share_of_kind": of_kind / max(kind @ self.stands_for, _TINY),
            "typical": of_kind / self._held,
        }

    def _of_fame(self) -> Features:
        """Seeds are either about as well known as the other members, or the best known of them."""
        sources, seeds, members = self.incidence.sources, self.incidence.given.seeds, self._members_fame
        held, fame = self.holds[:, seeds], self._fame[sources, seeds]
        odds = (members.odds * self.others + np.vecdot(held, np.exp(fame)) + _TINY) / (
            self.others + self.hits
        )
        return {
            "fame": members.mean,
            "fame_spread": np.sqrt(np.maximum(members.square - np.square(members.mean), 0)),
            "fame_gap": members.mean - self._seed_fame[sources],
            "above_seeds": members.above_seeds,
            "famous_fit": (np.vecdot(held, fame) - self.hits * np.log(odds)) / np.maximum(self.hits, 1),
        }

    def of_candidates(self) -> Array:
        """A row for each candidate that is judged, and a column for each of `CANDIDATE_INPUTS`."""
        given, counted, count = self.incidence.given, self.incidence.counted, len(self.stands_for)
        through = self.holds[:, given.seeds][:, :_COMPARED_SEEDS].T * (
            counted / self.crowd / np.sqrt(self.others + 3)
        )
        sums = (
            np.concatenate([[counted, self.full & counted, self.guess], through], dtype=np.float32)
            @ self.judged
        )
        (sets, full_sets), vote, ties = np.log1p(sums[:2]), sums[2], np.log(sums[3:] + 0.003)
        rounded = -vote.round(5)
        order = rounded.argsort()
        ranks = self.stands_for[order].cumsum()[rounded[order].searchsorted(rounded, side="right") - 1]
        features: Features = {
            "sets": sets,
            "full_sets": full_sets,
            "vote": np.log(vote + _TINY),
            "vote_rank": np.log(ranks / (self.guess @ self.others)),
            "ties": ties.sum(axis=0) / len(ties),
            "weakest_tie": ties.min(axis=0),
            "strongest_tie": ties.max(axis=0),
        }
        known, fame = self._known[:, given.decided :], self._fame[:, given.decided :]
        in_sources = np.concatenate([known, fame, (fame - self._seed_fame[:, None]) * known], axis=1)
        own = as_rows(features | self._of_likeness(), OF_A_CANDIDATE, count)
        return np.concatenate([own, in_sources.reshape(-1, count), self._clues]).T

    def _of_likeness(self) -> Features:
        """A name's kind shows in where else it occurs, so one answer speaks for all that occur alike."""
        given, columns = self.incidence.given, range(self.incidence.given.decided)
        seeds = columns[given.seeds][:_COMPARED_SEEDS]
        members = [*seeds, *columns[given.accepted][:_COMPARED_ANSWERS]]
        compared = np.array([*members, *columns[given.rejected][:_COMPARED_ANSWERS]])
        rarity = 1 / (self.crowd * np.log(self._sizes + 3))
        norms = np.sqrt(rarity @ self._judged + _TINY)
        cosines = (self._judged[:, compared].T * rarity) @ self._judged / norms / norms[compared, None]
        answers = np.where(np.arange(len(compared)) < len(members), 1.0, -1.0)
        pulls = np.linalg.solve(cosines[:, compared] + _RIDGE * np.eye(len(compared)), answers)
        cosines = cosines[:, given.decided :]
        return {
            "like_seeds": cosines[: len(seeds)].sum(axis=0) / len(seeds),
            "like_a_member": cosines[: len(members)].max(axis=0),
            "like_a_rejection": cosines[len(members) :].max(axis=0, initial=0),
            "regression": pulls.astype(np.float32) @ cosines,
        }
