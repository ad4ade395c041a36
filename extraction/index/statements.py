"""Sorts a stream of triples by their roles, as arrays of numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.index.roles import (
    NO_LABEL,
    PredicateRole,
    interpret,
    label_rank,
    language_rank,
    short_form,
)
from suchlike.extraction.index.strings import Coded, Numbering

_TRUE = pa.array(["true", "True", "TRUE", "1"])


class Links(NamedTuple):
    subjects: Array
    predicates: Array
    objects: Array

    def where(self, kept: Array) -> "Links":
        return Links(*(column[kept] for column in self))


class Labels(NamedTuple):
    nodes: Array
    ranks: Array
    texts: Array

    def where(self, kept: Array) -> "Labels":
        return Labels(*(column[kept] for column in self))


@dataclass
class Statements:
    """Nodes and predicates are places in `terms`; the texts of labels are places in `texts`."""

    terms: pa.Array
    texts: pa.Array
    links: dict[PredicateRole, Links]
    labels: Labels
    literal_forms: Labels
    """The texts of SKOS-XL's label nodes, ranked by language alone."""
    deprecated: Array

    def add(self, role: PredicateRole, *more: Links) -> None:
        self.links[role] = Links(*map(np.concatenate, zip(self.links[role], *more, strict=True)))


def read_statements(batches: Iterable[pa.RecordBatch], languages: Sequence[str]) -> Statements:
    terms, texts = Numbering(), Numbering()
    none = np.empty(0, np.int32)
    links: list[tuple[Array, ...]] = [(none.astype(np.int8), none, none, none)]
    labels, deprecated = [(none.astype(bool), none, none, none)], [none]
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
            deprecated.append(terms.add(subject, says_so[predicate.codes] & is_true[target.codes]))

    (term_places, all_terms), (text_places, all_texts) = terms.finish(), texts.finish()
    roles, *columns = map(np.concatenate, zip(*links, strict=True))
    is_form, bearers, ranks, label_texts = map(np.concatenate, zip(*labels, strict=True))
    named = Labels(term_places[bearers], ranks, text_places[label_texts])
    rows = {role: np.flatnonzero(roles == role) for role in PredicateRole}
    return Statements(
        all_terms,
        all_texts,
        {role: Links(*(term_places[column[rows[role]]] for column in columns)) for role in PredicateRole},
        named.where(~is_form),
        named.where(is_form),
        term_places[np.concatenate(deprecated)],
    )
