"""Lists inside one piece of text: a run of links or of written names, or one name a line.

Each finder takes `texts`, and `places`, which holds for each text the traits that a list in it starts with.
It returns the lists, and the text that each came from.
"""

import re

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import Batch, Names
from suchlike.extraction.html.characters import Spans
from suchlike.extraction.html.columns import NONE, Grouping, pick
from suchlike.extraction.html.names import COLONS, read_names
from suchlike.extraction.html.raw_lists import Items, ListKind, Lists, RawLists, below
from suchlike.extraction.html.written_runs import AND, written_runs

SHORTEST_RUN = len("北京、上海、广州")
_FEWEST = 3
_BULLETS = "·•|・、"
_LISTING_COMMA = re.compile(rf",\s[^,]{{1,60}}(?:,|\s(?:{AND})\s)")
# What may stand between two linked names: a remark, a separator, a conjunction, an article and quotes.
_GAP = re.compile(
    r"[\s\"”]*+(?:\([^()]*\)\s*)?(?:[,;·•|/、，،・]\s*)?"
    rf"(?:(?:{AND}|&|as well as|和|与|及|と|و)\s*)?(?:the\s+)?[\"“]?"
)
_LONGEST_GAP = 80
_LONGEST_REMARK = 60
_LONGEST_LINE = 50
_RUN_TRUST, _LINE_TRUST = 0.7, 0.75


def may_hold_run(batch: Batch, texts: Spans) -> Array:
    """By their punctuation."""
    text = batch.text
    is_long = texts.length >= SHORTEST_RUN
    found: Array = is_long & text.holds(texts, _BULLETS + "/，،")
    return found | text.where(texts, is_long & ~found & text.holds(texts, ",", " "), _LISTING_COMMA.search)


def run_lists(batch: Batch, texts: Spans, places: Lists) -> tuple[RawLists, Array]:
    if not len(texts):
        return RawLists.empty(places), texts.start
    by_text, lines = batch.text.split(texts)
    linked, linked_line = _linked_runs(batch, lines)
    written, written_line, is_replaced = _written_runs(batch, lines, linked, linked_line)
    line = np.concatenate([written_line, linked_line])
    linked.owner += len(written_line)
    lists = places[by_text.owner[line]]
    lists.path, lists.kind[:], lists.trust[:], lists.fewest[:] = (
        below(lists.path, "run"),
        ListKind.INLINE,
        _RUN_TRUST,
        _FEWEST,
    )
    is_kept = np.append(np.ones(len(written_line), bool), ~is_replaced)
    return RawLists(lists, Items.concat(written, linked)).only(is_kept), by_text.owner[line[is_kept]]


def _linked_runs(batch: Batch, lines: Spans) -> tuple[Items, Array]:
    text = batch.text
    first, count = batch.links_in(lines)
    by_line = Grouping.of_sizes(count * (count >= _FEWEST))
    links, line = batch.links[first[by_line.owner] + by_line.rank], by_line.owner
    # A link in brackets is a remark on the last name.
    opened = text.marks("(").previous(links.start)
    is_remark = (opened >= lines.start[line]) & (opened > text.marks(")").previous(links.start))
    is_remark &= links.start - opened < _LONGEST_REMARK
    links, line = links[~is_remark], line[~is_remark]
    gaps = Spans(np.roll(links.end, 1), links.start)
    follows = (np.diff(line, prepend=NONE) == 0) & (gaps.length <= _LONGEST_GAP)
    is_plain = (gaps.length == 2) & text.is_at(gaps.start, ",") & text.is_at(gaps.start + 1, " ")
    follows &= is_plain | text.where(gaps, follows & ~is_plain, _GAP.fullmatch)
    by_run = Grouping(np.cumsum(~follows) - 1, int(np.count_nonzero(~follows)))
    is_run = by_run.size >= _FEWEST
    members = is_run[by_run.owner]
    return Items.of(links[members], (np.cumsum(is_run) - 1)[by_run.owner[members]]), line[~follows][is_run]


def _written_runs(
    batch: Batch, lines: Spans, linked: Items, linked_line: Array
) -> tuple[Items, Array, Array]:
    """Also the line of each, and which of the linked runs they replace.

    Links mark where names end better than capitals do, but some names may have no link.
    """
    text, by_run = batch.text, Grouping(linked.owner, len(linked_line))
    runs = Spans(linked.start[by_run.start], linked.end[by_run.start + by_run.size - 1])
    by_line = Grouping(linked_line, len(lines))
    is_open = by_line.sum(runs.length) < lines.length - len('"".')
    is_open &= text.holds(lines, _BULLETS) | text.where(
        lines, is_open & text.holds(lines, ",", " "), _LISTING_COMMA.search
    )
    open_lines = np.flatnonzero(is_open)
    found = [
        (line, names)
        for line, string in zip(open_lines.tolist(), text.strings(lines[open_lines]), strict=True)
        for names in written_runs(string)
    ]
    found_lines = np.array([line for line, _ in found], np.intp)
    first_links, link_counts = (each.tolist() for each in batch.links_in(lines[found_lines]))
    is_replaced, run_slices = np.zeros(by_run.count, bool), by_run.slices(np.arange(by_run.count))
    labels = text.strings(linked) if found else []
    kept: list[tuple[int, list[str]]] = []
    links: list[int] = []
    last_line, link_of, rivals = NONE, {}, {}
    for (line, names), first, count, own in zip(
        found, first_links, link_counts, by_line.slices(found_lines), strict=True
    ):
        if line != last_line:
            numbers = np.arange(first, first + count)
            link_of = (
                dict(zip(text.strings(batch.links[numbers]), numbers.tolist(), strict=True)) if count else {}
            )
            rivals = {label: run for run in range(own.start, own.stop) for label in labels[run_slices[run]]}
            last_line = line
        if names[1] in rivals and by_run.size[rivals[names[1]]] >= len(names):
            continue
        for run in {rivals[name] for name in names if name in rivals}:
            is_replaced[run] |= by_run.size[run] <= len(names) and set(labels[run_slices[run]]) <= set(names)
        kept.append((line, names))
        links += [link_of.get(name, NONE) for name in names]
    spans = text.keep([name for _, names in kept for name in names])
    owner = Grouping.of_sizes(np.array([len(names) for _, names in kept], np.intp)).owner
    items = Items.of(
        Names(spans.start, spans.end, pick(batch.links.link, np.array(links, np.intp), NONE)), owner
    )
    return items, np.array([line for line, _ in kept], np.intp), is_replaced


def line_lists(batch: Batch, texts: Spans, places: Lists) -> tuple[RawLists, Array]:
    """Texts that are set one name a line, unlike an address or a poem."""
    if not len(texts):
        return RawLists.empty(places), texts.start
    by_text, lines = batch.text.split(texts)
    names = read_names(batch, lines, by_text)
    fit = by_text.mean((names.length <= _LONGEST_LINE) & ~batch.text.holds(names, COLONS, " "))
    is_list = (by_text.size >= places.fewest) & ((fit >= 0.8) | by_text.all(names.link != NONE))
    found = RawLists(places, Items.of(names, by_text.owner)).only(is_list)
    found.lists.path, found.lists.kind[:], found.lists.trust[:] = (
        below(found.lists.path, "lines"),
        ListKind.INLINE,
        _LINE_TRUST,
    )
    return found, np.flatnonzero(is_list)
