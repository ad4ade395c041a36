"""The running text of many pages."""

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import matches, substrings
from suchlike.extraction.html.lines import Lines
from suchlike.extraction.html.safe_columns import safe_texts

# In bytes. A line that is not a sentence must be longer, or it is a name or a label.
_SHORTEST_SENTENCE, _SHORTEST_OTHER = 24, 120
_SENTENCE_END = r"[.!?:。！？：؟।][\"”’)」]?$"


def prose_lines(lines: Lines) -> Array:
    """Marks the lines that read as prose, outside headings, menus and code."""
    lengths = lines.end - lines.start
    is_prose: Array = (lengths >= _SHORTEST_SENTENCE) & ~(lines.is_heading | lines.in_menu | lines.is_code)
    short = np.flatnonzero(is_prose & (lengths < _SHORTEST_OTHER))
    is_prose[short] = matches(substrings(lines.text, lines.start[short], lines.end[short]), _SENTENCE_END)
    return is_prose


def find_paragraphs(lines: Lines, is_prose: Array, page_numbers: Array) -> pa.RecordBatch:
    """The `page` and `text` of each of those lines."""
    texts = substrings(lines.text, lines.start[is_prose], lines.end[is_prose])
    pages = page_numbers[lines.page[is_prose]]
    return pa.record_batch({"page": pages, "text": safe_texts(texts)})
