"""Large inputs with the skew of real ones."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from io import BytesIO
from itertools import count
from pathlib import Path

import numpy as np
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from suchlike import Library

_FAMOUS = 8
_RELATIONS, _CLASSES = 35, 6_500
_RESOURCE = "http://graph.example/resource/"


def write_warc(path: Path, pages: Iterable[tuple[str, bytes]]) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, body in pages:
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(url, "response", BytesIO(body), len(body), http_headers=headers)
            )


def varied_pages(real: Library, memberships: int) -> Iterator[tuple[str, bytes]]:
    """The real lists, again and again. Each round drops a tenth of the items and renames the rare names.

    So well-known names come to be in ever more lists, as on the web, and the long tail keeps growing.
    """
    pages = [[(found.heading, found.items) for found in page.lists] for page in real.documents()]
    uses = Counter(name for lists in pages for _, names in lists for name in names)
    chance = random.Random(0)
    for round_number in count():
        suffix = f" {chr(ord('A') + round_number % 26) * (1 + round_number // 26)}" if round_number else ""
        for number, lists in enumerate(pages):
            parts = []
            for heading, names in lists:
                kept = [name + suffix * (uses[name] < _FAMOUS) for name in names if chance.random() > 0.1]
                items = "".join(
                    f'<li><a href="/{name.replace(" ", "_")}">{name}</a>' for name in map(escape, kept)
                )
                parts.append(f"<h2>{escape(heading)}</h2><ul>{items}</ul>")
                memberships -= len(kept)
            yield f"http://site{number % 200}.example/{round_number}/{number}", "".join(parts).encode()
            if memberships <= 0:
                return


def write_graph(path: Path, facts: int, types: int, entities: int) -> None:
    """Entities fall into topics. Relations, classes and the objects of facts follow power laws."""
    chance = np.random.default_rng(0)

    def skewed(size: int, among: int, power: float) -> np.ndarray:
        return (among * chance.random(size) ** power).astype(np.int64)

    subjects, relations = skewed(facts, entities, 1.5), skewed(facts, _RELATIONS, 2)
    near = (subjects // 500 * 500 + skewed(facts, 500, 3)) % entities
    objects = np.where(
        chance.random(facts) < 0.6, near, (skewed(facts, entities, 6) + relations * 997) % entities
    )
    typed = chance.integers(entities, size=types)
    classes = np.where(chance.random(types) < 0.5, typed // 500 % _CLASSES, skewed(types, _CLASSES, 4))
    below = np.arange(1, _CLASSES)
    is_a, subclass = (
        "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
        "http://www.w3.org/2000/01/rdf-schema#subClassOf",
    )
    blocks = (
        (
            f"<{_RESOURCE}Entity_{{}}> <{_RESOURCE}relation{{}}> <{_RESOURCE}Entity_{{}}> .\n",
            subjects,
            relations,
            objects,
        ),
        (f"<{_RESOURCE}Entity_{{}}> <{is_a}> <{_RESOURCE}Class_{{}}> .\n", typed, classes),
        (f"<{_RESOURCE}Class_{{}}> <{subclass}> <{_RESOURCE}Class_{{}}> .\n", below, (below - 1) // 8),
    )
    with path.open("w") as file:
        for line, *columns in blocks:
            for rows in np.array_split(np.argsort(columns[0], kind="stable"), 100):
                file.writelines(map(line.format, *(column[rows].tolist() for column in columns)))


def graph_queries(entities: int) -> list[list[str]]:
    """Three entities of one topic each."""
    chance = random.Random(0)
    starts = [chance.randrange(entities // 1000) * 500 for _ in range(40)]
    return [
        [f"{_RESOURCE}Entity_{start + step}" for step in chance.sample(range(500), 3)] for start in starts
    ]
