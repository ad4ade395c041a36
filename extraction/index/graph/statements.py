"""Triples with their roles, as arrays of numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Layer
from suchlike.extraction.index.strings import distinct_hashes, string_arrays, strings_of


class Links(NamedTuple):
    subjects: Array
    predicates: Array
    objects: Array

    @property
    def ends(self) -> tuple[Array, Array]:
        return self.subjects, self.objects

    @property
    def inverse(self) -> "Links":
        return Links(self.objects, self.predicates, self.subjects)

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
        links = Links._make(arrays[name] for name in Links._fields)
        labels = Labels._make(arrays[name] for name in Labels._fields)
        return cls(*strings, arrays["roles"], links, labels, arrays["is_form"])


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
        links = Links._make(own[column] for column in part.links)
        labels = Labels(own[part.labels.nodes], part.labels.ranks.copy(), part.labels.texts + first_text)
        rows.append((part.roles.copy(), *links, *labels, part.is_form.copy()))
        first_term, first_text = first_term + len(own), first_text + len(part.texts)
    roles, *columns, is_form = map(np.concatenate, zip(*rows, strict=True))
    strings = pa.concat_arrays(terms), hashes[order], pa.concat_arrays(texts)
    return Statements(*strings, roles, Links(*columns[:3]), Labels(*columns[3:]), is_form)
