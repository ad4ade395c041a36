"""The figures that `info` shows."""

from contextlib import suppress
from pathlib import Path

from suchlike.reports import Info, SourceInfo
from suchlike.store.layers import Snapshot


def summarise(root: Path, snapshot: Snapshot) -> Info:
    manifest, lists, graph = snapshot.manifest, snapshot.sources.lists, snapshot.sources.graph
    sources = tuple(
        SourceInfo(
            source.name,
            pages=sum(segment.pages for segment in source.segments),
            lists=sum(segment.lists for segment in source.segments),
            triples=sum(segment.triples for segment in source.segments),
            unfinished=source.unfinished,
        )
        for source in manifest.sources
    )
    counts = None if graph is None else graph.counts()
    return Info(
        path=str(root),
        format=manifest.format,
        sources=sources,
        pages=lists.page_count if lists else sum(source.pages for source in sources),
        lists=lists.list_count if lists else 0,
        entities=lists.entity_count if lists else 0,
        graph_entities=counts.entities if counts else 0,
        facts=counts.facts if counts else 0,
        relations=counts.relations if counts else 0,
        languages=tuple(manifest.languages),
        bytes=_folder_size(root),
    )


def _folder_size(root: Path) -> int:
    size = 0
    # A writer may be clearing files away meanwhile.
    with suppress(FileNotFoundError):
        for path in root.rglob("*"):
            with suppress(FileNotFoundError):
                size += path.stat().st_size
    return size
