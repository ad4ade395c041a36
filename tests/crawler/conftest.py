import sys
from contextlib import ExitStack

import pytest

from suchlike.crawler import process
from tests.crawler import as_on_windows, guises
from tests.crawler.sites import serving


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as stack:
        yield lambda *pages, **how: stack.enter_context(serving(*pages, **how))


@pytest.fixture
def serve_public(serve, monkeypatch):
    monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", guises.__file__])
    return lambda pages: serve(pages, host=guises.PUBLIC)


@pytest.fixture(params=["posix", "windows"])
def system(request, monkeypatch):
    if request.param == "windows":
        monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", as_on_windows.__file__])
