"""A belief, put as a ranking with its evidence, name, readings and questions."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from suchlike.expansion.auto.class_names import Witness, class_name
from suchlike.expansion.auto.labels import ScopeLabel, best_label
from suchlike.expansion.auto.model import Belief
from suchlike.expansion.auto.questions import Questions, choose_questions, choose_sets
from suchlike.expansion.auto.readings import WIDER, rival_groups
from suchlike.expansion.evidence import MOST_EVIDENCE, Evidence, merged_evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.graphs.selection import softmax
from suchlike.expansion.graphs.set_keys import key_text
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import name_key, name_keys
from suchlike.expansion.ranker import Insight, RankedSet, Ranking, Reading, SetQuestion, Sources, WeighedSets
from suchlike.expansion.words import singular

_THIN_F1 = 0.5
# The seeds are related if the set meant is this likely to hold most of them, or three.
_RELATED = 0.6
_LEAST_COHESION = 0.2
_EVEN = 0.5
# A set's say in a name is its F1 against the class, to this power.
_LABELLING_SETS, _FUSSINESS, _LEAST_MATCH = 16, 3, 0.1
_RELATED_SETS, _NESTED = 16, 0.8
# A class this like a branch has the name of its top, whatever the branches above are called.
_SAME_AS_A_BRANCH = 0.95
_EXAMPLES = 3
# Nobody can vouch for more names from a dozen of them, and naming them all would hold up the next question.
_LARGEST_ASKED = 1_000


class Explanation:
    def __init__(
        self, sources: Sources, belief: Belief, stand_ins: int = 0, taken: int | None = None
    ) -> None:
        """The first `stand_ins` seeds are ranked too, and the set in the row `taken` is kept whole."""
        self._sources, self._belief, self._incidence = sources, belief, belief.measures.incidence
        chances, (cut, _) = belief.chances[belief.order], belief.cut
        columns = np.append(np.arange(stand_ins), belief.order + self._incidence.given.decided)
        chances, cut = np.append(np.full(stand_ins, chances[0]), chances), cut + stand_ins
        if taken is not None:
            held = self._incidence.holds[taken, columns]
            inside = held | (np.arange(len(columns)) < cut)
            chances = np.where(inside, np.maximum(chances, chances[~inside].max(initial=_EVEN)), chances)
            order = np.lexsort((-chances, ~inside))
            columns, chances, cut = columns[order], chances[order], int(inside.sum())
        self._columns, self._chances, self._cut, self._is_taken = columns, chances, cut, taken is not None
        self._stand_ins = stand_ins

    @cached_property
    def _offers(self) -> Callable[[int], list[tuple[str, float]]]:
        return cache(self._incidence.labels)

    def ranking(self, notes: list[str]) -> Ranking:
        belief, ids = self._belief, self._incidence.columns.ids
        is_thin = belief.cut[1] < _THIN_F1 or not self._are_seeds_related()
        # Prose has some terms nearest to any seeds, however unlike each other those are.
        is_prose = np.all(self._incidence.traits["text.proposed"])
        is_thin |= bool(is_prose and self._incidence.traits["text.cohesion"].max() < _LEAST_COHESION)
        if is_thin and not self._is_taken:
            notes.append(
                "The evidence is thin, so check these. More seeds, or sources that list them, would help."
            )
            if is_prose and not self._incidence.traits["text.encoded"].any():
                notes.append("They come from prose alone, which a library reads better with `add --encoder`.")
        return Ranking(
            ids["lists"][self._columns],
            ids["graph"][self._columns],
            self._chances,
            self._cut,
            lambda position: self._explain(self._columns[position]),
            tuple(notes),
            aliases=lambda position: self._aliases.get(position, ()),
            seed_aliases=lambda seed: self._aliases.get(len(self._columns) + seed, ()),
            doubted=belief.doubted,
            sets=self._sets,
            terms=ids["text"][self._columns],
            insight=self._insight,
            set_questions=self._set_questions,
            find_set=self._find_set,
        )

    @cached_property
    def _holds(self) -> Array:
        """A row per set, and a column per position in the ranking."""
        return self._belief.measures.holds.take(self._columns, axis=1)

    @cached_property
    def _questions(self) -> Questions:
        return choose_questions(self._holds, self._belief.say, self._chances)

    @cached_property
    def _are_whole(self) -> Array:
        return self._incidence.are_whole()

    def _find_set(self, key: str) -> RankedSet | None:
        incidence, row = self._incidence, self._incidence.row_of(key)
        if row is None or not self._are_whole[row]:
            return None
        evidence = incidence.evidence(row, int(incidence.holds[row].argmax()), 1)
        return RankedSet(np.flatnonzero(self._holds[row]), self._set_label(row), evidence)

    def _set_questions(self) -> tuple[SetQuestion, ...]:
        chosen = choose_sets(self._holds, softmax(self._belief.meant), self._chances, self._are_whole)
        keys, sizes = self._incidence.keys, self._incidence.sizes
        return tuple(
            SetQuestion(
                key_text(keys[row]),
                not place and gain > self._questions.gain and int(sizes[row]) <= _LARGEST_ASKED,
            )
            for place, (row, gain) in enumerate(chosen)
        )

    def _are_seeds_related(self) -> bool:
        incidence, seeds = self._incidence, self._incidence.given.seeds
        holds_most = self._belief.measures.hits >= min(incidence.given.seed_count // 2 + 1, 3)
        lists, graph, listed = self._sources.lists, self._sources.graph, incidence.columns.ids["lists"][seeds]
        keys = lists.keys.hashes[listed[listed != MISSING]] if lists else ()
        if graph and len(keys) and np.mean(graph.keys.find_hashes(np.asarray(keys)) != MISSING) > 0.5:
            # A site set may be all that a template shows, so alone it does not outweigh the graph's silence.
            is_stated = incidence.traits["lists.printed"] >= incidence.traits["lists.proposed"]
            holds_most &= np.any(holds_most & is_stated & incidence.counted)
        return bool(softmax(self._belief.meant) @ holds_most >= _RELATED)

    @cached_property
    def _aliases(self) -> dict[int, list[int]]:
        lists, members = self._incidence.columns.lists, np.arange(self._incidence.given.member_count)
        return lists.aliases(np.append(self._columns, members)) if lists else {}

    def _sets(self) -> WeighedSets:
        incidence = self._incidence
        holds = incidence.holds[:, np.append(np.arange(incidence.given.decided), self._columns)]
        return WeighedSets(
            incidence.keys, holds, self._belief.say, lambda row: best_label(self._offers(row)), self._explain
        )

    def _explain(self, column: int) -> tuple[Evidence, ...]:
        incidence, belief = self._incidence, self._belief
        strengths = (belief.say * belief.precision + 1e-12) * incidence.holds[:, column]
        strengths /= max(strengths.sum(), 1e-30)
        found = []
        for source in distinct(incidence.sources).tolist():
            own = strengths * (incidence.sources == source)
            best = np.argsort(-own, kind="stable")[: min(MOST_EVIDENCE, np.count_nonzero(own))].tolist()
            pieces = [incidence.evidence(row, column, own[row] / own.sum()) for row in best]
            # Several sets may point to one sentence, or to the same facts.
            lines = [
                piece.sentence or (piece.text if piece.path else row)
                for piece, row in zip(pieces, best, strict=True)
            ]
            pieces = [piece for place, piece in enumerate(pieces) if lines.index(lines[place]) == place]
            found.append((pieces, float(own.sum())))
        return tuple(map(self._without_stand_ins, merged_evidence(found)))

    def _without_stand_ins(self, piece: Evidence) -> Evidence:
        """They are none of the user's names."""
        drawn = name_keys(map(self._name, range(self._stand_ins)))
        return replace(piece, seeds=tuple(seed for seed in piece.seeds if name_key(seed) not in drawn))

    def _insight(self) -> Insight:
        # The name must fit what is printed, even when a rival reading is nearly as likely.
        members = np.arange(len(self._chances)) < self._cut if self._cut else self._chances
        questions, best_seed, _ = self._questions
        return Insight(
            self._label(self._holds, members), self._readings(self._holds), tuple(questions), best_seed
        )

    def _set_label(self, row: int) -> str:
        # A branch and its first level overlap, and would get one name by a vote.
        if self._incidence.traits["branches.proposed"][row]:
            return best_label(self._offers(row))
        # What a set's members share tells it from its rivals, even where nothing says what they are.
        scopes = [offer for offer in self._offers(row) if isinstance(offer[0], ScopeLabel)]
        return self._label(self._holds, self._holds[row]) or best_label(scopes)

    def _label(self, holds: Array, members: Array) -> str:
        measures, incidence = self._belief.measures, self._incidence
        accepted = incidence.given.accepted_count
        shared, sizes = holds @ members + measures.accepted, measures.others + measures.accepted
        f1 = 2 * shared / (sizes + members.sum() + accepted)
        match = f1**_FUSSINESS * incidence.counted * (measures.hits + 1) / (measures.hits.max() + 1)
        # Where no set is quite the class, the nearest get a little more say.
        match /= max(match.max(), _LEAST_MATCH) ** 0.4
        best = np.argsort(-match, kind="stable")[:_LABELLING_SETS]
        best = best[match[best] > _LEAST_MATCH]
        if not len(best):
            return ""
        if incidence.traits["branches.proposed"][best[0]] and f1[best[0]] >= _SAME_AS_A_BRANCH:
            return self._set_label(best[0])
        is_nested = shared >= _NESTED * np.minimum(sizes, members.sum() + accepted)
        nested = np.argsort(-f1 * is_nested, kind="stable")[: min(_RELATED_SETS, is_nested.sum())]
        coverage = shared / max(members.sum() + accepted, 1)
        witnesses = [
            Witness(match[row] * (row in best), f1[row], coverage[row], self._offers(row))
            for row in dict.fromkeys([*best.tolist(), *nested.tolist()])
        ]
        columns = np.append(np.arange(incidence.given.member_count), self._columns[members >= _EVEN])
        return class_name(witnesses, self._sources.lists, incidence.columns.ids["lists"][columns])

    def _readings(self, holds: Array) -> tuple[Reading, ...]:
        incidence, groups = self._incidence, rival_groups(self._belief.measures, softmax(self._belief.meant))
        if len(groups) < 2 or self._stand_ins:
            return ()
        claims = holds[[group.leader for group in groups]].sum(axis=0)
        # A set that resembles two readings counts for both.
        total, readings = max(sum(group.probability for group in groups), 1), []
        for leader, probability, _ in groups:
            members = np.flatnonzero(holds[leader])
            telling = members[np.argsort(claims[members], kind="stable")[:_EXAMPLES]]
            key, size = key_text(incidence.keys[leader]), int(incidence.sizes[leader])
            examples = tuple(map(self._name, self._columns[telling].tolist()))
            readings.append(Reading(key, self._set_label(leader), probability / total, size, examples))
        kept: list[Reading] = []
        for reading, group in zip(readings, groups, strict=True):
            if (reading.label or not group.is_long_shot) and not any(
                _are_twins(reading, one) for one in kept
            ):
                kept.append(reading)
        return tuple(kept) if len(kept) > 1 else ()

    def _name(self, column: int) -> str:
        entity = [ids[column] for ids in self._incidence.columns.ids.values()]
        return self._sources.names(np.array([entity]))[0]


def _are_twins(one: Reading, other: Reading) -> bool:
    """Two readings of one name and about one size would be no choice to a user."""
    names, sizes = {singular(one.label.casefold()), singular(other.label.casefold())}, (one.size, other.size)
    return bool(one.label) and len(names) == 1 and max(sizes) < WIDER * min(sizes)
