import asyncio

from suchlike.crawler.batching import BatchExtractor
from suchlike.crawler.parsing import HtmlPage
from suchlike.extraction.html import page_rows
from suchlike.extraction.inputs import Page

BODIES = [
    "<ul><li><a href=/o>Oslo</a><li>Bern<li>Rome</ul><a hidden href=/secret>x</a>",
    "<p>Nothing but a sentence stands on this page.",
    "<frameset></frameset>",
    "<ol><li>Bosch<li>Makita<li>DeWalt</ol>",
]


def test_pages_that_come_together_are_one_batch_and_each_gets_its_own_rows(monkeypatch):
    sizes, find_rows = [], page_rows.find_rows
    monkeypatch.setattr(page_rows, "find_rows", lambda pages: sizes.append(len(pages)) or find_rows(pages))
    pages = [HtmlPage("http://a.test/", Page(body, url="http://a.test/")) for body in BODIES]

    async def extract():
        await asyncio.gather(*map(BatchExtractor().extract, pages))

    asyncio.run(extract())

    assert sizes == [3]
    assert [page.rows and page.rows.lists["items"].to_pylist() for page in pages] == [
        [["Oslo", "Bern", "Rome"]],
        [],
        None,
        [["Bosch", "Makita", "DeWalt"]],
    ]
    assert pages[1].rows.prose["text"].to_pylist() == ["Nothing but a sentence stands on this page."]
    assert "http://a.test/secret" in pages[0].links
