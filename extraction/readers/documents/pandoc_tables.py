"""Pandoc's grid, simple and multiline tables, as a rule for markdown-it, which knows only pipe tables."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from markdown_it.rules_block import StateBlock

_BORDER = re.compile(r" {0,3}(?:\+:?[-=]+:?)+\+")
_INNER_BORDER = re.compile(r"\+:?[-=]{2}")
_RULE = re.compile(r" {0,3}-{2,}(?: +-{2,})*")
_DASHES = re.compile(r"-+")
_CAPTION = re.compile(r" {0,3}(?:[Tt]able)?: +(.+)")
_NEW_BLOCK = re.compile(r"\n{2,}(?:[-*+] +)?|(?:\n|\A)[-*+] +")


class _Table(NamedTuple):
    rows: list[list[list[str]]]
    """For each row its lines, each cut into cells."""
    has_header: bool
    length: int
    """In lines."""


def pandoc_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    def lines(first: int) -> Iterator[str]:
        for number in range(first, end):
            if not state.isEmpty(number) and state.sCount[number] < state.blkIndent:
                return
            yield state.getLines(number, number + 1, state.blkIndent, False).rstrip().expandtabs(4)

    if not (table := _grid(lines(start)) or _dashed(lines(start))):
        return False
    state.line = start + table.length
    state.push("html_block", "", 0).content = "<table>"
    after = lines(state.line)
    if not next(after, "") and (caption := _CAPTION.fullmatch(next(after, ""))):
        state.line += 2
        _push(state, "<caption>", caption[1])
    for number, row in enumerate(table.rows):
        state.push("html_block", "", 0).content = "<tr>"
        cells: dict[int, list[str]] = defaultdict(list)
        for line in row:
            for column, piece in enumerate(line):
                cells[column].append(piece.strip())
        for pieces in cells.values():
            text = _NEW_BLOCK.sub("<br>", "\n".join(pieces).strip()).removeprefix("<br>")
            _push(state, "<th>" if table.has_header and not number else "<td>", text)
    state.push("html_block", "", 0).content = "</table>"
    return True


def _push(state: StateBlock, tag: str, text: str) -> None:
    state.push("html_block", "", 0).content = tag
    state.push("inline", "", 0).content = text


def _grid(lines: Iterator[str]) -> _Table | None:
    if not _BORDER.fullmatch(top := next(lines, "")):
        return None
    rest = list(takewhile(lambda line: line.lstrip().startswith(("+", "|")), lines))
    starts = [place for place, mark in enumerate(top[:-1]) if mark == "+"]

    def cells(line: str) -> list[str]:
        # People do not always line the bars up, and a cell may hold a bar or span several columns.
        if line.count("|") == len(starts) + 1:
            return line.split("|")[1:-1]
        return [cell.strip("|") for cell in _cut(line, starts)]

    runs = groupby(rest, lambda line: bool(_INNER_BORDER.search(line)))
    rows = [list(map(cells, run)) for is_border, run in runs if not is_border]
    has_header = any(_BORDER.fullmatch(line) and "=" in line for line in rest)
    if len(rows) == 1 + has_header:
        # As a database prints one, with no borders between its rows.
        rows[-1:] = ([line] for line in rows[-1])
    return _Table(rows, has_header, 1 + len(rest)) if rows else None


def _dashed(lines: Iterator[str]) -> _Table | None:
    """A run of dashes marks each column. Where a rule is on top, another closes the table."""
    first = next(lines, "")
    is_framed = bool(_RULE.fullmatch(first))
    if not is_framed:
        header, rule = [first], next(lines, "")
    elif " " in first.strip():
        header, rule = [], first
    else:
        header, rule = _up_to_rule(lines, over_blanks=False)
    starts = [dashes.start() for dashes in _DASHES.finditer(rule)] if _RULE.fullmatch(rule) else []
    if len(starts) < 2:
        return None
    body, closing = _up_to_rule(lines, over_blanks=is_framed)
    # A rule after a blank line more likely parts the text than closes a table that has no header.
    if not (body and body[0] and (header or body[-1])) or (is_framed and not closing):
        return None
    if is_framed and (header or "" in body):
        rows = [list(run) for is_text, run in groupby(body, bool) if is_text]
    else:
        rows = [[line] for line in body]
    return _Table(
        [[_cut(line, starts) for line in row] for row in (header, *rows) if row],
        bool(header),
        (is_framed and bool(header)) + len(header) + 1 + len(body) + bool(closing),
    )


def _up_to_rule(lines: Iterator[str], over_blanks: bool) -> tuple[list[str], str]:
    """The lines before the next rule, and that rule if there is one."""
    taken: list[str] = []
    for line in lines if over_blanks else takewhile(bool, lines):
        if _RULE.fullmatch(line):
            return taken, line
        taken.append(line)
    return taken, ""


def _cut(line: str, starts: list[int]) -> list[str]:
    """By places on a screen, where a Chinese character takes two. A short line has fewer cells."""
    places: list[str] = []
    for character in line:
        if combining(character) and places:
            places[-1] += character
        else:
            places += (character, "") if east_asian_width(character) in "WF" else character
    cuts = [0, *starts[1 : bisect_left(starts, len(places))], len(places)]
    return ["".join(places[left:right]) for left, right in pairwise(cuts)]
