"""The headings of a page and the titles of its boxes, and which of them a list stands under."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.marked_text import LIST, lines, plain

_LOOK_BACK = 50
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
        for number in range(count or 0)[::-1][:_LOOK_BACK]:
            heading = self.headings[number]
            if _reaches(heading, around) and (text := self._text(heading, _heading_text)):
                return text
        return self.title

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


def _reaches(heading: LexborNode, around: set[int]) -> bool:
    """A heading may sit in a wrapper or two of its own, such as a section's header."""
    if heading.tag == "h1":
        return True
    node = heading.parent
    for _ in range(3):
        if node is None or node.mem_id in around:
            return True
        if node.tag in ("nav", "aside", "li", "td", "a", "article", "section"):
            return False
        node = node.parent
    return False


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
