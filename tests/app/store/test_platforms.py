"""What macOS, Windows and read-only drives do otherwise, simulated where this system lacks it."""

import errno
import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from suchlike import Library
from suchlike.store import files
from tests.samples import FRUIT, SUCHLIKE, write_pages


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "pages", fruit=FRUIT))
    return library


def read_only_run(library, *arguments):
    # Root may write anywhere until it gives that up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    paths = [library.path, *library.path.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        command = [*unprivileged, *SUCHLIKE, *arguments, "--library", library.path]
        return subprocess.run(command, capture_output=True, encoding="utf-8")
    finally:
        for path in paths:
            path.chmod(0o755)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_read_only_library_is_checked(library):
    done = read_only_run(library, "check")
    assert (done.returncode, done.stderr) == (0, "The library is sound.\n")
    assert "Cannot write" in read_only_run(library, "check", "--rebuild").stderr
    for pattern in ("segments/*/lists.parquet", "index/*/checksums.json", "suchlike.json"):
        next(library.path.glob(pattern)).write_text("damaged")
    done = read_only_run(library, "check")
    assert (done.returncode, done.stderr.count("Damaged "), done.stderr.count("may write")) == (1, 3, 2)


def test_a_file_that_is_briefly_held_open_is_replaced_and_read(tmp_path, monkeypatch):
    def held(action, refusals):
        def attempt(*arguments):
            if next(refusals, False):
                raise PermissionError(errno.EACCES, "Access is denied")
            return action(*arguments)

        return attempt

    monkeypatch.setattr(files, "_PAUSES", [0] * 3)
    monkeypatch.setattr(Path, "replace", held(Path.replace, iter([True] * 3 + [False] + [True] * 4)))
    monkeypatch.setattr(Path, "read_bytes", held(Path.read_bytes, iter([True])))
    files.replace_file(tmp_path / "a", b"first")
    with pytest.raises(PermissionError):
        files.replace_file(tmp_path / "a", b"second")
    assert [files.read_file(path) for path in tmp_path.iterdir()] == [b"first"]


def test_macos_is_told_to_empty_the_drives_cache(tmp_path, monkeypatch):
    fcntl, calls = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: calls.append((command, path.exists())))
    files.replace_file(path := tmp_path / "a", b"content")
    assert calls == [(51, False), (51, True)]


def test_a_drive_that_cannot_sync_a_folder_is_written(tmp_path, monkeypatch):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    files.replace_file(tmp_path / "a", b"content")
    files.seal(tmp_path)
    assert list(json.loads((tmp_path / "checksums.json").read_bytes())) == ["a"]


def test_the_files_that_finder_leaves_do_no_harm(library, tmp_path):
    for path in [*library.path.rglob("*"), *(tmp_path / "pages").iterdir()]:
        for name in (f"._{path.name}", ".DS_Store"):
            path.with_name(name).write_bytes(b"\0\5\26\7")
    copy = Library(shutil.copytree(library.path, tmp_path / "copy"))
    assert copy.add(tmp_path / "pages").failed == []
    assert copy.check(rebuild=True).problems == []
    assert copy.info().entities == len(FRUIT)


@pytest.mark.skipif(sys.platform != "linux", reason="simulates with hard links what others do by themselves")
def test_a_path_in_another_case_or_form_is_the_same_source(tmp_path):
    (first := tmp_path / "Köln.txt").write_text("\n".join(FRUIT))
    (same := tmp_path / "ko\u0308ln.txt").hardlink_to(first)
    (other := tmp_path / "KÖLN.txt").write_text("\n".join(FRUIT))
    library = Library(tmp_path / "library")
    for path in (first, same, other):
        library.add(path)
    assert len(library.info().sources) == 2
    assert library.remove(same) == [str(first)]


def test_a_pipe_in_a_windows_code_page_gets_whole_names(library):
    command = [*SUCHLIKE, "expand", "Apple", "İzmir", "--library", library.path]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "“İzmir” was not found" in done.stderr.decode()
