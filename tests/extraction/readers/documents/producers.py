"""Documents as real programs make them."""

import io

import docx
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

STYLES = getSampleStyleSheet()
APPLES = ["Braeburn", "Cox's Orange Pippin", "Egremont Russet", "Gala"]
PEARS = [
    ["Variety", "Origin", "Notes"],
    [
        "Conference",
        "England",
        "Keeps until January in a cold store, and is by far the most planted pear here",
    ],
    ["Doyenné du Comice", "France", "Soft"],
    ["Williams", "", "Early"],
    ["Bosc", "Belgium", "Firm"],
]


def paragraph(number):
    return (
        f"Report {number} says that the growers of the valley have kept careful records of their harvests "
        "for generations. The cooperative now publishes them every autumn, so that well-known buyers and "
        f"newcomers alike can compare the varieties before they place order {number}."
    )


def typeset(story, template=SimpleDocTemplate, **options):
    template(buffer := io.BytesIO(), pagesize=A4).build(story, **options)
    return buffer.getvalue()


def drawn(*pages, **options):
    """Each page is a list of (x, y, text), a function of the canvas, or "scan"."""
    canvas = Canvas(buffer := io.BytesIO(), A4, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        if page == "scan":
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, *A4)
        elif callable(page):
            page(canvas)
        else:
            for x, y, text in page:
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def apples_pdf():
    return typeset([Paragraph(name, STYLES["Normal"], bulletText="•") for name in APPLES])


def report_docx():
    document = docx.Document()
    document.add_heading("Orchard report", 0)
    document.add_paragraph(paragraph(1))
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Apples", 2)
    for name in APPLES:
        document.add_paragraph(name, "List Bullet")
    document.add_heading("Pears", 2)
    table = document.add_table(0, 3)
    for row in PEARS:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.paragraphs[0].add_run(text).bold = row is PEARS[0]
    return saved(document)


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def encrypted_docx():
    OOXMLFile(io.BytesIO(report_docx())).encrypt("secret", buffer := io.BytesIO())
    return buffer.getvalue()


def old_doc():
    """The container of an encrypted file, with its stream named as Word 97 names it."""
    content = bytearray(encrypted_docx())
    start = content.rindex("EncryptedPackage\0".encode("utf-16-le") + bytes(30))
    name = "WordDocument\0".encode("utf-16-le")
    content[start : start + 66] = name.ljust(64, b"\0") + len(name).to_bytes(2, "little")
    return bytes(content)
