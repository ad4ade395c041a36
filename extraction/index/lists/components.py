"""Connected components, of pages or of segments."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array


def components(links: Array, count: int) -> Array:
    """For each of `count` nodes, the lowest that it is connected with. `links` has a row for each edge."""
    if not len(links):
        return np.arange(count)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = coo_array((np.ones(len(links)), links.T), (count, count))
    _, component = connected_components(edges, directed=False)
    firsts: Array = np.unique(component, return_index=True)[1][component]
    return firsts
