"""The guide from documents to a checked dictionary runs, and prints what it says."""

from tests.manual import run_sessions, section


def test_the_guide_leads_from_documents_to_a_checked_dictionary(tmp_path):
    run_sessions(section("guide.md", "From a folder of documents"), tmp_path)
    exported = set((tmp_path / "apples.txt").read_text("utf-8").splitlines())
    assert {"Braeburn", "Egremont Russet", "Bramley", "Topaz", "Jazz"} <= exported
    assert not {"Discovery", "Conference", "Bosc"} & exported
