"""Every method, by name. Modules load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import SOURCES, Source

if TYPE_CHECKING:
    from suchlike.expansion.ranker import Ranker


class Method(NamedTuple):
    module: str
    ranker: str
    sources: tuple[Source, ...]
    """It reads whichever of these there are."""

    def load(self) -> type["Ranker"]:
        ranker: type[Ranker] = getattr(import_module(f"suchlike.expansion.{self.module}"), self.ranker)
        return ranker


METHODS = {
    "auto": Method("auto", "Auto", tuple(SOURCES)),
    "bipartite": Method("methods.bipartite", "Bipartite", ("lists",)),
    "mp-ese": Method("methods.paths", "MpEse", ("graph",)),
    "mp-ese-heuristic": Method("methods.paths", "MpEseHeuristic", ("graph",)),
    "combined": Method("methods.combined", "Combined", ("lists", "graph")),
    "random-walk": Method("methods.random_walk", "RandomWalk", ("lists",)),
    "link": Method("methods.paths", "LinkBased", ("graph",)),
    "neighbour": Method("methods.paths", "NearestNeighbour", ("graph",)),
    "pcrw": Method("methods.paths", "Pcrw", ("graph",)),
}


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise QueryError(f"There is no method {name!r}. Choose one of {', '.join(METHODS)}.")
    return METHODS[name]
