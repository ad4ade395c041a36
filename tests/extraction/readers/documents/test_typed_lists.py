"""Lists as people type them in text, Markdown and Word."""

import docx
import pytest

from suchlike import read_lists
from tests.extraction.readers.documents import producers
from tests.extraction.readers.samples import saved

APPLES = ["Braeburn", "Egremont Russet", "Gala", "Fuji"]
PEARS = ["Bosc", "Comice", "Williams"]
MARKS = [
    *([mark] * 4 for mark in ("- ", "-", "— ", "► ", "☐ ", "・", "\uf0b7\t")),
    *([shape.format(n) for n in range(1, 5)] for shape in ("{}.\t", "({}) ", "（{}）", "{} - ", "2.{} ")),
    ["a) ", "b) ", "c) ", "d) "],
    ["i. ", "ii. ", "iii. ", "iv. "],
    ["①", "②", "③", "④"],
]


def lists_of(folder, suffix, lines):
    document = docx.Document()
    for line in lines if suffix == "docx" else ():
        document.add_paragraph(line)
    content = producers.saved(document) if suffix == "docx" else "\n".join(lines)
    return next(read_lists(saved(folder, f"a.{suffix}", content))).lists


@pytest.mark.parametrize("suffix", ["txt", "md", "docx"])
@pytest.mark.parametrize("marks", MARKS, ids=range(len(MARKS)))
def test_marks_are_no_part_of_a_name(tmp_path, suffix, marks):
    lines = [mark + name for mark, name in zip(marks, APPLES, strict=True)]
    assert [found.items for found in lists_of(tmp_path, suffix, lines)] == [APPLES]


@pytest.mark.parametrize(
    "names",
    [
        ["A. Lincoln", "B. Obama", "C. Coolidge"],
        ["1. FC Köln", "1. FC Nürnberg", "1. FC Union"],
        ["200 - OK", "201 - Created", "202 - Accepted"],
        ["1.4 TSI", "1.5 TSI", "1.6 TDI"],
        ["-Wall", "-Werror", "-Wextra"],
        ["apple", "pear", "plum"],
    ],
)
def test_what_only_looks_like_a_mark_stays(tmp_path, names):
    assert [found.items for found in lists_of(tmp_path, "txt", names)] == [names]


@pytest.mark.parametrize("suffix", ["txt", "md"])
def test_each_run_of_marks_is_a_list_under_its_title(tmp_path, suffix):
    lines = ["Apples", *(f"• {name}" for name in APPLES), "Pears"]
    lines += [f"({number}) {name}" for number, name in enumerate(PEARS, 1)]
    found = [(one.heading, one.items) for one in lists_of(tmp_path, suffix, lines)]
    assert ("Apples", APPLES) in found and ("Pears", PEARS) in found


def test_tabs_make_a_table_in_word(tmp_path):
    lines = ["Name\tCrop", *(f"{name}\t\t{len(name)} kg" for name in APPLES)]
    assert [found.items for found in lists_of(tmp_path, "docx", lines)] == [APPLES]


@pytest.mark.parametrize(
    "lines",
    [
        ["# Apples", *APPLES],
        ["# Apples {#apples}", *(f"- {name}" for name in APPLES)],
        ["# Apples", "- [[Braeburn]]", "- [[old/Egremont Russet]]", "- [[g|Gala]]", "- [[Fuji#top]]"],
        ["```markdown", "# Apples", *(f"- {name}" for name in APPLES), "```"],
    ],
)
def test_markdown_as_other_programs_write_it(tmp_path, lines):
    assert [(found.heading, found.items) for found in lists_of(tmp_path, "md", lines)] == [("Apples", APPLES)]


def test_wrapped_prose_is_no_list(tmp_path):
    lines = ["The growers of the valley have kept careful records of", "their harvests,", "and publish them."]
    assert lists_of(tmp_path, "md", lines) == []
