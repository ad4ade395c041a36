"""What is worked out from an open index is kept with it: each answer in a review asks much the same."""

from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Index = TypeVar("Index")
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
Given = ParamSpec("Given")


class Memory(Generic[Key, Value]):
    """Values for each open index. They go when it does, and all are dropped when they pass `size`."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: WeakKeyDictionary[Any, dict[Key, Value]] = WeakKeyDictionary()

    def recall(
        self, index: object, keys: Sequence[Key], work: Callable[[list[int]], Sequence[Value]]
    ) -> list[Value]:
        """The value of each key. `work` is given the positions of those that are not known, if any."""
        values = self._values.get(index)
        if values is None or len(values) > self._size:
            # A new table, because another thread may be reading the old one.
            values = self._values[index] = (
                {} if values is None else {key: values[key] for key in keys if key in values}
            )
        if new := [place for place, key in enumerate(keys) if key not in values]:
            values.update(zip((keys[place] for place in new), work(new), strict=True))
        return [values[key] for key in keys]


def remembered(
    size: int,
) -> Callable[[Callable[Concatenate[Index, Given], Value]], Callable[Concatenate[Index, Given], Value]]:
    """Like `lru_cache`, for a function of an index, but it lets the index go."""

    def decorate(
        function: Callable[Concatenate[Index, Given], Value],
    ) -> Callable[Concatenate[Index, Given], Value]:
        memory = Memory[Hashable, Value](size)

        @wraps(function, updated=())
        def recall(index: Index, /, *given: Given.args, **named: Given.kwargs) -> Value:
            return memory.recall(
                index, [(given, *named.items())], lambda _: [function(index, *given, **named)]
            )[0]

        return recall

    return decorate
