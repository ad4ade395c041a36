import shutil

import pytest

from suchlike import Dictionary, Library
from tests.app.dictionary.conftest import shop  # noqa: F401
from tests.app.dictionary.shop import SEEDS
from tests.app.web.servers import serving


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "dictionaries").mkdir()
    return tmp_path / "dictionaries"


@pytest.fixture
def library(tmp_path, shop):  # noqa: F811
    return Library(shutil.copytree(shop.path, tmp_path / "library"))


@pytest.fixture
def api(library, folder):
    with serving(library, folder) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not (
        program := shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    ):
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


def _page_without_errors(browser, **screen):
    from tests.app.web.browsing import PATIENCE_MS, WATCH

    errors = []
    with browser.new_context(**screen) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(WATCH)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []


@pytest.fixture
def page(browser):
    yield from _page_without_errors(browser)


@pytest.fixture
def phone(browser):
    screen = {"width": 360, "height": 640}
    yield from _page_without_errors(browser, viewport=screen, is_mobile=True, has_touch=True)


@pytest.fixture
def tools(page, api, folder, library):
    """A dictionary that is open in the page."""
    from tests.app.web.browsing import visit

    made = Dictionary.new(folder / "tools.dict", SEEDS, library=library)
    visit(page, api, "dictionary=tools")
    return made
