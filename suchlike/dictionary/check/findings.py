"""What a check finds."""

from dataclasses import dataclass, replace

from suchlike.dictionary.changes import Contents
from suchlike.dictionary.entries import Entry
from suchlike.plain_text import counted
from suchlike.reports import Problem, Skipped


@dataclass(frozen=True, slots=True)
class Sample:
    sentence: str
    start: int
    end: int
    """`sentence[start:end]` is the name as it stands there."""
    origin: str


@dataclass(frozen=True, slots=True)
class Finding:
    entry: Entry
    mentions: int
    """By any of its names."""
    by_name: dict[str, int]
    samples: tuple[Sample, ...]
    flag: str | None
    """Why the entry seems to be mostly an everyday word."""
    flagged_aliases: dict[str, str]
    """The same for those of its aliases that are."""


@dataclass(frozen=True)
class Findings:
    entries: tuple[Finding, ...]
    """One for each member: the flagged ones first, and then by frequency."""
    documents: int
    characters: int
    failed: tuple[Problem, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def flagged(self) -> list[Finding]:
        return [finding for finding in self.entries if finding.flag]

    @property
    def summary(self) -> str:
        found = sum(bool(finding.mentions) for finding in self.entries)
        return (
            f"Found {found:,} of {counted(len(self.entries), 'entry', 'entries')} in "
            f"{counted(self.documents, 'document')}; {len(self.flagged):,} flagged as mostly everyday words."
        )

    def without_flagged(self, contents: Contents) -> Contents:
        """The dictionary less the flagged entries and aliases."""
        changes: dict[str, Entry | None] = {finding.entry.id: None for finding in self.flagged}
        for finding in self.entries:
            if (
                finding.flagged_aliases
                and not finding.flag
                and (entry := contents.index.get(finding.entry.id))
            ):
                kept = tuple(alias for alias in entry.aliases if alias not in finding.flagged_aliases)
                changes[entry.id] = replace(entry, aliases=kept)
        return contents.with_entries(changes)
