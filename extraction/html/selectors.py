"""The one list that a user's own CSS selectors pick."""

from operator import attrgetter

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from suchlike.extraction.html.groups import NodeGroup
from suchlike.extraction.html.headings import Outline
from suchlike.extraction.html.marked_text import linked, plain_all
from suchlike.extraction.html.metadata import LinkResolver
from suchlike.extraction.html.names import read_names, whole_names
from suchlike.extraction.html.raw_list import Placement, RawList, RawNames
from suchlike.extraction.html.walk import Walk
from suchlike.extraction.inputs import ReadError, ReadOptions
from suchlike.extraction.records import ExtractedList

_SURE = 0.8


def check_selectors(options: ReadOptions) -> None:
    """Raise `ReadError` if the selectors cannot be used."""
    if options.name_selector is not None and options.item_selector is None:
        raise ReadError("A name selector picks the name inside each item; give an item selector too.")
    for role, selector in (("item", options.item_selector), ("name", options.name_selector)):
        if selector is not None:
            try:
                LexborHTMLParser("").css(selector)
            except (SelectolaxError, UnicodeError):
                raise ReadError(
                    f"The {role} selector {selector!r} is not valid CSS; write one such as 'li.product'."
                ) from None


class Selection:
    """Made before the tree is changed, so that selectors match the page as its author sees it."""

    def __init__(self, tree: LexborHTMLParser, item_selector: str, name_selector: str | None) -> None:
        self._template = f"{Placement().below(item_selector).below(name_selector or '').path:016x}"
        self._items = list({node.mem_id: node for node in tree.css(item_selector)}.values())
        self._names = [item.css_first(name_selector) for item in self._items] if name_selector else None

    def lists(self, walk: Walk, outline: Outline, links: LinkResolver) -> list[ExtractedList]:
        if not self._items:
            return []
        group = NodeGroup.of_records(self._items, "item", Placement())
        found = [
            each
            for each in walk.raw_lists(group)
            if each.fields and len(each.fields.rows) == len(self._items)
        ]
        texts, hrefs = self._read_names(found)
        rows = {name: row for row, name in reversed(list(enumerate(texts))) if name}
        places = sorted(rows.values())
        if not places:
            return []
        items = [texts[row] for row in places]
        targets = [links[hrefs[row] or _href_near(self._items[row])] for row in places]
        chosen = ExtractedList(
            items, targets, "selected", 1.0, outline.heading(self._items[0]), "", self._template
        )
        if found:
            chosen.fields, chosen.rows = found[0].fields, places
            chosen.column = next((each.column for each in found if items[0] in each.names.texts[:1]), "")
        return [chosen]

    def _read_names(self, found: list[RawList]) -> RawNames:
        if self._names is not None:
            marked = [linked(node.text(), _href_around(node)) if node else "" for node in self._names]
            return whole_names(marked, plain_all(marked))
        complete = [
            each for each in found if len(each.rows) == len(self._items) < 2 * len(set(each.names.texts))
        ]
        best = max(complete, key=attrgetter("trust"), default=None)
        if best and best.trust > _SURE:
            return best.names
        return read_names([linked(item.text(), _href_around(item)) for item in self._items])


def _href_around(node: LexborNode | None) -> str:
    while node is not None and node.tag != "a":
        node = node.parent
    return (node and node.attrs.get("href")) or ""


def _href_near(item: LexborNode) -> str:
    return _href_around(item.css_first("a[href]"))
