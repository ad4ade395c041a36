"""Two branches of one dictionary, merged by git as it comes."""

import os
import shutil
import subprocess

import pytest

from suchlike import Dictionary, SuchlikeError
from suchlike.dictionary import file
from suchlike.dictionary.entries import Entry
from tests.app.dictionary.shop import names
from tests.app.dictionary.test_file import FIXTURE

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

BRANDS = ["Bosch", "DeWalt", "Festool", "Hilti", "Makita", "Ryobi", "Stihl"]


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def git(dictionary, *arguments, check=True):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, cwd=dictionary.path.parent, check=check, capture_output=True)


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


def by_hand(old, new=None):
    """An edit that changes a text in its line, or else deletes that line."""

    def edit(dictionary):
        lines = dictionary.path.read_text().splitlines(keepends=True)
        kept = (line for line in lines if new or old not in line)
        dictionary.path.write_text("".join(line.replace(old, new or old) for line in kept))

    return edit


def without_union(dictionary):
    dictionary.path.with_name(".gitattributes").write_text("*.dict merge=text\n")


NEIGHBOURS = [
    (lambda one: one.accept(["Hitachi", "Kress"]), lambda one: one.accept("Ikra"), "+Hitachi +Kress +Ikra"),
    (lambda one: one.reject("Hilti"), lambda one: one.remove("Makita"), "-Hilti -Makita"),
    (lambda one: one.remove("Hilti"), lambda one: one.remove("Makita"), "-Hilti -Makita"),
    (lambda one: one.accept("Ikra"), lambda one: one.merge("Bosch", "Hilti"), "+Ikra -Hilti"),
    (lambda one: one.rename("Hilti", "Worx"), lambda one: one.accept("Ikra"), "-Hilti +Worx +Ikra"),
    (lambda one: one.relabel("Brand"), lambda one: one.accept("Aeg"), "+Aeg"),
    (lambda one: one.undo(one.accept("Ikra").id), lambda one: one.accept("Ikra"), "+Ikra"),
    (lambda one: one.accept("Ikra"), lambda one: one.accept(Entry("Ikra", origin="shop.html")), "+Ikra"),
    (lambda one: one.remove("Hilti"), lambda one: one.remove("Hilti"), "-Hilti"),
]


def changed_brands(changes):
    added, gone = ([word[1:] for word in changes.split() if word[0] == sign] for sign in "+-")
    return sorted({*BRANDS, *added} - {*gone})


@pytest.mark.parametrize("is_sorted", [True, False])
@pytest.mark.parametrize(("ours", "theirs", "changes"), NEIGHBOURS)
def test_changes_to_neighbouring_lines_merge(brands, monkeypatch, ours, theirs, changes, is_sorted):
    monkeypatch.setattr(file, "SMALL", 2)
    assert merges(brands, ours, theirs, is_sorted=is_sorted)
    assert names(brands.members) == changed_brands(changes)
    brands.tidy()
    assert names(Dictionary(brands.path).members) == changed_brands(changes)
    assert brands.path.read_text().count('"name"') == len(brands.entries)


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
@pytest.mark.parametrize(
    ("ours", "theirs", "changes"),
    [*NEIGHBOURS[:2], (by_hand("Hilti"), by_hand("Makita"), "-Hilti -Makita")],
)
def test_conflict_markers_are_read_as_both_sides_work(brands, ours, theirs, changes, style):
    without_union(brands)
    assert not merges(brands, ours, theirs, f"merge.conflictStyle={style}")
    brands.tidy()
    assert names(Dictionary(brands.path).members) == changed_brands(changes)


def test_markers_with_no_base_are_left_to_the_user(brands):
    without_union(brands)
    merges(brands, by_hand("Hilti"), by_hand("Makita"))
    git(brands, "add", "--all")
    with pytest.raises(SuchlikeError, match="line 5: a merge conflict"):
        brands.read()


@pytest.mark.parametrize("way", ["union", "unsorted", "markers"])
@pytest.mark.parametrize(
    ("ours", "theirs", "cause"),
    [
        (lambda one: one.accept("Ikea"), lambda one: one.reject("Ikea"), "“Ikea” is used twice"),
        (lambda one: one.remove("Hilti"), lambda one: one.reject("Hilti"), "“Hilti” is used twice"),
        (lambda one: one.reject("Hilti"), lambda one: one.alias("Hilti", "HAG"), "“Hilti” is used twice"),
        (by_hand("Hilti", "HILTI"), lambda one: one.reject("Hilti"), "is used twice"),
        (by_hand("Hilti", "HILTI"), lambda one: one.remove("Hilti"), "“HILTI” is used twice"),
        (lambda one: one.relabel("Brand"), lambda one: one.relabel("Maker"), "header is there twice"),
    ],
)
def test_a_real_disagreement_is_left_to_the_user(brands, monkeypatch, ours, theirs, cause, way):
    monkeypatch.setattr(file, "SMALL", 2)
    if way == "markers":
        without_union(brands)
    merges(brands, ours, theirs, is_sorted=way != "unsorted")
    with pytest.raises(SuchlikeError, match=cause):
        brands.read()


def test_a_disagreement_is_settled_by_deleting_a_line(brands):
    merges(brands, lambda one: one.remove("Hilti"), lambda one: one.reject("Hilti"))
    by_hand('"removed"')(brands)
    assert brands.entry("Hilti").status == "rejected"


def test_a_removed_name_can_be_typed_in_again(brands):
    merges(brands, lambda one: one.remove("Hilti"), lambda one: one.accept("Ikra"))
    with brands.path.open("a") as end:
        print('{"name": "Hilti", "status": "rejected"}', file=end)
    brands.accept("Aeg")
    assert Dictionary(brands.path).entry("Hilti").status == "rejected"


@pytest.mark.parametrize("is_rebase", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_that_undoes_a_deletion_by_hand_is_pointed_out(brands, caplog, order, is_rebase):
    brands.path.with_name(".gitattributes").write_text("*.dict merge=union\n")
    assert merges(brands, *[by_hand("Hilti"), lambda one: one.accept("Ikra")][::order])
    if is_rebase:
        git(brands, "reset", "--hard", "HEAD^")
        git(brands, "rebase", "theirs")
    Dictionary(brands.path).read()
    assert "had deleted Hilti from brands.dict by hand" in caplog.text
    brands.remove("Hilti")
    caplog.clear()
    assert "Hilti" not in names(Dictionary(brands.path).entries) and not caplog.text


def test_a_rebase_keeps_both_sides_work(brands, caplog):
    merges(brands, lambda one: one.remove("Hilti"), lambda one: one.accept("Ikra"))
    git(brands, "reset", "--hard", "HEAD^")
    git(brands, "rebase", "theirs")
    assert names(Dictionary(brands.path).members) == changed_brands("-Hilti +Ikra")
    assert "by hand" not in caplog.text


def test_outside_git_nothing_is_added(brands):
    brands.remove("Hilti")
    assert "lineage" not in brands.path.read_text() and not brands.path.with_name(".gitattributes").exists()


@pytest.mark.parametrize("name", ["a.dict", "my [new] brands.jsonl", "#品牌"])
def test_the_users_attributes_are_added_to_once_and_not_in_silence(brands, caplog, name):
    git(brands, "init")
    attributes = brands.path.with_name(".gitattributes")
    attributes.write_bytes(b"*.png binary\r\n*.txt text")
    brands.path.with_name("spelling.dict").write_text("of another program")
    for dictionary in (made := Dictionary.new(brands.path.with_name(name), "Bosch"), Dictionary(made.path)):
        dictionary.reject("Bosch")
    assert attributes.read_bytes().startswith(b"*.png binary\r\n*.txt text\r\n")
    assert len(caplog.messages) == 1 and str(attributes) in caplog.text
    settings = git(brands, "check-attr", "merge", "--", name, "spelling.dict").stdout.splitlines()
    assert [line.split()[-1] for line in settings] == [b"union", b"unspecified"]


@pytest.mark.parametrize(("name", "rule"), [(".gitattributes", "*.dict -merge"), (".gitignore", "*.dict")])
def test_the_users_own_rule_stands(brands, name, rule):
    git(brands, "init")
    brands.path.with_name(name).write_text(rule)
    brands.accept("Aeg")
    assert [path.read_text() for path in brands.path.parent.glob(".git?*")] == [rule]


def test_undo_follows_the_branch(brands):
    merges(brands, lambda one: one.accept("Aeg"), lambda one: one.accept("Worx"))
    for branch, latest in (("theirs", "Worx"), ("base", "Festool, Hilti, Makita and 2 more")):
        git(brands, "checkout", branch)
        assert brands.read().history[-1].description == f"Accepted {latest}"
