"""A belief, put as a ranking with its evidence, name, readings and questions."""

from functools import cached_property

import numpy as np

from suchlike.expansion.auto.incidence import Board
from suchlike.expansion.auto.labels import best_label
from suchlike.expansion.auto.model import THIN_F1, Belief, best_cut
from suchlike.expansion.auto.readings import rival_groups
from suchlike.expansion.evidence import MOST_EVIDENCE, Evidence, of_both_sources
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Insight, Ranking, Reading, Sources

_LEAST_CHANCE = 0.1
_LABELLING_SETS = 24
_EXAMPLES = 3
_CONSIDERED = 250
_QUESTIONS = 10


class Answer:
    def __init__(self, sources: Sources, board: Board, belief: Belief, chances: Array) -> None:
        self._sources, self._board, self._belief = sources, board, belief
        self._order = np.argsort(-chances, kind="stable")
        self._chances = chances[self._order]
        self._columns = self._order + board.table.decided

    def ranking(self, notes: list[str]) -> Ranking:
        board, chances = self._board, self._chances
        cut, expected_f1 = best_cut(chances)
        cut = min(cut, int(np.count_nonzero(chances >= _LEAST_CHANCE)))
        unrelated = self._belief.view.hits.max() < min(board.table.seed_count, 2)
        if expected_f1 < THIN_F1 or unrelated:
            notes.append(
                "The evidence is thin, so check these. More seeds, or sources that list them, would help."
            )
        return Ranking(
            board.listed[self._columns],
            board.nodes[self._columns],
            chances,
            cut,
            self._explain,
            tuple(notes),
            aliases=lambda position: self._aliases.get(position, ()),
            seed_aliases=lambda seed: self._aliases.get(len(self._columns) + seed, ()),
            doubted=self._belief.doubted,
            insight=lambda: self._insight(cut),
        )

    @cached_property
    def _aliases(self) -> dict[int, list[int]]:
        return self._board.aliases(np.append(self._columns, np.arange(self._board.table.seed_count)))

    def _explain(self, position: int) -> tuple[Evidence, ...]:
        board, belief, column = self._board, self._belief, self._columns[position]
        strengths = (belief.say * belief.verdicts.precision + 1e-12) * board.table.holds[:, column]
        strengths /= max(strengths.sum(), 1e-30)
        found = []
        for side in board.sides:
            own = strengths[side.rows]
            best = np.argsort(-own, kind="stable")[: min(MOST_EVIDENCE, np.count_nonzero(own))].tolist()
            pieces = [
                side.proposals.evidence(row, side.columns[column], own[row] / own.sum()) for row in best
            ]
            found.append((pieces, float(own.sum())))
        return of_both_sources(found)

    def _insight(self, cut: int) -> Insight:
        holds = self._belief.view.open[:, self._order]
        questions, best_seed = choose_questions(holds, self._belief.say, self._chances)
        # The name must fit what is printed, even when a rival reading is nearly as likely.
        members = np.arange(len(self._chances)) < cut if cut else self._chances
        return Insight(self._label(holds, members), self._readings(holds), tuple(questions), best_seed)

    def _label(self, holds: Array, members: Array) -> str:
        view = self._belief.view
        shared = holds @ members
        match = (2 * shared / (view.others + members.sum())) ** 3 * (view.hits + 0.3) * view.counted
        match *= np.sqrt(self._belief.say + 0.03)
        return best_label(
            (text, merit * match[side.rows][row])
            for side in self._board.sides
            for row in np.argsort(-match[side.rows], kind="stable")[:_LABELLING_SETS].tolist()
            for text, merit in side.proposals.labels(row)
            if match[side.rows][row] > 0.04 * match.max()
        )

    def _readings(self, holds: Array) -> tuple[Reading, ...]:
        groups = rival_groups(self._belief.view, self._belief.posterior)
        if len(groups) < 2:
            return ()
        claims = holds[[group.leader for group in groups]].sum(axis=0)
        readings = []
        for leader, probability in groups:
            members = np.flatnonzero(holds[leader])
            telling = members[np.argsort(claims[members], kind="stable")[:_EXAMPLES]]
            key, size = f"{self._board.keys[leader]:016x}", int(self._board.table.sizes[leader])
            examples = tuple(map(self._name, self._columns[telling].tolist()))
            readings.append(Reading(key, self._label(holds, holds[leader]), probability, size, examples))
        # Two readings that we can only give the same name would be no choice to a user.
        distinct = {
            reading.label.casefold().removesuffix("s") or reading.key: reading
            for reading in reversed(readings)
        }
        kept = tuple(reading for reading in readings if reading in distinct.values())
        return kept if len(kept) > 1 else ()

    def _name(self, column: int) -> str:
        lists, graph, listed = (
            self._sources.lists,
            self._sources.graph,
            self._board.listed[column : column + 1],
        )
        if lists is not None and listed[0] != MISSING:
            return lists.names(listed)[0]
        assert graph is not None
        return graph.name(int(self._board.nodes[column]))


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
