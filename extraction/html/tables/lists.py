"""The lists that run down a table, and those that run across it, as in a comparison of products."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from suchlike.extraction.html.compound_items import further_lists
from suchlike.extraction.html.filters import could_be_names
from suchlike.extraction.html.marked_text import BREAK, LINK, LIST, TABLE, before_table, lines
from suchlike.extraction.html.names import read_names
from suchlike.extraction.html.raw_list import RawList, RawNames
from suchlike.extraction.html.records.slots import are_alike
from suchlike.extraction.html.tables.headers import DataTable
from suchlike.extraction.records import Fields

_LATER_COLUMN = 0.96
"""A table's subject tends to be its first column of distinct names."""

_MANY_COLUMNS = 12


def column_lists(table: DataTable, trust: float) -> Iterator[RawList]:
    text_of = table.grid.texts.__getitem__
    fields = None
    side_by_side: dict[str, list[RawList]] = defaultdict(list)
    lowest_trust = 0.85 * trust
    for number, cells in enumerate(table.columns):
        if could_be_names(list(map(text_of, cells))) and (marked := _own_texts(table, number)):
            fields = fields or Fields(table.keys, [list(map(text_of, row)) for row in table.body])
            found = RawList(read_names(marked), "table", table.place, table.node, trust, table.extent)
            found.column, found.key = table.headers[number], table.keys[number]
            found.fields, found.rows = fields, range(len(cells))
            found.fewest = 2 if len(cells) == 2 and table.head else 3
            yield from further_lists(found, marked)
            yield from _with_stacked_names(found, marked)
            if len(set(found.names.texts)) > len(cells) // 2:
                side_by_side[text_of(table.head[-1][number]) if table.head else ""].append(found)
                trust = max(trust * _LATER_COLUMN, lowest_trust)
    for parts in side_by_side.values():
        fill_the_table = len(parts) == len(table.columns) > 2
        if len(parts) > 1 and (table.head or fill_the_table or all(parts[1].names.hrefs)):
            yield from _interleaved(parts)


def _own_texts(table: DataTable, number: int) -> list[str]:
    """A column's marked texts, or none if it is no column of like things."""
    marked, cells = table.grid.marked, table.columns[number]
    if number:  # A cell that spans in from the left belongs to the column where it starts.
        pairs = zip(cells, table.columns[number - 1], strict=True)
        texts = [marked[cell] if cell != left else "" for cell, left in pairs]
    else:
        texts = list(map(marked.__getitem__, cells))
    everything = "".join(texts)
    if everything.count(LIST) > len(cells) / 2 or _holds_properties(table):
        return []
    return list(map(before_table, texts)) if TABLE in everything else texts


def _holds_properties(table: DataTable) -> bool:
    """Labels beside values of many kinds, as in an infobox."""
    if table.head or len(table.columns) != 2 or not table.has_row_headers:
        return False
    grid, (side, values) = table.grid, table.columns
    are_entities = all(LINK in grid.marked[cell] for cell in side)
    are_codes = (
        sum(grid.texts[cell].isupper() or grid.texts[cell][:1].isdigit() for cell in side) > len(side) / 2
    )
    return not (are_entities or are_codes) and any(could_be_names([grid.texts[cell]]) for cell in values)


def _interleaved(parts: list[RawList]) -> Iterator[RawList]:
    """One list that is set in several columns, which have the same header or none."""
    if are_alike([[name for name in part.names.texts if name] or ["-"] for part in parts]):
        texts = list(chain(*zip(*(part.names.texts for part in parts), strict=True)))
        hrefs = list(chain(*zip(*(part.names.hrefs for part in parts), strict=True)))
        first = parts[0]
        trust = first.trust * (1.0 if hrefs.count("") == texts.count("") else 0.6)
        place = first.place.below("side by side")
        yield replace(
            first, names=RawNames(texts, hrefs), place=place, trust=trust, fields=None, rows=(), fewest=3
        )


def _with_stacked_names(found: RawList, marked: Sequence[str]) -> Iterator[RawList]:
    """The column, with the names that stand under the first in some of its cells."""
    further = [(row, line) for row, text in enumerate(marked) if BREAK in text for line in _like_lines(text)]
    if not further:
        yield found
        return
    more = read_names([line for _, line in further])
    entries = list(zip(found.rows, *found.names, strict=True))
    entries += [
        (row, text, href) for (row, _), text, href in zip(further, *more, strict=True) if len(text) <= 40
    ]
    rows, texts, hrefs = zip(*sorted(entries, key=lambda entry: entry[0]), strict=True)
    every = replace(found, names=RawNames(texts, hrefs), rows=rows)
    if len(dict(further)) > 0.6 * len(marked):
        # A second line in nearly every cell may as well be another field.
        yield found
        every.trust *= 0.7
        every.place = every.place.below("lines")
    yield every


def _like_lines(marked: str) -> list[str]:
    """A cell's later lines, if they are set like its first and are no remarks."""
    shown = lines(marked)
    if not 2 <= len(shown) <= 12:
        return []
    is_linked = LINK in shown[0]
    return [line for line in shown[1:] if (LINK in line) == is_linked and not _is_remark(line)]


def _is_remark(line: str) -> bool:
    is_sentence = line.endswith(".") and line.count(" ") > 2
    return line[0] in "([" or line[0].islower() or ": " in line or is_sentence


def is_transposed(table: DataTable) -> bool:
    width, height = len(table.columns), len(table.body)
    if width < (3 if table.head else 4):
        return False
    if table.has_row_headers and not table.head and width > height:
        return True
    # Figures fill some rows and words the others.
    texts = table.grid.texts
    kinds: set[bool] = set()
    for row in table.body[:8]:
        kind = {texts[cell].lstrip("$€£¥")[:1].isdigit() for cell in row[1:] if texts[cell]}
        if len(kind) > 1:
            return False
        kinds |= kind
    return len(kinds) > 1


def row_lists(table: DataTable, *, transposed: bool) -> Iterator[RawList]:
    grid, rows = table.grid, [*table.head[-1:], *table.body]
    trust = 1.0 if transposed else _trust_in_header(table)
    if not trust:
        return
    side, *others = zip(*rows, strict=True)
    fields = Fields(
        [grid.texts[cell] for cell in side], [[grid.texts[cell] for cell in cells] for cells in others]
    )
    for number, row in enumerate(rows if transposed else rows[:1]):
        if could_be_names([grid.texts[cell] for cell in row[1:]]):
            names = read_names([grid.marked[cell] if cell != row[0] else "" for cell in row[1:]])
            found = RawList(names, "table", table.place.below("across"), table.node, trust, table.extent)
            found.column, found.fields, found.rows = fields.names[number], fields, range(len(others))
            found.fewest = 3 if number else 2
            yield found
            trust = 0.7


def _trust_in_header(table: DataTable) -> float:
    """A header holds entities if they are linked or very many, or if its corner is empty."""
    if not table.head or len(table.columns) < 3:
        return 0.0
    grid, (corner, *top) = table.grid, table.head[-1]
    if not grid.texts[corner] and len(top) > len(table.body):
        return 1.0
    if sum(LINK in grid.marked[cell] for cell in top) >= 0.8 * len(top):
        return 0.5
    is_crosstab = not grid.texts[corner] or len(top) >= _MANY_COLUMNS
    return 0.5 if is_crosstab and could_be_names([grid.texts[cell] for cell in table.columns[0]]) else 0.0
