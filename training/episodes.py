"""Queries and whole reviews as users make them, each with the truth about its sets and candidates."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from suchlike.evaluation import GoldClass
from suchlike.expansion.auto.incidence import Incidence, lay_out
from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.auto.model import Belief, believe, inputs_of
from suchlike.expansion.auto.network import Inputs, Weights
from suchlike.expansion.auto.questions import choose_questions
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.iris import is_iri
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.seeds import find_entities
from suchlike.expansion.names import name_keys
from suchlike.expansion.ranker import Entity, Query, Sources

Choice = TypeVar("Choice")
SAMPLED_CANDIDATES = 256
_SEED_COUNTS = {1: 0.05, 2: 0.09, 3: 0.62, 4: 0.08, 5: 0.06, 8: 0.05, 15: 0.03, 50: 0.02}
# How seeds are chosen: evenly, in proportion to their fame, among the best known, or as they come to mind.
_DRAWS = {"even": 0.45, "by fame": 0.15, "best known": 0.25, "from memory": 0.15}
_BEST_KNOWN = 6
# How a review picks what to answer. Without a seat for the last two, pasted terms would be new to the model.
_POLICIES = {"questions": 0.45, "top": 0.35, "above the cut": 0.1, "by hand": 0.1}
_ANSWERS_PER_STEP = (1, 2, 4, 6, 10)
_WRONG_SEED, _REVIEW, _READING, _SLIP = 0.1, 0.18, 0.04, 0.01
# How often a lone seed gets strangers for company, so that seeds with nothing in common earn no confidence.
_UNRELATED = 0.35
_GOOD_READING = 0.7


class Example(NamedTuple):
    """One query. Its candidates are a sample that favours the likely ones."""

    inputs: Inputs
    right: Array
    """For each candidate: one for a member, a half for a borderline name, else zero."""
    precision: Array
    recall: Array
    meant: Array
    """For each set: its share of being the one meant, times the F1 of the best."""
    wanted: int | Array
    """The members that are undecided, among the candidates or not."""
    accepted: int | Array


class Teacher:
    """Knows one class, and who in one library belongs to it."""

    def __init__(
        self, sources: Sources, gold: GoldClass, chance: np.random.Generator, player: Weights | None
    ) -> None:
        """`player` asks the questions of reviews. With none, a plain guess does."""
        self._sources, self._gold, self._chance, self._player = sources, gold, chance, player
        self._by_iri = is_iri(gold.members[0][0])
        entities = _entities(sources, [names[0] for names in gold.members], min(8, len(gold.members)))
        found = [
            (names[0], one) for names, one in zip(gold.members, entities, strict=True) if one != Entity()
        ]
        self.names = [name for name, _ in found]
        """The members that the library has."""
        self._ids = np.array([entity for _, entity in found], np.int64).reshape(-1, len(Entity._fields))
        keys = name_keys(name for names in gold.members for name in names)
        self._listed = sources.lists.find(keys) if sources.lists and not self._by_iri else None
        neutral = sources.lists.find(name_keys(gold.neutral)) if sources.lists else self._ids[:0, 0]
        self._neutral = neutral[neutral != MISSING]
        self._terms, self._neutral_terms = (
            np.setdiff1d(sources.text.keys.find(some) if sources.text else [], [MISSING])
            for some in (keys, name_keys(gold.neutral))
        )

    def episode(self, rival: Array | None = None) -> Iterator[Example]:
        """`rival` is another set of list entities. The seeds then fit both, and answers must settle it."""
        chance = self._chance
        seeds = self._seeds(rival)
        if len(seeds) == 1 and chance.random() < _UNRELATED:
            seeds += tuple(self._stranger() for _ in range(chance.integers(1, 4)))
        elif len(seeds) > 1 and rival is None and chance.random() < _WRONG_SEED:
            seeds += (self._stranger(),)
        # A large class is first judged by a part of it, and then whole.
        top = max(Query.top, int(len(self.names) * 1.2) * (chance.random() < 0.5))
        query = Query(tuple(dict.fromkeys(seed for seed in seeds if seed != Entity())), top=top)
        reviewing = chance.random() < (_REVIEW if rival is None else 0.5)
        policy, choosing = _draw(_POLICIES, chance), chance.random() < _READING
        for count in (*(_ANSWERS_PER_STEP if reviewing else ()), 0):
            if not query.seeds or (incidence := lay_out(self._sources, query)) is None:
                return
            belief, right, example = self._observe(incidence, choosing)
            yield example
            if not count or not example.wanted:
                return
            # A review that has just used its class up must not go on to a wider one.
            query = self._answered(query, belief, right, policy, min(count, int(example.wanted)))

    def _seeds(self, rival: Array | None) -> tuple[Entity, ...]:
        chance, draw = self._chance, _draw(_DRAWS, self._chance)
        pool = (
            np.flatnonzero(np.isin(self._ids[:, 0], rival))
            if rival is not None
            else np.arange(len(self._ids))
        )
        count = min(_draw(_SEED_COUNTS, chance), len(pool), len(self._ids) * 2 // 3)
        if count < 1:
            return ()
        odds = self._fame(self._ids[pool]) ** (draw != "even")
        familiar = np.isin(np.array(self.names)[pool], self._gold.queries[0] if self._gold.queries else [])
        if draw == "from memory" and familiar.sum() >= count:
            odds = familiar.astype(float)
        elif draw in ("best known", "from memory"):
            odds = (np.argsort(np.argsort(-odds + chance.random(len(odds)))) < _BEST_KNOWN + count - 3) + 1e-9
        names = [self.names[number] for number in chance.choice(pool, count, False, odds / odds.sum())]
        return tuple(_entities(self._sources, names, count))

    def _observe(self, incidence: Incidence, choosing: bool) -> tuple[Belief, Array, Example]:
        measures, given, judged = Measures(incidence), incidence.given, self._judge(incidence)
        right = judged[given.decided :]
        borderline = np.isin(incidence.columns.ids["lists"][given.decided :], self._neutral)
        borderline |= np.isin(incidence.columns.ids["text"][given.decided :], self._neutral_terms)
        borderline &= ~right
        wanted = max(len(self.names) - int(judged[: given.decided].sum()), 0)
        found = measures.open @ right.astype(np.float32)
        precision = found / np.maximum(
            measures.overlaps.diagonal(), 0.5 * measures.others * incidence.counted + 1e-3
        )
        kept, accepted = found + measures.accepted, given.accepted_count
        f1 = 2 * kept / (measures.others + measures.accepted + measures.rejections + wanted + accepted)
        chosen = int(f1.argmax()) if choosing and f1.max() > _GOOD_READING else None
        inputs = inputs_of(measures, chosen)
        if self._player:
            belief = believe(self._player, measures, inputs, chosen)
        else:
            belief = Belief(
                measures, 2 * np.log(measures.guess + 1e-9), precision, measures.guess @ measures.open
            )
        # The set meant is taken to be any that matches the class well, the best far more than the rest.
        meant = (f1 + 1e-3) ** 8 / measures.crowd
        sample, stands_for = self._sample(belief)
        example = Example(
            Inputs(
                inputs.sets.astype(np.float16),
                inputs.candidates[measures.crowds.stand_ins[given.decided + sample] - given.decided].astype(
                    np.float16
                ),
                np.packbits(incidence.holds[:, given.decided + sample], axis=1),
                inputs.prior,
                stands_for,
            ),
            (right + borderline / 2)[sample].astype(np.float16),
            precision.astype(np.float16),
            np.minimum(found / max(wanted, 1), 1).astype(np.float16),
            (meant / meant.sum() * f1.max()).astype(np.float16),
            wanted,
            accepted,
        )
        return belief, right, example

    def _sample(self, belief: Belief) -> tuple[Array, Array]:
        """Systematic sampling, blind to the truth: the network would read that off the weights."""
        interest = (
            np.sqrt(belief.chances) + 0.3 * np.sqrt(belief.measures.guess @ belief.measures.open) + 0.04
        )
        room = min(SAMPLED_CANDIDATES - 1, len(interest))
        odds = interest * room / interest.sum()
        for _ in range(8):
            odds = np.minimum(odds * room / odds.sum(), 1) if room < len(odds) else np.ones(room)
        marks = np.floor(np.append(0, np.cumsum(odds[belief.order], dtype=float)) + self._chance.random())
        sample = belief.order[np.diff(marks) > 0]
        return sample, (1 / odds[sample]).astype(np.float32)

    def _answered(self, query: Query, belief: Belief, right: Array, policy: str, count: int) -> Query:
        chance, incidence = self._chance, belief.measures.incidence
        if policy == "by hand":
            members = np.flatnonzero(right)
            asked = chance.permutation(members)[: min(count**2, len(members) // 2)]
        elif policy == "questions" or (policy == "above the cut" and count != _ANSWERS_PER_STEP[2]):
            asked = np.array(choose_questions(belief.measures.open, belief.say, belief.chances)[0][:count])
        else:
            asked = belief.order[: count if policy == "top" else belief.cut[0]]
        yes = right[asked] ^ (chance.random(len(asked)) < _SLIP)
        ids = np.array([*incidence.columns.ids.values()])[:, incidence.given.decided :]
        accepted, rejected = (
            tuple(map(Entity, *ids[:, part].tolist())) for part in (asked[yes], asked[~yes])
        )
        return Query(
            query.seeds + accepted,
            query.rejected + rejected,
            top=query.top,
            accepted=query.accepted + len(accepted),
        )

    def _judge(self, incidence: Incidence) -> Array:
        listed, nodes = incidence.columns.ids["lists"], incidence.columns.ids["graph"]
        right: Array = np.isin(nodes, self._ids[:, 1]) & (nodes != MISSING)
        if self._listed is not None:
            right[listed != MISSING] = np.isin(listed[listed != MISSING], self._listed)
        return right | np.isin(incidence.columns.ids["text"], self._terms)

    def _fame(self, ids: Array) -> Array:
        lists, graph = self._sources.lists, self._sources.graph
        fame = np.ones(len(ids))
        if graph is not None:
            fame += graph.facts.lengths(ids[:, 1].clip(0)) * (ids[:, 1] != MISSING)
        if lists is not None and not self._by_iri:
            fame = np.where(ids[:, 0] == MISSING, 1, lists.degrees[ids[:, 0]] + lists.mentions(ids[:, 0]))
        elif graph is None and self._sources.text:
            fame = self._sources.text.counts[ids[:, 2]]
        return np.asarray(fame, float)

    def _stranger(self) -> Entity:
        """Any entity, the well known more often."""
        lists, graph, chance = self._sources.lists, self._sources.graph, self._chance
        if lists is not None and not self._by_iri:
            pool = chance.choice(np.flatnonzero(lists.degrees), 2000)
            text = lists.names(_one_of(pool, lists.degrees[pool].astype(float) ** 2, chance))[0]
        elif graph is None and (prose := self._sources.text):
            text = prose.names(chance.choice(prose.typical, 1))[0]
        else:
            assert graph is not None
            pool = chance.integers(len(graph), size=50)
            text = graph.nodes.texts(_one_of(pool, graph.facts.lengths(pool) + 0.01, chance))[0]
        return _entities(self._sources, [text], 1)[0]


def _entities(sources: Sources, names: list[str], seed_count: int) -> list[Entity]:
    return [found.entity for found in find_entities(sources, names, seed_count)[0]]


def _one_of(pool: Array, odds: Array, chance: np.random.Generator) -> Array:
    return chance.choice(pool, 1, p=odds / odds.sum())


def _draw(shares: dict[Choice, float], chance: np.random.Generator) -> Choice:
    choices: Sequence[Choice] = list(shares)
    return choices[chance.choice(len(choices), p=list(shares.values()))]
