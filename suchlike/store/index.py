"""The index: layers of `.npy` files, memory-mapped when opened, and brought in line with the segments."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import numpy as np

from suchlike.expansion.graphs.adjacency import Layer
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.text_index import TextIndex
from suchlike.expansion.ranker import Sources
from suchlike.extraction.jobs import new_folder
from suchlike.reports import OnProgress, Progress
from suchlike.store.files import read_checksums, seal
from suchlike.store.manifest import (
    INDEX,
    INDEX_VERSION,
    DamagedError,
    Index,
    IndexLayer,
    Manifest,
    Segment,
    TextLayer,
    read_manifest,
)
from suchlike.store.text import TextPlan

logger = logging.getLogger(__name__)

# Each addition makes the delta anew, so this share of the base bounds its cost.
_LARGEST_DELTA = 1 / 16

_Build = Callable[[list[Segment], Sequence[Layer]], Layer | None]
# numpy reads a file's header with `ast`, which in Python 3.11 can fail when two threads use it at once.
_loading = Lock()


@dataclass(frozen=True)
class Snapshot:
    """One committed state. Its mappings stay valid after a writer has deleted the files."""

    manifest: Manifest
    sources: Sources


def load_layer(root: Path, layer_id: str) -> Layer:
    folder = root / INDEX / layer_id
    try:
        # A plain view, as `np.memmap` adds overhead to every slice.
        with _loading:
            return {
                name.removesuffix(".npy"): np.asarray(np.load(folder / name, mmap_mode="r"))
                for name in read_checksums(folder)
            }
    except (OSError, ValueError, EOFError):
        raise DamagedError(root, f"{INDEX}/{layer_id} cannot be read") from None


def open_snapshot(root: Path, manifest: Manifest) -> Snapshot:
    while True:
        try:
            return Snapshot(manifest, _open_sources(root, manifest))
        except DamagedError:
            # A writer may have committed, and cleared these layers away, since the manifest was read.
            seen, manifest = manifest, read_manifest(root)
            if manifest == seen:
                raise


def _open_sources(root: Path, manifest: Manifest) -> Sources:
    index, lists, graph = manifest.index, None, None
    if index.statistics:
        lists = ListGraph(
            [load_layer(root, layer.id) for layer in index.lists], load_layer(root, index.statistics)
        )
    if index.graph:
        from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph

        graph = KnowledgeGraph([load_layer(root, layer.id) for layer in index.graph])
    return Sources(lists, graph, TextIndex(load_layer(root, index.text.id)) if index.text else None)


def update_index(root: Path, manifest: Manifest, progress: OnProgress) -> Index:
    """`manifest` has the new sources, and whichever layers of the old index may be built upon."""
    # Only a writer needs Arrow, which is slow to import.
    from suchlike.extraction.index.lists import build_list_layer
    from suchlike.extraction.index.statistics import build_statistics
    from suchlike.extraction.segments import read_triples

    old = manifest.index
    paged = [segment for segment in manifest.segments if segment.pages]
    sources = {segment: source.name for source in manifest.sources for segment in source.segments}

    def folders(segments: list[Segment]) -> list[Path]:
        return [segment.folder(root) for segment in segments]

    def build_lists(segments: list[Segment], below: Sequence[Layer]) -> Layer | None:
        return build_list_layer(folders(segments), below, folders(paged), [sources[one] for one in segments])

    def build_graph(segments: list[Segment], below: Sequence[Layer]) -> Layer | None:
        from suchlike.extraction.index.graph import build_graph_layer

        return build_graph_layer(read_triples(folders(segments)), below, manifest.languages)

    lists, statistics = [], None
    if any(segment.lists or segment.snippets for segment in paged):
        lists = _update_layers(
            root, old.lists, paged, build_lists, lambda segment: segment.lists + segment.pages
        )
        layers = [load_layer(root, layer.id) for layer in lists]
        statistics = _store(root, build_statistics(layers, folders(paged)))

    stated = [segment for segment in manifest.segments if segment.triples]
    # The statistics can mask replaced lists, but nothing masks facts.
    reusable = old.graph if old.graph and set(old.graph[0].segments) <= set(stated) else []
    graph = (
        _update_layers(root, reusable, stated, build_graph, lambda segment: segment.triples) if stated else []
    )
    return Index(INDEX_VERSION, lists, statistics, graph, _update_text(root, manifest, progress))


def _update_text(root: Path, manifest: Manifest, progress: OnProgress) -> TextLayer | None:
    """What a word means depends on all the text, so any change to that makes the index anew."""
    plan, old = TextPlan.of(manifest), manifest.index.text
    if not plan.size:
        return None
    if old and old.recipe == plan.recipe:
        return old
    from suchlike.extraction.index.prose import Prose
    from suchlike.extraction.index.text import FULL, LIGHT, build_text_layer
    from suchlike.extraction.prose.encoder import Encoder

    waiting = {segment.folder(root) for source in plan.waiting for segment in source.segments}
    layer = build_text_layer(
        Prose([segment.folder(root) for segment in plan.segments], waiting),
        plan.size,
        LIGHT if plan.is_light else FULL,
        Encoder(manifest.encoder) if manifest.encoder else None,
        load_layer(root, old.id) if old and old.encoder and old.encoder == manifest.encoder else None,
        lambda *step: progress(Progress(*step)),
    )
    return TextLayer(_store(root, layer), plan.recipe, manifest.encoder) if layer else None


def _update_layers(
    root: Path, old: list[IndexLayer], live: list[Segment], build: _Build, size: Callable[[Segment], int]
) -> list[IndexLayer]:
    """A new delta when that will do, else a new base."""
    if old:
        base, in_base = old[0], set(old[0].segments)
        new, gone = [segment for segment in live if segment not in in_base], in_base.difference(live)
        if not gone and new == [segment for layer in old[1:] for segment in layer.segments]:
            return old
        if new and sum(map(size, [*new, *gone])) <= _LARGEST_DELTA * sum(map(size, in_base)):
            delta = build(new, [load_layer(root, base.id)])
            if delta is not None:
                return [base, IndexLayer(_store(root, delta), new)]
    logger.info("Building a new base from %d segments", len(live))
    whole = build(live, [])
    assert whole is not None
    return [IndexLayer(_store(root, whole), live)]


def _store(root: Path, layer: Layer) -> str:
    folder = new_folder(root / INDEX)
    for name, array in layer.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    seal(folder)
    return folder.name
