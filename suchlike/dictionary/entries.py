"""A dictionary's entries, and when two mentions are of the same one."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import count
from typing import Any, Literal, Protocol, get_args

from suchlike.expansion.errors import SuchlikeError
from suchlike.expansion.names import name_key
from suchlike.extraction.web_address import without_secrets
from suchlike.plain_text import printable

Status = Literal["seed", "accepted", "rejected", "skipped"]
STATUSES: tuple[Status, ...] = get_args(Status)
MEMBER_STATUSES: tuple[Status, ...] = ("seed", "accepted")

_ID_DIGITS = 10
# A file that was sent from the web page lay here only while it was read.
_UPLOAD_FOLDER = re.compile(r"^(?!https?:).*[\\/]uploads[\\/]upload-[0-9a-f-]+[\\/]")


class DictionaryError(SuchlikeError):
    """A dictionary cannot be read, written or changed as asked."""


class ExistsError(DictionaryError):
    """A new dictionary would replace a file."""


class ConflictError(DictionaryError):
    """Another edit got there first."""


class TakenError(DictionaryError):
    """A new name or IRI belongs to the `other` entry. The two could be merged."""

    def __init__(self, other: "Entry") -> None:
        super().__init__(f"“{other.name}” is an entry of its own. If the two are one, merge them.")
        self.other = other


class Mention(Protocol):
    """An entry or a candidate."""

    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...
    @property
    def iri(self) -> str | None: ...


@dataclass(frozen=True)
class Entry:
    name: str
    status: Status = "accepted"
    aliases: tuple[str, ...] = ()
    iri: str | None = None
    same_as: tuple[str, ...] = ()
    """The IRIs of entries that were merged into this one."""
    origin: str = "typed"
    """The page, graph path or file that it came from."""
    id: str = ""
    """Given when the entry is stored, and kept through every later edit."""
    no_iri: bool = False
    """The user said that no thing in a graph is meant, so it is never given an IRI."""
    typed_aliases: tuple[str, ...] = ()
    """Those of the aliases that the user gave. The others came from a library, and may be wrong."""
    model: str = ""
    """The language model that decided it. Empty once a person has answered or edited."""

    @property
    def is_member(self) -> bool:
        return self.status in MEMBER_STATUSES

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def iris(self) -> tuple[str, ...]:
        return (self.iri, *self.same_as) if self.iri else self.same_as

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(name_key, self.names))

    def is_called(self, name: str) -> bool:
        """Whether the user gave it this name."""
        return name_key(name) in map(name_key, (self.name, *self.typed_aliases))

    def with_names(self, name: str, added: Iterable[str], removed: Iterable[str]) -> "Entry":
        name, added, gone = clean_name(name), list(map(clean_name, added)), set(map(clean_name, removed))
        aliases = aliases_for(name, [*(alias for alias in self.aliases if alias not in gone), *added])
        return replace(self, name=name, aliases=aliases, typed_aliases=(*self.typed_aliases, *added))

    def require_unchanged(self, seen: Mention | None, fields: Iterable[str]) -> None:
        if seen and any(getattr(self, field) != getattr(seen, field) for field in fields):
            now = ", ".join((*self.names, *self.iris))
            raise ConflictError(
                f"{seen.name} has been changed meanwhile, and is now: {now}. Nothing was saved."
            )

    def tidied(self) -> "Entry":
        """As it may be stored and shown."""
        tidy: dict[str, Any] = {"origin": _UPLOAD_FOLDER.sub("", without_secrets(self.origin))}
        if self.iris:
            tidy["iri"] = self.iri and without_secrets(self.iri)
            tidy["same_as"] = tuple(map(without_secrets, self.same_as))
            tidy["no_iri"] = self.no_iri and not self.iri
        if self.typed_aliases:
            tidy["typed_aliases"] = tuple(alias for alias in self.aliases if alias in self.typed_aliases)
        return self if tidy.items() <= vars(self).items() else replace(self, **tidy)


def clean_name(text: str) -> str:
    name = " ".join(printable(text).split())
    if not name_key(name):
        raise DictionaryError("A name cannot be empty. Type at least one letter or digit.")
    return name


def aliases_for(name: str, names: Iterable[str]) -> tuple[str, ...]:
    """`names` without repeats and without `name`. Case counts, as it does for those who match on exports."""
    return tuple(alias for alias in dict.fromkeys(map(clean_name, names)) if alias != name)


def new_id(entry: Entry, holder: Callable[[str], object]) -> str:
    """Made from the first name and IRI, so that two copies of a dictionary give one thing the same id."""
    drafts = (f"{entry.keys[0]}\n{entry.iri or ''}\n{attempt}" for attempt in count())
    ids = (sha256(draft.encode()).hexdigest()[:_ID_DIGITS] for draft in drafts)
    return next(fresh for fresh in ids if not holder(fresh))
