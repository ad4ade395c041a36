"""MP_ESE (Zheng, Shi, Cao, Li and Wu, 2017) and the methods that its paper compares it with."""

from suchlike.expansion.methods.paths.comparisons import LinkBased, NearestNeighbour, Pcrw
from suchlike.expansion.methods.paths.mp_ese import MpEse, MpEseHeuristic

__all__ = ["LinkBased", "MpEse", "MpEseHeuristic", "NearestNeighbour", "Pcrw"]
