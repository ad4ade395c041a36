"""One committed state of a library, with its index mapped into memory."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.text_index import TextIndex
from suchlike.expansion.ranker import Sources
from suchlike.reports import OnProgress
from suchlike.store.manifest import (
    MANIFEST,
    DamagedError,
    LibraryError,
    Manifest,
    load_layers,
    read_manifest,
    segment_errors,
)


@dataclass(frozen=True)
class Snapshot:
    """Its mappings stay valid after a writer has deleted the files."""

    stamp: object
    manifest: Manifest
    sources: Sources


def manifest_stamp(root: Path) -> object:
    """Changes with each commit."""
    try:
        status = (root / MANIFEST).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def open_snapshot(root: Path, progress: OnProgress) -> Snapshot:
    while True:
        stamp, manifest = manifest_stamp(root), read_manifest(root)
        try:
            if manifest.index.is_current:
                return Snapshot(stamp, manifest, _open_sources(root, manifest))
            from suchlike.store.transaction import is_full, is_read_only, refresh_index

            try:
                refresh_index(root, progress)
            except LibraryError as error:
                if not (is_read_only(error) or is_full(error)):
                    raise
                return Snapshot(stamp, manifest, _index_elsewhere(root, manifest, progress))
        except DamagedError:
            # A writer may have committed, and cleared these layers away, since the manifest was read.
            if manifest == read_manifest(root):
                raise


def _open_sources(root: Path, manifest: Manifest) -> Sources:
    index, lists, graph = manifest.index, None, None
    if index.statistics:
        *layers, statistics = load_layers(root, [*(layer.id for layer in index.lists), index.statistics])
        lists = ListGraph(layers, statistics)
    if index.graph:
        from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph

        graph = KnowledgeGraph(load_layers(root, [layer.id for layer in index.graph]))
    return Sources(lists, graph, TextIndex(*load_layers(root, [index.text.id])) if index.text else None)


def _index_elsewhere(root: Path, manifest: Manifest, progress: OnProgress) -> Sources:
    """A library that cannot be written to still answers with all that it holds."""
    from suchlike.store.indexing import IndexUpdate
    from suchlike.store.transaction import disk_errors
    from suchlike.store.workers import Workers

    with disk_errors(root), TemporaryDirectory(prefix="suchlike-", ignore_cleanup_errors=True) as folder:
        with segment_errors(root), Workers() as workers:
            index = IndexUpdate(root, manifest, workers, progress, parent=Path(folder)).run()
        return _open_sources(root, replace(manifest, index=index))
