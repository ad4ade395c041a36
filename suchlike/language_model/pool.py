"""The candidates of one query, gathered from several rankings, and the sets that hold them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import logit

from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Entity, Query, Ranker, Ranking, Sources

_SUREST = 0.999
_UNRANKED = logit(1 - _SUREST)
_AROUND = 40


@dataclass
class Entrant:
    entity: Entity
    explain: Callable[[], tuple[Evidence, ...]]
    aliases: Callable[[], Sequence[int]] = tuple
    is_proposed: bool = False


@dataclass
class KnownSet:
    members: Array
    """Places in the pool."""
    label: Callable[[], str]
    say: float


class Pool:
    """A candidate keeps its place. Scores are log-odds."""

    def __init__(self, sources: Sources, ranker: Ranker, query: Query, first: Ranking) -> None:
        self._sources, self._ranker, self._query = sources, ranker, query
        self.entrants: list[Entrant] = []
        self.sets: dict[int, KnownSet] = {}
        self._places: dict[tuple[int, int], int] = {}
        for entity in (*query.seeds[query.stand_ins :], *query.rejected):
            self._places |= dict.fromkeys(_identifiers(entity), MISSING)
        self._first = self._take(first, query)
        self._latest = [self._first]

    def __len__(self) -> int:
        return len(self.entrants)

    def scores(self) -> tuple[Array, Array]:
        """What the seeds alone gave each candidate, and what it gets with the answers about others."""
        first, *latest = (self._spread(*scores) for scores in (self._first, *self._latest))
        return first, np.nanmean(latest, axis=0)

    def holds(self) -> Array:
        """A row for each set."""
        holds = np.zeros((len(self.sets), len(self)), bool)
        for row, one in zip(holds, self.sets.values(), strict=True):
            row[one.members] = True
        return holds

    def entities(self, places: Array) -> Array:
        rows = [self.entrants[place].entity for place in places.tolist()]
        return np.array(rows, np.int64).reshape(-1, len(Entity._fields))

    def names(self, places: Array) -> list[str]:
        return self._sources.names(self.entities(places))

    def context(self, place: int) -> str:
        """The heading of its strongest list, or the words around it in a sentence. Never an address."""
        for piece in self.entrants[place].explain():
            if piece.sentence:
                before, name, after = piece.sentence
                return before[-_AROUND:] + name + after[:_AROUND]
            if piece.heading or piece.path:
                return piece.heading or f"{piece.path[0].relation}: {piece.path[0].end}"
        return ""

    def rank_again(self, accepted: Array, rejected: Array) -> None:
        """Each half of the answers goes to a ranking of its own, so that none vouches for itself."""
        halves = [self.query_with(accepted[half::2], rejected[half::2]) for half in (0, 1)]
        self._latest = [self._take(self._ranker.rank(query), query) for query in halves]

    def query_with(self, accepted: Array, rejected: Array) -> Query:
        query = self._query
        parts = ([self.entrants[place].entity for place in part] for part in (accepted, rejected))
        yes, no = (tuple(one for one in part if one not in query.seeds[: query.stand_ins]) for part in parts)
        return replace(
            query, seeds=query.seeds + yes, rejected=query.rejected + no, accepted=query.accepted + len(yes)
        )

    def propose(self, entity: Entity) -> bool:
        """Whether the sources have evidence of a name that the model proposed. Only then is it taken."""
        place = self._place(entity)
        if place is None:
            sets = self._ranker.rank(Query((entity,), top=1)).sets
            if not (sets and (evidence := sets().explain_given(0))):
                return False
            place = self._add(Entrant(entity, lambda: evidence))
        if place != MISSING:
            self.entrants[place].is_proposed = True
        return place != MISSING

    def _take(self, ranking: Ranking, query: Query) -> tuple[Array, Array]:
        """The places of the query's names and the ranking's, with the scores of the latter."""
        ranked = []
        for position, ids in enumerate(ranking.entities(np.arange(len(ranking.scores))).tolist()):
            if (place := self._place(entity := Entity(*ids))) is None:
                explain, aliases = partial(ranking.explain, position), partial(ranking.aliases, position)
                place = self._add(Entrant(entity, explain, aliases))
            ranked.append(place)
        given = [self._place(entity) for entity in (*query.seeds, *query.rejected)]
        places = np.array(given + ranked, np.int64)
        if ranking.sets:
            sets = ranking.sets()
            for row, key in enumerate(sets.keys.tolist()):
                known = self.sets.setdefault(key, KnownSet(places[:0], partial(sets.label, row), 0))
                known.members = np.union1d(known.members, places[sets.holds[row] & (places != MISSING)])
                known.say = max(known.say, float(sets.say[row]))
        scores = np.append(np.full(len(given), np.nan), logit(ranking.scores.clip(1 - _SUREST, _SUREST)))
        return places[places != MISSING], scores[places != MISSING]

    def _spread(self, places: Array, scores: Array) -> Array:
        spread = np.full(len(self), _UNRANKED)
        spread[places] = np.nan
        ranked = ~np.isnan(scores)
        # Should two candidates be one entrant, the better counts.
        np.fmax.at(spread, places[ranked], scores[ranked])
        return spread

    def _place(self, entity: Entity) -> int | None:
        """`MISSING` for what the user decided. A name's node is a guess, which rankings need not share."""
        return self._places.get(_identifiers(entity)[0])

    def _add(self, entrant: Entrant) -> int:
        for identifier in _identifiers(entrant.entity):
            self._places.setdefault(identifier, len(self))
        self.entrants.append(entrant)
        return len(self) - 1


def _identifiers(entity: Entity) -> list[tuple[int, int]]:
    return [(source, number) for source, number in enumerate(entity) if number != MISSING]
