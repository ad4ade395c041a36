"""A set's key: its members, expanding it, and one answer to all of it."""

from random import Random

import pytest

from suchlike import Dictionary, Library, SuchlikeError
from suchlike.expansion.graphs.set_keys import key_text
from tests.samples import FRUIT, VEHICLES, names, write_pages

WORDS = [
    f"{first}{second}{third}"
    for first in "BDFGKLMNPRST"
    for second in ("al", "en", "ir", "ost", "um")
    for third in map("".join, zip("bcdfghklmnprstvz" * 2, "a" * 16 + "o" * 16, strict=True))
]
FILMS = [f"Film{number}" for number in range(40)]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """One long list among so many short ones of the same names that it would not be looked at."""
    folder, chance = tmp_path_factory.mktemp("sets"), Random(0)
    short = {f"Selection{number}": [*WORDS[:3], *chance.sample(WORDS[3:40], 6)] for number in range(120)}
    pages = write_pages(folder / "pages", Words=WORDS, Fruits=FRUIT, Vehicles=VEHICLES, **short)
    facts = [
        f":{film} a :Film ; :madeIn :Land{n % 2} ; :genre :Genre{n % 3} ." for n, film in enumerate(FILMS)
    ]
    (folder / "films.ttl").write_text("@prefix : <http://example.org/> .\n" + "\n".join(facts))
    library = Library(folder / "library")
    library.add([pages, folder / "films.ttl"])
    return library


def key_of(library, members):
    lists = library.indexed().lists
    (number,) = (
        number
        for number in range(len(lists.weights))
        if lists.weights[number] and set(lists.names(lists.members.row(number, "entity"))) == set(members)
    )
    return key_text(lists.contents.whole()[number])


def test_a_key_alone_gives_the_whole_set(library):
    key = key_of(library, WORDS)
    assert library.set(key).members == WORDS
    result = library.expand(reading=key)
    assert sorted(names(result.members)) == sorted(WORDS) and result.seeds == []
    assert all(member.evidence for member in result.members[:12])
    scores = [candidate.score for candidate in result.members]
    assert scores == sorted(scores, reverse=True)


def test_what_is_excluded_never_stands_in_for_a_seed(library):
    key = key_of(library, FRUIT)
    for name in FRUIT:
        assert set(names(library.expand(reading=key, exclude=[name]).ranking)) == set(FRUIT) - {name}
    with pytest.raises(SuchlikeError, match="All of that set is excluded"):
        library.expand(reading=key, exclude=FRUIT)


@pytest.mark.parametrize("key", ["", "nonsense", "0" * 16, "f" * 16, "f" * 17, "-1"])
def test_an_unknown_key_is_refused(library, key):
    for call in (library.set, lambda key: library.expand(reading=key)):
        with pytest.raises(SuchlikeError, match="no set with the key"):
            call(key)


def test_a_chosen_list_is_proposed_whatever_the_answers(library):
    key = key_of(library, WORDS)
    result = library.expand(WORDS[:3], accepted=WORDS[3:9], exclude=WORDS[100:130], reading=key)
    assert not any("set aside" in note for note in result.notes)
    assert sorted(names(result.whole_set(key).members)) == sorted(WORDS[9:100] + WORDS[130:])


def test_a_chosen_set_that_holds_no_seed_is_set_aside(library):
    result = library.expand(VEHICLES[:2], reading=key_of(library, FRUIT))
    assert any("set aside" in note for note in result.notes)
    assert not set(names(result.members)) & set(FRUIT)


def test_every_set_of_a_graph_stays_chosen_as_answers_come(library):
    seeds, sizes = FILMS[0:18:6], set()
    first = library.expand(seeds)
    for key in {one.key for one in (*first.readings, *first.set_questions)}:
        members = names(first.whole_set(key).members)
        later = library.expand(seeds, accepted=members[-2:], exclude=members[:1], reading=key)
        assert not any("set aside" in note for note in later.notes)
        assert sorted(names(later.whole_set(key).members)) == sorted(members[1:-2])
        sizes.add(len(members))
    assert len(sizes) > 1


def test_a_dictionary_starts_from_a_set(library, tmp_path):
    fruit = Dictionary.new(tmp_path / "a.dict", set=key_of(library, FRUIT), library=library)
    assert (fruit.label, sorted(names(fruit.members))) == ("Fruits", sorted(FRUIT))
    assert fruit.review().members == []
    offered = Dictionary.new(tmp_path / "b.dict", reading=key_of(library, FRUIT), library=library)
    offered.reject("Plum")
    offered.accept("Pear")
    assert set(names(offered.review().ranking)) == set(FRUIT) - {"Plum", "Pear"}


@pytest.mark.parametrize("status", ["accepted", "rejected"])
def test_a_whole_set_is_one_change_that_overturns_nothing(library, tmp_path, status):
    words = Dictionary.new(tmp_path / "words.dict", WORDS[:3], library=library)
    for name, earlier in zip(WORDS[3:6], ("accepted", "rejected", "skipped"), strict=True):
        words.decide(name, earlier)
    whole = words.review().whole_set(key_of(library, WORDS))
    assert sorted(names(whole.members)) == sorted(WORDS[6:])
    words.decide(WORDS[6], "skipped")
    before = words.entries
    words.decide_set(whole, status)
    new = set(words.entries) - set(before)
    assert set(before) < set(words.entries)
    assert {(entry.name, entry.status) for entry in new} == {(name, status) for name in WORDS[7:]}
    words.undo()
    assert words.entries == before


def test_a_set_without_the_seeds_can_be_rejected(library, tmp_path):
    fruit = Dictionary.new(tmp_path / "fruit.dict", FRUIT[:2], library=library)
    fruit.accept("Tram")
    fruit.decide_set(key_of(library, VEHICLES), "rejected")
    assert {entry.name for entry in fruit.entries if entry.status == "rejected"} == set(VEHICLES) - {"Tram"}
    fruit.decide_set(key_of(library, WORDS), "rejected")
    assert len(fruit.entries) == 2 + len(VEHICLES) + len(WORDS)


def test_the_wider_set_is_a_reading_however_well_a_narrow_one_fits(tmp_path):
    narrow = {f"Berries{n}": WORDS[n : 6 + n] + WORDS[:3] for n in range(3)}
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "pages", Plants=WORDS[:150], **narrow))
    sizes = sorted(reading.size for reading in library.expand(WORDS[:3]).readings)
    assert sizes[0] < 10 and sizes[-1] == 150
