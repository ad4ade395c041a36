"""The headings of a page and the titles of its boxes, and which of them a list stands under."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.marked_text import LINK, LIST, lines, plain

_LOOK_BACK = 50
_HEADER = re.compile("head|hgroup|title|intro", re.IGNORECASE)
_NAVBOXES = frozenset({"navbox", "vertical-navbox"})

LONGEST_TITLE = 200

# A wiki's links to view, discuss and edit a box: "v t e", "v · d · e".
_CONTROLS = re.compile(r"^[a-z](?: (?:[·•] )?[a-z]){2}(?: |$)| [a-z](?: (?:[·•] )?[a-z]){2}$")


class Outline:
    def __init__(self, title: str) -> None:
        self.title = title
        self.headings: list[LexborNode] = []
        self.headings_before: dict[int, int] = {}
        """For each block, by `mem_id`: how many headings come before it."""
        self._texts: dict[int, str] = {}
        self._boxes: dict[int, bool] = {}
        self._navigation: dict[int, bool] = {}

    def heading(self, node: LexborNode | None) -> str:
        """The title of the box around the node, else the last heading that reaches it, else the page's."""
        count = None
        around = set()
        while node is not None:
            around.add(key := node.mem_id)
            if (before := self.headings_before.get(key)) is not None:
                count = before if count is None else count
                if before == count and node.tag == "table" and (title := self._text(node, box_title)):
                    return title
            node = node.parent
        boxed, parent = "", None
        for number in range(count or 0)[::-1][:_LOOK_BACK]:
            heading = self.headings[number]
            wrapper = _wrapper(heading, around)
            if wrapper is None or not (text := self._text(heading, _heading_text)):
                continue
            if boxed:
                # A closed box, such as a note, only interrupts the section that it stands in.
                if not self._is_box(wrapper, heading):
                    return text if wrapper.parent and wrapper.parent.mem_id == parent else boxed
            elif self._is_box(wrapper, heading):
                boxed, parent = text, wrapper.parent and wrapper.parent.mem_id
            else:
                return text
        return boxed or self.title

    def _is_box(self, wrapper: LexborNode, heading: LexborNode) -> bool:
        """Whether the wrapper has content of its own under the heading, and is no section's header."""
        if wrapper.mem_id == heading.mem_id or heading.tag == "h1":
            return False
        if wrapper.mem_id not in self._boxes:
            is_header = _HEADER.search(f"{wrapper.tag} {wrapper.attrs.get('class')}")
            unlinked = len("".join("".join(wrapper.text().split(LINK)[::3]).split()))
            self._boxes[wrapper.mem_id] = not is_header and unlinked > len(self._text(heading, _heading_text))
        return self._boxes[wrapper.mem_id]

    def is_navigation(self, node: LexborNode | None) -> bool:
        """Whether the node lies in an element that declares itself a means of navigation."""
        known, climbed = self._navigation, []
        answer = False
        while node is not None and node.is_element_node and not answer:
            if node.mem_id in known:
                answer = known[node.mem_id]
                break
            climbed.append(node.mem_id)
            answer = _is_for_navigation(node)
            node = node.parent
        known.update(dict.fromkeys(climbed, answer))
        return answer

    def _text(self, node: LexborNode, read: Callable[[LexborNode], str]) -> str:
        if node.mem_id not in self._texts:
            self._texts[node.mem_id] = read(node)
        return self._texts[node.mem_id]


def _heading_text(heading: LexborNode) -> str:
    return plain(heading.text())[:LONGEST_TITLE].removesuffix("[edit]")


def _is_for_navigation(node: LexborNode) -> bool:
    attributes = node.attrs
    is_navbox = not _NAVBOXES.isdisjoint(attributes.sget("class").split())
    return is_navbox or node.tag == "nav" or attributes.get("role") == "navigation"


def _wrapper(heading: LexborNode, around: set[int]) -> LexborNode | None:
    """The heading, or the outer of a wrapper or two around it, that lies directly in one of `around`."""
    node = heading
    for _ in range(3):
        parent = node.parent
        if parent is None or parent.mem_id in around:
            return node
        if parent.tag in ("nav", "aside", "li", "td", "a", "article", "section"):
            break
        node = parent
    return heading if heading.tag == "h1" else None


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)


def title_text(marked: str) -> str:
    """A list in a title is its controls, such as "view, talk, edit"."""
    words = [text for text in map(plain, lines(marked)) if len(text) > 1] if LIST in marked else []
    return without_controls(words[-1] if words else plain(marked))


def box_title(table: LexborNode) -> str:
    """The text of a header cell that has the top row to itself, or that opens the only row."""
    top = table.css_first("tr")
    cells = list(top.iter()) if top else []
    if not cells or cells[0].tag != "th":
        return ""
    if len(cells) > 1 and (cells[1].tag == "th" or table.css_first("tr + tr")):
        return ""
    title = title_text(cells[0].text())
    return title if len(title) < LONGEST_TITLE else ""
