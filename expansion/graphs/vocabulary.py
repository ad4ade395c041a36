"""Strings with dense ids, looked up by hash, in the layers that `adjacency` describes."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from xxhash import xxh3_64_intdigest

from suchlike.expansion.graphs.adjacency import Array, Column, Layer, spans

MISSING = -1
_MOST_HITS = 20_000


def hash_texts(texts: Collection[bytes]) -> Array:
    """Two of 100 million strings share a 64-bit hash with a chance of 1 in 3,700, which we accept."""
    return np.fromiter(map(xxh3_64_intdigest, texts), np.uint64, len(texts))


class Vocabulary:
    """Within a layer, ids follow the order of the hashes, so a binary search gives the id."""

    def __init__(self, layers: Sequence[Layer], name: str) -> None:
        self.hashes = Column(layers, f"{name}.hashes")
        self._parts = [
            (layer[f"{name}.hashes"], layer[f"{name}.offsets"], layer[f"{name}.text"]) for layer in layers
        ]

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, number: int) -> str:
        for hashes, offsets, text in self._parts:
            if number < len(hashes):
                return str(text.data[offsets[number] : offsets[number + 1]], "utf-8")
            number -= len(hashes)
        raise IndexError(number)

    def texts(self, ids: Array) -> list[str]:
        texts = [""] * len(ids)
        for places, starts, ends, text in self._bounds(ids):
            data = text.data
            for place, start, end in zip(places.tolist(), starts.tolist(), ends.tolist(), strict=True):
                texts[place] = str(data[start:end], "utf-8")
        return texts

    def bytes_of(self, ids: Array) -> tuple[Array, Array]:
        """For each UTF-8 byte of the strings: the position in `ids`, and the byte."""
        owners, found = [np.empty(0, np.int64)], [np.empty(0, np.uint8)]
        for places, starts, ends, text in self._bounds(ids):
            owners.append(places.repeat(lengths := ends - starts))
            found.append(text.take(spans(starts, lengths)))
        return np.concatenate(owners), np.concatenate(found)

    def lengths(self, ids: Array) -> Array:
        """In UTF-8 bytes."""
        lengths = np.zeros(len(ids), np.int64)
        for places, starts, ends, _ in self._bounds(ids):
            lengths[places] = ends - starts
        return lengths

    def bytes_at(self, ids: Array, place: int) -> Array:
        """Zero for a string that is too short."""
        found = np.zeros(len(ids), np.uint8)
        for places, starts, ends, text in self._bounds(ids):
            if len(text):
                found[places] = text.take(at := starts + place, mode="clip") * (at < ends)
        return found

    def find(self, texts: Iterable[str]) -> Array:
        """The id of each text, or `MISSING`."""
        return self.find_hashes(hash_texts([text.encode(errors="replace") for text in texts]))

    def find_hashes(self, wanted: Array) -> Array:
        ids = np.full(len(wanted), MISSING, np.int32)
        for first, hashes, _, _ in self._numbered_parts():
            positions = hashes.searchsorted(wanted)
            found = hashes.take(positions, mode="clip") == wanted
            ids[found] = positions[found] + first
        return ids

    def containing(self, fragment: str) -> Array:
        """Ids of strings that hold `fragment`; for a very common one, a bounded sample."""
        needle = fragment.encode(errors="replace")
        pattern = re.compile(re.escape(needle))
        ids = [np.empty(0, np.int64)]
        for first, _, offsets, text in self._numbered_parts():
            hits = np.fromiter((hit.start() for hit in islice(pattern.finditer(text.data), _MOST_HITS)), int)
            owners = np.searchsorted(offsets, hits, side="right") - 1
            ids.append(np.unique(owners[hits + len(needle) <= offsets[owners + 1]]) + first)
        return np.concatenate(ids)

    def starting_with(self, prefix: str) -> Array:
        needle = prefix.encode(errors="replace")
        ids = [np.empty(0, np.int64)]
        for first, _, offsets, text in self._numbered_parts():
            matches = np.flatnonzero(np.diff(offsets) >= len(needle))
            for place, byte in enumerate(needle):
                matches = matches[text[offsets[matches] + place] == byte]
            ids.append(matches + first)
        return np.concatenate(ids)

    def resembling(self, wanted: str) -> Array:
        """Ids of strings of about the same length that begin or end alike: a sieve for misspellings."""
        needle = wanted.encode(errors="replace")
        ids = [np.empty(0, np.int64)]
        for first, _, offsets, text in self._numbered_parts():
            lengths = np.diff(offsets)
            close = np.flatnonzero((np.abs(lengths - len(needle)) <= 3) & (lengths > 0))
            alike = (text[offsets[close]] == needle[0]) | (text[offsets[close + 1] - 1] == needle[-1])
            ids.append(close[alike] + first)
        return np.concatenate(ids)

    def _bounds(self, ids: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Layer by layer: the positions in `ids` of its strings, where they start and end, and its text."""
        for first, hashes, offsets, text in self._numbered_parts():
            places = ((ids >= first) & (ids < first + len(hashes))).nonzero()[0]
            own = (ids if len(places) == len(ids) else ids[places]) - np.int64(first)
            yield places, offsets.take(own), offsets[1:].take(own), text

    def _numbered_parts(self) -> Iterator[tuple[int, Array, Array, Array]]:
        first = 0
        for hashes, offsets, text in self._parts:
            if len(hashes):
                yield first, hashes, offsets, text
            first += len(hashes)
