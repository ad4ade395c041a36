"""What a site shows about cutting a text short: what the text's neighbours do, and what else it prints."""

from dataclasses import dataclass

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import distinct_rows, earliest, factorize, mix, varies
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.snippet_table import Role

_MOST = 0.5
# Fewer texts than this cannot show a habit.
_FEWEST_NEIGHBOURS = 5


@dataclass
class Cuts:
    """The evidence on each of the `rows` whose text might be cut short."""

    rows: Array
    long: Array
    short: Array
    site: Array
    name: Array
    """A number for the short form on its site, whatever its case."""
    usual: Array
    """Most texts in the same place can be cut so."""
    collapses: Array
    """Most of its neighbours would then be the same."""
    collides: Array
    """It would then be the same as a neighbour."""
    known: Array
    """The site prints the short form by itself."""
    varied: Array
    """The site prints the short form with other additions too."""
    vouched: Array
    """The long form is all of a link's text, or of a heading."""

    def make(self, names: Array, chosen: Array) -> None:
        names[self.rows[chosen]] = self.short[chosen]


class SiteWitness:
    def __init__(self, rows: SiteRows, keys: Array, is_filled: Array) -> None:
        """`keys` has a number for each text on its site, whatever its case. `is_filled` marks rows."""
        self._site, self._keys, self._is_filled = rows.site, keys, is_filled
        is_heading = rows.has(Role.HEADING)
        is_piece = ~rows.has(Role.LINE)
        place = mix(
            rows.slot, rows.style * is_piece, (rows.role & (Role.PART | Role.VALUE) | Role.LINE) * is_piece
        )
        headings = np.flatnonzero(is_heading)
        scope, field = rows.section.copy(), rows.heading.astype(np.int32)
        scope[headings] = np.where(
            rows.has(Role.TITLE)[headings], 0, -1 - rows.page[headings].astype(scope.dtype)
        )
        field[headings] = rows.levels[:2][-1][rows.page[headings]]
        self._neighbours = factorize(place, scope)
        self._field = factorize(place, field, rows.label)
        self.stands_alone = (rows.has(Role.INLINE) & (rows.link > 0)) | is_heading

    def weigh(self, long: Array, short: Array) -> Cuts:
        rows = np.flatnonzero(long != short)
        keys = self._keys.take(long)
        long_key, short_key = keys[rows], self._keys.take(short[rows])
        usual = np.zeros(len(rows), bool)
        for contexts in (self._field, self._neighbours):
            # Each text counts once in its place, and only places with something to cut need counting.
            context = contexts[rows]
            once = np.flatnonzero(_mask(context, len(long)).take(contexts) & self._is_filled)
            place, result = contexts[once], self._keys.take(short[once])
            first = distinct_rows(place, keys[once], result)
            once, place, result = once[first], place[first], result[first]
            size = np.bincount(place)[context]
            cuts = np.bincount(place, long[once] != short[once])[context]
            usual |= cuts >= _MOST * np.maximum(size, _FEWEST_NEIGHBOURS)
        same = earliest(np.append(place, context), np.append(result, short_key))
        sharers = np.bincount(same[: len(once)], minlength=len(once))
        count = len(self._keys)
        return Cuts(
            rows,
            long[rows],
            short[rows],
            self._site[rows],
            short_key,
            usual,
            collapses=np.bincount(place, sharers > 0)[context] <= _MOST * size,
            collides=sharers[same[len(once) :]] > 1,
            known=_mask(keys, count)[short_key],
            varied=varies(short_key, long_key),
            vouched=_mask(keys.compress(self.stands_alone), count)[long_key],
        )


def _mask(places: Array, size: int) -> Array:
    mask = np.zeros(size, bool)
    mask[places] = True
    return mask
