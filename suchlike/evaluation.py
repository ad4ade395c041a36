"""Scores methods against classes whose members are known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any, Protocol

from suchlike.candidates import Candidate
from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import Source
from suchlike.expansion.options import Options
from suchlike.expansion.registry import find_method
from suchlike.extraction.inputs import ReadError
from suchlike.reports import OnProgress, Progress, quiet
from suchlike.results import Result

DEPTH = 300
_PAPER_DEPTHS = (30, 60, 90)


class Expanding(Protocol):
    """What is scored, such as a `Library`."""

    @property
    def expand(self) -> Callable[..., Result]: ...


@dataclass(frozen=True)
class GoldClass:
    name: str
    members: list[list[str]]
    """Each member's spellings or IRIs."""
    queries: list[list[str]]
    neutral: Sequence[str] = ()
    """Borderline names, which count as neither right nor wrong."""


@dataclass(frozen=True)
class Scores:
    map: float = 0
    f1: float = 0
    precision: float = 0
    recall: float = 0
    p10: float = 0
    p30: float = 0
    p60: float = 0
    p90: float = 0
    paper_map: float = 0
    seconds: float = 0


@dataclass(frozen=True)
class Evaluation:
    queries: dict[str, dict[str, list[Scores]]]
    """By method, then class: the scores of each query."""
    unanswered: dict[str, list[str]]
    """By method: the error of each query that it could not answer. Those score zero."""

    def by_class(self, method: str) -> dict[str, Scores]:
        return {name: mean_scores(scores) for name, scores in self.queries[method].items()}

    def mean(self, method: str) -> Scores:
        return mean_scores(self.by_class(method).values())


def mean_scores(scores: Iterable[Scores]) -> Scores:
    rows = list(scores)
    return Scores(*(fmean(getattr(row, measure.name) for row in rows) for measure in fields(Scores)))


def read_gold(path: Path) -> list[GoldClass]:
    from suchlike.extraction.readers import read_json_lines

    try:
        classes = [_gold_class(line, value) for line, value in read_json_lines(path)]
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None
    if not classes:
        raise ReadError(f"{path} holds no classes.")
    if len({gold.name for gold in classes}) < len(classes):
        raise ReadError(f"{path}: two classes have the same name. Rename one.")
    return classes


def _gold_class(line: int, value: Any) -> GoldClass:
    given = {key.strip().lower(): part for key, part in value.items()} if isinstance(value, dict) else {}
    members: Any = given.get("members")
    queries: Any = given.get("queries")
    if isinstance(members, list):
        members = [[member] if isinstance(member, str) else member for member in members]
    for rows in (members, queries):
        if not (_is_list_of(rows, list) and all(_is_list_of(row, str) for row in rows)):
            raise ReadError(
                f'line {line} is not of the form {{"name": "...", "members": [[name, alias], ...], '
                '"queries": [[seed, seed], ...]}.'
            )
    neutral = given["neutral"] if _is_list_of(given.get("neutral"), str) else ()
    return GoldClass(str(given.get("name", f"line {line}")), members, queries, neutral)


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(part, kind) for part in value)


def evaluate(
    library: Expanding,
    classes: Sequence[GoldClass],
    methods: Sequence[str],
    source: Source | None = None,
    options: Options | None = None,
    progress: OnProgress = quiet,
) -> Evaluation:
    for method in methods:
        find_method(method)
    evaluation = Evaluation({method: {} for method in methods}, {method: [] for method in methods})
    work = [
        (method, gold, seeds) for method in evaluation.queries for gold in classes for seeds in gold.queries
    ]
    for done, (method, gold, seeds) in enumerate(work):
        progress(Progress("Evaluating", done, len(work), f"{method}: {gold.name}"))
        started = perf_counter()
        try:
            result = library.expand(seeds, method=method, source=source, top=DEPTH, options=options)
            scores = score_result(result, gold, seeds, perf_counter() - started)
        except QueryError as error:
            evaluation.unanswered[method].append(str(error))
            scores = Scores(seconds=perf_counter() - started)
        evaluation.queries[method].setdefault(gold.name, []).append(scores)
    if work and sum(map(len, evaluation.unanswered.values())) == len(work):
        raise QueryError(f"No query could be answered. The first: {evaluation.unanswered[methods[0]][0]}")
    return evaluation


def score_result(result: Result, gold: GoldClass, seeds: Sequence[str], seconds: float = 0) -> Scores:
    """A candidate is right by its name or IRI. Its aliases earn nothing."""
    member_of = {
        name.strip().casefold(): number for number, names in enumerate(gold.members) for name in names
    }
    given = {member_of[key] for seed in seeds if (key := seed.strip().casefold()) in member_of}
    wanted = len(gold.members) - len(given)
    neutral = {name.casefold() for name in gold.neutral} - member_of.keys()

    def judge(rows: list[Candidate]) -> list[bool]:
        return _judge([row for row in rows if row.name.casefold() not in neutral], member_of, given)

    verdicts, inside = judge(result.ranking[:DEPTH]), judge(result.members)
    precision, recall = sum(inside) / max(len(inside), 1), sum(inside) / max(wanted, 1)
    return Scores(
        map=_precision_sum(verdicts) / max(min(wanted, DEPTH), 1),
        f1=2 * precision * recall / (precision + recall) if precision else 0,
        precision=precision,
        recall=recall,
        paper_map=fmean(_precision_sum(verdicts[:k]) / max(sum(verdicts[:k]), 1) for k in _PAPER_DEPTHS),
        seconds=seconds,
        **{f"p{k}": sum(verdicts[:k]) / k for k in (10, *_PAPER_DEPTHS)},
    )


def _judge(candidates: list[Candidate], member_of: dict[str, int], given: set[int]) -> list[bool]:
    """Right or wrong, in order, passing over the seeds and second spellings."""
    met, verdicts = set(given), []
    for candidate in candidates:
        member = member_of.get((candidate.iri or "").casefold(), member_of.get(candidate.name.casefold()))
        if member is None:
            verdicts.append(False)
        elif member not in met:
            met.add(member)
            verdicts.append(True)
    return verdicts


def _precision_sum(verdicts: list[bool]) -> float:
    ranks = (rank for rank, right in enumerate(verdicts, 1) if right)
    return sum(found / rank for found, rank in enumerate(ranks, 1))
