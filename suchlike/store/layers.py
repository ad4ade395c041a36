"""Index layers on disk: a folder of `.npy` files each, memory-mapped when opened."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from suchlike.expansion.adjacency import Layer
from suchlike.expansion.list_graph import ListGraph
from suchlike.expansion.ranker import Sources
from suchlike.store.files import sealed_names
from suchlike.store.manifest import INDEX, DamagedError, Manifest, read_manifest


@dataclass(frozen=True)
class Snapshot:
    """One committed state. Its mappings stay valid after a writer has deleted the files."""

    manifest: Manifest
    sources: Sources


def save_layer(folder: Path, layer: Layer) -> None:
    for name, array in layer.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load_layer(root: Path, layer_id: str) -> Layer:
    folder = root / INDEX / layer_id
    try:
        # A plain view, as `np.memmap` adds overhead to every slice.
        return {
            name.removesuffix(".npy"): np.asarray(np.load(folder / name, mmap_mode="r"))
            for name in sealed_names(folder)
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
    if index.standing:
        lists = ListGraph(
            [load_layer(root, layer.id) for layer in index.lists], load_layer(root, index.standing)
        )
    if index.graph:
        from suchlike.expansion.knowledge_graph import KnowledgeGraph

        graph = KnowledgeGraph([load_layer(root, layer.id) for layer in index.graph])
    return Sources(lists, graph)
