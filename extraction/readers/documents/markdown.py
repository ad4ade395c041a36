"""Markdown, rendered to the page that the HTML extractor reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from itertools import islice

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from suchlike.extraction.decoding import decode_text
from suchlike.extraction.inputs import Page
from suchlike.extraction.limits import MARKDOWN_BYTES
from suchlike.extraction.readers.documents import plain_text
from suchlike.extraction.readers.documents.converted import as_page, tables_of
from suchlike.extraction.readers.documents.pandoc_tables import pandoc_table
from suchlike.extraction.readers.documents.typed_lists import titled_runs
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import UserTable, are_names

_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]+))?\]\]")
_HEADING_ID = re.compile(r" ?\{[:\s]{0,2}[#.][^{}]*\}$")
# What a chat puts around a whole answer.
_FENCED = re.compile(r"\s*(`{3,})(?:markdown|md)\s(.*)\1\s*", re.DOTALL)
# The edge of a container in pandoc, VuePress or Docusaurus. CommonMark would run it into its content.
_CONTAINER_FENCE = re.compile(r"^[ \t]*:{3,}(?:[ \t{\w][^\r\n]*)?(?=\r?$)", re.MULTILINE)
# Pictures, HTML, formulas and the rules of tables.
_NO_ITEM = re.compile(r"^\s*(?:!\[|<|\$\$|[+|]|--)", re.MULTILINE)
_FEWEST_LINES, _LONGEST_LINE_BYTES = 3, 40
# Through YAML's aliases, every field may repeat the longest.
_MOST_FIELDS = 50


def _wiki_link(state: StateInline, silent: bool) -> bool:
    """`[[Page]]` and `[[Page|text]]`, as Obsidian and wikis write links."""
    link = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    # `[[1]](address)` is an ordinary link.
    if not link or state.src.startswith("(", link.end()):
        return False
    if not silent:
        state.push("link_open", "a", 1).attrSet("href", state.md.normalizeLink(link[1]))
        state.push("text", "", 0).content = link[2] or link[1].rpartition("/")[2]
        state.push("link_close", "a", -1)
    state.pos = link.end()
    return True


def _as_meant(state: StateCore) -> None:
    """Drops the ids of headings. Short lines are a list, though CommonMark would run them together."""
    for opening, inline, closing in zip(state.tokens, state.tokens[1:], state.tokens[2:], strict=False):
        if opening.type == "heading_open":
            inline.content = _HEADING_ID.sub("", inline.content)
        elif opening.type == "paragraph_open" and not opening.level and _are_items(inline.content):
            opening.hidden = closing.hidden = True
            inline.content = "".join(
                f"<h6>{title}</h6>" * bool(title) + f"<ul><li>{'<li>'.join(items)}</ul>"
                for title, items in titled_runs([line.strip(" \t\\") for line in inline.content.split("\n")])
            )


def _are_items(paragraph: str) -> bool:
    lines = paragraph.split("\n")
    is_short = all(len(line.encode()) < _LONGEST_LINE_BYTES and line.strip(" \t\\") for line in lines)
    return len(lines) >= _FEWEST_LINES and is_short and are_names(lines) and not _NO_ITEM.search(paragraph)


_MARKDOWN = (
    MarkdownIt("js-default", {"html": True})
    .use(front_matter_plugin)
    .use(tasklists_plugin)
    .use(deflist_plugin)
    .use(footnote_plugin)
    .use(admon_plugin)
    .use(attrs_plugin, spans=True, allowed=())
)
_MARKDOWN.block.ruler.before("front_matter", "pandoc_table", pandoc_table)
_MARKDOWN.inline.ruler.before("link", "wiki_link", _wiki_link)
_MARKDOWN.core.ruler.after("block", "as_meant", _as_meant)


def read(source: InputFile) -> Iterator[Page]:
    yield Page(_render(_text(source), source.stem), source.origin, source.url)


def tables(source: InputFile) -> list[UserTable]:
    """The page's tables and lists, or else one name on each line."""
    text = _text(source)
    return tables_of(_render(text, source.stem)) or list(plain_text.lists_in(text))


def _text(source: InputFile) -> str:
    text = decode_text(source.read_whole(MARKDOWN_BYTES))
    return _CONTAINER_FENCE.sub("", fenced[2] if (fenced := _FENCED.fullmatch(text)) else text)


def _render(text: str, file_name: str) -> str:
    footnotes: dict[str, object] = {}
    tokens = _MARKDOWN.parse(text, footnotes)
    body = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, footnotes)
    fields = _fields(tokens[0].content) if tokens and tokens[0].type == "front_matter" else {}
    title = fields.pop("title", "")
    # A site's theme shows these, and its tags and categories are classes.
    body = "".join(f"<p>{escape(key)}: {escape(value)}</p>" for key, value in fields.items()) + body
    if title and "<h1" not in body:
        body = f"<h1>{escape(title)}</h1>{body}"
    return as_page(body, title or file_name)


def _fields(front_matter: str) -> dict[str, str]:
    """Those that are a text or a list of texts. The page is whole without any that cannot be read."""
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(fields := yaml.load(front_matter, yaml.BaseLoader), dict):
            first = islice(fields.items(), _MOST_FIELDS)
            lists = {key: value if isinstance(value, list) else [value] for key, value in first}
            return {
                key: ", ".join(dict.fromkeys(values))
                for key, values in lists.items()
                if any(values) and all(isinstance(value, str) for value in values)
            }
    return {}
