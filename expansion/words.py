"""Words in a form in which headings, titles and the names of classes can be compared."""

import re

from suchlike.expansion.names import name_key

_WORD = re.compile(r"\b(?!(?:and|the|for|des|les|und|der)\b)[^\W\d_]{3,}")


def singular(key: str) -> str:
    """Near enough to make "country" and "countries" one name."""
    return key[:-3] + "y" if key.endswith("ies") else key.removesuffix("s")


def stems(text: str) -> list[str]:
    """Its words in the singular, less the little ones. A text that has no others is one word."""
    key = name_key(text)
    return [singular(word) for word in _WORD.findall(key) or [key] if word]
