"""The headings of pages and the titles of their boxes, and which of them a list stands under."""

import re

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import HEADINGS, LISTS, Batch
from suchlike.extraction.html.characters import BLANK
from suchlike.extraction.html.columns import NONE, Grouping, pick
from suchlike.extraction.html.raw_lists import objects

LONGEST_TITLE = 200

_LONGEST_WITH_CONTROLS = 2 * LONGEST_TITLE
_LOOK_BACK = 50
_MOST_WRAPPERS = 2
_HEADER = re.compile("head|hgroup|title|intro", re.IGNORECASE)
# A wiki's links to view, discuss and edit a box: "v t e", "v · d · e".
_CONTROLS = re.compile(r"^[a-z](?: (?:[·•] )?[a-z]){2}(?: |$)| [a-z](?: (?:[·•] )?[a-z]){2}$")


def headings_of(batch: Batch, nodes: Array) -> Array:
    """The title of the box around each node, else the last heading that reaches it, else nothing."""
    same = Grouping.by(nodes)
    nodes = nodes[same.first]
    headings = batch.all(*HEADINGS)
    spans = batch.spans(headings)
    texts = batch.text.lines(spans.cut(LONGEST_TITLE))
    texts = [text.removesuffix("[edit]").rstrip() for text in texts]
    found = pick(objects(texts), _reaching(batch, nodes, np.array(list(map(len, texts)), int)), "")
    boxes, titles = _box_titles(batch)
    box = batch.innermost(boxes, nodes)
    is_boxed = (box != NONE) & (headings.searchsorted(pick(boxes, box, 0)) == headings.searchsorted(nodes))
    found[is_boxed] = titles[box[is_boxed]]
    own: Array = found[same.owner]
    return own


def _reaching(batch: Batch, nodes: Array, lengths: Array) -> Array:
    """The position among all headings of the one that each node stands under, or `NONE`."""
    headings, parent = batch.all(*HEADINGS), batch.parent
    before = headings.searchsorted(nodes)
    on_page = before - headings.searchsorted(batch.roots[batch.elements.page[nodes]])
    by_node = Grouping.of_sizes(np.minimum(on_page, _LOOK_BACK))
    number = before[by_node.owner] - 1 - by_node.rank
    node, heading = nodes[by_node.owner], headings[number]
    # A heading reaches what lies in its parent, or in that of a wrapper or two around it.
    wrapper, is_wall = heading, batch.named("nav", "aside", "li", "td", "a", "article", "section")
    for _ in range(_MOST_WRAPPERS):
        is_short = (batch.after[parent[wrapper]] <= node) & ~is_wall[parent[wrapper]]
        wrapper = np.where(is_short, parent[wrapper], wrapper)
    is_top = batch.named("h1")[heading]
    reaches = (
        ((batch.after[parent[wrapper]] > node) | is_top)
        & (lengths[number] > 0)
        & (batch.after[heading] <= node)
    )
    is_box = reaches & (wrapper != heading) & ~is_top
    if is_box.any():
        is_box[is_box] = _have_content(batch, wrapper[is_box], lengths[number[is_box]])
    # A closed box, such as a note, only interrupts the section that it stands in.
    nearest, section = by_node.first_of(reaches), by_node.first_of(reaches & ~is_box)
    resumes = pick(parent[wrapper], section, NONE) == pick(parent[wrapper], nearest, NONE)
    return pick(number, np.where(resumes, section, nearest), NONE)


def _have_content(batch: Batch, wrappers: Array, heading_lengths: Array) -> Array:
    """Whether each has unlinked text of its own under its heading, and is no section's header."""
    text, spans = batch.text, batch.spans(wrappers)
    linked = np.append(0, np.cumsum(batch.links.length - text.count(batch.links, BLANK)))
    first, count = batch.links_in(spans)
    unlinked = spans.length - text.count(spans, BLANK) - (linked[first + count] - linked[first])
    ids, classes = batch.attribute_ids("class", wrappers)
    is_header = np.array([bool(_HEADER.search(each)) for each in classes])[ids]
    found: Array = (
        (unlinked > heading_lengths) & ~is_header & ~batch.named("header", "hgroup", "thead")[wrappers]
    )
    return found


def _box_titles(batch: Batch) -> tuple[Array, Array]:
    """Tables with a header cell that has the top row to itself or opens the only row; and its text."""
    tables = batch.all("table")
    tables = tables[batch.holds(tables, batch.tagged("tr"))]
    if not len(tables):
        return tables, objects([])
    top = batch.tagged("tr").next(tables + 1)
    cell = np.minimum(top + 1, len(batch) - 1)
    second, has_rows = batch.next_sibling(cell), batch.count_in(tables, batch.tagged("tr")) > 1
    is_title = (
        batch.named("th")[cell]
        & (batch.parent[cell] == top)
        & (batch.spans(cell).length < _LONGEST_WITH_CONTROLS)
    )
    is_title &= (batch.parent[second] != top) | ~(batch.named("th")[second] | has_rows)
    titles = title_texts(batch, cell[is_title])
    is_fit = np.array([0 < len(title) < LONGEST_TITLE for title in titles], bool)
    return tables[is_title][is_fit], objects(titles)[is_fit]


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text) if " " in text else text


def title_texts(batch: Batch, nodes: Array) -> list[str]:
    """A list in a title is its controls, such as "view, talk, edit"."""
    if not len(nodes):
        return []
    spans = batch.spans(nodes).cut(_LONGEST_WITH_CONTROLS)
    listing = np.flatnonzero(batch.holds(nodes, batch.tagged(*LISTS)))
    by_title, lines = batch.text.split(spans[listing])
    owner, lines = listing[by_title.owner[lines.length > 1]], lines[lines.length > 1]
    spans.start[owner], spans.end[owner] = lines.start, lines.end  # The last line is written last.
    return list(map(without_controls, batch.text.lines(spans)))
