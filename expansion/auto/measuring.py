"""Works out the features that `features` declares, from an incidence matrix."""

from functools import cached_property

import numpy as np

from suchlike.expansion.auto.features import CANDIDATE_INPUTS, SET_INPUTS, Features, as_matrix
from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.evidence import SOURCES
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.selection import likelihood, softmax

_TINY = 1e-4
# The network has seen no more of these, and must not extrapolate.
_MOST_SEEDS, _MOST_ANSWERS = 60, 200
_LOWEST_FIT = -20
# A set with this share of the most seeds that any holds counts as holding them.
_MOST_OF_THE_SEEDS = 0.75
# Were a set the class, it would still lack this share of the members, and hold this share of the others.
_STRAY = 0.1
# Each candidate is compared with this many decided names of each kind.
_COMPARED_SEEDS, _COMPARED_ANSWERS = 8, 48
_RIDGE = 0.3
# Seeds lead a set if no more than this share of it is as well known.
_BEST_KNOWN = 0.08


class Measures:
    """The sums over an incidence matrix that features and explanations share."""

    def __init__(self, incidence: Incidence) -> None:
        self.incidence, given = incidence, incidence.given
        self.holds = incidence.holds.astype(np.float32)
        self.open = self.holds[:, given.decided :]
        """The columns of the candidates."""
        self.hits, self.accepted, self.rejections = (
            self.holds[:, part].sum(axis=1) for part in (given.seeds, given.accepted, given.rejected)
        )
        self.others = np.maximum(incidence.sizes - self.hits - self.accepted - self.rejections, 1)
        self.fit = likelihood(self.hits, incidence.sizes, 0, given.seed_count).astype(np.float32)
        self.full: Array = self.hits >= _MOST_OF_THE_SEEDS * self.hits.max()
        self.overlaps: Array = self.open @ self.open.T
        """Between sets: how many candidates both hold."""
        self.likeness: Array = self.overlaps / np.maximum(
            self.others[:, None] + self.others - self.overlaps, 1
        )
        """Between sets: Jaccard's, leaving out the decided names, which they share by selection."""
        np.fill_diagonal(self.likeness, 0)
        self.crowd: Array = 1 + (np.square(self.likeness) ** 2).sum(axis=1)
        """How many sets say nearly the same as each. Together they get one voice."""

    @cached_property
    def _answers_fit(self) -> Array:
        given = self.incidence.given
        contradictions = given.accepted_count - self.accepted + self.rejections
        fit: Array = np.log(_STRAY) * (contradictions - contradictions.min())
        return fit

    @cached_property
    def guess(self) -> Array:
        """A first guess at the set meant, which needs no network."""
        return softmax((self.fit + self._answers_fit) / 2 - np.log(self.crowd)).astype(np.float32)

    @cached_property
    def _seed_fame(self) -> Array:
        """For each source."""
        seeds = self.incidence.given.seeds
        known = np.maximum(self.incidence.known[:, seeds].sum(axis=1), 1)
        fame: Array = self.incidence.fame[:, seeds].sum(axis=1) / known
        return fame

    @cached_property
    def led_by_seeds(self) -> Array:
        """Marks the sets that hold all the seeds, and of which they are the best-known members."""
        above = self._over_members(self.incidence.fame >= self._seed_fame[:, None] - _TINY)
        share = above[self.incidence.sources, np.arange(len(self.hits))]
        leading: Array = (share <= _BEST_KNOWN) & (self.hits == self.incidence.given.seed_count)
        return leading

    def _over_members(self, values: Array) -> Array:
        """Each set's mean over its candidates. `values` has a row per measure, and all columns."""
        totals = values[:, self.incidence.given.decided :].astype(np.float32) @ self.open.T
        means: Array = totals / np.maximum(self.overlaps.diagonal(), 1)
        return means

    def of_sets(self, chosen: int | None) -> Array:
        incidence = self.incidence
        averaged = incidence.clues | {
            "strange_names": sum(incidence.shapes.values()),
            "joined": incidence.known.sum(axis=0) > 1,
        }
        features: Features = dict(
            zip(averaged, self._over_members(np.array([*averaged.values()])), strict=True)
        )
        features |= self._of_seeds() | self._of_answers() | self._of_agreement() | self._of_fame()
        like_chosen = 0 if chosen is None else self.likeness[chosen] + (np.arange(len(self.hits)) == chosen)
        features |= {"reading": chosen is not None, "chosen": like_chosen}
        return as_matrix(features | incidence.traits | self._of_query(), SET_INPUTS, len(self.hits))

    def _of_query(self) -> Features:
        incidence, given = self.incidence, self.incidence.given
        features: Features = {
            "seeds": np.log(min(given.seed_count, _MOST_SEEDS)),
            "one_seed": given.seed_count == 1,
            "accepted": np.log1p(min(given.accepted_count, _MOST_ANSWERS)),
            "rejected": np.log1p(min(given.decided - given.member_count, _MOST_ANSWERS)),
        }
        for number, source in enumerate(SOURCES):
            own = incidence.sources == number
            features[f"{source}.best_fit"] = float(self.fit[own].max(initial=0)) / min(given.seed_count, 3)
            features[f"{source}.full_sets"] = np.log1p(np.count_nonzero(self.hits[own] == given.seed_count))
        return features

    def _of_seeds(self) -> Features:
        incidence, hits, seeds = self.incidence, self.hits, self.incidence.given.seeds
        count, held = incidence.given.seed_count, self.holds[:, seeds]
        # A seed that fits nowhere is probably a mistake, and missing it costs less.
        belonging = self.guess @ held
        missed_fame = ((1 - held) * incidence.fame[incidence.sources, seeds]).sum(axis=1)
        return {
            "fit": np.maximum(self.fit - self.fit.max(), _LOWEST_FIT),
            "hit_share": hits / count,
            "known_share": hits / np.maximum(incidence.known[:, seeds].sum(axis=1), 1)[incidence.sources],
            "hit_gap": np.log1p(hits.max() - hits),
            "misses": np.log1p(count - hits),
            "no_hit": hits == 0,
            "one_hit": hits == 1,
            "belonging": held @ belonging / max(belonging.sum(), _TINY),
            "missed_fame": missed_fame / np.maximum(count - hits, 1),
            "size": np.log(self.others),
            "seed_density": np.log((hits + 0.1) / incidence.sizes),
            "uncounted": ~incidence.counted,
        }

    def _of_answers(self) -> Features:
        given, accepted, rejections = self.incidence.given, self.accepted, self.rejections
        yes, no = given.accepted_count, given.decided - given.member_count
        return {
            "accepted_held": np.log1p(np.minimum(accepted, _MOST_ANSWERS)),
            "accepted_missed": np.log1p(np.minimum(yes - accepted, _MOST_ANSWERS)),
            "accepted_share": (accepted + self.hits) / given.member_count,
            "rejections": np.log1p(np.minimum(rejections, _MOST_ANSWERS)),
            "rejections_share": rejections / (no + 1),
            "rejected_share": rejections / (rejections + accepted + 1),
            "answers_fit": np.log1p(np.minimum(-self._answers_fit, _MOST_ANSWERS)),
        }

    def _of_agreement(self) -> Features:
        say, others, likeness, counted = self.guess, self.others, self.likeness, self.incidence.counted
        held = self.overlaps.diagonal()
        backing = self.overlaps @ say - say * held
        same_source = self.incidence.sources[:, None] == self.incidence.sources
        inside = self.overlaps / others[:, None]
        np.fill_diagonal(inside, 0)
        # The seeds' kind at its widest: what any set with most of them tends to hold.
        breadth = (self.full * counted / self.crowd).astype(np.float32)
        votes = breadth @ self.open
        kind = np.sqrt(votes / max(breadth.sum(), _TINY)) * (votes > 1)
        of_kind = self.open @ kind
        return {
            "backing": backing / others / np.maximum(1 - say, 0.05),
            "coverage": backing / np.maximum(say @ held - say * held, _TINY),
            "crowd": np.log(self.crowd),
            "kin": np.log1p(np.square(likeness).sum(axis=1)),
            "twin": (likeness * same_source).max(axis=1),
            "twin_across": (likeness * ~same_source).max(axis=1),
            "within_another": (inside * (self.full & counted)).max(axis=1),
            "holds_another": (inside.T * (self.full & (others > 2))).max(axis=1),
            "holds_many": np.log1p((others > 2).astype(np.float32) @ np.square(inside) ** 2),
            "among_candidates": np.maximum(held, 1) / others,
            "share_of_kind": of_kind / max(kind.sum(), _TINY),
            "typical": of_kind / np.maximum(held, 1),
        }

    def _of_fame(self) -> Features:
        """Seeds are either about as well known as the other members, or the best known of them."""
        incidence, seeds = self.incidence, self.incidence.given.seeds
        fame, own = incidence.fame, (incidence.sources, np.arange(len(self.hits)))
        mean, square, odds, above = (
            self._over_members(values)[own]
            for values in (fame, fame**2, np.exp(fame), fame > self._seed_fame[:, None])
        )
        held = self.holds[:, seeds] * np.exp(fame[incidence.sources, seeds])
        mean_odds = (odds * self.others + held.sum(axis=1) + _TINY) / (self.others + self.hits)
        drawn = (self.holds[:, seeds] * (fame[incidence.sources, seeds] - np.log(mean_odds)[:, None])).sum(
            axis=1
        )
        return {
            "fame": mean,
            "fame_spread": np.sqrt(np.maximum(square - mean**2, 0)),
            "fame_gap": mean - self._seed_fame[incidence.sources],
            "above_seeds": above,
            "famous_fit": drawn / np.maximum(self.hits, 1),
        }

    def of_candidates(self) -> Array:
        incidence, decided, counted = self.incidence, self.incidence.given.decided, self.incidence.counted
        sets, full_sets, vote = np.array([counted, self.full & counted, self.guess], np.float32) @ self.open
        through = self.holds[:, incidence.given.seeds][:, :_COMPARED_SEEDS].T
        ties = np.log((through * (counted / self.crowd / np.sqrt(self.others + 3))) @ self.open + 0.003)
        rounded = -vote.round(5)
        features: Features = {
            "sets": np.log1p(sets),
            "full_sets": np.log1p(full_sets),
            "vote": np.log(vote + _TINY),
            "vote_rank": np.log(
                np.searchsorted(np.sort(rounded), rounded, side="right") / (self.guess @ self.others)
            ),
            "ties": ties.mean(axis=0),
            "weakest_tie": ties.min(axis=0),
            "strongest_tie": ties.max(axis=0),
        }
        columns = incidence.clues | incidence.shapes
        for source, known, fame, usual in zip(
            SOURCES, incidence.known, incidence.fame, self._seed_fame, strict=True
        ):
            gap = (fame - usual) * known
            columns |= {f"{source}.known": known, f"{source}.fame": fame, f"{source}.fame_gap": gap}
        features |= {name: values[decided:] for name, values in columns.items()}
        return as_matrix(features | self._of_likeness(), CANDIDATE_INPUTS, self.open.shape[1])

    def _of_likeness(self) -> Features:
        """A name's kind shows in where else it occurs, so one answer speaks for all that occur alike."""
        given = self.incidence.given
        seeds, accepted, rejected = (
            np.arange(given.decided)[part][:most]
            for part, most in (
                (given.seeds, _COMPARED_SEEDS),
                (given.accepted, _COMPARED_ANSWERS),
                (given.rejected, _COMPARED_ANSWERS),
            )
        )
        compared, members = np.concatenate([seeds, accepted, rejected]), len(seeds) + len(accepted)
        rarity = (1 / self.crowd / np.log(self.incidence.sizes + 3)).astype(np.float32)
        norms = np.sqrt(rarity @ self.holds + _TINY)
        cosines = (self.holds[:, compared].T * rarity) @ self.holds / norms / norms[compared, None]
        answers = np.where(np.arange(len(compared)) < members, 1.0, -1.0)
        pulls = np.linalg.solve(cosines[:, compared] + _RIDGE * np.eye(len(compared)), answers)
        cosines = cosines[:, given.decided :]
        return {
            "like_seeds": cosines[: len(seeds)].mean(axis=0),
            "like_a_member": cosines[:members].max(axis=0),
            "like_a_rejection": cosines[members:].max(axis=0, initial=0),
            "regression": pulls.astype(np.float32) @ cosines,
        }
