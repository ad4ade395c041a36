"""Word documents, turned into the page that the HTML extractor reads."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import mammoth
from lxml import etree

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
        # A table of contents repeats the headings, with page numbers that would stick to them.
        "p[style-name^='toc '] => !",
        "p[style-name^='Contents '] => !",
        *(
            f"p[style-name='{name}'] => pre:separator('\\n')"
            for name in ("HTML Preformatted", "Preformatted Text", "Source Code")
        ),
        *(f"r[style-name='{name}'] => code" for name in ("HTML Code", "Source Text", "Verbatim Char")),
        "r[style-name='Emphasis'] => em",
    ]
)
_NAMESPACES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_HIDES = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_STYLES_OF_A_RUN = "w:rPr/w:rStyle/@w:val | ancestor::w:p[1]/w:pPr/w:pStyle/@w:val"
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
            _without_hidden_text(file),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    if not body:
        raise ReadError("It is a Word document with no text. If it holds scans, run them through OCR.")
    body = _PARAGRAPHS.sub(lambda run: as_html(run[0][len("<p>") : -len("</p>")].split("</p><p>")), body)
    return as_page(body, source.stem)


def _without_hidden_text(file: BinaryIO) -> BinaryIO:
    """mammoth would show it. A run is hidden by itself, by its style, or by that of its paragraph."""
    archive, copy = zipfile.ZipFile(file), io.BytesIO()
    parts = {name: archive.read(name) for name in archive.namelist() if name.endswith((".xml", ".rels"))}
    if not any(b":vanish" in part for part in parts.values()):
        return file
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    roots = {name: etree.fromstring(part, parser) for name, part in parts.items() if name.startswith("word/")}
    styles = {style for root in roots.values() for style in _find(root, f"w:style[{_HIDES}]/@w:styleId")}
    with zipfile.ZipFile(copy, "w") as shown:
        for name, part in parts.items():
            for run in _find(roots[name], "//w:r") if name in roots else ():
                is_styled = styles and styles & {*_find(run, _STYLES_OF_A_RUN)}
                if _find(run, _HIDES) or (is_styled and not _find(run, "w:rPr/w:vanish")):
                    run.getparent().remove(run)
            shown.writestr(name, etree.tostring(roots[name]) if name in roots else part)
    return copy


def _find(element: etree._Element, path: str) -> Any:
    return element.xpath(path, namespaces=_NAMESPACES)
