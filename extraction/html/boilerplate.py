"""Recognise the parts of a page that are not its content."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode


class Zone:
    """Each scales the weight of the lists in it. Plain numbers, as an enum is slow to look up and to hash."""

    CONTENT = 1.0
    EXTRAS = 0.75
    """Related articles, comments and the like."""
    CHOICES = 0.6
    """A drop-down or filter that is built of ordinary elements."""
    MENU = 0.15
    """Navigation, header, footer, sidebar, tag cloud or dialog."""


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})s?(?![a-z])")


_MENU_TAGS = frozenset({"nav", "footer", "header", "aside", "dialog"})
_ZONE_WORDS = {
    Zone.MENU: _words(
        "(?:main|top|sub|site|global|mega|side|g)?(?:nav|navi|navbar|navigation|menu)|footer|foot|header|sidebar"
        "|breadcrumb|tag ?-?cloud|toc|pagination|pager|contentinfo|cookie|consent|social|share|skip|dialog"
    ),
    Zone.CHOICES: _words("select|dropdown|listbox|facet|filter|modal|popup"),
    Zone.EXTRAS: _words("related|recommended|recommendation|recirc|popular|trending|comment|faq"),
}
_CONTENTS = _words("toc")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A table with headers is written by an editor, as a navbox of entities is, whatever role it declares.
_EDITED = "table th, .navbox"
_CONTENT = f"main, [role=main], h1 ~ p, {_EDITED}"
_SMALL = 1000


def zone_of(node: LexborNode, page_size: int) -> float:
    tag, attributes = node.tag, node.attrs
    if tag in ("nav", "footer"):
        return Zone.CONTENT if node.css_first(_EDITED) else Zone.MENU
    names = attributes.get("class"), attributes.get("id"), attributes.get("role")
    zone = Zone.MENU if tag in _MENU_TAGS else _named_zone(names)
    if zone == Zone.CONTENT or node.css_first(_CONTENT):
        return Zone.CONTENT
    # A wrapper of the whole page may be classed `with-sidebar`.
    is_small = zone == Zone.CHOICES and not node.css_first("img, h2, h3")
    # And a table of contents may be all that a page is for, however short.
    least_content = page_size / 2 if _CONTENTS.search(str(names)) else max(page_size / 2, _SMALL)
    return zone if is_small or len(node.text(skip_empty=True)) < least_content else Zone.CONTENT


@lru_cache(maxsize=4096)
def _named_zone(attributes: tuple[str | None, ...]) -> float:
    words = _WORD_START.sub(" ", " ".join(filter(None, attributes))).lower()
    return next((zone for zone, pattern in _ZONE_WORDS.items() if pattern.search(words)), Zone.CONTENT)
