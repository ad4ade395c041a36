"""The name in each snippet.

Patterns only propose where a name might start and end. Whether the rest comes off is decided by the texts
that stand in the same place, and by what else the site prints.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import count_distinct, encode, factorize, firsts, matches, mix, substrings
from suchlike.extraction.index.sites.site_texts import SiteTexts
from suchlike.extraction.snippet_table import Role

_EDGE_MARKS = ' *†‡§¶^•·▪►▶»«›→✓✔★|,;:：、，；。"“”\u200e\u200f\ufeff\u200b'
_TAG = r"[\[【][^\]】]*[\]】] ?"
_NUMBERING = r"(?:\pL+ [A-Z]|(?:\pL+ |[A-Z]\.)?\d{1,3})(?:\.\d+)*(?:[.):] |、)"
_AMOUNT = r"[\d¼-¾⅓-⅞]{1,3}(?:[ ./,–-]?[\d¼-¾⅓-⅞])*?(?:%|[a-z]{1,2})? "
_LEAD = f"^(?:{_TAG}|{_NUMBERING}|{_AMOUNT})"
_UNIT = r"^[\pL.]+ (?:(?:of|de|di|von) |d['’])?"
_BRACKET = r" ?[(\[（【]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_SEPARATOR = r": |：| (?:[-–—|→·]|::|--) | ?=|，|, \p{Ll}"
_MARKER = r" ?\p{So}|[¹²³⁴-⁹]$"
_FIGURE = rf" [<>~≈$€£]?\d|({_UNSPACED})\d"
_TAIL = f"(?:{_BRACKET}|{_SEPARATOR}|{_MARKER}|{_FIGURE}).*"
# A bare number is as often a part of the name: Apollo 11.
_BARE_NUMBER = r"^ ?[\d.]+(?:$| ?[(\[:]| \p{Lu})"
_LONGEST_NAME = 64
_MOST_WORDS = 8
_MOST = 0.5
# Fewer texts than this cannot show a habit.
_FEWEST_NEIGHBOURS = 5
_FEWEST_BEARERS = 3


@dataclass
class Names:
    """All but the strings have an entry per row."""

    spellings: pa.Array
    spelling: Array
    whole: Array
    """The spelling before anything came off."""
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


def clean(rows: SiteTexts, titles: tuple[Array, list[str]]) -> Names:
    """`titles` has the rows that lose what all titles share, and what is left of each."""
    retitled, shorter = titles
    ids, texts = encode(trimmed(pa.concat_arrays([rows.texts, pa.array(shorter, rows.texts.type)])))
    whole = ids[rows.text]
    name = whole.copy()
    name[retitled] = ids[len(rows.texts) :]
    texts, without_lead, led = _propose(texts, _LEAD, "")
    is_counted = np.zeros(len(texts), bool)
    is_counted[without_lead[led[matches(texts.take(led), f"^{_AMOUNT}")]]] = True
    texts, without_unit, _ = _propose(texts, _UNIT, "", is_counted)
    texts, without_tail, tailed = _propose(texts, _TAIL, r"\1")
    remark = np.zeros(len(without_tail), np.int32)
    heads = pc.binary_length(texts.take(without_tail[tailed])).to_numpy()
    remark[tailed], remarks = encode(_after(texts.take(tailed), heads))
    folded = encode(pc.utf8_lower(texts))[0]
    site = _Site(rows, folded)

    cut = site.weigh(name, without_lead[name])
    is_tag = matches(texts.take(cut.long), f"^{_TAG}")
    name[cut.rows] = np.where((cut.usual & ~cut.collapses) | (is_tag & cut.known), cut.short, cut.long)

    cut = site.weigh(name, without_unit[name])
    unit = encode(
        pc.list_element(pc.split_pattern(pc.utf8_lower(texts.take(cut.long)), " ", max_splits=1), 0)
    )[0]
    unit = factorize(rows.site[cut.rows], unit)
    is_unit = count_distinct(unit, folded[cut.short])[unit] >= _FEWEST_NEIGHBOURS
    is_unit &= (np.bincount(unit, cut.known | cut.varied) >= _MOST * np.bincount(unit))[unit]
    name[cut.rows[is_unit]] = cut.short[is_unit]

    cut = site.weigh(name, without_tail[name])
    tail = remark[cut.long]
    is_plain = ~cut.vouched & ~cut.collides
    is_stock = (
        count_distinct(stock := factorize(rows.site[cut.rows], tail), cut.short)[stock] >= _FEWEST_BEARERS
    )
    comes_off = np.select(
        [matches(remarks, f"^{_BRACKET}")[tail], matches(remarks, _BARE_NUMBER)[tail]],
        [cut.usual | is_plain | (~cut.collides & (cut.known | is_stock)), cut.usual & cut.known & is_plain],
        (cut.usual & ~cut.collapses) | (is_plain & (cut.known | cut.varied)),
    )
    name[cut.rows[comes_off]] = cut.short[comes_off]
    row_remark = np.zeros(len(rows), np.int32)
    row_remark[cut.rows] = tail * comes_off
    key = factorize(rows.site, folded[name])
    return Names(texts, name, whole, key, _is_name(texts)[name], remarks, row_remark)


def _propose(
    texts: pa.Array, pattern: str, replacement: str, among: Array | None = None
) -> tuple[pa.Array, Array, Array]:
    """The texts with their shorter forms added; the shorter form of each; and those that have one."""
    found = np.flatnonzero(matches(texts, pattern) if among is None else among)
    found = found if among is None else found[matches(texts.take(found), pattern)]
    short = trimmed(pc.replace_substring_regex(texts.take(found), pattern, replacement, max_replacements=1))
    is_named = matches(short, r"\pL")
    found, shorter = found[is_named], np.arange(len(texts))
    shorter[found] = len(texts) + np.arange(len(found))
    return pa.concat_arrays([texts, short.filter(is_named)]), shorter, found


def _after(texts: pa.Array, lengths: Array) -> pa.Array:
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(texts) + 1)
    return substrings(np.frombuffer(data, np.uint8), bounds[:-1] + lengths, bounds[1:])


def _is_name(texts: pa.Array) -> Array:
    words = pc.count_substring(texts, " ").to_numpy() + 1
    fit: Array = (pc.binary_length(texts).to_numpy() <= _LONGEST_NAME) & (words <= _MOST_WORDS)
    fit &= matches(texts, r"\pL") & ~matches(texts, "[。，]")
    wordy = np.flatnonzero(fit & (words > 3))
    fit[wordy] = ~matches(texts.take(wordy), r"\p{Ll}{3}[.!?]$")
    return fit


@dataclass
class _Cuts:
    """The evidence on each of the `rows` whose text might be cut short."""

    rows: Array
    long: Array
    short: Array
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


class _Site:
    def __init__(self, rows: SiteTexts, folded: Array) -> None:
        self._site, self._folded = rows.site, folded
        is_heading = rows.has(Role.HEADING)
        form = np.where(rows.has(Role.LINE), 0, mix(rows.style, rows.role & (Role.PART | Role.VALUE)))
        place = mix(rows.slot, form)
        scope = np.where(is_heading, np.where(rows.has(Role.TITLE), 0, rows.page), rows.section)
        self._neighbours = factorize(place, scope)
        self._field = factorize(place, np.where(is_heading, 0, rows.heading), rows.label)
        self._stands_alone = (rows.has(Role.INLINE) & (rows.link > 0)) | is_heading

    def weigh(self, long: Array, short: Array) -> _Cuts:
        rows = np.flatnonzero(long != short)
        keys = factorize(np.append(self._site, self._site[rows]), self._folded[np.append(long, short[rows])])
        long_key, short_key = keys[: len(long)], keys[len(long) :]
        result_key = long_key.copy()
        result_key[rows] = short_key
        usual = np.zeros(len(rows), bool)
        for context in (self._field, self._neighbours):
            # Each text counts once in its place, and only places with something to cut need counting.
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
        return _Cuts(
            rows,
            long[rows],
            short[rows],
            usual,
            collapses=(left <= _MOST * size)[context[rows]],
            collides=sharers[results[len(once) :]] > 1,
            known=short_key <= long_key.max(),
            varied=count_distinct(short_key, long_key[rows], count)[short_key] > 1,
            vouched=(np.bincount(long_key, self._stands_alone) > 0)[long_key[rows]],
        )
