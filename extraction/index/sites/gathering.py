"""Turns families into sets: drops those that are small, shapeless or met before, and describes the rest."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans, stable_order
from suchlike.expansion.graphs.id_sets import among, starts_run
from suchlike.expansion.graphs.site_sets import TRAITS, Form, Kind
from suchlike.extraction.arrays import count_distinct, distinct_rows, earliest, factorize, mix
from suchlike.extraction.index.sites.family import Family, NamedRows, Words
from suchlike.extraction.snippet_table import Role

# Small sets are many, and say little that three seeds do not.
_FEWEST_MEMBERS = {Form.TITLE: 3, Form.LINE: 4, Form.LEAD: 4, Form.PART: 4, Form.MARKED: 5, Form.ASIDE: 5}
_LEAST_FIT = 0.7
# Many members from each of many pages are a site's whole vocabulary, and no class, unless they are
# the lines under one heading or label, as the ingredients of recipes are.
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
_ABOUT = pa.schema(
    {"page": pa.int32(), "kind": pa.string(), "weight": pa.float32()}
    | dict.fromkeys(["heading", "column", "scope"], pa.large_string())
)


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
    found = [sets for family in families if (sets := gatherer.add(family))]
    if not found:
        return Sets(
            _ABOUT.empty_table(),
            np.zeros(0, TRAITS),
            *(np.zeros(0, dtype) for dtype in (np.int64, np.int32, np.uint8)),
        )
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
        said = earliest(rows.path, named.names.key)
        sayers = count_distinct(said, rows.page).astype(np.float32)
        self._chrome = (sayers[said] - 1) / count_distinct(rows.path, rows.page).astype(np.float32)[rows.path]
        self._site_pages = np.bincount(rows.page_site)

    def add(self, family: Family) -> Sets | None:
        rows, names = self._rows, self._names
        fewest = _FEWEST_MEMBERS[family.form]
        if len(family.rows) < fewest or len(rows.titles) < family.fewest_pages:
            return None
        members = family.rows if family.members is None else family.members
        owner = factorize(family.keys)
        entries = np.flatnonzero(names.fit.take(members))
        texts = np.bincount(owner)
        owner = owner[entries]
        fit = np.bincount(owner, minlength=len(texts))
        is_set = (fit >= fewest) & (fit >= _LEAST_FIT * texts)
        if not is_set.any():
            return None
        order = np.flatnonzero(is_set.take(owner))
        entries = entries[order[stable_order(owner[order])]]

        # From here on the entries are in the order of their sets.
        texts, fit = texts[is_set], fit[is_set]
        starts, owner = np.cumsum(fit) - fit, np.repeat(np.arange(len(fit), dtype=np.int32), fit)
        is_new_page = starts_run(rows.page[family.rows[entries]])
        is_new_page[starts] = True
        pages = np.add.reduceat(is_new_page, starts, dtype=np.int32)
        keys = names.key[members[entries]]
        first = earliest(owner, keys)
        is_first = first == np.arange(len(first), dtype=first.dtype)
        sizes = np.add.reduceat(is_first, starts, dtype=np.int64)
        is_heap = (sizes > _LARGEST_HEAP) & (sizes > _MOST_PER_PAGE * pages)
        is_index = (pages <= _MOST_INDEX_PAGES) & (family.form in (Form.LINE, Form.LEAD))
        is_field = family.kind == Kind.FIELD and family.form == Form.LINE
        is_set = (sizes >= fewest) & (pages >= family.fewest_pages) & (sizes <= _LARGEST_SET)
        contents = np.add.reduceat(mix(keys, 0) * is_first, starts)
        kept = self._new(family, np.flatnonzero(is_set & (~is_heap | is_index | is_field)), contents)
        if not len(kept):
            return None

        once = spans(starts[kept], fit[kept])
        once = once.compress(is_first[once])
        repeats = np.bincount(first)[once].clip(max=_MOST_REPEATS).astype(np.uint8)
        entries, sizes = entries[once], sizes[kept]
        members = members[entries]
        traits = self._traits(family, members, sizes)
        traits["pages"], traits["fit"] = pages[kept], fit[kept] / texts[kept]
        traits["repeats"] = np.minimum(fit[kept] / sizes, _MOST_REPEATS)
        if family.exclusive is not None:
            traits["exclusive"] = family.exclusive[entries[np.cumsum(sizes) - sizes]]
        return Sets(
            self._describe(family, entries, sizes, traits), traits, sizes, members.astype(np.int32), repeats
        )

    def _new(self, family: Family, sets: Array, contents: Array) -> Array:
        self.met.append((contents[sets], np.full(len(sets), family.kind), np.full(len(sets), family.form)))
        sets = sets[distinct_rows(contents[sets])]
        sets = sets[~among(contents[sets], self._contents)]
        self._contents = np.sort(np.append(self._contents, contents[sets]))
        return sets

    def _traits(self, family: Family, members: Array, sizes: Array) -> Array:
        rows, names = self._rows, self._names
        starts = np.cumsum(sizes) - sizes
        traits = np.zeros(len(sizes), TRAITS)
        traits["kind"], traits["form"] = family.kind, family.form
        traits["site_pages"] = self._site_pages[rows.site[members[starts]]]
        role = rows.role[members]
        for name, values in (
            ("cleaned", names.is_cut[members]),
            ("menu", role & Role.MENU > 0),
            ("items", role & Role.ITEM > 0),
            ("headings", role & Role.HEADING > 0),
            ("chrome", self._chrome[members]),
        ):
            traits[name] = np.add.reduceat(values, starts, dtype=np.float64) / sizes
        return traits

    def _describe(self, family: Family, entries: Array, sizes: Array, traits: Array) -> pa.Table:
        named = self._named
        starts = np.cumsum(sizes) - sizes
        first, found = entries[starts], family.rows[entries]

        def shared(ids: Array) -> Array:
            """What the middle member of each set has, if nearly all have it; else zero."""
            middle = ids[found[starts + sizes // 2]]
            agreeing = np.add.reduceat(ids[found] == np.repeat(middle, sizes), starts, dtype=np.int32)
            same: Array = middle * (agreeing >= _NEARLY_ALL * sizes)
            return same

        def texts(words: Words | None) -> pa.Array:
            return words.of(first) if words else pa.repeat(pa.scalar("", pa.large_string()), len(sizes))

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
            },
            _ABOUT,
        )
