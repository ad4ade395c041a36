"""Lines of running text, joined again into the paragraphs that they were wrapped from."""

import re
from collections.abc import Iterable, Iterator

from suchlike.extraction.text import tidy

# In bytes, which go by the width of a line in most scripts. A shorter line was ended on purpose.
_SHORTEST_WRAPPED, _LONGEST_WRAPPED = 40, 300
_LONGEST_PARAGRAPH = 200
_FULL_STOPS = (".", "!", "?", "。", "！", "？")
_BULLETS = ("- ", "* ", "•")
UNSPACED = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]{2}")


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Tidy and not empty. A line that ends a sentence ends one too, unless the next goes on in lower case."""
    held: list[str] = []
    for line in map(tidy, map(str.strip, lines)):
        if held and (len(held) >= _LONGEST_PARAGRAPH or not _runs_on(held[-1], line)):
            yield "".join(held)
            held = []
        if line:
            is_joined = not held or held[-1].endswith("-") or UNSPACED.match(held[-1][-1] + line[0])
            held.append(line if is_joined else f" {line}")
    if held:
        yield "".join(held)


def _runs_on(line: str, following: str) -> bool:
    if not following or following.startswith(_BULLETS) or len(line) > _LONGEST_WRAPPED:
        return False
    return len(line.encode()) >= _SHORTEST_WRAPPED and (
        following[0].islower() or not line.endswith(_FULL_STOPS)
    )
