"""Old data goes only when the new read has succeeded or its source is gone, and a large loss needs a word."""

import json
import os
import shutil
from pathlib import Path

import pytest

from suchlike import Library, SuchlikeError
from suchlike.extraction.jobs import parse_part
from suchlike.reports import LossError
from suchlike.store import planning, replacement
from suchlike.store.files import seal
from tests.samples import FRUIT, VEHICLES, names, run, write_pages

TREES = ["Ash", "Elm", "Oak", "Yew"]


@pytest.fixture
def folder(tmp_path):
    return write_pages(tmp_path / "data", fruit=FRUIT, vehicles=VEHICLES)


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


def held(library):
    return {name for page in library.documents() for found in page.lists for name in found.items}


def failed(report):
    return [Path(problem.path).name for problem in report.failed if "is kept" in problem.message]


def as_format_1(library):
    for path in library.path.glob("segments/*/files.json"):
        path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != "rows"}))
        (path.parent / "checksums.json").unlink()
        seal(path.parent)


@pytest.mark.parametrize("leaves_its_folder", [False, True])
def test_a_linked_drive_that_is_away_keeps_its_data(library, folder, tmp_path, leaves_its_folder):
    drive = write_pages(tmp_path / "drive", trees=TREES)
    (folder / "usb").symlink_to(drive)
    library.add(folder)
    drive.rename(tmp_path / "away")
    if leaves_its_folder:
        drive.mkdir()
    (folder / "vehicles.html").unlink()
    for _ in range(2):
        assert failed(library.add(folder, accept_loss=True)) == ["usb"]
        assert held(library) == {*FRUIT, *TREES}
    (folder / "usb").unlink()
    assert library.add(folder).failed == []
    assert held(library) == set(FRUIT)


@pytest.mark.parametrize("is_mount", [False, True])
def test_an_empty_folder_has_lost_its_files_unless_a_drive_was_there(library, folder, monkeypatch, is_mount):
    inner = write_pages(folder / "inner", trees=TREES)
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "ismount", lambda path: is_mount and path == inner)
        library.add(folder)
    (inner / "trees.html").unlink()
    assert failed(library.add(folder)) == ["inner"] * is_mount
    assert ("Elm" in held(library)) == is_mount


def test_an_unreadable_subfolder_keeps_its_data(library, folder, monkeypatch):
    def iterdir(path, real=Path.iterdir):
        if path.name == "locked":
            raise PermissionError
        return real(path)

    write_pages(folder / "locked" / "deeper", trees=TREES)
    library.add(folder)
    # Permissions do not bind root, who may be running this.
    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert failed(library.add(folder)) == ["locked"]
    assert (held(library), library.info().pages) == ({*FRUIT, *VEHICLES, *TREES}, 3)


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("name", ["trees.csv", "vehicles.html"])
@pytest.mark.parametrize("content", [b"", bytes(4096)], ids=["empty", "zeros"])
def test_a_file_that_gives_nothing_now_keeps_its_data_until_mended(library, folder, name, content, is_old):
    (folder / "trees.csv").write_text("name,height\n" + "".join(f"{tree},20\n" for tree in TREES))
    library.add(folder)
    if is_old:
        as_format_1(library)
    whole = (folder / name).read_text()
    (folder / name).write_bytes(content)
    write_pages(folder, fruit=[*FRUIT, "Fig"])
    for _ in range(2):
        assert failed(library.add(folder)) == [name]
        assert (held(library), library.info().pages) == ({*FRUIT, "Fig", *VEHICLES, *TREES}, 3)
    (folder / name).write_text(whole.replace("Elm", "Fir").replace("Tram", "Fir"))
    assert library.add(folder).failed == []
    assert ("Fir" in held(library), library.info().pages) == (True, 3)
    assert library.check().problems == []


@pytest.mark.parametrize("is_old", [False, True])
def test_one_broken_graph_among_many_keeps_its_triples(library, tmp_path, is_old):
    def write(number, rest):
        (tmp_path / "graphs" / f"{number}.ttl").write_text(
            f"@prefix : <http://x.test/> . :s{number} {rest} ."
        )

    (tmp_path / "graphs").mkdir()
    for number in range(501):
        write(number, ":likes :tea")
    library.add(tmp_path / "graphs")
    if is_old:
        as_format_1(library)
    write(250, "]")
    write(300, "]")
    write(7, ":likes :tea, :milk")
    (tmp_path / "graphs" / "8.ttl").unlink()
    assert failed(library.add(tmp_path / "graphs")) == ["250.ttl", "300.ttl"]
    # Format 1 does not say which triples were whose, so all stay for now.
    assert library.info().facts == 501 + is_old
    write(250, ":likes :tea")
    assert failed(library.add(tmp_path / "graphs")) == ["300.ttl"]
    assert "s300" in names(library.expand(["s1", "s2"], method="neighbour", top=600).ranking)
    write(300, ":likes :tea")
    library.add(tmp_path / "graphs")
    assert library.info().facts == 501


def test_a_file_that_a_newer_reader_finds_no_data_in_is_dropped(library, folder, monkeypatch):
    (folder / "odd.txt").write_text("\n".join(TREES))
    library.add(folder)
    monkeypatch.setattr(planning, "EXTRACTOR_VERSION", planning.EXTRACTOR_VERSION + 1)
    monkeypatch.setattr("suchlike.extraction.jobs.parse_part", _without("odd.txt"))
    assert library.add(folder).failed == []
    assert held(library) == {*FRUIT, *VEHICLES}


def _without(name):
    return lambda part, *rest: () if part.path.name == name else parse_part(part, *rest)


def test_a_large_loss_of_files_needs_the_flag(library, tmp_path, folder):
    many = write_pages(tmp_path / "many", **{f"p{n}": [f"{tree} {n}" for tree in TREES] for n in range(10)})
    library.add(many)
    for number in range(8):
        (many / f"p{number}.html").unlink()
    with pytest.raises(LossError, match="8 of its 10 pages"):
        library.add(many)
    done = run("add", many, folder, "-l", library.path)
    assert (done.returncode, "--accept-loss" in done.stderr, library.info().pages) == (1, True, 12)
    done = run("expand", "Apple", "--from", many, "--accept-loss", "-l", library.path)
    assert (done.returncode, library.info().pages) == (0, 4)


@pytest.mark.parametrize(
    ("name", "line"),
    [("a.txt", "Star {}\n"), ("a.nt", "<http://x.test/{}> <http://x.test/p> <http://x.test/o> .\n")],
)
def test_a_file_cut_short_needs_the_flag(library, tmp_path, name, line):
    (tmp_path / name).write_text("".join(map(line.format, range(100))))
    library.add(tmp_path / name)
    (tmp_path / name).write_text("".join(map(line.format, range(10))))
    with pytest.raises(LossError, match="90 of its 100"):
        library.add(tmp_path / name)
    assert library.add(tmp_path / name, accept_loss=True).replaced


def test_an_empty_name_is_not_the_current_folder(library, folder, monkeypatch):
    library.add(folder)
    monkeypatch.chdir(folder)
    for command in (library.remove, library.add):
        with pytest.raises(SuchlikeError, match="is empty"):
            command("")
    assert library.remove(".") == [str(folder)]


def test_a_file_is_not_called_removed_while_its_folder_answers_for_it(library, folder):
    library.add([folder, folder / "fruit.html"])
    with pytest.raises(SuchlikeError, match="also came in as part of"):
        library.remove(folder / "fruit.html")
    (folder / "fruit.html").unlink()
    library.add(folder)
    library.remove(folder / "fruit.html")
    assert held(library) == set(VEHICLES)


@pytest.mark.parametrize("also_by_path", [False, True])
def test_a_link_that_leads_elsewhere_replaces_its_old_target(library, folder, tmp_path, also_by_path):
    link = tmp_path / "current"
    link.symlink_to(folder)
    if also_by_path:
        library.add(folder)
    library.add(link)
    link.unlink()
    link.symlink_to(write_pages(tmp_path / "next", trees=TREES))
    library.add(link)
    assert held(library) == {*TREES, *(FRUIT + VEHICLES) * also_by_path}
    link.unlink()
    library.remove(link)
    assert "Elm" not in held(library)


def test_addresses_outlast_the_flag_and_the_map(library, folder, tmp_path):
    def addresses():
        return sorted(page.url for page in library.documents())

    stems = ("fruit", "trees", "vehicles")
    (tmp_path / "map.tsv").write_text("".join(f"{stem}.html\thttp://a.test/{stem}\n" for stem in stems))
    library.add(folder, url_map=tmp_path / "map.tsv")
    assert library.add(folder).unchanged
    library.add(write_pages(folder, trees=TREES))
    shutil.move(tmp_path / "map.tsv", tmp_path / "elsewhere")
    library.add(write_pages(folder, fruit=FRUIT[1:]))
    assert addresses() == [f"http://a.test/{stem}" for stem in stems]


def test_a_loss_is_weighed_rightly_where_names_are_too_many_to_count_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(replacement, "_EXACT_COUNT", 500)
    library, file = Library(tmp_path / "library"), tmp_path / "stars.txt"

    def add(count):
        file.write_text("\n".join(f"Star number {number}" for number in range(count)))
        return library.add(file)

    add(5000)
    with pytest.raises(SuchlikeError, match=r"It would lose [23],\d+ of its [45],\d+ names"):
        add(2000)
    assert add(3000).replaced == [str(file)]
