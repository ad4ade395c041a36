"""A column headed Aliases, Synonyms or Abbreviation gives other names of each row's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from suchlike.extraction.affixes import EDGE_MARKS
from suchlike.extraction.records import ExtractedList, Fields

_HEADER = re.compile(
    r"(?:\w+ )?(?:alias(?:es|e)?|s[iy]n[oó]n[iy]m\w{0,2}|abbr(?:ev(?:iation)?)?s?|acronyms?)"
    r"|a\.?k\.?a|also (?:known as|called)|(?:other|alternat(?:iv)?e|short) names?"
    r"|abkürzung(?:en)?|abréviations?|abreviaturas?|синонимы?|сокращение|别名|別名|同义词|简称|缩写|略称",
    re.IGNORECASE,
)
_HEADER_END = re.compile(r"\(e?s\)|[.:]$| ?\d+$")
_REMARK = re.compile(r" (?:\(.*?\)|\[.*?\])(?![^ ,;|])")
# A comma between digits is part of a name: 1,2-Dichloroethane.
_SEPARATOR = re.compile(r"[;|、，；\n]|,(?!\d|[A-Z]'?-)| / | or ")
_QUOTED = r""""(?:[^"]|"")++"|'[^']++'|“[^“”]++”"""
_QUOTED_LIST = re.compile(rf"\[? ?(?:(?:{_QUOTED})(?:[,;] ?| ?\]?$))++\]?")
_NOTHING = frozenset({"none", "n/a", "null", "unknown", "无"})
_LONGEST = 100
_MOSTLY_DISTINCT = 0.7


def read_aliases(lists: Iterable[ExtractedList]) -> None:
    """Give each table's aliases to the first of its lists whose names mostly differ."""
    tables: dict[Fields, list[ExtractedList]] = defaultdict(list)
    for found in lists:
        if found.fields:
            tables[found.fields].append(found)
    for fields, own in tables.items():
        columns = [number for number, header in enumerate(fields.names) if is_alias_header(header)]
        if not columns:
            continue
        for found in own:
            if is_alias_header(found.column):
                _split_items(found)
        subjects = (
            found
            for found in own
            if not is_alias_header(found.column) and len(found.items) >= _MOSTLY_DISTINCT * len(fields.rows)
        )
        if subject := next(subjects, None):
            subject.aliases = _aliases(subject, [[row[column] for column in columns] for row in fields.rows])


@lru_cache(maxsize=4096)
def is_alias_header(text: str) -> bool:
    return bool(_HEADER.fullmatch(_HEADER_END.sub("", text.replace("_", " "))))


def _split_items(found: ExtractedList) -> None:
    """The column is a list too, of each alias by itself."""
    places = {alias: place for place, item in enumerate(found.items) for alias in split_aliases(item)}
    if places:
        found.links = [found.links[place] for place in places.values()]
        found.rows = [found.rows[place] for place in places.values()]
        found.items = list(places)


def _aliases(subject: ExtractedList, cells: list[list[str]]) -> dict[str, str]:
    names = set(subject.items)
    pairs = dict.fromkeys(
        (alias, name)
        for name, row in zip(subject.items, subject.rows, strict=True)
        for cell in cells[row]
        for alias in split_aliases(cell)
        if alias not in names
    )
    # What stands beside two names tells neither.
    claims = Counter(alias for alias, _ in pairs)
    return {alias: name for alias, name in pairs if claims[alias] == 1}


def quoted_names(text: str) -> list[str]:
    """The names of a list as programs write one, such as `['Oslo', 'Bern']`. Empty for any other text."""
    if not _QUOTED_LIST.fullmatch(text):
        return []
    return [name[1:-1].replace('""', '"') for name in re.findall(_QUOTED, text)]


def split_aliases(cell: str) -> list[str]:
    if quoted := quoted_names(cell):
        return quoted
    if cell.lower() in _NOTHING:
        return []
    pieces = (piece.strip(f'{EDGE_MARKS}"“”') for piece in _SEPARATOR.split(_REMARK.sub("", cell)))
    return [piece for piece in pieces if len(piece) <= _LONGEST and any(map(str.isalpha, piece))]
