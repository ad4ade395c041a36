"""How much input is taken. Each limit is well above what real files need."""

import re
from dataclasses import dataclass

from suchlike.extraction.inputs import ReadError

MEGABYTE = 1 << 20

PAGE_BYTES = 32 * MEGABYTE
LINE_BYTES = 16 * MEGABYTE
HEADER_BYTES = MEGABYTE
"""The header of a WARC record or of an HTTP response."""
DOCUMENT_BYTES = 128 * MEGABYTE
"""What has to be held whole: a file of a user's own lists, or one object of JSON-LD."""
MARKDOWN_BYTES = 4 * MEGABYTE
PDF_PAGES = 5_000
PDF_WORDS = 2_000_000
WORD_XML_BYTES = 16 * MEGABYTE
"""The XML inside a .docx, without its pictures. Reading takes up to 70 times as much memory."""
TABLE_CELLS = 10_000_000
NESTING = 4
"""Archives and compressed files inside one another."""
EXPANSION_RATIO = 500
EXPANSION_FLOOR = 64 * MEGABYTE
LINE_COST = 32
"""What a line adds to the unpacked size. Reading takes time by the line, however short it is."""
BROKEN_LINES = 100_000
"""Past this many, a dump must have more good lines than broken ones."""

_ENTITY = re.compile(r"""<!ENTITY\s*+%?\s*+([^\s"']*+)\s*+(?:"([^"]*)"|'([^']*)'|(\w*))""")
_REFERENCE = re.compile(r"[&%]([^\s&%;]+);")
_ENTITY_LENGTH = 4096


class ExpansionError(ReadError):
    """A file unpacks to too much. It ends the reading of the whole file, not just of one member."""


@dataclass
class Allowance:
    """The bytes that one file on disk may still unpack to, over all the layers inside it."""

    left: int

    @classmethod
    def for_size(cls, size: int) -> "Allowance":
        return cls(EXPANSION_FLOOR + EXPANSION_RATIO * size)

    def spend(self, size: int) -> None:
        self.require(size)
        self.left -= size

    def require(self, size: int) -> None:
        if size > self.left:
            raise ExpansionError(
                f"It unpacks to more than {EXPANSION_RATIO} times its size; if you trust it, unpack it first."
            )


def megabytes(size: int) -> str:
    return f"{size // MEGABYTE} MB"


def too_large(limit: int) -> ReadError:
    return ReadError(f"It is larger than {megabytes(limit)}, the limit for its kind; split it.")


def check_entities(text: str) -> None:
    """Before an XML parser expands them. Those that abbreviate a namespace, as in RDF/XML, pass."""
    lengths: dict[str, int] = {}
    for name, double_quoted, single_quoted, keyword in _ENTITY.findall(text):
        if keyword:
            raise ReadError(
                "It declares an external entity, which is never fetched; put its text in the file."
            )
        value = double_quoted or single_quoted
        length = len(value) + sum(lengths.get(other, 0) for other in _REFERENCE.findall(value))
        lengths[name] = max(length, lengths.get(name, 0))
        if length > _ENTITY_LENGTH:
            raise ReadError(
                f"An entity expands to more than {_ENTITY_LENGTH} characters; write its text in place."
            )
