"""Bytes to text."""

from codecs import BOM_UTF8
from contextlib import suppress

import chardet
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

_UNICODE = ("utf-8", "utf-8-sig", "utf-16")
# Labels that a browser knows and that name no real encoding.
_NOT_ENCODINGS = ("replacement", "x-user-defined")
# The first two would rewrite plain ASCII. The others were hardly ever used, but look like cp1252.
_NEVER_MEANT = ("utf-7", "hz", "iso-8859-3", "iso-8859-16")


def decode_text(data: bytes) -> str:
    """A list or table, which does not say what its encoding is."""
    found = chardet.detect(
        data, max_bytes=len(data) + 1, prefer_superset=True, exclude_encodings=_NEVER_MEANT
    )
    return data.decode(found["encoding"] or "utf-8", "replace")


def page_as_utf8(body: bytes, content_type: str | None = None) -> bytes:
    """Most pages are that already. UTF-16 and ISO-2022 would pass for it, but for their NULs and escapes."""
    if b"\0" not in body and b"\x1b" not in body:
        with suppress(UnicodeDecodeError):
            body.decode()
            return body.removeprefix(BOM_UTF8)
    return decode_page(body, content_type).encode(errors="replace")


def decode_page(body: bytes, content_type: str | None = None) -> str:
    """Valid UTF-8 outranks the declared encoding, which editors and browsers leave in a page they convert."""
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(body)
    declared = None if declared in _NOT_ENCODINGS else declared
    found = chardet.detect(
        body,
        max_bytes=len(body) + 1,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.ALL if declared else chardet.EncodingEra.MODERN_WEB,
        include_encodings=[*_UNICODE, declared] if declared else None,
        exclude_encodings=None if declared else _NEVER_MEANT,
        no_match_encoding=declared or "cp1252",
    )
    return body.decode(found["encoding"] or declared or "utf-8", "replace")
