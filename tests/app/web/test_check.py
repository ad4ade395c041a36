from suchlike import Dictionary, Library
from tests.app.dictionary import test_check as samples
from tests.app.web.browsing import click, expect, key, visit
from tests.app.web.servers import serving


def test_the_page_shows_a_check_and_exports_without_what_it_flags(page, folder, tmp_path):
    sentences = [*samples.manual(), "😀 Write &lt;b&gt; before you call <code>zip</code> here."]
    (tmp_path / "a.html").write_text(samples.page(sentences), "utf-8")
    (library := Library(tmp_path / "manual")).add(tmp_path / "a.html")
    Dictionary.new(folder / "functions.dict", [*samples.FUNCTIONS, "zip"], library=library)
    with serving(library, folder) as api:
        visit(page, api, "dictionary=functions")
        click(page.get_by_role("button", name="Check"))
        rows = page.locator("#findings details")
        expect(rows).to_have_count(6)
        expect(rows.first.locator("summary")).to_have_text("alleveryday word8 mentions")
        rows.last.locator("summary").click()
        expect(rows.last.locator("mark")).to_have_text("zip")
        expect(rows.last).to_contain_text("Write <b> before")
        key(page, "Escape")

        page.get_by_role("button", name="Export").click()
        page.get_by_label("Leave out the entries").check()
        with page.expect_download() as download:
            page.get_by_role("button", name="Plain text").click()
        assert download.value.path().read_text().split() == sorted([*samples.FUNCTIONS[1:], "zip"])
