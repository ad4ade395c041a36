"""The elements of many pages, as columns.

Visiting nodes from Python would cost several times the parse. So Lexbor writes the tree out again, which
closes every tag, quotes every value and escapes every stray `<` and `>`, and numpy reads that.
"""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from html import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from selectolax.lexbor import LexborNode

from suchlike.expansion.graphs.adjacency import Array, spans, stable_order
from suchlike.extraction.arrays import (
    encode,
    factorize,
    firsts,
    holding,
    latest,
    narrowed,
    replaced,
    substrings,
    words_of,
)
from suchlike.extraction.html.columns import Marks
from suchlike.extraction.html.safe_columns import safe_links
from suchlike.extraction.records import Markup
from suchlike.extraction.text import INVISIBLE


def tag_list(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# What the serialiser writes out unescaped.
_RAW = re.compile(
    rb"<(?:!--.*?-->|(script|style|iframe|xmp|noembed|noframes|plaintext)[ >].*?</\1>)", re.DOTALL
)
_VOID = tag_list(
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr"
)
BLOCKS = tag_list(
    "br hr p div li dt dd pre section article header blockquote figcaption center address button h1 h2 h3"
    " h4 h5 h6 ul ol dl select table body"
)
"""Their tags end a line, so the text has a blank before each."""
_UNSEEN = ("template", "svg", "textarea", "rt", "rp")
_SPACES = "\x85\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# What stands in the markup, and the byte that a reader sees of it, or zero.
_SHOWN = {b"&amp;": ord("&"), b"&lt;": ord("<"), b"&gt;": ord(">"), b"&nbsp;": ord(" ")}
_SHOWN |= {space.encode(): ord(" ") for space in _SPACES} | {mark.encode(): 0 for mark in INVISIBLE}
# The first three bytes tell them apart, or the first two of those that have no more.
_WRITTEN = sorted(_SHOWN, key=lambda written: written[:3][::-1].rjust(3, b"\0"))
_OPENINGS = np.array([int.from_bytes(written[:3], "little") for written in _WRITTEN], np.uint64)
_LENGTHS, _BYTES = np.array([(len(written), _SHOWN[written]) for written in _WRITTEN]).T
_ENDS_WORD, _OPENS_FIELD = (
    np.array([bool(re.match(pattern, bytes([byte]))) for byte in range(256)])
    for pattern in (rb"[\w\x80-\xff]", rb"[A-Z\d$\xd0]")
)
_WORD = 8


def serialise(body: LexborNode, title: str) -> bytes:
    """A page in the form that `Elements` reads."""
    shown = _RAW.sub(b"", (body.html or "").encode(errors="replace"))
    # Every page has a title to be its first line, if only a mark.
    named = escape(title.strip() or "·", quote=False).encode(errors="replace")
    return b"<html><title>%b</title>%b</html>" % (named, shown)


class Elements:
    """One entry per element, in the order of their start tags. A page's root is its own parent."""

    def __init__(self, pages: Sequence[bytes], bases: Sequence[str | None] = ()) -> None:
        """`bases` are the addresses that the pages' links are relative to."""
        self.bases = bases or [None] * len(pages)
        markup = np.frombuffer(b"".join([*pages, bytes(_WORD)]), np.uint8)
        self._markup, self._words = markup, words_of(markup)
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
        self._name = names[self.first_tag].astype(np.intp)
        self._narrow_name = narrowed(self._name)
        self.page = np.arange(len(pages)).repeat(np.diff(self.first_tag.searchsorted(page_starts)))
        self._nest(step, page_starts)

        self._element_at = np.cumsum(is_start) - 1
        self.open_after = self._element_at.copy()
        """For each tag, the innermost element that is open after it."""
        self.open_after[self.last_tag] = self.parent
        self.after: Array = self._element_at[self.last_tag] + 1
        """The first element that follows each, and does not lie in it."""
        self._attributes: dict[str, tuple[Array, Array]] = {}
        self._values: dict[str, tuple[Array, list[str]]] = {}
        self._read_text()
        self.start, self.end = self.text_after[self.first_tag], self.text_after[self.last_tag]

    @classmethod
    def of(cls, pages: Collection[Markup]) -> "Elements":
        return cls([page.html for page in pages], [page.base for page in pages])

    def __len__(self) -> int:
        return len(self.parent)

    def named(self, tags: Collection[str]) -> Array:
        wanted = {tag[:_WORD] for tag in tags}
        mask = np.zeros(len(self._name), bool)
        for number, name in enumerate(self._names):
            if name in wanted:
                mask |= self._narrow_name == number
        return mask

    def tags(self) -> tuple[list[str], Array]:
        """Tag names, cut to eight letters, and each element's position among them."""
        return self._names, self._name

    def nearest(self, marked: Array) -> Array:
        """Each element's innermost marked ancestor, counting itself; else the root."""
        up: Array = np.where(marked, np.arange(len(self)), self.parent)
        while not np.array_equal(further := up.take(up), up):
            up = further
        return up

    def sums_from_root(self, values: Array) -> Array:
        """For each element, the sum of `values` over itself and its ancestors."""
        changes = np.zeros(len(self.open_after) + 1, values.dtype)
        changes[self.first_tag] = values
        np.subtract.at(changes, self.last_tag + 1, values)
        sums: Array = np.cumsum(changes, dtype=values.dtype)[self.first_tag]
        return sums

    def attribute(self, name: str) -> tuple[Array, Array]:
        """Where every element's value starts and ends in the markup. Both 0 if it has none."""
        if name not in self._attributes:
            quotes, before = self._quotes
            lead = f" {name}=".encode()[-_WORD:]
            opening = np.flatnonzero(before >> 8 * (_WORD - len(lead)) == int.from_bytes(lead, "little"))
            tag = np.searchsorted(self._tag_ends, quotes[opening])
            inside = self._tag_starts[tag] < quotes[opening]
            opening, owner = opening[inside], self._element_at[tag[inside]]
            starts, ends = np.zeros((2, len(self)), np.int64)
            starts[owner], ends[owner] = quotes[opening] + 1, quotes[opening + 1]
            self._attributes[name] = starts, ends
        return self._attributes[name]

    def distinct_values(self, name: str) -> tuple[Array, list[str]]:
        """Each element's position among an attribute's values, of which the first is the empty one."""
        if name not in self._values:
            starts, ends = self.attribute(name)
            given, ids, values = np.flatnonzero(ends > starts), np.zeros(len(self), np.int32), [""]
            if len(given):
                ids[given], distinct = encode(self.values(starts[given], ends[given]))
                values = distinct.to_pylist()
            self._values[name] = ids, values
        return self._values[name]

    @cached_property
    def _quotes(self) -> tuple[Array, Array]:
        """Where each quotation mark stands, and the bytes before it."""
        quotes = np.flatnonzero(self._markup == ord('"'))
        return quotes, self._words[quotes[:-1] - _WORD]

    def values(self, starts: Array, ends: Array) -> pa.Array:
        return substrings(self._markup, starts, ends)

    def addresses(self, links: Array) -> pa.Array:
        """Where these elements lead, as `safe_links` gives it; empty for one that is no link."""
        number, addresses = self._addresses
        return addresses.take(number.take(links))

    @cached_property
    def _addresses(self) -> tuple[Array, pa.Array]:
        starts, ends = self.attribute("href")
        # The first root stands for all that have no address.
        links, number = np.append(0, np.flatnonzero(ends > starts)), np.zeros(len(self), np.intp)
        number[links] = np.arange(len(links))
        hrefs = self.values(starts[links], ends[links])
        if len(escaped := holding(hrefs, lambda data: data == ord("&"))):
            hrefs = replaced(hrefs, escaped, pc.replace_substring(hrefs.take(escaped), "&amp;", "&"))
        return number, safe_links(hrefs, self.page[links], self.bases)

    def _nest(self, step: Array, page_starts: Array) -> None:
        """Sorted by depth, a start tag is followed by its end tag, and siblings follow the first child."""
        depth = np.cumsum(step, dtype=np.int32) + (step <= 0)
        self.depth: Array = (depth - depth[page_starts[:-1]].repeat(np.diff(page_starts)))[self.first_tag]
        tag_count = len(step)
        order = stable_order(depth)
        place = np.empty_like(order)
        place[order] = np.arange(tag_count)
        own = place[self.first_tag]
        following = order.take(own + 1, mode="clip")
        above = order[latest(((np.roll(step, 1) > 0) & (step >= 0))[order])[own]] - 1
        root, page_end = page_starts[self.page], page_starts[self.page + 1] - 1
        is_root = self.first_tag == root
        # Markup that no browser would build may leave a tag unpaired; it must not reach into the next page.
        closed = (following > self.first_tag) & (following < page_end) & ~is_root
        closed &= depth[following] == depth[self.first_tag]
        self.last_tag = np.where(
            step[self.first_tag] == 0, self.first_tag, np.where(closed, following, page_end)
        )
        element = np.zeros(tag_count, np.int64)
        element[self.first_tag] = np.arange(len(self.first_tag))
        inside = (above >= root) & (above < self.first_tag) & (depth[above] + 1 == depth[self.first_tag])
        self.parent: Array = element[np.where(inside, above, root)]

    def _adjoining(self, lengths: Array) -> Array:
        """The start tags of spans that touch the one before, and that style sheets set apart as fields."""
        _, has_class = self.attribute("class")
        is_span = self.named(["span"])
        is_field, closes_span = is_span & (has_class > 0), np.zeros(len(lengths), bool)
        closes_span[self.last_tag[is_span]] = True
        starts = self.first_tag[is_field]
        tags: Array = starts[closes_span[starts - 1] & (lengths[starts - 1] == 0)]
        if not len(tags):
            return tags
        # A word that is merely cut up does not go on with a capital or figure.
        filled = np.flatnonzero(lengths)
        following = filled.searchsorted(tags)
        before = self._markup[self._tag_starts[filled[following - 1] + 1] - 1]
        after = self._markup[self._tag_ends[filled.take(following, mode="clip")] + 1]
        adjoining: Array = tags[_ENDS_WORD[before] & _OPENS_FIELD[after]]
        return adjoining

    def _read_text(self) -> None:
        """`text` is all that a reader sees, with single spaces; `text_after` each tag's place in it."""
        starts = self._tag_ends + 1
        lengths = np.append(self._tag_starts[1:] - starts[:-1], 0)
        if (unseen := self.named(_UNSEEN)).any():
            lengths[unseen[self.nearest(unseen)][self.open_after]] = 0
        # A blank takes the place of the `<` of each block's tags.
        blocks = np.flatnonzero(self.named(BLOCKS))
        before_edge = np.zeros(len(lengths), bool)
        before_edge[self.first_tag[blocks] - 1] = before_edge[self.last_tag[blocks] - 1] = True
        before_edge[self._adjoining(lengths) - 1] = True
        lengths += before_edge
        filled, ends = np.flatnonzero(lengths), np.cumsum(lengths)
        text = np.append(self._markup.take(spans(starts[filled], lengths[filled])), np.zeros(_WORD, np.uint8))
        text[ends[before_edge] - 1] = ord(" ")
        newlines = np.zeros(0, np.int64)
        if (is_pre := self.named(["pre"])).any():
            newlines = np.flatnonzero(text == ord("\n"))
            newlines = newlines[
                is_pre[self.nearest(is_pre)[self.open_after[ends.searchsorted(newlines, "right")]]]
            ]
        np.maximum(text, ord(" "), out=text)
        dropped = _to_shown(text)
        self.text = np.append(np.delete(text, dropped), np.full(_WORD, ord(" "), np.uint8))
        offsets = ends - lengths
        self.text_after = offsets - Marks(dropped, len(text)).before(offsets)
        self.kept_newlines: Array = newlines - np.searchsorted(dropped, newlines, "right")
        """The blanks that stand for a new line in preformatted text."""


def _to_shown(text: Array) -> Array:
    """Writes the shown byte over the first of each escape or odd space. Returns the places to leave out."""
    marks = np.flatnonzero((text == ord("&")) | (text >= 0xC2))
    openings = words_of(text)[marks] & np.where(text[marks] & 0xE0 == 0xC0, 0xFFFF, 0xFFFFFF).astype(
        np.uint64
    )
    known = np.minimum(_OPENINGS.searchsorted(openings), len(_OPENINGS) - 1)
    is_known = _OPENINGS[known] == openings
    marks, known = marks[is_known], known[is_known]
    text[spans(marks, _LENGTHS[known])] = np.repeat(
        np.where(_BYTES[known] == ord(" "), ord(" "), 0), _LENGTHS[known]
    )
    text[marks] = _BYTES[known]
    is_dropped, is_blank = text == 0, text == ord(" ")
    is_dropped[1:] |= is_blank[1:] & is_blank[:-1]
    return np.flatnonzero(is_dropped)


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
