"""The registry of formats, how a file is matched to one, and reading it whole or in ranges."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from suchlike.extraction.inputs import NotReadableError, Page, Part, ReadError, ReadOptions, Skips
from suchlike.extraction.limits import PAGE_BYTES
from suchlike.extraction.readers.failures import explained
from suchlike.extraction.readers.source import InputFile, Item, open_part
from suchlike.extraction.text import HTML_OPENING
from suchlike.extraction.web_address import without_secrets

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileFormat:
    """The patterns are matched at the start of a file. Evidence counts in the order of the fields."""

    module: str
    """Holds `read(source)`; `boundaries(source, size)` if a file can be read from the middle;
    and `tables(source)` if it can serve as a file of names."""
    ending: str = ""
    """Ends the names of those functions, where one module serves several formats."""
    magic: bytes | None = None
    signature: str | None = None
    """Text that settles the format, whatever the file is called."""
    suffixes: str = ""
    hint: str | None = None
    """Text that suggests the format, for a file whose name says nothing."""
    vague_suffixes: str = ""
    """Suffixes that people give to text of any format."""

    def function(self, name: str) -> Any:
        """None if the format has no such function."""
        return getattr(import_module(f"{__package__}.{self.module}"), name + self.ending, None)

    def read(self, source: InputFile) -> Iterator[Item]:
        logger.debug("Reading %s as %s", without_secrets(source.origin), self.module + self.ending)
        items: Iterator[Item] = self.function("read")(source)
        return items


_PROLOG = r"(?>\s+|<\?.*?\?>|<!--.*?-->)*+"
_DOCTYPE = r"(?><!DOCTYPE[^>\[]*+(\[.*?\]\s*)?>)?"
_MAIL_HEADERS = r"(?=[\w-]+:)(?>[^\r\n]+\r?\n)*?"
_COMMENTS = r"(?>\s+|#[^\n]*)*+"
_STATEMENT = r"(<[^\s<>]*>|_:\S+)[ \t]+<[^\s<>]*>[ \t]++[^\n]*[>\"\w][ \t]*+\.[ \t\r]*+(\n|$)"
_XML_ROOT = _PROLOG + _DOCTYPE + _PROLOG + r"<(\w+:)?"
# Text that is copied from a chat or a script brings a code fence or a comment along.
_BEFORE_JSON = r"(?>\s+|(```|//)[^\n]*)*+"

_CONVERT = "which is not read; save it as RDF/XML or Turtle, in Protégé or with `robot convert`."
# By their signatures, so that each is refused by its true name and not mistaken for another.
_REFUSALS = {
    _XML_ROOT + r"Ontology\s[^>]*/07/owl#": f"It is an ontology in OWL/XML, {_CONVERT}",
    _COMMENTS + r"(Prefix\s*\(\s*[\w.-]*:\s*=|Ontology\s*\(\s*(<|\w+\())": (
        f"It is an ontology in OWL's functional syntax, {_CONVERT}"
    ),
    _COMMENTS + r"(Prefix:\s*[\w.-]*:|Ontology:)\s*<": (
        f"It is an ontology in OWL's Manchester syntax, {_CONVERT}"
    ),
    r'\s*\{\s*"graphs"\s*:\s*\[.*?"(lbl|basicPropertyValues)"': (
        "It is an ontology in OBO Graphs JSON, which is not read; add its .obo or .owl file."
    ),
    r'\s*+[\[{](?=.{0,600}?"id"\s*:\s*"[QPL]\d+")'
    r'.*?"(labels|lemmas)"\s*:\s*\{\s*"[\w-]+"\s*:\s*\{\s*"(language|value)"': (
        "It holds Wikidata's entities as JSON, which is not read; add Wikidata's RDF instead, "
        "such as latest-truthy.nt.gz, or an entity's .ttl."
    ),
    r"\{\\rtf\d": "It is rich text (RTF), which is not read; save it as plain text or .docx.",
}

_JSON = FileFormat(
    "tabular.json_lines", suffixes=".jsonl .ndjson", hint=_BEFORE_JSON + r'(\[\s*[{"]|\{"[^\n]*\}\s*\n\{")'
)
# Many a site's "Excel export" is text with tabs.
_TEXT = FileFormat("documents.plain_text", vague_suffixes=".txt .text .list .lst .xls")
_ZIP = FileFormat("archives.zip_tar", "_zip", magic=rb"PK\x03\x04")
_OFFICE = FileFormat("office", magic=rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", suffixes=".docx")
# A damaged one no longer opens as it should, so its suffix must say what it was.
_BINARY_DOCUMENTS = (FileFormat("documents.pdf.reader", magic=rb"\s*%PDF-", suffixes=".pdf"), _OFFICE)

FORMATS = (
    FileFormat("archives.warc", magic=rb"\s*WARC/\d+\.\d+\r?\n"),
    FileFormat("archives.warc", "_arc", magic=rb"filedesc://"),
    FileFormat("archives.zim", magic=rb"ZIM\x04"),
    _ZIP,
    # The old kind, which automake still writes, has only its octal fields to show.
    FileFormat("archives.zip_tar", "_tar", magic=rb".{257}ustar[\x00 ]|.{100}[0-7\x00 ]{48}[0-7 ]{6}\x00 "),
    *_BINARY_DOCUMENTS,
    FileFormat(
        "archives.mhtml",
        signature=_MAIL_HEADERS + r"content-type:\s*multipart/related",
        suffixes=".mhtml .mht",
    ),
    FileFormat("archives.har", signature=r'\s*\{\s*"log"\s*:\s*\{.*?"entries"\s*:', suffixes=".har"),
    FileFormat(
        "formats",
        "_html",
        signature=_PROLOG + r"<(!doctype\s+html|html[\s>])",
        suffixes=".html .htm .xhtml .shtml",
        hint=HTML_OPENING,
    ),
    FileFormat(
        "rdf.turtle",
        signature=_COMMENTS + r"(@?prefix\s+[\w.-]*:|@?base)\s*<",
        suffixes=".ttl .turtle .trig .n3",
        hint=_COMMENTS + r"<[^\s<>]*>\s+a\s+<",
    ),
    FileFormat("rdf.ntriples", suffixes=".nt .nq .ntriples .nquads", hint=_COMMENTS + _STATEMENT),
    FileFormat("rdf.rdfxml", signature=_XML_ROOT + r"RDF[\s>]", vague_suffixes=".rdf .rdfs .owl"),
    FileFormat(
        "rdf.obo",
        signature=r"(?>\s+|![^\n]*)*+format-version:\s*\S+\s",
        suffixes=".obo",
        hint=r"(?>[^\n]*\n)*?\[Term\]\s+id:",
    ),
    FileFormat("rdf.jsonld", suffixes=".jsonld", hint=r'\s*+[\[{].*?"@(context|graph|id)"\s*:'),
    FileFormat("tabular.delimited", suffixes=".csv .tsv .tab"),
    _JSON,
    FileFormat("documents.markdown", suffixes=".md .markdown .mdx"),
    FileFormat("tabular.xml", suffixes=".xml"),
    _TEXT,
)

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BINARY_SHARE = 0.03
_SAMPLE = 4096


def recognise(source: InputFile) -> FileFormat:
    for candidate in FORMATS:
        if candidate.magic and re.match(candidate.magic, source.head, re.DOTALL):
            return candidate
    for candidate in _BINARY_DOCUMENTS:
        if source.suffix == candidate.suffixes and _is_binary(source):
            return candidate
    require_text(source)
    for signature, refusal in _REFUSALS.items():
        if _opens_with(signature, source):
            raise ReadError(refusal)
    for matches in (
        lambda candidate: _opens_with(candidate.signature, source),
        lambda candidate: source.suffix in candidate.suffixes.split(),
        lambda candidate: _opens_with(candidate.hint, source),
        lambda candidate: source.suffix in candidate.vague_suffixes.split(),
    ):
        if found := next(filter(matches, FORMATS), None):
            return found
    # Among other files, a single object is more likely some program's settings.
    if not source.was_found and _opens_with(_BEFORE_JSON + r'\{\s*"', source):
        return _JSON
    raise NotReadableError(
        "It is not a page, archive, graph or list of a known kind; if it is one, give it the usual suffix."
    )


def table_format(source: InputFile) -> FileFormat:
    """For a file that is known to hold names. Unless it shows otherwise, it has one on each line."""
    try:
        found = recognise(source)
    except NotReadableError:
        require_text(source)
        return _TEXT
    if found == _ZIP:
        return _OFFICE
    if not found.function("tables"):
        raise ReadError("It is a page, archive or graph; give a file with one name on each line, or a table.")
    return found


def require_text(source: InputFile) -> None:
    if not source.head or (not source.opening.strip() and len(source.head) < _SAMPLE):
        raise NotReadableError("It is empty; save or download it again.")
    if _is_binary(source):
        if source.was_found:
            raise NotReadableError("It is a picture or some other binary file.")
        raise NotReadableError("It is a binary file of no known kind; save it as HTML, CSV or text.")


def _is_binary(source: InputFile) -> bool:
    # Real pages hold a stray NUL or two, while a tenth of the bytes of packed data are control characters.
    sample = source.opening[:_SAMPLE]
    return len(_CONTROL_CHARACTER.findall(sample)) > 1 + _BINARY_SHARE * len(sample)


def _opens_with(pattern: str | None, source: InputFile) -> bool:
    return bool(pattern and re.match(pattern, source.opening, re.DOTALL | re.IGNORECASE))


def read(part: Part, options: ReadOptions, skips: Skips) -> Iterator[Item]:
    """Pages, users' own lists and batches of triples. After a `ReadError`, discard what came before it."""
    with explained(), open_part(replace(part, start=0, end=None), options, skips) as whole:
        found = recognise(whole)
        if part == whole.part:
            yield from found.read(whole)
        else:
            with open_part(part, options, skips) as stretch:
                yield from found.read(stretch)


def split(part: Part, size: int) -> list[Part]:
    """Ranges of about `size` bytes that together read as the whole does, if the format allows any."""
    try:
        with explained():
            total = part.path.stat().st_size
            if total <= size or part.start or part.end is not None:
                return [part]
            with open_part(part, ReadOptions(), Skips()) as source:
                boundaries = recognise(source).function("boundaries")
                cuts = [cut for cut in boundaries(source, size) if cut < total] if boundaries else []
    except ReadError:
        # Reading the file will report it.
        return [part]
    if not cuts:
        return [part]
    return [
        replace(part, start=start, end=end) for start, end in zip([0, *cuts], [*cuts, total], strict=True)
    ]


def read_html(source: InputFile) -> Iterator[Page]:
    yield Page(source.read_whole(PAGE_BYTES), source.origin, source.url)
