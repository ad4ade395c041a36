"""Bullets and numbering that people type, as against those that a format marks up."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from string import ascii_lowercase
from unicodedata import numeric

# Word takes its bullets from symbol fonts, whose characters are private ones.
BULLET = r"[•◦▪▫■□●○◆◇♦‣⁃∙·➢➤►▶✓✔☐☑❖・\ue000-\uf8ff\ufffd]"

_BULLET = re.compile(rf"[-*+–—]\s+(?:\[[ xX]\] )?|{BULLET}\s*(?=\S)|o\t")
_NUMBER = re.compile(r"(\d{1,9})[.)、]\s*(?=\D)")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = ["x" * tens + unit for tens in range(4) for unit in _ROMAN_UNITS]
# Codes, versions and initials look like these too, so they are marks only if they count from one, by ones.
_COUNTERS: tuple[tuple[re.Pattern[str], Callable[[str], float]], ...] = (
    (re.compile(r"[(（\[](\d{1,4})[)）\]]\s*(?=\S)"), int),
    (re.compile(r"(\d{1,4})(?: [-–—]|:)\s+"), int),
    (re.compile(r"\d{1,2}\.(\d{1,2})\.?\s+(?=[^\W\da-z])"), int),
    (re.compile(r"\(?([a-z]|[A-Z](?=\)))[.)]\s+"), lambda letter: ascii_lowercase.index(letter.lower()) + 1),
    (re.compile(rf"\(?({'|'.join(_ROMAN[1:])})[.)]\s+"), _ROMAN.index),
    (re.compile(r"([①-⑳])\s*(?=\S)"), numeric),
)
_MAY_COUNT = re.compile(r"[\d(（\[①-⑳]|\w{1,7}[.)]")
_TWO_WORDS = re.compile(r"-\w{2,} \w")
_LONGEST_ITEM = 150


def mark_lengths(lines: list[str]) -> list[int]:
    """How much of each line is its bullet or number. Numbers must count up, which spares "1. FC Köln"."""
    lengths = [mark.end() if (mark := _BULLET.match(line)) else 0 for line in lines]
    dashed = [place for place, line in enumerate(lines) if line[:1] == "-" and line[1:2].isupper()]
    # Without a space the dash may be that of an option, but no option is two words.
    if 2 * len(dashed) > len(lines) and any(_TWO_WORDS.match(lines[place]) for place in dashed):
        for place in dashed:
            lengths[place] = 1
    suspects = [(place, line) for place, line in enumerate(lines) if _MAY_COUNT.match(line)]
    for pattern, value in ((_NUMBER, int), *_COUNTERS):
        marks = {place: mark for place, line in suspects if (mark := pattern.match(line))}
        counts = [value(mark[1]) for mark in marks.values()]
        steps = [second - first for first, second in pairwise(counts)]
        by_ones = counts[:1] == [1] and 2 * steps.count(1) > len(steps)
        # Where most lines have one, a gap or a fresh start does not matter.
        rises = 2 * len(marks) > len(lines) and 2 * sum(step > 0 for step in steps) >= max(len(steps), 1)
        if by_ones or (rises and pattern is _NUMBER):
            for place, mark in marks.items():
                lengths[place] = mark.end()
    return lengths


def titled_runs(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Lists without their marks, each with its title: the plain line above a run of marked ones."""
    lengths = mark_lengths(lines)
    names = [line[length:] for line, length in zip(lines, lengths, strict=True)]
    # A line in lower case goes on from the one above.
    plain = [
        place for place, line in enumerate(lines) if not (lengths[place] or (place and line[0].islower()))
    ]
    runs = [
        (title, end)
        for title, end in pairwise([*plain, len(lines)])
        if sum(map(bool, lengths[title:end])) > 1 and lengths[title + 1]
    ]
    # A single plain line among other plain ones may as well be a name.
    if len(runs) < 2 and not (runs and plain == [0]):
        runs = []
    for title, end in runs:
        yield names[title], names[title + 1 : end]
    taken = {place for title, end in runs for place in range(title, end)}
    if rest := [name for place, name in enumerate(names) if place not in taken]:
        yield "", rest


def as_html(paragraphs: list[str]) -> str:
    """Paragraphs of HTML, of which runs with typed marks become lists, and runs with tabs tables."""
    lengths = mark_lengths(paragraphs)
    texts = [paragraph[length:] for paragraph, length in zip(paragraphs, lengths, strict=True)]

    def kind(place: int) -> str:
        text = texts[place]
        if "\t" in text.strip() and "<a " not in text:
            return "table"
        return "list" if lengths[place] and len(text) < _LONGEST_ITEM else ""

    html = []
    for found, places in groupby(range(len(paragraphs)), kind):
        run = list(places)
        if found == "list" and len(run) > 1:
            html += ["<ul>", *(f"<li>{texts[place]}</li>" for place in run), "</ul>"]
        elif found == "table" and len(run) > 2:
            rows = (re.sub(r"\t+", "<td>", texts[place].strip()) for place in run)
            html += ["<table>", *(f"<tr><td>{row}" for row in rows), "</table>"]
        else:
            html += [f"<p>{paragraphs[place]}</p>" for place in run]
    return "".join(html)
