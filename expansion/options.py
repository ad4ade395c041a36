"""The parameters of every method, in one typed object."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args, get_origin

from suchlike.expansion.errors import QueryError

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _option(default: Any, meaning: str, low: float | None = None, high: float = float("inf")) -> Any:
    return field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each method reads the fields that concern it. The defaults are the papers'."""

    alpha: float = _option(0.5, "bipartite: share of Jaccard in the similarity; the rest is cosine", 0, 1)
    beta: float = _option(0.5, "bipartite: share of seed relevance in Q; the rest is coherence", 0, 1)
    gamma: float = _option(0.5, "bipartite: share of the seeds in a score; the rest is the current set", 0, 1)
    dynamic_rounds: int = _option(5, "bipartite: rounds that may resize the set; 0 is the static form", 0)
    max_swaps: int = _option(100, "bipartite: cap on the rounds of fixed size", 0)
    set_size: int = _option(0, "bipartite: a size for the set, seeds included; 0 picks Otsu's cut", 0)
    edge_weights: Literal["quality", "unit"] = _option("quality", "bipartite, random-walk: weight of a list")
    restart: float = _option(0.5, "random-walk: chance of going back to the seeds after each step", 0.01, 1)
    path_weights: Literal["pu", "heuristic", "average", "random"] = _option("pu", "mp-ese: weight of a path")
    measure: Literal["reachability", "path-count", "pcrw"] = _option(
        "reachability", "mp-ese: how strongly one meta path ties a candidate to a seed"
    )
    symmetric_only: bool = _option(False, "mp-ese: use only meta paths that read the same from both ends")
    min_pairs: int = _option(0, "mp-ese: ordered seed pairs that a path must join; 0 is just over half", 0)
    max_length: int = _option(4, "mp-ese, pcrw: facts on the longest meta path", 1, 4)
    max_paths: int = _option(200, "mp-ese, pcrw: meta paths to score at most", 1)
    relations: tuple[str, ...] = _option((), "mp-ese, link, neighbour, pcrw: relations to walk; all if empty")
    hub_limit: int = _option(5000, "mp-ese, neighbour, pcrw: facts per seed in a path's step; 0 is any", 0)
    work_budget: int = _option(1_000_000, "mp-ese, link, neighbour, pcrw: bound on a search, in facts", 1000)

    def __post_init__(self) -> None:
        for option in fields(self):
            value, low, high = getattr(self, option.name), option.metadata["low"], option.metadata["high"]
            if get_origin(option.type) is Literal and value not in get_args(option.type):
                raise QueryError(
                    f"{option.name} must be one of {', '.join(get_args(option.type))}, not {value!r}."
                )
            if low is not None and not low <= value <= high:
                span = f"at least {low}" if high == float("inf") else f"between {low} and {high}"
                raise QueryError(f"{option.name} must be {span}, not {value}.")

    @classmethod
    def parse(cls, settings: Iterable[str]) -> "Options":
        """Read `name=value` texts. A tuple's values are separated by commas."""
        types = {option.name: option.type for option in fields(cls)}
        values = {}
        for setting in settings:
            name, equals, text = (part.strip() for part in setting.partition("="))
            name = name.lower().replace("-", "_")
            if not equals or name not in types:
                raise QueryError(
                    f"{setting!r} is not an option. Write NAME=VALUE with one of {', '.join(types)}."
                )
            try:
                values[name] = _convert(text, types[name])
            except (KeyError, ValueError):
                example = getattr(cls, name)
                raise QueryError(f"{name} cannot be {text!r}. Give a value such as {example}.") from None
        return cls(**values)


DEFAULT_OPTIONS = Options()


def _convert(text: str, kind: Any) -> Any:
    if kind is bool:
        return _TRUTH[text.lower()]
    if get_origin(kind) is tuple:
        return tuple(part.strip() for part in text.split(",") if part.strip())
    return kind(text) if kind in (int, float) else text
