"""What a dictionary asks of the git repository that it may lie in."""

import json
import logging
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise, takewhile
from pathlib import Path

from suchlike.plain_text import printable

_log = logging.getLogger(__name__)

_WAIT_SECONDS = 10
_MOST_MERGES, _MOST_REBASED = 10, 500
_ID = re.compile(r'"id": *"([^"]+)"')
_WILDCARD = re.compile(r"[\\*?[]")
_COMMENT = "# Suchlike settles what two branches did to a dictionary, so git may keep the lines of both."


def is_in_repository(path: Path) -> bool:
    return any((folder / ".git").exists() for folder in path.parents)


def ask_for_union_merges(path: Path, *, whole_folder: bool) -> None:
    """Adds a line to `.gitattributes` beside the file, unless git ignores it or is told how to merge it.

    With one line for all of a folder's `.dict` files, branches that edit different ones add the same line.
    """
    attributes = path.with_name(".gitattributes")
    is_open = _git(path, "check-attr", "merge", "--", f"./{path.name}").endswith(": unspecified")
    if not is_open or _git(path, "check-ignore", "--", f"./{path.name}") or attributes.is_symlink():
        return
    # Git reads a pattern in quotes as a string of C.
    own = json.dumps("/" + _WILDCARD.sub(r"\\\g<0>", path.name), ensure_ascii=False)
    rule = f"{'/*.dict' if whole_folder else own} merge=union"
    # Without the rule git reports conflicts, and nothing is lost.
    with suppress(OSError, UnicodeError):
        old = attributes.read_bytes().decode() if attributes.exists() else ""
        if rule in old.splitlines():
            return
        lines = [_COMMENT, rule, ""] if old[-1:] in ("", "\n") else ["", _COMMENT, rule, ""]
        with attributes.open("ab") as file:
            file.write(("\r\n" if "\r\n" in old else "\n").join(lines).encode())
        _log.warning(printable(f"Added `{rule}` to {attributes}, so that git can merge branches. Commit it."))


def base_of_conflict(path: Path) -> str:
    """While the file is in conflict, its text before the branches parted."""
    return _text(path, ":1")


def revived_ids(path: Path) -> Iterator[str]:
    """Those whose lines a branch deleted, leaving no tombstone, and which git has just brought back."""
    if not _git(path, "ls-tree", "HEAD", "--", path.name):
        return
    for merge, *parents in chain(_latest_merges(path), _latest_rebase(path)):
        if base := _git(path, "merge-base", *parents):
            before, after, *sides = (set(_ID.findall(_text(path, one))) for one in (base, merge, *parents))
            yield from (before & after) - set.intersection(*sides)


def _latest_merges(path: Path) -> Iterator[list[str]]:
    """Those since the file's last ordinary commit, each followed by its parents."""
    options = "--full-history", "--remove-empty", "--format=%H %P", f"--max-count={_MOST_MERGES}"
    log = _git(path, "rev-list", *options, "HEAD", "--", f":(literal){path.name}")
    return takewhile(lambda commits: len(commits) > 2, map(str.split, log.splitlines()[1::2]))


def _latest_rebase(path: Path) -> Iterator[list[str]]:
    """If that was the last thing done: its result, and the two commits that it joined."""
    log = _git(path, "reflog", "--no-show-signature", "--format=%H %gs", f"--max-count={_MOST_REBASED}")
    moves = [line.partition(":")[0].split() for line in log.split("\n")]
    if moves[0][-1:] == ["(finish)"]:
        starts = ([onto[0], tip[0]] for onto, tip in pairwise(moves) if onto[-1] == "(start)")
        yield from (["HEAD", *joined] for joined in islice(starts, 1))


def _text(path: Path, revision: str) -> str:
    return _git(path, "cat-file", "blob", f"{revision}:./{path.name}")


def _git(path: Path, *arguments: str) -> str:
    """What the command prints; nothing if it fails, or if there is no git."""
    try:
        done = subprocess.run(
            # A repository's own settings could name any program as its monitor.
            ["git", "-c", "core.fsmonitor=", *arguments],
            cwd=path.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_WAIT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
