"""Finds the sets that span the pages of a site, in the snippets that its segments keep."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.extraction.arrays import factorize, firsts, matches, mix, to_mask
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
    """How often (`count`) each `name` stands outside menus, if more than once."""


def find_site_sets(snippets: pa.Table, addresses: list[str], realms: list[str], urls: pa.Array) -> SiteSets:
    """The other arguments have an entry per page. All of a realm must be here."""
    rows = SiteRows(snippets, addresses, realms)
    names = clean(rows, without_shared_words(rows))
    named = NamedRows(rows, names, page_names(rows, names))
    families = (family for find in _FAMILIES for family in find(named))
    sets = gather(named, families)

    # Most rows are members of several sets, so strings are looked up once a row.
    is_member = np.zeros(len(rows), bool)
    is_member[sets.members] = True
    used, place = np.flatnonzero(is_member), np.cumsum(is_member)[sets.members] - 1
    items = _encoded(names.spelling[used], names.spellings).take(place)
    targets = _links(named, urls, used).take(place)
    longer = _longer_forms(names, used)
    return SiteSets(
        sets.about, sets.traits, sets.sizes, items, targets, sets.repeats, longer, _mentions(named)
    )


def _encoded(ids: Array, strings: pa.Array) -> pa.DictionaryArray:
    """With only the strings in use. Zero is null."""
    number = factorize(ids)
    return pa.DictionaryArray.from_arrays(pa.array(number, mask=ids == 0), strings.take(ids[firsts(number)]))


def _links(named: NamedRows, urls: pa.Array, used: Array) -> pa.DictionaryArray:
    """As in a printed list, a link within the page is none. A page's name leads to the page."""
    rows = named.rows
    link = np.where(matches(rows.links, "^[^#]")[rows.link], rows.link, 0)
    has_url = to_mask(urls.is_valid())
    link[named.page_names[has_url]] = len(rows.links) + np.flatnonzero(has_url)
    return _encoded(link[used], pa.concat_arrays([rows.links, urls.cast(rows.links.type)]))


def _longer_forms(names: CleanNames, used: Array) -> pa.Table:
    member = np.zeros(len(names.key), np.int64)
    member[names.key[used]] = names.spelling[used]
    cut = np.flatnonzero(names.is_cut & (member[names.key] > 0))
    cut = cut[firsts(factorize(names.whole[cut], names.key[cut]))]
    return pa.table(
        {"text": names.spellings.take(names.whole[cut]), "name": names.spellings.take(member[names.key[cut]])}
    )


def _mentions(named: NamedRows) -> pa.Table:
    names = named.names
    # A line, its value and its first link may all have one name.
    is_new = starts_run(mix(named.rows.record, names.key))
    counts = np.bincount(names.key, names.fit & is_new & ~named.rows.has(Role.MENU)).astype(np.int32)
    spellings = names.spelling[firsts(names.key)[counts > 1]]
    return pa.table({"name": names.spellings.take(spellings), "count": counts[counts > 1]})
