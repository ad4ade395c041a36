"""Entries found by name, alias, IRI or id; and versions of them that cost only what has changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import merge
from typing import Literal, get_args

from suchlike.dictionary.entries import STATUSES, DictionaryError, Entry, Mention, Status
from suchlike.expansion.names import name_key
from suchlike.extraction.web_address import without_secrets
from suchlike.plain_text import printable

_Way = Literal["identifier", "name", "alias"]
# Each change costs a pass over the recent entries, and folding them into the bulk a pass over all.
_MOST_RECENT = 1000


class _Finder:
    def under(self, way: _Way, key: str) -> Sequence[Entry]:
        raise NotImplementedError

    def matches(self, mention: Mention) -> list[Entry]:
        """Different IRIs keep namesakes apart, and a mere shared alias joins nothing."""
        same = self.under("identifier", without_secrets(mention.iri))[-1:] if mention.iri else ()
        key = name_key(mention.name)
        namesakes = [*self.under("name", key), *self.under("alias", key)]
        for alias in mention.aliases:
            namesakes += self.under("name", name_key(alias))
        return [*same, *(entry for entry in namesakes if not (mention.iri and entry.iri))]

    def match(self, mention: Mention) -> Entry | None:
        return next(iter(self.matches(mention)), None)

    def find(self, text: str, *, any_alias: bool = True) -> Entry | None:
        """The entry that a user means by an id, an IRI, a name or an alias: any, or only a typed one."""
        if text and (identified := self.under("identifier", text)):
            return identified[-1]
        key = name_key(printable(text))
        found = self.under("name", key) or self.under("alias", key)
        found = [entry for entry in found if any_alias or entry.is_called(text)]
        found = [entry for entry in found if text in entry.names] or found
        if len(found) > 1:
            choices = ", ".join(f"{entry.id} ({entry.iri or entry.name})" for entry in found)
            raise DictionaryError(f"“{text}” names several entries. Give the id of one: {choices}.")
        return found[0] if found else None


class EntryIndex(_Finder):
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._tables: dict[_Way, dict[str, list[Entry]]] = {way: defaultdict(list) for way in get_args(_Way)}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        tables, keys = self._tables, entry.keys
        for identifier in (entry.id, *entry.iris):
            tables["identifier"][identifier].append(entry)
        tables["name"][keys[0]].append(entry)
        for key in set(keys[1:]):
            tables["alias"][key].append(entry)

    def under(self, way: _Way, key: str) -> Sequence[Entry]:
        return self._tables[way].get(key, ())


class Layer:
    """Entries that never change, so that what is worked out from them can be kept."""

    def __init__(self, by_id: Mapping[str, Entry]) -> None:
        self.by_id = by_id

    @cached_property
    def ordered(self) -> tuple[Entry, ...]:
        return in_order(self.by_id.values())

    @cached_property
    def index(self) -> EntryIndex:
        return EntryIndex(self.ordered)

    @cached_property
    def by_status(self) -> dict[Status, list[Entry]]:
        return {status: [one for one in self.ordered if one.status == status] for status in STATUSES}

    @cached_property
    def counts(self) -> Counter[str]:
        return _counts(self.by_id.values())


class Entries(_Finder):
    """All of a dictionary's entries at one moment. Its versions share the `bulk`, which is most of them."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.bulk = Layer({entry.id: entry for entry in entries})
        self.recent = Layer({})
        self.outdated: dict[str, Entry] = {}
        """Those of the bulk that have been changed or removed since."""

    @classmethod
    def of_versions(cls, entries: Iterable[Entry]) -> "Entries":
        """Only for listing them, as several may have one id."""
        self = cls()
        self.bulk = Layer({str(number): entry for number, entry in enumerate(entries)})
        return self

    def changed(self, changes: Mapping[str, Entry | None]) -> "Entries":
        """With these entries under their ids. None removes one."""
        recent, bulk = {**self.recent.by_id, **changes}, self.bulk.by_id
        outdated = self.outdated | {key: bulk[key] for key in changes if key in bulk}
        if max(len(recent), len(outdated)) > _MOST_RECENT:
            return Entries(filter(None, {**bulk, **dict.fromkeys(outdated), **recent}.values()))
        version = Entries()
        version.bulk, version.outdated = self.bulk, outdated
        version.recent = Layer({key: entry for key, entry in recent.items() if entry})
        return version

    def get(self, key: str) -> Entry | None:
        return self.recent.by_id.get(key) or (None if key in self.outdated else self.bulk.by_id.get(key))

    def under(self, way: _Way, key: str) -> Sequence[Entry]:
        old, new = self.bulk.index.under(way, key), self.recent.index.under(way, key)
        return in_order([*self.current(old), *new]) if old or new else ()

    def current(self, of_bulk: Iterable[Entry]) -> Iterator[Entry]:
        return (entry for entry in of_bulk if entry.id not in self.outdated)

    def with_status(self, *statuses: Status) -> Iterator[Entry]:
        """In order of name. The first few cost little, however many there are."""
        old = (self.current(self.bulk.by_status[status]) for status in statuses)
        return merge(*old, *(self.recent.by_status[status] for status in statuses), key=_place)

    def search(self, words: str, *statuses: Status) -> Iterator[Entry]:
        """Those with the words for a name or alias, and then those with the words in one."""
        key = name_key(words)
        yield from (one for one in dict.fromkeys(self.matches(Entry(key))) if one.status in statuses)
        for entry in self.with_status(*statuses):
            if key not in entry.keys and key in "\n".join(entry.keys):
                yield entry

    @cached_property
    def ordered(self) -> tuple[Entry, ...]:
        if not (self.outdated or self.recent.by_id):
            return self.bulk.ordered
        return in_order([*self.current(self.bulk.ordered), *self.recent.ordered])

    @cached_property
    def counts(self) -> Counter[str]:
        return self.bulk.counts + self.recent.counts - _counts(self.outdated.values())

    def __len__(self) -> int:
        return len(self.bulk.by_id) + len(self.recent.by_id) - len(self.outdated)


def in_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple(sorted(entries, key=_place))


def _place(entry: Entry) -> tuple[str, str]:
    return entry.keys[0], entry.id


def _counts(entries: Iterable[Entry]) -> Counter[str]:
    counts = Counter[str]()
    for entry in entries:
        counts[entry.status] += 1
        counts["model"] += bool(entry.model)
    return counts
