"""Loopback web sites for tests, and a look into what a crawl archived."""

import socket
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from warcio.archiveiterator import ArchiveIterator

from suchlike.crawler import CrawlJob, CrawlOptions, run_crawl


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    path: str
    headers: object
    time: float
    body: bytes
    status: int = 0


class Site:
    """`pages` maps a path to HTML, a `Reply`, or a function of the request. "*" answers the rest."""

    def __init__(self, url, pages):
        self.url, self.pages, self.log = url, pages, []

    @property
    def paths(self):
        return [seen.path for seen in self.log]

    def reply(self, seen):
        page = self.pages.get(
            seen.path, None if seen.path in ("/robots.txt", "/sitemap.xml") else self.pages.get("*")
        )
        page = page(seen) if callable(page) else page
        return Reply(status=404) if page is None else page if isinstance(page, Reply) else Reply(page)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.path, self.headers, time.monotonic(), sent)
        self.server.site.log.append(seen)
        reply = self.server.site.reply(seen)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        tag = f'"{sha1(body).hexdigest()}"'
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body), "ETag": tag}
        headers |= reply.headers
        is_same = reply.status == 200 and tag == headers["ETag"] == self.headers.get("If-None-Match")
        seen.status = 304 if is_same else reply.status
        self.send_response(seen.status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if is_same else body)

    do_POST = do_GET

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(pages, host="127.0.0.1", tls=None):
    with _Server((host, 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.site = Site(f"{'https' if tls else 'http'}://{host}:{server.server_port}", pages)
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.site
        finally:
            server.shutdown()


@contextmanager
def reserved_port():
    """A port for a server that is yet to start. It is bound meanwhile, so that no other test is given it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def text(body, kind="text/plain"):
    return Reply(body, headers={"Content-Type": kind})


def links(*hrefs):
    return "".join(f'<p><a href="{href}">see {href}</a>' for href in hrefs)


def listing(*names):
    return "<ul>" + "".join(f"<li>{name}</li>" for name in names) + "</ul>"


def crawl(folder, *urls, seeds=(), web=False, progress=None, **options):
    assert not web or options["search"].startswith("http://127.0.0."), "tests stay on loopback"
    job = CrawlJob.of(urls, seeds=seeds, web=web, options=CrawlOptions(**{"delay": 0} | options))
    return run_crawl(job, folder, progress)


def archived(folder):
    """Address and body of each page, as warcio reads them with its digest checks on."""
    pages = []
    for path in sorted(folder.glob("*.warc.gz")):
        with path.open("rb") as file:
            for record in ArchiveIterator(file, check_digests="raise"):
                body = record.content_stream().read()
                assert record.digest_checker.passed
                if record.rec_type != "warcinfo":
                    pages.append((record.rec_headers["WARC-Target-URI"], body))
    return pages


def archived_paths(folder):
    return sorted("/" + url.split("/", 3)[3] for url, _ in archived(folder))


def skipped(report, words):
    return sum(count for reason, count in report.skipped.counts.items() if words in reason)
