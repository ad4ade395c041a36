"""Markdown, rendered to the page that the HTML extractor reads."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from suchlike.extraction.decoding import decode_text
from suchlike.extraction.inputs import Page
from suchlike.extraction.limits import MARKDOWN_BYTES
from suchlike.extraction.readers.documents import plain_text
from suchlike.extraction.readers.documents.converted import as_page, tables_of
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import UserTable

_MARKDOWN = (
    MarkdownIt("js-default", {"html": True})
    .use(front_matter_plugin)
    .use(tasklists_plugin)
    .use(deflist_plugin)
    .use(footnote_plugin)
)


def read(source: InputFile) -> Iterator[Page]:
    yield Page(_render(_text(source), source.stem), source.origin, source.url)


def tables(source: InputFile) -> list[UserTable]:
    """The page's tables and lists, or else one name on each line."""
    text = _text(source)
    return tables_of(_render(text, source.stem)) or list(plain_text.lists_in(text))


def _text(source: InputFile) -> str:
    return decode_text(source.read_whole(MARKDOWN_BYTES))


def _render(text: str, file_name: str) -> str:
    footnotes: dict[str, object] = {}
    tokens = _MARKDOWN.parse(text, footnotes)
    body = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, footnotes)
    title = _title(tokens[0].content) if tokens and tokens[0].type == "front_matter" else ""
    if title and "<h1" not in body:
        body = f"<h1>{escape(title)}</h1>{body}"
    return as_page(body, title or file_name)


def _title(front_matter: str) -> str:
    # Front matter is no part of the page, so the page is whole without it.
    with suppress(yaml.YAMLError, RecursionError):
        fields = yaml.load(front_matter, yaml.BaseLoader)
        if isinstance(fields, dict) and isinstance(title := fields.get("title"), str):
            return title
    return ""
