"""The arrays that lead from a longer form or an alias to its name.

Texts go by the hash of their key, as another layer may hold their entity, or none.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Layer
from suchlike.expansion.graphs.vocabulary import Vocabulary
from suchlike.expansion.names import name_keys
from suchlike.extraction.index.strings import hash_strings, intern
from suchlike.extraction.segments import read_table

_PAIRS = pa.list_(pa.struct([("key", pa.string()), ("value", pa.string())]))


def other_name_arrays(
    segments: Sequence[Path], cut_by_sites: Sequence[pa.Table], occurrences: Array, layers: Sequence[Layer]
) -> dict[str, Array]:
    """`occurrences` has the one that each list of the segments became. The last layer is the new one."""
    entities = Vocabulary(layers, "entity")
    aliases, rows = _read_pairs(segments, "aliases")
    tables = [aliases, _read_pairs(segments, "longer")[0], *cut_by_sites]
    texts, names = (key_hashes(table[column] for table in tables) for column in ("text", "name"))
    order = np.lexsort((names, texts))
    spellings, arrays = intern("alias_text", aliases["text"].cast(pa.large_string()), layers[:-1])
    return arrays | {
        "longer.hashes": texts[order],
        "longer.entity": entities.find_hashes(names[order]),
        "alias.key": texts[: len(aliases)],
        "alias.text": spellings,
        "alias.entity": entities.find_hashes(names[: len(aliases)]),
        "alias.page": layers[-1]["occurrence.page"][occurrences[rows]],
        "alias.list": layers[-1]["occurrence.list"][occurrences[rows]],
    }


def key_hashes(columns: Iterable[pa.Array]) -> Array:
    keys = (pa.array(name_keys(column.to_pylist()), pa.large_string()) for column in columns)
    return np.concatenate([np.empty(0, np.uint64), *map(hash_strings, keys)])


def _read_pairs(segments: Sequence[Path], column: str) -> tuple[pa.Table, Array]:
    """Each text with its name, and the row of its list."""
    maps = pa.concat_tables([read_table(segment, "lists", [column]) for segment in segments])[column]
    nested = maps.cast(_PAIRS)
    texts, names = pc.list_flatten(nested).flatten()
    rows = np.repeat(np.arange(len(nested)), pc.list_value_length(nested).to_numpy())
    return pa.table({"text": texts, "name": names}), rows
