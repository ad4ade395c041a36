import shutil

import pytest

from suchlike import Library
from tests.app.dictionary.conftest import shop  # noqa: F401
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


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []
