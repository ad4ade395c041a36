"""A set's key: a 64-bit hash that does not depend on how the index is laid out, written in hexadecimal."""

import re

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph

_KEY = re.compile(r"[0-9a-f]{16}")


def key_text(key: int | np.uint64) -> str:
    return f"{key:016x}"


def parse_key(text: str | None) -> np.uint64:
    """Zero, which no set has, if the text is no key."""
    return np.uint64(int(text, 16) if text and _KEY.fullmatch(text) else 0)


def lists_with_key(graph: ListGraph, text: str | None, members: Array | None = None) -> Array:
    """The one list that counts and has this key, or none. Given `members`, it must hold one of them."""
    if not (key := parse_key(text)):
        return np.empty(0, np.int64)
    if members is not None:
        lists = graph.holding(members)
        return lists.compress(graph.contents[lists] == key)[:1]
    lists = graph.contents.find(key)
    counted: Array = lists[graph.weights[lists] > 0]
    return counted
