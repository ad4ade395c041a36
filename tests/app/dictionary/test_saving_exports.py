import os

import pytest

from suchlike import SuchlikeError
from suchlike.dictionary.exports import FORMATS
from tests.samples import run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and resource limits")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "own", [b"name,price\nBosch,12\n", b"Makita\nBosch\n", b"Bosch\nEinhell\n", b"\xff\0"]
)
def test_the_users_own_file_is_replaced_only_when_told(plain, tmp_path, form, own):
    (path := tmp_path / "brands.csv").write_bytes(own)
    with pytest.raises(SuchlikeError, match="--force"):
        plain.export(form, path)
    assert path.read_bytes() == own
    assert plain.export(form, path, force=True) == path.read_text("utf-8-sig")


def test_an_earlier_export_is_replaced_unless_it_was_edited(plain, tmp_path):
    (path := tmp_path / "out").touch()
    for form in FORMATS:
        plain.accept("Hilti")
        plain.export(form, path)
        plain.undo()
    assert plain.export("txt", path) == path.read_text()
    path.write_text("Bosch\nMakita\n")
    with pytest.raises(SuchlikeError, match="changed since"):
        plain.export("txt", path)


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_with_no_checksum_is_known_by_its_lines(plain, tmp_path, form):
    (path := tmp_path / "out").write_bytes(plain.export(form).encode())
    plain.accept("Hilti")
    plain.remove("Makita")
    assert plain.export(form, path) == path.read_text("utf-8-sig")


@posix_only
def test_a_write_that_fails_leaves_the_last_export_whole(plain, tmp_path):
    import resource

    before = plain.export("csv", path := tmp_path / "out.csv")
    plain.accept("Hilti")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    refused = run("dict", "export", plain.path, "-f", "csv", "-o", path, preexec_fn=fill_the_disk)
    assert refused.returncode == 1 and "Nothing was changed" in refused.stderr
    assert path.read_text("utf-8-sig") == before


@posix_only
def test_a_link_is_followed_and_a_pipe_is_written_to(plain, tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "out")
    assert plain.export("txt", link) == (tmp_path / "out").read_text() and link.is_symlink()
    assert run("dict", "export", plain.path, "-o", "/dev/stdout").stdout == plain.export()
