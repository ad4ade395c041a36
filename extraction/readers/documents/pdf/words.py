"""The words of a PDF page, each with its place and its style."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
# PDFium gives this for a hyphen that ends a line.
_LINE_END_HYPHEN = "\x02"
_SPELLED_OUT = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", _LINE_END_HYPHEN: "-"}
)
# The flags of a font are often unset, so its name counts too. CM and SF are TeX's families.
_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|-mediital|(cm|sf)(ss)?bx|cmb\d", re.IGNORECASE)
_ITALIC = re.compile(r"ital|oblique|(cm|sf)(ti|sl)\d", re.IGNORECASE)
_FIXED = re.compile(r"mono(?!type)|courier|consol|menlo|nimbusmon|(cm|sf)(sl|i)?tt|txtt", re.IGNORECASE)
_ITALIC_FLAG = 1 << 6
_NAME_BYTES = 256
_SLANT = 0.05
_LAST_CHARACTER = 0x10FFFF
_MOST_GAPS = 0.85
# In ems.
_SPACE = 0.17
NO_MARK = -1

_Edges = tuple[float, float]


class Style(NamedTuple):
    size: float
    tag: str
    """`code`, `b`, `i` or nothing."""
    turns: int | None
    """Quarter turns from the horizontal; None for a slanting line, such as a watermark."""
    mark: int
    """The number by which the page's tags refer to it, or `NO_MARK`."""


@dataclass(slots=True)
class Word:
    """A word that changes style comes in pieces. Places are in points, with its own line horizontal."""

    text: str
    left: float
    right: float
    y: float
    """Of the baseline, growing downwards."""
    style: Style
    follows_space: bool
    order: int
    """Its place in the order of drawing."""
    is_placed: bool = False
    """It follows a bare gap, on a page that draws its spaces. A tab or the edge of a cell made that gap."""


def read_words(text_page: Any) -> Iterator[Word]:
    count = pdfium.FPDFText_CountChars(text_page)
    text = "".join(chr(min(pdfium.FPDFText_GetUnicode(text_page, i), _LAST_CHARACTER)) for i in range(count))
    page = _TextPage(text_page)
    spaces = [space.start() for space in re.finditer(" ", text)]
    gaps = {space for space in spaces if pdfium.FPDFText_IsGenerated(text_page, space)}
    placed = {gap + 1 for gap in gaps} if len(gaps) < _MOST_GAPS * len(spaces) else set()
    for found in _WORD.finditer(text):
        follows_space = True
        for style, characters in page.pieces(*found.span()):
            if style.turns is None:
                continue
            edges = page.edges(characters, style.turns)
            cuts = [0, *_spaces(edges, style.size), len(edges)]
            for start, end in pairwise(cuts):
                first, own = characters[start], edges[start:end]
                letters = _spelled_out(text[first : first + len(own)])
                left, right, y = min(own)[0], max(own)[1], page.baseline(first, style.turns)
                if math.isfinite(left + right + y):
                    yield Word(
                        letters, left, right, y, style, follows_space or start > 0, first, first in placed
                    )
            follows_space = False


def _spaces(edges: list[_Edges], size: float) -> list[int]:
    """Ghostscript draws some spaces as gaps that PDFium overlooks. A word that is all gaps is spaced out."""
    gaps = [n for n, (one, other) in enumerate(pairwise(edges), 1) if other[0] - one[1] > _SPACE * size]
    return gaps if 2 * len(gaps) < len(edges) else []


def _spelled_out(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # A character beyond the basic plane may come as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(r"[\x00-\x1f]", "\ufffd", text.translate(_SPELLED_OUT))


class _TextPage:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._styles: dict[bytes, Style] = {}
        self._box, self._x, self._y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()

    def pieces(self, start: int, end: int) -> list[tuple[Style, Sequence[int]]]:
        """The characters of a word, parted where its style changes."""
        style = self._style(start)
        if end - start == 1 or self._style(end - 1) == style:
            return [(style, range(start, end))]
        return [(style, list(run)) for style, run in groupby(range(start, end), self._style)]

    def edges(self, characters: Sequence[int], turns: int) -> list[_Edges]:
        box, found = self._box, []
        for character in characters:
            pdfium.FPDFText_GetLooseCharBox(self._handle, character, box)
            found.append((box.bottom, box.top) if turns % 2 else (box.left, box.right))
        return found if turns < 2 else [(-high, -low) for low, high in found]

    def baseline(self, character: int, turns: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._handle, character, self._x, self._y)
        y = self._x.value if turns % 2 else -self._y.value
        return y if turns < 2 else -y

    def _style(self, character: int) -> Style:
        drawn = pdfium.FPDFText_GetTextObject(self._handle, character)
        if (address := bytes(drawn)) not in self._styles:
            matrix = pdfium.FS_MATRIX()
            pdfium.FPDFText_GetMatrix(self._handle, character, matrix)
            scale = math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
            size = abs(pdfium.FPDFText_GetFontSize(self._handle, character)) * scale
            angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            is_straight = math.isfinite(angle + size) and abs(angle - round(angle)) < _SLANT
            self._styles[address] = Style(
                max(round(size, 1), 1),
                self._tag(character),
                round(angle) % 4 if is_straight else None,
                pdfium.FPDFPageObj_GetMarkedContentID(drawn) if drawn else NO_MARK,
            )
        return self._styles[address]

    def _tag(self, character: int) -> str:
        buffer, flags = ctypes.create_string_buffer(_NAME_BYTES), ctypes.c_int()
        pdfium.FPDFText_GetFontInfo(self._handle, character, buffer, _NAME_BYTES, flags)
        return _font_tag(buffer.value.decode("latin-1"), flags.value)


@lru_cache(1024)
def _font_tag(name: str, flags: int) -> str:
    if _FIXED.search(name):
        return "code"
    if _BOLD.search(name):
        return "b"
    return "i" if flags & _ITALIC_FLAG or _ITALIC.search(name) else ""
