import ssl
import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import certifi
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from suchlike.crawler import CrawlError, process
from tests.crawler.sites import archived, crawl, skipped, text
from tests.crawler.test_browser import pytestmark as needs_chromium

PEM = serialization.Encoding.PEM
# As in the wheels for Windows and macOS, OpenSSL finds nothing unless its variables say where.
NO_DEFAULT_PATHS = """
from OpenSSL import SSL
SSL.Context._fallback_default_verify_paths = lambda *_: None
from suchlike.crawler import spider
spider.main()
"""


class Authority:
    def __init__(self, folder, name):
        self.key, self.name = (
            ec.generate_private_key(ec.SECP256R1()),
            x509.Name.from_rfc4514_string(f"CN={name}"),
        )
        self.file = folder / f"{name}.pem"
        self.file.write_bytes(self._signed(self.name, self.key, x509.BasicConstraints(True, None)))

    def _signed(self, name, key, extension):
        now, serial = datetime.now(UTC), x509.random_serial_number()
        return (
            x509.CertificateBuilder(
                self.name, name, key.public_key(), serial, now - timedelta(1), now + timedelta(1)
            )
            .add_extension(extension, critical=True)
            .sign(self.key, hashes.SHA256())
            .public_bytes(PEM)
        )

    def tls_for(self, host):
        key, names = ec.generate_private_key(ec.SECP256R1()), [x509.IPAddress(ip_address(host))]
        private = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        signed = self._signed(
            x509.Name.from_rfc4514_string("CN=site"), key, x509.SubjectAlternativeName(names)
        )
        (path := self.file.with_suffix(".site")).write_bytes(signed + private)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(path)
        return tls


@pytest.fixture
def authority(tmp_path, monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", "-c", NO_DEFAULT_PATHS])
    return Authority(tmp_path, "ours")


@pytest.mark.parametrize("render", [False, pytest.param(True, marks=needs_chromium)])
def test_only_a_trusted_certificate_for_the_right_host_is_accepted(
    serve, authority, tmp_path, monkeypatch, render
):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    script = text("document.write('by a ' + 'script')", "text/javascript")
    unknown = serve({"*": script}, tls=Authority(tmp_path, "unknown").tls_for("127.0.0.1"))
    misnamed = serve({"*": script}, tls=authority.tls_for("127.0.0.2"))
    home = "".join(f'<script src="{origin}/a.js"></script>' for origin in ("", unknown.url, misnamed.url))
    site = serve({"/": f"<p>secure{home}", "/a.js": script}, tls=authority.tls_for("127.0.0.1"))

    report = crawl(tmp_path / "crawl", site.url, unknown.url, misnamed.url, render=render)

    ((url, body),) = archived(tmp_path / "crawl")
    assert (url, body.count(b"by a script")) == (f"{site.url}/", render)
    assert skipped(report, "not trusted") == skipped(report, "for another host") == 1 + render
    assert not unknown.log + misnamed.log


@pytest.mark.parametrize("store", ["certifi", "system"])
def test_authorities_are_found_where_openssl_has_none(serve, authority, tmp_path, monkeypatch, store):
    if store == "certifi":
        monkeypatch.setattr(certifi, "contents", authority.file.read_text)
    else:
        # On Windows, this is what reads the system's stores.
        monkeypatch.setattr(
            ssl.SSLContext,
            "load_default_certs",
            lambda context, _: context.load_verify_locations(authority.file),
        )
    site = serve({"/": "<p>secure"}, tls=authority.tls_for("127.0.0.1"))
    assert crawl(tmp_path / "crawl", site.url).fetched == 1


def test_a_missing_file_of_authorities_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "lost.pem"))
    with pytest.raises(CrawlError, match=r"SSL_CERT_FILE.*lost\.pem"):
        crawl(tmp_path, "https://127.0.0.1/")
