"""Short vectors from several long descriptions of each term."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.text_index import VECTOR_LENGTH

_SPARE_AXES, _PASSES = 10, 2
_TINY = 1e-9


def unit(vectors: Array) -> Array:
    """Scales each row to length one, in place. A row of zeros stays."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + _TINY)[:, None]
    return vectors


def principal_axes(matrix: Any, count: int) -> tuple[Array, Array]:
    """Right singular vectors, as columns, and their values, by Halko's method. Missing ones are zero."""
    sketch = matrix.T @ np.random.default_rng(0).standard_normal(
        (matrix.shape[0], count + _SPARE_AXES), np.float32
    )
    for _ in range(_PASSES):
        sketch = matrix.T @ _orthogonal(matrix @ sketch)[0]
    axes, values = _orthogonal(sketch)
    return axes[:, :count], values[:count]


def _orthogonal(columns: Array) -> tuple[Array, Array]:
    """An orthonormal basis, longest direction first. The Gram matrix gives it much faster than QR."""
    squares, turns = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    lengths = np.sqrt(squares[::-1].clip(0))
    scales = (lengths > 1e-3 * lengths[0]) / (lengths + _TINY)
    return columns @ (turns[:, ::-1] * scales).astype(np.float32), lengths.astype(np.float32)


class Projection(NamedTuple):
    """Keeps the few directions in which terms differ most. Those tell kinds apart, and the rest is noise."""

    centres: Array
    """For each view, its mean."""
    axes: Array
    """For each view, its share of each direction."""

    @classmethod
    def fit(cls, views: Sequence[Array], weights: Sequence[float], size: int) -> "Projection":
        """A view has a row for each of a sample of terms, of zeros where it knows nothing."""
        centres, parts, scales = [], [], np.sqrt(weights, dtype=np.float32)
        for view, scale in zip(views, scales, strict=True):
            directions, is_known = unit(view.copy()), np.count_nonzero(view, axis=1) > 0
            centres.append(directions.sum(axis=0) / max(np.count_nonzero(is_known), 1))
            parts.append(unit((directions - centres[-1]) * is_known[:, None]) * scale)
        axes = principal_axes(np.hstack(parts), size)[0].reshape(len(views), -1, size)
        return cls(np.array(centres, np.float32), axes * scales[:, None, None])

    def __call__(self, views: Sequence[Array]) -> Array:
        """A byte for each direction. Rows are scaled, centred and scaled again as in `fit`, but after the
        product, when they are short.
        """
        short = np.zeros((len(views[0]), self.axes.shape[2]), np.float32)
        for view, centre, axes in zip(views, self.centres, self.axes, strict=True):
            lengths = np.sqrt(np.einsum("ij,ij->i", view, view)) + _TINY
            distances = np.sqrt((1 - 2 * (view @ centre) / lengths + centre @ centre).clip(1e-4))
            scales = (lengths > 2 * _TINY) / distances
            short += view @ axes * (scales / lengths)[:, None]
            short -= scales[:, None] * (centre @ axes)
        rounded: Array = np.rint(unit(short) * VECTOR_LENGTH).astype(np.int8)
        return rounded
