"""The segments that a crawl makes of its pages as it archives them, so that nobody parses them again.

They only save time. A WARC file without one is read like any other, and gives the same segment. So they are
not synced to disk, and serve only the addition that follows their own run.
"""

import json
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from suchlike.extraction.jobs import Outcome, new_folder
from suchlike.extraction.records import Document, PageRows
from suchlike.extraction.text import without_surrogates
from suchlike.extraction.web_address import without_secrets

if TYPE_CHECKING:
    from suchlike.extraction.segments import SegmentWriter

_FOLDER = ".extracts"


class ExtractWriter:
    def __init__(self) -> None:
        self._open: tuple[Path, SegmentWriter] | None = None

    def add(self, warc: Path, document: Document, rows: PageRows | None) -> None:
        """For each page that goes into the file, in order."""
        if self._open is None:
            from suchlike.extraction.segments import SegmentWriter

            _segment_of(warc).mkdir(parents=True)
            self._open = warc, SegmentWriter(_segment_of(warc))
        document.origin = without_secrets(without_surrogates(str(warc)) + document.origin)
        if rows:
            self._open[1].add_rows(document, rows)
        else:
            self._open[1].add_document(document)

    def finish(self) -> None:
        """The file of counts comes last, and so marks a whole segment."""
        if self._open:
            (warc, writer), self._open = self._open, None
            writer.close()
            _counts_of(warc).write_text(json.dumps(writer.counts))


def take_extract(warc: Path, parent: Path) -> Outcome | None:
    """Move the file's segment, if it has one, to a new folder under `parent`."""
    try:
        counts = json.loads(_counts_of(warc).read_bytes())
    except (OSError, ValueError):
        return None
    _counts_of(warc).unlink()
    folder = new_folder(parent)
    for path in _segment_of(warc).iterdir():
        shutil.move(path, folder)
    return Outcome(folder, counts, rows={warc: (0, counts["pages"], 0, 0)})


def discard_extracts(folder: Path) -> None:
    shutil.rmtree(folder / _FOLDER, ignore_errors=True)


def _segment_of(warc: Path) -> Path:
    return warc.parent / _FOLDER / warc.name.partition(".")[0]


def _counts_of(warc: Path) -> Path:
    return _segment_of(warc).with_suffix(".json")
