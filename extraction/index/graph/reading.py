"""Sorts a stream of triples by their roles, and numbers their strings."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import to_mask
from suchlike.extraction.index.graph.roles import (
    NO_LABEL,
    PredicateRole,
    interpret,
    label_rank,
    language_rank,
    short_form,
)
from suchlike.extraction.index.graph.statements import Labels, Links, Statements
from suchlike.extraction.index.strings import hash_strings

_TRUE = pa.array(["true", "True", "TRUE", "1"])


def read_statements(batches: Iterable[pa.RecordBatch], languages: Sequence[str]) -> Statements:
    terms, texts = _Numbering(), _Numbering()
    none = np.empty(0, np.int32)
    links: list[tuple[Array, ...]] = [(none.astype(np.int8), none, none, none)]
    labels = [(none.astype(bool), none, none, none)]
    for batch in batches:
        subject, predicate, target = (_Coded(batch[name]) for name in ("subject", "predicate", "object"))
        is_literal = to_mask(batch["language"].is_valid())
        predicates = predicate.strings.to_pylist()
        names = np.array(list(map(short_form, predicates)), object)
        ranks = np.array(list(map(label_rank, predicates)), np.int32)[predicate.codes]
        meanings = list(map(interpret, predicates))
        roles = np.array([role for role, _ in meanings], np.int8)[predicate.codes]
        predicate.strings = pa.array([relation for _, relation in meanings], pa.string())

        linked, labelled = ~is_literal & (roles != PredicateRole.IGNORED), is_literal & (ranks != NO_LABEL)
        links.append((roles[linked], *(terms.add(column, linked) for column in (subject, predicate, target))))
        tags = _Coded(batch["language"].filter(labelled))
        places = np.array([language_rank(tag, languages) for tag in tags.strings.to_pylist()], np.int32)
        is_form = (names == "skosxl:literalForm")[predicate.codes[labelled]]
        ranks = ranks[labelled] + places[tags.codes]
        labels.append((is_form, terms.add(subject, labelled), ranks, texts.add(target, labelled)))
        if (says_so := names == "owl:deprecated").any():
            is_true = to_mask(pc.is_in(target.strings, _TRUE))
            # A deprecated term is left out just as scaffolding is.
            marked = terms.add(subject, says_so[predicate.codes] & is_true[target.codes])
            links.append((np.full(len(marked), PredicateRole.SCAFFOLD, np.int8), marked, marked, marked))

    (term_places, all_terms), (text_places, all_texts) = terms.finish(), texts.finish()
    roles, *columns = map(np.concatenate, zip(*links, strict=True))
    is_form, bearers, ranks, label_texts = map(np.concatenate, zip(*labels, strict=True))
    return Statements(
        all_terms,
        hash_strings(all_terms),
        np.zeros(len(all_terms), np.uint16),
        all_texts,
        roles,
        Links(*(term_places[column] for column in columns)),
        Labels(term_places[bearers], ranks, text_places[label_texts], is_form),
    )


class _Coded:
    """A column without nulls, as `strings[codes]`."""

    def __init__(self, column: pa.Array) -> None:
        encoded = pc.dictionary_encode(column)
        self.strings: pa.Array = encoded.dictionary
        self.codes: Array = encoded.indices.to_numpy()


class _Numbering:
    """`add` hands out tickets, and `finish` tells the string behind each."""

    def __init__(self) -> None:
        self._strings = [pa.array([], pa.large_string())]
        self._issued = 0

    def add(self, column: _Coded, rows: Array) -> Array:
        codes = column.codes[rows]
        used = np.zeros(len(column.strings), bool)
        used[codes] = True
        tickets: Array = np.cumsum(used, dtype=np.int32)[codes] + (self._issued - 1)
        self._strings.append(column.strings.filter(used).cast(pa.large_string()))
        self._issued += len(self._strings[-1])
        return tickets

    def finish(self) -> tuple[Array, pa.Array]:
        """The distinct strings come second; first, the place among them for each ticket."""
        encoded = pc.dictionary_encode(pa.chunked_array(self._strings)).combine_chunks()
        return encoded.indices.to_numpy(), encoded.dictionary
