"""The lists and tables of a Markdown file."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from suchlike.extraction.limits import MARKDOWN_BYTES
from suchlike.extraction.readers.lines import whole_text
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import UserTable, document, refuse_notes
from suchlike.extraction.records import Document
from suchlike.extraction.text import tidy

_LISTS = ("bullet_list", "ordered_list")
_PROSE = ("paragraph", "fence", "code_block")
_CHECKBOX = re.compile(r"^\[[ xX]\] ")
_DASH = re.compile(r" [-–—] ")
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)


def read(source: InputFile) -> Iterator[Document]:
    tree = _tree(source)
    found = list(_tables(tree, ""))
    refuse_notes(source, found, (_text(node) for node in tree.children if node.type in _PROSE))
    yield document(source, found, "list")


def tables(source: InputFile) -> list[UserTable]:
    return list(_tables(_tree(source), ""))


def _tree(source: InputFile) -> SyntaxTreeNode:
    text = _FRONT_MATTER.sub("", whole_text(source, MARKDOWN_BYTES))
    return SyntaxTreeNode(MarkdownIt().enable("table").parse(text))


def _tables(parent: SyntaxTreeNode, heading: str) -> Iterator[UserTable]:
    for node in parent.children:
        if node.type == "heading":
            heading = _text(node)
        elif node.type == "table":
            rows = [[_text(cell) for cell in row.children] for part in node.children for row in part.children]
            yield UserTable(rows[1:], rows[0], heading)
        elif node.type in _LISTS:
            rows = [_record(item) for item in node.children]
            if any(note or link for _, note, link in rows):
                yield UserTable(rows, ["item", "note", "link"], heading)
            else:
                yield UserTable([row[:1] for row in rows], None, heading)
            for item, row in zip(node.children, rows, strict=True):
                yield from _tables(item, row[0])
        elif node.type == "blockquote":
            yield from _tables(node, heading)


def _record(item: SyntaxTreeNode) -> list[str]:
    """A name, what is said about it, and its link."""
    if not item.children or item.children[0].type != "paragraph":
        return ["", "", ""]
    paragraph = item.children[0]
    text = _CHECKBOX.sub("", _text(paragraph))
    lead = next((node for node in paragraph.children[0].children if _text(node)), paragraph)
    name, rest = _text(lead), text.removeprefix(_text(lead))
    if lead.type not in ("link", "strong") or not (name.endswith(":") or re.match(r"$| ?[-–—:(] ?", rest)):
        name, rest = [*_DASH.split(text, maxsplit=1), ""][:2]
    link = next((str(node.attrs["href"]) for node in lead.walk() if node.type == "link"), "")
    return [name.removesuffix(":"), rest.lstrip(" -–—:"), link]


def _text(node: SyntaxTreeNode) -> str:
    return tidy("".join(_pieces(node)))


def _pieces(node: SyntaxTreeNode) -> Iterator[str]:
    if node.type in ("text", "code_inline", "fence", "code_block"):
        yield node.content
    elif node.type in ("softbreak", "hardbreak") or (node.type == "html_inline" and "<br" in node.content):
        yield " "
    elif node.type != "image":
        for child in node.children:
            yield from _pieces(child)
