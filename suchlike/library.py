"""The one Python API. The command line and the web page only call this."""

from __future__ import annotations

import logging
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from suchlike.expansion.evidence import Source
from suchlike.expansion.graphs.decided import NOTHING_DECIDED, Decided
from suchlike.expansion.linking.spellings import completions
from suchlike.expansion.options import DEFAULT_OPTIONS, Options
from suchlike.expansion.ranker import Sources
from suchlike.language_model.settings import LanguageModel
from suchlike.plain_text import PathLike, as_list
from suchlike.query import Expander, Request
from suchlike.reports import AddReport, CheckReport, Info, OnProgress, SourceInfo, quiet
from suchlike.results import Result
from suchlike.sets import NamedSet, named_set
from suchlike.store.files import delete_folder, folder_size
from suchlike.store.manifest import read_manifest, segment_errors
from suchlike.store.snapshot import Snapshot, manifest_stamp, open_snapshot

if TYPE_CHECKING:
    from rdflib import Graph

    from suchlike.crawler import CrawlReport
    from suchlike.evaluation import Evaluation
    from suchlike.extraction.records import Document

_log = logging.getLogger(__name__)


class _Opened(NamedTuple):
    snapshot: Snapshot
    expander: Expander


class Library:
    """A folder of extracted lists and graphs. It is made by the first `add` or `crawl`.

    Threads may share one, and it follows what other processes commit.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self.path = (
            Path(path or os.environ.get("SUCHLIKE_LIBRARY") or "suchlike-library").expanduser().resolve()
        )
        self._opened: _Opened | None = None

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    @classmethod
    def temporary(cls) -> Library:
        """An empty library that is deleted with this object."""
        library = cls(tempfile.mkdtemp(prefix="suchlike-"))
        weakref.finalize(library, _delete, vars(library))
        return library

    @classmethod
    def demo(cls) -> Library:
        """A temporary library of the bundled sample."""
        from suchlike.data import SAMPLES

        library = cls.temporary()
        library.add(SAMPLES)
        return library

    def add(
        self,
        sources: PathLike | Graph | Iterable[PathLike | Graph],
        *,
        item_selector: str | None = None,
        name_selector: str | None = None,
        tables: Literal["lists", "triples"] | None = None,
        url_map: PathLike | None = None,
        languages: Sequence[str] | None = None,
        workers: int | None = None,
        cluster: str | None = None,
        accept_loss: bool = False,
        text: bool | None = None,
        encoder: PathLike | None = None,
        progress: OnProgress | None = None,
    ) -> AddReport:
        """Read files, folders and rdflib graphs. What fails is in the report; if all fails, it is raised.

        A source that would lose much of what it gave before stays as it was, unless `accept_loss` is set.
        The library remembers `text`, whether to index the prose of web pages however much there is, and
        `encoder`, a model's name or folder, or "none".
        """
        from suchlike.extraction.inputs import ReadOptions
        from suchlike.store.adding import Addition, AddSettings

        options = ReadOptions(item_selector=item_selector, name_selector=name_selector, tables=tables)
        settings = AddSettings(
            options,
            progress or quiet,
            url_map=Path(url_map) if url_map else None,
            languages=as_list(languages or ()),
            workers=workers,
            cluster=cluster,
            accept_loss=accept_loss,
            all_text=text,
            encoder=os.fspath(encoder or os.environ.get("SUCHLIKE_ENCODER", "")),
        )
        addition = Addition(self.path, settings)
        addition.include(sources)
        return addition.run()

    def crawl(
        self,
        urls: Iterable[str] = (),
        *,
        seeds: Iterable[str] = (),
        web: bool = False,
        cluster: str | None = None,
        accept_loss: bool = False,
        progress: OnProgress | None = None,
        **options: Any,
    ) -> CrawlReport:
        """Crawl from `urls`, or with `web` from a search for the seeds. `options` go to `CrawlOptions`.

        A renewal that would lose much raises `LossError` and changes nothing, unless `accept_loss` is set.
        """
        from suchlike.crawler import CrawlJob, CrawlOptions
        from suchlike.crawling import crawl_into

        job = CrawlJob.of(urls, seeds=seeds, web=web, options=CrawlOptions(**options))
        return crawl_into(self.path, job, cluster, accept_loss, progress or quiet)

    def expand(
        self,
        seeds: Iterable[str] = (),
        *,
        accepted: Iterable[str] = (),
        exclude: Iterable[str] = (),
        method: str = "auto",
        source: Source | None = None,
        top: int = 300,
        options: Options | None = None,
        reading: int | str | None = None,
        model: LanguageModel | str | None = None,
        about: str = "",
        progress: OnProgress | None = None,
        decided: Decided = NOTHING_DECIDED,
    ) -> Result:
        """The rest of the seeds' kind. `reading` picks one of the result's readings, by number or key.

        `accepted` are names that were offered and confirmed. Unlike more seeds, they never narrow the set.
        With the key of one of `sets()` as the reading, no seeds are needed.
        A language `model` reviews the candidates, helped by what `about` says of the class.
        A large dictionary gives a sample of its answers, and all its names as `decided`, to be passed over.
        """
        request = Request(
            as_list(seeds),
            as_list(exclude),
            method,
            source,
            top,
            options or DEFAULT_OPTIONS,
            reading,
            as_list(accepted),
            LanguageModel(model) if isinstance(model, str) else model,
            about,
            progress or quiet,
            decided,
        )
        return self._open(request.progress).expander.expand(request)

    def sets(self, words: str = "", *, top: int = 100) -> list[NamedSet]:
        """The chief classes that the library holds, best first; or those with `words` in their name."""
        return list(self._open().expander.catalogue.sets(words, top))

    def set(self, key: str) -> NamedSet:
        """The list, site set, type or branch with this key."""
        return named_set(self.indexed(), key)

    def suggest(self, prefix: str, limit: int = 10) -> tuple[str, ...]:
        """Known names that start with `prefix`, best known first."""
        return completions(self.indexed(), prefix, limit)

    def evaluate(
        self,
        gold: PathLike,
        methods: Iterable[str] = ("auto",),
        *,
        source: Source | None = None,
        options: Options | None = None,
        progress: OnProgress | None = None,
    ) -> Evaluation:
        """Score methods on a JSON Lines file of classes and queries."""
        from suchlike.evaluation import evaluate, read_gold

        return evaluate(self, read_gold(Path(gold)), as_list(methods), source, options, progress or quiet)

    def documents(self, source: str | None = None) -> Iterator[Document]:
        """Every stored page or file with its lists and records, as extracted: duplicates included.

        `source` keeps to one of those in `info`, by its name.
        """
        from suchlike.extraction.segments import read_documents

        with segment_errors(self.path, OSError):
            sources = (one for one in read_manifest(self.path).sources if source in (None, one.name))
            for segment in (segment for one in sources for segment in one.segments):
                yield from read_documents(segment.folder(self.path)) if segment.pages else ()

    def info(self) -> Info:
        from suchlike.store.migration import lacks_site_sets

        snapshot = self._open().snapshot
        manifest, lists, graph = snapshot.manifest, snapshot.sources.lists, snapshot.sources.graph
        sources = tuple(
            SourceInfo(
                one.name,
                one.count("pages"),
                one.count("lists"),
                one.count("triples"),
                one.unfinished,
                lacks_site_sets(self.path, one),
            )
            for one in manifest.sources
        )
        counts = None if graph is None else graph.counts()
        return Info(
            path=str(self.path),
            format=manifest.format,
            sources=sources,
            pages=lists.page_count if lists else sum(source.pages for source in sources),
            lists=lists.list_count if lists else 0,
            entities=lists.entity_count if lists else 0,
            graph_entities=counts.entities if counts else 0,
            facts=counts.facts if counts else 0,
            relations=counts.relations if counts else 0,
            languages=tuple(manifest.languages),
            bytes=folder_size(self.path),
            site_sets=lists.site_set_count if lists else 0,
            terms=len(snapshot.sources.text or ()),
            encoder=manifest.encoder,
        )

    def remove(self, sources: PathLike | Iterable[PathLike], progress: OnProgress | None = None) -> list[str]:
        """Take sources out, by their paths or their names in `info`. A crawl's archives are deleted."""
        from suchlike.store.removing import remove_sources

        names = [sources] if isinstance(sources, str | os.PathLike) else sources
        # Windows deletes no file that is mapped.
        self._opened = None
        return remove_sources(self.path, [os.fspath(name) for name in names], progress or quiet)

    def check(self, *, rebuild: bool = False, progress: OnProgress | None = None) -> CheckReport:
        """Verify every stored file, and rebuild the index if it is damaged or `rebuild` is set."""
        from suchlike.store.checking import check_library

        self._opened = None
        return check_library(self.path, rebuild, progress or quiet)

    def indexed(self) -> Sources:
        """The entity–list graph and the knowledge graph as they now stand, for a ranker of your own."""
        return self._open().snapshot.sources

    def _open(self, progress: OnProgress = quiet) -> _Opened:
        opened = self._opened
        if opened is None or opened.snapshot.stamp != manifest_stamp(self.path):
            snapshot = open_snapshot(self.path, progress)
            _log.debug("Opened %s, of format %d.", self.path, snapshot.manifest.format)
            opened = self._opened = _Opened(snapshot, Expander(snapshot.sources))
        return opened


def _delete(attributes: dict[str, Any]) -> None:
    """Of a temporary library. Its index is let go first, as Windows deletes no file that is mapped."""
    attributes["_opened"] = None
    delete_folder(attributes["path"])
