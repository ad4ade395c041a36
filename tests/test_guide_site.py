"""The guide from a web site to spaCy runs, and prints what it says."""

import pytest

from suchlike.data import SAMPLES
from tests.app.web.servers import site_of
from tests.manual import run_python, run_sessions, section


def test_the_guide_leads_from_a_site_to_spacy(tmp_path):
    guide = section("guide.md", "From a web site")
    with site_of(SAMPLES[0]) as site:
        run_sessions(guide.replace("http://127.0.0.1:8001/", site), tmp_path)
    pytest.importorskip("spacy")
    run_python(guide, tmp_path)
