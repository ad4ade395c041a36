"""Go down the page and hand each group of like elements to the finder that can read it."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.filters import is_code
from suchlike.extraction.html.groups import NodeGroup, child_groups
from suchlike.extraction.html.inline_lists import MARKS_OF_THREE_LINKS, SHORTEST_RUN, line_list, run_lists
from suchlike.extraction.html.list_tags import read_lists, read_selects
from suchlike.extraction.html.marked_text import (
    BREAK,
    LINK,
    LIST,
    TABLE,
    before_table,
    lines,
    linked,
    plain_all,
    unlinked,
)
from suchlike.extraction.html.names import LETTER
from suchlike.extraction.html.parsing import check_nested_text
from suchlike.extraction.html.raw_list import RawList
from suchlike.extraction.html.records.finder import RecordFinder
from suchlike.extraction.html.tables.finder import TableFinder
from suchlike.extraction.html.tree import HEADINGS

_CONTAINERS = frozenset({"dl", "tbody", "thead", "tfoot", "tr"})

_TEXT_TAGS = HEADINGS | {"dt", "dd", "p"}
_LONGEST_FIELD = 2000
_MOST_LINES = 4
_SENTENCE = 30
_DEEP_GROUP = 50


class Walk:
    """Reads a tree that `tree.mark` has marked. It keeps its own stack, as pages nest thousands deep."""

    def __init__(self, body: LexborNode) -> None:
        self.page_size = len(body.text(skip_empty=True))
        self._unchecked: LexborNode | None = body
        self._tables = TableFinder(self.page_size)
        self._repeats = RecordFinder()

    def raw_lists(self, start: NodeGroup) -> list[RawList]:
        found: list[RawList] = []
        pending = [(start, 0)]
        while pending:
            below: list[tuple[NodeGroup, int]] = []
            group, depth = pending.pop()
            if depth == _DEEP_GROUP and self._unchecked:
                check_nested_text(self._unchecked)
                self._unchecked = None
            for each in self._read(group):
                if isinstance(each, NodeGroup):
                    below.append((each, depth + 1))
                else:
                    found.append(each)
            pending += reversed(below)
        return [*found, *self._tables.continued(), *self._repeats.lists()]

    def _read(self, group: NodeGroup) -> Iterable[RawList | NodeGroup]:
        if group.tag in ("ul", "ol"):
            return read_lists(group, self.page_size)
        if group.tag == "table":
            return self._tables.read(group)
        if group.tag == "select":
            return read_selects(group)
        if group.tag in _CONTAINERS:
            return child_groups(group, self.page_size)
        if group.tag == "pre":
            shown = (plain_all(lines(node.text())) for node in group.nodes)
            listings = [member for member, own in enumerate(shown) if not is_code(own)]
            return read_texts(group.only(listings), self.page_size, self._repeats) if listings else ()
        if group.tag == "img":
            # Several pictures in each of several records are galleries, unless each leads somewhere.
            if len(group.levels) == 1 or 2 * len(set(group.hrefs)) > len(group.hrefs):
                descriptions = [node.attrs.get("alt") or "" for node in group.nodes]
                self._repeats.add(group, list(map(linked, descriptions, group.hrefs)))
            return ()
        return read_texts(group, self.page_size, self._repeats)


def read_texts(group: NodeGroup, page_size: int, repeats: RecordFinder) -> Iterator[RawList | NodeGroup]:
    nodes = group.nodes
    # An element's own text holds the marks of the links and blocks directly in it, but not their words.
    own = [node.text(deep=False) for node in nodes]
    everything = "".join(own)
    is_field = group.tag in _TEXT_TAGS or (group.is_title and group.tag in ("a", "span"))
    is_field = is_field or bool(unlinked(everything).strip())
    if not is_field and everything.count(LINK) < MARKS_OF_THREE_LINKS:
        yield from child_groups(group, page_size)
        return
    whole = [node.text_lexbor() for node in nodes]
    marked = list(map(str.strip, whole))
    if is_field and (len(nodes) > 1 or group.is_title):
        # The cells of a nested table would run together.
        has_table = TABLE in "".join(whole)
        _add_fields(group, [before_table(text).strip() for text in whole] if has_table else marked, repeats)
    inner, sentences = [], set()
    for member, (node, text, own_text) in enumerate(zip(nodes, marked, own, strict=True)):
        if len(text) >= SHORTEST_RUN and not group.hrefs[member] and _is_innermost(text, own_text):
            yield from run_lists(node, text, group.place)
            # A few lines in each of many elements are the fields of records.
            if BREAK in text and (len(nodes) < 4 or text.count(BREAK) > _MOST_LINES + 1):
                yield from line_list(node, text, group.place, 2 if group.tag == "td" else 3)
        if BREAK not in text and len(unlinked(own_text).strip()) > _SENTENCE:
            # Of the links and bold words in a sentence, only one that opens it can name a record.
            if not _opens_with_words(node):
                sentences.add(node.mem_id)
                inner.append(member)
        elif LINK in text or own_text.strip() != text:
            inner.append(member)
    for below in child_groups(group.only(inner), page_size, sentences) if inner else ():
        below.is_part |= is_field and group.is_title and below.tag != "a"
        yield below


def _add_fields(group: NodeGroup, marked: list[str], repeats: RecordFinder) -> None:
    pairs = zip(marked, group.hrefs, strict=True)
    texts = [linked(text, href) if len(text) < _LONGEST_FIELD else "" for text, href in pairs]
    broken = sum(BREAK in text for text in texts)
    if group.tag in HEADINGS or 2 * broken <= len(texts):
        # A title or a link may wrap, but other lines are names or fields of their own.
        is_wrapped = not broken or group.is_title or group.tag == "a"
        repeats.add(group, texts if is_wrapped else ["".join(lines(text)[:1]) for text in texts])
        return
    for number, line in enumerate(zip_longest(*(lines(text)[:_MOST_LINES] for text in texts), fillvalue="")):
        repeats.add(group, list(line), number)


def _is_innermost(text: str, own_text: str) -> bool:
    """No block inside it has lines of its own."""
    return text.count(BREAK) <= own_text.count(BREAK) and LIST not in text and TABLE not in text


def _opens_with_words(node: LexborNode) -> bool:
    first = node.first_child
    return first is not None and first.is_text_node and bool(LETTER.search(first.text()))
