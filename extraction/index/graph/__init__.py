"""One layer of a `KnowledgeGraph`, with the name keys of its nodes.

The triples are read and folded in batches. Statement nodes and redirects meet in partitions, each of which
then goes on as one more batch. Only what `folding` calls roundabout is gathered in one process.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.extraction.index.graph import folding
from suchlike.extraction.index.graph.claims import CLAIM_ROLES, best_values, claimed_values
from suchlike.extraction.index.graph.edges import EdgeStore
from suchlike.extraction.index.graph.exchange import Regrouping, offer_marks, pool_marks, with_pooled_marks
from suchlike.extraction.index.graph.marking import marked
from suchlike.extraction.index.graph.reading import read_statements
from suchlike.extraction.index.graph.redirects import fold_redirects, simple_redirects
from suchlike.extraction.index.graph.roles import PredicateRole, language_rank
from suchlike.extraction.index.graph.statements import Mark, Statements
from suchlike.extraction.index.layer_file import open_layers
from suchlike.extraction.index.partitions import BuildContext, Scratch, runs_of
from suchlike.extraction.segments import read_triples, triple_groups

# A triple takes less room than a membership with its strings.
_TRIPLES_PER_ROW = 1.5

_RowGroups = list[tuple[Path, list[int]]]


def build_graph_layer(
    work: BuildContext, segments: Sequence[Path], below: Sequence[Path], languages: Sequence[str]
) -> Path | None:
    """The layer with what `below` lacks. All layers of a graph must be built with the same `languages`.

    None if the triples change the meaning of those below, or the reverse, as by deprecating a term.
    """
    limit = int(work.task_rows * _TRIPLES_PER_ROW)
    batches, triples = _batches(segments, limit)
    with work.scratch(int(triples / _TRIPLES_PER_ROW)) as scratch:
        steps, count, partitions = _Steps(scratch, below, languages), len(batches), scratch.partitions
        if any(work.run(steps.read, list(enumerate(batches)))):
            return None
        if steps.by_statement.has_rows():
            work.for_each(steps.join_claims, partitions)
            steps.by_statement.discard()
        if steps.by_item.has_rows():
            work.for_each(steps.choose_claims, partitions, count)
            steps.by_item.discard()
            count += partitions
        work.for_each(pool_marks, partitions, scratch, count)
        work.for_each(steps.take_marks, count)
        scratch.discard("unmarked", "marks", "marks.pooled")
        if steps.by_redirect.has_rows():
            work.for_each(steps.redirect, partitions, count)
            steps.by_redirect.discard()
            count += partitions

        store, shares = EdgeStore(scratch, below), ceil(steps.fold_roundabout(work, count) / limit)
        work.for_each(steps.offer, count, store)
        work.for_each(steps.offer_share, shares, store, count, limit)
        scratch.discard("plain", "folded")
        if any(work.for_each(steps.settle_entangled, partitions)):
            return None
        store.build(work, count + shares)
        return work.store({"entangled": scratch.pieces("entangled", "hashes"), **store.arrays()})


def _batches(segments: Sequence[Path], limit: int) -> tuple[list[_RowGroups], int]:
    """Runs of row groups, and the number of all triples."""
    groups = [(segment, *group) for segment in segments for group in enumerate(triple_groups(segment))]
    sizes, batches = np.array([size for _, _, size in groups], np.int64), []
    for run in runs_of(sizes, limit):
        batch: dict[Path, list[int]] = {}
        for segment, group, _ in map(groups.__getitem__, run.tolist()):
            batch.setdefault(segment, []).append(group)
        batches.append(list(batch.items()))
    return batches, int(sizes.sum())


class _Steps:
    """In the order in which they are taken. A task's last argument is the number of a batch or partition."""

    def __init__(self, scratch: Scratch, below: Sequence[Path], languages: Sequence[str]) -> None:
        self._scratch, self._below, self._languages = scratch, below, languages
        self._no_language = language_rank("", languages)
        self.by_statement, self.by_item, self.by_redirect = (
            Regrouping(scratch, name) for name in ("claims", "values", "redirects")
        )
        self._roundabout = Regrouping(replace(scratch, partitions=1), "roundabout")

    def read(self, number: int, batch: _RowGroups) -> bool:
        """Whether the batch mentions a term that is entangled below."""
        triples = (rows for groups in batch for rows in read_triples(*groups))
        statements = marked(read_statements(triples, self._languages))
        is_claim = statements.in_role(*CLAIM_ROLES)
        claims = statements.where(is_claim, slice(0))
        nodes = np.where(claims.roles == PredicateRole.CLAIM, claims.links.objects, claims.links.subjects)
        self.by_statement.send(number, claims, nodes)
        self._await_marks(number, statements.where(~is_claim))
        return any(among(statements.hashes, layer["entangled"]).any() for layer in open_layers(self._below))

    def join_claims(self, partition: int) -> None:
        values = claimed_values(self.by_statement.received(partition))
        self.by_item.send(partition, values, values.links.subjects)

    def choose_claims(self, first: int, partition: int) -> None:
        self._await_marks(first + partition, marked(best_values(self.by_item.received(partition))))

    def _await_marks(self, number: int, statements: Statements) -> None:
        offer_marks(self._scratch, number, statements)
        self._scratch.put("unmarked", number, statements.arrays())

    def take_marks(self, number: int) -> None:
        scratch = self._scratch
        statements = with_pooled_marks(scratch, number, Statements.of(scratch.get("unmarked", number)))
        nodes = np.where(statements.roles == PredicateRole.REDIRECT, *statements.links.ends)
        is_redirect = statements.has(Mark.REDIRECT)
        links, labels = is_redirect[nodes], is_redirect[statements.labels.nodes]
        self.by_redirect.send(number, statements.where(links, labels), nodes[links])
        self._await_folding(number, statements.where(~links, ~labels))

    def redirect(self, first: int, partition: int) -> None:
        statements = self.by_redirect.received(partition)
        is_simple = simple_redirects(statements)
        fold_redirects(statements, is_simple, self._no_language)
        self._await_folding(first + partition, statements.where(~is_simple))

    def _await_folding(self, number: int, statements: Statements) -> None:
        links, labels = folding.roundabout(statements)
        self._roundabout.send(number, statements.where(links, labels), statements.links.subjects[links])
        self._scratch.put("plain", number, statements.where(~links, ~labels).arrays())

    def fold_roundabout(self, work: BuildContext, count: int) -> int:
        """How many rows it gives. A first folding shows what else is affected, and a second takes that in."""
        if not self._roundabout.has_rows():
            self._scratch.put("affected", 0, {"hashes": np.empty(0, np.uint64)})
            return 0
        affected = folding.affected(self._roundabout.received(0), self._no_language)
        self._scratch.put("affected", 0, {"hashes": affected})
        work.for_each(self._send_affected, count, count)
        folded = self._fold(count, self._roundabout.received(0))
        self._roundabout.discard()
        self._scratch.put("folded", 0, folded.arrays())
        return max(len(folded.roles), len(folded.labels.nodes))

    def _affected(self, number: int) -> tuple[Statements, Array, Array]:
        """A batch, and marks for those of its links and labels that mention an affected term."""
        statements = Statements.of(self._scratch.get("plain", number))
        terms = among(statements.hashes, self._scratch.get("affected")["hashes"])
        links = terms[statements.links.subjects] | terms[statements.links.objects]
        return statements, links, terms[statements.labels.nodes]

    def _send_affected(self, count: int, number: int) -> None:
        statements, links, labels = self._affected(number)
        some = statements.where(links, labels)
        self._roundabout.send(count + number, some, some.links.subjects)

    def _fold(self, number: int, statements: Statements) -> Statements:
        folded, scratch = folding.folded(statements, self._no_language), self._scratch
        hashes = folded.hashes[folded.has(Mark.ENTANGLED)]
        scratch.scatter("entangled.offered", number, {"hash": hashes}, scratch.partition_of(hashes))
        return folded

    def offer(self, store: EdgeStore, number: int) -> None:
        statements, links, labels = self._affected(number)
        store.offer(number, self._fold(number, statements.where(~links, ~labels)))

    def offer_share(self, store: EdgeStore, first: int, size: int, number: int) -> None:
        share = slice(number * size, (number + 1) * size)
        store.offer(first + number, Statements.of(self._scratch.get("folded")).where(share, share))

    def settle_entangled(self, partition: int) -> bool:
        """Whether the layers below have any of them."""
        hashes = distinct(self._scratch.gather("entangled.offered", partition)["hash"])
        self._scratch.put("entangled", partition, {"hashes": hashes})
        vocabularies = (Vocabulary(open_layers(self._below), name) for name in ("nodes", "relations"))
        return any((known.find_hashes(hashes) != MISSING).any() for known in vocabularies)
