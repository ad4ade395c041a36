"""The protocol, against llama.cpp with a tiny model. This proves nothing about accuracy."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download

from suchlike import LanguageModel, SuchlikeError
from tests.app.dictionary.conftest import shop  # noqa: F401
from tests.app.dictionary.shop import SEEDS
from tests.app.language_model.small_model import FILES, NAME, llama_server, write_gguf

KEY = "a-key-for-this-test"


@pytest.fixture
def url(tmp_path):
    places = [str(Path(sys.prefix, "llama", "bin")), os.environ["PATH"]]
    if not (program := shutil.which("llama-server", path=os.pathsep.join(places))):
        pytest.skip("needs llama-server on the PATH; `make test` installs it where there is micromamba")
    try:
        folder = snapshot_download(NAME, allow_patterns=FILES)
    except OSError as error:
        pytest.skip(f"cannot download {NAME}: {error}")
    write_gguf(Path(folder), tmp_path / "model.gguf")
    with llama_server(program, tmp_path / "model.gguf", KEY) as address:
        yield address
    (tmp_path / "model.gguf").unlink()


def test_a_real_server_takes_the_request_and_enforces_its_schema(shop, url, monkeypatch, caplog):  # noqa: F811
    model = LanguageModel(NAME, url, requests=1, timeout=900)
    with pytest.raises(SuchlikeError, match="denied access"):
        shop.expand(SEEDS, model=model)

    monkeypatch.setenv("SUCHLIKE_MODEL_KEY", KEY)
    with caplog.at_level("DEBUG", "suchlike"):
        result = shop.expand(SEEDS, model=model, about="makers of tools")
    assert "does not take" not in caplog.text
    used = result.model
    assert (used.requests, used.notes) == (1, [])
    assert used.input_tokens > used.output_tokens > used.answers + used.unanswered > 10
    assert all(one.evidence for one in result.ranking)

    again = shop.expand(SEEDS, model=model, about="makers of tools")
    assert (again.model.requests, again.model.cached, again.ranking) == (0, 1, result.ranking)
