"""Applies the rules for one text or link to a whole column. Only the few that may change reach Python."""

from collections.abc import Callable, Sequence
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import matches
from suchlike.extraction.html.metadata import LinkResolver
from suchlike.extraction.text import tidy
from suchlike.extraction.web_address import all_without_secrets, without_secrets

_MAY_HOLD_SECRET = r"[=@]|/\("
_UNTIDY = r"[\p{Mn}\x{80}-\x{a0}\x{ad}\x{2000}-\x{200b}\x{2028}\x{2029}\x{202f}\x{3000}\x{feff}]|  "
_HOST = r"^((https?:)//[^/?#]+).*|.*"
_PLAIN = r"^(?:#|(?:https?:/|/)?(?:/[^/.\s][^/\s]*)*/?$)"


def safe_texts(texts: pa.Array) -> pa.Array:
    """Tidy, and without the secrets of any address."""
    return _changed(texts, f"{_MAY_HOLD_SECRET}|{_UNTIDY}", lambda text: all_without_secrets([tidy(text)])[0])


def safe_links(hrefs: pa.Array, page: Array, bases: Sequence[str | None]) -> pa.Array:
    """Absolute where the `page` has a base, and without secrets. A link within its page stays a fragment."""
    is_odd = pc.binary_length(hrefs).to_numpy() > 0
    is_odd &= ~matches(hrefs, _PLAIN)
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
    links = [LinkResolver(base, None) for base in bases]
    odd = zip(page[is_odd].tolist(), hrefs.filter(is_odd).to_pylist(), strict=True)
    resolved = pa.array([links[number][href] or "" for number, href in odd], hrefs.type)
    return _changed(
        pc.replace_with_mask(hrefs, pa.array(is_odd), resolved), _MAY_HOLD_SECRET, without_secrets
    )


def _changed(texts: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    suspect = pc.match_substring_regex(texts, pattern)
    changed = list(map(cache(change), texts.filter(suspect).to_pylist()))
    return pc.replace_with_mask(texts, suspect, pa.array(changed, texts.type)) if changed else texts
