"""Keeps a few tasks fetching from each origin for as long as the policy and the page budget have work."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from math import ceil

from suchlike.crawler.fetch.settings import CONNECTIONS_PER_HOST
from suchlike.crawler.frontier.queue import Frontier, QueuedUrl
from suchlike.crawler.job import CrawlOptions

_MOST_FAILURES = 5
"""In a row. Then the origin is left for the next run, unless it turns out that only these addresses fail."""


class Scheduler:
    def __init__(
        self,
        frontier: Frontier,
        options: CrawlOptions,
        choose: Callable[[str], QueuedUrl | None],
        visit: Callable[[QueuedUrl], Awaitable[bool]],
        checkpoint: Callable[[QueuedUrl], None],
        is_up: Callable[[str], Awaitable[bool]],
    ) -> None:
        """`visit` says whether the site answered. `checkpoint` follows it, when it is safe to commit."""
        self._frontier, self._max_pages = frontier, options.max_pages
        self._choose, self._visit, self._checkpoint, self._is_up = choose, visit, checkpoint, is_up
        # With the default delay a site sees one request at a time. A shorter one allows more.
        self._tasks_per_origin = ceil(
            CrawlOptions.delay / max(options.delay, CrawlOptions.delay / CONNECTIONS_PER_HOST)
        )
        self._running: Counter[str] = Counter()
        self._under_way = 0
        self._is_sound = True
        self.failures: Counter[str] = Counter()

    def has_room(self) -> bool:
        return self._frontier.pages + self._under_way < self._max_pages

    async def drain(self) -> None:
        # An origin that found the budget taken up by requests that then failed gets another turn.
        has_worked = True
        while has_worked:
            async with asyncio.TaskGroup() as tasks:
                self._start_tasks(self._frontier.origins(), tasks)
                has_worked = self._under_way > 0

    def _start_tasks(self, origins: list[str], tasks: asyncio.TaskGroup) -> None:
        for origin in origins:
            while self._running[origin] < self._tasks_per_origin and (entry := self._take(origin)):
                self._running[origin] += 1
                tasks.create_task(self._run(origin, entry, tasks))

    async def _run(self, origin: str, entry: QueuedUrl | None, tasks: asyncio.TaskGroup) -> None:
        try:
            while entry:
                answered = await self._visit(entry)
                self.failures[origin] = 0 if answered else self.failures[origin] + 1
                self._under_way -= 1
                if self._is_sound:
                    self._checkpoint(entry)
                entry = self._take(origin)
                if not entry and await self._is_cleared(origin):
                    self.failures[origin] = 0
                    self._start_tasks([origin], tasks)
                    entry = self._take(origin)
                self._start_tasks(self._frontier.refilled_origins(), tasks)
        except Exception:
            # Other tasks run on for a moment, and must not commit what a failed write left half done.
            self._is_sound = False
            raise
        self._running[origin] -= 1

    async def _is_cleared(self, origin: str) -> bool:
        """The last task of an origin whose latest addresses failed finds out whether the site is to blame."""
        return bool(self.failures[origin]) and self._running[origin] == 1 and await self._is_up(origin)

    def _take(self, origin: str) -> QueuedUrl | None:
        if not self.has_room() or self.failures[origin] >= _MOST_FAILURES:
            return None
        entry = self._choose(origin)
        self._under_way += entry is not None
        return entry
