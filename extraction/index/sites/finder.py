"""Finds the sets that span the pages of a site, in the snippets that its segments keep."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import factorize, firsts, matches
from suchlike.extraction.index.sites.cleaning import clean
from suchlike.extraction.index.sites.families import Places
from suchlike.extraction.index.sites.gathering import gather
from suchlike.extraction.index.sites.records import shared_fields
from suchlike.extraction.index.sites.site_texts import SiteTexts
from suchlike.extraction.index.sites.titles import page_names, without_shared_words
from suchlike.extraction.snippet_table import Role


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
    rows = SiteTexts(snippets, addresses, realms)
    names = clean(rows, without_shared_words(rows))
    places = Places(rows, names, page_names(rows, names))
    families = chain(
        places.titles(),
        places.within_pages(),
        places.fields(),
        places.series(),
        places.slots(),
        places.links(),
        shared_fields(places),
        places.remarks(),
    )
    sets = gather(places, families)

    is_member = np.zeros(len(rows), bool)
    is_member[sets.members] = True
    used = np.flatnonzero(is_member)
    place = np.cumsum(is_member)[sets.members] - 1
    item = factorize(names.spelling[used])
    spelling = names.spelling[used[firsts(item)]]
    items = pa.DictionaryArray.from_arrays(item[place], names.spellings.take(spelling))

    # A page's name leads to the page.
    link = np.where(matches(rows.links, "^[^#]")[rows.link], rows.link, 0)
    has_url = urls.is_valid().to_numpy(zero_copy_only=False)
    link[places.page_names[has_url]] = len(rows.links) + np.flatnonzero(has_url)
    target = factorize(link[used])
    addresses_used = pa.concat_arrays([rows.links, urls.cast(rows.links.type)]).take(
        link[used[firsts(target)]]
    )
    links = pa.DictionaryArray.from_arrays(
        pa.array(target[place], mask=link[sets.members] == 0), addresses_used
    )

    item_of_key = np.full(len(rows), -1)
    item_of_key[names.key[used]] = item
    cut = np.flatnonzero((names.spelling != names.whole) & (item_of_key[names.key] >= 0))
    cut = cut[firsts(factorize(names.whole[cut], names.key[cut]))]
    longer = pa.table(
        {
            "text": names.spellings.take(names.whole[cut]),
            "name": items.dictionary.take(item_of_key[names.key[cut]]),
        }
    )

    counts = np.bincount(names.key, names.fit & ~rows.has(Role.MENU))
    known = firsts(names.key)[counts > 1]
    mentions = pa.table(
        {"name": names.spellings.take(names.spelling[known]), "count": counts[counts > 1].astype(np.int32)}
    )
    return SiteSets(sets.about, sets.traits, sets.sizes, items, links, sets.repeats, longer, mentions)
