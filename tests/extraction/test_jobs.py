import shutil
from dataclasses import replace

import pyarrow.parquet as pq

from suchlike import Library
from suchlike.data import SAMPLES
from suchlike.extraction.html import page_rows
from suchlike.extraction.inputs import Part, ReadOptions
from suchlike.extraction.jobs import ReadJob, run_job, run_jobs
from tests.samples import FRUIT, VEHICLES, page, write_pages, write_warc


def contents(outcome):
    tables = {path.name: pq.read_table(path).to_pylist() for path in outcome.folder.iterdir()}
    return replace(outcome, folder=None, skips=outcome.skips.counts), tables


def test_jobs_that_run_together_give_what_each_would_alone(tmp_path):
    site = shutil.copytree(SAMPLES[0], tmp_path / "site")
    (site / "empty.html").touch()
    (site / "frames.html").write_text("<frameset></frameset>")
    (site / "notes.md").write_text("# Fruit\n\nThese are what we grow on the hill.\n\n- Apple\n- Pear\n- Fig")
    captures = [(f"http://a.test/{name}", "2000-01-01", page(name, FRUIT)) for name in "ab"]
    write_warc(site / "archive.html", captures)
    jobs = [ReadJob((Part(path),), ReadOptions(), False) for path in sorted(site.glob("*.*"))]
    alone = [contents(run_job(job, tmp_path)) for job in jobs]
    assert list(map(contents, run_jobs(jobs, tmp_path))) == alone


def test_pages_that_are_added_one_by_one_are_extracted_at_once(tmp_path, monkeypatch):
    sizes, find_rows = [], page_rows.find_rows
    monkeypatch.setattr(page_rows, "find_rows", lambda pages: sizes.append(len(pages)) or find_rows(pages))
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "pages", fruit=FRUIT, vehicles=VEHICLES).iterdir())
    assert (sizes, [source.pages for source in library.info().sources]) == ([2], [1, 1])
