"""Turns families into sets: drops those that are small, shapeless or met before, and describes the rest."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.expansion.graphs.id_sets import among, starts_run
from suchlike.expansion.graphs.site_sets import TRAITS, Form, Kind
from suchlike.extraction.arrays import count_distinct, factorize, firsts, mix
from suchlike.extraction.index.sites.family import Family, NamedRows, Words
from suchlike.extraction.snippet_table import Role

# Small sets are many, and say little that three seeds do not.
_FEWEST_MEMBERS = {Form.TITLE: 3, Form.LINE: 4, Form.LEAD: 4, Form.PART: 4, Form.MARKED: 5, Form.ASIDE: 5}
_LEAST_FIT = 0.7
# Many members from each of many pages are a site's whole vocabulary, and no class.
_LARGEST_HEAP = 1000
_MOST_PER_PAGE = 3
_MOST_INDEX_PAGES = 40
_LARGEST_SET = 100_000
_MOST_REPEATS = 255
_WEIGHTS = {
    Form.TITLE: 0.8,
    Form.LINE: 0.7,
    Form.LEAD: 0.7,
    Form.PART: 0.6,
    Form.MARKED: 0.5,
    Form.ASIDE: 0.5,
}
_NEARLY_ALL = 0.8
_MENU_WEIGHT = 0.25


@dataclass
class Sets:
    about: pa.Table
    """A row per set: `page`, `kind`, `weight`, `heading`, `column` and `scope`."""
    traits: Array
    sizes: Array
    members: Array
    """The rows that name the members of all sets, end to end."""
    repeats: Array
    """How often its set holds each member."""


def gather(named: NamedRows, families: Iterable[Family]) -> Sets:
    """Of equal sets the first is kept, and its traits tell of the others."""
    gatherer = _Gatherer(named)
    found = [gatherer.add(family) for family in families]
    traits = np.concatenate([sets.traits for sets in found])
    contents, kinds, forms = map(np.concatenate, zip(*gatherer.met, strict=True))
    number = factorize(contents)
    traits["support"] = np.bincount(number).clip(max=np.iinfo(np.uint16).max)
    for name, bits in (("kinds", kinds), ("forms", forms)):
        union = np.zeros(len(traits), np.int64)
        np.bitwise_or.at(union, number, 1 << bits)
        traits[name] = union
    sizes, members, repeats = (
        np.concatenate([getattr(sets, name) for sets in found]) for name in ("sizes", "members", "repeats")
    )
    return Sets(pa.concat_tables([sets.about for sets in found]), traits, sizes, members, repeats)


class _Gatherer:
    def __init__(self, named: NamedRows) -> None:
        self._named, self._rows, self._names = named, named.rows, named.names
        self.met: list[tuple[Array, Array, Array]] = []
        """The content, kind and form of every set so far."""
        self._contents = np.empty(0, np.uint64)
        rows = named.rows
        said = factorize(rows.path, named.names.key)
        self._chrome = (count_distinct(said, rows.page)[said] - 1) / count_distinct(rows.path, rows.page)[
            rows.path
        ]
        self._site_pages = np.bincount(rows.page_site)

    def add(self, family: Family) -> Sets:
        rows, names = self._rows, self._names
        members = family.rows if family.members is None else family.members
        owner = factorize(family.keys)
        texts = np.bincount(owner)
        fit = np.bincount(owner, names.fit[members])
        is_set = (fit >= _FEWEST_MEMBERS[family.form]) & (fit >= _LEAST_FIT * texts)
        entries = np.flatnonzero(is_set[owner] & names.fit[members])
        entries = entries[stable_order(owner[entries])]
        owner = owner[entries]
        pair = factorize(owner, names.key[members[entries]])
        once = firsts(pair)
        sizes = np.bincount(owner[once], minlength=len(texts))
        pages = np.bincount(
            owner[starts_run(mix(owner, rows.page[family.rows[entries]]))], minlength=len(texts)
        )
        is_heap = (sizes > _LARGEST_HEAP) & (sizes > _MOST_PER_PAGE * pages)
        is_index = (pages <= _MOST_INDEX_PAGES) & (family.form in (Form.LINE, Form.LEAD))
        is_set &= (
            (sizes >= _FEWEST_MEMBERS[family.form]) & (pages >= family.fewest_pages) & (sizes <= _LARGEST_SET)
        )
        is_set &= ~is_heap | is_index
        contents = np.zeros(len(texts), np.uint64)
        np.add.at(contents, owner[once], mix(names.key[members[entries[once]]], 0))
        kept = self._new(family, np.flatnonzero(is_set), contents)

        is_kept = np.zeros(len(texts), bool)
        is_kept[kept] = True
        repeats = np.bincount(pair)[is_kept[owner[once]]]
        entries, sizes = entries[once[is_kept[owner[once]]]], sizes[kept]
        traits = self._traits(family, members[entries], sizes)
        traits["pages"], traits["fit"] = pages[kept], fit[kept] / texts[kept]
        traits["repeats"] = np.minimum(fit[kept] / sizes, _MOST_REPEATS)
        if family.exclusive is not None:
            traits["exclusive"] = family.exclusive[entries[np.cumsum(sizes) - sizes]]
        about = self._describe(family, entries, sizes, traits)
        return Sets(about, traits, sizes, members[entries], repeats.clip(max=_MOST_REPEATS).astype(np.uint8))

    def _new(self, family: Family, sets: Array, contents: Array) -> Array:
        self.met.append((contents[sets], np.full(len(sets), family.kind), np.full(len(sets), family.form)))
        sets = sets[firsts(factorize(contents[sets]))]
        sets = sets[~among(contents[sets], self._contents)]
        self._contents = np.sort(np.append(self._contents, contents[sets]))
        return sets

    def _traits(self, family: Family, members: Array, sizes: Array) -> Array:
        rows, names = self._rows, self._names
        owner = np.repeat(np.arange(len(sizes)), sizes)
        traits = np.zeros(len(sizes), TRAITS)
        traits["kind"], traits["form"] = family.kind, family.form
        traits["site_pages"] = self._site_pages[rows.site[members[np.cumsum(sizes) - sizes]]]
        role = rows.role[members]
        for name, values in (
            ("cleaned", names.is_cut[members]),
            ("menu", role & Role.MENU > 0),
            ("items", role & Role.ITEM > 0),
            ("headings", role & Role.HEADING > 0),
            ("chrome", self._chrome[members]),
        ):
            traits[name] = np.bincount(owner, values, len(sizes)) / sizes
        return traits

    def _describe(self, family: Family, entries: Array, sizes: Array, traits: Array) -> pa.Table:
        named = self._named
        starts = np.cumsum(sizes) - sizes
        first, owner = entries[starts], np.repeat(np.arange(len(sizes)), sizes)
        found = family.rows[entries]

        def shared(ids: Array) -> Array:
            """What the middle member of each set has, if nearly all have it; else zero."""
            middle = ids[found[starts + sizes // 2]]
            same: Array = middle * (
                np.bincount(owner, ids[found] == middle[owner], len(sizes)) >= _NEARLY_ALL * sizes
            )
            return same

        def texts(words: Words | None) -> pa.Array:
            return (
                words.texts.take(words.ids[first])
                if words
                else pa.repeat(pa.scalar("", pa.large_string()), len(sizes))
            )

        heading, label = shared(named.heading), shared(named.label)
        headings = named.headings.take(np.where(heading > 0, heading, shared(named.outer_heading)))
        labels = named.labels.take(label)
        if family.kind in (Kind.VALUE, Kind.WORD):
            headings, labels = pc.if_else(label > 0, labels, headings), texts(family.heading)
        elif family.kind == Kind.SLOT:
            headings = pc.if_else(pc.equal(headings, ""), texts(family.heading), headings)
        elif family.heading:
            headings, labels = texts(family.heading), texts(None)
        dimming = np.maximum(traits["menu"], traits["chrome"]).astype(np.float32)
        weight = _WEIGHTS[family.form] * traits["fit"].astype(np.float32) * (1 - (1 - _MENU_WEIGHT) * dimming)
        return pa.table(
            {
                "page": self._rows.page[family.rows[first]],
                "kind": pa.repeat(family.kind.text, len(sizes)),
                "weight": weight,
                "heading": headings,
                "column": labels,
                "scope": texts(family.scope),
            }
        )
