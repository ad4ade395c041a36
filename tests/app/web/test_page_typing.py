"""What the page makes of keys, taps and typed names."""

import re

import pytest

from suchlike import Dictionary, Library
from tests.app.dictionary.shop import BRANDS, SEEDS, THING, names
from tests.app.test_chosen_sets import WORDS
from tests.app.web.browsing import (
    click,
    expect,
    give,
    hold,
    key,
    open_editor,
    open_tab,
    press,
    reload,
    settle,
    visit,
)
from tests.app.web.servers import serving
from tests.samples import write_pages

PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
IS_UNCOVERED = """(node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(x + width / 4, y + height / 2));
}"""


@pytest.fixture
def words(library, tmp_path):
    library.add(write_pages(tmp_path / "more", Words=WORDS[:100]))
    return WORDS[:100]


@pytest.mark.parametrize("is_saved", [True, False])
def test_keys_pressed_during_a_save_wait_for_it(page, tools, is_saved):
    rows = page.locator("#candidates bdi").all_inner_texts()
    question = page.locator("#panel h2").inner_text()
    start = next(place for place in range(len(rows)) if question not in rows[place : place + 4])
    click(page.locator("#candidates .name").nth(start))
    held = hold(page, "**/decisions")
    for name in "ynjy":
        page.keyboard.press(name)
    held().continue_() if is_saved else held().abort()
    settle(page)
    decided = {one.name: one.status for one in tools.entries if one.status != "seed"}
    assert sorted(decided.values()) == (["accepted", "accepted", "rejected"] if is_saved else [])
    assert not is_saved or (decided[rows[start]], decided[rows[start + 1]]) == ("accepted", "rejected")


@pytest.mark.parametrize("width", [1200, 360])
def test_the_selection_stays_in_view(page, api, words, width):
    page.set_viewport_size({"width": width, "height": 640})
    visit(page, api)
    give(page, ", ".join(words[:3]))
    page.keyboard.press("Escape")
    for name in ["j"] * 30 + ["y", "n", "u"]:
        if name != "j":
            page.evaluate("scrollTo(0, 0)")
        key(page, name)
    page.wait_for_function(IS_UNCOVERED, arg=page.locator("#candidates [aria-current]").element_handle())


def test_on_a_phone_nothing_covers_the_button_and_examples_fold(phone, api, words):
    visit(phone, api)
    phone.get_by_role("combobox").fill(", ".join([*words[:60], "Bosc"]))
    expect(phone.get_by_role("option", name="Bosch").first).to_be_attached()
    assert phone.get_by_role("button", name="Find the rest").evaluate(IS_UNCOVERED)
    phone.get_by_role("button", name="Find the rest").tap()
    settle(phone)
    expect(phone.locator(".chip")).to_have_count(5)
    expect(phone.locator(".chip.missing")).to_have_text("Bosc")
    expect(phone.locator("#title")).to_be_in_viewport()
    press(phone, "56 more")
    expect(phone.locator(".chip")).to_have_count(61)


def test_on_a_phone_tabs_and_readings_are_whole(phone, folder):
    with serving(Library.demo(), folder) as api:
        visit(phone, api, "seed=Mars&seed=Venus")
        press(phone, "Skip")
        parts = phone.locator("html, #tabs, #readings bdi")
        assert parts.count() > 3
        assert parts.evaluate_all("(all) => all.every((one) => one.scrollWidth <= one.clientWidth)")


def test_pasted_and_typed_names_are_split_alike(page, api, folder):
    visit(page, api)
    page.get_by_role("combobox").fill("Bosch,")
    page.get_by_role("combobox").evaluate(PASTE, "Makita,\r\nDeWalt,")
    settle(page)
    expect(page.locator(".chip")).to_have_text(SEEDS)
    open_tab(page, "Accepted")
    page.get_by_label("Add a name by hand").fill('Hilti, Ryobi, "Stanley, Works"')
    press(page, "Add")
    page.get_by_label("Add a name by hand").evaluate(PASTE, "Metabo;\nFestool;")
    settle(page)
    added = {"Hilti", "Ryobi", "Stanley, Works", "Metabo", "Festool"}
    assert set(names(Dictionary(next(folder.glob("*.dict"))).members)) == {*SEEDS, *added}


@pytest.mark.parametrize(
    ("answer", "kept"),
    [("DeWalt", {"DeWalt"}), ("Keep it as typed", {"DeWallt"}), ("Leave it out", set()), ("Cancel", None)],
)
def test_a_misspelt_example_is_asked_about_before_it_is_saved(page, api, folder, answer, kept):
    visit(page, api)
    give(page, "Bosch, Makita, DeWallt")
    press(page, "Accept Hilti")
    click(page.locator("#question").get_by_role("button", name=answer))
    saved = [set(names(Dictionary(file).members)) for file in folder.glob("*.dict")]
    assert saved == ([] if kept is None else [{"Bosch", "Makita", "Hilti", *kept}])


def test_so_is_one_given_to_a_dictionary(page, tools):
    page.get_by_role("combobox").fill("Hiltti")
    key(page, "Enter")
    click(page.locator("#question").get_by_role("button", name="Hilti").first)
    assert set(names(tools.members)) == {*SEEDS, "Hilti"}


@pytest.mark.parametrize("have_iris", [False, True])
def test_a_rename_to_anothers_name_offers_a_merge(page, tools, have_iris):
    tools.set_iri("Makita", f"{THING}Makita" if have_iris else None)
    reload(page)
    open_editor(page, "Makita")
    page.get_by_label("Preferred name").fill("bosch")
    press(page, "Save")
    expect(page.get_by_role("button", name="Keep both")).to_have_count(int(have_iris))
    press(page, "Merge them")
    assert names(tools.members) == ["Bosch", "DeWalt"] and "Makita" in tools.entry("Bosch").aliases


def test_a_merge_keeps_what_was_typed_and_is_undone_at_once(page, tools):
    before = tools.entries
    open_editor(page, "Makita")
    page.get_by_label("Aliases").fill("MKT")
    page.get_by_label("The same as another entry?").select_option(label="DeWalt")
    press(page, "Merge into it")
    assert tools.entry("DeWalt").aliases == ("Makita", "MKT")
    press(page, "Undo")
    assert tools.entries == before


def test_a_renamed_seed_has_its_new_name(page, tools):
    open_editor(page, "Makita")
    page.get_by_label("Preferred name").fill("Makita Corp")
    press(page, "Save")
    expect(page.locator(".chip")).to_have_text(["Bosch", "DeWalt", "Makita Corp"])
    assert tools.entry("Makita Corp").aliases == ("Makita",)


def test_a_repeated_query_offers_its_dictionary_which_can_be_deleted(page, api, folder):
    for name, answer in zip(BRANDS, [None, re.compile("Go on with"), "Start a new one"], strict=False):
        visit(page, api)
        give(page, "makita, Bosch, DeWalt")
        expect(page.get_by_role("link", name="Open it")).to_have_count(int(answer is not None))
        press(page, f"Accept {name}")
        if answer:
            press(page, answer)
    first, second = sorted(map(Dictionary, folder.glob("*.dict")), key=lambda one: one.label)
    assert set(names(first.members)) == {*SEEDS, *BRANDS[:2]} and second.label == f"{first.label} 2"
    visit(page, api)
    press(page, f"Delete {second.label}")
    press(page, "Delete it")
    assert list(folder.glob("*.dict")) == [first.path]
    expect(page.locator(".dictionary")).to_have_count(1)


def test_a_large_dictionary_is_searched_and_never_sent_whole(page, tools):
    tools.accept([f"Drill {number:04}" for number in range(2000)])
    reload(page)
    open_tab(page, "Accepted")
    expect(page.locator("#entries li")).to_have_count(150)
    page.get_by_label("Find an entry").fill("ll 1999")
    expect(page.locator("#entries li")).to_have_count(1)
    press(page, "Edit Drill 1999")
    page.get_by_label("Find the other entry").fill("makita")
    expect(page.get_by_label("The same as another entry?")).to_have_text("Makita")
    press(page, "Merge into it")
    assert tools.entry("Drill 1999").name == "Makita"
