"""Filling the library from the page."""

import socket
from threading import Event

import pytest

from suchlike import Dictionary
from tests.app.dictionary import shop
from tests.app.web.browsing import click, expect, give, hold, key, press, visit
from tests.app.web.servers import site_of

RIVERS = "Rhine\nDanube\nElbe\nLoire\nVolga\n"
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "rivers.txt"));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture(autouse=True)
def _in_the_library(page, api):
    visit(page, api)
    click(page.locator("#open-library"))


def choose_files(page, files):
    chosen = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()
    ]
    page.get_by_label("Choose files").set_input_files(chosen)


def test_files_are_named_in_order_and_a_correction_replaces(page, library, folder):
    files = {"rivers.txt": RIVERS + "Thamse", "seas.txt": "B1\nB2\nB3"}
    held = hold(page, "**/uploads")
    choose_files(page, files)
    choose_files(page, {"alps.txt": "A1\nA2\nA3"})
    held().continue_()
    expect(page.locator("#task .done")).to_have_count(2)
    choose_files(page, {"rivers.txt": RIVERS + "Thames"})
    expect(page.locator("#task")).to_contain_text("replaced the earlier rivers.txt")
    assert page.locator("#sources .place").all_inner_texts()[-3:] == [*files, "alps.txt"]
    key(page, "Escape")
    give(page, "Rhine, Danube, Elbe")
    expect(page.locator("#candidates")).not_to_contain_text("Thamse")
    press(page, "Accept Thames")
    assert Dictionary(next(folder.glob("*.dict"))).entry("Thames").origin == "rivers.txt"
    assert str(library.path) not in page.content()


@pytest.mark.parametrize(("answer", "added"), [("Lists of names", "1 page"), ("Facts", "3 triples")])
def test_a_table_that_could_be_either_is_asked_about(page, answer, added):
    choose_files(page, {"t.csv": "Oslo,lies in,Norway\nBern,lies in,Switzerland\nRome,rules,Italy\n"})
    expect(page.locator("#task")).to_contain_text("t.csv: Is each column")
    expect(page.locator("#task")).not_to_contain_text("--")
    press(page, answer)
    expect(page.locator("#task")).to_contain_text(f"Added {added}")


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_failure_among_successes_is_seen(page, is_closed):
    page.set_viewport_size({"width": 360, "height": 400})
    page.locator("#sources li").last.scroll_into_view_if_needed()
    if is_closed:
        key(page, "Escape")
    choose_files(page, {"rivers.txt": RIVERS, "broken.ttl": "@prefix : <a:> .\n:a :b ; ;; [[["})
    told = page.locator("#library-news" if is_closed else "#task .problem")
    expect(told).to_contain_text("broken.ttl: ")
    expect(told).to_be_in_viewport()


def test_a_file_dropped_during_a_crawl_waits_and_a_reload_warns(page, tmp_path):
    warnings, gate = [], Event()
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    with site_of(shop.write_pages(tmp_path / "site"), gate) as site:
        page.get_by_label("Address").fill(site)
        page.get_by_label("Pages at most").fill("3")
        press(page, "Crawl")
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.evaluate(DROP, RIVERS)
        expect(page.locator("#task")).to_contain_text("Next: Adding rivers.txt")
        with page.expect_event("dialog"):
            page.evaluate("location.reload()")
        gate.set()
        expect(page.locator("#sources")).to_contain_text("rivers.txt")
        expect(page.locator("#task")).to_contain_text("Crawled 3 pages")
        expect(page.locator("#task")).not_to_contain_text("--")
        press(page, "Go on, up to 15")
        expect(page.locator("#task")).to_contain_text("Crawled 6 pages")
    assert warnings == ["beforeunload"]


def test_a_second_tab_shows_what_the_first_added(page, api):
    other = page.context.new_page()
    visit(other, api)
    choose_files(page, {"rivers.txt": RIVERS})
    expect(page.locator("#sources")).to_contain_text("rivers.txt")
    click(other.locator("#open-library"))
    expect(other.locator("#sources")).to_contain_text("rivers.txt")


def test_a_site_that_hangs_is_stopped_and_a_dead_one_is_named(page):
    with socket.socket() as site:
        site.bind(("127.0.0.1", 0))
        page.get_by_label("Address").fill(f"http://127.0.0.1:{site.getsockname()[1]}/")
        press(page, "Crawl")
        expect(page.locator("#task .problem")).to_contain_text("connect")
        expect(page.locator("#task")).not_to_contain_text("robots")
        site.listen()
        press(page, "Crawl")
        with site.accept()[0]:
            press(page, "Stop")
            expect(page.locator("#task")).to_contain_text("Stopped.")


def test_a_csv_export_is_marked_as_utf8_for_spreadsheets(page):
    key(page, "Escape")
    give(page, "Bosch, Makita")
    press(page, "Export")
    with page.expect_download() as download:
        click(page.get_by_role("button", name="CSV"))
    assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbfname,")


def test_the_files_of_one_upload_are_removed_together(page, library):
    before = library.info().sources
    choose_files(page, {"rivers.txt": RIVERS, "seas.txt": "B1\nB2\nB3"})
    press(page, "Remove seas.txt")
    press(page, "Remove all 2 files of its upload")
    expect(page.locator("#task")).to_contain_text("Removed 2 sources")
    assert library.info().sources == before
