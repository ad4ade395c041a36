"""Markdown gives what its rendered page gives."""

import shutil

import pytest

from suchlike import Dictionary, Library
from suchlike.extract import read_lists
from suchlike.extraction.html.page import extract_lists
from suchlike.extraction.readers import read_names

RECIPE = """\
# Fruit salad

A long story about how this salad came to be, and why it is still made today. It goes on[^1] for a while.

## Fruit

- [Apple](fruit/a.md)
- Pear (ripe)
- [x] **Plum** – stoned

| Tool | Count |
|---|---|
| Knife | 1 |
| `Bowl` | 2 |

[^1]: Or so it is said.
"""
RENDERED = """<h1>Fruit salad</h1><p>A long story.<h2>Fruit</h2>
<ul><li><a href="fruit/a.md">Apple</a><li>Pear (ripe)<li><b>Plum</b> – stoned</ul>
<table><tr><th>Tool<th>Count<tr><td>Knife<td>1<tr><td>Bowl<td>2</table>"""


def documents(path):
    return list(read_lists(path))


def shown(lists):
    return sorted((found.heading, found.column, found.items, found.links) for found in lists)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_prose_in_a_folder_gives_the_lists_of_its_page(tmp_path, encoding, newline):
    (tmp_path / "salad.md").write_text(RECIPE, encoding, newline=newline)
    (page,) = documents(tmp_path)
    assert page.title == "salad"
    assert shown(page.lists) == shown(extract_lists(RENDERED))
    assert ("Fruit", "", ["Apple", "Pear", "Plum"], ["fruit/a.md", None, None]) in shown(page.lists)


@pytest.mark.parametrize(
    ("front_matter", "title"),
    [
        ('title: "Ports: <north>"\ntags:\n- sea\nmenu: {main: 1}', "Ports: <north>"),
        ("title: 1984", "1984"),
        ("title: [broken", "a"),
        ("- no map", "a"),
    ],
)
def test_front_matter_gives_the_title(tmp_path, front_matter, title):
    (tmp_path / "a.md").write_text(f"---\n{front_matter}\n---\n- Oslo\n- Bergen\n")
    (page,) = documents(tmp_path)
    assert [(found.heading, found.items) for found in page.lists] == [(title, ["Oslo", "Bergen"])]


def test_the_tags_in_front_matter_are_a_class_but_no_terms(tmp_path):
    (site := tmp_path / "site").mkdir()
    tags = ["italian", "french", "greek", "indian", "thai", "polish"]
    for number, tag in enumerate(tags):
        matter = f"title: Dish {'ABCDEF'[number]}\ntags: [{tag}, {tags[number - 1]}, {tags[number - 2]}]"
        (site / f"{number}.md").write_text(f"---\n{matter}\n---\n- Oslo\n- Bergen\n")
    library = Library(tmp_path / "library")
    library.add(site)
    assert {one.name for one in library.expand(tags[::2]).ranking[:3]} == set(tags[1::2])
    dictionary = Dictionary.new(tmp_path / "a.dict", ["Bern"], terms=site / "0.md", library=library)
    assert {entry.name for entry in dictionary.entries} == {"Bern", "Oslo", "Bergen"}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(("other", "titles"), [("a.md", ["README", "a"]), ("a.html", [""])])
def test_a_readme_is_a_page_only_among_markdown(tmp_path, zipped, other, titles):
    (site := tmp_path / "site").mkdir()
    for name in ("README.md", "CHANGELOG.md", other):
        (site / name).write_text("- Oslo\n- Bergen\n")
    source = tmp_path / shutil.make_archive(str(site), "zip", site) if zipped else site
    assert [page.title for page in documents(source)] == titles


@pytest.mark.parametrize(
    "text",
    [
        "Oslo\nBergen\n",
        "# Ports\n\n1. [Oslo](a.md)\n2. *Bergen*\n",
        "| area | name |\n|-|-|\n| 454 | **Oslo** |\n| 465 | Bergen |\n",
    ],
)
def test_a_file_of_names(tmp_path, text):
    (tmp_path / "a.md").write_text(text)
    assert read_names(tmp_path / "a.md") == ["Oslo", "Bergen"]
