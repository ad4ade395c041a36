"""Who is refused, and that nothing outside the two folders is reached."""

import os
import re
import signal
import socket
import subprocess
from http.client import HTTPConnection

import httpx
import pytest
from typer.testing import CliRunner

from suchlike import Dictionary, SuchlikeError
from suchlike.cli import app
from suchlike.web.guard import REQUEST_BYTES, UPLOAD_BYTES
from suchlike.web.server import serve
from suchlike.web.workspace import Workspace
from tests.app.dictionary.shop import SEEDS
from tests.app.web.servers import TOKEN, serving
from tests.samples import SUCHLIKE


def test_only_this_machines_names_and_this_origin_are_answered(api):
    def status(**headers):
        return api.get(
            "overview", headers={name.replace("_", "-"): text for name, text in headers.items()}
        ).status_code

    own = f"127.0.0.1:{api.base_url.port}"
    for host in (own, "localhost", "LOCALHOST:1", "[::1]:8000"):
        assert status(host=host) == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "[", ""):
        assert status(host=host) == 403
    assert status(origin=f"http://{own}", sec_fetch_site="same-origin") == 200
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        assert status(origin=origin) == 403
    assert status(sec_fetch_site="cross-site") == 403


def test_the_page_may_run_only_its_own_scripts_and_not_be_framed(api):
    policy = api.get(api.base_url.join("/")).headers["content-security-policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy


def test_with_a_token_any_name_is_answered_but_only_with_it(library, folder):
    with serving(library, folder, TOKEN) as api:
        for given in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer ü".encode()}):
            assert api.get("overview", headers=given).status_code == 401
        assert api.get(
            "overview", headers={"Authorization": f"Bearer {TOKEN}", "Host": "box.example"}
        ).is_success


@pytest.mark.parametrize(
    ("host", "token", "cause"),
    [("box.invalid", None, "SUCHLIKE_TOKEN"), ("127.0.0.1", "short", "16 or more")],
)
def test_it_does_not_start_unguarded(library, folder, host, token, cause):
    with pytest.raises(SuchlikeError, match=cause):
        serve(Workspace(library, folder, demo=False), host, 0, token, pytest.fail)


def test_a_port_in_use_is_named(library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = ["serve", "--library", str(library.path), "--port", str(taken.getsockname()[1])]
        assert "Try another --port" in str(CliRunner().invoke(app, words).exception)


@pytest.mark.parametrize(
    ("method", "path", "header", "status"),
    [
        ("POST", "/api/expand", ("Content-Length", REQUEST_BYTES + 1), 413),
        ("PUT", "/api/uploads/batch/file", ("Content-Length", UPLOAD_BYTES + 1), 413),
        ("POST", "/api/expand", ("Transfer-Encoding", "chunked"), 411),
    ],
)
def test_too_large_a_request_is_refused_before_its_body(api, method, path, header, status):
    connection = HTTPConnection(api.base_url.host, api.base_url.port, timeout=30)
    connection.putrequest(method, path)
    connection.putheader(*header)
    connection.endheaders()
    assert connection.getresponse().status == status
    connection.close()


def test_dictionaries_outside_the_folder_are_out_of_reach(api, folder, tmp_path):
    outside = Dictionary.new(tmp_path / "outside.dict", SEEDS)
    (folder / "link.dict").symlink_to(outside.path)
    (folder / "new.dict").symlink_to(tmp_path / "absent.dict")
    for name in ("../outside", str(tmp_path / "outside"), "link"):
        assert api.post("expand", json={"dictionary": name}).status_code == 404
    assert (
        api.post("dictionaries", json={"label": "../new", "seeds": [{"name": "A"}]}).json()["name"] == "new-2"
    )
    assert not (tmp_path / "absent.dict").exists()


def test_uploads_stay_in_their_folder(api, library):
    batch = api.post("uploads").json()
    for path in (
        f"{batch}/..%2Fout.txt",
        f"{batch}/%2E%2E",
        f"{batch}/a%00b",
        f"{batch}/..%5Cout",
        "%2E%2E/out.txt",
    ):
        assert api.put(f"uploads/{path}", content=b"text").is_client_error
    assert api.post("uploads/%2E%2E").status_code == 404
    assert [path.name for path in (library.path / "uploads").rglob("*")] == [batch]


def test_a_crawl_takes_no_file(api, tmp_path):
    (tmp_path / "page.html").write_text("<p>Mine</p>")
    for address in ((tmp_path / "page.html").as_uri(), str(tmp_path / "page.html")):
        answer = api.post("crawls", json={"urls": [address]})
        assert answer.status_code == 400 and "http" in answer.json()["detail"]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_the_demo_serves_and_ends_quietly_on_ctrl_c(folder, tmp_path):
    (tmp_path / "temporary").mkdir()
    settings = {"cwd": folder, "env": os.environ | {"TMPDIR": str(tmp_path / "temporary")}, "text": True}
    with subprocess.Popen(
        [*SUCHLIKE, "serve", "--demo", "--port", "0"],
        stderr=subprocess.PIPE,
        **settings,
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            server.stderr.readline()
            found = httpx.get(f"{address}api/suggest?prefix=spa", timeout=60, trust_env=False).json()
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait(60)) == ("", 0)
    assert "Spain" in found and not list((tmp_path / "temporary").iterdir())
