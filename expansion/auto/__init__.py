"""The default method. A list and a graph condition are the same thing: a set that might be the one meant.

Each source proposes sets (`list_sets`, `graph_sets`), which are laid over one row of entities (`board`).
One small network gives each set a probability of being meant, and a second turns the sets' votes into each
candidate's probability of belonging (`belief`), with a second look where that is unsure (`reconsidering`).
The cut, the readings and the questions follow from those.

    library.expand(["Ohio", "Texas", "Oregon"])
"""

import numpy as np

from suchlike.expansion.auto.explanation import Answer
from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.auto.model import bundled_model, infer
from suchlike.expansion.auto.reconsidering import reconsidered
from suchlike.expansion.ranker import Query, Ranking, Sources


class Auto:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def rank(self, query: Query) -> Ranking:
        board = lay_out(self._sources, query)
        if not board.table.has_candidates:
            nothing = np.empty(0, np.int64)
            note = "No list or fact ties the seeds to anything else. Add sources that name them among others."
            return Ranking(nothing, nothing, np.empty(0), 0, lambda position: (), (note,))
        chosen, notes = None, []
        if query.reading is not None:
            keys = [f"{key:016x}" for key in board.keys.tolist()]
            if query.reading in keys:
                chosen = keys.index(query.reading)
            else:
                notes.append("The reading that was chosen no longer fits the seeds, and was set aside.")
        belief = infer(bundled_model(), board.table, chosen)
        chances = reconsidered(self._sources, query, board, belief) if chosen is None else belief.chances
        return Answer(self._sources, board, belief, chances).ranking(notes)
