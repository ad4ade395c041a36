"""Queries as users make them, each laid out on a board with the truth about its sets and candidates."""

from dataclasses import dataclass

import numpy as np

from suchlike.evaluation import GoldClass
from suchlike.expansion.auto.incidence import Board, Table, lay_out
from suchlike.expansion.graphs.iris import is_iri
from suchlike.expansion.graphs.selection import likelihood, softmax
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.seeds import find_entities
from suchlike.expansion.names import name_key
from suchlike.expansion.ranker import Entity, Query, Sources

_SEED_COUNTS = {1: 0.07, 2: 0.1, 3: 0.48, 4: 0.08, 5: 0.07, 8: 0.1, 15: 0.06, 50: 0.04}
_WRONG_SEED, _ANSWERS = 0.15, 0.35
# How often a lone seed gets strangers for company, so that seeds with nothing in common earn no confidence.
_UNRELATED = 0.35


@dataclass
class Episode:
    kind: str
    name: str
    table: Table
    right: np.ndarray
    """For each candidate: whether it is a member."""
    wanted: int
    """The members that are not seeds, on the board or not."""


class Teacher:
    """Knows one class, and who in one library belongs to it."""

    def __init__(self, sources: Sources, gold: GoldClass) -> None:
        self._sources, self._gold = sources, gold
        self._by_iri = is_iri(gold.members[0][0])
        self._keys = {name_key(name) for names in gold.members for name in names}
        self._names = [names[0] for names in gold.members]
        self._entities = _entities(sources, self._names, min(len(self._names), 8))
        self._nodes = np.array([entity.node for entity in self._entities if entity.node != MISSING], int)
        self.findable = [number for number, entity in enumerate(self._entities) if entity != Entity()]

    def episode(
        self, kind: str, chance: np.random.Generator, rival: np.ndarray | None = None
    ) -> Episode | None:
        """`rival` is another set of list entities. The seeds then fit both, and a rejection may settle it."""
        pool = [n for n in self.findable if rival is None or self._entities[n].listed in rival]
        count = chance.choice(list(_SEED_COUNTS), p=list(_SEED_COUNTS.values()))
        count = min(count, len(pool), len(self.findable) * 2 // 3)
        if count < 1:
            return None
        # People think of the famous members first; tests draw them evenly.
        odds = np.array([self._fame(self._entities[number]) for number in pool]) ** chance.choice([0, 0, 0.7])
        names = [self._names[number] for number in chance.choice(pool, count, False, odds / odds.sum())]
        seeds = tuple(dict.fromkeys(_entities(self._sources, names, count)))
        board = lay_out(self._sources, Query(seeds))
        right, extra, rejected = self._judge(board), (), ()
        wrong = np.flatnonzero(~right[len(seeds) :]) + len(seeds)
        if rival is not None:
            wrong = chance.permutation(wrong[np.isin(board.listed[wrong], rival)])
            rejected = self._pick(board, wrong[: chance.choice([0, 1, 1, 1, 2])])
        elif count == 1 and chance.random() < _UNRELATED:
            extra = tuple(
                dict.fromkeys(sum((self._stranger(chance) for _ in range(chance.integers(1, 4))), ()))
            )
            extra = tuple(entity for entity in extra if entity not in seeds)
        elif len(wrong) and count >= 2 and chance.random() < _WRONG_SEED:
            near = chance.random() < 0.3
            extra = self._pick(board, chance.choice(wrong, 1)) if near else self._stranger(chance)
        elif len(wrong) and chance.random() < _ANSWERS:
            asked = self._questions(board, right, chance)
            extra, rejected = self._pick(board, asked[right[asked]]), self._pick(board, asked[~right[asked]])
            count += len(extra)
        if extra or rejected:
            board = lay_out(self._sources, Query(seeds + extra, rejected))
        right = self._judge(board)[board.table.decided :]
        if (not right.any() and chance.random() < 0.5) or not len(right) or not len(board.table.sizes):
            return None
        return Episode(kind, self._gold.name, board.table, right, max(len(self.findable) - count, 1))

    def _questions(self, board: Board, right: np.ndarray, chance: np.random.Generator) -> np.ndarray:
        """Doubtful candidates, chosen blind: were only wrong ones picked, a rejection would prove nothing."""
        table = board.table
        hits = table.holds[:, : table.seed_count].sum(axis=1)
        votes = (
            softmax(likelihood(hits, table.sizes, 0, table.seed_count) / 2) @ table.holds[:, table.decided :]
        )
        doubt = (votes * (1.01 - votes)) ** 2 + 1e-12
        count = min(chance.choice([1, 1, 2, 3, 5, 10, 20]), len(doubt) // 2, int(right.sum()))
        return chance.choice(len(doubt), count, False, doubt / doubt.sum()) + table.decided

    def _judge(self, board: Board) -> np.ndarray:
        right = np.isin(board.nodes, self._nodes)
        lists = self._sources.lists
        if lists is not None and not self._by_iri:
            listed = board.listed != MISSING
            right[listed] = np.isin(board.listed[listed], lists.find(list(self._keys)))
        return right

    def _fame(self, entity: Entity) -> float:
        lists, graph = self._sources.lists, self._sources.graph
        if entity.listed != MISSING:
            return float(lists.degrees[entity.listed])
        return 1.0 + graph.facts.lengths(np.array([entity.node]))[0]

    def _pick(self, board: Board, columns: np.ndarray) -> tuple[Entity, ...]:
        return tuple(map(Entity, board.listed[columns].tolist(), board.nodes[columns].tolist()))

    def _stranger(self, chance: np.random.Generator) -> tuple[Entity, ...]:
        """Any entity, the well known more often."""
        lists, graph = self._sources.lists, self._sources.graph
        if lists is not None and not self._by_iri:
            pool = chance.choice(np.flatnonzero(lists.degrees), 2000)
            odds = lists.degrees[pool].astype(float) ** 2
            text = lists.names(chance.choice(pool, 1, p=odds / odds.sum()))[0]
        else:
            pool = chance.integers(len(graph), size=50)
            odds = graph.facts.lengths(pool) + 0.01
            text = graph.nodes[int(chance.choice(pool, p=odds / odds.sum()))]
        return tuple(entity for entity in _entities(self._sources, [text], 1) if entity != Entity())


def _entities(sources: Sources, texts: list[str], seed_count: int) -> list[Entity]:
    return [found.entity for found in find_entities(sources, texts, seed_count)[0]]
