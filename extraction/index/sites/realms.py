"""Says which pages `find_site_sets` must see together.

A realm is a host, or else the folder or archive that was added. No set reaches beyond one, so a layer can
be built from its own realms alone.
"""

import re
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.extraction.index.sites.addresses import WEB_PREFIX

_BATCH_ROWS = 1_000_000
# A larger realm is cut into runs of addresses, which bounds the memory.
_LARGEST_BATCH_ROWS = 2_000_000
_WEB_PREFIX = re.compile(WEB_PREFIX)


def realm_batches(pages: pa.Table, realms: Array) -> list[Array]:
    """Some whole realms each, whatever the segments' order. A page whose realm is zero takes no part."""
    order = pc.sort_indices(
        pages, [(name, "ascending") for name in ("realm", "address", "origin")]
    ).to_numpy()
    order = order[realms[order] != 0].astype(np.int64)
    realm = np.cumsum(starts_run(realms[order]))
    rows = pages["snippets"].to_numpy()[order]
    before = np.cumsum(rows) - rows
    start = before[np.searchsorted(realm, realm)]
    is_large = np.bincount(realm, rows)[realm] > _BATCH_ROWS
    keys = (start // _BATCH_ROWS, realm * is_large, (before - start) // _LARGEST_BATCH_ROWS)
    cuts = np.flatnonzero(np.any([np.diff(key) for key in keys], axis=0)) + 1
    return [batch for batch in np.split(order, cuts) if len(batch)]


def place_of(url: str | None, origin: str, source: str) -> tuple[str, str]:
    """A page's realm, and its address in the form in which links are compared with it."""
    if url:
        address = unquote(_WEB_PREFIX.sub("", url))
        host = re.split("[/?#]", address, maxsplit=1)[0]
        return host, address if address != host else f"{host}/"
    origin, source = origin.replace("\\", "/"), source.replace("\\", "/").rstrip("/")
    if source and origin.startswith((f"{source}/", f"{source}#")):
        return source, source + origin[len(source) :].replace("#", "/", 1)
    return origin.rpartition("/")[0] or "/", origin
