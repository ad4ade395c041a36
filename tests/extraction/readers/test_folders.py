import os

import pytest

from suchlike.extraction.inputs import ReadError, Skips
from suchlike.extraction.readers import find_files
from tests.extraction.readers.samples import HTML, saved


def test_a_folder_gives_its_data_in_order_and_counts_the_rest(tmp_path):
    data = ["a.html", "b/c.html", "html_files/d.html"]
    rest = [".git/x.html", "a_files/ad.html", "README.md", "LICENSE.txt", "old/suchlike.json"]
    rest += ["$Recycle.Bin/x.html", "._a.html", ".DS_Store", "~$a.docx"]
    for name in reversed(data + rest):
        saved(tmp_path, name, HTML)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "b/up").symlink_to(tmp_path.parent)
    (tmp_path / "self").symlink_to("self")
    skips = Skips()

    assert [part.path for part in find_files(tmp_path, skips)] == [tmp_path / name for name in data]
    assert skips.counts.total() == len(rest) + 3


def test_a_file_that_is_named_is_never_left_out(tmp_path):
    path = saved(tmp_path, "README.md", "- Oslo")
    assert [part.path for part in find_files(path, Skips())] == [path]


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("urls.tsv", "site/sub/a.html\thttp://a.test/?a=1,2\n"),
        ("site/urls.tsv", "\ufeffpath\turl\r\n\r\n./sub/a.html\thttp://a.test/?a=1,2\r\n"),
        ("site/urls.tsv", 'sub\\a.html,"http://a.test/?a=1,2"'),
        ("site/sub/urls.tsv", "a.html\thttp://a.test/?a=1,2\n".encode("utf-16")),
    ],
)
def test_addresses_come_from_a_map_that_is_not_data(tmp_path, place, text):
    saved(tmp_path, "site/sub/a.html", HTML)
    saved(tmp_path, place, text)
    assert [part.url for part in find_files(tmp_path / "site", Skips())] == ["http://a.test/?a=1,2"]


def test_a_given_map_outranks_one_that_is_found(tmp_path):
    saved(tmp_path, "site/a.html", HTML)
    saved(tmp_path, "site/urls.tsv", "a.html\thttp://old.test/")
    given = saved(tmp_path, "map.txt", "a.html\thttp://new.test/")
    assert [part.url for part in find_files(tmp_path / "site", Skips(), given)] == ["http://new.test/"]


def test_missing_paths_are_named(tmp_path):
    with pytest.raises(ReadError, match="no such file"):
        find_files(tmp_path / "gone", Skips())
    with pytest.raises(ReadError, match=r"gone\.tsv"):
        find_files(tmp_path, Skips(), tmp_path / "gone.tsv")


@pytest.mark.parametrize(("stored", "typed"), [("Ko\u0308ln", "Köln"), ("Köln", "Ko\u0308ln")])
def test_a_map_finds_a_file_however_its_accents_are_stored(tmp_path, stored, typed):
    saved(tmp_path, f"site/{stored}.html", HTML)
    saved(tmp_path, "site/urls.tsv", f"{typed}.html\thttp://a.test/")
    assert [part.url for part in find_files(tmp_path / "site", Skips())] == ["http://a.test/"]
