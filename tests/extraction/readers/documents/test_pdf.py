import textwrap

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import ListFlowable, Paragraph, Table
from selectolax.lexbor import LexborHTMLParser

from suchlike import read_lists
from tests.app.web.conftest import browser  # noqa: F401
from tests.extraction.readers.documents.producers import APPLES, PEARS, STYLES, drawn, paragraph, typeset
from tests.extraction.readers.samples import reading

PARAGRAPHS = [paragraph(number) for number in range(40)]
SEEDLINGS = [[f"Seedling {letter}{other}", "Trial", "New"] for letter in "ABCDEFGH" for other in "klmnopqr"]


@pytest.fixture
def texts(tmp_path):
    def select(content, selector):
        (body,) = reading(tmp_path, "report.pdf", content).bodies
        return [node.text().strip() for node in LexborHTMLParser(body).css(selector)]

    return select


def lines_at(x, lines, top=750):
    return [(x, top - 12 * number, line) for number, line in enumerate(lines)]


def check_report(content, texts, tmp_path):
    assert texts(content, "h1") == ["Orchard report"]
    assert texts(content, "h2, h3") == ["Apples", "Steps", "Pears"]
    assert texts(content, "p") == PARAGRAPHS
    assert texts(content, "li") == [*APPLES, "Prune", "Thin", "Pick"]
    assert texts(content, "td, th") == [cell for row in PEARS + SEEDLINGS for cell in row]
    (document,) = read_lists(tmp_path / "report.pdf")
    found = [(one.heading, one.column, one.items) for one in document.lists]
    assert ("Apples", "", APPLES) in found
    assert ("Pears", "Variety", [row[0] for row in PEARS[1:] + SEEDLINGS]) in found


def test_a_report_from_reportlab(texts, tmp_path):
    def margins(canvas, document):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 800, "Valley Growers")
        canvas.drawString(280, 40, f"Page {document.page} of 9")

    def plain(texts):
        return [Paragraph(text, STYLES["BodyText"]) for text in texts]

    story = [
        Paragraph("Orchard report", STYLES["Title"]),
        Paragraph("Apples", STYLES["Heading2"]),
        ListFlowable(plain(APPLES), bulletType="bullet"),
        Paragraph("Steps", STYLES["Heading2"]),
        ListFlowable(plain(["Prune", "Thin", "Pick"]), bulletFormat="%s."),
        Paragraph("Pears", STYLES["Heading2"]),
        Table(list(map(plain, PEARS + SEEDLINGS)), repeatRows=1),
        *plain(PARAGRAPHS),
    ]
    check_report(typeset(story, onFirstPage=margins, onLaterPages=margins), texts, tmp_path)


@pytest.mark.parametrize("tagged", [False, True])
@pytest.mark.parametrize("style", ["", "columns: 2; text-align: justify"])
def test_a_report_from_chromium(browser, tagged, style, texts, tmp_path):  # noqa: F811
    rows = "".join("<tr><td>" + "<td>".join(row) for row in PEARS[1:] + SEEDLINGS)
    page = browser.new_page()
    page.set_content(
        f"<!doctype html><h1>Orchard report</h1><h2>Apples</h2><ul><li>{'<li>'.join(APPLES)}</ul>"
        "<h2>Steps</h2><ol><li>Prune<li>Thin<li>Pick</ol><h2>Pears</h2>"
        f"<table cellpadding=4><thead><tr><th>{'<th>'.join(PEARS[0])}<tbody>{rows}</table>"
        f"<div style='{style}'><p>{'<p>'.join(PARAGRAPHS)}</div>"
    )
    margin = dict.fromkeys(["top", "bottom", "left", "right"], "2cm")
    check_report(page.pdf(tagged=tagged, display_header_footer=True, margin=margin), texts, tmp_path)


def test_tags_say_what_the_layout_does_not(browser, texts):  # noqa: F811
    page = browser.new_page()
    page.set_content("<h2 style='font: inherit'>Apples</h2><ul><li>Cox<ul><li>Queen Cox</ul><li>Gala</ul>")
    assert texts(page.pdf(tagged=True), "h2, li li") == ["Apples", "Queen Cox"]


def test_two_columns_that_are_drawn_line_by_line(texts):
    left, right = (lines_at(x, textwrap.wrap(paragraph(x), 48)) for x in (60, 310))
    across = sorted(left + right, key=lambda line: -line[1])
    assert texts(drawn(across), "p") == [paragraph(60), paragraph(310)]


def test_a_list_in_two_columns_is_no_table(texts):
    names = [row[0] for row in SEEDLINGS[:12]]
    assert texts(drawn(lines_at(60, names[:6]) + lines_at(310, names[6:])), "li") == names


HARVEST = [
    ["Variety", "Origin", "Tonnes"],
    *([f"Pear {letter}", "France", "12"] for letter in "ABC"),
    ["Red Bartlett of the western valleys", "United States of America", "81"],
    *([f"Pear {letter}", "Chile", "7"] for letter in "DEF"),
]


def _wrapped(alignment):
    cells = [[Paragraph(cell, STYLES["Normal"]) for cell in row] for row in HARVEST]
    return typeset([Table(cells, [70, 140, 60], style=[("VALIGN", (0, 0), (-1, -1), alignment)])])


def _tabbed(rows):
    """Each cell at the next tab stop, so that a long one pushes the others aside."""
    for number, row in enumerate(rows):
        x = 60
        for cell in row:
            yield x, 750 - 14 * number, cell
            x += 72 * (1 + (pdfmetrics.stringWidth(cell, "Helvetica", 10) + 12) // 72)


@pytest.mark.parametrize(
    "make",
    [
        lambda: drawn(list(_tabbed(HARVEST))),
        lambda: typeset([Table(HARVEST, style=[("ALIGN", (0, 1), (-1, -1), "RIGHT")])]),
        lambda: _wrapped("BOTTOM"),
        lambda: _wrapped("TOP"),
    ],
    ids=["tab stops", "right of their headers", "at the foot of a tall cell", "at the top of a tall cell"],
)
def test_cells_that_do_not_line_up_make_one_table(texts, make):
    assert len(texts(make(), "table")) == 1
    assert texts(make(), "td") == [cell for row in HARVEST for cell in row]


def test_a_hyphen_stays_only_where_it_belongs(texts):
    lines = [
        "The cooperative is a well-known buyer, and the members of this old coop-",
        "erative send all their fruit to the markets of the coast, where it is well-",
        "known for keeping. Much of it then goes north on the ships of the Anglo-",
        "Dutch line, and whatever remains is pressed or given to local philan-",
        "thropists.",
    ]
    (text,) = texts(drawn(lines_at(60, lines)), "p")
    for words in ("old cooperative send", "is well-known for", "Anglo-Dutch", "philanthropists."):
        assert words in text


def test_lines_without_spaces_are_joined_without_one(texts):
    text = (
        "山谷里的果农世世代代都仔细记录每年的收成，合作社如今每年秋天把这些记录印成小册子，" * 2
        + "供买家比较。"
    )

    def page(canvas):
        pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
        canvas.setFont("STSong-Light", 10)
        for line in lines_at(60, textwrap.wrap(text, 30)):
            canvas.drawString(*line)

    assert texts(drawn(page), "p") == [text]


def test_a_turned_page_is_read_and_a_watermark_is_not(texts):
    def page(canvas):
        canvas.rotate(45)
        canvas.drawString(400, 0, "DRAFT")
        canvas.rotate(45)
        for line in lines_at(60, textwrap.wrap(paragraph(1), 80), top=-100):
            canvas.drawString(*line)

    assert texts(drawn(page), "body") == [paragraph(1)]


def test_an_index_gives_its_terms_without_their_pages(texts):
    lines = [f"{name} {'. ' * 20}{number}, 14" for number, name in enumerate(APPLES)]
    assert texts(drawn(lines_at(60, lines)), "li") == APPLES


def test_fonts_become_markup_and_text_stays_text(texts):
    text = "Call <font face='Courier'>all</font>, <i>then</i> write &lt;script&gt; on all the labels."
    content = typeset([Paragraph(text, STYLES["Normal"])])
    assert texts(content, "code, i, script") == ["all", "then"]
    assert texts(content, "p") == ["Call all, then write <script> on all the labels."]
