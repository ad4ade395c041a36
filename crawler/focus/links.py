"""Chooses the link most likely to lead to more of the seeds' kind, and says when to give up.

A link is described by the words of its text and address, its folder, and the page that it was on.
Each fetched page teaches what those features are worth; until then, hints stand in.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from urllib.parse import unquote

import numpy as np

from suchlike.crawler.focus.members import FoundMembers, Topic, prefixes
from suchlike.crawler.focus.templates import Templates
from suchlike.crawler.parsing import HtmlPage
from suchlike.crawler.urls import origin_of, shape_of
from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.list_table import bare_lists

_LIST_WORDS = (
    "list lists index all directory catalogue category browse overview sitemap"
    " liste lista listado verzeichnis alle tous todos список 列表 目录 大全 一覧 목록"
)
# All on the scale of a page's worth, where 1 is a list full of members.
_HINT_LIST_WORD, _HINT_MEMBER, _HINT_TOPIC = 0.3, 0.5, 1.2
_BONUS_SAME_PAGE, _BONUS_LIST_ITEM, _BONUS_NEXT_PAGE = 0.1, 0.3, 0.3
_WORTH_OF_MENTIONS, _WORTH_OF_INDEX, _WORTHWHILE = 0.3, 0.7, 0.1
_WORTH_OF_LIKENESS, _HINT_LIKE_ADDRESS = 0.8, 1.0
_HINTED_MEMBERS = 200
_SHORTLIST = 64
_CELLS_PER_PAGE = 100_000
_PATIENCE = 60
_HINT_PAGES = 2
"""What is expected of a feature counts for as much as this many pages fetched."""
_CURIOSITY = 0.03


class Focus:
    def __init__(self, seeds: Iterable[str]) -> None:
        self.members = FoundMembers(seeds)
        self.finds = 0
        """How many pages held some of the set."""
        self._topic, self._links = Topic(self.members.seeds), LinkScores()
        self._templates = Templates(self.members.seeds)
        self._listing_of: dict[str, str] = {}
        self._waiting: dict[str, set[int]] = defaultdict(set)
        self._shortlists: dict[str, list[int]] = {}
        self._pages = self._ranked_at = self._grew_at = 0

    @property
    def is_complete(self) -> bool:
        """We wait longer for a set that was slow to grow, and while no list or place has had three seeds."""
        lacking = min(len(self.members.seeds), 3) - max(self.members.most_seeds, self._templates.most_seeds)
        patience = max(_PATIENCE * 4**lacking if lacking > 0 else _PATIENCE, self._grew_at // 2)
        return bool(self.members.ever) and self._pages - self._grew_at >= patience

    def read(self, asked_for: str, page: HtmlPage, links: list[str]) -> bool:
        """Learn from a page and note its `links`. Returns whether it held some of the set."""
        text, new = page.text, {url: page.link_text(url) for url in links if url not in self._links}
        lists, known = bare_lists(page.rows.lists) if page.rows else [], len(self.members.ever)
        title = page.document.title if page.document else ""
        listing = self._listing_of.pop(asked_for, None) or (page.next_url and page.url)
        if listing and page.next_url:
            self._listing_of[page.next_url] = listing
        worths = self.members.read(lists, listing)
        self._pages += 1
        alike = self._templates.read(
            page.url, page.rows.snippets if page.rows else None, self.members.most_seeds
        )
        self.members.ever |= alike - self.members.seeds
        if alike or len(self.members.ever) > known:
            self._grew_at = self._pages

        best = max([*worths, _WORTH_OF_LIKENESS * bool(alike)])
        worth = max(best, _WORTH_OF_MENTIONS * self._topic.read(title, text))
        self._links.learn(asked_for, max(worth, _WORTH_OF_INDEX * _index_likeness(new, text)))
        for url in links:
            self.offer(url, new.get(url, ""), page.url)
            self._links.favour(url, _BONUS_SAME_PAGE * worth)
        for found, list_worth in zip(lists, worths, strict=True):
            for link in found.links if list_worth > _WORTHWHILE else ():
                if link and link in self._links:
                    self._links.favour(link, _BONUS_LIST_ITEM * list_worth)
        self.finds += best > _WORTHWHILE
        return best > _WORTHWHILE

    def offer(self, url: str, text: str = "", source: str = "") -> None:
        if url in self._links:
            return
        origin = origin_of(url)
        path = url[len(origin) :]
        self._waiting[origin].add(len(self._links.urls))
        self._links.add(
            url, [_folder_of(path), f"from {source}", *sorted(prefixes(f"{text} {unquote(path)}"))]
        )

    def offer_next_page(self, url: str) -> None:
        self.offer(url, source="the page before")
        self._links.favour(url, _BONUS_NEXT_PAGE)

    def choose(self, origin: str) -> str | None:
        """The best link to `origin` that has not been chosen before."""
        # Ranking takes time in proportion to the table, so a large one is ranked less often.
        if self._pages - self._ranked_at > self._links.size // _CELLS_PER_PAGE:
            self._shortlists.clear()
            self._ranked_at = self._pages
        if not (waiting := self._waiting[origin]):
            return None
        if not self._shortlists.get(origin):
            rows = np.fromiter(waiting, int, len(waiting))
            scores = self._links.scores(self._hints())[rows]
            self._shortlists[origin] = rows[np.lexsort((-rows, scores))[-_SHORTLIST:]].tolist()
        row = self._shortlists[origin].pop()
        waiting.remove(row)
        return self._links.urls[row]

    def _hints(self) -> dict[str, float]:
        hints = [(word, _HINT_LIST_WORD) for word in prefixes(_LIST_WORDS)]
        hints += [(word, _HINT_TOPIC * weight) for word, weight in self._topic.weights.items()]
        names = [
            (key, _HINT_MEMBER * belief)
            for key, belief in islice(self.members.beliefs.items(), _HINTED_MEMBERS)
        ]
        for name, hint in names + [(seed, 1.0) for seed in self.members.seeds]:
            words = prefixes(name)
            hints += [(word, hint / len(words)) for word in words]
        for beginning in self._templates.beginnings():
            features = [_folder_of(f"{beginning}page"), *prefixes(unquote(beginning))]
            hints += [(feature, _HINT_LIKE_ADDRESS) for feature in features]
        # The strongest hint for a word comes last, and so stands.
        return dict(sorted(hints, key=lambda pair: pair[1]))


def _folder_of(path: str) -> str:
    return "in " + shape_of(path[: max(path.rfind("/", 0, -1), path.rfind("="))])


def _index_likeness(new_links: dict[str, str], text: str) -> float:
    """Near 1 for a page that consists of links not seen before. Such a page is worth finding too."""
    share = sum(map(len, new_links.values())) / max(len(" ".join(text.split())), 1) if new_links else 0.0
    return min(share, 1.0) ** 2 * len(new_links) / (len(new_links) + 10)


class LinkScores:
    """Predicts a link's yield from that of links with the same features, in a sparse table that grows."""

    def __init__(self) -> None:
        self.urls: list[str] = []
        self._rows: dict[str, int] = {}
        self._columns: dict[str, int] = {}
        self._features: list[list[int]] = []
        self._cell_rows, self._cell_columns = array("i"), array("i")
        self._bonus = array("d")
        self._tries, self._yields = array("d"), array("d")
        self._pages = self._total = 0.0

    def __contains__(self, url: str) -> bool:
        return url in self._rows

    @property
    def size(self) -> int:
        return len(self._cell_rows)

    def add(self, url: str, features: Iterable[str]) -> None:
        row = self._rows[url] = len(self.urls)
        columns = [self._columns.setdefault(feature, len(self._columns)) for feature in features]
        self.urls.append(url)
        self._features.append(columns)
        self._bonus.append(0.0)
        self._cell_rows.extend([row] * len(columns))
        self._cell_columns.extend(columns)
        for counts in (self._tries, self._yields):
            counts.extend([0.0] * (len(self._columns) - len(counts)))

    def favour(self, url: str, bonus: float) -> None:
        row = self._rows[url]
        self._bonus[row] = max(self._bonus[row], bonus)

    def learn(self, url: str, worth: float) -> None:
        self._pages += 1
        self._total += worth
        for column in self._features[self._rows[url]] if url in self._rows else ():
            self._tries[column] += 1
            self._yields[column] += worth

    def scores(self, hints: Mapping[str, float]) -> Array:
        """One score for each of `urls`. `hints` are what is expected of features before they are tried."""
        rows, columns = np.array(self._cell_rows), np.array(self._cell_columns)
        tries, mean = np.array(self._tries), self._total / max(self._pages, 1)
        expected = np.zeros(len(tries))
        for feature, hint in hints.items():
            if feature in self._columns:
                expected[self._columns[feature]] = hint
        # Trying a feature that many links share teaches the most.
        expected += _CURIOSITY * np.log(np.bincount(columns, minlength=len(tries)))
        weights = (np.array(self._yields) - tries * mean + _HINT_PAGES * expected) / (tries + _HINT_PAGES)
        sums = np.bincount(rows, weights[columns], len(self.urls))
        scores: Array = sums / np.sqrt(np.bincount(rows)) + np.array(self._bonus)
        return scores
