"""The default method. Whatever a source offers is a set that might be the one meant.

`proposers` find sets, which become the rows of one `incidence` matrix. `measuring` turns that into the
`features` from which a `network` gives each candidate its probability. The `cut`, the `readings`
and the `explanation` follow from those.

    library.expand(["Ohio", "Texas", "Oregon"])
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from suchlike.expansion.auto.explanation import Explanation
from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.auto.model import Belief, bundled_weights, infer
from suchlike.expansion.auto.steadying import FirstView, steadied
from suchlike.expansion.graphs.decided import NOTHING_DECIDED
from suchlike.expansion.ranker import Query, Ranking, Sources

_REMEMBERED_REVIEWS = 32


class Auto:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        # Every answer of a review goes back to the same seeds.
        self._first_view = lru_cache(_REMEMBERED_REVIEWS)(self._from_seeds_alone)

    def rank(self, query: Query) -> Ranking:
        belief = self.believe(query)
        if belief is None:
            nothing = np.empty(0, np.int64)
            note = "Nothing ties the seeds to any other name. Add sources that name them among others."
            return Ranking(nothing, nothing, np.empty(0), 0, lambda position: (), (note,))
        notes, chosen = [], belief.measures.incidence.row_of(query.reading)
        if query.reading is not None and chosen is None:
            notes.append("The reading that was chosen no longer fits the seeds, and was set aside.")
        taken = chosen if query.is_seedless and not query.rejected else None
        return Explanation(self._sources, belief, query.stand_ins, taken).ranking(notes)

    def believe(self, query: Query) -> Belief | None:
        if not (query.accepted or query.rejected):
            return self._judge_whole_sets(query, in_full=False)
        # A review works down to the unlikely candidates, and one answer can raise them, so none is sampled.
        if (belief := self._judge_whole_sets(query, in_full=True)) is None:
            return None
        seeds = query.seeds[: len(query.seeds) - query.accepted]
        first = self._first_view(
            replace(query, seeds=seeds, rejected=(), accepted=0, decided=NOTHING_DECIDED)
        )
        return belief if first is None else steadied(belief, first)

    def _from_seeds_alone(self, query: Query) -> FirstView | None:
        belief = self._judge_whole_sets(query, in_full=True)
        return None if belief is None else FirstView.of(belief)

    def _judge_whole_sets(self, query: Query, in_full: bool) -> Belief | None:
        belief = self._judge(query, in_full)
        if belief is not None and belief.left_out:
            return self._judge(replace(query, top=len(belief.chances) + belief.left_out), in_full) or belief
        return belief

    def _judge(self, query: Query, in_full: bool) -> Belief | None:
        incidence = lay_out(self._sources, query)
        if incidence is None:
            return None
        return infer(bundled_weights(), incidence, incidence.row_of(query.reading), in_full)
