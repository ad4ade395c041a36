"""The addresses of one round of a crawl, kept on disk. The archive commits them along with their pages."""

import sqlite3
from collections.abc import Iterable
from typing import Literal, NamedTuple

from suchlike.crawler.job import CrawlJob
from suchlike.crawler.urls import origin_of

Kind = Literal["start", "hit", "link", "sitemap", "guess", "recheck"]
"""A `hit` comes from a search, a `guess` is a sitemap that nothing named, a `recheck` is an archived page."""

URGENT = -1
LAST = 1 << 30
"""An address that has failed lies past this rank, by one for each time."""
_ANY_RANK = 2 * LAST
_COLUMNS = "url, kind, depth, trusted, barren"


class QueuedUrl(NamedTuple):
    url: str
    kind: Kind
    depth: int
    trusted: bool
    barren: int = 0
    """How many pages in a row, on the way to this one, added nothing new."""


class Frontier:
    """An entry is `waiting`, then `taken`, and ends as `archived` or `passed`.

    One that is still `taken` when a run ends waits again in the next.
    """

    def __init__(self, database: sqlite3.Connection, job: CrawlJob) -> None:
        """Go on with the round that was under way, if it had the same key and its budget has room."""
        self._database = database
        self._refilled: dict[str, None] = {}
        # An entry that is too deep waits, as a shorter way to it may turn up.
        self._is_due = f"state = 'waiting' AND depth <= {min(job.options.max_depth, LAST)}"
        self.pages: int = database.execute("SELECT count(turn) FROM frontier").fetchone()[0]
        # A round is `spent` once a run has ended it. A kill may come between its last page and that.
        has_room = self.pages < job.options.max_pages
        under_way = "SELECT 1 FROM round WHERE course = ? AND NOT finished AND (? OR NOT spent)"
        if not (self.pages and database.execute(under_way, [job.frontier_key, has_room]).fetchone()):
            self.pages = 0
            database.execute("DELETE FROM frontier")
        database.execute("UPDATE frontier SET state = 'waiting' WHERE state = 'taken'")
        database.execute("DELETE FROM round")
        database.execute("INSERT INTO round VALUES (?, 0, 0)", [job.frontier_key])

    def add(self, ranked: Iterable[tuple[QueuedUrl, int]]) -> None:
        """Lower ranks go first, and equal ones in the order added. A waiting entry keeps the best of both."""
        rows = [(*entry, origin_of(entry.url), rank) for entry, rank in ranked]
        self._refilled.update(dict.fromkeys(row[-2] for row in rows))
        self._database.executemany(
            f"""INSERT INTO frontier ({_COLUMNS}, origin, rank) VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (url) DO UPDATE SET
                rank = iif(rank > {LAST}, rank, min(rank, excluded.rank)), depth = min(depth, excluded.depth),
                barren = min(barren, excluded.barren), kind = iif(excluded.rank < rank, excluded.kind, kind),
                trusted = max(trusted, excluded.trusted)
            WHERE state = 'waiting' AND (excluded.rank < rank OR excluded.depth < depth
                OR excluded.barren < barren OR excluded.trusted > trusted)""",
            rows,
        )

    def waiting(self, most: int) -> int:
        query = f"SELECT count(*) FROM (SELECT 1 FROM frontier WHERE {self._is_due} LIMIT ?)"
        return int(self._database.execute(query, [most]).fetchone()[0])

    def left(self, *, too_deep: bool = False) -> list[str]:
        """The addresses that still wait: those that could be taken, or else those past the depth budget."""
        condition = f"state = 'waiting' AND NOT ({self._is_due})" if too_deep else self._is_due
        return [url for (url,) in self._database.execute(f"SELECT url FROM frontier WHERE {condition}")]

    def origins(self) -> list[str]:
        rows = self._database.execute(f"SELECT DISTINCT origin FROM frontier WHERE {self._is_due}")
        return [origin for (origin,) in rows]

    def refilled_origins(self) -> list[str]:
        """Those that were added to since the last call."""
        origins, self._refilled = list(self._refilled), {}
        return origins

    def take_first(self, origin: str, up_to_rank: int = _ANY_RANK) -> QueuedUrl | None:
        return self._take("origin = ? AND rank <= ? ORDER BY rank, rowid LIMIT 1", [origin, up_to_rank])

    def take(self, url: str) -> QueuedUrl | None:
        return self._take("url = ? AND rank <= ?", [url, LAST])

    def send_to_back(self, url: str) -> None:
        """For an address that failed, so that it does not stand in the way of the next run too."""
        self._database.execute("UPDATE frontier SET rank = max(rank, ?) + 1 WHERE url = ?", [LAST, url])

    def witness(self, origin: str) -> QueuedUrl | None:
        """An address that should answer if the site does: its latest page, or else the last that waits."""
        query = f"""SELECT {_COLUMNS} FROM frontier
            WHERE origin = ? AND (turn OR (rank <= {LAST} AND {self._is_due}))
            ORDER BY turn DESC, rowid DESC LIMIT 1"""
        row = self._database.execute(query, [origin]).fetchone()
        return QueuedUrl._make(row) if row else None

    def is_archived(self, url: str) -> bool:
        query = "SELECT 1 FROM frontier WHERE url = without_secrets(?) AND state = 'archived'"
        return bool(self._database.execute(query, [url]).fetchone())

    def mark_archived(self, entry: QueuedUrl) -> None:
        """The entry may be new to the frontier, as the end of a redirect."""
        self.pages += 1
        self._database.execute(
            f"""REPLACE INTO frontier ({_COLUMNS}, origin, state, turn)
            VALUES (without_secrets(?), ?, ?, ?, ?, ?, 'archived', ?)""",
            [*entry, origin_of(entry.url), self.pages],
        )

    def mark_passed(self, url: str) -> None:
        self._database.execute(
            "UPDATE frontier SET state = 'passed' WHERE url = ? AND state = 'taken'", [url]
        )

    def archived(self) -> list[QueuedUrl]:
        rows = self._database.execute(f"SELECT {_COLUMNS} FROM frontier WHERE turn ORDER BY turn")
        return list(map(QueuedUrl._make, rows))

    def end_round(self, *, can_go_on: bool) -> None:
        """With `can_go_on`, the next run resumes the round if its page budget has room."""
        self._database.execute("UPDATE round SET spent = 1, finished = ?", [not can_go_on])

    def forget_secrets(self) -> None:
        """An address keeps its token only while a run may still fetch it."""
        self._database.execute(
            """DELETE FROM frontier WHERE url != without_secrets(url)
            AND (state IN ('passed', 'archived') OR (SELECT finished FROM round))"""
        )

    def _take(self, condition: str, values: list[object]) -> QueuedUrl | None:
        query = f"SELECT {_COLUMNS} FROM frontier WHERE {self._is_due} AND {condition}"
        if row := self._database.execute(query, values).fetchone():
            self._database.execute("UPDATE frontier SET state = 'taken' WHERE url = ?", row[:1])
            return QueuedUrl._make(row)
        return None
