"""The blocks of all columns and pages as one document: joined over the breaks, with lists and headings."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from suchlike.extraction.readers.documents.pdf.blocks import (
    LEADER,
    MARKER,
    SENTENCE_END,
    Block,
    from_character,
    up_to_character,
)
from suchlike.extraction.readers.documents.pdf.lines import are_all, text_of, usual_size

_LARGER, _SMALLER = 1.12, 0.93
# In characters.
_LONGEST_HEADING, _LONGEST_NAME, _SHORTEST_BROKEN = 150, 60, 40
_FEWEST_NAMES = 3
_MOST_FOOTNOTES = 8
_LEVELS = 6
# In points.
_INDENT = 6


def outline(columns: Iterable[list[Block]], body_size: float) -> list[Block]:
    blocks: list[Block] = []
    for column in columns:
        own = [_classified(block, body_size) for block in column if block.words or block.rows]
        blocks += own[bool(own) and _join(blocks, own[0], body_size) :]
    blocks = list(_with_bare_lists(blocks))
    _rank_headings(blocks)
    return blocks


def _classified(block: Block, body_size: float) -> Block:
    if block.kind not in ("paragraph", "item"):
        return block
    text, words = block.text, block.words
    level = block.level if block.kind == "item" else words[0].left // _INDENT
    if leader := LEADER.search(text):
        return Block("item", up_to_character(words, leader.start()) or words, level)
    if block.kind == "paragraph" and len(text) < _LONGEST_HEADING and usual_size(words) > _LARGER * body_size:
        return Block("heading", words)
    if marker := MARKER.match(text):
        return Block("item", from_character(words, marker.end()) or words, level)
    return block


def _join(blocks: list[Block], block: Block, body_size: float) -> bool:
    """Adds the first block of a column to the one that the break cut short, if there is one."""
    for last in blocks[: -_MOST_FOOTNOTES - 1 : -1]:
        if last.rows and block.rows:
            return _join_tables(last, block)
        if block.kind != "paragraph" or last.kind not in ("paragraph", "item"):
            return False
        ending = last.words[-_SHORTEST_BROKEN:]
        size, own_size, text = usual_size(ending), usual_size(block.words), text_of(ending)
        if size > _SMALLER * min(own_size, body_size):
            is_cut = len(text) > _SHORTEST_BROKEN and not SENTENCE_END.search(text)
            goes_on = not block.text[0].isupper() or bool(SENTENCE_END.search(block.text))
            if is_joined := is_cut and goes_on and size == own_size:
                last.words += block.words
            return is_joined
    return False


def _join_tables(table: Block, rest: Block) -> bool:
    if len(table.rows[-1]) != len(rest.rows[0]):
        return False
    repeats_header = list(map(text_of, table.rows[0])) == list(map(text_of, rest.rows[0]))
    if not repeats_header and rest.is_headed:
        return False
    table.has_header |= repeats_header
    table.rows += rest.rows[repeats_header:]
    return True


def _with_bare_lists(blocks: list[Block]) -> Iterator[Block]:
    """Short lines, one under another. Their bullets, if they have any, are drawings."""

    def name_style(block: Block) -> tuple[float, bool] | None:
        if block.kind != "paragraph" or len(block.text) > _LONGEST_NAME or SENTENCE_END.search(block.text):
            return None
        return usual_size(block.words), are_all(block.words, "b")

    for style, run in groupby(blocks, name_style):
        names = list(run)
        if style and len(names) >= _FEWEST_NAMES:
            yield from (Block("item", name.words) for name in names)
        elif style and style[1]:
            yield from (Block("heading", name.words) for name in names)
        else:
            yield from names


def _rank_headings(blocks: list[Block]) -> None:
    headings = [block for block in blocks if block.kind == "heading"]
    sizes = sorted({round(usual_size(block.words)) for block in headings}, reverse=True)
    for block in headings:
        block.level = block.level or min(sizes.index(round(usual_size(block.words))) + 1, _LEVELS)
