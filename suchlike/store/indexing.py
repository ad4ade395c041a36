"""Brings the index in line with the segments: a new delta when that will do, else a new base."""

from collections.abc import Callable, Sequence
from pathlib import Path

from suchlike.expansion.adjacency import Layer
from suchlike.extraction.jobs import new_folder
from suchlike.extraction.list_index import build_list_layer, build_standing
from suchlike.extraction.segments import read_triples
from suchlike.store.files import seal
from suchlike.store.layers import load_layer, save_layer
from suchlike.store.manifest import INDEX, INDEX_VERSION, SEGMENTS, Index, IndexLayer, Manifest, Segment

# Each addition makes the delta anew, so this share of the base bounds its cost.
_LARGEST_DELTA = 1 / 16

_Build = Callable[[list[Segment], Sequence[Layer]], Layer | None]


def update_index(root: Path, manifest: Manifest) -> Index:
    """`manifest` has the new sources, and whichever layers of the old index may be built upon."""
    old = manifest.index
    paged = [segment for segment in manifest.segments if segment.pages]

    def build_lists(segments: list[Segment], below: Sequence[Layer]) -> Layer | None:
        return build_list_layer(_folders(root, segments), below, _folders(root, paged))

    def build_graph(segments: list[Segment], below: Sequence[Layer]) -> Layer:
        from suchlike.extraction.graph_index import build_graph_layer

        return build_graph_layer(read_triples(_folders(root, segments)), below, manifest.languages)

    lists, standing = [], None
    if any(segment.lists for segment in paged):
        lists = _update_layers(
            root, old.lists, paged, build_lists, lambda segment: segment.lists + segment.pages
        )
        layers = [load_layer(root, layer.id) for layer in lists]
        standing = _store(root, build_standing(layers, _folders(root, paged)))

    stated = [segment for segment in manifest.segments if segment.triples]
    # The standing can mask replaced lists, but nothing masks facts.
    reusable = old.graph if old.graph and set(old.graph[0].segments) <= set(stated) else []
    graph = (
        _update_layers(root, reusable, stated, build_graph, lambda segment: segment.triples) if stated else []
    )
    return Index(INDEX_VERSION, lists, standing, graph)


def _update_layers(
    root: Path, old: list[IndexLayer], live: list[Segment], build: _Build, size: Callable[[Segment], int]
) -> list[IndexLayer]:
    if old:
        base, in_base = old[0], set(old[0].segments)
        new, gone = [segment for segment in live if segment not in in_base], in_base.difference(live)
        if not gone and new == [segment for layer in old[1:] for segment in layer.segments]:
            return old
        if new and sum(map(size, [*new, *gone])) <= _LARGEST_DELTA * sum(map(size, in_base)):
            delta = build(new, [load_layer(root, base.id)])
            if delta is not None:
                return [base, IndexLayer(_store(root, delta), new)]
    whole = build(live, [])
    assert whole is not None
    return [IndexLayer(_store(root, whole), live)]


def _folders(root: Path, segments: list[Segment]) -> list[Path]:
    return [root / SEGMENTS / segment.id for segment in segments]


def _store(root: Path, layer: Layer) -> str:
    folder = new_folder(root / INDEX)
    save_layer(folder, layer)
    seal(folder)
    return folder.name
