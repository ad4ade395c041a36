"""The name in each snippet.

Patterns only propose where a name might start and end. Whether the rest comes off is decided by the texts
that stand in the same place, and by what else the site prints.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.affixes import AMOUNT, EDGE_MARKS, OF, TAG, UNSPACED
from suchlike.extraction.arrays import (
    count_distinct,
    encode,
    factorize,
    matches,
    substrings,
    to_mask,
)
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.index.sites.witness import Cuts, SiteWitness
from suchlike.extraction.text import figures_among

_EDGE_MARKS = f'{EDGE_MARKS}«，；。"“”\u200b'
_NUMBERING = r"(?:\pL+ [A-Z]|(?:\pL+ |[A-Z]\.)?\d{1,3})(?:\.\d+)*(?:[.):] |、)|\d{4}: "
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
_TAIL = f"(?:{_BRACKET}|{_SEPARATOR}|{_MARKER}|{_FIGURE}|{_AFTER_UNSPACED}|{_FULL_STOP}).*"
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
    return trimmed(pc.replace_substring_regex(texts, rf"^(?:{_NUMBERING}|\d+(?:\.\d+)+ )", ""))


def clean(rows: SiteRows, titles: tuple[Array, list[str]]) -> CleanNames:
    """`titles` has the rows that lose what all titles share, and what is left of each."""
    retitled, shorter = titles
    ids, texts = encode(trimmed(pa.concat_arrays([rows.texts, pa.array(shorter, rows.texts.type)])))
    whole = ids[rows.text]
    name = whole.copy()
    name[retitled] = ids[len(rows.texts) :]
    is_figure = _are_figures(texts)
    texts, without_lead, led = _propose(texts, np.flatnonzero(~is_figure), _LEAD)
    counted = without_lead[led[matches(texts.take(led), f"^{AMOUNT}")]]
    is_figure = np.append(is_figure, np.zeros(len(led), bool))
    texts, without_tail, tailed = _propose(texts, np.flatnonzero(~is_figure), _TAIL, r"\1\2")
    texts, without_unit, _ = _propose(texts, np.union1d(counted, without_tail[counted]), _UNIT)
    remark = np.zeros(len(without_tail), np.int32)
    heads = pc.binary_length(texts.take(without_tail[tailed])).to_numpy()
    remark[tailed], remarks = encode(_after(texts.take(tailed), heads))
    folded = encode(pc.utf8_lower(texts))[0]
    site = SiteWitness(rows, folded)

    cuts = site.weigh(name, without_lead[name])
    cuts.make(name, _leads_that_go(cuts, texts.take(cuts.long)))
    cuts = site.weigh(name, without_tail[name])
    goes = _tails_that_go(cuts, remarks, remark[cuts.long])
    cuts.make(name, goes)
    row_remark = np.zeros(len(rows), np.int32)
    row_remark[cuts.rows] = remark[cuts.long] * goes
    cuts = site.weigh(name, without_unit[name])
    cuts.make(name, _units_that_go(cuts, texts.take(cuts.long)))

    fit = _are_names(texts, name, site.stands_alone) & ~is_figure[whole]
    return CleanNames(
        texts, name, whole, name != whole, factorize(rows.site, folded[name]), fit, remarks, row_remark
    )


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


def _propose(texts: pa.Array, among: Array, pattern: str, kept: str = "") -> tuple[pa.Array, Array, Array]:
    """The texts with their shorter forms added; the shorter form of each; and those that have one."""
    found = among[matches(texts.take(among), pattern)]
    short = trimmed(pc.replace_substring_regex(texts.take(found), pattern, kept, max_replacements=1))
    is_named = matches(short, r"\pL")
    found, shorter = found[is_named], np.arange(len(texts))
    shorter[found] = len(texts) + np.arange(len(found))
    return pa.concat_arrays([texts, short.filter(is_named)]), shorter, found


def _after(texts: pa.Array, lengths: Array) -> pa.Array:
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(texts) + 1)
    return substrings(np.frombuffer(data, np.uint8), bounds[:-1] + lengths, bounds[1:])


def _are_figures(texts: pa.Array) -> Array:
    """Dates, prices and measures. A single word such as 3M may be a name."""
    is_figure = matches(texts, _MEASURE)
    doubtful = np.flatnonzero(matches(texts, r"^\D{0,22}\d") & matches(texts, r"[^\pL\d]") & ~is_figure)
    listed = texts.take(doubtful)
    is_figure[doubtful] = to_mask(pc.is_in(listed, pa.array(figures_among(listed.to_pylist()), texts.type)))
    return is_figure


def _are_names(texts: pa.Array, name: Array, stands_alone: Array) -> Array:
    """A heading or a link's text may be twice as long as other names."""
    words = pc.count_substring(texts, " ").to_numpy() + 1
    size, letters = pc.binary_length(texts).to_numpy(), pc.utf8_length(texts).to_numpy()
    length = np.maximum(size / _LONGEST_NAME, words / _MOST_WORDS)
    length = np.where(size > 2 * letters, np.maximum(length, letters / _LONGEST_UNSPACED), length)
    is_worded = matches(texts, r"\pL") & ~matches(texts, _NO_NAME)
    wordy = np.flatnonzero(is_worded & (words > 3))
    is_worded[wordy] = ~matches(texts.take(wordy), r"\p{Ll}{3}[.!?]$")
    fit: Array = is_worded[name] & (length[name] <= 1 + stands_alone)
    return fit
