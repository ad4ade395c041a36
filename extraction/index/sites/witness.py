"""What a site shows about cutting a text short: what the text's neighbours do, and what else it prints."""

from dataclasses import dataclass

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import count_distinct, factorize, firsts, mix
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
    def __init__(self, rows: SiteRows, folded: Array) -> None:
        self._site, self._folded = rows.site, folded
        is_heading = rows.has(Role.HEADING)
        form = np.where(rows.has(Role.LINE), 0, mix(rows.style, rows.role & (Role.PART | Role.VALUE)))
        place = mix(rows.slot, form)
        scope = np.where(is_heading, np.where(rows.has(Role.TITLE), 0, rows.page), rows.section)
        self._neighbours = factorize(place, scope)
        folder = rows.levels[:2][-1][rows.page]
        self._field = factorize(place, np.where(is_heading, folder, rows.heading), rows.label)
        self.stands_alone = (rows.has(Role.INLINE) & (rows.link > 0)) | is_heading

    def weigh(self, long: Array, short: Array) -> Cuts:
        rows = np.flatnonzero(long != short)
        keys = factorize(np.append(self._site, self._site[rows]), self._folded[np.append(long, short[rows])])
        long_key, short_key = keys[: len(long)], keys[len(long) :]
        result_key = long_key.copy()
        result_key[rows] = short_key
        usual = np.zeros(len(rows), bool)
        for context in (self._field, self._neighbours):
            # Each text counts once in its place, and only named with something to cut need counting.
            once = np.flatnonzero(
                (np.bincount(context[rows], minlength=context.max() + 1) > 0)[context] & (long > 0)
            )
            once = once[firsts(factorize(context[once], long_key[once], result_key[once]))]
            size = np.bincount(context[once])
            cuts = np.bincount(context[once], long[once] != short[once])
            usual |= (cuts >= _MOST * np.maximum(size, _FEWEST_NEIGHBOURS))[context[rows]]
        results = factorize(np.append(context[once], context[rows]), np.append(result_key[once], short_key))
        sharers = np.bincount(results[: len(once)])
        left = np.bincount(context[once][firsts(results[: len(once)])])
        count = int(keys.max()) + 1
        return Cuts(
            rows,
            long[rows],
            short[rows],
            self._site[rows],
            short_key,
            usual,
            collapses=(left <= _MOST * size)[context[rows]],
            collides=sharers[results[len(once) :]] > 1,
            known=short_key <= long_key.max(),
            varied=count_distinct(short_key, long_key[rows], count)[short_key] > 1,
            vouched=(np.bincount(long_key, self.stands_alone) > 0)[long_key[rows]],
        )
