"""Text as callers give it, and as it is shown: what comes from pages and users stays text."""

import os
import re
from collections.abc import Iterable

PathLike = str | os.PathLike[str]

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Text that is copied from Windows or from a chat often lies between two of these.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def as_list(texts: str | Iterable[str]) -> list[str]:
    """One text is not taken for a list of its letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def printable(text: str) -> str:
    """One line, without what a terminal would obey or XML forbids."""
    text = _DIRECTION_CONTROLS.sub("", text)
    return _CONTROLS.sub(lambda control: " " if control[0].isspace() else "\ufffd", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def spreadsheet_cell(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
