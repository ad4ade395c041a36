"""Word documents, turned into the page that the HTML extractor reads."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import mammoth

from suchlike.extraction import limits
from suchlike.extraction.inputs import Page, ReadError
from suchlike.extraction.readers.documents.converted import as_page, names_in
from suchlike.extraction.readers.documents.typed_lists import as_html
from suchlike.extraction.readers.failures import explained
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import UserTable

# Beside mammoth's own: the names that Word, LibreOffice and pandoc give to these styles.
_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        "p[style-name^='toc '] => nav > p:fresh",
        "p[style-name^='Contents '] => nav > p:fresh",
        *(
            f"p[style-name='{name}'] => pre:separator('\\n')"
            for name in ("HTML Preformatted", "Preformatted Text", "Source Code")
        ),
        *(f"r[style-name='{name}'] => code" for name in ("HTML Code", "Source Text", "Verbatim Char")),
        "r[style-name='Emphasis'] => em",
    ]
)
_PARAGRAPHS = re.compile(r"(?:<p>(?:[^<]++|<(?!/?p>))*+</p>){2,}+")


def read(source: InputFile, path: Path) -> Iterator[Page]:
    yield Page(_page(source, path), source.origin, source.url)


def tables(source: InputFile, path: Path) -> list[UserTable]:
    return names_in(_page(source, path))


def _page(source: InputFile, path: Path) -> str:
    # mammoth raises anything on a damaged file.
    with explained(Exception), path.open("rb") as file:
        members = zipfile.ZipFile(file).infolist()
        size = sum(one.file_size for one in members if one.filename.endswith((".xml", ".rels")))
        if size > limits.WORD_XML_BYTES:
            most = limits.megabytes(limits.WORD_XML_BYTES)
            raise ReadError(f"Its text unpacks to more than {most}, the limit for Word; split it.")
        source.allowance.spend(size)
        body = mammoth.convert_to_html(
            file, style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda image: []
        ).value
    if not body:
        raise ReadError("It is a Word document with no text. If it holds scans, run them through OCR.")
    body = _PARAGRAPHS.sub(lambda run: as_html(run[0][len("<p>") : -len("</p>")].split("</p><p>")), body)
    return as_page(body, source.stem)
