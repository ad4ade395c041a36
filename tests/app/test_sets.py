"""A library's chief sets, in Python and on the command line."""

import json
from itertools import islice

import numpy as np
import pytest

from suchlike import Dictionary, Library, SuchlikeError
from suchlike.data import SAMPLES
from suchlike.expansion.ranker import SetQuestion
from tests.samples import FRUIT, VEHICLES, names, page, run, write_pages
from training.generated import made_up_names

SPELLS = ["Fireball", "Bless", "Haste", "Sleep", "Shield", "Slow", "Light", "Wish", "Blink", "Bane", "Heal"]
MONSTERS = ["Goblin", "Troll", "Ogre", "Ghoul", "Wraith", "Hydra", "Kobold", "Lich", "Harpy"]
MENU = ["Home", "About us", "Contact", "Imprint", "Sign in"]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A site with a page for each spell and monster, an index of nearly all spells, and a menu."""
    folder = tmp_path_factory.mktemp("site")
    menu = "".join(f'<li><a href="/{item[:4]}.html">{item}</a></li>' for item in MENU)
    for kind, things in {"spells": SPELLS, "monsters": MONSTERS}.items():
        (folder / "site" / kind).mkdir(parents=True)
        for name in things:
            (folder / "site" / kind / f"{name.lower()}.html").write_text(
                f"<title>{name} | Tome</title><nav><ul>{menu}</ul></nav>"
                f"<main><h1>{name}</h1><p>Of {name}.</p>"
            )
    (folder / "site" / "all.html").write_text(page("2.1. List of spells", SPELLS[:-1]))
    library = Library(folder / "library")
    library.add([folder / "site", write_pages(folder / "lists", Countries=["Peru", "Chad", "Laos", "Fiji"])])
    return library


def test_the_chief_sets_are_named_distinct_and_free_of_chrome(library):
    found = library.sets()
    by_name = {one.name: one for one in reversed(found)}
    assert set(by_name["Monsters"].members) == set(MONSTERS) and by_name["Monsters"].size == len(MONSTERS)
    assert set(by_name["Monsters"].examples) <= set(MONSTERS)
    assert [one.name for one in found if len(set(one.members) ^ set(SPELLS)) <= 1] == ["Spells"]
    assert not any(set(one.members) & set(MENU) for one in found)
    assert library.sets(top=2) == found[:2]


@pytest.mark.parametrize(
    ("words", "name"), [("monster", "Monsters"), (" MONSTERS ", "Monsters"), ("country", "Countries")]
)
def test_words_find_a_set_in_either_number_and_any_case(library, words, name):
    assert [one.name for one in library.sets(words)] == [name]


@pytest.mark.parametrize("words", ["dragons", "monster spells", "onster", "(", ".*", "\ud800"])
def test_other_words_find_nothing(library, words):
    assert library.sets(words) == []


def test_bad_requests_are_refused(library):
    for words, top in (("", 0), ("long " * 100, 1)):
        with pytest.raises(SuchlikeError):
            library.sets(words, top=top)


def test_the_sets_follow_the_library(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "a", Fruits=FRUIT))
    (fruit,) = library.sets()
    library.add(write_pages(tmp_path / "b", Vehicles=VEHICLES))
    assert {one.name for one in library.sets()} == {"Fruits", "Vehicles"}
    assert library.set(fruit.key).members == FRUIT


def test_every_listed_set_expands_whole_by_its_key(tmp_path):
    """Lists, types and branches alike."""
    library = Library(tmp_path)
    library.add([*SAMPLES, SAMPLES[0].parent / "medicines.obo"])
    found = library.sets()
    assert {"Analgesic", "Planets"} <= {one.name for one in found}
    assert any(one.origin.startswith("the graph") for one in found)
    for one in found:
        result = library.expand(reading=one.key)
        assert not any("set aside" in note for note in result.notes), one
        assert len(result.members) >= len(result.whole_set(one.key).members) >= 0.8 * one.size, one
    (analgesics,) = (one for one in library.sets("analgesics") if one.name == "Analgesic")
    assert "aspirin" in analgesics.members


def test_from_the_command_line_to_a_dictionary(library, tmp_path):
    def command(*arguments, **settings):
        return run(*arguments, "-l", library.path, cwd=tmp_path, **settings)

    monsters, spells = (
        json.loads(command("sets", "monsters", "-f", "json").stdout)[0],
        library.sets("spells")[0],
    )
    assert f"{monsters['key']}     9  Monsters" in command("sets").stdout
    assert sorted(command("expand", "--reading", monsters["key"], "-f", "txt").stdout.split()) == sorted(
        MONSTERS
    )
    assert command("expand", "--reading", "monsters").returncode == 2
    command("dict", "new", "a.dict", "--set", monsters["key"], check=True)
    command("dict", "reject", "a.dict", "--set", spells.key, check=True)
    made = Dictionary(tmp_path / "a.dict")
    assert (made.label, sorted(names(made.members))) == ("Monsters", sorted(MONSTERS))
    assert len(made.entries) == len(MONSTERS) + spells.size


def test_the_terminal_review_answers_for_the_set_on_show(library, tmp_path):
    spells = Dictionary.new(tmp_path / "a.dict", SPELLS[:2], library=library)
    offered = spells.review()
    keys = offered.set_keys
    shown = offered.whole_set(keys[bool(offered.set_question) % len(keys)])
    said = run("dict", "review", spells.path, "-l", library.path, input="w+").stdout
    assert f"Or all {len(shown.members)} in “{shown.title}”?" in said
    assert set(names(spells.members)) == {*SPELLS[:2], *names(shown.members)}
    assert len(spells.read().history) == 1


def test_a_question_about_a_wider_set_leaves_out_the_likely_members(tmp_path, monkeypatch):
    offered = Dictionary.new(
        tmp_path / "a.dict", ["Spain", "Italy", "Norway"], library=Library.demo()
    ).review()
    wider = max(offered.result.readings, key=lambda reading: reading.size)
    monkeypatch.setattr(type(offered.result), "set_questions", (SetQuestion(wider.key, True),))
    assert "France" in names(offered.whole_set(wider.key).members)
    asked = names(offered.set_question.members)
    assert "Japan" in asked
    assert not set(asked) & set(names(offered.members))


def test_the_terminal_review_asks_about_a_set_once(tmp_path):
    library = Library.demo()
    made = Dictionary.new(tmp_path / "a.dict", ["Germany", "France"], library=library)
    title = made.review().set_question.title
    assert run("dict", "review", made.path, "-l", library.path, input="ss").stdout.count(f"“{title}”?") == 1
    assert made.review().set_question.title == title


def test_a_part_of_a_listed_set_is_not_listed_under_the_same_name(tmp_path):
    settings = made_up_names(np.random.default_rng(0), 90)
    for number, held in enumerate([settings[:60], settings[:25], settings[60:]]):
        write_pages(tmp_path / "pages" / str(number), Settings=held)
    library = Library(tmp_path / "library")
    library.add(tmp_path / "pages")
    assert [found.size for found in library.sets() if found.name == "Settings"] == [60, 30]


def test_a_manual_leads_with_its_classes(tmp_path):
    """And not with all that it sets as code, its figures, or a larger list that nothing names."""
    words = iter(made_up_names(np.random.default_rng(0), 200))
    sentence = "It is often wise to call <code>{}</code> once more before the work is given up for lost. "
    text = "".join(f"<p>{(sentence * 3).format(*islice(words, 3))}</p>" for _ in range(20))
    lists = {
        "Areas": [f"{size} sq km" for size in range(100, 140)],
        "Overview": [next(words) for _ in range(20)],
        "Spells": SPELLS,
    }
    for heading, items in lists.items():
        text += f"<h2>{heading}</h2><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"
    (tmp_path / "manual.html").write_text(f"<h2>Functions</h2>{text}")
    library = Library(tmp_path / "library")
    library.add(tmp_path / "manual.html")
    named = [one.name for one in library.sets()]
    assert named[0] == "Spells" and "" in named and not {"Functions", "Areas"} & set(named)
    assert library.sets("functions")[0].size == 60


def test_the_terms_of_owl_itself_are_no_set(tmp_path):
    owl, rdfs = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
    lines = [f'<a:{name}> a <{owl}AnnotationProperty>; <{rdfs}label> "{name}" .' for name in MENU[::2]]
    lines += [f"<a:{name}> a <a:Spell> ." for name in SPELLS]
    (tmp_path / "a.ttl").write_text("\n".join(lines))
    library = Library(tmp_path / "library")
    library.add(tmp_path / "a.ttl")
    assert [one.size for one in library.sets()] == [len(SPELLS)]


def test_words_find_the_terms_that_have_a_role(tmp_path):
    drugs = ["fluoxetine", "sertraline", "imipramine", "trazodone"]
    terms = ["id: X:1\nname: drug", "id: X:2\nname: antidepressant\nis_a: X:1"]
    terms += [f"id: Y:{name}\nname: {name}\nrelationship: has_role X:2" for name in drugs]
    stanzas = ["format-version: 1.2", *(f"[Term]\n{term}" for term in terms)]
    (tmp_path / "a.obo").write_text("\n\n".join([*stanzas, "[Typedef]\nid: has_role\nname: has role\n"]))
    library = Library(tmp_path / "library")
    library.add(tmp_path / "a.obo")
    (found,) = library.sets("antidepressants")
    assert found.name == "Has role antidepressant"
    assert sorted(names(library.expand([], reading=found.key).members)) == sorted(drugs)


def test_the_language_of_names_changes_without_adding_again(tmp_path):
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    words = {"Physics": "Physik", "Chemistry": "Chemie", "Biology": "Biologie"}
    lines = [f'<a:{en}> a <a:Subject>; {label} "{en}"@en, "{de}"@de .' for en, de in words.items()]
    (tmp_path / "a.ttl").write_text("\n".join(lines))
    library = Library(tmp_path / "library")
    library.add(tmp_path / "a.ttl")
    notes = [" ".join(library.expand(seeds).notes) for seeds in (["Physik", "Chemie"], ["Physics", "Chemie"])]
    assert ["add --language" in note for note in notes] == [True, False]
    assert run("add", "--language", "de", "-l", library.path).returncode == 0
    result = library.expand(["Physik", "Chemie"])
    assert names(result.members) == ["Biologie"] and "--language" not in " ".join(result.notes)


def test_a_set_without_a_name_is_asked_about_by_what_holds_it_together(tmp_path):
    offered = Dictionary.new(tmp_path / "a.dict", ["Ohio", "Texas"], library=Library.demo()).review()
    assert offered.set_question.title.startswith("links into en.wikipedia.org/wiki/")


def test_a_huge_set_is_on_offer_but_not_asked_about(tmp_path, monkeypatch):
    made = Dictionary.new(tmp_path / "a.dict", ["Ohio", "Texas"], library=Library.demo())
    asked = made.review().set_question
    monkeypatch.setattr("suchlike.expansion.auto.explanation._LARGEST_ASKED", len(asked.members) - 1)
    offered = Dictionary(made.path, Library.demo()).review()
    assert offered.set_question is None and asked.key in offered.set_keys
