"""Brings together, from all batches, the triples that must meet and the marks of each term."""

from dataclasses import dataclass, replace

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, pack, unpack
from suchlike.extraction.arrays import compact
from suchlike.extraction.index.graph.statements import Labels, Links, Statements
from suchlike.extraction.index.partitions import Scratch
from suchlike.extraction.index.strings import distinct_hashes

_PARTS = ("terms", "links", "labels")


@dataclass(frozen=True)
class Regrouping:
    """Sends each link to the partition of one of its terms, and each label to that of its node."""

    scratch: Scratch
    name: str

    def send(self, sender: int, some: Statements, by: Array) -> None:
        """`by` has a term for each link."""
        if not (len(by) or len(some.labels.nodes)):
            return
        scratch, hashes, labels = self.scratch, some.hashes, some.labels
        links_to, labels_to = (scratch.partition_of(hashes[terms]) for terms in (by, labels.nodes))
        needed = [*(pack(links_to, column) for column in some.links), pack(labels_to, labels.nodes)]
        terms_to, used = unpack(distinct(np.concatenate(needed)))
        # Tickets arrive sorted and are looked up nearly in order, which is much faster than by hashes.
        tickets = np.arange(len(hashes)) + (sender << 32)
        terms = {"ticket": tickets[used], "hash": hashes[used], "marks": some.marks[used]}
        scratch.scatter(f"{self.name}.terms", sender, terms | {"term": some.terms.take(used)}, terms_to)
        links = {name: tickets[column] for name, column in some.links._asdict().items()}
        scratch.scatter(f"{self.name}.links", sender, links | {"role": some.roles}, links_to)
        spelt = {"nodes": tickets[labels.nodes], "texts": some.texts.take(labels.texts)}
        scratch.scatter(f"{self.name}.labels", sender, labels._asdict() | spelt, labels_to)

    def has_rows(self) -> bool:
        return self.scratch.has(f"{self.name}.links")

    def received(self, partition: int) -> Statements:
        terms, links, labels = (
            dict(self.scratch.gather(f"{self.name}.{part}", partition)) for part in _PARTS
        )
        _, places, numbers = distinct_hashes(terms["hash"])
        kept, numbers = compact(places[numbers], len(numbers))
        labels["nodes"], *columns = (
            numbers[terms["ticket"].searchsorted(tickets)]
            for tickets in (labels["nodes"], *(links[name] for name in Links._fields))
        )
        texts, labels["texts"] = labels["texts"], np.arange(len(labels["nodes"]), dtype=np.int32)
        own = terms["term"].take(kept), terms["hash"][kept], terms["marks"][kept]
        return Statements(*own, texts, links["role"], Links(*columns), Labels(**labels))

    def discard(self) -> None:
        self.scratch.discard(*(f"{self.name}.{part}" for part in _PARTS))


def offer_marks(scratch: Scratch, sender: int, statements: Statements) -> None:
    hashes, places = statements.hashes, np.arange(len(statements.hashes), dtype=np.int32)
    columns = {"hash": hashes, "marks": statements.marks, "place": places}
    scratch.scatter(
        "marks", sender, columns | {"sender": np.full_like(places, sender)}, scratch.partition_of(hashes)
    )


def pool_marks(scratch: Scratch, senders: int, partition: int) -> None:
    offered = scratch.gather("marks", partition)
    hashes, _, numbers = distinct_hashes(offered["hash"])
    marks = np.zeros(len(hashes), np.uint16)
    np.bitwise_or.at(marks, numbers, offered["marks"])
    news = np.flatnonzero(marks[numbers] != offered["marks"])
    reply = {"place": offered["place"][news], "marks": marks[numbers[news]]}
    scratch.scatter("marks.pooled", partition, reply, offered["sender"][news], senders)


def with_pooled_marks(scratch: Scratch, sender: int, statements: Statements) -> Statements:
    news, marks = scratch.gather("marks.pooled", sender), statements.marks.copy()
    marks[news["place"]] = news["marks"]
    return replace(statements, marks=marks)
