"""The distinct names of a batch, each of which is looked at once."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import encode, to_mask
from suchlike.extraction.html.characters import DIGIT, SIGN, Spans, Text
from suchlike.extraction.html.cleaning import clean_names, may_lose_alone, may_lose_with_others
from suchlike.extraction.html.columns import Grouping, mask_of
from suchlike.extraction.html.names import without_seedings
from suchlike.extraction.html.raw_lists import ListKind, Lists
from suchlike.extraction.html.safe_columns import safe_texts

_ARROWS = " <>«»‹›←→."
# Every affix has one of these, or a digit.
_AFFIX_SIGNS = "(（[=:：→"
_FRACTIONS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"


def read_distinct(text: Text, texts: Spans) -> tuple[Array, pa.Array]:
    """Each text's position among the distinct ones, which are tidy and hold no secret. The first is empty."""
    ids, written = encode(text.column(texts))
    if (safe := safe_texts(written)) is written:
        return ids, written
    own, names = encode(safe)
    return own[ids], names


class DistinctNames:
    """A name is given by its position among `names`."""

    def __init__(self, names: pa.Array, known: "DistinctNames | None" = None) -> None:
        """`known` is the vocabulary of the first of them."""
        self.names = names
        self.text, self.spans = Text.of(names)
        self.length = self.spans.length
        before = known.is_figure if known else np.zeros(0, bool)
        new = self.spans[np.arange(len(before), len(names))]
        self.is_figure: Array = np.concatenate([before, self.text.are_figures(new)])

    def are_among(self, ids: Array, words: list[str]) -> Array:
        """Whatever their case, and the arrows around them."""
        found: Array = self.length[ids] <= 2 * max(map(len, words))
        if found.any():
            plain = pc.utf8_trim(pc.utf8_lower(self.names.take(ids[found])), _ARROWS)
            found[found] = to_mask(pc.is_in(plain, pa.array(words, plain.type)))
        return found

    def cleaned(
        self, ids: Array, by_list: Grouping, lists: Lists, are_linked: Array
    ) -> tuple[Array, "DistinctNames"]:
        """The lists' names once cleaned, in a vocabulary that goes on from this one."""
        are_cells = lists.kind == ListKind.TABLE
        is_open = self._may_change(ids, by_list, are_cells)
        members = np.flatnonzero(is_open[by_list.owner])
        printed, linked = self.text.strings(self.spans[ids[members]]), are_linked[members].tolist()
        traits = lists.are_titles[is_open].tolist(), are_cells[is_open].tolist()
        names: list[str] = []
        for own, titles, cells in zip(by_list.only(members).slices(is_open), *traits, strict=True):
            shorter = clean_names(printed[own], linked[own], are_titles=titles, are_cells=cells)
            names += without_seedings(shorter) if cells else shorter
        changed = np.flatnonzero(list(map(str.__ne__, printed, names)))
        if not len(changed):
            return ids, self
        added = pa.array([names[place] for place in changed.tolist()], self.names.type)
        numbers, every = encode(pa.chunked_array([self.names, added]))
        ids = ids.copy()
        ids[members[changed]] = numbers[len(self.names) :]
        return ids, DistinctNames(every, self)

    def _may_change(self, ids: Array, by_list: Grouping, are_cells: Array) -> Array:
        text, spans = self.text, self.spans
        is_odd = text.holds(spans, "=(") | text.has(spans.start, SIGN)
        is_open: Array = by_list.any(text.where(spans, is_odd & ~self.is_figure, may_lose_alone)[ids])
        is_open |= are_cells & (by_list.sum(text.holds(spans, "#")[ids]) > 1)

        def are_usual(flags: Array) -> Array:
            found: Array = ~is_open & (by_list.sum(flags[ids]) >= np.maximum(2, by_list.size / 3))
            return found

        is_marked = (
            text.holds(spans, _AFFIX_SIGNS)
            | text.holds_any(spans, DIGIT)
            | text.is_at(spans.start, _FRACTIONS)
        )
        is_marked &= ~self.is_figure
        is_marked &= mask_of(ids[are_usual(is_marked)[by_list.owner]], len(spans))
        is_open |= are_usual(text.where(spans, is_marked, may_lose_with_others))
        return is_open
