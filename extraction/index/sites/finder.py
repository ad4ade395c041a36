"""Finds the sets that span the pages of a site, in the snippets that its segments keep."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.extraction.arrays import compact, distinct_rows, release_memory, to_mask
from suchlike.extraction.index.sites.across_pages import fields, links, remarks, slots, titles
from suchlike.extraction.index.sites.cleaning import CleanNames, clean
from suchlike.extraction.index.sites.family import NamedRows
from suchlike.extraction.index.sites.gathering import gather
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.index.sites.shared_values import shared_fields
from suchlike.extraction.index.sites.titles import page_names, without_shared_words
from suchlike.extraction.index.sites.within_pages import markings, outlines, series
from suchlike.extraction.snippet_table import Role

# Of equal sets, the earliest family's is the one that evidence describes.
_FAMILIES = (titles, outlines, markings, fields, series, slots, links, shared_fields, remarks)


@dataclass
class SiteSets:
    about: pa.Table
    """A row per set: `page`, `kind`, `weight`, `heading`, `column` and `scope`."""
    traits: Array
    sizes: Array
    items: pa.DictionaryArray
    """The members of all sets, end to end; likewise their `links` and `repeats`."""
    links: pa.DictionaryArray
    repeats: Array
    longer: pa.Table
    """Each `text` that a member was cut from, and its `name`."""
    mentions: pa.Table
    """How often (`count`) each `name` stands on a site, outside menus, if more than once; and a `page`."""


def find_site_sets(snippets: pa.Table, addresses: list[str], realms: list[str], urls: pa.Array) -> SiteSets:
    """The other arguments have an entry per page. All of a realm must be here.

    If the caller keeps no hold of `snippets`, their memory is free once they are read.
    """
    columns = dict(zip(snippets.column_names, snippets.columns, strict=True))
    del snippets
    named = name_rows(SiteRows(columns, addresses, realms))
    names = named.names
    families = (family for find in _FAMILIES for family in find(named))
    sets = gather(named, families)

    release_memory()
    longer, mentions = _longer_forms(names, sets.members), _mentions(named)
    items = _encoded(names.spelling[sets.members], names.spellings)
    targets = _links(named, urls, sets.members)
    return SiteSets(sets.about, sets.traits, sets.sizes, items, targets, sets.repeats, longer, mentions)


def name_rows(rows: SiteRows) -> NamedRows:
    release_memory()
    names = clean(rows, without_shared_words(rows))
    named = NamedRows(rows, names, page_names(rows, names))
    del rows.texts, rows.label, rows.heading
    release_memory()
    return named


def _encoded(ids: Array, strings: pa.Array) -> pa.DictionaryArray:
    """With only the strings in use. Zero is null."""
    used, number = compact(ids, len(strings))
    return pa.DictionaryArray.from_arrays(pa.array(number, mask=ids == 0), strings.take(used), safe=False)


def _links(named: NamedRows, urls: pa.Array, members: Array) -> pa.DictionaryArray:
    """As in a printed list, a link within the page is none. A page's name leads to the page."""
    rows = named.rows
    link = rows.link.astype(np.int32) * ~to_mask(pc.starts_with(rows.links, "#"))[rows.link]
    has_url = to_mask(urls.is_valid())
    link[named.page_names[has_url]] = len(rows.links) + np.flatnonzero(has_url)
    return _encoded(link[members], pa.concat_arrays([rows.links, urls.cast(rows.links.type)]))


def _longer_forms(names: CleanNames, members: Array) -> pa.Table:
    member = np.zeros(len(names.spellings), np.int32)
    member[names.key[members]] = names.spelling[members]
    cut = np.flatnonzero(names.is_cut & (member[names.key] > 0))
    cut = cut[distinct_rows(names.whole[cut], names.key[cut])]
    return pa.table(
        {"text": names.spellings.take(names.whole[cut]), "name": names.spellings.take(member[names.key[cut]])}
    )


def _mentions(named: NamedRows) -> pa.Table:
    names = named.names
    # A line, its value and its first link may all have one name.
    is_new = starts_run(named.rows.record) | starts_run(names.key)
    counted = np.flatnonzero(names.fit & is_new & ~named.rows.has(Role.MENU))
    keys, first = names.key[counted], np.empty(len(names.spellings), np.int32)
    first[keys[::-1]] = counted[::-1]
    counts = np.bincount(keys).astype(np.int32)
    repeated = np.flatnonzero(counts > 1)
    first = first[repeated]
    name, page = names.spellings.take(names.spelling[first]), named.rows.page[first].astype(np.int32)
    return pa.table({"name": name, "count": counts[repeated], "page": page})
