"""Which names in the lists around the seeds stand for one thing, judged by where they link.

Only these lists are asked, because a link is no identity: "France" leads to a football team on one page and
to a country on the next, and what "GA" abbreviates depends on the company it keeps.
"""

import re
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, pack, starts_run, sums_by, unpack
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


def on_topic(hits: Array, seed_count: int) -> Array:
    """For each list, whether it is of the seeds' kind. One with few of them may hold namesakes."""
    enough: Array = hits >= max(min(2, seed_count), _LEAST_SHARE_OF_HITS * hits.max())
    return enough


def link_usage(mentions: Mentions, is_heard: Array) -> Usage:
    linked = ((mentions.links != MISSING) & is_heard).nonzero()[0]
    pairs, _, weights = sums_by(
        pack(mentions.links[linked], mentions.names[linked]), mentions.weights[linked]
    )
    return Usage(*unpack(pairs), weights)


def main_names(lists: Array, neighbours: Array, usage: Usage, totals: Array) -> Array:
    """For each name, the commoner name that its links mostly go by, or else itself.

    `lists` and `neighbours` pair each list that stands on one page with its names.
    """
    main, is_shared = np.arange(len(totals)), ~starts_run(usage.links)
    is_shared[:-1] |= is_shared[1:]
    if not len(shared := is_shared.nonzero()[0]):
        return main
    links, names, weights = (column[shared] for column in usage)
    # Lower is commoner: the bits of a positive number sort as it does.
    standing = pack(~totals.astype(np.float32).view(np.int32), main)
    # A link goes by the commonest of the names that really bear it; one stray use makes no claim.
    is_first = starts_run(links)
    firsts, link = is_first.nonzero()[0], is_first.cumsum() - 1
    bears = weights >= _LEAST_CLAIM * np.maximum.reduceat(weights, firsts)[link]
    order = np.lexsort((standing[names], ~bears, links))
    names, weights, leading = names[order], weights[order], firsts[link]
    owners = names[leading]
    # A planet does not get the alias "HMS Neptune" because one list in fifty leads from its name to the ship.
    lesser = (standing[names] > standing[owners]) & (weights[leading] >= _LEAST_USE * totals[owners])
    pairs, _, support = sums_by(pack(names[lesser], owners[lesser]), weights[lesser])
    names, owners = unpack(pairs)
    mostly = support > 0.5 * np.bincount(usage.names, usage.weights, len(totals))[names]
    main[names[mostly]] = owners[mostly]
    main = keeping_neighbours_apart(lists, neighbours, main)
    while (main != main[main]).any():
        main = main[main]
    return main


def keeping_neighbours_apart(lists: Array, names: Array, main: Array) -> Array:
    """`main`, less the mergers of names that often share a list. `lists` and `names` are pairs."""
    merged = (main[names] != names).nonzero()[0]
    if len(merged):
        lesser = names[merged]
        together = among(pack(lists[merged], main[lesser]), np.sort(pack(lists, names)))
        apart = lesser[(np.bincount(lesser, together) > _MOST_TOGETHER * np.bincount(lesser))[lesser]]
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
    count = max(names.max(initial=0), usage.names.max(initial=0)) + 1
    weights = usage.weights.astype(np.float32)
    usual, most = np.full(count, MISSING), np.zeros(count, np.float32)
    np.maximum.at(most, usage.names, weights)
    # Of equals, the one with the lowest hash is written last.
    order = (weights == most[usage.names]).nonzero()[0]
    order = order[link_hashes[order].argsort()[::-1]]
    usual[usage.names[order]] = usage.links[order]
    found: Array = usual[names]
    return found
