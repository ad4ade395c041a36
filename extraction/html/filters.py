"""Keep what can be a set of names, and drop numbers, dates, pagers and prose."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import to_mask
from suchlike.extraction.html.characters import BLANK, DIGIT, LETTER, SIGN, Spans, Text
from suchlike.extraction.html.columns import Grouping
from suchlike.extraction.html.vocabulary import DistinctNames

_LONGEST_NAME = 250

_SAMPLE = 6
_PROSE_SAMPLE = 8
_FIRST_IDEOGRAPH = 0x2E80
_SURELY_A_LIST = 5
_CONTROL_WORDS = (
    "next|previous|prev|next page|previous page|first page|last page|more|read more|show all|view all|see all"
    "|show more|load more|下一页|上一页|下一頁|上一頁|尾页|末页|更多"
    "|次へ|前へ|다음|이전|weiter|zurück|suivant|précédent|siguiente|anterior|далее|назад"
)
_CONTROLS = _CONTROL_WORDS.split("|")
# With these, a manual's pager also names the pages before and after.
_WAYS_UP = ["up", "home", "top", "sommaire", "niveau supérieur", "nach oben", "上一级", "起始页"]
_LONGEST_PAGER = 6
_LAST_WORD = re.compile(r" [a-zà-ÿ]{3,}\.$")
_CODE = re.compile(r"[={}\\]|;$|\w\(|^\s*(?:[$%#]|>>>) |\s--?[a-zA-Z]")


def could_be_names(text: Text, texts: Spans, cells: Array, by_column: Grouping) -> Array:
    """A quick look at some of each column's cells, to spare the work on one of figures."""
    length = texts.length[cells]
    in_sample = (length > 1) & (by_column.rank % (by_column.size // _SAMPLE + 1)[by_column.owner] == 0)
    in_sample |= ~by_column.any(in_sample)[by_column.owner] & (length > 0)
    sample, by_column = texts[cells[in_sample]], by_column.only(in_sample)
    has_words = by_column.any(_have_words(text, sample))
    sample, by_column = sample[has_words[by_column.owner]], by_column.only(has_words[by_column.owner])
    found: Array = has_words & (by_column.mean(text.are_figures(sample)) <= 0.8)
    return found


def each_could_be_name(text: Text, texts: Spans) -> Array:
    found: Array = _have_words(text, texts) & ~text.are_figures(texts)
    return found


def _have_words(text: Text, texts: Spans) -> Array:
    """Two letters in a row, an ideograph, or a letter alone, as in `C++`."""
    opens = text.has(texts.start, LETTER) & (texts.length > 0)
    is_alone = (
        (texts.length == 1)
        | text.is_at(texts.start + 1, "+#")
        | (text.code_at(texts.start) >= _FIRST_IDEOGRAPH)
    )
    found: Array = (opens & is_alone) | text.holds_pair(texts, LETTER)
    return found


def keep_names(vocabulary: DistinctNames, ids: Array, by_list: Grouping, fewest: Array) -> Array:
    """Marks the names that stay, of lists that hold each once; none of a list that is no set of names."""
    text, spans, length, offered = vocabulary.text, vocabulary.spans, vocabulary.length[ids], by_list.size
    scheme = text.marks(":", "/").next(spans.start)
    is_address = ((scheme < spans.end) & text.is_at(scheme + 2, "/")) | to_mask(
        pc.starts_with(vocabulary.names, "www.")
    )
    is_alphabet = by_list.all((length == 1) & (text.code_at(spans.start) < 0x80)[ids])
    is_set = ~is_alphabet & (by_list.mean(length) < 160) & (by_list.mean(is_address[ids]) <= 0.5)

    # Only at the ends: in the middle of a list of shops, Next is a shop.
    is_unfit = (by_list.rank < 2) | (by_list.rank >= offered[by_list.owner] - 3)
    is_unfit[is_unfit] = vocabulary.are_among(ids[is_unfit], _CONTROLS)
    has_controls = by_list.any(is_unfit)
    in_pager = (has_controls & (offered <= _LONGEST_PAGER))[by_list.owner]
    is_set &= ~by_list.only(in_pager).any(vocabulary.are_among(ids[in_pager], _WAYS_UP))
    is_unfit |= length > _LONGEST_NAME

    is_figure, is_plain = vocabulary.is_figure[ids], ~text.holds_any(spans, BLANK | SIGN)[ids]
    is_number = ~text.holds_any(spans, LETTER) & text.has(spans.start, DIGIT) & ~text.is_at(spans.start, "0")
    is_page = is_number[ids] & is_plain & (length <= 3)
    two, three = (by_list.any((length == 1) & text.is_at(spans.start, digit)[ids]) for digit in "23")
    is_page &= (has_controls | (two & three))[by_list.owner]
    figures = by_list.sum(is_figure)
    # `007` and `3M` are names among names, but not in a column of figures.
    is_unfit |= is_page | (is_figure & (~is_plain | (2 * figures > offered)[by_list.owner]))
    offered = offered - by_list.sum(is_page) * (offered - figures > _SURELY_A_LIST)
    is_set &= by_list.sum(~is_unfit) >= np.maximum(fewest, 0.4 * offered)
    kept: Array = is_set[by_list.owner] & ~is_unfit
    return kept


def is_code(lines: Sequence[str]) -> bool:
    """Whether the lines of preformatted text are a program or a shell session, rather than names."""
    sample = lines[:: len(lines) // 20 + 1]
    return 4 * sum(bool(_CODE.search(line)) for line in sample) >= len(sample)


def _is_sentence(item: str) -> bool:
    if item[-1] == ".":
        return item.count(" ") > 1 and bool(_LAST_WORD.search(item))
    return item[-1] in "?？。！" or item.count("，") > 1


def are_prose(vocabulary: DistinctNames, ids: Array, by_list: Grouping) -> Array:
    """Whether each list's items are sentences or questions."""
    in_sample = by_list.rank < _PROSE_SAMPLE
    text, spans, by_list = vocabulary.text, vocabulary.spans[ids[in_sample]], by_list.only(in_sample)
    may_be_sentence = text.is_at(spans.end - 1, ".?？。！") | text.holds(spans, "，")
    found: Array = (by_list.mean(may_be_sentence) > 0.5) | (by_list.mean(text.count(spans, BLANK)) >= 5)
    items, by_list = text.strings(spans[found[by_list.owner]]), by_list.only(found[by_list.owner])
    found[found] = [_is_prose(items[own]) for own in by_list.slices(found)]
    return found


def _is_prose(sample: Sequence[str]) -> bool:
    if 2 * sum(_is_sentence(item) for item in sample) > len(sample):
        return True
    words = " ".join(sample).split()
    return len(words) >= 6 * len(sample) and sum(map(str.islower, words)) > 0.65 * len(words)
