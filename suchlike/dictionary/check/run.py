"""A check from start to end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.compute as pc

from suchlike.dictionary.check.everyday import everyday_names
from suchlike.dictionary.check.findings import Finding, Findings, Sample
from suchlike.dictionary.check.matching import search_keys
from suchlike.dictionary.check.passages import read_files, read_passages
from suchlike.dictionary.check.samples import Excerpt
from suchlike.dictionary.check.usage import MentionCounts
from suchlike.dictionary.entries import DictionaryError, Entry
from suchlike.extraction.index.prose import Prose
from suchlike.extraction.inputs import Skips
from suchlike.extraction.text import tidy
from suchlike.reports import OnProgress, Progress, list_skips
from suchlike.store.manifest import read_manifest, segment_errors
from suchlike.store.migration import lacks_site_sets


def check_library(members: Sequence[Entry], library: Path, samples: int, progress: OnProgress) -> Findings:
    with segment_errors(library, OSError):
        manifest, skips = read_manifest(library), Skips()
        for source in manifest.sources:
            if lacks_site_sets(library, source):
                skips.add("the prose of sources that an older version stored; add them again", source.name)
        segments = [one.folder(library) for one in manifest.segments if one.pages]
        found = check_segments(members, segments, samples, progress)
    if not found:
        raise DictionaryError(
            "The library holds no text to check against. Add documents, or name some files."
        )
    return replace(found, skipped=tuple(list_skips(skips)))


def check_files(
    members: Sequence[Entry], paths: Sequence[Path], samples: int, progress: OnProgress
) -> Findings:
    with TemporaryDirectory(prefix="suchlike-") as folder:
        segments, failed = read_files(paths, Path(folder), skips := Skips(), progress)
        found = check_segments(members, segments, samples, progress)
    if not found:
        raise DictionaryError("\n".join(["Those files hold no text to check against.", *map(str, failed)]))
    return replace(found, failed=tuple(failed), skipped=tuple(list_skips(skips)))


class _Names:
    """The members' names, numbered so that those which the search cannot tell apart share a number."""

    def __init__(self, members: Sequence[Entry]) -> None:
        keys = iter(search_keys([tidy(name) for entry in members for name in entry.names]))
        self.numbers: dict[str, int] = {}
        self.spellings: list[str] = []
        self.owners: list[int] = []
        self.by_member: list[dict[str, int]] = []
        for owner, entry in enumerate(members):
            self.by_member.append({})
            for name, key in zip(entry.names, keys, strict=False):
                if key not in self.numbers:
                    self.numbers[key] = len(self.spellings)
                    self.spellings.append(name)
                    self.owners.append(owner)
                self.by_member[-1][name] = self.numbers[key]


def check_segments(
    members: Sequence[Entry], segments: Sequence[Path], samples: int, progress: OnProgress
) -> Findings | None:
    """None if the segments hold no text."""
    if not segments:
        return None
    names, prose = _Names(members), Prose(segments)
    usage = MentionCounts(list(names.numbers), np.array(names.owners, np.int64), samples)
    for done, (segment, (start, end)) in enumerate(zip(segments, pairwise(prose.first_pages), strict=True)):
        progress(Progress("Searching", done, len(segments)))
        usage.add_segment(read_passages(segment, prose.is_live[start:end]), start)
    if not usage.characters:
        return None
    origins = pc.coalesce(prose.pages["url"], prose.pages["origin"]).to_pylist()
    reasons, mentions = everyday_names(names.spellings, usage), usage.mentions.tolist()

    def sample(excerpt: Excerpt) -> Sample:
        sentence, start, end = excerpt.sentence()
        return Sample(sentence, start, end, origins[excerpt.page])

    def finding(entry: Entry, keys: dict[str, int]) -> Finding:
        distinct = {key: name for name, key in reversed(keys.items())}
        total = sum(mentions[key] for key in distinct)
        is_mostly_everyday = 2 * sum(mentions[key] for key in distinct if key in reasons) > total
        # Each name gives a sample in turn.
        turns = zip_longest(*(usage.samples.excerpts[key] for key in dict.fromkeys(keys.values())))
        excerpts = islice(filter(None, chain.from_iterable(turns)), samples)
        return Finding(
            entry,
            total,
            {name: mentions[key] for name, key in keys.items() if distinct[key] == name},
            tuple(map(sample, excerpts)),
            reasons.get(keys[entry.name]) if is_mostly_everyday else None,
            {alias: reasons[keys[alias]] for alias in entry.aliases if keys[alias] in reasons},
        )

    findings = sorted(map(finding, members, names.by_member), key=lambda one: (not one.flag, -one.mentions))
    return Findings(tuple(findings), int(prose.is_live.sum()), usage.characters)
