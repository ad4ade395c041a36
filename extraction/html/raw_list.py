"""A list as a finder reports it, before it is filtered and weighted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from selectolax.lexbor import LexborNode
from xxhash import xxh3_64_intdigest

from suchlike.extraction.html.boilerplate import Zone
from suchlike.extraction.records import Fields


class RawNames(NamedTuple):
    """Names and their hrefs as written, in step. Either is empty where there is none."""

    texts: Sequence[str]
    hrefs: Sequence[str]

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, str]]) -> "RawNames":
        return cls(*zip(*pairs, strict=True)) if pairs else cls((), ())


class Placement(NamedTuple):
    """Where in the markup something stands."""

    path: int = 0
    """A hash of the tags and classes that lead here."""
    zone: float = Zone.CONTENT
    caption: str = ""
    """The caption of the table around it."""
    label: str = ""
    """The header of the table row around it."""

    def below(self, step: str) -> "Placement":
        return Placement(xxh3_64_intdigest(step.encode(), self.path), self.zone, self.caption, self.label)

    @property
    def in_menu(self) -> bool:
        return self.zone == Zone.MENU


@dataclass(slots=True)
class RawList:
    names: RawNames
    kind: str
    place: Placement
    node: LexborNode | None
    """The first item or its container, by which the heading is found."""
    trust: float
    """How often a list found in this way holds the names of its records."""
    extent: int = 0
    """How many characters of the page its records cover, if more than their names."""
    column: str = ""
    fields: Fields | None = None
    rows: Sequence[int] = ()
    fewest: int = 3
    """Two names are a list only where the markup says so."""
    key: str = ""
    """Its name among `fields`, made up if the page gives none."""
    are_titles: bool = False
    """The names are those of cards or headings, which say no more than the name."""


def joined(parts: Sequence[RawList], trust: float) -> RawList:
    """One list from the parts that it is printed in. They have the same fields, if any."""
    first = parts[0]
    texts: list[str] = []
    hrefs: list[str] = []
    rows: list[int] = []
    fields = first.fields and Fields(first.fields.names, [])
    for part in parts:
        texts += part.names.texts
        hrefs += part.names.hrefs
        if fields and part.fields:
            rows += [len(fields.rows) + row for row in part.rows]
            fields.rows += part.fields.rows
    extent = sum(part.extent for part in parts)
    place = first.place.below("joined")
    names = RawNames(texts, hrefs)
    return replace(
        first, names=names, place=place, trust=trust, extent=extent, fields=fields, rows=rows, fewest=3
    )
