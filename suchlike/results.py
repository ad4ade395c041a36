"""The answer to a query. Whatever a caller may never look at waits until it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from suchlike.candidates import Candidate, NamedRanking, WholeSet
from suchlike.expansion.linking.seed_report import Seed, report_on
from suchlike.expansion.ranker import Insight, Reading, SetQuestion
from suchlike.reports import ModelReport

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


_ROWS_IN_A_NOTEBOOK = 60


@dataclass
class Result:
    method: str
    members: list[Candidate]
    """The candidates above the cut."""
    ranking: list[Candidate]
    """The best `top` candidates."""
    notes: tuple[str, ...]
    """Cautions, such as that the evidence is thin."""
    paths: tuple[tuple[str, float], ...]
    """The meta paths used, with their weights."""
    quality: float | None
    """The bipartite paper's Q(X, S)."""
    _named: NamedRanking = field(repr=False, compare=False)
    _whole_set: Callable[[str], WholeSet] = field(repr=False, compare=False)
    model: ModelReport | None = None
    """What a language model was asked, if one was."""

    @cached_property
    def seeds(self) -> list[Seed]:
        """How each seed was understood."""
        return self._named.seed_reports()

    @cached_property
    def seed_aliases(self) -> list[tuple[str, ...]]:
        """For each seed, its other names. They are left out of the ranking, like the seeds."""
        return self._named.seed_aliases(self.seeds)

    @cached_property
    def excluded(self) -> list[Seed]:
        return report_on(self._named.sources, self._named.excluded, self._named.around)

    @cached_property
    def _insight(self) -> Insight:
        return self._named.ranking.insight()

    @property
    def label(self) -> str:
        """A name for the class; empty if none was found."""
        return self._insight.label

    @property
    def readings(self) -> tuple[Reading, ...]:
        """What the seeds could mean, likeliest first; empty if there is no real rival."""
        return self._insight.readings

    @property
    def questions(self) -> list[Candidate]:
        """The candidates whose acceptance or rejection would teach the most, best first."""
        return self._named.at(np.array(self._insight.questions, np.int64))

    def questions_in_turn(self) -> Iterator[Candidate]:
        """For one who needs only the first, and need not wait for the others' names."""
        return map(self._named.candidate, self._insight.questions)

    @property
    def best_seed(self) -> Candidate | None:
        """The likely member that would help most as one more seed."""
        position = self._insight.best_seed
        return None if position is None else self._named.candidate(position)

    @cached_property
    def set_questions(self) -> tuple[SetQuestion, ...]:
        """The sets whose acceptance or rejection as a whole would teach the most, best first."""
        return self._named.ranking.set_questions()

    def whole_set(self, key: str) -> WholeSet:
        """All of a reading, a set question or a library's set, less the names that were given."""
        return self._whole_set(key)

    def to_dict(self, shown: list[Candidate] | None = None, explain: bool = False) -> dict[str, Any]:
        """Plain data for JSON. The candidates are `shown`, or else the ranking."""
        plain = {
            "method": self.method,
            "label": self.label,
            "seeds": [seed.to_dict() for seed in self.seeds],
            "excluded": [seed.to_dict() for seed in self.excluded],
            "set_size": len(self.members),
            "candidates": [row.to_dict(explain) for row in (self.ranking if shown is None else shown)],
            "readings": list(map(asdict, self.readings)),
            "questions": [candidate.name for candidate in self.questions],
            "best_seed": self.best_seed and self.best_seed.name,
            "notes": list(self.notes),
            "paths": [{"path": path, "weight": weight} for path, weight in self.paths],
            "quality": self.quality,
        }
        return plain | {"model": asdict(self.model)} if self.model else plain

    def to_arrow(self) -> pa.Table:
        """The ranking, a row per candidate."""
        import pyarrow as pa

        columns = {"name": pa.string(), "score": pa.float64(), "in_set": pa.bool_()}
        schema = pa.schema(columns | {"aliases": pa.list_(pa.string()), "iri": pa.string()})
        return pa.Table.from_pylist([candidate.to_dict() for candidate in self.ranking], schema)

    def to_pandas(self) -> pd.DataFrame:
        return self.to_arrow().to_pandas()

    def _repr_html_(self) -> str:
        shown = self.ranking[:_ROWS_IN_A_NOTEBOOK]
        rows = []
        for rank, row in enumerate(shown, 1):
            tick = "✓" if row.in_set else ""
            cells = (rank, row.name, f"{row.score:.3f}", tick, ", ".join(row.aliases), row.iri or "")
            rows.append(f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in cells)}</tr>")
        remarks = [remark for seed in self.seeds if (remark := seed.remark())]
        summary = f"{self.label or 'The set'}: {len(self.members)} members, {len(shown)} candidates shown."
        head = "".join(f"<th>{title}</th>" for title in ("#", "name", "score", "in set", "aliases", "IRI"))
        caption = escape(" ".join([summary, *remarks, *self.notes]))
        # The classes keep Jupyter from reading `$...$` in a name as mathematics.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}'
            f"</caption><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        )
