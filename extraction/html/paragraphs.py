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


def find_paragraphs(lines: Lines, page_numbers: Array) -> pa.RecordBatch:
    """The `page` and `text` of each line that reads as prose, outside headings, menus and code."""
    lengths = lines.end - lines.start
    kept = np.flatnonzero(
        (lengths >= _SHORTEST_SENTENCE) & ~(lines.is_heading | lines.in_menu | lines.is_code)
    )
    texts = substrings(lines.text, lines.start[kept], lines.end[kept])
    is_prose = (lengths[kept] >= _SHORTEST_OTHER) | matches(texts, _SENTENCE_END)
    pages = page_numbers[lines.page[kept[is_prose]]]
    return pa.record_batch({"page": pages, "text": safe_texts(texts.filter(is_prose))})
