"""Which of several lines about one entry is the latest.

Where git joins the lines of two branches, it keeps a line that one of them had replaced or removed, if the
other changed its neighbour. So in git each changed line lists the digests of the lines that it replaces, and
a removal leaves a tombstone that does the same. The header is treated as one more entry.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from xxhash import xxh3_64_hexdigest

TAG_DIGITS = 8

Lineage: TypeAlias = tuple[str, ...]
"""The digests of a line's earlier versions, and a random tag for each edit."""


class Version(NamedTuple):
    fields: Mapping[str, Any] | None
    """None for a tombstone."""
    lineage: Lineage

    @property
    def digest(self) -> str:
        return xxh3_64_hexdigest(json.dumps(self, sort_keys=True).encode())[:TAG_DIGITS]

    def succeeded(self, tag: str) -> Lineage:
        """That of the next version. The tag keeps an undo from cancelling another branch's like decision."""
        return (*self.lineage, self.digest, tag) if self.fields or self.lineage else (tag,)


def standing(versions: Sequence[Version]) -> list[int]:
    """The places of the versions that count, one for each outcome. Several mean that branches disagree."""
    replaced = {tag for version in versions for tag in version.lineage}
    latest = {place: one for place, one in enumerate(versions) if one.digest not in replaced}
    entries = [one for one in latest.values() if one.fields]
    outcomes: dict[str, int] = {}
    for place, one in sorted(latest.items(), key=lambda item: item[1].digest):
        if one.fields or not entries or not all(_are_unrelated(one, entry) for entry in entries):
            # It is one decision, wherever each branch came upon the name.
            outcomes.setdefault(
                json.dumps(one.fields and {**one.fields, "origin": ""}, sort_keys=True), place
            )
    return sorted(outcomes.values())


def joined(versions: Sequence[Version]) -> Lineage:
    """That of a line which replaces all these."""
    digests = {version.digest for version in versions}
    tags = {tag for version in versions for tag in version.lineage}
    if len(latest := digests - tags) == 1:
        return next(version.lineage for version in versions if version.digest in latest)
    return tuple(sorted(tags | digests))


def _are_unrelated(tombstone: Version, entry: Version) -> bool:
    """Whether one branch added the entry, while another added a namesake and took it back."""
    return bool(entry.lineage) and set(entry.lineage).isdisjoint(tombstone.lineage)
