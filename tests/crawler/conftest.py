import sys
from contextlib import ExitStack

import pytest

from suchlike.crawler import process
from tests.crawler import as_on_windows, guises
from tests.crawler.sites import serving

ONE_CONNECTION = """
from suchlike.crawler import spider
from suchlike.crawler.frontier import scheduler
scheduler.CONNECTIONS_PER_HOST = 1
spider.main()
"""


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as stack:
        yield lambda *pages, **how: stack.enter_context(serving(*pages, **how))


@pytest.fixture
def serve_public(serve, monkeypatch):
    monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", guises.__file__])
    return lambda pages: serve(pages, host=guises.PUBLIC)


@pytest.fixture
def one_at_a_time(monkeypatch):
    """The order of the default delay, without its pauses. Answers that overlap may come in any order."""
    monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", "-c", ONE_CONNECTION])


@pytest.fixture(params=["posix", "windows"])
def system(request, monkeypatch):
    if request.param == "windows":
        monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", as_on_windows.__file__])
