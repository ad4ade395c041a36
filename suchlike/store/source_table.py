"""Finds a library's sources by the paths and addresses that users give, however many there are."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from suchlike.store.manifest import StoredSource


def locate(given: str) -> tuple[Path, str | None]:
    """The real path, and the given one if that leads there through a link."""
    typed = Path(given).expanduser().absolute()
    path, plain = Path(os.path.realpath(typed)), os.path.normpath(typed)
    return path, None if plain == str(path) else plain


class SourceTable:
    def __init__(self, sources: Iterable[StoredSource] = ()) -> None:
        self.by_name: dict[str, StoredSource] = {}
        self._names_by_link: dict[str, str] = {}
        self._names_by_spelling: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            self.put(source)

    def put(self, source: StoredSource) -> None:
        self.by_name[source.name] = source
        self._names_by_spelling[_spelling(source.name)].append(source.name)
        if source.link:
            self._names_by_link[source.link] = source.name

    def behind_link(self, link: str | None) -> StoredSource | None:
        """What the link led to when it was last added."""
        source = self.by_name.get(self._names_by_link.get(link or "", ""))
        return source if source and source.link == link else None

    def at(self, path: Path) -> StoredSource | None:
        """Its name may differ in case or in the form of its accents, if the system ignores those."""
        if source := self.by_name.get(str(path)):
            return source
        for name in self._names_by_spelling.get(_spelling(str(path)), ()):
            with suppress(OSError):
                if path.samefile(name):
                    return self.by_name.get(name)
        return None

    def around(self, path: Path) -> list[StoredSource]:
        """The folders that `path` lies in, outermost first."""
        return [self.by_name[name] for name in map(str, reversed(path.parents)) if name in self.by_name]

    def predecessors(self, new: StoredSource) -> list[StoredSource]:
        """What `new` replaces: the source of its name, and whatever its link led to before."""
        olds = filter(None, (self.by_name.get(new.name), self.behind_link(new.link)))
        return list({old.name: old for old in olds}.values())


def _spelling(name: str) -> str:
    return normalize("NFC", name).casefold()
