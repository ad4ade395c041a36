"""The part of the API that fills the library. No request names a path on the server."""

import os
import re
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from time import time

import anyio
from fastapi import APIRouter, HTTPException, Request

from suchlike.crawler import CrawlJob
from suchlike.dictionary.exports import FORMATS
from suchlike.expansion.errors import SuchlikeError
from suchlike.expansion.evidence import SOURCES
from suchlike.library import Library
from suchlike.plain_text import counted, printable
from suchlike.reports import OnProgress, list_skips
from suchlike.web.schemas import CrawlRequest, FormatView, Overview, RemovalRequest
from suchlike.web.tasks import Task
from suchlike.web.workspace import CurrentWorkspace

router = APIRouter(tags=["library"])

_CRAWL_STOPPED = "Stopped. Crawl the same address again to go on."
_RAW_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}
_UPLOADS = "uploads"
_BATCH = re.compile(r"upload-[0-9a-f-]+")
_FILE_NAME = re.compile(r"(?!\.\.?$)[^/\\]+")
_ABANDONED_SECONDS = 24 * 3600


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
    job = CrawlJob.of(body.urls)

    def work(progress: OnProgress) -> list[str]:
        crawled = workspace.library.crawl(
            body.urls,
            seeds=body.seeds,
            max_pages=body.max_pages,
            accept_loss=body.accept_loss,
            progress=progress,
        )
        amounts = f"{counted(crawled.archived, 'page')} with {counted(crawled.lists, 'list')}"
        reason = crawled.stopped.replace("--max-pages", "the number of pages")
        return [f"Crawled {amounts}: {reason}.", *map(str, list_skips(crawled.skipped))]

    return workspace.tasks.start(f"Crawling {job.name}", work, on_stop=_CRAWL_STOPPED)


@router.post("/removals", status_code=202)
def remove(workspace: CurrentWorkspace, body: RemovalRequest) -> Task:
    """Start to take a source out of the library, by its name in the overview."""
    if body.source not in (source.name for source in workspace.library.info().sources):
        raise HTTPException(404, "The library has no such source.")

    def work(progress: OnProgress) -> list[str]:
        workspace.library.remove(body.source, progress)
        return ["Removed the source."]

    return workspace.tasks.start("Removing a source", work)


@router.get("/task")
def task(workspace: CurrentWorkspace) -> Task | None:
    """The running task, or else the last one."""
    return workspace.tasks.latest


@router.delete("/task", status_code=204)
def stop_task(workspace: CurrentWorkspace) -> None:
    workspace.tasks.stop()


@router.post("/uploads", status_code=201)
def start_upload(workspace: CurrentWorkspace) -> str:
    """The id of a new batch, to put files in and then add."""
    library = workspace.library
    # This raises where there is no library, in whose folder nothing else may be put first.
    library.info()
    for old in (library.path / _UPLOADS).glob("*"):
        with suppress(FileNotFoundError):
            if time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                rmtree(old, ignore_errors=True)
    # Each batch is a source of its own, so that one site's `index.html` never replaces another's.
    batch = f"upload-{date.today()}-{token_hex(4)}"
    (library.path / _UPLOADS / batch).mkdir(parents=True)
    return batch


def _batch_folder(library: Library, batch: str) -> Path:
    folder = library.path / _UPLOADS / batch
    if not (_BATCH.fullmatch(batch) and folder.is_dir()):
        raise HTTPException(404, "There is no such upload. Choose the files again.")
    return folder


@router.put("/uploads/{batch}/{name}", status_code=204, openapi_extra=_RAW_BODY)
async def upload(workspace: CurrentWorkspace, batch: str, name: str, request: Request) -> None:
    """The file waits in the library's folder until its batch has been read."""
    folder = _batch_folder(workspace.library, batch)
    path = folder / name
    if not _FILE_NAME.fullmatch(name) or name != printable(name) or path.parent != folder:
        raise SuchlikeError(f"“{printable(name)}” cannot be the name of a file here. Rename it.")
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
def add(workspace: CurrentWorkspace, batch: str) -> Task:
    """Start to read the batch into the library."""
    return workspace.tasks.start(
        "Adding files", partial(_add_batch, workspace.library, _batch_folder(workspace.library, batch))
    )


def _add_batch(library: Library, folder: Path, progress: OnProgress) -> list[str]:
    prefix = f"{folder}{os.sep}"
    try:
        files = list(folder.iterdir())
        added = library.add(files[0] if len(files) == 1 else folder, progress=progress)
    except SuchlikeError as error:
        raise SuchlikeError(str(error).replace(prefix, "").replace(str(folder), "The upload")) from None
    finally:
        rmtree(folder, ignore_errors=True)
    return [
        line.replace(prefix, "")
        for line in (f"Added {added.amounts}.", *map(str, (*added.failed, *added.skipped)))
    ]
