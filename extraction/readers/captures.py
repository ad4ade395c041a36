"""What archives of the web share: which responses are pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from suchlike.extraction.inputs import Page
from suchlike.extraction.limits import HEADER_BYTES, NESTING, PAGE_BYTES, megabytes
from suchlike.extraction.readers.source import Source
from suchlike.extraction.readers.wire import DECODING_ERRORS, Block, decode, read_headers
from suchlike.extraction.text import is_html, is_html_type, without_surrogates

_TOO_LARGE = f"pages larger than {megabytes(PAGE_BYTES)}"
_NOT_HTML = "images, scripts and other responses that are not pages"
PARTIAL = "responses saved only in part"
UNDECODABLE = "responses that cannot be decoded"
CUT_OFF = "archives that are cut off or damaged, read up to that point"

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ +(\d{3})")


@dataclass(frozen=True)
class Capture:
    """One response in an archive. Its methods count whatever they turn down."""

    source: Source
    url: str
    captured: float | None = None
    content_type: str | None = None
    is_truncated: bool = False
    """The crawler stopped reading it, as Common Crawl does with long pages."""
    is_renewable: bool = True

    @property
    def origin(self) -> str:
        return f"{self.source.origin}#{without_surrogates(self.url)}"

    def skip(self, reason: str) -> None:
        self.source.skips.add(reason, self.origin)

    def is_wanted(self, size: int, status: int = 200) -> bool:
        """Whether the body is worth reading."""
        if 300 <= status < 400:
            self.skip("redirects")
        elif status == 206:
            self.skip(PARTIAL)
        elif not 200 <= status < 300:
            self.skip("error pages (such as 404 and 500)")
        elif self.content_type and not is_html_type(self.content_type):
            self.skip(_NOT_HTML)
        elif size > PAGE_BYTES:
            self.skip(_TOO_LARGE)
        else:
            return True
        return False

    def page(self, body: bytes | str) -> Iterator[Page]:
        if len(body) > PAGE_BYTES:
            self.skip(_TOO_LARGE)
        elif not body:
            self.skip("responses saved without a body")
        elif not is_html(self.content_type, body):
            self.skip(_NOT_HTML)
        else:
            if self.is_truncated and isinstance(body, bytes):
                # The text after the last tag may be half a name.
                body = body[: body.rfind(b"<")]
            url = without_surrogates(self.url) if re.match("https?://", self.url, re.IGNORECASE) else None
            yield Page(body, self.origin, url, self.captured, self.content_type, self.is_renewable)

    def http_page(self, response: Block) -> Iterator[Page]:
        """The page in a response as it came over the wire."""
        status = _STATUS_LINE.match(response.readline(HEADER_BYTES))
        headers = read_headers(response)
        if status and status[1].startswith(b"1") and response.left:
            # An interim response, such as 100 Continue, precedes the real one.
            status, headers = _STATUS_LINE.match(response.readline(HEADER_BYTES)), read_headers(response)
        if status is None or headers is None:
            self.skip(UNDECODABLE)
            return
        typed = replace(self, content_type=headers.get("content-type"))
        if not typed.is_wanted(response.left, int(status[1])):
            return
        body = response.read()
        codings = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}"
        try:
            for coding in reversed(re.findall(r"[\w-]+", codings.lower())[-NESTING:]):
                body = decode(body, coding)
                self.source.allowance.spend(len(body))
        except DECODING_ERRORS:
            # Some archivers store the decoded body under the original headers.
            if not is_html(None, body):
                self.skip(UNDECODABLE)
                return
        yield from typed.page(body)


def seconds(timestamp: str) -> float | None:
    """An ISO 8601 time, which is in UTC unless it says otherwise."""
    # WARC 1.1 allows a year or a month alone.
    if len(timestamp) in (len("2020"), len("2020-01")):
        timestamp = f"{timestamp}-01-01"[: len("2020-01-01")]
    try:
        moment = datetime.fromisoformat(timestamp)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
