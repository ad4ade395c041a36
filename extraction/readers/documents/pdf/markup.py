"""Blocks as HTML, with their lines joined again."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import groupby

from suchlike.extraction.readers.documents.paragraphs import UNSPACED
from suchlike.extraction.readers.documents.pdf.blocks import Block
from suchlike.extraction.readers.documents.pdf.lines import SAME_LINE
from suchlike.extraction.readers.documents.pdf.words import Word

# Stands for a hyphen at the end of a line, until the whole document can say whether it stays.
_BREAK = "\x02"
_BROKEN = re.compile(rf"(?<![\w-])([\w-]*+){_BREAK}(?=(\w*))")
_WORD = re.compile(rf"(?<![\w{_BREAK}-])[\w-]++(?!{_BREAK})")
_HYPHENATED = re.compile(r"\w[-‐\xad]$")
_RAISED, _SMALLER = 0.2, 0.85
_DEEPEST_LIST = 6


def to_html(blocks: list[Block], body_tag: str) -> str:
    """`body_tag` is the style of most of the text, which therefore sets nothing apart."""
    parts: list[str] = []
    for is_list, run in groupby(blocks, lambda block: block.kind == "item"):
        own = list(run)
        parts += _list(own, body_tag) if is_list else (_block(block, body_tag) for block in own)
    return _without_breaks("\n".join(parts))


def _block(block: Block, body_tag: str) -> str:
    if block.kind == "table":
        tags = ["th" if block.is_headed else "td", *["td"] * (len(block.rows) - 1)]
        rows = (
            "".join(f"<{tag}>{_inline(cell, body_tag)}</{tag}>" for cell in row)
            for tag, row in zip(tags, block.rows, strict=True)
        )
        return "<table>{}</table>".format("".join(f"<tr>{row}</tr>" for row in rows))
    if block.kind == "heading":
        return f"<h{block.level}>{_inline(block.words, 'b')}</h{block.level}>"
    if block.kind == "code":
        return f"<pre>{_inline(block.words, 'code', newline=chr(10))}</pre>"
    return f"<p>{_inline(block.words, body_tag)}</p>"


def _list(items: list[Block], body_tag: str) -> Iterator[str]:
    levels: list[float] = []
    for item in items:
        while len(levels) > 1 and item.level <= levels[-2]:
            levels.pop()
            yield "</ul>"
        if not levels or (item.level > levels[-1] and len(levels) < _DEEPEST_LIST):
            levels.append(item.level)
            yield "<ul>"
        yield f"<li>{_inline(item.words, body_tag)}"
    yield "</ul>" * len(levels)


def _inline(words: list[Word], plain_tag: str, newline: str = " ") -> str:
    parts, open_tag = list[str](), ""
    for before, word in zip([None, *words], words, strict=False):
        tag, space = word.style.tag if word.style.tag != plain_tag else "", ""
        if before:
            rise = (before.y - word.y) / max(before.style.size, word.style.size)
            is_unspaced = UNSPACED.match(before.text[-1] + word.text[0])
            if abs(rise) < SAME_LINE:
                # Justifying spreads such characters apart.
                is_spread = is_unspaced and word.order == before.order + len(before.text)
                space = " " * (word.follows_space and not is_spread)
                if rise > _RAISED and word.style.size < _SMALLER * before.style.size:
                    tag = "sup"
            elif newline == " " and _HYPHENATED.search(before.text):
                parts[-1] = parts[-1][:-1] + _BREAK
            elif not is_unspaced:
                space = newline
        if tag != open_tag:
            space = f"</{open_tag}>" * bool(open_tag) + space + f"<{tag}>" * bool(tag)
        parts += (space, escape(word.text, quote=False))
        open_tag = tag
    return "".join(parts) + f"</{open_tag}>" * bool(open_tag)


def _without_breaks(html: str) -> str:
    """The document's own spelling elsewhere says whether a hyphen belongs to its word."""
    if _BREAK not in html:
        return html
    known = Counter(_WORD.findall(html.lower()))

    def votes(head: str, tail: str) -> int:
        return known[f"{head}{tail}".lower()] - known[f"{head}-{tail}".lower()]

    breaks = _BROKEN.findall(html)
    # Word processors break a line only at a hyphen that was typed, unless they are told otherwise.
    hyphenates = sum(votes(*pair) > 0 for pair in breaks) >= sum(votes(*pair) < 0 for pair in breaks)

    def mended(found: re.Match[str]) -> str:
        head, tail = found.groups()
        if vote := votes(head, tail):
            return head + "-" * (vote < 0)
        is_one_word = head.isalpha() and tail.isalpha() and head[-1].islower() == tail[0].islower()
        are_words = min(len(head), len(tail)) > 3 and known[head.lower()] and known[tail.lower()]
        return head + "-" * bool(are_words or not (hyphenates and is_one_word))

    return _BROKEN.sub(mended, html)
