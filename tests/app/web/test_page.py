"""The page in a real Chromium, used by the names of its controls."""

import re

from suchlike import Dictionary, Library
from tests.app.dictionary import shop
from tests.app.dictionary.shop import BRANDS, SEEDS, THING, names
from tests.app.web.browsing import choose, click, expect, give, key, open_tab, press, reload, visit
from tests.app.web.servers import TOKEN, serving, site_of

MARKUP = '<img src=x onerror="document.title=1">'


def test_a_crawl_that_would_lose_much_asks_first(page, folder, tmp_path):
    library, pages = Library(tmp_path / "crawled"), shop.write_pages(tmp_path / "site")
    with site_of(pages) as site:
        library.crawl(site, delay=0)
        for path in pages.iterdir():
            path.unlink()
        with serving(library, folder) as api:
            visit(page, api)
            click(page.locator("#open-library"))
            page.get_by_label("Address").fill(site)
            press(page, "Crawl")
            expect(page.locator("#task")).to_contain_text("would lose 5 of its 6 pages")
            assert library.info().pages == 6
            press(page, "Accept the loss")
            expect(page.locator("#task")).to_contain_text("Crawled 1 page")


def test_from_an_empty_library_to_an_export(page, folder, tmp_path):
    library = Library(tmp_path / "empty")
    library.add([])
    with serving(library, folder) as api, site_of(shop.write_pages(tmp_path / "site")) as site:
        visit(page, api)
        press(page, "Add sources")
        page.get_by_label("Address").fill(site)
        press(page, "Crawl")
        expect(page.locator("#task")).to_contain_text("Crawled 6 pages")
        (tmp_path / "graph.ttl").write_text(shop.GRAPH)
        page.get_by_label("Choose files").set_input_files(tmp_path / "graph.ttl")
        expect(page.locator("#sources")).to_contain_text("graph.ttl")
        key(page, "Escape")

        page.get_by_role("combobox").fill("Bosch, mak")
        click(page.get_by_role("option", name="Makita"))
        give(page, "DeWallt")
        press(page, "DeWalt")
        expect(page.locator("#candidates .row:not(.outside)")).to_have_count(len(BRANDS))
        expect(page.locator("#plot")).to_contain_text(f"cut after {len(BRANDS)}")

        choose(page, "Metabo")
        evidence = page.locator("#panel article", has_text="Saw makers")
        expect(evidence.locator("mark.seed")).to_have_text(SEEDS)
        expect(evidence.locator("mark.found")).to_have_text("Metabo")
        key(page, "y")
        dictionary = Dictionary(next(folder.glob("*.dict")))
        assert set(names(dictionary.members)) == {*SEEDS, "Metabo"}

        press(page, "Reject Ryobi")
        assert dictionary.read().index.find("Ryobi").status == "rejected"
        key(page, "u")
        reload(page)
        press(page, f"Accept {len(BRANDS) - 1} above the cut")
        press(page, "Export")
        with page.expect_download() as download:
            click(page.get_by_role("button", name="spaCy"))
        assert download.value.path().read_text() == dictionary.export("spacy")
        assert set(names(dictionary.members)) == {*SEEDS, *BRANDS}


def test_entries_are_edited_by_hand(page, api, folder):
    tools = Dictionary.new(folder / "tools.dict", SEEDS)
    Dictionary.new(folder / "garden.dict", ["Ryobi"])
    visit(page, api)
    click(page.get_by_role("link", name="tools"))
    open_tab(page, "Accepted")
    page.get_by_label("Add a name by hand").fill("De Walt")
    press(page, "Add")
    press(page, "Keep it as typed")
    press(page, "Edit De Walt")
    page.get_by_label("The same as another entry?").select_option(label="DeWalt")
    press(page, "Merge into it")
    press(page, "Edit Makita")
    page.get_by_label("Preferred name").fill("Bosch")
    press(page, "Save")
    press(page, "Cancel")
    page.get_by_label("Preferred name").fill("Makita Corp")
    page.get_by_label("Aliases").fill("Makita\nマキタ\n")
    press(page, "Save")
    press(page, "Rename the dictionary")
    page.keyboard.type("Brand")
    key(page, "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Brand")
    assert [one.names for one in tools.members] == [
        ("Bosch",),
        ("DeWalt", "De Walt"),
        ("Makita Corp", "Makita", "マキタ"),
    ]

    open_tab(page, "Rejected")
    click(page.get_by_label("garden"))
    open_tab(page, "Suggested")
    expect(page.locator("#candidates")).to_be_visible()
    expect(page.locator("#candidates")).not_to_contain_text("Ryobi")


def test_a_sense_is_chosen_and_kept(page, api, folder):
    visit(page, api)
    give(page, "Bosch, Makita, Milwaukee")
    press(page, "Milwaukee")
    click(page.get_by_role("button", name="City"))
    key(page, "Escape")
    press(page, "Skip")
    seeds = Dictionary(next(folder.glob("*.dict"))).members
    assert [seed.iri for seed in seeds if seed.name == "Milwaukee"] == [f"{THING}MilwaukeeCity"]


def test_a_graph_path_is_drawn(page, api):
    visit(page, api)
    give(page, "Madison, Kenosha")
    choose(page, "Racine")
    path = page.locator("#panel .path").first
    expect(path.locator(".node").first).to_have_text("Racine")
    expect(path.locator(".edge")).to_have_text(re.compile("lies in|is a"))


def test_choosing_a_reading_changes_the_set(page, folder):
    with serving(Library.demo(), folder) as api:
        visit(page, api, "seed=Mars&seed=Venus")
        for reading, inside, outside in (
            ("Roman gods", "Juno", "Earth"),
            ("Planets .* Earth", "Earth", "Juno"),
        ):
            press(page, re.compile(f"^{reading}"))
            members = page.locator("#candidates .row:not(.outside) bdi").all_inner_texts()
            assert inside in members and outside not in members


def test_crawled_text_is_never_markup_and_only_http_is_a_link(page, api, library, folder, tmp_path):
    (tmp_path / "odd.html").write_text(shop.page(MARKUP, [*SEEDS, f"Odd {MARKUP}"]))
    library.add(tmp_path / "odd.html")
    tools = Dictionary.new(folder / "tools.dict", SEEDS, label=MARKUP)
    with tools.path.open("a") as file:
        file.write('{"name": "Linked", "status": "accepted", "origin": "javascript:alert(1)"}')
    visit(page, api, "dictionary=tools")
    choose(page, "Odd")
    expect(page.locator("#panel h4")).to_have_text(MARKUP)
    open_tab(page, "Accepted")
    expect(page.locator("#decided")).to_contain_text("javascript:alert(1)")
    assert page.locator("main img, main a:not([href^='http'], [href^='#'])").count() == 0


def test_a_narrow_screen_holds_and_every_control_has_a_name(page, api):
    page.set_viewport_size({"width": 340, "height": 640})
    visit(page, api)
    give(page, ", ".join([*SEEDS, "W" * 80]))
    press(page, "Why?")
    expect(page.locator("#panel article").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    controls = ("- button", "- textbox", "- combobox", "- link", "- tab", "- checkbox")
    lines = [line.strip().rstrip(":") for line in page.locator("body").aria_snapshot().splitlines()]
    assert not set(lines) & set(controls)


def test_the_token_leaves_the_address_and_failures_are_explained(page, library, folder):
    with serving(library, folder, TOKEN) as api:
        visit(page, api)
        expect(page.get_by_role("alert")).to_contain_text("needs its token")
        visit(page, api, f"token={TOKEN}")
        expect(page.get_by_role("alert")).to_be_hidden()
        give(page, ", ".join(SEEDS))
        assert "token" not in page.url
    press(page, "Accept Hilti")
    expect(page.locator("#toast")).to_contain_text("does not answer")
    assert not list(folder.iterdir())


def test_a_sentence_is_shown_with_its_term_marked(page, folder, tmp_path):
    (tmp_path / "farm.txt").write_text(f"🌾 Some {MARKUP} say that we grow wheat, cotton, corn and barley.")
    library = Library(tmp_path / "farm")
    library.add(tmp_path / "farm.txt")
    with serving(library, folder) as api:
        visit(page, api)
        give(page, "wheat, corn, cotton")
        choose(page, "barley")
        sentence = page.locator("#panel .sentence").first
        expect(sentence).to_have_text((tmp_path / "farm.txt").read_text())
        expect(sentence.locator("mark.found")).to_have_text("barley")
