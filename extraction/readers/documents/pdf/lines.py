"""Words gathered into phrases, and phrases into lines. Distances are in ems unless they say otherwise."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from suchlike.extraction.readers.documents.pdf.words import Word

SAME_LINE = 0.5
_WIDEST_SPACE, _WIDEST_BARE_GAP = 0.85, 0.4


@dataclass(eq=False)
class Phrase:
    """Words on one baseline with no wide gap between them: a line of a paragraph, or of a cell."""

    words: list[Word]

    def __post_init__(self) -> None:
        self.left = min(word.left for word in self.words)
        self.right = max(word.right for word in self.words)
        self.size = usual_size(self.words)
        self.y = next(word.y for word in self.words if word.style.size == self.size)

    @cached_property
    def text(self) -> str:
        return text_of(self.words)


class Line(Phrase):
    """The phrases of one column of text that share a baseline."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = sorted(phrases, key=lambda phrase: phrase.left)
        super().__init__([word for phrase in self.phrases for word in phrase.words])


def text_of(words: Iterable[Word]) -> str:
    return "".join(" " * word.follows_space + word.text for word in words).lstrip()


def usual_size(words: Iterable[Word]) -> float:
    sizes = Counter[float]()
    for word in words:
        sizes[word.style.size] += len(word.text)
    return max(sizes, key=sizes.__getitem__, default=1)


def are_all(words: Iterable[Word], tag: str) -> bool:
    return all(word.style.tag == tag for word in words)


def find_phrases(words: Iterable[Word]) -> list[Phrase]:
    """In the order of drawing."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _adjoin(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            word.follows_space = True
            runs.append([word])
    return list(map(Phrase, runs))


def _adjoin(word: Word, following: Word) -> bool:
    size = max(word.style.size, following.style.size)
    # Either may be on the left, as some scripts run from the right.
    gap = max(following.left - word.right, word.left - following.right)
    widest = _WIDEST_BARE_GAP if following.is_placed else _WIDEST_SPACE
    return abs(word.y - following.y) < SAME_LINE * size and gap < widest * size


def find_lines(phrases: Iterable[Phrase]) -> list[Line]:
    """From the top down."""
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.y):
        if rows and phrase.y - rows[-1][0].y < SAME_LINE * max(phrase.size, rows[-1][0].size):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return list(map(Line, rows))
