"""Extracts the pages that arrive together as one batch, since each call of the extractor has a fixed cost."""

import asyncio

from suchlike.crawler.parsing import HtmlPage
from suchlike.extraction.records import ParsedPage

# Long enough for the responses that are already here to come through Scrapy.
_GATHERING_SECONDS = 0.005


class BatchExtractor:
    def __init__(self) -> None:
        self._waiting: list[tuple[HtmlPage, ParsedPage]] = []

    async def extract(self, page: HtmlPage) -> None:
        """Sets the page's `document` and `rows`."""
        if not isinstance(parsed := page.parsed(), ParsedPage):
            page.document = parsed
            return
        page.document = parsed.document
        self._waiting.append((page, parsed))
        gathered = 0
        while page.rows is None and gathered < len(self._waiting):
            gathered = len(self._waiting)
            await asyncio.sleep(_GATHERING_SECONDS)
        if page.rows is None:
            from suchlike.extraction.html.page_rows import find_rows

            batch, self._waiting = self._waiting, []
            for (each, _), rows in zip(batch, find_rows([parsed for _, parsed in batch]), strict=True):
                each.rows = rows
