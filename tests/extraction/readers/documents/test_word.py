import io

import docx
from PIL import Image

from suchlike import Dictionary, read_lists
from tests.extraction.readers.documents.producers import (
    APPLES,
    PEARS,
    apples_pdf,
    paragraph,
    report_docx,
    saved,
)
from tests.extraction.readers.samples import reading


def test_lists_and_tables_come_under_their_headings(tmp_path):
    (body,) = reading(tmp_path, "no suffix", report_docx()).bodies
    assert f"<h1>Orchard report</h1><p>{paragraph(1)}</p>" in body
    assert "Confidential" not in body
    (document,) = read_lists(tmp_path / "no suffix")
    found = [(one.heading, one.column, one.items) for one in document.lists]
    assert ("Apples", "", APPLES) in found
    assert ("Pears", "Variety", [row[0] for row in PEARS[1:]]) in found


def test_typed_bullets_make_a_list(tmp_path):
    document = docx.Document()
    document.add_paragraph(paragraph(1))
    for name in APPLES:
        document.add_paragraph(f"•\t{name}")
    document.add_paragraph(paragraph(2))
    (tmp_path / "a.docx").write_bytes(saved(document))
    assert APPLES in [found.items for found in next(read_lists(tmp_path / "a.docx")).lists]


def test_a_document_serves_as_a_file_of_terms(tmp_path):
    document = docx.Document()
    for name in APPLES:
        document.add_paragraph(name)
    for name, content in (("a.docx", saved(document)), ("a.pdf", apples_pdf())):
        (tmp_path / name).write_bytes(content)
        made = Dictionary.new(tmp_path / f"{name}.dict", terms=tmp_path / name)
        assert [entry.name for entry in made.members] == APPLES


def test_the_table_of_contents_gives_no_names(tmp_path):
    document = docx.Document()
    document.styles.add_style("toc 1", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    for page, name in enumerate(APPLES, 2):
        document.add_paragraph(f"{name}\t{page}", "toc 1")
    for name in APPLES:
        document.add_heading(name)
        document.add_paragraph(paragraph(1))
    (body,) = reading(tmp_path, "a.docx", saved(document)).bodies
    assert [body.count(f">{name}") for name in APPLES] == [1] * len(APPLES)


def test_hidden_text_is_left_out(tmp_path):
    document = docx.Document(io.BytesIO(report_docx()))
    document.styles.add_style("Draft", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.add_paragraph("Seen").add_run(" secret").font.hidden = True
    document.add_paragraph("secret", "Draft").add_run("Shown").font.hidden = False
    Image.new("1", (1, 1)).save(picture := io.BytesIO(), "png")
    document.add_picture(picture)
    (body,) = reading(tmp_path, "a.docx", saved(document)).bodies
    assert body.endswith("<p>Seen</p><p>Shown</p>") and "<h1>Orchard report</h1>" in body
