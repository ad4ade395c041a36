"""Takes sources out of a library, and their data off the disk."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from suchlike.extraction.web_address import normalise, without_secrets
from suchlike.reports import OnProgress
from suchlike.store.crawl_folders import clear_removed_crawls, mark_for_removal
from suchlike.store.manifest import LibraryError, StoredSource
from suchlike.store.planning import Ledger
from suchlike.store.source_table import SourceTable, locate
from suchlike.store.transaction import commit, writing


def remove_sources(root: Path, names: Sequence[str], progress: OnProgress) -> list[str]:
    with writing(root, progress) as manifest:
        clear_removed_crawls(root, manifest)
        sources = SourceTable(manifest.sources)
        doomed = {source.name: source for source in (_find_source(sources, name) for name in names)}
        for name in doomed:
            for folder in sources.around(Path(name)):
                if folder.name not in doomed and _holds(root, folder, Path(name)):
                    raise LibraryError(_part_of(name, "also came in", folder))
        for source in doomed.values():
            mark_for_removal(root, source)
        manifest = replace(manifest, sources=[kept for kept in manifest.sources if kept.name not in doomed])
        # A layer could mask the removed lists, but users expect the data to leave the disk.
        live = {segment.id for segment in manifest.segments}
        if not all(layer.segments.keys() <= live for layer in manifest.index.lists):
            manifest = replace(manifest, index=replace(manifest.index, lists=[]))
        commit(root, manifest, progress)
        clear_removed_crawls(root, manifest)
    return list(doomed)


def _find_source(sources: SourceTable, name: str) -> StoredSource:
    if not name.strip():
        raise LibraryError("The name of the source is empty. `suchlike info` lists them.")
    path, link = locate(name)
    shown, address = without_secrets(name), without_secrets(normalise(name) or name)
    spellings = (wanted.rstrip("/") + end for wanted in (name, shown, address) for end in ("", "/"))
    matches = [sources.behind_link(link or str(path)), *map(sources.by_name.get, spellings), sources.at(path)]
    if source := next(filter(None, matches), None):
        return source
    if "://" not in name and (folders := sources.around(path)):
        raise LibraryError(_part_of(name, "came in", folders[0]))
    raise LibraryError(f"The library has no source named {shown}. `suchlike info` lists them.")


def _holds(root: Path, source: StoredSource, path: Path) -> bool:
    """Whether a file at or under `path` was read as part of `source`."""
    ledgers = (Ledger.read(segment.folder(root)) for segment in source.segments)
    keys = (key for ledger in ledgers for key in (ledger.files if ledger.rows is None else ledger.rows))
    return any(Path(source.name, key).is_relative_to(path) for key in keys)


def _part_of(name: str, verb: str, folder: StoredSource) -> str:
    return (
        f"{name} {verb} as part of {folder.name}, so nothing was removed. Remove that as well, "
        "or take it out of the folder and add the folder again."
    )
