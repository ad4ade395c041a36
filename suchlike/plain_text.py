"""Keeps text from pages and users as text, wherever it is shown."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line, without what a terminal would obey or XML forbids."""
    return _CONTROLS.sub(lambda control: " " if control[0].isspace() else "\ufffd", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def spreadsheet_cell(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
