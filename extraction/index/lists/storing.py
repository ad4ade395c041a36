"""The later steps of a list layer: strings get ids, lists are sorted by content, and items by entity."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Column, stable_order
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.index.interning import Interning
from suchlike.extraction.index.layer_file import Pieces, open_layers
from suchlike.extraction.index.lists.members import Members
from suchlike.extraction.index.partitions import BuildContext, Columns, Scratch
from suchlike.extraction.index.sparse_rows import joined_rows, put_rows, send_entries
from suchlike.extraction.index.strings import distinct_hashes

_VOCABULARIES = ("spelling", "entity", "link", "text", "alias_text")
_MEMBER_COLUMNS = ("spelling", "entity", "link", "repeats")


class ListStore:
    """A sender is a batch of pages. A variant is a list as it is stored, once for all its occurrences."""

    def __init__(self, scratch: Scratch, below: Sequence[Path]) -> None:
        self._scratch = scratch
        self._strings = {name: Interning(scratch, name, below) for name in _VOCABULARIES}
        self.first_page, self._first_list, self._first_set = (
            len(Column(open_layers(below), name)) for name in ("page.url", "list.content", "site_set.scope")
        )

    def offer(self, vocabulary: str, sender: int, strings: pa.Array, hashes: Array | None = None) -> None:
        self._strings[vocabulary].offer(sender, strings, hashes)

    def keep(self, sender: int, arrays: Pieces) -> None:
        """What a sender has read, with each string as its place among those that the sender offered."""
        self._scratch.put("read", sender, arrays)

    def send_mentions(self, sender: int, mentions: Columns) -> None:
        self._send("mentions", sender, mentions["hashes"], mentions)

    def build(self, work: BuildContext, set_counts: Sequence[int]) -> None:
        """`set_counts` says how many site sets each sender has."""
        scratch = self._scratch
        for strings in self._strings.values():
            strings.settle(work, len(set_counts))
        work.for_each(self._send_lists, len(set_counts), np.cumsum([self._first_set, *set_counts]))
        scratch.discard("read", *(f"{name}.ids" for name in _VOCABULARIES))
        counts = work.for_each(self._count_lists, scratch.partitions)
        work.for_each(self._store_lists, scratch.partitions, np.cumsum([self._first_list, *counts]))
        scratch.discard("variant", "items", "occurrence", "alias")
        work.for_each(self._store_entities, scratch.partitions)
        scratch.discard("holders.entries")

    def arrays(self) -> Pieces:
        scratch = self._scratch
        arrays = {name: scratch.pieces(kind, name) for kind in ("list", "name") for name in scratch.get(kind)}
        arrays |= {name: scratch.pieces("sender", name) for name in ("site_set.scope", "site_set.traits")}
        parts = [joined_rows(scratch, "members"), joined_rows(scratch, "holders")]
        parts += [strings.arrays() for strings in self._strings.values()]
        return arrays | {name: pieces for part in parts for name, pieces in part.items()}

    def _send(self, name: str, sender: int, hashes: Array, columns: Columns) -> None:
        self._scratch.scatter(name, sender, columns, self._scratch.partition_of(hashes))

    def _send_lists(self, first_sets: Array, sender: int) -> None:
        read = self._scratch.get("read", sender)
        # The last place is for `MISSING`.
        ids = {name: np.append(one.ids(sender), np.int32(MISSING)) for name, one in self._strings.items()}
        content, sizes = read["variant.content"], read["members.sizes"]
        variants = {"content": content, "exact": read["variant.exact"], "size": sizes}
        self._send("variant", sender, content, variants)
        items = {name: ids[name][read[f"members.{name}"]] for name in ("spelling", "entity", "link")}
        receivers = np.repeat(self._scratch.partition_of(content), sizes)
        self._scratch.scatter("items", sender, items | {"repeats": read["members.repeats"]}, receivers)

        shown = {name: read[f"occurrence.{name}"] for name in ("content", "exact", "page", "weight")}
        shown |= {name: ids["text"][read[f"occurrence.{name}"]] for name in ("heading", "column", "kind")}
        site_sets = np.arange(first_sets[sender], first_sets[sender + 1], dtype=np.int32)
        shown["site_set"] = site_sets if len(site_sets) else np.full(len(shown["page"]), MISSING, np.int32)
        self._send("occurrence", sender, shown["content"], shown)

        keys, entities, rows = read["longer.hashes"], ids["entity"][read["longer.entity"]], read["alias.row"]
        self._send("longer", sender, keys, {"hash": keys, "entity": entities})
        aliases = {"key": keys[: len(rows)], "entity": entities[: len(rows)], "text": ids["alias_text"][:-1]}
        aliases |= {name: shown[name][rows] for name in ("page", "exact")}
        self._send("alias", sender, shown["content"][rows], aliases)

        own = {name: ids["text"][read[name]] for name in ("page.address", "page.title", "site_set.scope")}
        self._scratch.put("sender", sender, own | {"site_set.traits": read["site_set.traits"]})

    def _count_lists(self, partition: int) -> int:
        return len(distinct_hashes(self._scratch.gather("variant", partition)["exact"])[0])

    def _store_lists(self, first_lists: Array, partition: int) -> None:
        """Ids follow the contents, so the statistics find equal lists side by side, and their occurrences."""
        scratch = self._scratch
        variants, items, shown, aliases = (
            scratch.gather(name, partition) for name in ("variant", "items", "occurrence", "alias")
        )
        exact, kept, _ = distinct_hashes(variants["exact"])
        order = np.argsort(variants["content"][kept], kind="stable")
        ids = np.empty(len(order), np.int32)
        ids[order] = np.arange(len(order)) + first_lists[partition]
        members = Members(variants["size"], *(items[name] for name in _MEMBER_COLUMNS)).of_lists(kept[order])
        owners = members.owners + np.int32(first_lists[partition])
        stored = {name: getattr(members, name) for name in _MEMBER_COLUMNS}
        put_rows(scratch, "members", partition, owners, **stored)
        held = {"list": owners, "link": members.link, "spelling": members.spelling}
        entity_count = self._strings["entity"].firsts[-1]
        send_entries(scratch, "holders", partition, entity_count, members.entity, **held)

        arrays = {"list.content": variants["content"][kept[order]]}
        for table, columns, rows in (
            ("occurrence", shown, np.argsort(shown["content"], kind="stable")),
            ("alias", aliases, slice(None)),
        ):
            arrays[f"{table}.list"] = ids[np.searchsorted(exact, columns["exact"][rows])]
            names = sorted(columns.keys() - {"content", "exact"})
            arrays |= {f"{table}.{name}": columns[name][rows] for name in names}
        scratch.put("list", partition, arrays)

    def _store_entities(self, partition: int) -> None:
        scratch = self._scratch
        entries = dict(scratch.gather("holders.entries", partition))
        order = stable_order(rows := entries.pop("row"))
        held = {name: column[order] for name, column in entries.items()}
        put_rows(scratch, "holders", partition, rows[order], **held)

        longer = scratch.gather("longer", partition)
        order = np.lexsort((longer["entity"], longer["hash"]))
        arrays = {"longer.hashes": longer["hash"][order], "longer.entity": longer["entity"][order]}
        received = scratch.received("mentions", partition)
        mentions = {
            name: np.concatenate([np.empty(0, kind), *(batch[name].to_numpy() for batch in received)])
            for name, kind in (("hashes", np.uint64), ("count", np.int32), ("page", np.int32))
        }
        order = np.argsort(mentions["hashes"])
        arrays |= {f"mentions.{name}": column[order] for name, column in mentions.items()}
        scratch.put("name", partition, arrays)
