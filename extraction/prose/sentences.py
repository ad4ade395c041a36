"""Cuts prose into sentences."""

import re
from collections.abc import Iterator

LONGEST_SENTENCE = 1000
"""In characters. A longer one is cut at a space."""

# A full stop after an initial or a short title, as in "C. S. Lewis" and "Dr. No", ends nothing.
_END = re.compile(
    r"""([.!?।؟。！？](?:(?<=[。！？])[」』）”]*|(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)["”’)»]*(?=\ [^a-z])))"""
)


def split_sentences(paragraph: str) -> list[str]:
    pieces = _END.split(paragraph)
    sentences = list(filter(None, map(str.strip, map(str.__add__, pieces[::2], [*pieces[1::2], ""]))))
    if len(paragraph) > LONGEST_SENTENCE:
        return [piece for sentence in sentences for piece in _shortened(sentence)]
    return sentences


def _shortened(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE:
        space = sentence.rfind(" ", start + 1, start + LONGEST_SENTENCE)
        end = space if space > 0 else start + LONGEST_SENTENCE
        yield sentence[start:end].strip()
        start = end
    yield sentence[start:].strip()
