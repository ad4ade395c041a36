"""What the page saves when its view is stale, the network fails, or it is opened again."""

import re

import pytest

from suchlike import Dictionary, Library
from tests.app.dictionary import shop
from tests.app.dictionary.shop import BRANDS, SEEDS, THING, names
from tests.app.web.browsing import (
    click,
    expect,
    give,
    hold,
    open_editor,
    open_tab,
    press,
    reload,
    settle,
    visit,
)
from tests.app.web.servers import serving


def test_an_edit_form_keeps_what_another_tab_did(page, api, tools):
    tools.accept("Makita Tools")
    open_editor(page, "Makita")
    other = page.context.new_page()
    visit(other, api, "dictionary=tools")
    open_editor(other, "Makita")
    other.get_by_label("Preferred name").fill("Makita Corp")
    other.get_by_label("Aliases").fill("マキタ")
    press(other, "Save")
    tools.merge("Makita Corp", "Makita Tools")
    page.get_by_label("Aliases").fill("MKT")
    press(page, "Save")
    assert tools.entry("MKT").names == ("Makita Corp", "マキタ", "Makita Tools", "MKT")


@pytest.mark.parametrize("button", ["Save", "Remove the entry"])
@pytest.mark.parametrize("method", ["rename", "merge"])
def test_edits_that_clash_are_a_conflict(page, tools, method, button):
    open_editor(page, "Makita")
    getattr(tools, method)(*(["Makita", "Makita Corp"] if method == "rename" else ["Bosch", "Makita"]))
    before = tools.entries
    page.get_by_label("Preferred name").fill("Makita Inc")
    press(page, button)
    expect(page.get_by_role("alert")).to_contain_text("meanwhile")
    assert tools.entries == before


def test_a_row_whose_entry_is_gone_makes_no_entry(page, tools):
    open_tab(page, "Accepted")
    tools.remove("Makita")
    press(page, "Reject Makita")
    assert names(tools.entries) == ["Bosch", "DeWalt"]


def test_a_stale_tab_accepts_only_the_names_that_it_shows(page, tools):
    tools.decide(shop.STORES, "seed")
    tools.remove(SEEDS)
    tools.reject("Ryobi")
    press(page, f"Accept {len(BRANDS)} above the cut")
    assert set(names(tools.members)) == {*shop.STORES, *BRANDS} - {"Ryobi"}
    expect(page.locator("#toast")).to_contain_text("1 had been decided meanwhile")


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_in_export_accepts_once(page, tools, library, tmp_path, is_slow):
    press(page, "Export")
    for number in range(4):
        more = shop.page("Brands", [*SEEDS, *BRANDS, "Einhell", f"Other {number}"])
        (tmp_path / f"{number}.html").write_text(more)
    library.add(tmp_path.glob("*.html"))
    page.get_by_role("button", name="Accept them").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        if is_slow:
            settle(page)
    settle(page)
    assert set(names(tools.members)) == {*SEEDS, *BRANDS}
    expect(page.locator("#sheet .notice").first).to_contain_text("Einhell")


def test_a_seeds_sense_changes_in_one_step_that_keeps_its_aliases(page, tools):
    tools.decide("Milwaukee", "seed")
    tools.alias("Milwaukee", "MKE")
    before = tools.entry("MKE")
    reload(page)
    for choice, iri in (("City", f"{THING}MilwaukeeCity"), ("None of these", None)):
        press(page, "Milwaukee")
        press(page, re.compile(choice))
        assert (tools.entry("MKE").id, tools.entry("MKE").iri) == (before.id, iri)
        press(page, "Undo")
        assert tools.entry("MKE") == before


def test_none_of_these_is_kept_from_before_the_first_answer(page, api, folder):
    visit(page, api)
    give(page, "Bosch, Makita, Milwaukee")
    press(page, "Milwaukee")
    press(page, re.compile("None of these"))
    reload(page)
    press(page, "Skip")
    seed = Dictionary(next(folder.glob("*.dict"))).entry("Milwaukee")
    assert (seed.iri, seed.no_iri) == (None, True)


def test_an_iri_is_seen_removed_and_given_again(page, tools):
    open_editor(page, "Bosch")
    expect(page.get_by_label("IRI")).to_have_value(f"{THING}Bosch")
    press(page, re.compile("None of these"))
    press(page, "Save")
    assert (tools.entry("Bosch").names, tools.entry("Bosch").no_iri) == (("Bosch",), True)
    press(page, "Edit Bosch")
    press(page, re.compile("Toolmaker"))
    press(page, "Save")
    assert tools.entry("Bosch").iri == f"{THING}Bosch"


@pytest.mark.parametrize("arrives", [False, True])
@pytest.mark.parametrize("is_own", [False, True])
def test_an_undo_that_failed_is_tried_again_on_the_same_answer(page, tools, arrives, is_own):
    for name in ("Hilti", "Metabo"):
        press(page, f"Accept {name}")
    if not is_own:
        reload(page)
    held = hold(page, "**/undo")
    page.get_by_role("button", name="Undo", exact=True).click()
    if arrives:
        held().fetch()
    held().abort()
    settle(page)
    expect(page.locator("#toast")).to_contain_text("does not answer")
    press(page, "Undo")
    assert set(names(tools.members)) == {*SEEDS, "Hilti"}
    press(page, "Undo")
    assert set(names(tools.members)) == set(SEEDS)


@pytest.mark.parametrize("is_answered_first", [False, True])
def test_a_reading_and_what_is_ruled_out_are_there_on_reopening(page, folder, is_answered_first):
    Dictionary.new(folder / "asteroids.dict", ["Ceres"])
    with serving(Library.demo(), folder) as api:
        visit(page, api, "seed=Mars&seed=Venus")
        if is_answered_first:
            press(page, "Skip")
        press(page, re.compile("^Roman gods"))
        open_tab(page, "Rejected")
        click(page.get_by_label("asteroids"))
        visit(page, api)
        click(page.locator("#start a.choice", has_not_text="asteroids"))
        # Either may be the name that was skipped.
        goddess = re.compile("Juno|Minerva")
        expect(page.locator("#candidates .row:not(.outside)", has_text=goddess).first).to_be_visible()
        members = page.locator("#candidates .row:not(.outside) bdi").all_inner_texts()
        assert not {"Earth", "Ceres"} & set(members)
        open_tab(page, "Rejected")
        expect(page.get_by_label("asteroids")).to_be_checked()
