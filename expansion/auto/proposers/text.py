"""Sets that prose offers: enumerations, shared contexts and last words, and the terms used most alike."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.proposers import EntityColumns, GivenIds, Proposals
from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, pack, places_in, unpack
from suchlike.expansion.graphs.selection import strongest
from suchlike.expansion.graphs.text_index import TextIndex
from suchlike.expansion.graphs.text_search import Likeness
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.terms import link_terms
from suchlike.expansion.ranker import Query, Sources

_CANDIDATES = 500
_NEAREST = (8, 25, 80, 250)
_SHOWN_AROUND = 90


class _Kind(NamedTuple):
    trait: str
    most: int
    heading: str


_KINDS = {
    "enumeration": _Kind("enumeration", 16, "Listed together"),
    "before": _Kind("context", 8, "After the same words"),
    "after": _Kind("context", 8, "Before the same words"),
    "head": _Kind("head", 4, "Ends in the same word"),
    "nearest": _Kind("nearest", len(_NEAREST) + 1, "Used alike"),
}


class _Set(NamedTuple):
    kind: str
    key: int
    holds: Array


def propose_text(sources: Sources, query: Query, columns: EntityColumns) -> "TextSets | None":
    given = columns.decided("text")
    if sources.text is None or not len(given.members):
        return None
    return TextSets(sources, sources.text, given, columns, query)


class TextSets:
    """Its columns are those of the matrix, so the candidates of other sources get its clues too."""

    def __init__(
        self, sources: Sources, text: TextIndex, given: GivenIds, columns: EntityColumns, query: Query
    ) -> None:
        self._text, self._given = text, given
        self._likeness = Likeness(text, given.members, given.rejected)
        best = self._likeness.best(max(_CANDIDATES, query.top), query.decided)
        self._best_merits = self._likeness.merit[best]
        linked = link_terms(sources, text, columns.ids["lists"], columns.ids["graph"])
        linked[: len(given.ids)] = given.ids
        is_repeat = places_in(linked, linked) != np.arange(len(linked))
        is_repeat |= np.isin(linked, given.ids)
        columns.ids["text"] = np.where(
            is_repeat & (np.arange(len(linked)) >= len(given.ids)), MISSING, linked
        )
        if columns.lists:
            best = best[~np.isin(text.keys.hashes[best], columns.lists.merged_hashes())]
        known = len(columns)
        columns.extend("text", best)
        self._ids = columns.ids["text"]
        if sources.lists:
            columns.ids["lists"][known:] = sources.lists.find(text.keys.texts(self._ids[known:]))

    def proposals(self) -> Proposals:
        text, ids, likeness = self._text, self._ids, self._likeness
        self._known = np.flatnonzero(ids != MISSING)
        self._ranks = np.searchsorted(-self._best_merits, -likeness.merit[ids])
        self._sets = [*self._shared(), *self._nearest()]
        holds = np.array([one.holds for one in self._sets])
        kinds = np.array([_KINDS[one.kind].trait for one in self._sets])
        members = self._given.members
        traits = {kind.trait: kinds == kind.trait for kind in _KINDS.values()} | {
            "encoded": text.encoded is not None,
            "cohesion": likeness.cohesion,
            "best_merit": self._best_merits[: _NEAREST[1]].mean() if len(self._best_merits) else 0,
            "seed_termhood": likeness.termhood[members].mean(),
        }
        clues = {
            "merit": likeness.merit[ids],
            "rank": np.log((len(self._best_merits) + 1) / (self._ranks + 1)),
            "termhood": likeness.termhood[ids],
            "walk": likeness.walk[ids],
            "answers": likeness.by_answers(ids),
        }
        keys = np.array([one.key << 8 | list(_KINDS).index(one.kind) for one in self._sets], np.uint64)
        return Proposals(
            "text",
            ids,
            holds,
            holds.sum(axis=1),
            np.ones(len(holds), bool),
            keys,
            traits,
            np.log1p(text.counts[ids]),
            clues,
            self._labels,
            self._evidence,
        )

    def _shared(self) -> Iterator[_Set]:
        """Of each kind, the sets whose members are most like the known ones."""
        terms, count = self._ids[self._known], len(self._ids)
        owners, *hashes = self._text.mentions.take(terms, "enumeration", "before", "after")
        marks = {kind: (owners, values) for kind, values in zip(_KINDS, hashes, strict=False)}
        marks["head"] = np.arange(len(terms)), self._text.heads[terms]
        is_member = np.arange(count) < self._given.member_count
        worth = np.where(is_member, 1, 1 / np.sqrt(self._ranks + 10))
        for kind, (owners, values) in marks.items():
            columns, values = unpack(distinct(pack(self._known[owners], values)[values != 0]))
            keys, sets, sizes = np.unique(values, return_inverse=True, return_counts=True)
            hits = np.bincount(sets, is_member[columns])
            merit = np.bincount(sets, worth[columns]) / np.sqrt(sizes + 3) * ((sizes > hits) & (sizes > 1))
            merit *= (hits > 0) | (kind == "enumeration")
            for number in strongest(
                merit, keys, min(_KINDS[kind].most, int(np.count_nonzero(merit)))
            ).tolist():
                yield _Set(kind, int(keys[number]), np.isin(np.arange(count), columns[sets == number]))

    def _nearest(self) -> Iterator[_Set]:
        is_member = np.arange(len(self._ids)) < self._given.member_count
        count = len(self._best_merits)
        for size in (*(size for size in _NEAREST if size < count), count):
            yield _Set("nearest", size, (is_member | (self._ranks < size)) & (self._ids != MISSING))

    def _labels(self, row: int) -> list[tuple[str, float]]:
        """Terms that end in one word are mostly of the kind that it names."""
        if self._sets[row].kind != "head":
            return []
        names = self._text.names(self._ids[self._sets[row].holds])
        return [(name.rpartition(" ")[2], 1.0) for name in names if " " in name][:1]

    def _evidence(self, row: int, column: int, share: float) -> Evidence:
        kind, key, holds = self._sets[row]
        term, mentions = int(self._ids[column]), self._text.mentions
        is_fit = mentions.row(term, kind) == key if kind not in ("head", "nearest") else None
        numbers = mentions.row(term, "sentence")
        # Any sentence shows how a term is used, so each such set shows another.
        place = int(is_fit.argmax()) if is_fit is not None else row % len(numbers)
        start, end = (int(mentions.row(term, edge)[place]) for edge in ("start", "end"))
        sentence = self._text.sentence(int(numbers[place]))
        before, name, after = sentence.text[:start], sentence.text[start:end], sentence.text[end:]
        lead = before if len(before) <= _SHOWN_AROUND else f"…{before[-_SHOWN_AROUND:].split(' ', 1)[-1]}"
        tail = after if len(after) <= _SHOWN_AROUND else f"{after[:_SHOWN_AROUND].rsplit(' ', 1)[0]}…"
        seeds = self._ids[: self._given.member_count][holds[: self._given.member_count]]
        return Evidence(
            "text",
            f"{lead}«{name}»{tail}",
            float(share),
            tuple(self._text.names(seeds)),
            sentence.page,
            _KINDS[kind].heading,
            size=int(holds.sum()),
            sentence=(before, name, after),
        )
