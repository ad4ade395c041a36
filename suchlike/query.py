"""One query: resolve the seeds, run a ranker, and name what it found."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from suchlike.candidates import NamedRanking, WholeSet, distinct_entities
from suchlike.expansion.catalogue.stored import find_set
from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import SOURCES, Source
from suchlike.expansion.graphs.decided import NOTHING_DECIDED, Decided
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.affixed_reading import is_affixed_reading, with_affixed_reading
from suchlike.expansion.linking.seed_report import resolve
from suchlike.expansion.linking.seeds import Found, find_entities, name_of
from suchlike.expansion.linking.stated_aliases import stated_aliases
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Insight, Query, Ranker, Ranking, Reading, Sources
from suchlike.expansion.registry import find_method
from suchlike.language_model.settings import LanguageModel
from suchlike.reports import OnProgress, quiet
from suchlike.results import Result
from suchlike.sets import Catalogue, stored_set

_log = logging.getLogger(__name__)

_MOST_NAMES = 100_000
_STAND_INS = 8
_NO_SEED_REMEDY = (
    "With no seed there is nothing to expand: check the spelling, or add sources that name them."
)


@dataclass(frozen=True)
class Request:
    seeds: Sequence[str]
    exclude: Sequence[str]
    method: str
    source: Source | None
    top: int
    options: Options
    reading: int | str | None
    accepted: Sequence[str] = ()
    model: LanguageModel | None = None
    about: str = ""
    progress: OnProgress = quiet
    decided: Decided = NOTHING_DECIDED


class Expander:
    """Answers queries on one state of a library."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.catalogue = Catalogue(sources)
        self._rankers: dict[tuple[str, str | None], Ranker] = {}

    def expand(self, request: Request) -> Result:
        _check(request)
        sources = self._narrow(request.method, request.source)
        if isinstance(request.reading, int):
            request = replace(request, reading=nth_reading(self._readings(request), request.reading).key)
        key = request.reading if isinstance(request.reading, str) else None
        amend: Callable[[Ranking], Insight] | None = None
        if (
            key
            and sources.lists
            and is_affixed_reading(sources.lists, list(map(name_of, request.seeds)), key)
        ):
            # The set lacks the names as they were typed, so its own members stand in for them.
            amend, request = partial(self._with_readings_of, request), replace(request, seeds=())
        stand_ins = _stand_ins(sources, request)
        count = len(stand_ins) + len(request.seeds) + len(request.accepted)
        texts = [*stand_ins, *request.seeds, *request.accepted, *request.exclude]
        found, around = find_entities(sources, texts, count)
        seeds, rejected = distinct_entities(found[:count]), distinct_entities(found[count:])
        if not seeds:
            missing = resolve(sources, texts[: min(count, 5)], count)[0]
            raise QueryError(" ".join([*(seed.remark() for seed in missing), _NO_SEED_REMEDY]))
        wanted = set(seeds)
        if both := [one.text for one in found[count:] if one.entity in wanted]:
            raise QueryError(f"“{both[0]}” is both a seed and excluded. Leave out one of the two.")

        # Where no seed is found, the accepted names are all the examples that there are.
        typed = len(distinct_entities(found[: len(request.seeds)])) or len(seeds)
        ranker = self._ranker(request, sources)
        drawn, given = found[: len(stand_ins)], found[len(stand_ins) : count]
        query = Query(
            seeds,
            rejected,
            request.options,
            request.top,
            reading=key,
            accepted=len(seeds) - typed,
            stand_ins=len(distinct_entities(drawn)),
            is_seedless=not request.seeds,
            decided=request.decided,
        )
        report = None
        if request.model:
            from suchlike.language_model.consultation import consult

            ranking, report = consult(sources, ranker, query, request.model, request.about, request.progress)
        else:
            ranking = ranker.rank(query)
        listed = np.array([seed.listed for seed in seeds])
        if request.method == "auto" and request.seeds and not request.accepted:
            amend = partial(with_affixed_reading, sources.lists, listed, ranker)
        if amend:
            ranking = replace(ranking, insight=partial(amend, ranking))
        stated = stated_aliases(sources.lists, listed, ranking.listed[: ranking.cut])
        if stated:
            ranking = ranking.without(stated.redundant)
        _log.debug(
            "%s ranked %d candidates for %d seeds and %d exclusions, and cut after %d.",
            *(request.method, len(ranking.scores), len(seeds), len(rejected), ranking.cut),
        )
        named = NamedRanking(sources, ranking, given, found[count:], around, stated, drawn)
        shown = named.candidates(0, max(request.top, ranking.cut))
        members, best = shown[: ranking.cut], shown[: request.top]
        notes = (*ranking.notes, *_language_notes(sources, given[: len(request.seeds)]))
        whole = partial(self._whole_set, request, named)
        return Result(
            request.method, members, best, notes, ranking.paths, ranking.quality, named, whole, report
        )

    def _readings(self, request: Request) -> tuple[Reading, ...]:
        return self.expand(replace(request, reading=None, model=None, about="")).readings

    def _with_readings_of(self, request: Request, ranking: Ranking) -> Insight:
        return replace(ranking.insight(), readings=self._readings(request))

    def _ranker(self, request: Request, sources: Sources) -> Ranker:
        key = (request.method, request.source)
        if key not in self._rankers:
            self._rankers[key] = find_method(request.method).load()(sources)
        return self._rankers[key]

    def _whole_set(self, request: Request, named: NamedRanking, key: str) -> WholeSet:
        """Choosing a set has all of it ranked. One that lacks the seeds is ranked without them."""
        chosen = replace(request, method="auto", reading=key, model=None, about="")
        alone = replace(chosen, seeds=(), accepted=(), exclude=())
        given = [one.entity for one in (*named.seeds, *named.excluded)]
        found = (
            named.whole_set(key)
            or self.expand(chosen)._named.whole_set(key)
            or self.expand(alone)._named.whole_set(key, given)
        )
        if found is None:
            raise QueryError("That set is too small to be answered as a whole. Name its members.")
        return found

    def _narrow(self, method: str, source: Source | None) -> Sources:
        readable = find_method(method).sources
        if source not in (None, *SOURCES):
            raise QueryError(f"There is no source {source!r}. Choose {' or '.join(SOURCES)}.")
        if source and source not in readable:
            read = " and the ".join(readable)
            raise QueryError(f"{method} reads only the {read}. Leave out the source, or use another method.")
        wanted = (source,) if source else readable
        narrowed = Sources(**{name: getattr(self._sources, name) for name in wanted})
        if narrowed != Sources():
            return narrowed
        absent = " and no ".join(wanted)
        if len(wanted) > 1:
            raise QueryError(f"The library holds no {absent}. Add some with `suchlike add PATH`.")
        raise QueryError(f"The library has no {absent} for {method} to read. {SOURCES[wanted[0]].remedy}")


def _language_notes(sources: Sources, seeds: Sequence[Found]) -> list[str]:
    """A name that lists hold is shown as they spell it, so only the graph's own can come translated."""
    graph, known = sources.graph, [seed for seed in seeds if seed.entity.node != MISSING]
    if not graph or not known or any(seed.entity.listed != MISSING for seed in seeds):
        return []
    if not all(graph.is_translation(seed.entity.node, seed.text) for seed in known):
        return []
    return [
        "The seeds are in another language than the names that the library shows. "
        "To change that, give their language's code, as in: suchlike add --language de"
    ]


def _stand_ins(sources: Sources, request: Request) -> list[str]:
    """With a key and no seeds, some of the set's undecided members make up the number of examples."""
    if request.seeds or not isinstance(request.reading, str):
        return []
    chosen = find_set(sources, request.reading) if request.accepted else stored_set(sources, request.reading)
    if chosen is None:
        return []
    texts, accepted = [*request.accepted, *request.exclude], len(request.accepted)
    entities = np.array([one.entity for one in find_entities(sources, texts, accepted)[0]] if texts else [])
    decided = entities.reshape(-1, len(SOURCES))[:, list(SOURCES).index(chosen.source)]
    source, ids = getattr(sources, chosen.source), chosen.ids[~np.isin(chosen.ids, decided)]
    if not (len(ids) or accepted):
        raise QueryError("All of that set is excluded. Give a seed, or choose another set.")
    held = np.count_nonzero(np.isin(decided[:accepted], chosen.ids))
    # A set that is all seeds would have nothing left to be proposed for.
    count = max(min(_STAND_INS - held, len(ids) // 2), not held)
    ids = ids[np.argsort(source.tiebreak(ids))[:count]]
    names: list[str] = source.names(ids)
    if chosen.source == "lists":
        return names
    return [iri or name for iri, name in zip(source.iris(ids), names, strict=True)]


def _check(request: Request) -> None:
    for names in (request.seeds, request.accepted, request.exclude):
        if not all(isinstance(name, str) for name in names):
            raise QueryError("Seeds and exclusions must be names or IRIs, given as strings.")
        if len(names) > _MOST_NAMES:
            raise QueryError(f"A query takes {_MOST_NAMES:,} names at most. Give a sample of them.")
    if not (request.seeds or request.accepted):
        if not isinstance(request.reading, str):
            raise QueryError("Give at least one seed, as in: suchlike expand Ohio Texas Oregon")
        if request.method != "auto":
            raise QueryError(f"{request.method} needs seeds. Only auto starts from a set's key.")
    if request.about and not request.model:
        raise QueryError("Only a language model can read a description of the class. Name one with --model.")
    if request.model and request.method != "auto":
        raise QueryError(f"A language model reviews the method auto, not {request.method}. Leave one out.")
    if request.top < 1:
        raise QueryError(f"top must be at least 1, not {request.top}.")


def nth_reading(readings: Sequence[Reading], number: int) -> Reading:
    if not 1 <= number <= len(readings):
        choice = f"Choose from 1 to {len(readings)}." if readings else "These seeds have no rival readings."
        raise QueryError(f"There is no reading {number}. {choice}")
    return readings[number - 1]
