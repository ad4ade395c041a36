"""Further lists in items that each hold several names: `Portland, Oregon`, `1998: Oslo, by Munch`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from suchlike.extraction.html.marked_text import BREAK, LINK, plain_all
from suchlike.extraction.html.names import LETTER, OUTSIDE_BRACKETS, whole_names, without_remark
from suchlike.extraction.html.raw_list import RawList, RawNames
from suchlike.extraction.text import tidy

_COMMA_AFTER_LINK = f"{LINK}, "
_SEPARATOR = re.compile(rf"(?:, | / |; |、){OUTSIDE_BRACKETS}")
_LONGEST_ITEM = 600
_LONGEST_VALUE = 40


def further_lists(found: RawList, marked: Sequence[str]) -> Iterator[RawList]:
    """`found` holds the plain reading of the marked texts, and loses trust if a better one is found."""
    filled = len(marked) - found.names.texts.count("")
    if filled < 3:
        return
    everything = " ".join(marked)
    linked = len(marked) - found.names.hrefs.count("")
    if found.kind == "table":
        if len(_SEPARATOR.findall(everything)) >= 2 and (values := _values(found, marked)):
            found.trust *= 0.6  # Its names are runs of names.
            yield values
            return
        if BREAK not in everything and 2 * everything.count(_COMMA_AFTER_LINK) > filled:
            yield _variant(found, "whole", whole_names(marked, plain_all(marked)), 0.5)
        if 3 <= linked <= 0.6 * filled and _alternate(found.names.hrefs):
            texts = [text if href else "" for text, href in zip(*found.names, strict=True)]
            yield _variant(found, "linked", RawNames(texts, found.names.hrefs), 1.0)
    icons = everything.count(LINK * 2)
    if everything.count(LINK) // 3 - icons - linked >= filled / 2:
        others = list(map(_other_links, marked, found.names.hrefs))
        for slot in range(2):
            pairs = [links[slot] if slot < len(links) else ("", "") for links in others]
            if 2 * pairs.count(("", "")) <= len(pairs):
                yield _variant(found, f"link {slot}", RawNames.of(pairs), 0.7)


def _variant(found: RawList, step: str, names: RawNames, trust: float) -> RawList:
    return replace(found, names=names, place=found.place.below(step), trust=trust * found.trust, fewest=3)


def _values(found: RawList, marked: Sequence[str]) -> RawList | None:
    """Every value of a column with several to a cell. Unlike a city and its country, they swap places."""
    cells = list(map(_SEPARATOR.split, plain_all(marked)))
    firsts = {cell[0] for cell in cells}
    later = {value for cell in cells for value in cell[1:]}
    if len(firsts & later) < max(2, len(later) / 5):
        return None
    parts = " ".join(marked).split(LINK)
    href_of = dict(zip(parts[1::3], parts[2::3], strict=True))
    entries = [
        (row, value) for row, cell in enumerate(cells) for value in cell if len(value) <= _LONGEST_VALUE
    ]
    texts = [without_remark(value) for _, value in entries]
    values = _variant(found, "values", RawNames(texts, [href_of.get(text, "") for text in texts]), 1.0)
    values.rows = [row for row, _ in entries]
    return values


def _other_links(marked: str, own_href: str) -> list[tuple[str, str]]:
    if len(marked) > _LONGEST_ITEM or BREAK in marked:
        return []
    parts = marked.split(LINK)
    links = zip(parts[1::3], parts[2::3], strict=True)
    return [(tidy(label), href) for label, href in links if href != own_href and LETTER.search(label)]


def _alternate(hrefs: Sequence[str]) -> bool:
    """Links at even steps down a column head records that take several rows each."""
    rows = [row for row, href in enumerate(hrefs) if href]
    steps = {after - before for before, after in pairwise(rows)}
    return len(steps) == 1 and steps != {1}
