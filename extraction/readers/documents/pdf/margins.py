"""Running heads, running feet and page numbers: what recurs at one height at the edge of many pages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from suchlike.extraction.readers.documents.pdf.lines import Line, Phrase, find_lines

_EDGE_LINES = 3
# In ems, from baseline to baseline.
_SET_OFF = 1.7
_LARGEST = 1.15
_NEARBY_PAGES = 2
_LEAST_SHARE = 0.5
_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(r"\W*(\w+ )?(\d{1,4}|[ivx]{1,6})( ?(/|\w+) ?\d{1,4})?\W*")
_BARE_NUMBER = re.compile(r"\W*\d{1,4}\W*")


def without_margins(pages: Sequence[list[Phrase]], body_size: float) -> list[list[Phrase]]:
    heights: dict[tuple[bool, int], dict[int, Line]] = defaultdict(dict)
    dropped: set[Phrase] = set()
    for number, phrases in enumerate(pages):
        lines = find_lines(phrases)
        for is_top in (True, False):
            for line in _at_edge(lines if is_top else lines[::-1], body_size):
                heights[is_top, round(line.y / 2)][number] = line
                if not is_top and line is lines[-1] and _BARE_NUMBER.fullmatch(line.text):
                    dropped.update(line.phrases)
    for lines_by_page in heights.values():
        running = [line for number, line in lines_by_page.items() if _recurs(number, lines_by_page)]
        # The head of a short chapter comes only once, but stands where the others do.
        is_margin = len(running) > max(2, _LEAST_SHARE * len(lines_by_page))
        for line in lines_by_page.values() if is_margin else running:
            dropped.update(line.phrases)
    kept = [[phrase for phrase in phrases if phrase not in dropped] for phrases in pages]
    return kept if any(kept) else list(pages)


def _at_edge(lines: list[Line], body_size: float) -> list[Line]:
    """The outermost lines, if a space sets them off from the rest."""
    for count, line in enumerate(lines[:_EDGE_LINES], 1):
        if line.size > _LARGEST * body_size:
            break
        if count == len(lines) or abs(lines[count].y - line.y) > _SET_OFF * line.size:
            return lines[:count]
    return []


def _recurs(number: int, lines: dict[int, Line]) -> bool:
    own = set(_signatures(number, lines[number]))
    nearby = range(number - _NEARBY_PAGES, number + _NEARBY_PAGES + 1)
    return any(own.intersection(_signatures(n, lines[n])) for n in nearby if n != number and n in lines)


def _signatures(number: int, line: Line) -> Iterator[object]:
    """Its text, and for a number that may be the page's, how far that is from the page's place."""
    yield line.text
    if _PAGE_NUMBER.fullmatch(line.text) and not _NUMBER.search(line.text):
        yield "a Roman numeral"
    for found in _NUMBER.finditer(line.text):
        yield line.text[: found.start()], int(found[0]) - number, line.text[found.end() :]
    for phrase in (line.phrases[0], line.phrases[-1]):
        if _PAGE_NUMBER.fullmatch(phrase.text) and (found_number := _NUMBER.search(phrase.text)):
            yield int(found_number[0]) - number
