"""Opens a PDF, and says why if it has no text to give."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium

from suchlike.extraction import limits
from suchlike.extraction.inputs import Page, ReadError
from suchlike.extraction.readers.documents.converted import as_page, names_in
from suchlike.extraction.readers.documents.pdf.blocks import Block
from suchlike.extraction.readers.documents.pdf.layout import layout_blocks
from suchlike.extraction.readers.documents.pdf.lines import Phrase, find_phrases, usual_size
from suchlike.extraction.readers.documents.pdf.margins import without_margins
from suchlike.extraction.readers.documents.pdf.markup import to_html
from suchlike.extraction.readers.documents.pdf.outline import outline
from suchlike.extraction.readers.documents.pdf.tags import Tag, read_tags, tagged_blocks
from suchlike.extraction.readers.documents.pdf.words import Word, read_words
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import UserTable

# PDFium must never run in two threads at once, even on different files.
_PDFIUM = Lock()
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_OCR = "run it through OCR, such as ocrmypdf"
# A scanner may stamp a few words on a page.
_STAMP_WORDS = 8
_PICTURE_SHARE = 0.5
_LEAST_LEGIBLE = 0.7


@dataclass
class _Sheet:
    """One page of the PDF."""

    words: list[Word] = field(default_factory=list)
    tags: Tag = field(default_factory=lambda: Tag("", []))
    problem: str | None = None


_SCANNED = "pages of a PDF that are scans with no text"
_DAMAGED = "pages of a PDF that are damaged"
_ILLEGIBLE = "pages of a PDF whose fonts do not say which letters they draw"
_REFUSALS = {
    _SCANNED: f"It is a scan with no text; {_OCR}.",
    _DAMAGED: "It is a damaged PDF; save or download it again.",
    _ILLEGIBLE: f"Its fonts do not say which letters they draw; {_OCR}.",
    None: f"It is a PDF with no text. If it shows some, {_OCR}.",
}


def read(source: InputFile) -> Iterator[Page]:
    yield Page(_page(source), source.origin, source.url)


def tables(source: InputFile) -> list[UserTable]:
    return names_in(_page(source))


def _page(source: InputFile) -> str:
    data = source.read_whole()
    with _PDFIUM:
        sheets = list(_sheets(data))
    if not any(sheet.words for sheet in sheets):
        raise ReadError(_REFUSALS[next((sheet.problem for sheet in sheets if sheet.problem), None)])
    for number, sheet in enumerate(sheets, 1):
        if sheet.problem:
            source.skips.add(sheet.problem, f"{source.origin}, page {number}")
    return as_page(_body(sheets), source.stem)


def _sheets(data: bytes) -> Iterator[_Sheet]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise ReadError("It is an encrypted PDF; save a copy without the password.") from error
        raise ReadError(_REFUSALS[_DAMAGED]) from error
    with closing(document):
        if len(document) > limits.PDF_PAGES:
            raise ReadError(f"It has more than {limits.PDF_PAGES:,} pages, the limit for a PDF; split it.")
        words = 0
        for number in range(len(document)):
            try:
                with closing(document[number]) as page:
                    sheet = _sheet(page)
            except pypdfium2.PdfiumError:
                sheet = _Sheet(problem=_DAMAGED)
            if (words := words + len(sheet.words)) > limits.PDF_WORDS:
                raise ReadError(
                    f"It has more than {limits.PDF_WORDS:,} words, the limit for a PDF; split it."
                )
            yield sheet


def _sheet(page: pypdfium2.PdfPage) -> _Sheet:
    with closing(page.get_textpage()) as text_page:
        words = list(read_words(text_page.raw))
    text = "".join(word.text for word in words)
    if len(words) <= _STAMP_WORDS and _is_picture(page):
        return _Sheet(problem=_SCANNED)
    if sum(letter.isprintable() and letter != "\ufffd" for letter in text) < _LEAST_LEGIBLE * len(text):
        return _Sheet(problem=_ILLEGIBLE)
    return _Sheet(words, read_tags(page.raw))


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > _PICTURE_SHARE * page.get_width() * page.get_height())


def _body(sheets: list[_Sheet]) -> str:
    words = [word for sheet in sheets for word in sheet.words]
    size, tag = usual_size(words), Counter(word.style.tag for word in words).most_common(1)[0][0]
    if tag == "code":
        # A typescript is no program.
        for word in words:
            word.style = word.style._replace(tag="")
    pages = without_margins([find_phrases(sheet.words) for sheet in sheets], size)
    columns = (
        column for sheet, phrases in zip(sheets, pages, strict=True) for column in _columns(sheet, phrases)
    )
    return to_html(outline(columns, size), tag)


def _columns(sheet: _Sheet, phrases: list[Phrase]) -> Iterator[list[Block]]:
    def turns(phrase: Phrase) -> int:
        return phrase.words[0].style.turns or 0

    if tagged := tagged_blocks(sheet.tags, [word for phrase in phrases for word in phrase.words]):
        yield tagged
        return
    for _, same_way in groupby(sorted(phrases, key=turns), turns):
        yield from layout_blocks(list(same_way))
