"""Builds one layer of a `KnowledgeGraph`, with the name keys of its nodes, from batches of triples."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Layer, pack_rows
from suchlike.expansion.graphs.id_sets import among, distinct, pack, starts_run, unpack
from suchlike.expansion.graphs.iris import name_from_term, without_qualifier
from suchlike.expansion.graphs.node_names import ALIAS, ALTERNATIVE, OWN_NAME, UNQUALIFIED
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.expansion.names import name_keys
from suchlike.extraction.index.folding import STORED, Folding
from suchlike.extraction.index.roles import PredicateRole
from suchlike.extraction.index.statements import read_statements
from suchlike.extraction.index.strings import hash_strings, intern_few_repeats

_BATCH = 1 << 16


def build_graph_layer(
    batches: Iterable[pa.RecordBatch], below: Sequence[Layer], languages: Sequence[str]
) -> dict[str, Array] | None:
    """The arrays for what `below` lacks. All layers of a graph must be built with the same `languages`.

    None if the triples change the meaning of those below, or the reverse, as by deprecating a term.
    """
    statements = read_statements(batches, languages)
    entangled = Folding(statements, languages).entangled
    layer = {"entangled": np.sort(hash_strings(statements.terms.filter(entangled)))}
    if below and _are_entangled(below, layer["entangled"], hash_strings(statements.terms)):
        return None
    links, labels = statements.links, statements.labels

    def number(name: str, strings: pa.Array, *columns: Array) -> Array:
        """Makes a vocabulary of the strings that the columns use, and gives the id for each place."""
        used = np.zeros(len(strings), bool)
        for column in columns:
            used[column] = True
        ids = np.zeros(len(strings), np.int32)
        ids[used], arrays = intern_few_repeats(name, strings.filter(used), below)
        layer.update(arrays)
        return ids

    ends = [column for role in STORED for column in (links[role].subjects, links[role].objects)]
    node_ids = number("nodes", statements.terms, labels.nodes, *ends)
    relations = number("relations", statements.terms, links[PredicateRole.FACT].predicates)[
        links[PredicateRole.FACT].predicates
    ]
    texts = number("texts", statements.texts, labels.texts)[labels.texts]
    pairs = {role: (node_ids[links[role].subjects], node_ids[links[role].objects]) for role in STORED}
    del statements, links, ends

    subjects, objects = pairs[PredicateRole.FACT]
    layer |= _fact_rows(*_new_entries(below, "facts", subjects, step=2 * relations, node=objects))

    for role, upward, downward in (
        (PredicateRole.TYPE, "types", "instances"),
        (PredicateRole.SUBCLASS, "superclasses", "subclasses"),
    ):
        lower, upper = _new_pairs(below, upward, *pairs[role])
        layer |= _rows(upward, lower, node=upper) | _rows(downward, upper, node=lower)
    left, right = pairs[PredicateRole.SAME]
    left, right = _new_pairs(below, "twins", np.concatenate([left, right]), np.concatenate([right, left]))
    layer |= _rows("twins", left, node=right)

    nodes, ranks, texts = _new_entries(below, "labels", node_ids[labels.nodes], rank=labels.ranks, text=texts)
    layer |= _rows("labels", nodes, rank=ranks, text=texts)

    (nodes, weakness, keys), vocabulary = node_keys(below, layer, (nodes, ranks, texts))
    nodes, weakness, keys = _new_entries(below, "node_keys", nodes, weakness=weakness, key=keys)
    weakness = weakness.astype(np.int8)
    layer |= _rows("node_keys", nodes, weakness=weakness, key=keys)
    return layer | vocabulary | _rows("key_nodes", keys, weakness=weakness, node=nodes)


def _are_entangled(below: Sequence[Layer], entangled: Array, mentioned: Array) -> bool:
    """Whether either side mentions a term that is entangled on the other. Terms are given by their hashes."""
    return any(among(mentioned, layer["entangled"]).any() for layer in below) or any(
        (Vocabulary(below, name).find_hashes(entangled) != MISSING).any() for name in ("nodes", "relations")
    )


def _fact_rows(subjects: Array, steps: Array, objects: Array) -> dict[str, Array]:
    fans = np.concatenate([pack(subjects, steps), pack(objects, steps + 1)])
    order = np.argsort(fans)
    fans = fans[order]
    starts = np.flatnonzero(starts_run(fans))
    nodes, steps = _unpack_ids(fans)
    return _rows("facts", nodes, step=steps, node=np.concatenate([objects, subjects])[order]) | {
        "fans.keys": fans[starts],
        "fans.offsets": np.append(starts, len(fans)),
    }


def _rows(name: str, rows: Array, **columns: Array) -> dict[str, Array]:
    return pack_rows(name, int(rows.max(initial=-1)) + 1, rows, **columns)


def _new_pairs(below: Sequence[Layer], name: str, rows: Array, nodes: Array) -> tuple[Array, Array]:
    """The distinct links between two different nodes that `below` lacks, sorted."""
    pairs = distinct(pack(rows, nodes)[rows != nodes])
    if below:
        touched = distinct(rows)
        owners, known = Adjacency(below, name).take(touched, "node")
        pairs = pairs[~among(pairs, np.sort(pack(touched[owners], known)))]
    return _unpack_ids(pairs)


def _new_entries(
    below: Sequence[Layer], name: str, rows: Array, **columns: Array
) -> tuple[Array, Array, Array]:
    """The distinct entries with two columns that `below` lacks, sorted."""
    tags, values = columns.values()
    # Three ids do not fit one integer, so the first two are numbered as a pair.
    heads, head_numbers = np.unique(pack(rows, tags), return_inverse=True)
    entries = distinct(pack(head_numbers, values))
    if below:
        touched = distinct(rows)
        owners, known_tags, known_values = Adjacency(below, name).take(touched, *columns)
        known_heads = pack(touched[owners], known_tags)
        known = pack(np.searchsorted(heads, known_heads), known_values)[among(known_heads, heads)]
        entries = entries[~among(entries, np.sort(known))]
    head_numbers, values = _unpack_ids(entries)
    return *_unpack_ids(heads[head_numbers]), values


def _unpack_ids(packed: Array) -> tuple[Array, Array]:
    high, low = unpack(packed)
    return high.astype(np.int32), low.astype(np.int32)


def node_keys(
    below: Sequence[Layer], layer: Layer, labels: tuple[Array, Array, Array]
) -> tuple[tuple[Array, Array, Array], dict[str, Array]]:
    """Node, weakness and key id for the layer's new nodes and labels, and the arrays of the new keys."""
    terms, texts = Vocabulary([*below, layer], "nodes"), Vocabulary([*below, layer], "texts")
    new_nodes = np.arange(len(Vocabulary(below, "nodes")), len(terms), dtype=np.int32)
    bearers, ranks, label_texts = labels
    none = np.empty(0, np.int32)
    nodes, weakness, keys = zip(
        (none, none, pa.array([], pa.large_string())),
        *_keys(
            new_nodes,
            np.full(len(new_nodes), OWN_NAME),
            lambda at: map(name_from_term, terms.texts(new_nodes[at])),
        ),
        *_keys(
            bearers, np.where(ranks < ALTERNATIVE, OWN_NAME, ALIAS), lambda at: texts.texts(label_texts[at])
        ),
        strict=True,
    )
    ids, vocabulary = intern_few_repeats("keys", pa.concat_arrays(keys), below)
    return (np.concatenate(nodes), np.concatenate(weakness), ids), vocabulary


def _keys(
    nodes: Array, weakness: Array, names: Callable[[slice], Iterable[str]]
) -> Iterator[tuple[Array, Array, pa.Array]]:
    """In batches, as Python's strings are several times the size of Arrow's."""
    for start in range(0, len(nodes), _BATCH):
        batch = slice(start, start + _BATCH)
        whole = name_keys(names(batch))
        for keys, weakest in (whole, OWN_NAME), (list(map(without_qualifier, whole)), UNQUALIFIED):
            kept = np.fromiter(map(bool, keys), bool, len(keys))
            strings = pa.array(keys, pa.large_string()).filter(kept)
            yield nodes[batch][kept], np.maximum(weakness[batch][kept], weakest), strings
