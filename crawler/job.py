"""What to crawl and how, checked, and with the passwords taken out of its addresses."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from importlib.util import find_spec
from urllib.parse import unquote_to_bytes, urlsplit

from suchlike.crawler.report import CrawlError
from suchlike.crawler.urls import host_of, origin_of, site_of, with_scheme
from suchlike.extraction.web_address import normalise, without_secrets

PRODUCT = "Suchlike"
"""Our name in the user agent, and in the rules that sites give robots."""
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_PROXY = re.compile(r"(?:http://)?(?:[^/]*@)?(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?/?", re.IGNORECASE)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_PASSWORD = re.compile(r"[^/]*@")
_HARMLESS_HEADERS = ("Accept", "Accept-Language", "From", "User-Agent")


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    max_pages: int = 1000
    max_depth: int = 20
    """Links from a start address. The next page of a listing is no deeper than the one before it."""
    max_minutes: float = 30.0
    delay: float = 0.5
    """Seconds between requests to one host. A longer `Crawl-delay` in its robots.txt wins."""
    include: Sequence[str] = ()
    """Regular expressions. If there are any, only links that match one are followed."""
    exclude: Sequence[str] = ()
    sitemaps: bool = True
    render: bool = False
    """Run each page's JavaScript in Chromium."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Any that may be a credential goes only to the host of the first start address."""
    proxy: str | None = field(default=None, repr=False)
    search: str = "en"
    """Where a web crawl searches: a Wikipedia's language code, a wiki's api.php, or a SearXNG address."""

    def __post_init__(self) -> None:
        _check_number("max_pages", self.max_pages, 1, whole=True)
        _check_number("max_depth", self.max_depth, 0, whole=True)
        _check_number("max_minutes", self.max_minutes, 0.001)
        _check_number("delay", self.delay, 0)
        for name in ("include", "exclude"):
            object.__setattr__(self, name, _patterns(getattr(self, name)))
        object.__setattr__(self, "headers", _headers(self.headers))
        if self.proxy is not None and not _PROXY.fullmatch(self.proxy):
            raise CrawlError("The proxy must be an HTTP proxy, written http://[user:password@]host:port.")


def _check_number(name: str, value: float, least: float, *, whole: bool = False) -> None:
    if not (isinstance(value, int if whole else (int, float)) and value >= least):
        raise CrawlError(
            f"{name} must be a {'whole ' if whole else ''}number of at least {least}, not {value!r}."
        )


def _patterns(given: Sequence[str]) -> tuple[str, ...]:
    patterns = (given,) if isinstance(given, str) else tuple(given)
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise CrawlError(
                f"{pattern!r} is not a regular expression ({error}); write one such as '/brands/.*'."
            ) from None
    return patterns


def _headers(given: Mapping[str, str]) -> dict[str, str]:
    # The messages leave out the text, which may be a secret.
    for name, value in given.items():
        if not _HEADER_NAME.fullmatch(name):
            raise CrawlError("A header's name must be one word, as in 'Accept-Language: de'.")
        if not (isinstance(value, str) and value.isprintable()):
            raise CrawlError(f"The value of the {name} header must be text on one line.")
    return {name.title(): value for name, value in given.items()}


@dataclass(frozen=True)
class CrawlJob:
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
    ) -> "CrawlJob":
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
    def frontier_key(self) -> str:
        """The same for crawls that can share a frontier: those that would queue the same pages."""
        steering = ("max_depth", "include", "exclude", "sitemaps", "render")
        # With a new token, the addresses that wait with the old one are of no use.
        start = self._digest_with(sorted(self.urls))
        return _digest(start, sorted(self.seeds), [getattr(self.options, name) for name in steering])

    def by_site(self) -> list["CrawlJob"]:
        """A job for each site, with only that site's credentials."""
        if self.search:
            raise CrawlError("A web search cannot be split by site; run it without --cluster.")
        sites: dict[str, list[str]] = {}
        for url in self.urls:
            sites.setdefault(site_of(url), []).append(url)
        options = replace(self.options, headers=self.public_headers)
        return [
            CrawlJob(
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
    def from_json(cls, text: str) -> "CrawlJob":
        fields = json.loads(text)
        return cls(**fields | {"options": CrawlOptions(**fields["options"])})


def _texts(given: Iterable[str]) -> list[str]:
    texts = (text.strip() for text in ([given] if isinstance(given, str) else given))
    return list(dict.fromkeys(filter(None, texts)))


def _checked(address: str, *, routes: bool = False) -> str:
    if url := normalise(address, routes=routes):
        return url
    shown = _PASSWORD.sub("", without_secrets(address))[:200]
    raise CrawlError(f"{shown!r} is not a web address; give one like https://example.org/brands.")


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
