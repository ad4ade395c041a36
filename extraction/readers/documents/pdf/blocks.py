"""The parts of a document, whether its tags name them or its layout shows them."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from suchlike.extraction.readers.documents.pdf.lines import are_all, text_of
from suchlike.extraction.readers.documents.pdf.words import Word
from suchlike.extraction.readers.documents.typed_lists import BULLET

MARKER = re.compile(rf"{BULLET} ?|(?:[-–—*o]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)]) |\d{{1,3}}、 ?")
SENTENCE_END = re.compile(r"[.!?:。！？：][\"”’)」]?$")
LEADER = re.compile(r"(?: ?[.·…]){4,} ?(?=[^.]{0,30}$|\W?\d+\.\d+\W*$)")

Cell = list[Word]


@dataclass
class Block:
    kind: Literal["paragraph", "heading", "item", "code", "table"]
    words: list[Word] = field(default_factory=list)
    level: float = 0
    """A heading's rank, if it is known. For an item, anything that grows with its depth."""
    rows: list[list[Cell]] = field(default_factory=list)
    has_header: bool = False

    @property
    def text(self) -> str:
        return text_of(self.words)

    @property
    def is_headed(self) -> bool:
        return self.has_header or all(are_all(cell, "b") for cell in self.rows[0])


def from_character(words: list[Word], start: int) -> list[Word]:
    """The words of `text_of(words)[start:]`."""
    for place, word in enumerate(words):
        start -= bool(place and word.follows_space)
        if start < len(word.text):
            return [replace(word, text=word.text[max(start, 0) :]), *words[place + 1 :]]
        start -= len(word.text)
    return []


def up_to_character(words: list[Word], end: int) -> list[Word]:
    """The words of `text_of(words)[:end]`."""
    kept: list[Word] = []
    for word in words:
        end -= bool(kept and word.follows_space)
        if end <= 0:
            break
        kept.append(replace(word, text=word.text[:end]))
        end -= len(word.text)
    return kept
