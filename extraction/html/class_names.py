"""What the names in a `class`, `id` or `role` attribute say.

Attributes differ, but they are made of few names, so each name is read once.
"""

import re
from functools import lru_cache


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
_NAVBOXES = frozenset({"navbox", "vertical-navbox"})
_STATE = re.compile(
    r"^(?:is|has)[-_]|odd|even(?!t)|altern|(?:^|[-_])(?:first|last|active|selected|current|alt|clearfix)(?:$|[-_])"
)
_DIGITS = re.compile(r"\d+")
_REMEMBERED = 1 << 14


@lru_cache(_REMEMBERED)
def named_zone(attribute: str) -> float:
    # `tag cloud` is the one name of two words.
    names = [attribute] if "cloud" in attribute.lower() else attribute.split()
    return min(map(_zone_of, names), default=Zone.CONTENT)


@lru_cache(_REMEMBERED)
def stable_classes(attribute: str) -> tuple[str, ...]:
    """The classes without ids and states: `post-41 odd is-sale` is `post-`."""
    return tuple(dict.fromkeys(filter(None, map(_stable_name, attribute.split()))))


def names_navbox(attribute: str) -> bool:
    return not _NAVBOXES.isdisjoint(attribute.split())


def names_contents(attribute: str) -> bool:
    return bool(_CONTENTS.search(attribute))


@lru_cache(_REMEMBERED)
def _zone_of(name: str) -> float:
    words = _WORD_START.sub(" ", name).lower()
    return next((zone for zone, pattern in _ZONE_WORDS.items() if pattern.search(words)), Zone.CONTENT)


@lru_cache(_REMEMBERED)
def _stable_name(name: str) -> str:
    name = _DIGITS.sub("", name)
    return "" if _STATE.search(name.lower()) else name
