"""Which of a library's prose is indexed, and how fully."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from suchlike.reports import UNSEARCHED_PROSE
from suchlike.store.manifest import Manifest, Segment, StoredSource

NO_ENCODER = "none"
# Sites say most in their lists. Unasked, their prose must not be what makes them slow to add.
MOST_WEB_PROSE = 4_000_000


@dataclass(frozen=True)
class TextPlan:
    segments: list[Segment]
    waiting: list[StoredSource]
    """The sources whose web pages are left out until the user asks for them."""
    size: int
    """Of the prose to index, in bytes."""
    is_light: bool
    """Whether it is only that of web pages, which nobody asked for."""
    recipe: str

    @classmethod
    def of(cls, manifest: Manifest) -> "TextPlan":
        is_asked, waiting, taken = manifest.all_text or bool(manifest.encoder), [], 0
        for source in sorted(manifest.sources, key=lambda source: (source.count("web_prose"), source.name)):
            if is_asked or taken + source.count("web_prose") <= MOST_WEB_PROSE:
                taken += source.count("web_prose")
            else:
                waiting.append(source)
        left_out = {segment for source in waiting for segment in source.segments}
        sizes = {one: one.prose - (one.web_prose if one in left_out else 0) for one in manifest.segments}
        sizes = {segment: size for segment, size in sizes.items() if size}
        is_light = not is_asked and sum(sizes.values()) == taken
        recipe = xxh3_64_hexdigest(repr((sizes, is_light, manifest.encoder)).encode())
        return cls(list(sizes), waiting, sum(sizes.values()), is_light, recipe)

    def notes(self, names: Collection[str]) -> list[str]:
        return [
            f"The prose of {source.name} ({source.count('web_prose') / 1e6:,.1f} MB) {UNSEARCHED_PROSE}. "
            "To find terms in it too, run: suchlike add --text"
            for source in self.waiting
            if source.name in names
        ]


def encoder_name(given: str) -> str | None:
    """As a library remembers it: a folder by its whole path."""
    if given == NO_ENCODER:
        return None
    folder = Path(given).expanduser()
    return str(folder.resolve()) if folder.is_dir() else given
