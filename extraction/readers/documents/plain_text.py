"""Plain text: one name a line, running text, or a table saved as .txt."""

import re
from collections.abc import Iterator
from itertools import pairwise

from suchlike.extraction.aliases import quoted_names
from suchlike.extraction.html.page import extract_lists
from suchlike.extraction.readers.documents.paragraphs import paragraphs
from suchlike.extraction.readers.documents.typed_lists import titled_runs
from suchlike.extraction.readers.documents.typed_tables import typed_html
from suchlike.extraction.readers.lines import text_lines, whole_text
from suchlike.extraction.readers.source import InputFile, Item
from suchlike.extraction.readers.tabular import delimited
from suchlike.extraction.readers.tabular.columns import (
    FirstRow,
    UserTable,
    are_notes,
    check_size,
    document,
)
from suchlike.extraction.readers.tabular.headers import is_header
from suchlike.extraction.text import tidy

_HEADING = re.compile(r"#+(?: (.*))?|(.+):")
# Fewer words than head a table: a typed list may well start with Word, Brand or City.
_HEADER = re.compile(r"(name|seed|term)s?|entity|entities", re.IGNORECASE)
_RULE = re.compile(r"[-=_*]{3,}")
# A code fence, a bracket around the whole list, or a comment set off from its name.
_NO_NAME = re.compile(r"^```.*|^[\[\]]$|(?<=\S)\s{2,}# .*")
_RUN_ON = re.compile(r"[,;，、] ?")
_SPACED_RUN_ON = re.compile(r"[;，、] ?|, ")
_IRI = re.compile(r"<?https?://\S+")
_DECIMAL_OR_BRACKETS = re.compile(r"\d,\d|\([^()]*\)|\[[^\[\]]*\]")
_WRAPPED_WORDS = 8
# Three words in a row that start small and then a full stop, or the full stop of a script without spaces.
_SENTENCES = re.compile(r"(?: [^\W\dA-Z]\w*){3}[^.!?]*+(?<! etc)[.!?]|。")
_SAMPLE, _LEAST_LETTERS = 2000, 0.5
_CHARACTERS_PER_DOCUMENT, _CHARACTERS_WITH_LISTS = 4_000_000, 1_000_000


def read(source: InputFile) -> Iterator[Item]:
    if _is_table(source):
        yield from delimited.read(source)
    elif _is_prose(source.opening):
        yield from _read_prose(source)
    else:
        yield document(source, lists_in(whole_text(source)), "list")


def _is_prose(opening: str) -> bool:
    if sum(map(str.isalpha, opening[:_SAMPLE])) < _LEAST_LETTERS * len("".join(opening[:_SAMPLE].split())):
        return False
    return _are_sentences(opening) or are_notes(list(lists_in(opening)))


def _are_sentences(opening: str) -> bool:
    found = list(paragraphs(opening.splitlines()))
    in_sentences = sum(len(text) for text in found if _SENTENCES.search(text[:_SAMPLE]))
    return 3 * in_sentences > 2 * sum(map(len, found))


def _read_prose(source: InputFile) -> Iterator[Item]:
    """A long file becomes several documents. Only a user who names a file vouches for its unmarked lists."""
    lines = text_lines(source)
    while part := list(_some(lines)):
        has_lists = sum(map(len, part)) < _CHARACTERS_WITH_LISTS
        text = "".join(part) if has_lists and not source.was_found else ""
        lists = (
            (table for table in lists_in(text) if not _is_wrapped_prose(table))
            if text.strip().count("\n")
            else ()
        )
        if prose := list(paragraphs(part)):
            found = document(source, lists, "list", prose)
            if has_lists and (html := typed_html(part)):
                listed = {tuple(one.items) for one in found.lists}
                found.lists += (one for one in extract_lists(html) if tuple(one.items) not in listed)
            yield found


def _some(lines: Iterator[str]) -> Iterator[str]:
    size = 0
    for line in lines:
        yield line
        size += len(line)
        if size >= _CHARACTERS_PER_DOCUMENT:
            return


def tables(source: InputFile) -> list[UserTable]:
    return delimited.tables(source) if _is_table(source) else list(lists_in(whole_text(source)))


def _is_table(source: InputFile) -> bool:
    """Lines such as "Curie, Marie" are names, so without a header every line must be plainly cut."""
    lines = [line.strip() for line in source.opening.splitlines()[:200]]
    separator = delimited.separator_of(lines)
    if separator is None or separator.isspace():
        return separator is not None
    # Sentences have commas too, but with a space after each.
    cut = sum(bool(re.search(rf"{re.escape(separator)}[^\s\d]", line)) for line in lines)
    if 2 * cut < len(lines) and _are_sentences(source.opening):
        return False
    rows = [[cell.strip() for cell in row] for _, row in delimited.records(lines, separator) if len(row) > 1]
    return len(rows) > 1 and (_are_plainly_cut(lines, separator) or is_header(rows[0], rows[1:]))


def _are_plainly_cut(lines: list[str], separator: str) -> bool:
    lines = [line for line in lines if line and not line.startswith("# ")]
    if any(
        separator not in line or f"{separator} " in line or line.endswith(separator) or _IRI.fullmatch(line)
        for line in lines
    ):
        return False
    bare = [_DECIMAL_OR_BRACKETS.sub("", delimited.without_inner_commas(line)) for line in lines]
    return 2 * sum(separator in line for line in bare) > len(lines)


def lists_in(text: str) -> Iterator[UserTable]:
    heading = ""
    lines: list[str] = []
    check_size(text.count("\n"))
    for line in filter(None, (tidy(_NO_NAME.sub("", line)) for line in text.splitlines())):
        if title := _HEADING.fullmatch(line):
            # A comment among names parts nothing, while a line that ends with a colon does.
            if title[2] and lines:
                yield from _lists(lines, heading)
                lines = []
            if not lines:
                heading = title[1] or title[2] or heading
        elif not _RULE.fullmatch(line):
            lines.append(line)
        elif len(lines) == 1:
            heading = lines.pop()
    yield from _lists(lines, heading)


def _lists(lines: list[str], heading: str) -> Iterator[UserTable]:
    # One comma may belong to a name, as in "Washington, D.C.".
    if len(lines) == 1 and "://" not in lines[0] and not quoted_names(lines[0]):
        commas = delimited.without_inner_commas(lines[0]).count(",")
        if commas != 1:
            lines = (_RUN_ON if commas == lines[0].count(",") else _SPACED_RUN_ON).split(lines[0])
    for title, run in titled_runs(list(filter(None, lines))):
        names = [
            name for line in run for name in map(str.strip, quoted_names(line) or [line.rstrip(",;")]) if name
        ]
        has_header = len(names) > 1 and bool(_HEADER.fullmatch(names[0]))
        rows = [[name] for name in names]
        top = FirstRow(rows[0], "header" if has_header else "data") if len(rows) > 1 else None
        yield UserTable(rows[has_header:], None, title or heading, top)


def _is_wrapped_prose(table: UserTable) -> bool:
    """Long lines that run on into a word in lower case."""
    lines = [row[0] for row in table.rows]
    run_on = sum(
        line.count(" ") >= _WRAPPED_WORDS and following[0].islower() for line, following in pairwise(lines)
    )
    return 4 * run_on >= len(lines)
