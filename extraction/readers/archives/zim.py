"""ZIM, the format of Kiwix."""

from collections.abc import Iterator

from suchlike.extraction.inputs import Page, ReadError
from suchlike.extraction.readers.archives.responses import ArchivedResponse
from suchlike.extraction.readers.failures import explained
from suchlike.extraction.readers.source import InputFile


def read(source: InputFile) -> Iterator[Page]:
    try:
        from libzim.reader import Archive
    except ImportError as error:
        raise ReadError("ZIM files need libzim. Install Suchlike with its `zim` extra.") from error
    # libzim reports all damage as this one error.
    with source.on_disk() as path, explained(RuntimeError):
        archive = Archive(path)
        # A range of bytes stands for the same share of the entries.
        size = path.stat().st_size
        first, last = (
            archive.entry_count * end // size for end in (source.part.start, source.part.end or size)
        )
        for number in range(first, last):
            # The binding has no public way to list entries.
            entry = archive._get_entry_by_id(number)
            if entry.is_redirect:
                source.skips.add("redirects", f"{source.origin}#{entry.path}")
                continue
            item = entry.get_item()
            capture = ArchivedResponse(source, entry.path, content_type=item.mimetype)
            if capture.is_wanted(item.size):
                source.allowance.spend(item.size)
                yield from capture.page(bytes(item.content))


def boundaries(source: InputFile, size: int) -> range:
    return range(size, 0 if source.depth else source.part.path.stat().st_size, size)
