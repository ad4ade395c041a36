"""Triples with their roles, as arrays of numbers."""

from dataclasses import dataclass, replace
from enum import IntFlag, auto
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Layer, spans
from suchlike.extraction.index.graph.roles import PredicateRole, spellings
from suchlike.extraction.index.strings import hash_strings, string_arrays, strings_of


class Mark(IntFlag):
    """What some triple tells of a term, which matters to the term's other triples."""

    LEFT_OUT = auto()
    ENTANGLED = auto()
    """Its triples cannot be read one at a time, nor therefore in separate layers."""
    TERM = auto()
    """A class, concept or property of a vocabulary."""
    NOTE = auto()
    ANNOTATION = auto()
    BLANK = auto()
    IN_EXPRESSION = auto()
    REDIRECT = auto()
    TARGET = auto()
    """Of a redirect."""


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

    def follow(self, subjects: Array) -> tuple[Array, Array]:
        """For each link from one of `subjects`: the position in `subjects`, and the object."""
        places, rows = equal_pairs(self.subjects, subjects)
        return places, self.objects[rows]


class Labels(NamedTuple):
    nodes: Array
    ranks: Array
    texts: Array
    is_form: Array
    """Marks the texts of SKOS-XL's label nodes, which are ranked by language alone."""

    def where(self, kept: Array | slice) -> "Labels":
        return Labels(*(column[kept] for column in self))


@dataclass
class Statements:
    """Nodes and predicates are places in `terms`; the texts of labels are places in `texts`."""

    terms: pa.Array
    hashes: Array
    marks: Array
    """Of the terms, as are the hashes."""
    texts: pa.Array
    roles: Array
    """Of the links."""
    links: Links
    labels: Labels

    def where(self, links: Array | slice, labels: Array | slice = slice(None)) -> "Statements":
        kept = replace(self, roles=self.roles[links], links=self.links.where(links))
        return replace(kept, labels=self.labels.where(labels))

    def in_role(self, *roles: PredicateRole) -> Array:
        found: Array = np.isin(np.arange(len(PredicateRole)), roles)[self.roles]
        return found

    def __getitem__(self, role: PredicateRole) -> Links:
        return self.links.where(self.roles == role)

    def add(self, role: PredicateRole, *more: Links) -> None:
        if count := sum(len(links.subjects) for links in more):
            self.roles = np.append(self.roles, np.full(count, role, np.int8))
            self.links = Links(*map(np.concatenate, zip(self.links, *more, strict=True)))

    def add_labels(self, nodes: Array, ranks: Array, texts: Array) -> None:
        more = nodes, ranks, texts, np.zeros(len(nodes), bool)
        self.labels = Labels(*map(np.concatenate, zip(self.labels, more, strict=True)))

    def mark(self, mark: Mark, *terms: Array) -> None:
        self.marks = self.marks | self.among(*terms) * np.uint16(mark)

    def has(self, marks: Mark) -> Array:
        """For each term: whether it has any of them."""
        return (self.marks & np.uint16(marks)).astype(bool)

    def among(self, *terms: Array) -> Array:
        """For each term: whether it is one of these."""
        found = np.zeros(len(self.terms), bool)
        for some in terms:
            found[some] = True
        return found

    def pointing_at(self, links: Links, short_forms: str) -> Array:
        """The subjects of the links that have one of these objects."""
        is_wanted = np.isin(self.hashes[links.objects], hash_strings(pa.array(spellings(short_forms))))
        pointing: Array = links.subjects[is_wanted]
        return pointing

    def spelt(self, terms: Array) -> list[str]:
        texts: list[str] = self.terms.take(terms).to_pylist()
        return texts

    def arrays(self) -> dict[str, Array]:
        columns = {"hashes": self.hashes, "marks": self.marks, "roles": self.roles}
        columns |= self.links._asdict() | self.labels._asdict()
        return columns | string_arrays("terms", self.terms) | string_arrays("texts", self.texts)

    @classmethod
    def of(cls, arrays: Layer) -> "Statements":
        terms = strings_of(arrays, "terms"), arrays["hashes"], arrays["marks"]
        links = Links._make(arrays[name] for name in Links._fields)
        labels = Labels._make(arrays[name] for name in Labels._fields)
        return cls(*terms, strings_of(arrays, "texts"), arrays["roles"], links, labels)


def equal_pairs(keys: Array, wanted: Array, order: Array | None = None) -> tuple[Array, Array]:
    """For each pair of equal values: the position in `wanted`, and that in `keys`, which `order` sorts."""
    order = np.argsort(keys, kind="stable") if order is None else order
    starts = np.searchsorted(keys, wanted, sorter=order)
    counts = np.searchsorted(keys, wanted, side="right", sorter=order) - starts
    return np.repeat(np.arange(len(wanted)), counts), order[spans(starts, counts)]
