"""Whether a model answers better than chance, and how often it is wrong."""

from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.special import betaln, softmax

from suchlike.expansion.graphs.adjacency import Array

DECOYS = (
    "Click here to read more",
    "Page 2 of 17",
    "All rights reserved",
    "Last updated on a Tuesday",
    "Forgot your password?",
    "and so on",
    "Back to the top of the page",
    "Thank you for your patience",
    "See the figure below",
    "Subscribe to our newsletter",
    "which was not the case",
    "Your basket is empty",
    "Continued on the next page",
    "No comments have been posted",
    "as far as we know",
    "Share this with a friend",
)
"""Texts that are of no class."""

# What is assumed of a model, and how many votes that is worth.
_USUAL_ERROR, _ERROR_VOTES = 0.125, 8
_STUBBORNNESS = np.linspace(0.05, 0.95, 19)
_UNLIKELY, _LIKELY = 0.02, 0.9
# Where few names are unlikely, this share of them stands in, if they are less likely than this.
_LOWEST = 0.3
# Chance passes these tests about once in fifteen times. It is then still held to its error rates.
_BAYES_FACTOR, _STANDARD_ERRORS = 10, 3.0


class Votes(NamedTuple):
    """The votes on each name."""

    yes: Array
    no: Array
    first: Array
    """Whether the first was yes. Later ones are no fair sample, as surprises are asked again."""


@dataclass(frozen=True)
class Errors:
    misses: float = _USUAL_ERROR
    """How often the model says no to a member."""
    false_alarms: float = _USUAL_ERROR
    stubbornness: float = 0.5
    """The share of names on which it only ever repeats its first answer, so that asking again is no use."""

    def likelihoods(self, yes: Array, no: Array) -> Array:
        """Of each name's votes: if it does not belong, and if it does."""
        says_yes = np.array([[self.false_alarms], [1 - self.misses]])
        afresh = says_yes**yes * (1 - says_yes) ** no
        repeated = says_yes * (no == 0) + (1 - says_yes) * (yes == 0)
        mixed: Array = afresh * (1 - self.stubbornness) + repeated * self.stubbornness
        return mixed

    def log_ratio(self, yes: Array, no: Array) -> Array:
        outside, inside = self.likelihoods(yes, no)
        ratio: Array = np.log(inside / outside)
        return ratio


def estimate_errors(priors: Array, tally: Votes) -> Errors:
    """The names that are all but settled by `priors`, which owe nothing to their own votes, serve as truth.

    Fitting the rates to all names would fail: stray yeses look just like members that are thinly spread.
    """
    if not len(priors):
        return Errors()
    unlikely = priors <= np.clip(np.quantile(priors, _LOWEST), _UNLIKELY, _LOWEST)
    false_alarms = _rate(tally.first[unlikely], _USUAL_ERROR)
    misses = _rate(~tally.first[priors >= _LIKELY], max(false_alarms, _USUAL_ERROR))
    # A model that is worse than chance teaches nothing, rather than the opposite.
    errors = Errors(min(misses, 1 - false_alarms), false_alarms)
    again = tally.yes + tally.no > 1
    yes, no, truths = tally.yes[again], tally.no[again], np.stack([1 - priors, priors])[:, again]
    fits = np.array(
        [
            np.log((replace(errors, stubbornness=share).likelihoods(yes, no) * truths).sum(axis=0)).sum()
            for share in _STUBBORNNESS
        ]
    )
    return replace(errors, stubbornness=float(softmax(fits) @ _STUBBORNNESS))


def _rate(wrong: Array, usual: float) -> float:
    return float((wrong.sum() + usual * _ERROR_VOTES) / (len(wrong) + _ERROR_VOTES))


class Controls:
    """The answers to questions whose truth is known: the user's own names, and the decoys."""

    def __init__(self) -> None:
        self._answers: dict[tuple[str, bool], list[bool]] = defaultdict(list)

    def record(self, name: str, truth: bool, answer: bool) -> None:
        self._answers[name, truth].append(answer)

    def passed(self, scores: Array, tally: Votes, errors: Errors) -> bool:
        """Whether a mostly right model explains the answers far better than a coin of any bias does.

        Names with hardly any chance by their `scores` count as decoys too.
        """
        members, others = np.zeros(2), np.zeros(2)
        for (_, truth), answers in self._answers.items():
            # A name's further answers count as far as the model is seen to think afresh each time.
            worth = 1 + (len(answers) - 1) * (1 - errors.stubbornness)
            counts = members if truth else others
            counts += worth * fmean(answers), worth * (1 - fmean(answers))
        unlikely = tally.first[(scores < _UNLIKELY) & (tally.yes + tally.no > 0)]
        more = np.array([unlikely.sum(), (~unlikely).sum()])
        return _is_knowing(members, others) or _is_knowing(members, others + more)


def _is_knowing(members: Array, others: Array) -> bool:
    """Each is a count of yeses, and one of noes."""
    wrong, right = _USUAL_ERROR * _ERROR_VOTES, (1 - _USUAL_ERROR) * _ERROR_VOTES
    knowing = _log_marginal(members, right, wrong) + _log_marginal(others, wrong, right)
    guessing = _log_marginal(members + others, 1, 1)
    return bool(members[0] and knowing - guessing > np.log(_BAYES_FACTOR))


def _log_marginal(counts: Array, yes: float, no: float) -> float:
    """Of the answers, if their rate of yeses has a beta prior."""
    return float(betaln(counts[0] + yes, counts[1] + no) - betaln(yes, no))


def agrees(scores: Array, tally: Votes) -> bool:
    """Whether the votes rise with scores that owe nothing to them, by more than chance would make them."""
    asked = tally.yes + tally.no > 0
    votes, scores = tally.first[asked].astype(float), scores[asked]
    if not (asked.any() and np.ptp(votes) and np.ptp(scores)):
        return False
    return bool(np.corrcoef(votes, scores)[0, 1] * np.sqrt(len(votes)) > _STANDARD_ERRORS)
