"""What a ranker hears of a dictionary. Of a large one, that is a sample, and which names to pass over."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import merge
from itertools import chain, islice
from operator import attrgetter

from suchlike.dictionary.changes import Contents
from suchlike.dictionary.entries import Entry
from suchlike.dictionary.index import Entries, Layer, in_order
from suchlike.dictionary.lookup import Lookup
from suchlike.expansion.graphs.decided import Decided

MOST_HEARD = 1000
"""A dictionary of this many entries is heard whole."""
# Of each kind of answer. More would cost time, and the ranker counts fewer still.
_DRAWN = 500
_REMEMBERED_BULKS = 4
_LATEST = 100

Kind = Callable[[Entry], bool]


def is_seed(entry: Entry) -> bool:
    return entry.status == "seed" and not entry.model


def is_accepted(entry: Entry) -> bool:
    return entry.status == "accepted" and not entry.model


def is_rejected(entry: Entry) -> bool:
    return entry.status == "rejected" and not entry.model


def is_by_a_person(entry: Entry) -> bool:
    return not entry.model


def is_member(entry: Entry) -> bool:
    return entry.is_member


def sample(lookup: Lookup, contents: Contents, kind: Kind) -> Sequence[Entry]:
    """Entries that the library has met. If there are too many: the latest, and then some drawn by id."""
    entries = contents.index
    if len(entries) <= MOST_HEARD:
        return list(filter(kind, contents.entries))
    old, new = (lookup.met(layer, kind) for layer in (entries.bulk, entries.recent))
    drawn = list(islice(merge(entries.current(old), new, key=attrgetter("id")), _DRAWN + 1))
    if len(drawn) <= _DRAWN:
        return in_order(drawn)
    latest = filter(kind, islice(_latest(contents), _LATEST))
    return list({entry.id: entry for entry in chain(latest, drawn)}.values())[:_DRAWN]


def _latest(contents: Contents) -> Iterator[Entry]:
    touched = chain.from_iterable(change.ids for change in reversed(contents.history))
    return filter(None, map(contents.index.get, touched))


def decided(groups: Sequence[tuple[Entries, Kind]]) -> Decided:
    """The names and IRIs of the entries of these kinds."""
    return _of_layers(tuple((entries.bulk, kind) for entries, kind in groups)).changed(
        _texts(one for entries, kind in groups for one in entries.recent.by_id.values() if kind(one)),
        _texts(one for entries, kind in groups for one in entries.outdated.values() if kind(one)),
    )


@lru_cache(_REMEMBERED_BULKS)
def _of_layers(groups: tuple[tuple[Layer, Kind], ...]) -> Decided:
    return Decided(_texts(one for layer, kind in groups for one in layer.by_id.values() if kind(one)))


def _texts(entries: Iterable[Entry]) -> Iterator[str]:
    return (text for entry in entries for text in (*entry.keys, *entry.iris))
