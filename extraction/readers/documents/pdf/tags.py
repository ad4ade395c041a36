"""The structure that a tagged PDF states for a page."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import inf
from typing import Any

import pypdfium2.raw as pdfium

from suchlike.extraction.readers.documents.pdf.blocks import Block, Cell
from suchlike.extraction.readers.documents.pdf.lines import find_lines, find_phrases
from suchlike.extraction.readers.documents.pdf.words import NO_MARK, Word

_HEADINGS = {"Title": 1, "H": 0, **{f"H{level}": level for level in range(1, 7)}}
_INLINE = {"Span", "Link", "Code", "Em", "Strong", "Quote", "Reference", "NonStruct", "Annot", "Lbl", "Sub"}
_NAME_BYTES = 128
_LEAST_TAGGED = 0.8
_LONGEST_NAME = 4


@dataclass
class Tag:
    name: str
    children: list["Tag | int"]
    """A number is the mark of some words."""


def read_tags(page: Any) -> Tag:
    tree = pdfium.FPDF_StructTree_GetForPage(page)
    try:
        count = pdfium.FPDF_StructTree_CountChildren(tree)
        roots = (pdfium.FPDF_StructTree_GetChildAtIndex(tree, place) for place in range(count))
        return Tag("Document", [_tag(root) for root in roots if root])
    finally:
        pdfium.FPDF_StructTree_Close(tree)


def _tag(element: Any) -> Tag:
    name = ctypes.create_string_buffer(_NAME_BYTES)
    pdfium.FPDF_StructElement_GetType(element, name, _NAME_BYTES)
    tag = Tag(name.raw.decode("utf-16-le", "replace").rstrip("\0"), [])
    for place in range(pdfium.FPDF_StructElement_CountChildren(element)):
        if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, place):
            tag.children.append(_tag(child))
        elif (mark := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, place)) != NO_MARK:
            tag.children.append(mark)
    return tag


def tagged_blocks(root: Tag, words: list[Word]) -> list[Block] | None:
    """None if the tags leave out too much of the page to be trusted."""
    page = _TaggedPage(words)
    blocks = list(page.blocks(root))
    return blocks if page.taken and page.taken >= _LEAST_TAGGED * len(words) else None


class _TaggedPage:
    def __init__(self, words: list[Word]) -> None:
        self._marked: dict[int, list[Word]] = defaultdict(list)
        for word in words:
            self._marked[word.style.mark].append(word)
        self.taken = 0

    def blocks(self, tag: Tag, depth: int = 0) -> Iterator[Block]:
        """`depth` counts the list items around it."""
        if tag.name in _HEADINGS:
            yield Block("heading", self._words(tag), _HEADINGS[tag.name])
        elif tag.name == "Table" and (rows := list(_descendants(tag, "TR"))):
            yield self._table(rows)
        elif tag.name in ("LI", "TOCI"):
            inner = [block for block in self._inside(tag, depth + 1) if block.words or block.rows]
            if inner and inner[0].kind == "paragraph":
                inner[0].kind, inner[0].level = "item", depth
            yield from inner
        else:
            yield from self._inside(tag, depth)

    def _inside(self, tag: Tag, depth: int) -> Iterator[Block]:
        children = [child for child in tag.children if not _is_label(child, tag)]
        self._words(Tag("", [child for child in tag.children if _is_label(child, tag)]))
        for is_inline, run in groupby(children, _is_inline):
            if is_inline:
                yield from _paragraphs(self._words(Tag("", list(run))))
            else:
                for child in run:
                    assert isinstance(child, Tag)
                    yield from self.blocks(child, depth)

    def _table(self, rows: list[Tag]) -> Block:
        cells = [[cell for cell in row.children if isinstance(cell, Tag)] for row in rows]
        has_header = all(cell.name == "TH" for cell in cells[0])
        found: list[list[Cell]] = [list(map(self._words, row)) for row in cells]
        if has_header:
            found[0] = list(map(_once, found[0]))
        return Block("table", rows=_aligned([row for row in found if any(row)]), has_header=has_header)

    def _words(self, tag: Tag) -> list[Word]:
        words: list[Word] = []
        for child in tag.children:
            if isinstance(child, Tag):
                words += self._words(child)
            else:
                words += (own := self._marked.pop(child, []))
                self.taken += len(own)
        return words


def _aligned(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A cell that is empty or spanned may have no tag, so the full rows show where the others belong."""
    width = max(map(len, rows), default=0)
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    rights = [max((word.right for cell in column for word in cell), default=inf) for column in columns]
    for row in rows:
        for place, right in enumerate(rights):
            is_missing = place == len(row) or (row[place] and row[place][0].left > right)
            if len(row) < width and is_missing:
                row.insert(place, [])
    return rows


def _once(header: Cell) -> Cell:
    """A header is drawn again above each column of the page."""
    half = header[: len(header) // 2]
    return half if [word.text for word in half] * 2 == [word.text for word in header] else header


def _is_label(child: Tag | int, item: Tag) -> bool:
    """The bullet or number of an item."""
    return item.name == "LI" and isinstance(child, Tag) and child.name == "Lbl" and len(item.children) > 1


def _is_inline(child: Tag | int) -> bool:
    return isinstance(child, int) or (child.name in _INLINE and all(map(_is_inline, child.children)))


def _descendants(tag: Tag, name: str) -> Iterator[Tag]:
    for child in tag.children:
        if isinstance(child, Tag):
            yield from [child] if child.name == name else _descendants(child, name)


def _paragraphs(words: list[Word]) -> list[Block]:
    """People also type a list as one paragraph, with a line for each name."""
    lines = find_lines(find_phrases(words))
    if len(lines) > 2 and all(
        line.text.count(" ") < _LONGEST_NAME and line.text[0].isupper() for line in lines
    ):
        return [Block("paragraph", line.words) for line in lines]
    return [Block("paragraph", words)]
