"""The registry of formats, and how a source is matched to one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.readers.source import Item, Source
from suchlike.extraction.text import HTML_OPENING


@dataclass(frozen=True)
class Format:
    """The patterns are matched at the start of a file. Evidence counts in the order of the fields."""

    module: str
    """Holds `read(source)`; `boundaries(source, size)` if a file can be read from the middle;
    and `tables(source)` if it can serve as a file of names."""
    magic: bytes | None = None
    signature: str | None = None
    """Text that settles the format, whatever the file is called."""
    suffixes: str = ""
    hint: str | None = None
    """Text that suggests the format, for a file whose name says nothing."""
    vague_suffixes: str = ""
    """Suffixes that people give to text of any format."""

    def load(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")

    def read(self, source: Source) -> Iterator[Item]:
        items: Iterator[Item] = self.load().read(source)
        return items


_PROLOG = r"(?>\s+|<\?.*?\?>|<!--.*?-->)*+"
_DOCTYPE = r"(?><!DOCTYPE[^>\[]*+(\[.*?\]\s*)?>)?"
_MAIL_HEADERS = r"(?=[\w-]+:)(?>[^\r\n]+\r?\n)*?"
_COMMENTS = r"(?>\s+|#[^\n]*)*+"
_STATEMENT = r"(<[^\s<>]*>|_:\S+)[ \t]+<[^\s<>]*>[ \t]++[^\n]*[>\"\w][ \t]*+\.[ \t\r]*+(\n|$)"

_TEXT = Format("text", vague_suffixes=".txt .text .list .lst")
_ZIP = Format("zip", magic=rb"PK\x03\x04")

FORMATS = (
    Format("warc", magic=rb"\s*WARC/\d+\.\d+\r?\n"),
    Format("arc", magic=rb"filedesc://"),
    Format("zim", magic=rb"ZIM\x04"),
    _ZIP,
    Format("tar", magic=rb".{257}ustar[\x00 ]"),
    Format("mhtml", signature=_MAIL_HEADERS + r"content-type:\s*multipart/related", suffixes=".mhtml .mht"),
    Format("har", signature=r'\s*\{\s*"log"\s*:\s*\{.*?"entries"\s*:', suffixes=".har"),
    Format(
        "html",
        signature=_PROLOG + r"<(!doctype\s+html|html[\s>])",
        suffixes=".html .htm .xhtml .shtml",
        hint=HTML_OPENING,
    ),
    Format(
        "turtle",
        signature=_COMMENTS + r"(@?prefix\s+[\w.-]*:|@?base)\s*<",
        suffixes=".ttl .turtle .trig .n3",
    ),
    Format("ntriples", suffixes=".nt .nq .ntriples .nquads", hint=_COMMENTS + _STATEMENT),
    Format(
        "rdfxml", signature=_PROLOG + _DOCTYPE + _PROLOG + r"<(\w+:)?RDF[\s>]", suffixes=".rdf .rdfs .owl"
    ),
    Format("jsonld", suffixes=".jsonld", hint=r'\s*+[\[{].*?"@(context|graph|id)"\s*:'),
    Format("delimited", suffixes=".csv .tsv .tab"),
    Format("json_lines", suffixes=".jsonl .ndjson", hint=r'\s*+(\[\s*[{"]|\{"[^\n]*\}\s*\n\{")'),
    Format("markdown", suffixes=".md .markdown"),
    Format("xml_records", suffixes=".xml"),
    _TEXT,
)

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BINARY_SHARE = 0.03
_SAMPLE = 4096


def recognise(source: Source) -> Format:
    for candidate in FORMATS:
        if candidate.magic and re.match(candidate.magic, source.head, re.DOTALL):
            return candidate
    require_text(source)
    for matches in (
        lambda candidate: _opens_with(candidate.signature, source),
        lambda candidate: source.suffix in candidate.suffixes.split(),
        lambda candidate: _opens_with(candidate.hint, source),
        lambda candidate: source.suffix in candidate.vague_suffixes.split(),
    ):
        if found := next(filter(matches, FORMATS), None):
            return found
    raise NotReadableError(
        "It is not a page, archive, graph or list of a known kind; if it is one, give it the usual suffix."
    )


def table_format(source: Source) -> Format:
    """For a file that is known to hold names. Unless it shows otherwise, it has one on each line."""
    try:
        found = recognise(source)
    except NotReadableError:
        require_text(source)
        return _TEXT
    if found == _ZIP:
        return Format("xlsx")
    if not hasattr(found.load(), "tables"):
        raise ReadError("It is a page, archive or graph; give a file with one name on each line, or a table.")
    return found


def require_text(source: Source) -> None:
    if not source.head or (not source.opening.strip() and len(source.head) < _SAMPLE):
        raise NotReadableError("It is empty; save or download it again.")
    # Real pages hold a stray NUL or two, while a tenth of the bytes of packed data are control characters.
    sample = source.opening[:_SAMPLE]
    if len(_CONTROL_CHARACTER.findall(sample)) > 1 + _BINARY_SHARE * len(sample) or sample.startswith("%PDF"):
        raise NotReadableError("It is a binary file of no known kind; save it as HTML, CSV or text.")


def _opens_with(pattern: str | None, source: Source) -> bool:
    return bool(pattern and re.match(pattern, source.opening, re.DOTALL | re.IGNORECASE))
