"""Seeds that are typed without the prefix or the marks that their kind shares."""

from html import escape

import pytest

from suchlike import Dictionary, Library, SuchlikeError
from suchlike.expansion.linking import affixes

VERBS = ["commit", "merge", "rebase", "clone", "bisect", "stash", "blame", "fetch", "revert", "grep"]
COMMANDS = [f"git-{verb}" for verb in VERBS]
GLOSSARY = [*VERBS[:3], "blob", "tree", "reflog", "octopus", "pickaxe", "refspec"]
LISTS = [GLOSSARY, COMMANDS, *([*COMMANDS[:-1], f"git-extra{number}"] for number in range(12))]


def names(candidates):
    return {candidate.name for candidate in candidates}


def library_of(folder, lists):
    for number, items in enumerate(lists):
        page = f"<title>Page {number}</title><ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"
        (folder / f"{number}.html").write_text(page, encoding="utf-8")
    library = Library.temporary()
    library.add(folder, workers=1)
    return library


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    return library_of(tmp_path_factory.mktemp("manual"), LISTS)


def test_seeds_that_make_a_set_only_with_a_prefix_are_taken_to_have_it(manual):
    result = manual.expand(["clone", "bisect", "merge"], exclude=["stash"])
    assert [seed.name for seed in result.seeds] == ["git-clone", "git-bisect", "git-merge"]
    assert result.seeds[0].remark() == "“clone” was taken as “git-clone”."
    assert "git-blame" in names(result.members)
    assert "git-stash" not in names(result.ranking)


def test_a_dictionary_starts_from_the_whole_names(manual, tmp_path):
    dictionary = Dictionary.new(tmp_path / "commands.dict", ["clone", "bisect"], library=manual)
    assert names(dictionary.members) == {"git-clone", "git-bisect"}


def test_seeds_that_make_a_set_as_typed_have_the_prefixed_one_as_a_reading(manual):
    result = manual.expand(VERBS[:3])
    assert names(result.members) == set(GLOSSARY[3:])
    assert result.readings[-1].examples == tuple(COMMANDS[:3])

    chosen = manual.expand(VERBS[:3], reading=len(result.readings))
    assert set(COMMANDS[:-1]) <= names(chosen.members)
    assert not names(chosen.members) & set(GLOSSARY)
    assert chosen.readings == result.readings


def test_a_dictionary_can_keep_to_that_reading(manual, tmp_path):
    dictionary = Dictionary.new(tmp_path / "commands.dict", VERBS[:3], library=manual)
    dictionary.choose_reading(len(dictionary.review().result.readings))
    dictionary.accept("git-clone")
    assert {"git-commit", "git-blame"} <= names(dictionary.review().members)


@pytest.mark.parametrize("form", ["\\{}", "<{}>", "${}", "--{}", "@{}", ".{}", "%{}%", "__{}__"])
def test_one_list_shows_the_marks_that_were_left_out(tmp_path, form):
    marked = [form.format(verb) for verb in VERBS]
    result = library_of(tmp_path, [marked, GLOSSARY]).expand(["clone", "bisect", "merge"])
    assert result.seeds[0].remark() == f"“clone” was taken as “{form.format('clone')}”."
    assert names(result.members) == set(marked) - names(result.seeds)


def test_one_list_does_not_show_that_words_were_left_out(tmp_path):
    with pytest.raises(SuchlikeError, match="not found"):
        library_of(tmp_path, [COMMANDS]).expand(["clone", "bisect"])


def test_seeds_that_make_a_set_as_typed_get_no_marks(tmp_path):
    result = library_of(tmp_path, [[f"--{verb}" for verb in VERBS], GLOSSARY]).expand(VERBS[:3])
    assert names(result.members) == set(GLOSSARY[3:])


def test_of_two_prefixes_that_are_about_as_common_the_shorter_is_meant(tmp_path):
    lists = [
        [f"{prefix}{name}" for name in (*VERBS, f"extra{number}")]
        for prefix, count in (("fs.", 9), ("promises.", 10))
        for number in range(count)
    ]
    assert library_of(tmp_path, lists).expand(VERBS[:3]).seeds[0].name == "fs.commit"


def test_a_large_library_is_scanned_only_for_seeds_that_make_no_set(tmp_path, monkeypatch):
    monkeypatch.setattr(affixes, "_MOST_NAMES_SCANNED", 10)
    library = library_of(tmp_path, LISTS)
    assert not any(COMMANDS[0] in reading.examples for reading in library.expand(VERBS[:3]).readings)
    assert library.expand(["clone", "bisect"]).seeds[0].name == "git-clone"


def test_a_reading_without_a_label_has_a_title(tmp_path):
    library = Library.temporary()
    for name, items in (("a.txt", VERBS), ("b.txt", GLOSSARY)):
        (tmp_path / name).write_text("\n".join(items), encoding="utf-8")
        library.add(tmp_path / name, workers=1)
    first, second = library.expand(VERBS[:3]).readings
    assert (first.title, second.title) == tuple(f"{one.examples[0]} and suchlike" for one in (first, second))
