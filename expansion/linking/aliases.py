"""Which names in the lists around the seeds stand for one thing, judged by where they link.

Only these lists are asked, because a link is no identity: "France" leads to a football team on one page and
to a country on the next, and what "GA" abbreviates depends on the company it keeps.
"""

import re
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, pack, starts_run, unpack
from suchlike.expansion.graphs.vocabulary import MISSING

# Two names that stand side by side in more than this share of the rarer one's lists are two things.
_MOST_TOGETHER = 0.25
_LEAST_CLAIM = 0.3
_LEAST_SHARE_OF_HITS = 0.2
_LEAST_USE = 0.02
_USES_OF_AN_UNLIKE_ALIAS = 3


class Mentions(NamedTuple):
    """One entry per item of a list. Names are numbered from zero, alike in any layout of the index."""

    lists: Array
    names: Array
    links: Array
    weights: Array


class Usage(NamedTuple):
    """One entry per pair of a link and a name that bears it."""

    links: Array
    names: Array
    weights: Array


def on_topic(holders: Array, is_seed: Array, seed_count: int) -> Array:
    """For each item, whether its list is of the seeds' kind. One with few of them may hold namesakes."""
    hits = np.bincount(holders, is_seed)
    enough: Array = hits[holders] >= max(min(2, seed_count), _LEAST_SHARE_OF_HITS * hits.max())
    return enough


def link_usage(mentions: Mentions) -> Usage:
    linked = mentions.links != MISSING
    pairs, weights = _sums(pack(mentions.links[linked], mentions.names[linked]), mentions.weights[linked])
    return Usage(*unpack(pairs), weights)


def main_names(mentions: Mentions, usage: Usage, totals: Array) -> Array:
    """For each name, the commoner name that its links mostly go by, or else itself."""
    main = np.arange(len(totals))
    first = starts_run(usage.links)
    shared = np.flatnonzero(~(first & np.append(first[1:], True)))
    if not len(shared):
        return main
    links, names, weights = (column[shared] for column in usage)
    standing = np.argsort(np.argsort(-totals.astype(np.float32), kind="stable"))
    # A link goes by the commonest of the names that really bear it; one stray use makes no claim.
    link = np.cumsum(starts_run(links)) - 1
    bears = weights >= _LEAST_CLAIM * np.maximum.reduceat(weights, np.flatnonzero(starts_run(links)))[link]
    order = np.lexsort((standing[names], ~bears, links))
    links, names, weights = links[order], names[order], weights[order]
    first = starts_run(links)
    owners = names[first][np.cumsum(first) - 1]
    # A planet does not get the alias "HMS Neptune" because one list in fifty leads from its name to the ship.
    is_meant = weights[first][np.cumsum(first) - 1] >= _LEAST_USE * totals[owners]
    lesser = (standing[names] > standing[owners]) & is_meant
    pairs, support = _sums(pack(names[lesser], owners[lesser]), weights[lesser])
    names, owners = unpack(pairs)
    mostly = support > 0.5 * np.bincount(usage.names, usage.weights, len(totals))[names]
    main[names[mostly]] = owners[mostly]
    main = keeping_neighbours_apart(mentions, main)
    while not np.array_equal(main, main[main]):
        main = main[main]
    return main


def keeping_neighbours_apart(mentions: Mentions, main: Array) -> Array:
    """`main`, less the mergers of names that often share a list."""
    merged = np.flatnonzero(main[mentions.names] != mentions.names)
    present = np.sort(pack(mentions.lists, mentions.names))
    together = among(pack(mentions.lists[merged], main[mentions.names[merged]]), present)
    meetings = np.bincount(mentions.names[merged], together, len(main))
    apart = np.flatnonzero(
        meetings > _MOST_TOGETHER * np.bincount(mentions.names[merged], minlength=len(main))
    )
    main[apart] = apart
    return main


def is_credible(alias: str, name: str, uses: int, title: str = "") -> bool:
    """Is a merged name worth showing? "at Boston", a stray link text or a run of names is not.

    `title` is that of the page that it links to.
    """
    if name[:1].isupper() and not (alias[:1].isupper() or alias[:1].isdigit() or not alias[:1].isascii()):
        return False
    alias, name = alias.casefold(), name.casefold()
    is_a_run = alias.count(",") > name.count(",") + (name not in alias)
    if is_a_run or (alias != title.casefold() and alias.count("/") > name.count("/")):
        return False
    if alias != title.casefold() and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", alias):
        # Words around the name are as often a remark or a second name: "Ohio (ranked #4)", "Lotus-Ford".
        return uses >= _USES_OF_AN_UNLIKE_ALIAS and not re.search(r"[/(]|^-|-$", alias.replace(name, ""))
    return are_alike(alias, name) or uses >= _USES_OF_AN_UNLIKE_ALIAS


def are_alike(one: str, other: str) -> bool:
    """Whether one name could be a short form or another spelling of the other."""
    shorter, longer = sorted((re.sub(r"\W", "", text.casefold()) for text in (one, other)), key=len)
    letters = iter(longer)
    abbreviates = shorter[:1] == longer[:1] and all(letter in letters for letter in shorter)
    return abbreviates or shorter in longer or shorter[:5] == longer[:5]


def usual_links(usage: Usage, names: Array, link_hashes: Array) -> Array:
    """The weightiest link of each of `names`, or `MISSING`."""
    order = np.lexsort((link_hashes, -usage.weights.astype(np.float32), usage.names))
    order = order[starts_run(usage.names[order])]
    usual = np.full(max(names.max(initial=0), usage.names.max(initial=0)) + 1, MISSING)
    usual[usage.names[order]] = usage.links[order]
    found: Array = usual[names]
    return found


def _sums(keys: Array, weights: Array) -> tuple[Array, Array]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, weights, len(distinct))
