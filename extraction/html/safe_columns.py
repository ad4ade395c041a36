"""Applies the rules for one text or link to a whole column. Only the few that may change reach Python."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import encode, holding, matches, replaced, substrings, to_bytes
from suchlike.extraction.html.metadata import LinkResolver
from suchlike.extraction.text import tidy
from suchlike.extraction.web_address import (
    SECRET_SIGNS,
    all_without_secrets,
    may_name_secret,
    without_secrets,
)

_LATIN_1_SIGNS_BYTE, _FIRST_COMBINING_BYTE = 0xC2, 0xCC
_HOST = r"^((https?:)//[^/?#]+).*|.*"
_PLAIN = r"^(?:#|(?:https?:/|/)?(?:/[^/.\s][^/\s]*)*/?$)"


def safe_texts(texts: pa.Array) -> pa.Array:
    """Tidy, and without the secrets of any address."""
    suspects = holding(texts, lambda data: _is_untidy(data) | _may_hold_secret(data))
    return _changed(texts, suspects, lambda text: all_without_secrets([tidy(text)])[0])


def safe_links(hrefs: pa.Array, page: Array, bases: Sequence[str | None]) -> pa.Array:
    """Absolute where the `page` has a base, and without secrets. A link within its page stays a fragment."""
    is_odd = pc.binary_length(hrefs).to_numpy() > 0
    is_odd &= ~matches(written := hrefs, _PLAIN)
    if any(bases):
        known = pa.array([base or "" for base in bases], hrefs.type)
        scheme, host = (
            pc.replace_substring_regex(known, _HOST, group, max_replacements=1).take(page)
            for group in (r"\2", r"\1")
        )
        empty = pa.scalar("", hrefs.type)
        prefix = pc.if_else(
            pc.starts_with(hrefs, "//"), scheme, pc.if_else(pc.starts_with(hrefs, "/"), host, empty)
        )
        hrefs = pc.binary_join_element_wise(prefix, hrefs, empty)
    links, odd = [LinkResolver(base, None) for base in bases], np.flatnonzero(is_odd)
    placed = zip(page[odd].tolist(), written.take(odd).to_pylist(), strict=True)
    hrefs = replaced(hrefs, odd, pa.array([links[number][href] or "" for number, href in placed], hrefs.type))
    suspects = holding(hrefs, _may_hold_secret)
    return _changed(hrefs, suspects[_show_signs_of_secrets(hrefs.take(suspects))], without_secrets)


def _show_signs_of_secrets(links: pa.Array) -> Array:
    """Links differ, but the names of their parameters are few."""
    data, bounds = to_bytes(links)
    ends = np.flatnonzero(data == ord("="))
    owner = bounds.searchsorted(ends, "right") - 1
    marks = np.append(0, np.flatnonzero(np.any([data == mark for mark in b"?#&;="], axis=0)) + 1)
    starts = np.maximum(marks[marks.searchsorted(ends, "right") - 1], bounds[owner])
    name, names = encode(substrings(data, starts, ends))
    found = matches(links, SECRET_SIGNS)
    found[owner[np.array(list(map(may_name_secret, names.to_pylist())))[name]]] = True
    return found


def _is_untidy(data: Array) -> Array:
    """Marks double blanks, and the first byte of each character that tidying may change."""
    found = _pairs(data, b"  ")
    leads = np.flatnonzero((data >= _FIRST_COMBINING_BYTE) | (data == _LATIN_1_SIGNS_BYTE))
    if len(leads):
        sizes = 2 + (data[leads] >= 0xE0) + (data[leads] >= 0xF0)
        place = np.arange(4)
        written = data.take(leads[:, None] + place, mode="clip") * (place < sizes[:, None])
        characters, character = np.unique(written.view(np.uint32).ravel(), return_inverse=True)
        found[leads] = np.array(list(map(_is_untidy_character, characters.view("S4").tolist())))[character]
    return found


@cache
def _is_untidy_character(written: bytes) -> bool:
    character = written.decode()
    return not character.isprintable() or unicodedata.category(character) == "Mn"


def _may_hold_secret(data: Array) -> Array:
    found: Array = (data == ord("=")) | (data == ord("@")) | _pairs(data, b"/(")
    return found


def _pairs(data: Array, pair: bytes) -> Array:
    found: Array = data == pair[0]
    found[:-1] &= data[1:] == pair[1]
    return found


def _changed(texts: pa.Array, places: Array, change: Callable[[str], str]) -> pa.Array:
    changed = list(map(cache(change), texts.take(places).to_pylist()))
    return replaced(texts, places, pa.array(changed, texts.type))
