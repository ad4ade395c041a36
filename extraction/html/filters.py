"""Keep what can be a set of names, and drop numbers, dates, pagers and prose."""

import re
from collections.abc import Sequence

from suchlike.extraction.text import figures_among

_LONGEST_NAME = 250

_PAGE_NUMBER = re.compile(r"[1-9]\d{0,2}")
_SURELY_A_LIST = 5
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}|[^\W\d_\x00-\u2e7f]|\n[^\W\d_][+#]*\n")
_CONTROL_WORDS = (
    "next|previous|prev|next page|previous page|first page|last page|more|read more|show all|view all|see all"
    "|show more|load more|下一页|上一页|下一頁|上一頁|尾页|末页|更多"
    "|次へ|前へ|다음|이전|weiter|zurück|suivant|précédent|siguiente|anterior|далее|назад"
)
_CONTROLS = frozenset(_CONTROL_WORDS.split("|"))
# With these, a manual's pager also names the pages before and after.
_WAYS_UP = frozenset({"up", "home", "top", "sommaire", "niveau supérieur", "nach oben", "上一级", "起始页"})
_LONGEST_PAGER = 6
_LAST_WORD = re.compile(r" [a-zà-ÿ]{3,}\.$")
_CODE = re.compile(r"[={}\\]|;$|\w\(|^\s*(?:[$%#]|>>>) |\s--?[a-zA-Z]")
_ARROWS = " <>«»‹›←→."


def could_be_names(texts: Sequence[str]) -> bool:
    """A quick look at a column, to spare the work on one of figures."""
    sample = [text for text in texts[:: len(texts) // 6 + 1] if len(text) > 1] or list(filter(None, texts))
    text = "\n{}\n".format("\n".join(sample))
    return bool(_TWO_LETTERS.search(text)) and len(figures_among(sample)) <= 0.8 * len(sample)


def keep_names(names: Sequence[str], fewest: int) -> list[str]:
    """The names that stay, each once; none if they are no set of names."""
    kept = dict.fromkeys(names)
    kept.pop("", None)
    offered = len(kept)
    if offered < fewest:
        return []
    text = "\n".join(kept)
    is_alphabet = len(text) < 2 * offered and text.isascii()
    if is_alphabet or len(text) > 160 * offered or 2 * (text.count("://") + text.count("\nwww.")) > offered:
        return []
    # Only at the ends: in the middle of a list of shops, Next is a shop.
    ends = list(kept)
    del ends[2:-3]
    controls = [name for name in ends if name.lower().strip(_ARROWS) in _CONTROLS]
    if controls and offered <= _LONGEST_PAGER and not _WAYS_UP.isdisjoint(map(str.lower, kept)):
        return []
    unfit = controls.copy()
    if max(map(len, kept)) > _LONGEST_NAME:
        unfit += [name for name in kept if len(name) > _LONGEST_NAME]
    if figures := figures_among(kept):
        pages = [name for name in figures if _PAGE_NUMBER.fullmatch(name)]
        if controls or {"2", "3"} <= set(pages):
            unfit += pages
            offered -= len(pages) if offered - len(figures) > _SURELY_A_LIST else 0
        # `007` and `3M` are names among names, but not in a column of figures.
        is_numeric = 2 * len(figures) > len(kept)
        unfit += [name for name in figures if is_numeric or not name.isalnum()]
    for name in unfit:
        kept.pop(name, None)
    return list(kept) if len(kept) >= max(fewest, 0.4 * offered) else []


def is_code(lines: Sequence[str]) -> bool:
    """Whether the lines of preformatted text are a program or a shell session, rather than names."""
    sample = lines[:: len(lines) // 20 + 1]
    return 4 * sum(bool(_CODE.search(line)) for line in sample) >= len(sample)


def _is_sentence(item: str) -> bool:
    if item[-1] == ".":
        return item.count(" ") > 1 and bool(_LAST_WORD.search(item))
    return item[-1] in "?？。！" or item.count("，") > 1


def is_prose(items: Sequence[str]) -> bool:
    """Whether unlinked items are sentences or questions."""
    sample = items[:8]
    if 2 * sum(_is_sentence(item) for item in sample) > len(sample):
        return True
    words = " ".join(sample).split()
    return len(words) >= 6 * len(sample) and sum(map(str.islower, words)) > 0.65 * len(words)
