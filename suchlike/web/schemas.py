"""The bodies of requests and answers, from which the OpenAPI description is made."""

from pydantic import BaseModel, ConfigDict, Field

from suchlike.dictionary.check.findings import Finding
from suchlike.dictionary.entries import Entry, Status
from suchlike.expansion.linking.seed_report import Seed
from suchlike.expansion.ranker import Reading
from suchlike.language_model.settings import LONGEST_DESCRIPTION
from suchlike.reports import Info
from suchlike.web.tasks import Task
from suchlike.web.uploads import Namesakes, Tables

_MOST_ROWS = 10_000
_LONGEST_TEXT = 10_000


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=_LONGEST_TEXT)


class EntityRef(RequestBody):
    """A name, and an IRI if that alone does not say which thing is meant."""

    name: str
    iri: str | None = None
    no_iri: bool = Field(default=False, description="No thing in a graph is meant.")


class SeenEntry(RequestBody):
    """An entry as the user saw it."""

    name: str
    aliases: tuple[str, ...] = ()
    iri: str | None = None


class ExpandRequest(RequestBody):
    """Seeds, a dictionary, a set's key as the reading, or several of these."""

    seeds: list[EntityRef] = []
    exclude: list[str] = []
    dictionary: str | None = None
    siblings: list[str] = Field(default=[], description="Dictionaries whose members serve as rejections.")
    reading: str | None = Field(default=None, description="The key of one of the readings.")
    top: int = Field(default=300, ge=1, le=_MOST_ROWS)


class EvidenceRequest(RequestBody):
    query: ExpandRequest
    candidate: EntityRef


class WholeSetRequest(RequestBody):
    query: ExpandRequest
    key: str | None = Field(default=None, description="Default: the set to ask about, if there is one.")


class NewDictionaryRequest(RequestBody):
    label: str
    seeds: list[EntityRef]
    reading: str | None = None


class DecisionRequest(RequestBody):
    status: Status
    names: list[EntityRef] = Field(default=[], description="Candidates, new names, or entries' ids.")
    entries: list[str] = Field(default=[], description="Ids of entries, which must still be there.")
    above_cut: bool = Field(default=False, description="Also decide every candidate above the cut.")
    whole_set: str | None = Field(
        default=None, description="Also decide the members of the set with this `id`."
    )
    query: ExpandRequest = Field(
        default=ExpandRequest(), description="The query that offered the candidates."
    )
    shown: str | None = Field(
        default=None, description="The id of the expansion that the user saw. Default: the present one."
    )


class EditRequest(RequestBody):
    """What is left out stays as it is."""

    name: str | None = Field(default=None, description="Given alone, it makes the old name an alias.")
    aliases: list[str] | None = Field(default=None, description="With `name` alone: replaces all aliases.")
    add_aliases: list[str] = []
    remove_aliases: list[str] = []
    iri: str | None = None
    no_iri: bool = False
    merge_into: str | None = Field(default=None, description="Then merge it into the entry with this id.")
    seen: SeenEntry | None = Field(default=None, description="A name or IRI changed since is a conflict.")


class ReadingRequest(RequestBody):
    key: str | None = Field(description="One of the readings, or null for all.")


class MergeRequest(RequestBody):
    others: list[str]


class LabelRequest(RequestBody):
    label: str


class UndoRequest(RequestBody):
    change: str | None = Field(default=None, description="A change's id. Default: the latest.")


class CrawlRequest(RequestBody):
    urls: list[str]
    seeds: list[str] = []
    max_pages: int = Field(default=200, ge=1)
    accept_loss: bool = False


class AddRequest(RequestBody):
    namesakes: Namesakes = Field(
        default="keep",
        description="For a file with an earlier upload's name that is no correction of it.",
    )
    tables: Tables = Field(default=None, description="What a table holds, for one that could be either.")


class ModelRequest(RequestBody):
    about: str = Field(default="", max_length=LONGEST_DESCRIPTION, description="What the class is.")


class NamesRequest(RequestBody):
    lines: list[str]


class RemovalRequest(RequestBody):
    source: str | list[str]


class CandidateView(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    name: str
    score: float
    in_set: bool
    aliases: tuple[str, ...]
    iri: str | None


class SetView(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    key: str = Field(description="As the `reading` of a query, it needs no seeds.")
    name: str
    size: int
    examples: tuple[str, ...]
    origin: str


class WholeSetView(BaseModel):
    id: str = Field(description="Names exactly these members, for a decision's `whole_set`.")
    key: str
    title: str
    page: str | None
    size: int = Field(description="How many of its members are undecided.")
    names: list[str] = Field(description="Those, best first; of very many, an even sample.")


class ChangeView(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    description: str


class DictionarySummary(BaseModel):
    name: str
    label: str
    members: int = 0
    rejected: int = 0
    skipped: int = 0
    by_model: int = Field(default=0, description="How many entries a language model decided.")
    reading: str | None = None
    siblings: list[str] = Field(default=[], description="Dictionaries whose members are ruled out.")
    latest: ChangeView | None = None
    problem: str | None = Field(default=None, description="Why the file cannot be opened.")


class DictionaryView(DictionarySummary):
    entries: tuple[Entry, ...]


class TypedName(BaseModel):
    name: str
    is_known: bool
    suggestions: tuple[str, ...]


class EntryPage(BaseModel):
    entries: list[Entry]
    has_more: bool


class FindingsView(BaseModel):
    summary: str
    notes: list[str]
    total: int
    entries: list[Finding]


class SeedView(BaseModel):
    id: str | None = Field(description="The entry's id, in a dictionary.")
    entry: Entry
    seed: Seed
    remark: str


class Expansion(BaseModel):
    id: str | None = Field(default=None, description="Names what is offered here, for a decision's `shown`.")
    seeds: list[SeedView]
    dictionary: DictionarySummary | None
    problem: str | None = Field(default=None, description="Why nothing could be ranked.")
    label: str = ""
    readings: tuple[Reading, ...] = ()
    notes: tuple[str, ...] = ()
    set_size: int = Field(default=0, description="How many undecided candidates lie above the cut.")
    candidates: list[CandidateView] = []
    question: CandidateView | None = Field(
        default=None, description="The candidate whose answer would teach the most."
    )
    has_set_question: bool = Field(
        default=False, description="Whether an answer to a whole set teaches more."
    )


class ModelView(BaseModel):
    name: str
    host: str
    requests: int
    task: Task | None = Field(description="Its latest review.")


class FormatView(BaseModel):
    name: str
    title: str
    purpose: str
    suffix: str


class Overview(BaseModel):
    library: Info
    demo: bool
    formats: list[FormatView]
    source_titles: dict[str, str] = Field(description="What each `source` of evidence is called.")
