"""A belief, put as a ranking with its evidence, name, readings and questions."""

from functools import cached_property

import numpy as np

from suchlike.expansion.auto.labels import best_label
from suchlike.expansion.auto.model import Belief
from suchlike.expansion.auto.readings import rival_groups
from suchlike.expansion.evidence import MOST_EVIDENCE, Evidence, of_both_sources
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.graphs.selection import softmax
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Insight, Ranking, Reading, Sources

_THIN_F1 = 0.5
_LABELLING_SETS = 32
_EXAMPLES = 3
_CONSIDERED = 250
_QUESTIONS = 10


class Explanation:
    def __init__(self, sources: Sources, belief: Belief) -> None:
        self._sources, self._belief, self._incidence = sources, belief, belief.measures.incidence
        self._chances = belief.chances[belief.order]
        self._columns = belief.order + self._incidence.given.decided

    def ranking(self, notes: list[str]) -> Ranking:
        belief, given, ids = self._belief, self._incidence.given, self._incidence.columns.ids
        cut, expected_f1 = belief.cut
        if expected_f1 < _THIN_F1 or belief.measures.hits.max() < min(given.seed_count, 2):
            notes.append(
                "The evidence is thin, so check these. More seeds, or sources that list them, would help."
            )
        return Ranking(
            ids["lists"][self._columns],
            ids["graph"][self._columns],
            self._chances,
            cut,
            self._explain,
            tuple(notes),
            aliases=lambda position: self._aliases.get(position, ()),
            seed_aliases=lambda seed: self._aliases.get(len(self._columns) + seed, ()),
            doubted=belief.doubted,
            insight=lambda: self._insight(cut),
        )

    @cached_property
    def _aliases(self) -> dict[int, list[int]]:
        lists, members = self._incidence.columns.lists, np.arange(self._incidence.given.member_count)
        return lists.aliases(np.append(self._columns, members)) if lists else {}

    def _explain(self, position: int) -> tuple[Evidence, ...]:
        incidence, belief, column = self._incidence, self._belief, self._columns[position]
        strengths = (belief.say * belief.precision + 1e-12) * incidence.holds[:, column]
        strengths /= max(strengths.sum(), 1e-30)
        found = []
        for source in distinct(incidence.sources).tolist():
            own = strengths * (incidence.sources == source)
            best = np.argsort(-own, kind="stable")[: min(MOST_EVIDENCE, np.count_nonzero(own))].tolist()
            pieces = [incidence.evidence(row, column, own[row] / own.sum()) for row in best]
            found.append((pieces, float(own.sum())))
        return of_both_sources(found)

    def _insight(self, cut: int) -> Insight:
        holds = self._belief.measures.open[:, self._belief.order]
        questions, best_seed = choose_questions(holds, self._belief.say, self._chances)
        # The name must fit what is printed, even when a rival reading is nearly as likely.
        members = np.arange(len(self._chances)) < cut if cut else self._chances
        return Insight(self._label(holds, members), self._readings(holds), tuple(questions), best_seed)

    def _label(self, holds: Array, members: Array) -> str:
        measures, incidence = self._belief.measures, self._incidence
        accepted = incidence.given.member_count - incidence.given.seed_count
        shared, sizes = holds @ members + measures.accepted, measures.others + measures.accepted
        match = (2 * shared / (sizes + members.sum() + accepted)) ** 3 * (measures.hits + 0.3)
        match *= np.sqrt(self._belief.say + 0.03) * incidence.counted
        best = np.argsort(-match, kind="stable")[:_LABELLING_SETS]
        return best_label(
            (text, merit * match[row])
            for row in best[match[best] > 0.04 * match.max()].tolist()
            for text, merit in incidence.labels(row)
        )

    def _readings(self, holds: Array) -> tuple[Reading, ...]:
        incidence, groups = self._incidence, rival_groups(self._belief.measures, softmax(self._belief.meant))
        if len(groups) < 2:
            return ()
        claims = holds[[group.leader for group in groups]].sum(axis=0)
        readings = []
        for leader, probability in groups:
            members = np.flatnonzero(holds[leader])
            telling = members[np.argsort(claims[members], kind="stable")[:_EXAMPLES]]
            key, size = f"{incidence.keys[leader]:016x}", int(incidence.sizes[leader])
            examples = tuple(map(self._name, self._columns[telling].tolist()))
            # A branch and its first level overlap, and would get one name by a vote.
            is_branch = incidence.traits["branches.proposed"][leader]
            label = best_label(incidence.labels(leader)) if is_branch else self._label(holds, holds[leader])
            readings.append(Reading(key, label, probability, size, examples))
        # Two readings that we can only give the same name would be no choice to a user.
        named = {
            reading.label.casefold().removesuffix("s") or reading.key: reading
            for reading in reversed(readings)
        }
        kept = tuple(reading for reading in readings if reading in named.values())
        return kept if len(kept) > 1 else ()

    def _name(self, column: int) -> str:
        lists, graph, ids = self._sources.lists, self._sources.graph, self._incidence.columns.ids
        if lists is not None and ids["lists"][column] != MISSING:
            return lists.names(ids["lists"][column : column + 1])[0]
        assert graph is not None
        return graph.name(int(ids["graph"][column]))


def choose_questions(holds: Array, say: Array, chances: Array) -> tuple[list[int], int | None]:
    """The questions in order, and the likely member that would teach most as a seed.

    `holds` has a row per set and a column per candidate. Two candidates' memberships are correlated as far as
    the sets that might be meant hold both or neither; an answer removes that share of the other's variance.
    """
    doubt = chances * (1 - chances)
    open_to = np.argsort(-doubt, kind="stable")[:_CONSIDERED]
    doubt = doubt[open_to]
    centred = (holds[:, open_to] - say @ holds[:, open_to]) * np.sqrt(say)[:, None]
    centred /= np.sqrt((centred**2).sum(axis=0) + 0.01)
    settles = (centred.T @ centred) ** 2
    np.fill_diagonal(settles, 1)
    gains = doubt * (settles @ doubt)
    likely = np.flatnonzero(chances[open_to] >= 0.5)
    best_seed = int(open_to[likely[gains[likely].argmax()]]) if len(likely) else None
    questions: list[int] = []
    for _ in range(min(_QUESTIONS, len(open_to))):
        gains = doubt * (settles @ doubt)
        gains[questions] = -1
        questions.append(int(gains.argmax()))
        doubt = doubt * (1 - settles[questions[-1]])
    return open_to[questions].tolist(), best_seed
