"""Snippets: the short texts of pages, each with its place. Site sets are made of them.

A snippet is a line, the value after a label that opens a line, one part of an enumeration, or an inline
element such as a link. Whether it is a name, and of what set, only the rest of the site can tell.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.extraction.arrays import compact, mix, substrings
from suchlike.extraction.html.columns import NONE, Tally
from suchlike.extraction.html.elements import Elements
from suchlike.extraction.html.lines import LONGEST_LABEL, Lines
from suchlike.extraction.html.paragraphs import find_paragraphs, prose_lines
from suchlike.extraction.html.safe_columns import safe_texts
from suchlike.extraction.records import Markup
from suchlike.extraction.snippet_table import SNIPPETS, Role

_LONGEST = 120
_LONGEST_PART = 48
_LONGEST_MARK = 5
# A longer line still starts with a name if a mark soon ends its first words.
_OPENING = 60
# The first byte of each mark that is looked for, so that one pass over the text serves them all.
_IS_SIGN = np.isin(np.arange(256), [mark.encode()[0] for mark in "()[]:,;|/-–·、（或"])


class _Spans(NamedTuple):
    line: Array
    start: Array
    end: Array
    role: Array
    element: Array
    """The inline element, or `NONE`."""


def find_snippets(
    pages: Mapping[int, Markup], elements: Elements | None = None
) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """The snippets of the pages, which are given by their numbers, and their paragraphs.

    `elements` are those of the same pages, if they have been read already.
    """
    elements = elements or Elements.of(pages.values())
    lines = Lines(elements)
    is_prose, numbers = prose_lines(lines), np.array(list(pages))
    columns = _SnippetFinder(lines).columns(is_prose)
    columns["page"] = numbers[columns["page"]]
    return pa.record_batch(columns).cast(SNIPPETS), find_paragraphs(lines, is_prose, numbers)


class _SnippetFinder:
    def __init__(self, lines: Lines) -> None:
        self._lines, self._elements = lines, lines.elements
        text = lines.text
        # Leading bytes of UTF-8 count as letters, but for those of Latin-1's signs and general punctuation.
        is_letter = ((text | 32) - ord("a") < 26) | ((text > 0xC2) & (text != 0xE2))
        self._letters = Tally(is_letter)
        self._signs = np.flatnonzero(_IS_SIGN.take(text))
        self._sign_bytes = text[self._signs]
        href_starts, href_ends = self._elements.attribute("href")
        self._is_link = self._elements.named(["a"]) & (href_ends > href_starts)
        self._nearest_link = self._elements.nearest(self._is_link)
        self._opening, self._closing = self._find("(", "[", "（")[0], self._find(")", "]", "）")[0]
        self._drop_permalinks()
        self._inline = self._inline_spans()
        self._label_end, self._value_start = self._own_labels()

    def _has_letters(self, start: Array, end: Array) -> Array:
        found: Array = self._letters.before(end) > self._letters.before(start)
        return found

    def _find(self, *marks: str) -> tuple[Array, Array]:
        """Where any of the marks starts and ends, in order."""
        text, starts, ends = self._lines.text, [], []
        for mark in map(str.encode, marks):
            blanks = len(mark) - len(mark.lstrip())
            found = self._signs.compress(self._sign_bytes == mark[blanks]) - blanks
            for place, byte in enumerate(mark):
                if place != blanks and len(found):
                    found = found.compress(text[found + place] == byte)
            starts.append(found)
            ends.append(found + len(mark))
        order = np.argsort(np.concatenate(starts), kind="stable")
        return np.concatenate(starts)[order], np.concatenate(ends)[order]

    def _drop_permalinks(self) -> None:
        """Ends a line before a last link that shows only a mark, such as `#`."""
        lines, elements = self._lines, self._elements
        marks = np.flatnonzero(
            self._is_link & (elements.end > elements.start) & (elements.end - elements.start <= _LONGEST_MARK)
        )
        line = lines.after_tag[elements.first_tag[marks]]
        start, end = elements.start[marks], elements.end[marks]
        first = lines.text[lines.trim(start, end)[0]]
        is_last = (line != NONE) & (end >= lines.end[line]) & (start > lines.start[line])
        is_last &= ~self._has_letters(start, end) & ((first < ord("0")) | (first > ord("9")))
        line = line[is_last]
        lines.end[line] = lines.trim(lines.start[line], start[is_last])[1]

    def _bracket_depth(self, places: Array) -> Array:
        return np.searchsorted(self._opening, places) - np.searchsorted(self._closing, places)

    def _inline_spans(self) -> _Spans:
        lines, elements = self._lines, self._elements
        is_span, parent = elements.named(["span"]), elements.parent
        in_code = elements.named(["code"])[elements.nearest(~is_span)]
        # Such spans only colour or wrap the words of their parent.
        is_filler = is_span & (
            in_code
            | is_span[parent] & (elements.end - elements.start == (elements.end - elements.start)[parent])
        )
        found = np.flatnonzero(lines.is_inline & ~is_filler & self._has_letters(elements.start, elements.end))
        line = lines.after_tag[elements.first_tag[found]]
        start, end = lines.trim(elements.start[found], elements.end[found])
        fits = (line != NONE) & (end <= lines.end[line]) & (end - start <= _LONGEST)
        fits &= ~lines.is_code[line] | self._is_link[found]
        found, line, start, end = found[fits], line[fits], start[fits], end[fits]
        innermost = np.ones(len(found), bool)
        innermost[:-1] = (start[1:] != start[:-1]) | (end[1:] != end[:-1])
        found, line, start, end = found[innermost], line[innermost], start[innermost], end[innermost]

        # Whether a name happens to be linked does not change its kind.
        marks = elements.sums_from_root(lines.kinds * (lines.is_inline & ~is_filler & ~self._is_link))
        self._styles = marks + lines.kinds * self._is_link
        leads = ~self._has_letters(lines.start[line], start)
        role = Role.INLINE | leads * Role.LEAD | (marks[found] != 0) * Role.STYLED
        return _Spans(line, start, end, role, found)

    def _own_labels(self) -> tuple[Array, Array]:
        """For each line, where its label ends and its value starts: both at its start if it has no label."""
        lines, inline = self._lines, self._inline
        label_end, value_start = lines.start.copy(), lines.start.copy()
        bold = self._elements.named(["b", "strong"])[inline.element] | lines.ends_in_colon(inline.end)
        bold &= (inline.start == lines.start[inline.line]) & ~self._is_link[
            self._elements.parent[inline.element]
        ]
        label_end[inline.line[bold]] = value_start[inline.line[bold]] = inline.end[bold]
        colons, after = (np.append(places, len(lines.text)) for places in self._find(": ", "："))
        first = np.searchsorted(colons, lines.start)
        soon = colons[first] < np.minimum(lines.end, lines.start + LONGEST_LABEL)
        soon[soon] = self._bracket_depth(colons[first[soon]]) <= self._bracket_depth(lines.start[soon])
        label_end[soon], value_start[soon] = colons[first[soon]], after[first[soon]]
        value_start = lines.trim(np.minimum(value_start, lines.end), lines.end)[0]
        fits = (value_start < lines.end) & (label_end - lines.start <= LONGEST_LABEL) & ~lines.is_heading
        fits &= self._has_letters(lines.start, label_end)
        return np.where(fits, label_end, lines.start), np.where(fits, value_start, lines.start)

    def _parts(self) -> tuple[_Spans, Array]:
        """The parts of the values that are enumerations, and which lines have any comma to split them."""
        lines, value_start = self._lines, self._value_start
        commas, after = self._find(", ", "; ", "、", "，", "；", " · ", " | ", " • ", " / ", "或")
        line = np.searchsorted(lines.start, commas, side="right") - 1
        opening, depth = self._opening, self._bracket_depth
        splits = (commas > value_start[line]) & (after < lines.end[line]) & ~lines.is_code[line]
        splits &= depth(commas) <= depth(value_start)[line]
        commas, after, line = commas[splits], after[splits], line[splits]
        is_split = np.bincount(line, minlength=len(lines)) > 0
        split = np.flatnonzero(is_split)
        start, end = (
            np.sort(np.append(after, value_start[split])),
            np.sort(np.append(commas, lines.end[split])),
        )
        line = np.sort(np.append(line, split))
        start, end = lines.trim(start, np.maximum(start, end))
        bracket = np.append(opening, len(lines.text))[np.searchsorted(opening, start + 1)]
        stop = np.minimum(end, bracket)
        blanks = Tally(lines.text == ord(" "))
        words = blanks.before(stop - 1) - blanks.before(start)
        is_short = (words < 4) & (stop - start <= np.where(words > 0, _LONGEST_PART, _LONGEST_PART // 2))
        count = np.bincount(line, minlength=len(lines))
        kept = (3 * np.bincount(line, is_short, len(lines)) >= 2 * count)[line] & (
            stop - start <= _LONGEST_PART
        )
        end = np.where(end - start > _LONGEST, stop, end)
        kept &= self._has_letters(start, end)
        return _plain(line[kept], start[kept], end[kept], Role.PART), is_split

    def _asides(self) -> _Spans:
        """What stands in the brackets that end a short line: a code, a Latin name, an abbreviation."""
        lines = self._lines
        line = np.flatnonzero((lines.text[lines.end - 1] == ord(")")) & (lines.end - lines.start <= _LONGEST))
        opening = np.append(-1, self._find(" (")[1])
        start, end = opening[np.searchsorted(opening, lines.end[line]) - 1], lines.end[line] - 1
        fits = (start > lines.start[line]) & self._has_letters(start, end) & ~lines.is_code[line]
        fits &= self._bracket_depth(start) == self._bracket_depth(end)
        return _plain(line[fits], start[fits], end[fits], Role.ASIDE)

    def _spans(self) -> _Spans:
        lines, inline = self._lines, self._inline
        parts, is_split = self._parts()
        is_labelled = self._value_start > lines.start
        single = np.where(is_split, Role.VALUE, Role.VALUE | Role.PART)
        role = Role.LINE | np.where(is_labelled, 0, single)
        role |= lines.is_title * Role.TITLE | lines.is_heading * Role.HEADING

        element = np.full(len(lines), NONE)
        covers = (inline.start == lines.start[inline.line]) & (inline.end == lines.end[inline.line])
        element[inline.line[covers]] = inline.element[covers]
        role[inline.line[covers]] |= inline.role[covers]
        whole = _Spans(np.arange(len(lines)), lines.start, lines.end, role, element)
        # Links side by side are several names, not one.
        anchor = self._nearest_link[inline.element]
        links = np.bincount(inline.line, self._is_link[anchor] & starts_run(anchor), len(lines))
        is_one = (links < 2) | lines.is_heading | (element != NONE)
        shown = self._has_letters(lines.start, lines.end) & ~lines.is_code & ~lines.is_header & is_one
        labelled = np.flatnonzero(is_labelled & shown & self._has_letters(self._value_start, lines.end))
        values = _plain(labelled, self._value_start[labelled], lines.end[labelled], single[labelled])
        pieces = (_pick(whole, shown | lines.is_title), values, _pick(inline, ~covers), parts, self._asides())
        spans = _Spans(*map(np.concatenate, zip(*pieces, strict=True)))
        return _pick(spans, stable_order(spans.line))

    def _shortened(self, spans: _Spans) -> tuple[Array, Array]:
        """Where each text lies. A long one keeps its opening words if a mark ends them, else nothing."""
        marks = np.append(
            self._find("(", " [", ": ", " - ", " – ", " — ", "（", "：")[0], len(self._lines.text)
        )
        mark = marks[np.searchsorted(marks, spans.start)]
        opening = np.where(mark - spans.start <= _OPENING, mark, spans.start)
        return self._lines.trim(
            spans.start, np.where(spans.end - spans.start <= _LONGEST, spans.end, opening)
        )

    def _links(self, spans: _Spans) -> pa.Array:
        """Where the link leads that a snippet lies in, or that opens it."""
        lines, inline, elements = self._lines, self._inline, self._elements
        anchor = self._nearest_link[np.where(spans.element == NONE, lines.block[spans.line], spans.element)]
        linked = np.flatnonzero(self._is_link[self._nearest_link[inline.element]])
        if len(linked):
            first = linked.take(np.searchsorted(inline.start[linked], spans.start), mode="clip")
            start, end = inline.start[first], inline.end[first]
            opens = (
                (start == spans.start) & (end <= spans.end) & (2 * (end - start) >= spans.end - spans.start)
            )
            anchor = np.where(
                opens & (spans.element == NONE), self._nearest_link[inline.element[first]], anchor
            )
        return elements.addresses(anchor)

    def _phrases(self, ids: Array, start: Array, end: Array) -> pa.Array:
        """Labels or headings, each of which many snippets have."""
        used, place = compact(ids, len(start))
        start, end = self._lines.trim(start[used], end[used])
        return safe_texts(
            substrings(self._lines.text, start, np.where(end - start <= _LONGEST, end, start))
        ).take(place)

    def _labels(self, line: Array, is_value: Array) -> pa.Array:
        """A whole line, or the opening of the snippet's own. `NONE` falls on an empty one at the end."""
        lines = self._lines
        start, end = (
            np.concatenate([lines.start, lines.start, [0]]),
            np.concatenate([lines.end, self._label_end, [0]]),
        )
        return self._phrases(np.where(is_value, len(lines) + line, lines.label[line]), start, end)

    def columns(self, is_prose: Array) -> dict[str, Any]:
        lines, elements = self._lines, self._elements
        spans = self._spans()
        line = spans.line
        is_value = (spans.start >= self._value_start[line]) & (self._value_start > lines.start)[line]
        heading = lines.heading[line]
        top = np.flatnonzero(lines.is_title)
        top, root = (
            np.repeat(top, np.diff(top, append=len(lines)))[line],
            np.flatnonzero(starts_run(elements.page))[lines.page[line]],
        )
        in_cell = lines.in_cell[line]
        role = spans.role | lines.in_menu[line] * Role.MENU | in_cell * Role.CELL | is_value * Role.LABELLED
        role |= lines.in_navbox[line] * Role.NAVBOX
        role |= (lines.in_item & lines.opens_item)[line] * Role.ITEM | is_prose[line] * Role.PROSE
        return {
            "page": lines.page[line],
            "text": safe_texts(substrings(lines.text, *self._shortened(spans))),
            "link": self._links(spans),
            "label": self._labels(line, is_value),
            "heading": self._phrases(heading, lines.start, lines.end),
            "role": role,
            "slot": lines.slot[line] >> 33,
            "path": lines.path[line] >> 33,
            "style": np.where(spans.element == NONE, 0, mix(self._styles[spans.element]) >> 33),
            "group": lines.group[line] - root,
            "outer_group": lines.outer_group[line] - root,
            "section": heading - top,
            "outer_section": lines.heading[heading] - top,
            "record": np.where(lines.is_heading[line], line - top, root - 1 - lines.record[line]),
        }


def _plain(line: Array, start: Array, end: Array, role: Array | int) -> _Spans:
    return _Spans(line, start, end, np.zeros(len(line), np.int64) | role, np.full(len(line), NONE))


def _pick(spans: _Spans, chosen: Array) -> _Spans:
    chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
    return _Spans(*(column[chosen] for column in spans))
