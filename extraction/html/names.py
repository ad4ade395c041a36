"""Pick the name out of an item's text, or out of a heading such as `1. Acme – Best overall`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.affixes import EDGE_MARKS
from suchlike.extraction.html.batch import Batch, Names
from suchlike.extraction.html.characters import BREAK, DIGIT, EDGE, LETTER, Spans, Text
from suchlike.extraction.html.columns import NONE, Grouping

OPENING, CLOSING, COLONS = "(（[", ")）]", ":："
LONGEST_BRACKET = 80
OUTSIDE_BRACKETS = rf"(?![^()（）\[\]]{{0,{LONGEST_BRACKET}}}+[)）\]])"
"""Follows a separator, so that no name is cut in half."""

_VERDICT = re.compile(rf"(?:\s[–—|-]\s|:\s|[：—]){OUTSIDE_BRACKETS}|\s\((?=[Bb]est|[Ff]or )")
_AWARD = re.compile(
    r"(?:the )?(?:best|top|cheapest|most|runner.up|also great|(?:our|budget|upgrade) pick)\b", re.IGNORECASE
)
# A bracket that is glued to a word may be a signature, which is left to `cleaning`. `1 - 2 cups` is a range.
_REMARK = re.compile(
    rf"(?:(?<!\d) [–—-] | [–—-] (?!\d)|(?<=\D\d{{4}}) [–—-] ){OUTSIDE_BRACKETS}"
    r"|(?!(?<=[A-Za-z0-9_])\([^()]*\)$)"
    r"(?: ?(?:\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\]|（[^（）]*）)[ *†‡]*)++(?: [–—-] |$)"
)
_REMARK_MARK = re.compile(r"[–—(\[（-]")
TALLY = r" ?[(（\[](?!(?:1[89]|20)\d\d\W)\d[\d,. ]*[kK+]?[)）\]]"
"""A number in brackets, other than a year."""
_TALLY = re.compile(f"{TALLY}$")
_FIXTURE = re.compile(r"\W*(?:(?:at|vs?\.?) \W*)+")
_AFTER_LABEL = "([（,，;:：–—*†‡"
_COUNT = re.compile(r"\d[\d,.]*[kK+]?")
_LONGEST_CAPTION = 30
_LONGEST_READ = 400
_DESCRIPTION = 40
# Names that would mostly be alike without their endings need them: `K-1 200 m`, `K-1 500 m`.
_STAY_DISTINCT = 0.8
_NUMBERING = re.compile(
    r"(?:#|No\. ?)?(\d{1,4}(?! [^.):–—-])|\d{1,3}) ?(?:[.):、．]|[–—-] | ) ?(?=\D)|#(\d{1,4})"
)
_NUMBERED = re.compile(r"(?:.*\n){0,3}?[#\d].*\n(?:.*\n)?[#\d]")
_SEEDING = re.compile(r"\n(?:(?:at|vs?\.?|@) )?#\w{1,3}(?:/\w{1,3})? (?=[A-Z])")


def read_names(batch: Batch, texts: Spans, by_list: Grouping | None = None) -> Names:
    """The name on each text's first line: a link that opens it, else its words up to any remark."""
    text = batch.text
    if not len(texts):
        return Names(texts.start, texts.end, texts.start)
    lines = text.first_lines(texts)
    labels = batch.first_link(lines)
    is_linked = labels.link != NONE
    partly = np.flatnonzero(is_linked & (labels.length < lines.length))
    leads = is_linked.copy()
    if len(partly):
        leads[partly] = _leads(text, lines[partly], labels[partly])
    found = text.strip(
        Spans(np.where(leads, labels.start, lines.start), np.where(leads, labels.end, lines.end)), EDGE
    )
    is_marked = text.holds(found, OPENING) | text.holds(found, "–—-", " ") | text.is_at(found.start, '"“')
    marked = np.flatnonzero(~leads & (found.length > 0) & (is_marked | (found.length > _LONGEST_READ)))
    wholes = text.strings(found[marked])
    shorter = list(map(without_remark, wholes))
    found.start[marked] += np.fromiter(map(str.find, wholes, shorter), np.int64, len(marked))
    found.end[marked] = found.start[marked] + np.fromiter(map(len, shorter), np.int64, len(marked))
    is_most = (2 * labels.length >= found.length) & (labels.start >= found.start) & (labels.end <= found.end)
    names = Names(found.start, found.end, np.where(leads | is_most, labels.link, NONE))
    if by_list:
        _drop_captions(batch, texts, names, by_list)
    return names


def _leads(text: Text, lines: Spans, labels: Spans) -> Array:
    """Whether each link is the name, with only bullets before it and a remark or description after it."""
    before, after = Spans(lines.start, labels.start), Spans(labels.end, lines.end)
    is_first = ~text.holds_any(before, LETTER | DIGIT)
    is_first |= text.where(
        before, ~is_first & text.is_at(before.end - 2, "tvs.") & (before.length < 12), _FIXTURE.fullmatch
    )
    sign = after.start + text.is_at(after.start, '"”')
    sign += text.is_at(sign, " ")
    is_set_off = text.is_at(sign, _AFTER_LABEL) | (text.is_at(sign, "-") & text.is_at(sign + 1, " "))
    is_described = (
        text.is_at(after.start, ",:") | (after.length > _DESCRIPTION) | ~text.holds_any(after, LETTER)
    )
    leads: Array = is_first & (is_set_off | ~text.holds_any(after, LETTER | DIGIT))
    leads |= is_described & text.holds_any(labels, LETTER) & ~text.holds_any(before, LETTER)
    return leads


def without_remark(text: str) -> str:
    text = text[:_LONGEST_READ].strip(EDGE_MARKS)
    if _REMARK_MARK.search(text) and (remark := _REMARK.search(text)):
        text = text[: remark.start()].strip(EDGE_MARKS)
    return text[1:-1].strip() if text[:1] in '"“' and text[-1:] in '"”' else text


def _drop_captions(batch: Batch, texts: Spans, names: Names, by_list: Grouping) -> None:
    """Of a caption such as `Tagged:`, if the first item has one and the next two have none."""
    text = batch.text
    first = by_list.start[by_list.size >= 3]
    first = first[caption_ends(text, texts[first]) > texts.start[first]]
    if not len(first):
        return

    def has_caption(places: Array) -> Array:
        caption = Spans(texts.start[places], caption_ends(text, texts[places]))
        found: Array = (caption.length > 0) & ~batch.has_link(caption)
        return found

    first = first[has_caption(first) & ~has_caption(first + 1) & ~has_caption(first + 2)]
    rest = text.strip(Spans(caption_ends(text, texts[first]), texts.end[first]))
    label = batch.first_link(rest)
    is_all = (label.length == rest.length) & ((rest.length == 0) | batch.has_link(texts[first + 1]))
    first, label = first[is_all], label[is_all]
    names.start[first], names.end[first], names.link[first] = label.start, label.end, label.link


def caption_ends(text: Text, spans: Spans) -> Array:
    """Just past the colon that soon ends each text's first words; else where the text starts."""
    colon = text.marks(COLONS).next(spans.start)
    limit = np.minimum(
        np.minimum(spans.end, spans.start + _LONGEST_CAPTION + 1), text.marks(BREAK).next(spans.start)
    )
    return np.where((colon > spans.start) & (colon < limit), colon + 1, spans.start)


def whole_names(batch: Batch, texts: Spans) -> Names:
    """All of each text as the name, for elements that hold nothing else."""
    text, end = batch.text, texts.end.copy()
    closed = np.flatnonzero(text.is_at(end - 1, CLOSING) & text.holds_any(texts, DIGIT))
    end[closed] = texts.start[closed] + np.array(
        [len(_TALLY.sub("", each)) for each in text.lines(texts[closed])], int
    )
    names, labels = text.strip(Spans(texts.start, end), EDGE), batch.first_link(texts)
    # A link on a word or two in the middle of a text is not about the whole.
    is_about = (3 * labels.length > names.length) | (labels.start == names.start)
    return Names(names.start, names.end, np.where(is_about, labels.link, NONE))


def drop_counts(batch: Batch, names: Names, nodes: Array, by_list: Grouping, may_count: Array) -> None:
    """`Lyon <span>17</span>`: a bare number comes off only where it has an element to itself."""
    text = batch.text
    ends_in_digit = text.has(names.end - 1, DIGIT) & (names.length > 0)
    if not ends_in_digit.any():
        return
    at_ends = (by_list.rank == 0) | (by_list.rank == by_list.size[by_list.owner] - 1)
    items = np.flatnonzero((may_count & ~by_list.any(at_ends & ~ends_in_digit))[by_list.owner])
    last = batch.after[nodes[items]] - 1
    is_own = (last > nodes[items]) & ~batch.named("sub")[last]
    if not is_own.any():
        return
    own, counts, by_list = names[items], batch.spans(last), by_list.only(items)
    is_cut = text.where(
        counts, is_own & (counts.end == own.end) & (counts.start > own.start), _COUNT.fullmatch
    )
    shorter = text.strip(Spans(own.start, np.where(is_cut, counts.start, own.end)))
    before = text.hashes(own)
    is_shared = is_worth_cutting(
        by_list.only(is_cut).distinct(before[is_cut]),
        by_list.distinct(before),
        by_list.distinct(text.hashes(shorter)),
    )
    names.end[items] = np.where(is_shared[by_list.owner], shorter.end, own.end)


def is_worth_cutting(cut: Array | int, before: Array | int, after: Array | int) -> Array:
    """Half of a list's distinct names are cut, and they can still be told apart."""
    is_worth: Array = (cut >= np.maximum(2, before / 2)) & (after >= _STAY_DISTINCT * before)
    return is_worth


def _counting(names: Sequence[str]) -> tuple[list[tuple[int | None, str]], list[int], int]:
    """Each name as its rank and the rest (3 and `Acme`), the ranks alone, and how often they step by one."""
    split: list[tuple[int | None, str]] = [
        (int(mark[1] or mark[2]), name[mark.end() :].strip()) if mark else (None, name)
        for name, mark in zip(names, map(_NUMBERING.match, names), strict=True)
    ]
    ranks = [rank for rank, _ in split if rank is not None]
    return split, ranks, sum(abs(after - before) == 1 for before, after in pairwise(ranks))


def without_ranks(names: Sequence[str]) -> Sequence[str]:
    """Drop the numbers of a list that counts its items. `1. FC Köln` among other clubs keeps its own."""
    if not _NUMBERED.match("\n".join(names[:6])):
        return names
    split, _, steps = _counting(names)
    return [name for _, name in split] if 2 * steps >= sum(map(bool, names)) else names


def without_seedings(names: Sequence[str]) -> Sequence[str]:
    """Cut `at #12 Iowa` to `Iowa` where several names open so. `#9 Dream` among other songs stays whole."""
    text, count = _SEEDING.subn("\n", "\n" + "\n".join(names))
    return text.split("\n")[1:] if count > 1 else names


def listicle_names(headings: Sequence[str]) -> list[str] | None:
    """The entities in headings that are numbered or give awards, in step with the headings."""
    ranked, ranks, steps = _counting(headings)
    are_amounts = 2 * sum(text[:1].islower() for _, text in ranked) > len(ranked)
    if steps and not are_amounts and 2 * steps >= len(ranks) and (1 in ranks or steps > 2):
        entries = [text if rank is not None and text[-1:] != "?" else "" for rank, text in ranked]
    else:
        entries = [text if _gives_award(text) else "" for text in headings]
        if len(entries) - entries.count("") < 3:
            return None
    parted = [_VERDICT.split(entry) for entry in entries]
    # A colon in only a few of them is part of a title.
    is_habit = 2 * sum(len(parts) > 1 for parts in parted) > len(entries) - entries.count("")
    openings = Counter(parts[0] for parts in parted)
    return [
        next((part for part in parts if openings[part] < 2 and not _AWARD.match(part)), parts[0]).strip()
        if is_habit or _gives_award(entry)
        else entry
        for entry, parts in zip(entries, parted, strict=True)
    ]


def _gives_award(heading: str) -> bool:
    parts = _VERDICT.split(heading)
    return len(parts) > 1 and any(map(_AWARD.match, parts))
