"""The part of the API that fills the library. No request names a path on the server."""

from functools import partial

from fastapi import APIRouter, HTTPException, Request

from suchlike.crawler import CrawlJob
from suchlike.dictionary.exports import FORMATS
from suchlike.plain_text import counted
from suchlike.reports import OnProgress, list_skips
from suchlike.web import uploads
from suchlike.web.shapes import Crawl, ExportFormat, Overview, Removal
from suchlike.web.tasks import Task
from suchlike.web.workspace import Here

router = APIRouter(tags=["library"])

_CRAWL_STOPPED = "Stopped. Crawl the same address again to go on."
_RAW_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


@router.get("/overview")
def overview(here: Here) -> Overview:
    """What the library holds, and the export formats."""
    formats = [
        ExportFormat(name=name, title=form.title, purpose=form.purpose, suffix=form.suffix)
        for name, form in FORMATS.items()
    ]
    return Overview(library=here.library.info(), demo=here.demo, formats=formats)


@router.post("/uploads", status_code=201)
def start_upload(here: Here) -> str:
    """The id of a new batch, to put files in and then add."""
    return uploads.new_batch(here.library)


@router.put("/uploads/{batch}/{name}", status_code=204, openapi_extra=_RAW_BODY)
async def upload(here: Here, batch: str, name: str, request: Request) -> None:
    await uploads.receive(uploads.batch_folder(here.library, batch), name, request.stream())


@router.post("/uploads/{batch}", status_code=202)
def add(here: Here, batch: str) -> Task:
    """Start to read the batch into the library."""
    folder = uploads.batch_folder(here.library, batch)
    return here.tasks.start("Adding files", partial(uploads.add, here.library, folder))


@router.post("/crawls", status_code=202)
def crawl(here: Here, body: Crawl) -> Task:
    """Start a crawl from http or https addresses. Seeds steer it."""
    job = CrawlJob.of(body.urls)

    def work(progress: OnProgress) -> list[str]:
        crawled = here.library.crawl(
            body.urls,
            seeds=body.seeds,
            max_pages=body.max_pages,
            accept_loss=body.accept_loss,
            progress=progress,
        )
        amounts = f"{counted(crawled.archived, 'page')} with {counted(crawled.lists, 'list')}"
        reason = crawled.stopped.replace("--max-pages", "the number of pages")
        return [f"Crawled {amounts}: {reason}.", *map(str, list_skips(crawled.skipped))]

    return here.tasks.start(f"Crawling {job.name}", work, on_stop=_CRAWL_STOPPED)


@router.post("/removals", status_code=202)
def remove(here: Here, body: Removal) -> Task:
    """Start to take a source out of the library, by its name in the overview."""
    if body.source not in (source.name for source in here.library.info().sources):
        raise HTTPException(404, "The library has no such source.")

    def work(progress: OnProgress) -> list[str]:
        here.library.remove(body.source, progress)
        return ["Removed the source."]

    return here.tasks.start("Removing a source", work)


@router.get("/task")
def task(here: Here) -> Task | None:
    """The running task, or else the last one."""
    return here.tasks.latest


@router.delete("/task", status_code=204)
def stop_task(here: Here) -> None:
    here.tasks.stop()
