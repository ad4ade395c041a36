"""Small graphs, pages and archives made on the spot."""

import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from html import escape
from io import BytesIO
from itertools import compress
from pathlib import Path

import numpy as np
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.ranker import Entity, Query
from suchlike.extraction.index.layer_file import open_layers
from suchlike.extraction.index.lists import build_list_layer
from suchlike.extraction.index.lists.statistics import build_statistics
from suchlike.extraction.index.pages import segment_hashes
from suchlike.extraction.index.partitions import BuildContext
from suchlike.extraction.jobs import new_folder
from suchlike.extraction.records import Document, ExtractedList
from suchlike.extraction.segments import SegmentWriter

SUCHLIKE = [sys.executable, "-m", "suchlike"]
FRUIT = ["Apple", "Pear", "Plum", "Cherry", "Peach", "Apricot"]
VEHICLES = ["Lorry", "Tram", "Bicycle", "Ferry", "Tractor"]


def run(*arguments, **settings):
    return subprocess.run(
        [*SUCHLIKE, *map(str, arguments)], capture_output=True, encoding="utf-8", **settings
    )


def named_list(items, weight=1.0, links=None, kind="list", **about):
    return ExtractedList(list(items), list(links or [None] * len(items)), kind, weight, **about)


def write_segment(parent, documents):
    folder = new_folder(parent)
    with closing(SegmentWriter(folder)) as writer:
        for document in documents:
            writer.add_document(document)
    return folder


@contextmanager
def workspace(**settings):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield BuildContext(Path(folder), **settings)


def list_layer(work, segments, below, live):
    """With whichever segments of the layers below it must take in."""
    hashes = segment_hashes(one.name for one in live)
    built = build_list_layer(work, segments, [""] * len(segments), below, hashes)
    if isinstance(built, Path):
        return built
    return list_layer(work, [*segments, *compress(live, np.isin(hashes, built))], below, live)


def list_graph(work, layers, live):
    statistics = build_statistics(work, layers, segment_hashes(one.name for one in live))
    return ListGraph(open_layers(layers), *open_layers([statistics]))


def graph_of_documents(documents):
    with workspace() as work:
        segments = [write_segment(work.parent, documents)]
        return list_graph(work, [list_layer(work, segments, [], segments)], segments)


def graph_of_lists(lists):
    """Each list is names or an ExtractedList, and stands on a site of its own."""
    lists = [one if isinstance(one, ExtractedList) else named_list(one) for one in lists]
    return graph_of_documents([Document([one], url=f"http://site{n}.test/") for n, one in enumerate(lists)])


def query_for(graph, seeds, rejected=(), **settings):
    seeds, rejected = ([name.casefold() for name in names] for names in (seeds, rejected))
    return Query(*(tuple(map(Entity, graph.find(keys).tolist())) for keys in (seeds, rejected)), **settings)


def page(heading, names):
    items = "".join(f"<li>{escape(name)}</li>" for name in names)
    return f"<html><body><main><h1>{escape(heading)}</h1><ul>{items}</ul></main></body></html>"


def write_pages(folder, **lists):
    folder.mkdir(parents=True, exist_ok=True)
    for heading, names in lists.items():
        (folder / f"{heading}.html").write_text(page(heading, names), encoding="utf-8")
    return folder


def write_warc(path, captures):
    """`captures` are (address, date, html)."""
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, date, html in captures:
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
            about = {"http_headers": headers, "warc_headers_dict": {"WARC-Date": f"{date}T00:00:00Z"}}
            body = html.encode()
            writer.write_record(writer.create_warc_record(url, "response", BytesIO(body), len(body), **about))
    return path


def names(candidates):
    return [candidate.name for candidate in candidates]
