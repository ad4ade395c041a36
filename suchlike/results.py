"""The answer to a query."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from suchlike.details import Details
    from suchlike.expansion.evidence import Evidence
    from suchlike.expansion.linking.seeds import Seed
    from suchlike.expansion.ranker import Insight, Reading

_ROWS_IN_A_NOTEBOOK = 60


@dataclass
class Candidate:
    name: str
    score: float
    in_set: bool
    iri: str | None
    _details: Details = field(repr=False, compare=False)
    _position: int = field(repr=False, compare=False)

    @cached_property
    def aliases(self) -> tuple[str, ...]:
        return self._details.aliases(self._position, self.name)

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        """The strongest lists and paths behind it. Worked out on first use."""
        return self._details.evidence(self._position)

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        row = {
            "name": self.name,
            "score": self.score,
            "in_set": self.in_set,
            "aliases": list(self.aliases),
            "iri": self.iri,
        }
        return row | {"evidence": [asdict(piece) for piece in self.evidence]} if explain else row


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
    _details: Details = field(repr=False, compare=False)

    @cached_property
    def seeds(self) -> list[Seed]:
        """How each seed was understood."""
        return self._details.seeds()

    @cached_property
    def seed_aliases(self) -> list[tuple[str, ...]]:
        """For each seed, its other names. They are left out of the ranking, like the seeds."""
        return self._details.seed_aliases(self.seeds)

    @cached_property
    def excluded(self) -> list[Seed]:
        return self._details.excluded()

    @cached_property
    def _insight(self) -> Insight:
        return self._details.insight()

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
        return list(map(self._details.candidate, self._insight.questions))

    @property
    def best_seed(self) -> Candidate | None:
        """The likely member that would help most as one more seed."""
        position = self._insight.best_seed
        return None if position is None else self._details.candidate(position)

    def to_dict(self, shown: list[Candidate] | None = None, explain: bool = False) -> dict[str, Any]:
        """Plain data for JSON. The candidates are `shown`, or else the ranking."""
        return {
            "method": self.method,
            "label": self.label,
            "seeds": list(map(asdict, self.seeds)),
            "excluded": list(map(asdict, self.excluded)),
            "set_size": len(self.members),
            "candidates": [row.to_dict(explain) for row in (self.ranking if shown is None else shown)],
            "readings": list(map(asdict, self.readings)),
            "questions": [candidate.name for candidate in self.questions],
            "best_seed": self.best_seed and self.best_seed.name,
            "notes": list(self.notes),
            "paths": [{"path": path, "weight": weight} for path, weight in self.paths],
            "quality": self.quality,
        }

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
            cells = (
                rank,
                row.name,
                f"{row.score:.3f}",
                "✓" * row.in_set,
                ", ".join(row.aliases),
                row.iri or "",
            )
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
