"""Seeds that are typed without the prefix that their kind shares."""

import pytest

from suchlike import Dictionary, Library

VERBS = ["commit", "merge", "rebase", "clone", "bisect", "stash", "blame", "fetch", "revert", "grep"]
COMMANDS = [f"git-{verb}" for verb in VERBS]
GLOSSARY = [*VERBS[:3], "blob", "tree", "reflog", "octopus", "pickaxe", "refspec"]


def names(candidates):
    return {candidate.name for candidate in candidates}


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    lists = [GLOSSARY, COMMANDS, *([*COMMANDS[:-1], f"git-extra{number}"] for number in range(12))]
    for number, items in enumerate(lists):
        page = f"<title>Page {number}</title><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"
        (folder / f"{number}.html").write_text(page, encoding="utf-8")
    library = Library.temporary()
    library.add(folder, workers=1)
    return library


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
