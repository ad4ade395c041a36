"""What the extractor finds on one page."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from suchlike.extraction.web_address import all_without_secrets, without_secrets

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, slots=True)
class Record:
    name: str
    link: str | None
    attributes: dict[str, str]


@dataclass(slots=True, eq=False)
class Fields:
    """The cells of a table or of repeated records. Lists cut from one table share one of these."""

    names: list[str]
    rows: list[list[str]]
    """One text per name; empty where a record lacks the field."""


@dataclass(slots=True)
class ExtractedList:
    items: list[str]
    """The names, in the page's order."""
    links: list[str | None]
    """Where each name leads; absolute when the page's address is known."""
    kind: str
    weight: float
    """How much this looks like a list of content rather than a menu, above 0 and at most 1."""
    heading: str = ""
    column: str = ""
    """What the page calls the column or field that the items fill; empty if it does not say."""
    template: str = ""
    """A signature of the markup around the items, the same on each page of a listing."""
    fields: Fields | None = None
    rows: list[int] = field(default_factory=list)
    """With `fields`: the row of each item."""
    longer: dict[str, str] = field(default_factory=dict)
    """The names that were cut from longer texts, by text: `{"abs()": "abs"}`."""
    aliases: dict[str, str] = field(default_factory=dict)
    """The names that the table gives other names, by alias: `{"int8": "bigint"}`."""

    @property
    def records(self) -> list[Record]:
        pairs = zip(self.items, self.links, strict=True)
        if self.fields is None:
            return [Record(name, link, {}) for name, link in pairs]
        cells = [dict(zip(self.fields.names, self.fields.rows[row], strict=False)) for row in self.rows]
        own = self._own_field(self.fields.names, cells)
        return [
            Record(name, link, {key: text for key, text in row.items() if text and key != own})
            for (name, link), row in zip(pairs, cells, strict=True)
        ]

    def _own_field(self, keys: list[str], cells: list[dict[str, str]]) -> str | None:
        """The field that the names were read from: it holds most of them, and little else."""

        def fit(key: str) -> tuple[int, bool, int]:
            texts = [row.get(key, "") for row in cells]
            return sum(map(str.__contains__, texts, self.items)), key == self.column, -sum(map(len, texts))

        best = max(keys, key=fit, default=None)
        return best if best is not None and 2 * fit(best)[0] > len(cells) else None


@dataclass(frozen=True, slots=True)
class Markup:
    """What a page shows, to be cut into snippets together with many other pages."""

    html: bytes
    base: str | None
    """The address that its links are relative to."""


@dataclass(slots=True)
class Document:
    """The lists of one page or one file of the user's, highest weight first.

    No address in it holds a password or token: they are taken out as it is made.
    """

    lists: list[ExtractedList]
    origin: str = ""
    """The file, followed by `#` and the member for a page inside an archive."""
    url: str | None = None
    captured: float | None = None
    """When the page was fetched, in seconds since 1970, if its archive says."""
    title: str = ""
    next_url: str | None = None
    """The next page of the same listing."""
    is_renewable: bool = True
    """False if the address alone does not say which page this is, as with the answer to a form.
    Such a capture replaces no other, and none replaces it."""
    markup: Markup | None = field(default=None, repr=False, compare=False)
    """Only on the way into a segment."""
    prose: list[str] = field(default_factory=list, repr=False, compare=False)
    """Tidy paragraphs, likewise only on the way in. Those of `markup` are found there and not given here."""

    def __post_init__(self) -> None:
        self.origin = without_secrets(self.origin)
        self.url, self.next_url = (url and without_secrets(url) for url in (self.url, self.next_url))
        (self.title,) = all_without_secrets([self.title])
        self.prose = all_without_secrets(self.prose)
        for found in self.lists:
            found.items = all_without_secrets(found.items)
            found.heading, found.column = all_without_secrets([found.heading, found.column])
            found.longer, found.aliases = map(_without_secrets, (found.longer, found.aliases))
            found.links = [link and without_secrets(link) for link in found.links]
        for fields in {found.fields for found in self.lists if found.fields}:
            fields.names, *fields.rows = map(all_without_secrets, [fields.names, *fields.rows])


class StatedList(NamedTuple):
    """A list in a page's JSON-LD."""

    caption: str
    fields: Fields
    """The first is the name."""
    hrefs: list[str]
    extent: int
    is_menu: bool


@dataclass(frozen=True, slots=True)
class ParsedPage:
    """A page whose lists are yet to be found."""

    document: Document
    markup: Markup
    stated: list[StatedList]


class PageRows(NamedTuple):
    """One page's share of a segment's tables. Their column `page` is yet to be set."""

    fields: bytes
    lists: "pa.Table"
    snippets: "pa.Table"
    prose: "pa.Table"


def _without_secrets(names: dict[str, str]) -> dict[str, str]:
    if not names:
        return names
    return dict(zip(all_without_secrets(list(names)), all_without_secrets(list(names.values())), strict=True))
