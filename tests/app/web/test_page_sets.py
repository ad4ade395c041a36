"""The library's sets on the start page, and answers to a whole set."""

import pytest

from suchlike import Dictionary, Library
from tests.app.test_chosen_sets import WORDS
from tests.app.web.browsing import click, expect, give, key, press, visit
from tests.samples import FRUIT, VEHICLES, names, write_pages

SHARED = ["Mars", "Venus", "Saturn"]
PLANETS = [*SHARED, "Earth", "Uranus", "Ceres", "Eris", "Haumea", "Makemake", "<b>Sedna</b>"]
GODS = [*SHARED, "Juno", "Vesta", "Diana", "Apollo", "Minerva", "Vulcan", "Janus"]


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "pages", Fruits=FRUIT, Vehicles=VEHICLES, Planets=PLANETS, Gods=GODS))
    return library


def test_a_set_on_the_start_page_becomes_a_dictionary(page, api, folder):
    visit(page, api)
    expect(page.locator("#sets")).to_contain_text("Vehicles")
    page.get_by_label("Find a set by its name").fill("dragons")
    expect(page.locator("#sets")).to_contain_text("No set has such a name")
    page.get_by_label("Find a set by its name").fill("fruit")
    expect(page.locator("#sets .choice")).to_have_count(1)
    click(page.locator("#sets .choice"))
    expect(page.locator("#candidates .row:not(.outside)")).to_have_count(len(FRUIT))
    expect(page.locator("#title")).to_have_text("Fruits")
    press(page, "Reject Plum")
    press(page, "Accept Pear")
    expect(page.locator("#candidates .row:not(.outside)")).to_have_count(len(FRUIT) - 2)
    entries = Dictionary(folder / "fruits.dict").entries
    assert {(one.name, one.status) for one in entries} == {("Plum", "rejected"), ("Pear", "accepted")}


def test_a_reading_is_answered_as_it_was_shown_and_undone_at_once(page, api, folder, library):
    sky = Dictionary.new(folder / "sky.dict", SHARED, library=library)
    visit(page, api, "dictionary=sky")
    click(page.locator(".reading", has_text="Planets").get_by_text("All…"))
    expect(page.locator("#sheet li")).to_have_count(7)
    expect(page.locator("#sheet")).to_contain_text("<b>Sedna</b>")
    sky.reject("Ceres")
    click(page.locator("#sheet").get_by_role("button", name="Accept all 7"))
    expect(page.locator("#toast")).to_contain_text("1 had been decided meanwhile")
    assert set(names(sky.members)) == set(PLANETS) - {"Ceres"}
    key(page, "u")
    assert set(names(sky.entries)) == {*SHARED, "Ceres"}


def test_the_question_about_a_set_is_answered_with_one_click(page, api, folder, library, tmp_path):
    library.add(write_pages(tmp_path / "more", Words=WORDS[:400]))
    visit(page, api)
    give(page, ", ".join(WORDS[:3]))
    expect(page.locator(".set-question h3")).to_have_text("Or all 397 in “Words”?")
    press(page, "Reject all 397")
    expect(page.locator(".set-question")).to_be_hidden()
    entries = Dictionary(folder / "words.dict").entries
    assert {one.name for one in entries if one.status == "rejected"} == set(WORDS[3:400])


def test_a_set_that_the_server_did_not_show_is_not_decided(api, folder, library):
    sky = Dictionary.new(folder / "sky.dict", SHARED, library=library)
    answer = api.post("dictionaries/sky/decisions", json={"status": "accepted", "whole_set": "0" * 16})
    assert answer.status_code == 409 and len(sky.entries) == len(SHARED)
