"""WARC 1.1 records, each a gzip member of its own."""

import zlib
from base64 import b32encode
from datetime import UTC, datetime
from hashlib import sha1
from http.client import responses
from uuid import uuid4

from scrapy.http import Response

from suchlike.extraction.web_address import as_requested, without_secrets

_GZIP = 16 + zlib.MAX_WBITS
# A body is stored decoded, which makes the first three untrue. The others may carry a session.
_LEFT_OUT = (b"content-length", b"content-encoding", b"transfer-encoding")
_SECRET = (b"cookie", b"auth", b"token", b"session", b"key", b"secret")


def digest(content: bytes) -> str:
    return "sha1:" + b32encode(sha1(content, usedforsecurity=False).digest()).decode()


def info_record(filename: str, software: str) -> bytes:
    block = f"software: {software}\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n".encode()
    return _record("warcinfo", {"WARC-Filename": filename, "Content-Type": "application/warc-fields"}, block)


def page_record(url: str, response: Response, payload_digest: str) -> bytes:
    """No request record goes with it, so that no credential can reach the archive."""
    fields = {"WARC-Target-URI": as_requested(url), "WARC-Payload-Digest": payload_digest}
    if "playwright" in response.flags:
        # What a browser built is not the server's response.
        return _record("resource", fields | {"Content-Type": "text/html; charset=utf-8"}, response.body)
    lines = [f"HTTP/1.1 {response.status} {responses.get(response.status, '')}".encode()]
    for name, values in response.headers.items():
        if name.lower() not in _LEFT_OUT and not any(word in name.lower() for word in _SECRET):
            lines += [b"%s: %s" % (name, _shown(value)) for value in values]
    lines += [b"Content-Length: %d" % len(response.body), b"", response.body]
    fields["Content-Type"] = "application/http; msgtype=response"
    return _record("response", fields, b"\r\n".join(lines))


def _shown(header: bytes) -> bytes:
    return without_secrets(header.decode("latin-1")).encode("latin-1")


def payload_of(record: bytes) -> bytes:
    head, _, block = zlib.decompress(record, _GZIP)[:-4].partition(b"\r\n\r\n")
    return block.partition(b"\r\n\r\n")[2] if b"\nWARC-Type: response\r" in head else block


def _record(kind: str, fields: dict[str, str], block: bytes) -> bytes:
    fields = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<urn:uuid:{uuid4()}>",
        "WARC-Date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
        **fields,
        "WARC-Block-Digest": digest(block),
        "Content-Length": str(len(block)),
    }
    head = "WARC/1.1\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return zlib.compress(b"%s\r\n%s\r\n\r\n" % (head.encode(), block), level=1, wbits=_GZIP)
