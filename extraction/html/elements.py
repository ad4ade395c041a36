"""The elements of many pages, as columns.

Visiting nodes from Python would cost several times the parse. So Lexbor writes the tree out again, which
closes every tag, quotes every value and escapes every stray `<` and `>`, and numpy reads that.
"""

import re
from collections.abc import Collection, Sequence
from html import escape

import numpy as np
import pyarrow as pa
from selectolax.lexbor import LexborNode

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.extraction.arrays import factorize, firsts, substrings

# What the serialiser writes out unescaped.
_RAW = re.compile(
    rb"<(?:!--.*?-->|(script|style|iframe|xmp|noembed|noframes|plaintext)[ >].*?</\1>)", re.DOTALL
)
# Style sheets set such fields apart; a word that is merely cut up does not go on with a capital or figure.
_ADJOINING = re.compile(rb'</span>(?=<span class="[^>]*>[A-Z\d$])(?<=\w</span>)')
_VOID = frozenset(
    [
        "area",
        "base",
        "basefont",
        "bgsound",
        "br",
        "col",
        "embed",
        "frame",
        "hr",
        "img",
        "input",
        "keygen",
        "link",
        "meta",
        "param",
        "source",
        "track",
        "wbr",
    ]
)
_UNSEEN = ("template", "svg", "textarea", "rt", "rp")
_ESCAPES = {b"&amp;": b"&", b"&lt;": b"<", b"&gt;": b">", b"&nbsp;": b" "}
_WORD = 8


def serialise(body: LexborNode, title: str) -> bytes:
    """A page in the form that `Elements` reads."""
    shown = _ADJOINING.sub(b"</span> ", _RAW.sub(b"", (body.html or "").encode(errors="replace")))
    # Every page has a title to be its first line, if only a mark.
    named = escape(title.strip() or "·", quote=False).encode(errors="replace")
    return b"<html><title>%b</title>%b</html>" % (named, shown)


class Elements:
    """One entry per element, in the order of their start tags. A page's root is its own parent."""

    def __init__(self, pages: Sequence[bytes]) -> None:
        markup = np.frombuffer(b"".join([*pages, bytes(_WORD)]), np.uint8)
        self._markup, self._words = markup, _words(markup)
        tag_ends = np.flatnonzero(markup == ord(">"))
        openers = np.flatnonzero(markup == ord("<"))
        if len(openers) != len(tag_ends):  # The name of a tag or attribute may hold a `<`.
            openers = openers[np.searchsorted(openers, np.append(0, tag_ends[:-1]))]
        self._tag_starts, self._tag_ends = openers, tag_ends
        page_starts = np.searchsorted(openers, np.cumsum([0, *map(len, pages)]))

        names, self._names = _tag_names(self._words[openers + 1])
        step = np.array(list(map(_step, self._names)), np.int32)[names]
        is_start = np.array([name[:1].isalpha() for name in self._names])[names]
        self.first_tag = np.flatnonzero(is_start)
        self._name = names[self.first_tag]
        self.page = np.searchsorted(page_starts, self.first_tag, side="right") - 1
        self._nest(step, page_starts)

        self._element_at = np.cumsum(is_start) - 1
        self.open_after = self._element_at.copy()
        """For each tag, the innermost element that is open after it."""
        self.open_after[self.last_tag] = self.parent
        self._read_text()
        self.start, self.end = self.text_after[self.first_tag], self.text_after[self.last_tag]

    def __len__(self) -> int:
        return len(self.parent)

    def named(self, tags: Collection[str]) -> Array:
        wanted = {tag[:_WORD] for tag in tags}
        mask: Array = np.array([name in wanted for name in self._names])[self._name]
        return mask

    def tags(self) -> tuple[list[str], Array]:
        """Tag names, cut to eight letters, and each element's position among them."""
        return self._names, self._name

    def nearest(self, marked: Array) -> Array:
        """Each element's innermost marked ancestor, counting itself; else the root."""
        up: Array = np.where(marked, np.arange(len(self)), self.parent)
        while not np.array_equal(further := up[up], up):
            up = further
        return up

    def sums_from_root(self, values: Array) -> Array:
        """For each element, the sum of `values` over itself and its ancestors."""
        changes = np.zeros(len(self.open_after) + 1, values.dtype)
        changes[self.first_tag] = values
        np.subtract.at(changes, self.last_tag + 1, values)
        sums: Array = np.cumsum(changes, dtype=values.dtype)[self.first_tag]
        return sums

    def attributes(self, *names: str) -> list[tuple[Array, Array]]:
        """For each name, where every element's value starts and ends in the markup. Both 0 if it has none."""
        quotes = np.flatnonzero(self._markup == ord('"'))
        before = self._words[quotes[:-1] - _WORD]
        found = []
        for name in names:
            lead = f" {name}=".encode()
            opening = np.flatnonzero(before >> 8 * (_WORD - len(lead)) == int.from_bytes(lead, "little"))
            tag = np.searchsorted(self._tag_ends, quotes[opening])
            inside = self._tag_starts[tag] < quotes[opening]
            opening, owner = opening[inside], self._element_at[tag[inside]]
            starts, ends = np.zeros((2, len(self)), np.int64)
            starts[owner], ends[owner] = quotes[opening] + 1, quotes[opening + 1]
            found.append((starts, ends))
        return found

    def values(self, starts: Array, ends: Array) -> pa.Array:
        return substrings(self._markup, starts, ends)

    def _nest(self, step: Array, page_starts: Array) -> None:
        """Sorted by depth, a start tag is followed by its end tag, and its parent is a search away."""
        depth = np.cumsum(step, dtype=np.int64) + (step <= 0)
        tag_count = len(step)
        paired = np.flatnonzero(step)
        keys = np.sort(depth[paired] << 32 | paired)
        own = depth[self.first_tag] << 32 | self.first_tag
        following = keys.take(np.searchsorted(keys, own) + 1, mode="clip") & 0xFFFFFFFF
        above = keys.take(np.searchsorted(keys, own - (1 << 32)) - 1, mode="clip") & 0xFFFFFFFF
        root, page_end = page_starts[self.page], page_starts[self.page + 1] - 1
        is_root = self.first_tag == root
        # Markup that no browser would build may leave a tag unpaired; it must not reach into the next page.
        closed = (following > self.first_tag) & (following < page_end) & ~is_root
        self.last_tag = np.where(
            step[self.first_tag] == 0, self.first_tag, np.where(closed, following, page_end)
        )
        element = np.zeros(tag_count, np.int64)
        element[self.first_tag] = np.arange(len(self.first_tag))
        inside = (above >= root) & (above < self.first_tag) & (step[above] > 0)
        self.parent: Array = element[np.where(inside, above, root)]

    def _read_text(self) -> None:
        """`text` is all that a reader sees, with single spaces; `text_after` each tag's place in it."""
        starts = self._tag_ends + 1
        lengths = np.append(self._tag_starts[1:] - starts[:-1], 0)
        if (unseen := self.named(_UNSEEN)).any():
            lengths[unseen[self.nearest(unseen)][self.open_after]] = 0
        filled = np.flatnonzero(lengths)
        padded = np.append(self._markup[spans(starts[filled], lengths[filled])], np.zeros(_WORD, np.uint8))
        text, dropped = padded[:-_WORD], np.zeros(len(padded) - _WORD, bool)
        marks = np.flatnonzero(text == ord("&"))
        words = _words(padded)[marks]
        for escaped, plain in _ESCAPES.items():
            found = marks[words & (1 << 8 * len(escaped)) - 1 == int.from_bytes(escaped, "little")]
            text[found] = ord(plain)
            dropped[spans(found + 1, np.full(len(found), len(escaped) - 1))] = True
        np.maximum(text, ord(" "), out=text)
        blank = text == ord(" ")
        dropped[1:] |= blank[1:] & blank[:-1]
        offsets = np.cumsum(lengths) - lengths
        self.text_after = offsets - np.searchsorted(np.flatnonzero(dropped), offsets)
        self.text = np.append(text[~dropped], np.full(_WORD, ord(" "), np.uint8))


def _words(data: Array) -> Array:
    """The eight bytes that start at each position, as one number."""
    return np.ndarray(len(data) - _WORD + 1, "<u8", data, strides=(1,))


def _tag_names(words: Array) -> tuple[Array, list[str]]:
    """From the bytes that open each tag: its number, and the names."""
    word = factorize(words)
    letters = words[firsts(word)].view(np.uint8).reshape(-1, _WORD)
    letters *= np.cumsum((letters == ord(" ")) | (letters == ord(">")), axis=1) == 0
    name = factorize(letters.view("<u8").ravel())
    return name[word], [row.tobytes().rstrip(b"\0").decode(errors="replace") for row in letters[firsts(name)]]


def _step(name: str) -> int:
    """How a tag changes the depth."""
    if name.lstrip("/") in _VOID or not name.lstrip("/")[:1].isalpha():
        return 0
    return -1 if name.startswith("/") else 1
