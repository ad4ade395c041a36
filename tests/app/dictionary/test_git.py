"""Two branches of one dictionary, merged by git as it comes."""

import os
import shutil
import subprocess

import pytest

from suchlike import Dictionary, SuchlikeError
from suchlike.dictionary import file
from tests.app.dictionary.shop import names
from tests.app.dictionary.test_file import FIXTURE

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

BRANDS = ["Bosch", "DeWalt", "Festool", "Hilti", "Makita", "Ryobi", "Stihl"]


def git(dictionary, *arguments, check=True):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(
        command, cwd=dictionary.path.parent, env=environment, check=check, capture_output=True
    )


def merges(dictionary, ours, theirs, *settings, is_sorted=True):
    """Makes an edit on each branch, and tells whether git saw no conflict."""
    git(dictionary, "init", "-b", "base")
    for setting in settings:
        git(dictionary, "config", *setting.split("="))
    for branch, edit in (("base", None), ("theirs", theirs), ("ours", ours)):
        if edit:
            git(dictionary, "checkout", "-b", branch, "base")
            edit(dictionary)
            if is_sorted:
                dictionary.export()
        git(dictionary, "add", "--all")
        git(dictionary, "commit", "-m", branch)
    return git(dictionary, "merge", "theirs", check=False).returncode == 0


@pytest.fixture
def brands(tmp_path):
    dictionary = Dictionary.new(tmp_path / "brands.dict", BRANDS[:2])
    dictionary.accept(BRANDS[2:])
    return dictionary


@pytest.mark.parametrize("small", [file.SMALL, 2])
@pytest.mark.parametrize("autocrlf", ["true", "false"])
def test_decisions_and_edits_of_different_names_merge(brands, monkeypatch, small, autocrlf):
    def ours(one):
        one.accept("Aeg")
        one.reject("Hilti")
        one.accept("Worx")

    def theirs(one):
        one.alias("DeWalt", "De Walt")
        one.remove("Ryobi")

    monkeypatch.setattr(file, "SMALL", small)
    assert merges(brands, ours, theirs, f"core.autocrlf={autocrlf}")
    assert names(brands.members) == ["Aeg", "Bosch", "DeWalt", "Festool", "Makita", "Stihl", "Worx"]
    assert brands.entry("De Walt").name == "DeWalt"
    assert brands.undo().description == "Accepted Worx"


def test_branches_of_a_format_1_file_merge(tmp_path):
    sample = Dictionary(shutil.copy(FIXTURE, tmp_path))
    assert merges(sample, lambda one: one.accept("Italy"), lambda one: one.accept("Peru"))
    assert names(sample.members) == ["Italy", "Netherlands", "Peru", "Spain", "中国"]


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_new_neighbours_are_both_read_whatever_git_says(brands, style):
    ours, theirs = lambda one: one.accept(["Hitachi", "Kress"]), lambda one: one.accept(["Hikoki", "Ikra"])
    merges(brands, ours, theirs, f"merge.conflictStyle={style}")
    expected = sorted([*BRANDS, "Hitachi", "Kress", "Hikoki", "Ikra"])
    assert names(brands.members) == expected
    brands.tidy()
    assert names(brands.members) == expected and len(brands.path.read_text().splitlines()) == 12


def test_edits_of_neighbours_are_both_read_if_git_shows_the_base(brands):
    merges(
        brands, lambda one: one.reject("Hilti"), lambda one: one.remove("Makita"), "merge.conflictStyle=diff3"
    )
    assert names(brands.members) == ["Bosch", "DeWalt", "Festool", "Ryobi", "Stihl"]


@pytest.mark.parametrize(
    ("ours", "theirs", "cause"),
    [
        (lambda one: one.accept("Ikea"), lambda one: one.reject("Ikea"), "“Ikea” is used twice"),
        (lambda one: one.remove("Hilti"), lambda one: one.reject("Hilti"), "line 5: a merge conflict"),
        (lambda one: one.relabel("Brand"), lambda one: one.relabel("Maker"), "second header"),
    ],
)
def test_a_real_disagreement_is_left_to_the_user(brands, ours, theirs, cause):
    assert not merges(brands, ours, theirs)
    with pytest.raises(SuchlikeError, match=cause):
        brands.read()


def test_updates_that_were_committed_unsorted_merge(brands, monkeypatch):
    def ours(one):
        one.undo(one.accept("Aeg").id)
        one.accept("Aeg")
        one.reject("Hilti")

    monkeypatch.setattr(file, "SMALL", 2)
    assert not merges(brands, ours, lambda one: one.accept("Worx"), is_sorted=False)
    assert names(brands.members) == ["Aeg", *(name for name in BRANDS if name != "Hilti"), "Worx"]


@pytest.mark.parametrize("theirs", [lambda one: one.remove("Hilti"), lambda one: one.alias("Hilti", "HAG")])
def test_neither_of_two_unsorted_updates_of_an_entry_wins(brands, monkeypatch, theirs):
    monkeypatch.setattr(file, "SMALL", 2)
    merges(brands, lambda one: one.reject("Hilti"), theirs, is_sorted=False)
    with pytest.raises(SuchlikeError, match="a merge conflict"):
        brands.read()


def test_undo_follows_the_branch(brands):
    merges(brands, lambda one: one.accept("Aeg"), lambda one: one.accept("Worx"))
    for branch, latest in (("theirs", "Worx"), ("base", "Festool, Hilti, Makita and 2 more")):
        git(brands, "checkout", branch)
        assert brands.read().history[-1].description == f"Accepted {latest}"
