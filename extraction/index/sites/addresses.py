"""What addresses tell: where a link leads, where one site ends, and which pages are filed together."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import (
    compact,
    distinct_rows,
    earliest,
    encode,
    holding,
    matches,
    replaced,
    sliced,
    to_bytes,
    to_mask,
)

_WEB_PREFIXES = [f"{scheme}//{www}" for scheme in ("https:", "http:", "") for www in ("www.", "")]
WEB_PREFIX = f"^(?:{'|'.join(map(re.escape, _WEB_PREFIXES))})"
_DEFAULT_PAGE = re.compile(r"/(?:(?:index|readme)\.(?:html?|md))?$|\.(?:html?|md)$", re.IGNORECASE)
_TOKEN_END = re.compile(r"[-/_.?=]")
_FEWEST_PAGES = 3
_SMALLEST_SITE = 8


def link_fragments(links: pa.Array) -> tuple[Array, pa.Array]:
    """A number for what each link has from its `#` on, and those texts. Zero is the empty one."""
    fragment, marked = np.zeros(len(links), np.int32), holding(links, lambda data: data == ord("#"))
    links = links.take(marked)
    fragment[marked], fragments = encode(sliced(links, pc.find_substring(links, "#").to_numpy()))
    return fragment, fragments


def link_targets(
    addresses: Sequence[str], realms: Sequence[str], page: Array, link: Array, links: pa.Array, ends: Array
) -> tuple[Array, pa.Array]:
    """For each `link` of a `page`: a number for the address that it leads to; and those.

    `ends` says where each of the `links` ends without its fragment.
    """
    prefix = np.select(
        [to_mask(pc.starts_with(links, each)) for each in _WEB_PREFIXES], list(map(len, _WEB_PREFIXES))
    )
    # Each kind of link has its own base: the page, the realm, the page's folder, or none.
    own, rooted, relative, web = range(4)
    kind = np.select(
        [prefix > 0, to_mask(pc.starts_with(links, "/")), ends == 0],
        [web, rooted, own],
        relative,
    )
    folders = (f"{posixpath.dirname(address)}/" for address in addresses)
    base_id, bases = encode(pa.array([*addresses, *realms, *folders, *[""] * len(realms)], links.type))
    base = base_id.reshape(-1, len(addresses))[kind[link], page]
    once, pair = compact(earliest(base, link), len(link))
    base, link = base[once], link[once]
    targets = pc.binary_join_element_wise(
        bases.take(base), sliced(links, prefix, ends).take(link), pa.scalar("", links.type)
    )

    irregular = np.flatnonzero(matches(targets, r"\./|%"))
    hosts = pc.list_element(pc.split_pattern(targets.take(irregular), "/", max_splits=1), 0)
    is_near = (kind[link[irregular]] != web) | to_mask(pc.is_in(hosts, pa.array(set(realms), links.type)))
    irregular = irregular[is_near]
    mended = [
        posixpath.normpath(unquote(path)) + "/" * path.endswith("/")
        for path in targets.take(irregular).to_pylist()
    ]
    return pair, replaced(targets, irregular, pa.array(mended, links.type))


def target_folders(targets: pa.Array) -> pa.Array:
    """Each address less its last name or value: `a.org/brands/` of `a.org/brands/acme/`."""
    data, bounds = to_bytes(targets)
    after_marks = np.append(0, np.flatnonzero((data == ord("/")) | (data == ord("="))) + 1)
    ends = after_marks[
        after_marks.searchsorted(bounds[1:] - to_mask(pc.ends_with(targets, "/")), "right") - 1
    ]
    return sliced(targets, 0, np.maximum(ends - bounds[:-1], 0))


def pages_at(targets: pa.Array, addresses: Sequence[str]) -> Array:
    """The page at each target, or `MISSING`. A folder means its index page, and endings may differ."""
    bare = [_DEFAULT_PAGE.sub("", address) for address in addresses]
    spellings = pa.array(
        [*addresses, *bare, *(name + end for end in ("/", ".html") for name in bare)], targets.type
    )
    found = pc.index_in(targets, spellings).fill_null(MISSING).to_numpy()
    return np.where(found == MISSING, MISSING, found % len(addresses))


def split_sites(addresses: Sequence[str], realms: Sequence[str], starts: Array, ends: Array) -> list[str]:
    """The folder of each page's site, given the links from the pages `starts` to the pages `ends`.

    A host or source is one site, but for the folders in it that are sites of their own: most of their pages
    link to each other, and no link leads in or out.
    """
    folder, folders = encode(pa.array(map(posixpath.dirname, addresses), pa.string()))
    above = [set(_folders_above(name)) for name in folders.to_pylist()]
    pairs = distinct_rows(folder[starts], folder[ends])
    crossed = set()
    for start, end in zip(folder[starts[pairs]].tolist(), folder[ends[pairs]].tolist(), strict=True):
        crossed |= above[start] ^ above[end]
    is_linking = np.bincount(starts[starts != ends], minlength=len(addresses)) > 0
    pages: Counter[str] = Counter()
    linking: Counter[str] = Counter()
    for names, count, linked in zip(above, np.bincount(folder), np.bincount(folder, is_linking), strict=True):
        pages.update(dict.fromkeys(names, count))
        linking.update(dict.fromkeys(names, linked))
    closed = {name for name, count in pages.items() if _SMALLEST_SITE <= count < 2 * linking[name]} - crossed
    deepest = [max(names & closed, key=len, default="") for names in above]
    return [
        max(deepest[number], realm, key=len) for number, realm in zip(folder.tolist(), realms, strict=True)
    ]


def _folders_above(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def filing_levels(addresses: Sequence[str], sites: Sequence[str]) -> tuple[Array, list[str]]:
    """The beginnings that several addresses of a site share: its folders, and the stems of its file names.

    Gives a row for each level, widest first, with each page's beginning or `MISSING`; and the beginnings,
    less their sites.
    """
    paths = [address[len(site) :] or "/" for address, site in zip(addresses, sites, strict=True)]
    beginnings = [
        [(site, path[: mark.end()]) for mark in _TOKEN_END.finditer(path)]
        for path, site in zip(paths, sites, strict=True)
    ]
    counts = Counter(beginning for own in beginnings for beginning in own)
    folders = {beginning for beginning in counts if beginning[1].endswith("/")}
    numbers: dict[tuple[str, str], int] = {}
    chosen = []
    for own in beginnings:
        # Of the beginnings that have the same pages, the deepest folder names them best, or else the longest.
        by_count = {counts[each]: each for each in own} | {
            counts[each]: each for each in own if each in folders
        }
        wide = (each for count, each in by_count.items() if count >= _FEWEST_PAGES or each == own[0])
        chosen.append([numbers.setdefault(each, len(numbers)) for each in wide])
    # There is a first level even if every site is too small to have a beginning.
    levels = np.full((max(1, *map(len, chosen)), len(addresses)), MISSING, np.int32)
    for page, numbered in enumerate(chosen):
        levels[: len(numbered), page] = numbered
    return levels, [path for _, path in numbers]
