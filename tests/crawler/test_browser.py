from importlib.util import find_spec
from shutil import which

import pytest

from tests.crawler.sites import Reply, archived, crawl, redirect, skipped, text

pytestmark = pytest.mark.skipif(
    not (find_spec("scrapy_playwright") and which("chromium")), reason="needs Chromium and the render extra"
)

ENDLESS_LIST = """
let batch = 0, busy = false;
async function more() {
  if (busy || batch > 1) return;
  busy = true;
  const names = await (await fetch("/names", {method: "POST", body: batch++})).json();
  for (const name of names) list.innerHTML += `<li style="height: 900px"><a href="/${name}">${name}</a>`;
  busy = false;
}
onscroll = more; more();
"""


def test_a_list_that_scripts_build_is_archived_and_followed(serve, tmp_path, system):
    shell = "<meta charset=latin-1><ul id=list></ul><p>Café<script src=/app.js></script>"
    site = serve(
        {
            "/": Reply(shell.encode("latin-1"), headers={"Content-Type": "text/html; charset=iso-8859-1"}),
            "/app.js": text(ENDLESS_LIST, "text/javascript"),
            "/names": lambda seen: text('["Oslo"]' if seen.body == b"0" else '["Bern"]', "application/json"),
            "*": "<p>a city<script>location = '/elsewhere'</script>",
        }
    )
    crawl(tmp_path, site.url, render=True)
    pages = {url.removeprefix(site.url): body.decode() for url, body in archived(tmp_path)}
    assert set(pages) == {"/", "/Oslo", "/Bern", "/elsewhere"}
    assert all(words in pages["/"] for words in (">Oslo<", ">Bern<", "Café"))
    assert "a city" in pages["/Oslo"]


def test_each_route_of_a_single_page_application_is_a_page(serve, tmp_path):
    site = serve(
        {"/": "<a href='#/b'>b</a><a href='#top'>top</a><script>document.write(location.hash)</script>"}
    )
    crawl(tmp_path, f"{site.url}/#/a", render=True)
    shown = {
        url.removeprefix(site.url): body.partition(b"</script>")[2][:3] for url, body in archived(tmp_path)
    }
    assert (shown["/#/a"], shown["/#/b"], len(shown)) == (b"#/a", b"#/b", 3)


def test_the_browsers_own_requests_keep_the_rules(serve, serve_public, tmp_path):
    inside = serve({"*": "secret"})
    partner = serve_public({"*": text("")})
    socket = inside.url.replace("http", "ws")
    home = f"""
        <link rel=prefetch href="{inside.url}/prefetch"><img src="{inside.url}/img">
        <iframe src="{inside.url}/frame"></iframe><script src="{partner.url}/lib.js"></script>
        <script>
          fetch("{inside.url}/fetch"); fetch("/inward"); fetch("/outward"); new WebSocket("{socket}/socket");
          navigator.sendBeacon("{inside.url}/beacon"); open("{inside.url}/popup");
          new Worker(URL.createObjectURL(new Blob(["fetch('{inside.url}/worker')"])));
        </script>"""
    site = serve_public(
        {"/": home, "/inward": redirect(inside.url), "/outward": redirect(f"{partner.url}/data")}
    )

    report = crawl(tmp_path, site.url, render=True, headers={"Authorization": "Bearer sesame"})

    assert report.fetched == 1
    assert not inside.log
    assert skipped(report, "private address") >= 2
    assert {"/lib.js", "/data"} <= set(partner.paths)
    assert not any(seen.headers["Authorization"] for seen in partner.log)
    assert all(seen.headers["Authorization"] for seen in site.log)
