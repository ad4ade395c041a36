"""Why a candidate was ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Source = Literal["lists", "graph", "text"]
MOST_EVIDENCE = 5
_NAMES_IN_A_LINE = 3


class SourceKind(NamedTuple):
    title: str
    remedy: str
    """What to do for a library that has none."""


SOURCES: dict[Source, SourceKind] = {
    "lists": SourceKind("Lists", "Add pages or tables first."),
    "graph": SourceKind("Graph", "Add an RDF file or a table of triples first."),
    "text": SourceKind("Text", "Add documents first, or for a large site run `suchlike add --text`."),
}
"""The kinds of evidence. `Sources` has a field for each, and `Entity` an id, in this order."""


@dataclass(frozen=True)
class Hop:
    """One fact on a path, walked from `start` to `end`. If `inverse`, the graph states it the other way."""

    start: str
    relation: str
    end: str
    inverse: bool = False


@dataclass(frozen=True)
class Evidence:
    """One list, graph path or sentence that supports a candidate."""

    source: Source
    text: str
    """One readable line."""
    share: float
    """The part of the candidate's score that this accounts for, from 0 to 1."""
    seeds: tuple[str, ...] = ()
    """The seeds that the list holds or the path reaches."""
    page: str | None = None
    """A list's address, or its file when the address is unknown."""
    heading: str = ""
    items: tuple[str, ...] = ()
    """A list's names; of a long list, those around the seeds and the candidate."""
    size: int = 0
    """How many entities the list holds or the path reaches."""
    path: tuple[Hop, ...] = ()
    """A path instance that starts at the candidate."""
    more_paths: tuple[tuple[Hop, ...], ...] = ()
    """For an intersection: an instance of each further condition."""
    source_share: float = 1.0
    """The part of the score that comes from this piece's source, counting the pieces that are not shown."""
    sentence: tuple[str, ...] = ()
    """A sentence in three parts: what comes before the candidate, the candidate, and what comes after."""


def a_few_of(names: Sequence[str]) -> str:
    """As in "Ohio, Texas, Utah and 2 more"."""
    more = len(names) - _NAMES_IN_A_LINE
    return ", ".join(names[:_NAMES_IN_A_LINE]) + (f" and {more} more" if more > 0 else "")


def breadcrumb(*captions: str) -> str:
    """As in "Cities › Name", without those that are empty or repeated."""
    return " › ".join(dict.fromkeys(filter(None, captions)))


def hops_in_words(hops: Sequence[Hop]) -> str:
    """As in "Tom Hanks —acted in→ The Terminal ←directed— Steven Spielberg"."""
    arrows = (f"←{hop.relation}— {hop.end}" if hop.inverse else f"—{hop.relation}→ {hop.end}" for hop in hops)
    return " ".join([hops[0].start, *arrows])


def merged_evidence(sources: Sequence[tuple[Sequence[Evidence], float]]) -> tuple[Evidence, ...]:
    """From each source's evidence and its share of the score: the strongest, and some of each source."""
    leading, rest = [], []
    for pieces, share in sources:
        scaled = [replace(piece, share=float(piece.share * share), source_share=share) for piece in pieces]
        leading += scaled[:1]
        rest += scaled[1:]
    rest.sort(key=lambda piece: -piece.share)
    return tuple(sorted([*leading, *rest][:MOST_EVIDENCE], key=lambda piece: -piece.share))
