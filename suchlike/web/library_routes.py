"""The part of the API that fills the library. No request names a path on the server."""

from functools import partial

import anyio
from fastapi import APIRouter, HTTPException, Request

from suchlike.crawler import CrawlJob, Stop
from suchlike.dictionary.exports import FORMATS
from suchlike.expansion.errors import SuchlikeError
from suchlike.expansion.evidence import SOURCES
from suchlike.library import Library
from suchlike.plain_text import as_list, counted
from suchlike.reports import LossError, OnProgress, list_skips
from suchlike.web import uploads
from suchlike.web.schemas import AddRequest, CrawlRequest, FormatView, Overview, RemovalRequest
from suchlike.web.tasks import Ending, Offer, Task
from suchlike.web.workspace import CurrentWorkspace

router = APIRouter(tags=["library"])

_CRAWL_STOPPED = "Stopped. Crawl the same address again to go on."
_MORE_PAGES = 5
_RAW_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


@router.get("/overview")
def overview(workspace: CurrentWorkspace) -> Overview:
    """What the library holds, and the export formats."""
    formats = [FormatView(name=name, **form._asdict()) for name, form in FORMATS.items()]
    titles: dict[str, str] = {source: kind.title for source, kind in SOURCES.items()}
    return Overview(
        library=workspace.library.info(), demo=workspace.demo, formats=formats, source_titles=titles
    )


@router.post("/crawls", status_code=202)
def crawl(workspace: CurrentWorkspace, body: CrawlRequest) -> Task:
    """Start a crawl from http or https addresses. Seeds steer it."""
    title = f"Crawling {CrawlJob.of(body.urls).name}"
    return workspace.tasks.start(title, partial(_crawl, workspace.library, body), _CRAWL_STOPPED)


def _crawl(library: Library, body: CrawlRequest, progress: OnProgress) -> Ending:
    def again(answer: str, question: str, **changes: object) -> list[Offer]:
        return [Offer(question, {answer: partial(_crawl, library, body.model_copy(update=changes))})]

    try:
        crawled = library.crawl(**body.model_dump(), progress=progress)
    except LossError as error:
        offers = again("Accept the loss", "Has the site really shrunk?", accept_loss=True)
        return Ending([], [f"{error.source}: {error.loss}"], offers, "refused")
    amounts = f"{counted(crawled.archived, 'page')} with {counted(crawled.lists, 'list')}"
    lines = [f"Crawled {amounts}: {crawled.stopped}.", *map(str, list_skips(crawled.skipped))]
    offers = uploads.prose_offers(library, crawled.notes)
    if crawled.stopped is Stop.PAGE_BUDGET:
        more = _MORE_PAGES * body.max_pages
        offers += again(f"Go on, up to {more:,}", "The site has more pages.", max_pages=more)
    return Ending(lines, (), offers)


@router.post("/removals", status_code=202)
def remove(workspace: CurrentWorkspace, body: RemovalRequest) -> Task:
    """Start to take sources out of the library, by their names in the overview."""
    names = as_list(body.source)
    if not (names and set(names) <= {source.name for source in workspace.library.info().sources}):
        raise HTTPException(404, "The library has no such source.")

    def work(progress: OnProgress) -> Ending:
        workspace.library.remove(names, progress)
        return Ending([f"Removed {counted(len(names), 'source')}."])

    return workspace.tasks.start("Removing a source", work)


@router.get("/task")
def task(workspace: CurrentWorkspace) -> Task | None:
    """The running task, or else the last one."""
    return workspace.tasks.latest


@router.delete("/task", status_code=204)
def stop_task(workspace: CurrentWorkspace) -> None:
    workspace.tasks.stop()


@router.post("/choices/{choice}", status_code=202)
def choose(workspace: CurrentWorkspace, choice: str) -> Task:
    """Start the task that answers one of an earlier task's `questions`."""
    return workspace.tasks.choose(choice)


@router.post("/uploads", status_code=201)
def start_upload(workspace: CurrentWorkspace) -> str:
    """The id of a new batch, to put files in and then add."""
    return uploads.new_batch(workspace.library)


@router.put("/uploads/{batch}/{name}", status_code=204, openapi_extra=_RAW_BODY)
async def upload(workspace: CurrentWorkspace, batch: str, name: str, request: Request) -> None:
    """The file waits in the library's folder until its batch has been read."""
    path = uploads.place_for(workspace.library, batch, name)
    try:
        file = await anyio.open_file(path, "xb")
    except FileExistsError:
        raise SuchlikeError(f"Two files are called “{name}”. Add them one after the other.") from None
    try:
        async with file:
            async for chunk in request.stream():
                await file.write(chunk)
    except BaseException:
        path.unlink()
        raise


@router.post("/uploads/{batch}", status_code=202)
def add(workspace: CurrentWorkspace, batch: str, body: AddRequest | None = None) -> Task:
    """Start to read the batch into the library, each file as a source."""
    files, body = uploads.files_of(workspace.library, batch), body or AddRequest()
    work = partial(uploads.add_files, workspace.library, files, body.namesakes, body.tables)
    return workspace.tasks.start("Adding files", work)
