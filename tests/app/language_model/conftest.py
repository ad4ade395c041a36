from contextlib import ExitStack

import pytest

from benchmarks.stand_in import serving
from suchlike import LanguageModel, Library
from tests.app.language_model.market import write_pages


@pytest.fixture(scope="session")
def market(tmp_path_factory):
    folder = tmp_path_factory.mktemp("market")
    library = Library(folder / "library")
    library.add([write_pages(folder / "pages")])
    return library


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_MODEL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def sent():
    """The body and headers of each request that a `model_of` got."""
    return []


@pytest.fixture
def model_of(sent):
    def start(respond, **settings):
        def record(request, headers):
            sent.append((request, headers))
            return respond(request, headers)

        return LanguageModel("monger", servers.enter_context(serving(record)), **settings)

    with ExitStack() as servers:
        yield start
