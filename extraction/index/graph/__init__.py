"""One layer of a `KnowledgeGraph`, with the name keys of its nodes.

Plain facts, types and labels pass through partitions. What `folding` must see is gathered in one process.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.extraction.index.graph.edges import EdgeStore
from suchlike.extraction.index.graph.folding import Folding, is_roundabout, without_statement_iris
from suchlike.extraction.index.graph.reading import read_statements
from suchlike.extraction.index.graph.statements import Statements, merged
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
        if any(work.run(_read, [(scratch, below, languages, *batch) for batch in enumerate(batches)])):
            return None
        folded, entangled = _fold(work, scratch, len(batches), languages)
        if below and any(
            (Vocabulary(open_layers(below), name).find_hashes(entangled) != MISSING).any()
            for name in ("nodes", "relations")
        ):
            return None
        # What was folded goes on as further batches.
        starts = range(0, max(len(folded.roles), len(folded.is_form)), limit)
        for number, start in enumerate(starts, len(batches)):
            share = slice(start, start + limit)
            scratch.put("plain", number, folded.where(share, share).compacted().arrays())
        del folded

        store, senders = EdgeStore(scratch, below), len(batches) + len(starts)
        work.for_each(_offer, senders, scratch, store, len(batches))
        scratch.discard("plain", "roundabout")
        store.build(work, senders)
        return work.store({"entangled": entangled, **store.arrays()})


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


def _read(
    scratch: Scratch, below: Sequence[Path], languages: Sequence[str], number: int, batch: _RowGroups
) -> bool:
    """Whether the batch mentions a term that is entangled below."""
    statements = read_statements((rows for groups in batch for rows in read_triples(*groups)), languages)
    links, labels = is_roundabout(statements), statements.is_form
    scratch.put("plain", number, statements.where(~links, ~labels).arrays())
    roundabout = without_statement_iris(statements.where(links, labels).compacted())
    scratch.put("roundabout", number, roundabout.arrays())
    return any(among(statements.hashes, layer["entangled"]).any() for layer in open_layers(below))


def _fold(
    work: BuildContext, scratch: Scratch, count: int, languages: Sequence[str]
) -> tuple[Statements, Array]:
    """The folded statements, and the sorted hashes of the entangled terms.

    A first folding shows which plain triples may be affected, and a second takes those in.
    """

    def fold() -> tuple[Statements, Array, Array]:
        folding = Folding(merged(lambda: map(Statements.of, scratch.each("roundabout"))), languages)
        folded = folding.folded()
        return folded, np.sort(folded.hashes[folding.entangled]), np.sort(folded.hashes[folding.affected])

    folded, entangled, affected = fold()
    scratch.put("affected", 0, {"hashes": affected})
    if len(affected) and any(work.for_each(_send_affected, count, scratch, count)):
        del folded
        folded, entangled, _ = fold()
    return folded, entangled


def _affected(scratch: Scratch, statements: Statements) -> tuple[Array, Array]:
    return statements.mentioning(among(statements.hashes, scratch.get("affected")["hashes"]))


def _send_affected(scratch: Scratch, count: int, number: int) -> bool:
    statements = Statements.of(scratch.get("plain", number))
    links, labels = _affected(scratch, statements)
    scratch.put("roundabout", count + number, statements.where(links, labels).compacted().arrays())
    return bool(links.any() or labels.any())


def _offer(scratch: Scratch, store: EdgeStore, unfolded: int, number: int) -> None:
    statements = Statements.of(scratch.get("plain", number))
    if number < unfolded:
        links, labels = _affected(scratch, statements)
        statements = statements.where(~links, ~labels)
    store.offer(number, statements)
