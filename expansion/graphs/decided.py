"""Names that a ranking should pass over, at a cost that does not grow with their number."""

from collections.abc import Iterable

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among
from suchlike.expansion.graphs.vocabulary import hash_texts


class Decided:
    """An immutable bag of name keys and IRIs. It holds their hashes, so it fits any library."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._hashes = _sorted_hashes(texts)

    def __len__(self) -> int:
        return len(self._hashes)

    def changed(self, added: Iterable[str] = (), removed: Iterable[str] = ()) -> "Decided":
        """A text that was added twice stays until it is removed twice."""
        new, gone, bag = _sorted_hashes(added), _sorted_hashes(removed), Decided()
        hashes = np.insert(self._hashes, self._hashes.searchsorted(new), new)
        places = hashes.searchsorted(gone) + np.arange(len(gone)) - gone.searchsorted(gone)
        places = places[places < hashes.searchsorted(gone, side="right")]
        bag._hashes = np.delete(hashes, places) if len(places) else hashes
        return bag

    def holds(self, hashes: Array) -> Array:
        """Marks those of a vocabulary's hashes that are in the bag."""
        return among(hashes, self._hashes)


def _sorted_hashes(texts: Iterable[str]) -> Array:
    return np.sort(hash_texts([text.encode(errors="replace") for text in texts]))


NOTHING_DECIDED = Decided()
