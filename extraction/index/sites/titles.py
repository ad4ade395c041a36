"""What each page is called: its title or first heading, less what the pages beside it say as well."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import count_distinct, to_mask
from suchlike.extraction.index.sites.cleaning import CleanNames, trimmed
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.snippet_table import Role

_LEADING_HEADINGS = 3
_FEWEST_TITLES = 4
_SEPARATOR = re.compile(r": |：| (?:[-–—|»›·]|::) ")
_FOLDER_LEVELS = 2
_MOST_WORDS = 3
_MOST_CHARACTERS = 4
_NOT_LETTERS = re.compile(r"[\W_]+")

_Affix = tuple[str, str]
"""A beginning and an ending, one of them empty."""


def _leading_headings(rows: SiteRows, count: int) -> Array:
    found = np.flatnonzero(rows.role & (Role.HEADING | Role.TITLE | Role.MENU) == Role.HEADING)
    pages = rows.page[found]
    leading: Array = found[np.arange(len(found)) - np.searchsorted(pages, pages) < count]
    return leading


def without_shared_words(rows: SiteRows) -> tuple[Array, list[str]]:
    """The titles and first headings that begin or end as most others do, and the rest of each.

    Words that a separator sets off always go. Others, as in "How to make …", go only if the site or its
    file names show most of the remainders by themselves.
    """
    named = np.append(rows.titles, _leading_headings(rows, 1))
    texts = trimmed(rows.texts.take(rows.text[named])).to_pylist()
    slots = defaultdict(list)
    # A folder may have titles of its own making.
    for level in rows.levels[:_FOLDER_LEVELS]:
        places = zip(rows.slot[named].tolist(), level[rows.page[named]].tolist(), strict=True)
        for row, place, text in zip(named.tolist(), places, texts, strict=True):
            if place[1] != MISSING:
                slots[place].append((row, text))
    offers = [offer for slot in slots.values() if len(slot) >= _FEWEST_TITLES for offer in _shared(slot)]
    remainders = pa.array([rest for _, rests in offers for rest in rests.values()], rows.texts.type)
    alone = np.flatnonzero(to_mask(pc.is_in(rows.texts, remainders))[rows.text])
    printed = set(zip(rows.site[alone].tolist(), rows.texts.take(rows.text[alone]).to_pylist(), strict=True))

    def is_known(row: int, rest: str) -> bool:
        stem = posixpath.splitext(posixpath.basename(rows.addresses[rows.page[row]].rstrip("/")))[0]
        return (rows.site[row], rest) in printed or _letters(stem) == _letters(rest)

    shortest: dict[int, str] = {}
    for affix, rests in offers:
        if _SEPARATOR.search("".join(affix)) or 2 * sum(map(is_known, rests, rests.values())) > len(rests):
            for row, rest in rests.items():
                shortest[row] = min(shortest.get(row, rest), rest, key=len)
    return np.array(list(shortest), np.int64), list(shortest.values())


def _shared(slot: list[tuple[int, str]]) -> Iterator[tuple[_Affix, dict[int, str]]]:
    texts = dict.fromkeys(text for _, text in slot)
    for (start, end), count in Counter(affix for text in texts for affix in _affixes(text)).items():
        if count >= _FEWEST_TITLES and 2 * count > len(texts):
            rests = {row: text.removeprefix(start).removesuffix(end) for row, text in slot}
            yield (start, end), {row: rests[row] for row, text in slot if "" != rests[row] != text}


def _affixes(text: str) -> Iterator[_Affix]:
    if marks := list(_SEPARATOR.finditer(text)):
        yield from ((text[: mark.end()], "") for mark in marks)
        yield from (("", text[mark.start() :]) for mark in marks)
    elif " " in text:
        blanks = [place for place, letter in enumerate(text) if letter == " "]
        yield from ((text[: place + 1], "") for place in blanks[:_MOST_WORDS])
        yield from (("", text[place:]) for place in blanks[-_MOST_WORDS:])
    elif not text.isascii():
        for count in range(1, min(len(text), _MOST_CHARACTERS + 1)):
            yield from ((text[:count], ""), ("", text[-count:]))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.casefold())


def page_names(rows: SiteRows, names: CleanNames) -> Array:
    """The row that names each page: an early heading that the title repeats, or else the title.

    A name that many pages bear is the site's, so then any other early heading is taken.
    """
    headings = _leading_headings(rows, _LEADING_HEADINGS)
    named = np.append(headings, rows.titles)
    bearers = count_distinct(names.key[named], rows.page[named])[names.key[named]]
    site_pages = np.bincount(rows.page_site)[rows.site[named]]
    is_own = names.fit[named] & ((bearers < _FEWEST_TITLES) | (10 * bearers < site_pages))
    titles = rows.texts.take(rows.text[rows.titles[rows.page[headings]]]).to_pylist()
    texts = names.spellings.take(names.spelling[headings]).to_pylist()
    repeated = np.array(
        [text.lower() in title.lower() for text, title in zip(texts, titles, strict=True)], bool
    )
    merit = is_own * np.append(np.where(repeated, 3, 1), np.full(len(rows.titles), 2))
    named = named[np.lexsort((named, -merit, rows.page[named]))]
    best: Array = named[np.searchsorted(rows.page[named], np.arange(len(rows.titles)))]
    return best
