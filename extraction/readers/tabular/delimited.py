"""CSV and TSV, with whichever separator the file has."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.lines import text_lines
from suchlike.extraction.readers.source import InputFile, Item
from suchlike.extraction.readers.tabular.columns import UserTable, document
from suchlike.extraction.readers.tabular.headers import table_of
from suchlike.extraction.readers.tabular.triples import (
    SAMPLE_ROWS,
    are_coded,
    read_triples,
    sampled,
    triple_layout,
)

_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LOCANT = r"(?:\d{1,2}[A-Za-zα-ω]?|[NOSPα-ωa-z]\d?|cis|trans|alpha|beta)['′’]*"
# As in 1,2-Dichloroethane, N,N-Dimethylformamide, Dibenz[a,h]anthracene and 10,000 Maniacs.
_COMMA_IN_NAME = re.compile(
    rf"(?<![\w.]){_LOCANT}(?:,{_LOCANT}){{1,20}}(?=-[\[(]?[^\W\d]|[)\]])"
    r"|(?<![\w.,])\d{1,3}(?:,\d{3})+(?= \w)"
)
_RETRIED_LINES = 500_000
_MOST = 0.6


def read(source: InputFile) -> Iterator[Item]:
    sample, rows = sampled(_rows(source))
    if layout := triple_layout(source, sample):
        yield from read_triples(source, rows, layout)
    else:
        yield document(source, [table_of((row for _, row in rows), source.stem)], "table")


def tables(source: InputFile) -> list[UserTable]:
    return [table_of((row for _, row in _rows(source)), source.stem)]


def separator_of(lines: list[str]) -> str | None:
    """The one that cuts the most lines into the same number of cells; None for a single column."""
    lines = [line for line in lines if line.strip() and not line.startswith("# ")]

    def evenness(separator: str) -> float:
        widths = [len(row) for _, row in records(lines, separator)]
        wide = [width for width in widths if width > 1]
        cut = sum(separator in without_inner_commas(line) for line in lines)
        if min(len(wide), cut) < _MOST * len(widths) or not wide:
            return 0
        # No name holds a tab, so even ragged rows are cut there.
        return 1 if separator == "\t" else Counter(wide).most_common(1)[0][1] / len(widths)

    best = max(_SEPARATORS, key=evenness)
    if evenness(best) < 1 and _are_spaced_triples([line.split() for line in lines]):
        return " "
    return best if evenness(best) else None


def without_inner_commas(line: str) -> str:
    """The line without those commas that belong to a name."""
    return _COMMA_IN_NAME.sub("", line)


def _are_spaced_triples(rows: list[list[str]]) -> bool:
    return bool(rows) and all(len(row) == 3 for row in rows) and are_coded([row[1] for row in rows])


def records(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Rows with their line numbers. Where quotes break the rules, they are part of the text."""
    unread = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(unread, None)) is not None:
            taken.append(line)
            yield line

    number, retried = 1, 0
    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                # A quoted literal of RDF is no quoted cell.
                is_rdf = separator == "\t" and ">\t" in taken[0] and '"<' not in taken[0] and len(taken) == 1
                yield number, taken[0].rstrip("\n").split("\t") if is_rdf else row
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if (retried := retried + len(taken)) > 2 * number + _RETRIED_LINES:
                raise ReadError(
                    f"Line {number} and others open a quote that never closes; mend them."
                ) from error
            yield number, taken[0].rstrip("\n").split(separator)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _rows(source: InputFile) -> Iterator[tuple[int, list[str]]]:
    lines = text_lines(source)
    first = list(islice(lines, SAMPLE_ROWS))
    separator = separator_of(first)
    if first and (hint := _EXCEL_HINT.fullmatch(first[0])) and hint[1] in _SEPARATORS:
        first[0], separator = "\n", hint[1]
    if separator is None and source.suffix == ".csv" and _is_ragged(first):
        separator = ","
    return records(chain(first, lines), separator or "\t")


def _is_ragged(lines: list[str]) -> bool:
    """Columns of unequal length, as against names such as "Washington, D.C."."""
    return bool(lines) and bool(re.search(r"\w,\w", without_inner_commas(lines[0])))
