"""Turns batches of plain statements into the vocabularies and the sorted rows of a graph's layer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Layer
from suchlike.expansion.graphs.id_sets import among, distinct, pack, starts_run, unpack
from suchlike.expansion.graphs.iris import name_from_term, without_qualifier
from suchlike.expansion.graphs.node_names import ALIAS, ALTERNATIVE, OWN_NAME, UNQUALIFIED
from suchlike.extraction.arrays import compact, matches
from suchlike.extraction.index.graph.roles import PredicateRole
from suchlike.extraction.index.graph.statements import Statements
from suchlike.extraction.index.interning import Interning
from suchlike.extraction.index.layer_file import Pieces, open_layers
from suchlike.extraction.index.partitions import BuildContext, Scratch, joined_offsets
from suchlike.extraction.index.sparse_rows import joined_rows, put_rows, send_entries
from suchlike.extraction.index.strings import key_strings

# Each adjacency, and its columns.
_ROWS = {
    "facts": ("step", "node"),
    **dict.fromkeys(["types", "instances", "superclasses", "subclasses", "twins"], ("node",)),
    "labels": ("rank", "text"),
    "node_keys": ("weakness", "key"),
    "key_nodes": ("weakness", "node"),
}


class EdgeStore:
    """A sender is a batch of statements. After those, each partition of the new nodes sends their keys."""

    def __init__(self, scratch: Scratch, below: Sequence[Path]) -> None:
        self._scratch, self._below = scratch, below
        self._nodes, self._relations, self._texts, self._keys = self._vocabularies = [
            Interning(scratch, name, below) for name in ("nodes", "relations", "texts", "keys")
        ]

    def offer(self, sender: int, statements: Statements) -> None:
        terms, hashes, (subjects, predicates, objects) = statements.terms, statements.hashes, statements.links
        used, places = compact(np.concatenate([subjects, objects, statements.labels.nodes]), len(terms))
        ends = np.split(places, [len(subjects), 2 * len(subjects)])
        self._nodes.offer(sender, terms.take(used), hashes[used])
        used, relations = compact(predicates[statements.roles == PredicateRole.FACT], len(terms))
        self._relations.offer(sender, terms.take(used), hashes[used])
        used, texts = compact(statements.labels.texts, len(statements.texts))
        self._texts.offer(sender, statements.texts.take(used))
        read = dict(zip(("subjects", "objects", "bearers"), ends, strict=True))
        read |= {"roles": statements.roles, "relations": relations, "ranks": statements.labels.ranks}
        keyed = self._offer_keys(sender, statements.texts.take(statements.labels.texts))
        self._scratch.put("read", sender, read | {"texts": texts} | keyed)

    def build(self, work: BuildContext, senders: int) -> None:
        scratch = self._scratch
        for vocabulary in (self._nodes, self._relations, self._texts):
            vocabulary.settle(work, senders)
        work.for_each(self._offer_own_names, scratch.partitions, senders)
        self._keys.settle(work, senders + scratch.partitions)
        work.for_each(self._send, senders + scratch.partitions, senders)
        scratch.discard("read", *(f"{vocabulary.name}.ids" for vocabulary in self._vocabularies))
        work.for_each(self._store, scratch.partitions)
        scratch.discard(*(f"{name}.entries" for name in _ROWS))

    def arrays(self) -> Pieces:
        scratch = self._scratch
        fans = {"fans.keys": scratch.pieces("fans", "keys")}
        fans["fans.offsets"] = joined_offsets(scratch.pieces("fans", "offsets"))
        parts = [fans, *(joined_rows(scratch, name) for name in _ROWS)]
        parts += [vocabulary.arrays() for vocabulary in self._vocabularies]
        return {name: pieces for part in parts for name, pieces in part.items()}

    def _offer_keys(self, sender: int, names: pa.Array) -> dict[str, Array]:
        """For each key: the place of its name, and whether it is that name without its qualifier."""
        whole = key_strings(names)
        qualified = np.flatnonzero(matches(whole, r"\)$|, "))
        cut = pa.array(map(without_qualifier, whole.take(qualified).to_pylist()), whole.type)
        keys = pa.concat_arrays([whole, cut])
        kept = np.flatnonzero(pc.binary_length(keys).to_numpy())
        self._keys.offer(sender, keys.take(kept))
        return {"keyed": np.append(np.arange(len(whole)), qualified)[kept], "is_cut": kept >= len(whole)}

    def _offer_own_names(self, senders: int, partition: int) -> None:
        terms, sender = self._nodes.new_strings(partition), senders + partition
        names = pa.array(map(name_from_term, terms.to_pylist()), terms.type)
        self._scratch.put("read", sender, self._offer_keys(sender, names))

    def _send(self, senders: int, sender: int) -> None:
        below, read = open_layers(self._below), self._scratch.get("read", sender)
        keyed, keys = read["keyed"], self._keys.ids(sender)
        if sender < senders:
            ids = self._nodes.ids(sender)
            self._send_links(below, sender, read, ids)
            bearers, ranks = ids[read["bearers"]], read["ranks"]
            labels = _lacking(below, "labels", bearers, ranks, self._texts.ids(sender)[read["texts"]])
            self._send_rows("labels", sender, *labels)
            nodes, weakness = bearers[keyed], np.where(ranks[keyed] < ALTERNATIVE, OWN_NAME, ALIAS)
        else:
            nodes, weakness = keyed + self._nodes.firsts[sender - senders], np.full(len(keyed), OWN_NAME)
        weakness[read["is_cut"]] = UNQUALIFIED
        nodes, weakness, keys = _lacking(below, "node_keys", nodes, weakness, keys)
        self._send_rows("node_keys", sender, nodes, weakness, keys)
        self._send_rows("key_nodes", sender, keys, weakness, nodes)

    def _send_links(self, below: Sequence[Layer], sender: int, read: Layer, ids: Array) -> None:
        def ends(role: PredicateRole) -> tuple[Array, Array]:
            chosen = read["roles"] == role
            subjects, objects = ids[read["subjects"][chosen]], ids[read["objects"][chosen]]
            differ = (subjects != objects) | (role == PredicateRole.FACT)
            return subjects[differ], objects[differ]

        subjects, objects = ends(PredicateRole.FACT)
        steps = 2 * self._relations.ids(sender)[read["relations"]]
        subjects, steps, objects = _lacking(below, "facts", subjects, steps, objects)
        both_ways = (subjects, objects), (steps, steps + 1), (objects, subjects)
        self._send_rows("facts", sender, *map(np.concatenate, both_ways))
        for role, upward, downward in (
            (PredicateRole.TYPE, "types", "instances"),
            (PredicateRole.SUBCLASS, "superclasses", "subclasses"),
        ):
            lower, upper = _lacking(below, upward, *ends(role))
            self._send_rows(upward, sender, lower, upper)
            self._send_rows(downward, sender, upper, lower)
        left, right = _lacking(below, "twins", *ends(PredicateRole.SAME))
        self._send_rows("twins", sender, np.append(left, right), np.append(right, left))

    def _send_rows(self, name: str, sender: int, *columns: Array) -> None:
        rows, *values = (column.astype(np.int32, copy=False) for column in columns)
        count = (self._keys if name == "key_nodes" else self._nodes).firsts[-1]
        send_entries(self._scratch, name, sender, count, rows, **dict(zip(_ROWS[name], values, strict=True)))

    def _store(self, partition: int) -> None:
        for name, columns in _ROWS.items():
            entries = self._scratch.gather(f"{name}.entries", partition)
            rows, *values = _distinct_entries(entries["row"], *(entries[column] for column in columns))
            stored = dict(zip(columns, values, strict=True))
            if "weakness" in stored:
                stored["weakness"] = stored["weakness"].astype(np.int8)
            put_rows(self._scratch, name, partition, rows, **stored)
            if name == "facts":
                fans = pack(rows, stored["step"])
                starts = np.flatnonzero(starts_run(fans))
                self._scratch.put(
                    "fans", partition, {"keys": fans[starts], "offsets": np.append(starts, len(fans))}
                )


def _numbers(*columns: Array) -> tuple[Array, Array]:
    """An integer for each entry of two or three ids, in their order; for three, what the high half means."""
    if len(columns) == 2:
        return pack(*columns), columns[0]
    # Three ids do not fit one integer, so the first two are numbered as a pair.
    heads, head_numbers = np.unique(pack(columns[0], columns[1]), return_inverse=True)
    return pack(head_numbers, columns[2]), heads


def _distinct_entries(*columns: Array) -> list[Array]:
    """Sorted."""
    numbers, heads = _numbers(*columns)
    high, low = unpack(distinct(numbers))
    leading = [high] if len(columns) == 2 else unpack(heads[high])
    return [ids.astype(np.int32) for ids in (*leading, low)]


def _lacking(below: Sequence[Layer], name: str, rows: Array, *values: Array) -> list[Array]:
    """The entries that `below` does not have."""
    if not below:
        return [rows, *values]
    touched = distinct(rows)
    owners, *known = Adjacency(below, name).take(touched, *_ROWS[name])
    numbers, _ = _numbers(*map(np.append, (rows, *values), (touched[owners], *known)))
    is_new = ~among(numbers[: len(rows)], np.sort(numbers[len(rows) :]))
    return [column[is_new] for column in (rows, *values)]
