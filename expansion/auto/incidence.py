"""The incidence matrix of a query: a row for each set that was proposed, a column for each entity."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.features import CLUES, PROPOSED_CLUE_NAMES, TRAIT_NAMES, TRAITS, Table, as_rows
from suchlike.expansion.auto.proposers import EntityColumns, Proposals, Proposer
from suchlike.expansion.auto.proposers.branches import propose_branches
from suchlike.expansion.auto.proposers.graph import propose_conditions
from suchlike.expansion.auto.proposers.lists import propose_lists
from suchlike.expansion.auto.proposers.text import propose_text
from suchlike.expansion.evidence import SOURCES, Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.selection import likelihood
from suchlike.expansion.graphs.set_keys import parse_key
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query, Sources

PROPOSERS: dict[str, Callable[[Sources, Query, EntityColumns], Proposer | None]] = {
    "lists": propose_lists,
    "conditions": propose_conditions,
    "branches": propose_branches,
    "text": propose_text,
}
"""Each in turn finds its sets, and adds their members to the columns. `features` declares what each tells."""
_THIN = 6
# Were a set the class, it would still lack this share of the members, and hold this share of the others.
_LOG_STRAY = math.log(0.1)


class ProposerRows(NamedTuple):
    """One proposer's rows."""

    proposals: Proposals
    rows: slice
    columns: Array
    """For each column of the matrix, the proposer's own, or `MISSING`."""


class Incidence:
    """The columns are the seeds, the accepted names, the rejected ones, and then the candidates."""

    def __init__(self, sources: Sources, columns: EntityColumns, proposed: dict[str, Proposals]) -> None:
        self.library, self.columns, self.given = sources, columns, (given := columns.given)
        self.sizes, self.keys, self.counted = (
            np.concatenate([getattr(one, name) for one in proposed.values()])
            for name in ("sizes", "keys", "counted")
        )
        self.holds = np.empty((len(self.sizes), len(columns)), bool)
        self.sources = np.empty(len(self.sizes), np.int64)
        """For each set, its source's place in `SOURCES`. `known` and `fame` have a row for each."""
        self.known = np.array([columns.ids[source] for source in SOURCES]) != MISSING
        self.fame = np.zeros(self.known.shape, np.float32)
        self.traits, self.clues = (
            Table(TRAIT_NAMES, len(self.sizes)),
            Table(PROPOSED_CLUE_NAMES, len(columns)),
        )
        self.blocks: list[ProposerRows] = []
        for name, proposals in proposed.items():
            self._add(name, proposals)

        self.matrix = self.holds.astype(np.float32)
        """`holds` as numbers."""
        self.open = self.matrix[:, given.decided :]
        """The columns of the candidates."""
        self.hits, self.accepted, self.rejections = (
            self.matrix[:, part].sum(axis=1) for part in (given.seeds, given.accepted, given.rejected)
        )
        self.fit = likelihood(self.hits, self.sizes, 0, given.seed_count).astype(np.float32)
        contradictions = self.rejections - self.accepted
        self.answers_fit = _LOG_STRAY * (contradictions - contradictions.min())
        """Like `fit` the logarithm of a likelihood: that of the answers, beside the best set's."""

    def _add(self, name: str, proposals: Proposals) -> None:
        start, source = self.blocks[-1].rows.stop if self.blocks else 0, list(SOURCES).index(proposals.source)
        rows, ids = slice(start, start + len(proposals.sizes)), self.columns.ids[proposals.source]
        is_alike = np.array_equal(ids, proposals.ids)
        own = np.where(
            ids == MISSING, MISSING, np.arange(len(ids)) if is_alike else places_in(proposals.ids, ids)
        )
        self.blocks.append(ProposerRows(proposals, rows, own))

        is_own = own != MISSING
        is_same = is_alike and is_own.all()

        def spread(values: Array) -> Array:
            return values if is_same else values.take(own, axis=-1) * is_own

        self.holds[rows], self.sources[rows] = spread(proposals.holds), source
        self.fame[source] = np.maximum(self.fame[source], spread(proposals.fame))
        self.traits[f"{name}.proposed"][rows] = 1
        self.traits.of(name, TRAITS[name])[:, rows] = as_rows(
            proposals.traits, TRAITS[name], len(proposals.sizes)
        )
        self.clues.of(name, CLUES[name])[:] = spread(
            as_rows(proposals.clues, CLUES[name], len(proposals.ids))
        )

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
    if sources.text is not None:
        incidence = _lay_out(replace(sources, text=None), query)
        if incidence and not _is_thin(incidence):
            return incidence
    return _lay_out(sources, query)


def _is_thin(incidence: Incidence) -> bool:
    """Whether the sets that hold two seeds in three, and two at least, hold few other names between them."""
    given = incidence.given
    is_full = incidence.hits >= max(2 * given.seed_count / 3, min(given.seed_count, 2))
    return bool(incidence.holds[is_full & incidence.counted, given.seed_count :].any(axis=0).sum() < _THIN)


def _lay_out(sources: Sources, query: Query) -> Incidence | None:
    columns = EntityColumns(query)
    proposers = {name: propose(sources, query, columns) for name, propose in PROPOSERS.items()}
    proposed = {name: proposer.proposals() for name, proposer in proposers.items() if proposer}
    if len(columns) == columns.given.decided or not proposed:
        return None
    incidence = Incidence(sources, columns, proposed)
    return incidence if incidence.holds[:, columns.given.decided :].any() else None
