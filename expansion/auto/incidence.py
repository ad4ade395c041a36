"""The incidence matrix of a query: a row for each set that was proposed, a column for each entity."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.crowds import find_crowds
from suchlike.expansion.auto.features import CLUE_NAMES, CLUES, TRAIT_NAMES, TRAITS, check_names
from suchlike.expansion.auto.proposers import Columns, Proposals, Proposer
from suchlike.expansion.auto.proposers.branches import propose_branches
from suchlike.expansion.auto.proposers.graph import propose_conditions
from suchlike.expansion.auto.proposers.lists import propose_lists
from suchlike.expansion.auto.proposers.text import propose_text
from suchlike.expansion.auto.spelling import SpeltNames
from suchlike.expansion.evidence import SOURCES, Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.set_keys import parse_key
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query, Sources

PROPOSERS: dict[str, Callable[[Sources, Query, Columns], Proposer | None]] = {
    "lists": propose_lists,
    "conditions": propose_conditions,
    "branches": propose_branches,
    "text": propose_text,
}
"""Each in turn finds its sets, and adds their members to the columns. `features` declares what each tells."""
_THIN = 6


class ProposerRows(NamedTuple):
    """One proposer's rows."""

    proposals: Proposals
    rows: slice
    columns: Array
    """For each column of the matrix, the proposer's own, or `MISSING`."""


class Incidence:
    """The columns are the seeds, the accepted names, the rejected ones, and then the candidates."""

    def __init__(self, sources: Sources, columns: Columns, proposed: dict[str, Proposals]) -> None:
        self.columns, self.given = columns, columns.given
        self.sizes, self.keys, self.counted = (
            np.concatenate([getattr(one, name) for one in proposed.values()])
            for name in ("sizes", "keys", "counted")
        )
        self.holds = np.zeros((len(self.sizes), len(columns)), bool)
        self.sources = np.zeros(len(self.sizes), np.int64)
        """For each set, its source's place in `SOURCES`. `known` and `fame` have a row for each."""
        self.known = np.array([columns.ids[source] for source in SOURCES]) != MISSING
        self.fame = np.zeros(self.known.shape, np.float32)
        self.traits = dict(zip(TRAIT_NAMES, np.zeros((len(TRAIT_NAMES), len(self.sizes))), strict=True))
        self.clues = dict(zip(CLUE_NAMES, np.zeros((len(CLUE_NAMES), len(columns))), strict=True))
        self.blocks: list[ProposerRows] = []
        for name, proposals in proposed.items():
            self._add(name, proposals)
        self.crowds = find_crowds(self.holds, columns)
        names = SpeltNames(sources, columns.only(self.crowds.judged))
        self.clues |= {name: values[self.crowds.stand_ins] for name, values in names.likeness().items()}
        self.shapes = {name: values[self.crowds.stand_ins] for name, values in names.shapes().items()}

    def _add(self, name: str, proposals: Proposals) -> None:
        check_names(proposals.traits, TRAITS[name])
        check_names(proposals.clues, CLUES[name])
        start, source = self.blocks[-1].rows.stop if self.blocks else 0, list(SOURCES).index(proposals.source)
        rows, ids = slice(start, start + len(proposals.sizes)), self.columns.ids[proposals.source]
        own = np.where(ids == MISSING, MISSING, places_in(proposals.ids, ids))
        self.blocks.append(ProposerRows(proposals, rows, own))

        def spread(values: Array) -> Array:
            laid: Array = values.take(own, axis=-1) * (own != MISSING)
            return laid

        self.holds[rows], self.sources[rows] = spread(proposals.holds), source
        self.fame[source] = np.maximum(self.fame[source], spread(proposals.fame))
        for trait, values in (proposals.traits | {"proposed": 1}).items():
            self.traits[f"{name}.{trait}"][rows] = values
        for clue, values in proposals.clues.items():
            self.clues[f"{name}.{clue}"] = spread(values)

    def labels(self, row: int) -> list[tuple[str, float]]:
        block = self._block_of(row)
        return block.proposals.labels(row - block.rows.start)

    def evidence(self, row: int, column: int, share: float) -> Evidence:
        block = self._block_of(row)
        return block.proposals.evidence(row - block.rows.start, block.columns[column], share)

    def rivals(self, row: int) -> list[int]:
        block = self._block_of(row)
        return [block.rows.start + rival for rival in block.proposals.rivals(row - block.rows.start)]

    def are_whole(self) -> Array:
        """Marks the sets whose members all have a column."""
        whole: Array = self.counted & (np.count_nonzero(self.holds, axis=1) >= self.sizes)
        for proposals, rows, _ in self.blocks:
            whole[rows] |= proposals.are_whole() if proposals.are_whole else False
        # What prose offers are hints at a kind, and no sets to decide as one.
        whole[self.traits["text.proposed"] > 0] = False
        return whole

    def _block_of(self, row: int) -> ProposerRows:
        return next(block for block in self.blocks if row < block.rows.stop)

    def row_of(self, key: str | None) -> int | None:
        return next(iter(np.flatnonzero(self.keys == parse_key(key)).tolist()), None) if key else None


def lay_out(sources: Sources, query: Query) -> Incidence | None:
    """None if no set ties the seeds to anything else. Prose is heard only where the rest is thin."""
    incidence = _lay_out(replace(sources, text=None), query)
    if sources.text is None or (incidence and not _is_thin(incidence)):
        return incidence
    return _lay_out(sources, query)


def _is_thin(incidence: Incidence) -> bool:
    """Whether the sets that hold two seeds in three, and two at least, hold few other names between them."""
    given = incidence.given
    hits = incidence.holds[:, given.seeds].sum(axis=1)
    is_full = hits >= max(2 * given.seed_count / 3, min(given.seed_count, 2))
    return bool(incidence.holds[is_full & incidence.counted, given.seed_count :].any(axis=0).sum() < _THIN)


def _lay_out(sources: Sources, query: Query) -> Incidence | None:
    columns = Columns(query)
    proposers = {name: propose(sources, query, columns) for name, propose in PROPOSERS.items()}
    proposed = {name: proposer.proposals() for name, proposer in proposers.items() if proposer}
    if len(columns) == columns.given.decided or not proposed:
        return None
    incidence = Incidence(sources, columns, proposed)
    return incidence if incidence.holds[:, columns.given.decided :].any() else None
