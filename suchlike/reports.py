"""What a library says about its work and its contents."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from suchlike.expansion.errors import SuchlikeError
from suchlike.plain_text import counted

if TYPE_CHECKING:
    from suchlike.extraction.inputs import Skips

UNSEARCHED_PROSE = "is stored, but not searched"
"""What a note says of the prose that `text=True` would have indexed."""

_NOTABLE_PROSE = 50_000


class Progress(NamedTuple):
    stage: str
    done: int
    total: int | None
    detail: str = ""


OnProgress = Callable[[Progress], None]


def quiet(progress: Progress) -> None:
    pass


class LossError(SuchlikeError):
    """Reading a source again would lose much of it, and the user has not accepted that."""

    def __init__(self, source: str, loss: str) -> None:
        super().__init__(source, loss)
        self.source, self.loss = source, loss
        self.problem = Problem(source, f"{loss} If the loss is right, run this again with --accept-loss.")

    def __str__(self) -> str:
        return str(self.problem)


class Problem(NamedTuple):
    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class Skipped(NamedTuple):
    reason: str
    times: int
    examples: tuple[str, ...]

    def __str__(self) -> str:
        more = ", ..." if self.times > len(self.examples) else ""
        return f"{self.times:,} skipped, {self.reason}: {', '.join(self.examples)}{more}"


def list_skips(skips: "Skips") -> list[Skipped]:
    return [
        Skipped(reason, count, tuple(skips.examples[reason])) for reason, count in skips.counts.most_common()
    ]


@dataclass
class AddReport:
    """The counts are of what this call read; unchanged files are not read again."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    pages: int = 0
    lists: int = 0
    triples: int = 0
    prose: int = 0
    """In bytes."""
    notes: list[str] = field(default_factory=list)
    """Such as that some prose is stored and not searched."""

    @property
    def amounts(self) -> str:
        """What was read, in words; empty if nothing."""
        amounts = []
        if self.pages:
            amounts.append(f"{counted(self.pages, 'page')} with {counted(self.lists, 'list')}")
        if self.prose >= _NOTABLE_PROSE:
            amounts.append(f"{self.prose / 1e6:,.1f} MB of prose")
        if self.triples:
            amounts.append(counted(self.triples, "triple"))
        return " and ".join(amounts)


@dataclass(frozen=True)
class SourceInfo:
    name: str
    pages: int
    lists: int
    triples: int
    unfinished: bool = False
    """A crawl that was stopped or cut short. Crawling it again goes on."""
    lacks_site_sets: bool = False
    """It was added by an older Suchlike. Adding it again finds the sets that span its pages."""


@dataclass(frozen=True)
class Info:
    path: str
    format: int
    sources: tuple[SourceInfo, ...]
    pages: int
    """Pages and files of lists, without superseded captures."""
    lists: int
    """Distinct lists that pages print."""
    entities: int
    """Distinct names in the lists and site sets."""
    graph_entities: int
    facts: int
    relations: int
    languages: tuple[str, ...]
    bytes: int
    site_sets: int = 0
    """Distinct sets gathered from the like places of sites."""
    terms: int = 0
    """Words and phrases found in the prose."""
    encoder: str | None = None


@dataclass
class ModelReport:
    """What a language model was asked for one query, and what came of it."""

    model: str
    requests: int = 0
    """Those that the server answered. The tokens are its counts for them."""
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    answers: int = 0
    unanswered: int = 0
    proposed: int = 0
    proposals_found: int = 0
    reading: str = ""
    """The label of the reading that it chose."""
    is_ignored: bool = False
    """Its answers were not shown to be better than chance, and changed nothing."""
    added: int = 0
    dropped: int = 0
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def lines(self) -> list[str]:
        cached = f" and {self.cached:,} from the cache" if self.cached else ""
        unanswered = f", and left {self.unanswered:,} open" if self.unanswered else ""
        lines = [
            f"{self.model} gave {counted(self.answers, 'answer')}{unanswered}: "
            f"{counted(self.requests, 'request')}{cached}, "
            f"{self.input_tokens:,} tokens in and {self.output_tokens:,} out."
        ]
        if self.is_ignored:
            lines.append("Its answers were not shown to be better than chance, so they were ignored.")
        elif self.answers:
            lines.append(" ".join(self._effects()))
        return lines + self.notes

    def _effects(self) -> Iterator[str]:
        if self.reading:
            yield f"It chose the reading “{self.reading}”."
        if self.proposed:
            yield f"The sources have {self.proposals_found:,} of the {self.proposed:,} names it proposed."
        yield f"The set gained {counted(self.added, 'member')} and lost {self.dropped:,}."


@dataclass
class CheckReport:
    problems: list[Problem] = field(default_factory=list)
    """Damage that remains."""
    repaired: list[Problem] = field(default_factory=list)
