"""The name in each snippet.

Patterns only propose where a name might start and end. Whether the rest comes off is decided by the texts
that stand in the same place, and by what else the site prints.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.extraction.affixes import AMOUNT, EDGE_MARKS, OF, QUOTED, TAG, UNSPACED
from suchlike.extraction.arrays import (
    byte_lengths,
    compact,
    count_distinct,
    earliest,
    encode,
    factorize,
    matches,
    narrowed,
    release_memory,
    replaced,
    sliced,
    substrings,
    text_hashes,
    to_bytes,
    to_mask,
    without,
)
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.index.sites.witness import Cuts, SiteWitness
from suchlike.extraction.text import figures_among

_EDGE_MARKS = f'{EDGE_MARKS}«，；。"“”\u200b'
_NUMBERING = r"(?:\pL+ [A-Z]|(?:\pL+ |[A-Z]\.)?\d{1,3})(?:\.\d+)*(?:[.):] |、)|\d{4}: "
_NUMBER_FIRST = rf"^(?:{_NUMBERING}|\d+(?:\.\d+)+ )"
_NUMBER_FIRST_IN_TEXT = re.compile(_NUMBER_FIRST.replace(r"\pL", r"[^\W\d_]"))
_TAG = rf"(?:{TAG}|\([^()]*\) |\p{{So}}[\p{{So}}\x{{fe0f}}]* ?)"
_LEAD = f"^(?:{_TAG}|{_NUMBERING}|{AMOUNT})"
_UNIT = rf"^[\pL.]+ {OF}?"
_BRACKET = r" ?[(\[（【]"
_SEPARATOR = r": |：| (?:[-–—|→·]|::|--) | ?=|，|, \p{Ll}"
_MARKER = r" ?\p{So}|[¹²³⁴-⁹]$"
_FIGURE = r" [<>~≈$€£]?\d"
# These need to see what comes before them, and their groups put that back.
_AFTER_UNSPACED = rf"({UNSPACED})(?:\d| {UNSPACED})"
_FULL_STOP = r"^((?:\pL+ ){0,2}\pL{3,})\.$"
_TAIL_AFTER_LETTER = f"{_AFTER_UNSPACED}|{_FULL_STOP}"
_TAIL = f"(?:{_BRACKET}|{_SEPARATOR}|{_MARKER}|{_FIGURE}).*"
# Half of all texts have no such character, and so nothing to cut.
_MARK = "[^A-Za-z ]"
_QUANTITY = rf" ?[<>~≈$€£]\d| ?\d[\d.,/~–-]* ?(?:[%\p{{Ll}}]|{UNSPACED})"
_ORDINAL = r"^\d+(?:st|nd|rd|th|er?) "
_MEASURE = r"^[(<>~≈+-]*(?:[$€£¥]\d|\d[\d,]*\.\d+%)|^\(\d.*\)$"
_NO_NAME = r"[。，]|^[^(（]*[)）]$|^\([^()]*\)$"
_LONGEST_NAME = 64
_LONGEST_UNSPACED = 12
_MOST_WORDS = 8
_FEWEST_BEARERS = 3
_FEWEST_MEASURED = 4
_LEAST_ATTESTED = 0.3


@dataclass
class CleanNames:
    """All but the strings have an entry per row."""

    spellings: pa.Array
    spelling: Array
    whole: Array
    """The spelling before anything came off."""
    is_cut: Array
    key: Array
    """A number for the name on its site, whatever its case."""
    fit: Array
    """Whether the row is a name at all."""
    remarks: pa.Array
    remark: Array
    """What came off the end, or zero."""


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, _EDGE_MARKS)


def without_numbering(texts: pa.Array) -> pa.Array:
    return trimmed(without(texts, _NUMBER_FIRST))


def text_without_numbering(text: str) -> str:
    """For a few texts, since Arrow takes milliseconds to compile the pattern at each call."""
    return _NUMBER_FIRST_IN_TEXT.sub("", text).strip(_EDGE_MARKS)


class _Texts:
    """The sites' texts, and after them the shorter forms that are proposed."""

    def __init__(self, texts: pa.Array, sites: Array) -> None:
        self.all, self._sites = texts, sites

    def add(self, texts: pa.Array, originals: Array) -> Array:
        added = len(self.all) + np.arange(len(texts))
        self.all, self._sites = (
            pa.concat_arrays([self.all, texts]),
            np.append(self._sites, self._sites[originals]),
        )
        return added

    def matching(self, among: Array, pattern: str) -> Array:
        found: Array = among[matches(self.all.take(among), pattern)]
        return found

    def propose(self, among: Array, cut: Callable[[pa.Array], pa.Array]) -> tuple[Array, Array]:
        """The shorter form of each text; and those that have one."""
        long = self.all.take(among)
        short = trimmed(cut(long))
        kept = np.flatnonzero(byte_lengths(short) < byte_lengths(long))
        kept = kept[matches(short.take(kept), r"\pL")]
        shorter = np.arange(len(self.all) + len(kept), dtype=np.int32)
        shorter[among[kept]] = self.add(short.take(kept), among[kept])
        return shorter, among[kept]

    def keys(self) -> Array:
        """A number for each text on its site, whatever its case."""
        return earliest(self._sites, text_hashes(pc.utf8_lower(self.all)))


def clean(rows: SiteRows, titles: tuple[Array, list[str]]) -> CleanNames:
    """`titles` has the rows that lose what all titles share, and what is left of each."""
    retitled, shorter = titles
    texts, whole = _Texts(trimmed(rows.texts), rows.text_site), rows.text
    name = whole.copy()
    name[retitled] = texts.add(trimmed(pa.array(shorter, rows.texts.type)), whole[retitled])
    is_figure, marked = np.zeros(len(texts.all), bool), np.flatnonzero(matches(texts.all, _MARK))
    is_figure[marked] = _are_figures(texts.all.take(marked))
    marked = marked[~is_figure[marked]]
    without_lead, led = texts.propose(texts.matching(marked, _LEAD), partial(without, pattern=_LEAD))
    counted = without_lead[texts.matching(led, f"^{AMOUNT}")]
    tailed = texts.matching(np.append(marked, without_lead[led]), f"{_TAIL}|{_TAIL_AFTER_LETTER}")
    without_tail, tailed = texts.propose(tailed, _without_tails)
    without_unit, _ = texts.propose(
        distinct(np.append(counted, without_tail[counted])), partial(without, pattern=_UNIT)
    )
    remark = np.zeros(len(without_tail), np.int32)
    heads = byte_lengths(texts.all)[without_tail[tailed]]
    remark[tailed], remarks = encode(sliced(texts.all.take(tailed), heads))
    quoted = np.flatnonzero(matches(texts.all, QUOTED))
    without_quotes, _ = texts.propose(quoted, partial(pc.utf8_slice_codeunits, start=1, stop=-1))
    keys = texts.keys()
    release_memory()
    site = SiteWitness(rows, keys, (byte_lengths(texts.all) > 0)[name])

    cuts = site.weigh(name, without_lead[name])
    cuts.make(name, _leads_that_go(cuts, texts.all.take(cuts.long)))
    cuts = site.weigh(name, without_tail[name])
    goes = _tails_that_go(cuts, remarks, remark[cuts.long])
    cuts.make(name, goes)
    row_remark = np.zeros(len(rows), narrowed(remark).dtype)
    row_remark[cuts.rows] = remark[cuts.long] * goes
    cuts = site.weigh(name, without_unit[name])
    cuts.make(name, _units_that_go(cuts, texts.all.take(cuts.long)))
    name = without_quotes[name]

    fit = _are_names(texts.all, name, site.stands_alone) & ~is_figure[whole]
    return CleanNames(texts.all, name, whole, name != whole, keys[name], fit, remarks, row_remark)


def _leads_that_go(cuts: Cuts, texts: pa.Array) -> Array:
    is_habit = cuts.usual & ~cuts.collapses & ~matches(texts, _ORDINAL)
    goes: Array = is_habit | (matches(texts, f"^{_TAG}") & cuts.known)
    return goes


def _units_that_go(cuts: Cuts, texts: pa.Array) -> Array:
    """A word after an amount is a unit if it goes with many names, many of which also come without it."""
    word = encode(pc.list_element(pc.split_pattern(pc.utf8_lower(texts), " ", max_splits=1), 0))[0]
    word = factorize(cuts.site, word)
    is_unit = count_distinct(word, cuts.name) >= _FEWEST_MEASURED
    is_unit &= np.bincount(word, cuts.known | cuts.varied) >= _LEAST_ATTESTED * np.bincount(word)
    goes: Array = is_unit[word]
    return goes


def _tails_that_go(cuts: Cuts, tails: pa.Array, tail: Array) -> Array:
    is_bracket, is_amount, is_number = (
        matches(tails, f"^(?:{pattern})")[tail] for pattern in (_BRACKET, _QUANTITY, r" ?\d")
    )
    is_plain = ~cuts.vouched & ~cuts.collides
    stock = factorize(cuts.site, tail)
    is_stock = count_distinct(stock, cuts.name)[stock] >= _FEWEST_BEARERS
    is_proven = cuts.usual & cuts.known & ~cuts.vouched & ~cuts.collapses
    has_any_sign = cuts.usual | cuts.known | cuts.varied
    return np.select(
        [is_bracket, is_amount, is_number],
        [
            cuts.usual | is_plain | (~cuts.collides & (cuts.known | is_stock)),
            is_proven | (is_plain & has_any_sign),
            # Any other number is as often a part of the name: Apollo 11, Boeing 747-400.
            is_proven & is_plain,
        ],
        is_proven | (is_plain & has_any_sign) | (cuts.usual & ~cuts.collides),
    )


def _without_tails(texts: pa.Array) -> pa.Array:
    short, rare = without(texts, _TAIL), np.flatnonzero(matches(texts, _TAIL_AFTER_LETTER))
    if not len(rare):
        return short
    either = f"{_TAIL}|(?:{_TAIL_AFTER_LETTER}).*"
    return replaced(short, rare, pc.replace_substring_regex(texts.take(rare), either, r"\1\2"))


def _are_figures(texts: pa.Array) -> Array:
    """Dates, prices and measures. A single word such as 3M may be a name."""
    # Which digits a text has makes no difference, and without them most dates are alike.
    data, bounds = to_bytes(texts)
    zeroed = data - (data - ord("0")) * (data - ord("0") < 10)
    numbered = np.flatnonzero(matches(texts, r"\d"))
    shape, shapes = encode(substrings(zeroed, bounds[numbered], bounds[numbered + 1]))
    is_figure = matches(shapes, _MEASURE)
    doubtful = np.flatnonzero(matches(shapes, r"^\D{0,22}\d") & matches(shapes, r"[^\pL\d]") & ~is_figure)
    listed = shapes.take(doubtful)
    is_figure[doubtful] = to_mask(pc.is_in(listed, pa.array(figures_among(listed.to_pylist()), texts.type)))
    found = np.zeros(len(texts), bool)
    found[numbered] = is_figure[shape]
    return found


def _are_names(texts: pa.Array, name: Array, stands_alone: Array) -> Array:
    """A heading or a link's text may be twice as long as other names."""
    used, name = compact(name, len(texts))
    texts = texts.take(used)
    data, bounds = to_bytes(texts)
    words = np.diff(np.flatnonzero(data == ord(" ")).searchsorted(bounds)) + 1
    size, letters = np.diff(bounds), pc.utf8_length(texts).to_numpy()
    is_worded = matches(texts, r"\pL") & ~matches(texts, _NO_NAME)
    wordy = np.flatnonzero(is_worded & (words > 3))
    wordy = wordy[np.isin(data[bounds[wordy + 1] - 1], list(b".!?"))]
    is_worded[wordy] = ~matches(texts.take(wordy), r"\p{Ll}{3}[.!?]$")

    def fits(times: int) -> Array:
        is_short = (size <= times * _LONGEST_NAME) & (words <= times * _MOST_WORDS)
        fit: Array = is_worded & is_short & ((size <= 2 * letters) | (letters <= times * _LONGEST_UNSPACED))
        return fit.take(name)

    fit: Array = fits(1) | (stands_alone & fits(2))
    return fit
