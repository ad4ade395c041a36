"""The rounds of questions for one query, and the ranking that comes of them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from random import Random

import numpy as np
from scipy.special import expit

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.seeds import find_entities
from suchlike.expansion.ranker import Entity, Insight, Query, Ranker, Ranking, Reading, Sources
from suchlike.language_model.client import ChatClient, UnusableReplyError
from suchlike.language_model.pool import Pool
from suchlike.language_model.prompt import Prompt, Question, Reply
from suchlike.language_model.questions import (
    HIGH_ANCHORS,
    LOW_ANCHORS,
    choose_anchors,
    choose_names,
    choose_sets,
)
from suchlike.language_model.reliability import DECOYS, Controls, Errors, Votes, agrees
from suchlike.language_model.settings import LONGEST_DESCRIPTION, LanguageModel, ModelError
from suchlike.language_model.weighing import SetVote, weigh
from suchlike.reports import ModelReport, OnProgress, Progress

# In English, a request of this size and its reply take up to about 2,500 tokens, which small models can hold.
_QUESTIONS = 64
_SETS, _SAMPLE, _EXAMPLES = 4, 7, 12
_KNOWN_CONTROLS, _DECOY_CONTROLS = 3, 4
# A model is on trial for this many requests, and given up after this many useless replies in a row.
_TRIAL, _PATIENCE = 4, 2
_FRUITFUL_PROPOSALS = 5
# How sure an answer must be to go back to the ranker, which takes it as true, and how many may.
_WELL_SUPPORTED, _MOST_FED = 0.9, 60
_CUT = 0.5
_OPEN_QUESTIONS = 10


def consult(
    sources: Sources, ranker: Ranker, query: Query, model: LanguageModel, about: str, progress: OnProgress
) -> tuple[Ranking, ModelReport]:
    """A failure is raised only if no answer came before it."""
    if len(about) > LONGEST_DESCRIPTION:
        raise ModelError(f"Describe the class in {LONGEST_DESCRIPTION} characters at most.")
    first, report = ranker.rank(query), ModelReport(model.name)
    if not len(first.scores):
        return first, report
    consultation, failures = Consultation(sources, ranker, query, first, about, report), 0
    with closing(ChatClient(model, report)) as client:
        for done in range(model.requests):
            progress(Progress(f"Asking {model.name}", done, model.requests, f"{report.answers:,} answers"))
            if (batch := consultation.next_batch()) is None:
                break
            try:
                consultation.hear(client.ask(batch))
                failures = 0
            except ModelError as error:
                failures += 1
                may_retry = failures < _PATIENCE and done + 1 < model.requests
                if isinstance(error, UnusableReplyError) and may_retry:
                    report.note(f"{error} Its questions were asked again.")
                    continue
                if not report.answers:
                    raise
                report.note(f"{error} The answers so far were used. Run this again to go on from them.")
                break
    return consultation.ranking(), report


class Consultation:
    def __init__(
        self, sources: Sources, ranker: Ranker, query: Query, first: Ranking, about: str, report: ModelReport
    ) -> None:
        self._sources, self._ranker, self._query, self._first = sources, ranker, query, first
        self._about, self._report = about, report
        self._pool = Pool(sources, ranker, query, first)
        self._members, self._rejected = map(self._names, (query.seeds, query.rejected))
        self._readings = () if query.reading else first.insight().readings
        self._votes: list[tuple[int, bool]] = []
        self._set_votes: list[SetVote] = []
        self._judged: set[int] = set()
        self._proposed: list[str] = []
        self._may_propose, self._replies = True, 0
        self._controls, self._random = Controls(), Random(0)
        self._estimate = weigh(self._pool, self._tally(), (), Errors())
        self._pending: list[int | Array | tuple[str, bool]] = []
        """What each question of the last batch is about: a place, a set's places, or a control."""

    def next_batch(self) -> Prompt | None:
        """None if more questions would be of no use."""
        if self._replies >= _TRIAL and not self._is_trusted():
            return None
        pool, controls = self._pool, self._next_controls()
        keys = choose_sets(pool, self._estimate, self._judged, _SETS)
        room = _QUESTIONS - len(keys) - len(controls) - LOW_ANCHORS - HIGH_ANCHORS
        places = choose_names(self._estimate, self._tally(), room)
        if not len(places) and self._is_trusted():
            return None
        anchors = choose_anchors(self._estimate, self._tally(), places, self._random)
        places = np.append(places, np.array(anchors, np.int64))
        self._judged.update(keys)
        questions = [
            *map(Question, pool.names(places), map(pool.context, places)),
            *(self._about_set(key, pool.sets[key].label()) for key in keys),
            *(Question(name) for name, _ in controls),
        ]
        subjects = [*places.tolist(), *(pool.sets[key].members for key in keys), *controls]
        # The order must not give away what we expect.
        order = self._random.sample(range(len(questions)), len(questions))
        self._pending = [subjects[place] for place in order]
        return Prompt(
            self._members[:_EXAMPLES],
            self._rejected[:_EXAMPLES],
            self._about,
            [questions[place] for place in order],
            [self._about_set(int(reading.key, 16), reading.label) for reading in self._readings],
            list(self._proposed) if self._may_propose else None,
        )

    def hear(self, reply: Reply) -> None:
        self._replies += 1
        for subject, verdict in zip(self._pending, reply.verdicts, strict=True):
            if verdict is None:
                self._report.unanswered += 1
                continue
            self._report.answers += 1
            if isinstance(subject, int):
                self._votes.append((subject, verdict))
            elif isinstance(subject, tuple):
                self._controls.record(*subject, verdict)
            else:
                self._set_votes.append(SetVote(subject, verdict))
        if reply.reading is not None:
            self._hear_reading(self._readings[reply.reading])
        self._readings = ()
        self._hear_proposals(reply.proposals)
        self._weigh()
        self._pool.rank_again(*self._well_supported())
        self._weigh()

    def ranking(self) -> Ranking:
        if not self._is_trusted():
            self._report.is_ignored = True
            return self._first
        pool, first = self._pool, self._first
        order = np.argsort(-self._estimate.chances, kind="stable")
        chances = self._estimate.chances[order]
        order = order[~self._repeats(order, int(np.count_nonzero(chances >= _CUT)))]
        chances, entrants = self._estimate.chances[order], [pool.entrants[place] for place in order]
        cut = int(np.count_nonzero(chances >= _CUT))
        was_in = np.arange(len(pool)) < first.cut
        self._report.added = int(np.count_nonzero(~was_in[order[:cut]]))
        self._report.dropped = int(np.count_nonzero(was_in[order[cut:]]))

        def insight() -> Insight:
            label = self._ranker.rank(pool.query_with(*self._well_supported())).insight().label
            doubtful = np.argsort(np.abs(chances - _CUT), kind="stable")[:_OPEN_QUESTIONS]
            return Insight(label, first.insight().readings, tuple(doubtful.tolist()))

        listed, nodes, terms = pool.entities(order).T
        return replace(
            first,
            listed=listed,
            nodes=nodes,
            terms=terms,
            scores=chances,
            cut=cut,
            explain=lambda position: entrants[position].explain(),
            aliases=lambda position: entrants[position].aliases(),
            insight=insight,
            set_questions=tuple,
            find_set=lambda key: None,
            sets=None,
        )

    def _repeats(self, order: Array, cut: int) -> Array:
        """Rankings may differ on which spelling of a thing leads. The likelier one stays."""
        seeds = range(self._query.stand_ins, len(self._query.seeds))
        taken = {alias for seed in seeds for alias in self._first.seed_aliases(seed)}
        repeats = np.zeros(len(order), bool)
        for position, place in enumerate(order[: max(cut, self._query.top)].tolist()):
            entrant = self._pool.entrants[place]
            spellings = {entrant.entity.listed, *entrant.aliases()} - {MISSING}
            repeats[position] = not spellings.isdisjoint(taken)
            taken |= spellings
        return repeats

    def _hear_reading(self, chosen: Reading) -> None:
        """A vote for what it has and its rivals lack, and against what only they have."""
        own = self._pool.sets[int(chosen.key, 16)].members
        for rival in self._readings:
            other = self._pool.sets[int(rival.key, 16)].members
            parts = SetVote(np.setdiff1d(own, other), True), SetVote(np.setdiff1d(other, own), False)
            self._set_votes += [part for part in parts if len(part.members)]
        self._report.reading = chosen.label

    def _hear_proposals(self, names: Sequence[str]) -> None:
        new = [name for name in dict.fromkeys(names) if name not in self._proposed]
        company = self._members[:_EXAMPLES]
        found = find_entities(self._sources, [*company, *new], len(company))[0][len(company) :] if new else []
        kept = sum(one.entity != Entity() and self._pool.propose(one.entity) for one in found)
        self._proposed += new
        self._may_propose = kept >= _FRUITFUL_PROPOSALS and self._replies < _TRIAL
        self._report.proposed += len(new)
        self._report.proposals_found += kept

    def _next_controls(self) -> list[tuple[str, bool]]:
        """Of the user's names, the last are taken first, as those are not among the examples."""
        if self._replies >= _TRIAL or self._is_trusted():
            return []
        known = [(name, True) for name in self._members[::-1][: _KNOWN_CONTROLS * (self._replies + 1)]]
        decoys = DECOYS[_DECOY_CONTROLS * self._replies :][:_DECOY_CONTROLS]
        return [*known[-_KNOWN_CONTROLS:], *((name, False) for name in decoys)]

    def _is_trusted(self) -> bool:
        evidence = expit(self._pool.scores()[0]), self._tally()
        return self._controls.passed(*evidence, self._estimate.errors) or agrees(*evidence)

    def _about_set(self, key: int, label: str) -> Question:
        members = self._pool.sets[key].members.tolist()
        sample = self._random.sample(members, min(_SAMPLE, len(members)))
        return Question(self._pool.names(np.array(sample, np.int64)), label)

    def _well_supported(self) -> tuple[Array, Array]:
        """What the ranker may take as accepted and rejected: a spread of the answers that are borne out."""
        (yes, no, _), chances = self._tally(), self._estimate.chances
        rising = np.argsort(self._pool.scores()[0], kind="stable")
        accepted = rising[((chances >= _WELL_SUPPORTED) & (yes > no))[rising]]
        rejected = rising[((chances <= 1 - _WELL_SUPPORTED) & (no > yes))[rising]][::-1]
        return _evenly(accepted), _evenly(rejected)

    def _weigh(self) -> None:
        self._estimate = weigh(self._pool, self._tally(), self._set_votes, self._estimate.errors)

    def _tally(self) -> Votes:
        places, verdicts = np.array(self._votes, np.int64).reshape(-1, 2).T
        yes, no = (np.bincount(places[verdicts == verdict], minlength=len(self._pool)) for verdict in (1, 0))
        first = np.zeros(len(self._pool), bool)
        asked, earliest = np.unique(places, return_index=True)
        first[asked] = verdicts[earliest]
        return Votes(yes, no, first)

    def _names(self, entities: Sequence[Entity]) -> list[str]:
        return self._sources.names(np.array(entities, np.int64).reshape(-1, len(Entity._fields)))


def _evenly(places: Array) -> Array:
    return places[np.linspace(0, len(places) - 1, min(len(places), _MOST_FED)).astype(np.int64)]
