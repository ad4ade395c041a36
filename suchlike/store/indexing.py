"""Brings the layers of the index in line with the segments."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress, takewhile
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from suchlike.extraction.index.pages import segment_hashes
from suchlike.extraction.index.partitions import BuildContext
from suchlike.reports import OnProgress, Progress
from suchlike.store.files import folder_size, seal
from suchlike.store.manifest import (
    INDEX,
    INDEX_VERSION,
    Index,
    IndexLayer,
    Manifest,
    Segment,
    TextLayer,
    load_layers,
)
from suchlike.store.text_plan import TextPlan
from suchlike.store.workers import Workers

logger = logging.getLogger(__name__)

T = TypeVar("T")

# A layer stays while it is this many times as large as all above it, so an addition costs little on average.
_GROWTH = 8
# A query reads every layer.
_MOST_LAYERS = 4
# So many bytes of segments or prose are indexed in a moment.
_QUICK = 1 << 19

_Build = Callable[[list[str], list[IndexLayer]], Path | Iterable[str]]
"""Gives a layer of some segments on top of others, or else the segments below that it must take in too."""


class _TooCostlyError(Exception):
    pass


class IndexUpdate:
    """`manifest` has the new sources, and whichever layers of the old index may be built upon.

    One more page changes all the sets of its site, one more text the meaning of every word, and now and then
    layers must be merged. If that work is far more than the `added` segments, it is left to the next reader,
    once for a whole run of additions.
    """

    def __init__(
        self,
        root: Path,
        manifest: Manifest,
        workers: Workers,
        progress: OnProgress,
        added: Sequence[Segment] = (),
        parent: Path | None = None,
    ) -> None:
        self._root, self._manifest, self._old = root, manifest, manifest.index
        self._workers, self._progress, self._parent = workers, progress, parent or root / INDEX
        self._known_sizes = {
            name: size for layer in self._old.lists + self._old.graph for name, size in layer.segments.items()
        }
        size = sum(self._sizes(added).values()) + sum(segment.prose for segment in added)
        self._affordable = max(_QUICK, _GROWTH * size) if added else None
        self._segments = {segment.id: segment for segment in manifest.segments}
        self._tasks_done = 0

    def run(self) -> Index:
        text = TextPlan.of(self._manifest)
        is_text_current = self._old.text is not None and self._old.text.recipe == text.recipe
        try:
            self._afford(0 if is_text_current else text.size)
            self._afford(sum(self._known_sizes.values()) if self._old.is_behind else 0)
            (lists, statistics), graph = self._update_lists(), self._update_graph()
        except _TooCostlyError:
            return replace(self._old, version=INDEX_VERSION, is_behind=True)
        text_layer = self._old.text if is_text_current else self._build_text(text)
        return Index(INDEX_VERSION, lists, statistics, graph, text_layer)

    def _afford(self, size: int) -> None:
        if self._affordable is not None and size > self._affordable:
            raise _TooCostlyError

    def _update_lists(self) -> tuple[list[IndexLayer], str | None]:
        paged = [segment for segment in self._manifest.segments if segment.pages]
        if not any(segment.lists or segment.snippets for segment in paged):
            return [], None
        from suchlike.extraction.index.lists import build_list_layer
        from suchlike.extraction.index.lists.statistics import build_statistics

        sizes = self._sizes(paged)
        sources = {one.id: source.name for source in self._manifest.sources for one in source.segments}
        live = segment_hashes(sizes)

        def build(names: list[str], below: list[IndexLayer]) -> Path | Iterable[str]:
            work, roots = self._context(sizes[name] for name in names), [sources[name] for name in names]
            built = build_list_layer(
                work, self._segment_folders(names), roots, self._layer_folders(below), live
            )
            return built if isinstance(built, Path) else compress(sizes, np.isin(live, built))

        layers = self._update_layers(self._old.lists, sizes, build)
        if layers is self._old.lists:
            return layers, self._old.statistics
        statistics = build_statistics(self._context(sizes.values()), self._layer_folders(layers), live)
        return layers, self._seal(statistics)

    def _update_graph(self) -> list[IndexLayer]:
        sizes = self._sizes(segment for segment in self._manifest.segments if segment.triples)
        if not sizes:
            return []
        from suchlike.extraction.index.graph import build_graph_layer

        def build(names: list[str], below: list[IndexLayer]) -> Path | Iterable[str]:
            work, segments = self._context(sizes[name] for name in names), self._segment_folders(names)
            built = build_graph_layer(work, segments, self._layer_folders(below), self._manifest.languages)
            return built or below[-1].segments

        # The statistics can mask replaced lists, but nothing masks facts.
        intact = list(takewhile(lambda layer: layer.segments.keys() <= sizes.keys(), self._old.graph))
        return self._update_layers(intact, sizes, build)

    def _update_layers(self, old: list[IndexLayer], live: dict[str, int], build: _Build) -> list[IndexLayer]:
        """As many of the old layers as can stay, and one for the rest."""
        if live.keys() == {name for layer in old for name in layer.segments}:
            return old
        stale: set[str] = set()
        while True:
            below, rest = _lasting_layers(old, live, stale)
            self._afford(sum(rest.values()))
            logger.info("Building a layer from %d segments, on top of %d others", len(rest), len(below))
            built = build(list(rest), below)
            if isinstance(built, Path):
                return [*below, IndexLayer(self._seal(built), rest)]
            stale.update(built)

    def _build_text(self, plan: TextPlan) -> TextLayer | None:
        if not plan.size:
            return None
        from suchlike.extraction.index.prose import Prose
        from suchlike.extraction.index.text import FULL, LIGHT, build_text_layer
        from suchlike.extraction.prose.encoder import Encoder

        old, encoder = self._old.text, self._manifest.encoder
        waiting = {segment.folder(self._root) for source in plan.waiting for segment in source.segments}
        layer = build_text_layer(
            Prose([segment.whole_folder(self._root) for segment in plan.segments], waiting),
            plan.size,
            LIGHT if plan.is_light else FULL,
            Encoder(encoder) if encoder else None,
            load_layers(self._root, [old.id])[0] if old and encoder and old.encoder == encoder else None,
            lambda *step: self._progress(Progress(*step)),
        )
        if layer is None:
            return None
        return TextLayer(self._seal(BuildContext(self._parent).store(layer)), plan.recipe, encoder)

    def _context(self, sizes: Iterable[int]) -> BuildContext:
        size = sum(sizes)

        def run(task: Callable[..., T], arguments: Sequence[tuple[Any, ...]]) -> list[T]:
            results = {}
            for number, result in self._workers.run(task, arguments, size):
                results[number] = result
                self._tasks_done += 1
                self._progress(Progress("Indexing", self._tasks_done, None))
            return [results[number] for number in range(len(arguments))]

        return BuildContext(self._parent, run)

    def _sizes(self, segments: Iterable[Segment]) -> dict[str, int]:
        return {
            one.id: self._known_sizes.get(one.id) or folder_size(one.folder(self._root)) for one in segments
        }

    def _segment_folders(self, names: Iterable[str]) -> list[Path]:
        return [self._segments[name].whole_folder(self._root) for name in names]

    def _layer_folders(self, layers: Sequence[IndexLayer]) -> list[Path]:
        # A damaged layer is named here, and not by whichever task meets it.
        load_layers(self._root, [layer.id for layer in layers])
        return [self._root / INDEX / layer.id for layer in layers]

    def _seal(self, folder: Path) -> str:
        """The layer's id, which is its whole path if it lies outside the library."""
        seal(folder)
        return folder.name if folder.parent == self._root / INDEX else str(folder)


def _lasting_layers(
    old: list[IndexLayer], live: dict[str, int], stale: set[str]
) -> tuple[list[IndexLayer], dict[str, int]]:
    """The layers that can stay, and the segments of the one to be laid on them."""
    for count in range(min(len(old), _MOST_LAYERS - 1), 0, -1):
        held = {name for layer in old[:count] for name in layer.segments} - stale
        rest = {name: size for name, size in live.items() if name not in held}
        above = dict(rest)
        for layer in reversed(old[:count]):
            gone = sum(size for name, size in layer.segments.items() if name not in live)
            if not rest or _GROWTH * (sum(above.values()) + gone) > sum(layer.segments.values()):
                break
            above |= {name: size for name, size in layer.segments.items() if name in live}
        else:
            return old[:count], rest
    return [], live
