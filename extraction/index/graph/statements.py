"""Sorts a stream of triples by their roles, as arrays of numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Layer
from suchlike.extraction.index.graph.roles import (
    NO_LABEL,
    PredicateRole,
    interpret,
    label_rank,
    language_rank,
    short_form,
)
from suchlike.extraction.index.strings import (
    Coded,
    Numbering,
    distinct_hashes,
    hash_strings,
    string_arrays,
    strings_of,
)

_TRUE = pa.array(["true", "True", "TRUE", "1"])


class Links(NamedTuple):
    subjects: Array
    predicates: Array
    objects: Array

    def where(self, kept: Array | slice) -> "Links":
        return Links(*(column[kept] for column in self))


class Labels(NamedTuple):
    nodes: Array
    ranks: Array
    texts: Array

    def where(self, kept: Array | slice) -> "Labels":
        return Labels(*(column[kept] for column in self))


@dataclass
class Statements:
    """Nodes and predicates are places in `terms`; the texts of labels are places in `texts`."""

    terms: pa.Array
    hashes: Array
    """Of the terms."""
    texts: pa.Array
    roles: Array
    """Of the links."""
    links: Links
    labels: Labels
    is_form: Array
    """Marks the labels that are the texts of SKOS-XL's label nodes, ranked by language alone."""

    def where(self, links: Array | slice, labels: Array | slice) -> "Statements":
        kept = self.roles[links], self.links.where(links), self.labels.where(labels), self.is_form[labels]
        return Statements(self.terms, self.hashes, self.texts, *kept)

    def mentioning(self, terms: Array) -> tuple[Array, Array]:
        """Marks the links and the labels that have one of the marked terms."""
        return np.any([terms[column] for column in self.links], axis=0), terms[self.labels.nodes]

    def compacted(self) -> "Statements":
        """Without the strings that nothing uses."""
        terms, (*links, nodes) = renumbered(len(self.terms), *self.links, self.labels.nodes)
        texts, (label_texts,) = renumbered(len(self.texts), self.labels.texts)
        strings = self.terms.take(terms), self.hashes[terms], self.texts.take(texts)
        labels = Labels(nodes, self.labels.ranks, label_texts)
        return Statements(*strings, self.roles, Links(*links), labels, self.is_form)

    def arrays(self) -> dict[str, Array]:
        columns = {"hashes": self.hashes, "roles": self.roles, "is_form": self.is_form}
        columns |= self.links._asdict() | self.labels._asdict()
        return columns | string_arrays("terms", self.terms) | string_arrays("texts", self.texts)

    @classmethod
    def of(cls, arrays: Layer) -> "Statements":
        strings = strings_of(arrays, "terms"), arrays["hashes"], strings_of(arrays, "texts")
        links, labels = (
            Links(*map(arrays.__getitem__, Links._fields)),
            map(arrays.__getitem__, Labels._fields),
        )
        return cls(*strings, arrays["roles"], links, Labels(*labels), arrays["is_form"])


def renumbered(count: int, *columns: Array) -> tuple[Array, list[Array]]:
    """Which of `count` places the columns use, and the columns as positions among those."""
    used = np.zeros(count, bool)
    for column in columns:
        used[column] = True
    position = np.cumsum(used, dtype=np.int32) - 1
    return np.flatnonzero(used), [position[column] for column in columns]


def merged(parts: Callable[[], Iterable[Statements]]) -> Statements:
    """`parts` is asked twice, so that only one part's strings are in memory beside the result."""
    hashes, places, numbers = distinct_hashes(np.concatenate([part.hashes.copy() for part in parts()]))
    order = np.argsort(places)
    numbers, places = np.argsort(order).astype(np.int32)[numbers], places[order]
    terms, texts, rows = [], [], []
    first_term = first_text = 0
    for part in parts():
        own = numbers[first_term : first_term + len(part.terms)]
        chosen = places[slice(*np.searchsorted(places, [first_term, first_term + len(own)]))] - first_term
        terms.append(part.terms.take(chosen))
        texts.append(part.texts)
        links, (nodes, ranks, label_texts) = (own[column] for column in part.links), part.labels
        rows.append(
            (
                part.roles.copy(),
                *links,
                own[nodes],
                ranks.copy(),
                label_texts + first_text,
                part.is_form.copy(),
            )
        )
        first_term, first_text = first_term + len(own), first_text + len(part.texts)
    roles, *columns, is_form = map(np.concatenate, zip(*rows, strict=True))
    strings = pa.concat_arrays(terms), hashes[order], pa.concat_arrays(texts)
    return Statements(*strings, roles, Links(*columns[:3]), Labels(*columns[3:]), is_form)


def read_statements(batches: Iterable[pa.RecordBatch], languages: Sequence[str]) -> Statements:
    terms, texts = Numbering(), Numbering()
    none = np.empty(0, np.int32)
    links: list[tuple[Array, ...]] = [(none.astype(np.int8), none, none, none)]
    labels = [(none.astype(bool), none, none, none)]
    for batch in batches:
        subject, predicate, target = (Coded(batch[name]) for name in ("subject", "predicate", "object"))
        is_literal = batch["language"].is_valid().to_numpy(zero_copy_only=False)
        predicates = predicate.strings.to_pylist()
        names = np.array(list(map(short_form, predicates)), object)
        ranks = np.array(list(map(label_rank, predicates)), np.int32)[predicate.codes]
        meanings = list(map(interpret, predicates))
        roles = np.array([role for role, _ in meanings], np.int8)[predicate.codes]
        predicate.strings = pa.array([relation for _, relation in meanings], pa.string())

        linked, labelled = ~is_literal & (roles != PredicateRole.IGNORED), is_literal & (ranks != NO_LABEL)
        links.append((roles[linked], *(terms.add(column, linked) for column in (subject, predicate, target))))
        tags = Coded(batch["language"].filter(labelled))
        places = np.array([language_rank(tag, languages) for tag in tags.strings.to_pylist()], np.int32)
        is_form = (names == "skosxl:literalForm")[predicate.codes[labelled]]
        ranks = ranks[labelled] + places[tags.codes]
        labels.append((is_form, terms.add(subject, labelled), ranks, texts.add(target, labelled)))
        if (says_so := names == "owl:deprecated").any():
            is_true = pc.is_in(target.strings, _TRUE).to_numpy(zero_copy_only=False)
            # A deprecated term is left out just as scaffolding is.
            marked = terms.add(subject, says_so[predicate.codes] & is_true[target.codes])
            links.append((np.full(len(marked), PredicateRole.SCAFFOLD, np.int8), marked, marked, marked))

    (term_places, all_terms), (text_places, all_texts) = terms.finish(), texts.finish()
    roles, *columns = map(np.concatenate, zip(*links, strict=True))
    is_form, bearers, ranks, label_texts = map(np.concatenate, zip(*labels, strict=True))
    return Statements(
        all_terms,
        hash_strings(all_terms),
        all_texts,
        roles,
        Links(*(term_places[column] for column in columns)),
        Labels(term_places[bearers], ranks, text_places[label_texts]),
        is_form,
    )
