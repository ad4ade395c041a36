"""What to crawl, checked and with the passwords taken out of its addresses."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from importlib.util import find_spec
from urllib.parse import unquote_to_bytes, urlsplit

from suchlike.crawler.options import CrawlError, CrawlOptions
from suchlike.crawler.urls import host_of, origin_of, site_of, with_scheme
from suchlike.extraction.web_address import normalise, without_secrets

_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_PASSWORD = re.compile(r"[^/]*@")
_HARMLESS_HEADERS = ("Accept", "Accept-Language", "From", "User-Agent")


@dataclass(frozen=True)
class Job:
    urls: list[str] = field(repr=False)
    seeds: list[str]
    search: str | None
    """The address of the search API, in a crawl that is to search."""
    options: CrawlOptions
    credentials: dict[str, dict[str, str]] = field(repr=False)
    """For an origin, the headers that only it may see."""

    @classmethod
    def of(
        cls,
        urls: Iterable[str] = (),
        *,
        seeds: Iterable[str] = (),
        web: bool = False,
        options: CrawlOptions | None = None,
    ) -> "Job":
        options = options or CrawlOptions()
        typed, seeds = [with_scheme(url) for url in _texts(urls)], _texts(seeds)
        if web and not seeds:
            raise CrawlError("A web search needs seeds to search for; give two or three examples.")
        if not web and not typed:
            raise CrawlError("There is nothing to crawl; give an address, or seeds and --web.")
        if options.render and not find_spec("scrapy_playwright"):
            raise CrawlError("Rendering needs Playwright. Install Suchlike with its `render` extra.")
        search = [_search_api(options.search)] if web else []
        return cls(
            list(dict.fromkeys(_checked(url, routes=options.render) for url in typed)),
            seeds,
            _checked(search[0]) if web else None,
            options,
            _credentials(typed + search, options),
        )

    @property
    def public_headers(self) -> dict[str, str]:
        return {name: value for name, value in self.options.headers.items() if name in _HARMLESS_HEADERS}

    @property
    def name(self) -> str:
        """One name for each `key`, fit to show and to type."""
        starts = self._starts
        if self.search is None and len(starts) == 1:
            return starts[0]
        return f"{starts[0] if starts else f'search:{min(self.seeds)}'}+{self.key[:6]}"

    @property
    def key(self) -> str:
        """The same for crawls that can share an archive: those that start in the same places."""
        return self._digest_with(self._starts)

    @property
    def _starts(self) -> list[str]:
        return sorted(set(map(without_secrets, self.urls)))

    def _digest_with(self, starts: list[str]) -> str:
        return _digest(starts, self.search and [self.search, sorted(self.seeds)])

    @property
    def course(self) -> str:
        """The same for crawls that can share a frontier: those that would queue the same pages."""
        steering = ("max_depth", "include", "exclude", "sitemaps", "render")
        # With a new token, the addresses that wait with the old one are of no use.
        start = self._digest_with(sorted(self.urls))
        return _digest(start, sorted(self.seeds), [getattr(self.options, name) for name in steering])

    def by_site(self) -> list["Job"]:
        """A job for each site, with only that site's credentials."""
        if self.search:
            raise CrawlError("A web search cannot be split by site; run it without --cluster.")
        sites: dict[str, list[str]] = {}
        for url in self.urls:
            sites.setdefault(site_of(url), []).append(url)
        options = replace(self.options, headers=self.public_headers)
        return [
            Job(
                urls,
                self.seeds,
                None,
                options,
                {at: sent for at, sent in self.credentials.items() if site_of(f"{at}/") == site},
            )
            for site, urls in sites.items()
        ]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Job":
        fields = json.loads(text)
        return cls(**fields | {"options": CrawlOptions(**fields["options"])})


def _texts(given: Iterable[str]) -> list[str]:
    texts = (text.strip() for text in ([given] if isinstance(given, str) else given))
    return list(dict.fromkeys(filter(None, texts)))


def _checked(address: str, *, routes: bool = False) -> str:
    if url := normalise(address, routes=routes):
        return url
    raise CrawlError(
        f"{_PASSWORD.sub('', without_secrets(address))[:200]!r} is not a web address; give one like https://example.org/brands."
    )


def _search_api(search: str) -> str:
    search = search.strip()
    if _LANGUAGE.fullmatch(search.lower()):
        return f"https://{search}.wikipedia.org/w/api.php"
    address = with_scheme(search)
    if host_of(url := _checked(address)).endswith(".wikipedia.org"):
        return f"https://{host_of(url)}/w/api.php"
    address = address.partition("?")[0].rstrip("/")
    return address if address.endswith(("/api.php", "/search")) else f"{address}/search"


def _credentials(addresses: list[str], options: CrawlOptions) -> dict[str, dict[str, str]]:
    secret = {name: value for name, value in options.headers.items() if name not in _HARMLESS_HEADERS}
    credentials = {origin_of(_checked(addresses[0])): secret}
    for address in addresses:
        if (parts := urlsplit(address)).username:
            login = b64encode(unquote_to_bytes(f"{parts.username}:{parts.password or ''}")).decode()
            credentials.setdefault(origin_of(_checked(address)), {})["Authorization"] = f"Basic {login}"
    # They may follow their host from http to https, never the other way.
    return {re.sub("^http:", "https:", origin): sent for origin, sent in credentials.items()} | credentials


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:12]
