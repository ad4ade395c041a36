"""One query: resolve the seeds, run a ranker, and name what it found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from suchlike.details import Asked, Details
from suchlike.expansion.errors import QueryError
from suchlike.expansion.linking.seeds import find_entities, resolve
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Entity, Query, Ranker, Sources
from suchlike.expansion.registry import find_method
from suchlike.results import Result

_MOST_NAMES = 100_000
_NO_SEED_REMEDY = (
    "With no seed there is nothing to expand: check the spelling, or add sources that name them."
)
_SOURCE_REMEDIES = {
    "lists": "Add pages or tables first.",
    "graph": "Add an RDF file or a table of triples first.",
}


@dataclass(frozen=True)
class Request:
    seeds: Sequence[str]
    exclude: Sequence[str]
    method: str
    source: str | None
    top: int
    options: Options
    reading: int | str | None


class Expander:
    """Answers queries on one state of a library."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._rankers: dict[tuple[str, str | None], Ranker] = {}

    def expand(self, request: Request) -> Result:
        _check(request)
        sources = self._narrow(request.method, request.source)
        count = len(request.seeds)
        texts = [*request.seeds, *request.exclude]
        found, around = find_entities(sources, texts, count)
        entities = [one.entity for one in found]
        seeds = tuple(dict.fromkeys(entity for entity in entities[:count] if entity != Entity()))
        rejected = tuple(dict.fromkeys(entity for entity in entities[count:] if entity != Entity()))
        if not seeds:
            missing = resolve(sources, request.seeds[:5], count)[0]
            raise QueryError(" ".join([*(seed.remark() for seed in missing), _NO_SEED_REMEDY]))
        _refuse_contradictions(seeds, request.exclude, entities[count:])

        key = (request.method, request.source)
        if key not in self._rankers:
            self._rankers[key] = find_method(request.method).load()(sources)
        ranker, query = self._rankers[key], Query(seeds, rejected, request.options, request.top)
        if request.reading is not None:
            query = replace(query, reading=_reading_key(ranker, query, request.reading))
        ranking = ranker.rank(query)
        details = Details(sources, ranking, Asked(found, count, around), seeds)
        shown = details.candidates(0, max(request.top, ranking.cut))
        members, best = shown[: ranking.cut], shown[: request.top]
        return Result(request.method, members, best, ranking.notes, ranking.paths, ranking.quality, details)

    def _narrow(self, method: str, source: str | None) -> Sources:
        needed = find_method(method).source
        if source not in (None, *_SOURCE_REMEDIES):
            raise QueryError(f"There is no source {source!r}. Choose {' or '.join(_SOURCE_REMEDIES)}.")
        if needed and source and needed != source:
            raise QueryError(
                f"{method} reads only the {needed}. Leave out the source, or use another method."
            )
        only = needed or source
        if only is None:
            if self._sources == Sources():
                raise QueryError(
                    "The library holds no lists and no graph. Add some with `suchlike add PATH`."
                )
            return self._sources
        if getattr(self._sources, only) is None:
            raise QueryError(f"The library has no {only} for {method} to read. {_SOURCE_REMEDIES[only]}")
        return Sources(**{only: getattr(self._sources, only)})


def _check(request: Request) -> None:
    for names in (request.seeds, request.exclude):
        if not all(isinstance(name, str) for name in names):
            raise QueryError("Seeds and exclusions must be names or IRIs, given as strings.")
        if len(names) > _MOST_NAMES:
            raise QueryError(f"A query takes {_MOST_NAMES:,} names at most. Give a sample of them.")
    if not request.seeds:
        raise QueryError("Give at least one seed, as in: suchlike expand Ohio Texas Oregon")
    if request.top < 1:
        raise QueryError(f"top must be at least 1, not {request.top}.")


def _refuse_contradictions(seeds: tuple[Entity, ...], texts: Sequence[str], rejected: list[Entity]) -> None:
    wanted = set(seeds)
    for text, entity in zip(texts, rejected, strict=True):
        if entity in wanted:
            raise QueryError(f"“{text}” is both a seed and excluded. Leave out one of the two.")


def _reading_key(ranker: Ranker, query: Query, reading: int | str) -> str:
    if isinstance(reading, str):
        return reading
    readings = ranker.rank(query).insight().readings
    if not 1 <= reading <= len(readings):
        choice = f"Choose from 1 to {len(readings)}." if readings else "These seeds have no rival readings."
        raise QueryError(f"There is no reading {reading}. {choice}")
    return readings[reading - 1].key
