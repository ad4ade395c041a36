"""The library's messages as the page shows them: with no flags, commands or paths of the server."""

import re
from collections.abc import Iterable
from pathlib import Path

from suchlike.plain_text import printable

# What a message quotes is the user's own, and may well be a flag or a path.
_QUOTED = re.compile(r"“[^”]*”")
_FLAG = re.compile(r"(?<![^\s(`])--([a-z]+(?:-[a-z]+)*)(?![\w=]|\.\w)")
_COMMAND = re.compile(r"(?<![^\s(`])suchlike [a-z]|pip install|SUCHLIKE_[A-Z]")
_FOLDERS = re.compile(r"(?<![^\s(])(?:[A-Za-z]:)?[\\/](?:[^\s\\/]+[\\/])+(?=[^\s\\/])")
_CLAUSE_END = re.compile(r"(?<=[.;?])\s+")
_HELD = "\0"


def for_page(message: str, folders: Iterable[Path] = ()) -> str:
    """A message gives its cause first. Of the remedies after it, those for the command line are left out.

    A path is cut to its last name. `folders` are known ones, whose names may hold spaces.
    """
    message = printable(message)
    quoted = _QUOTED.findall(message)
    text = _QUOTED.sub(lambda quote: f"{_HELD}{quoted.index(quote[0])}{_HELD}", message)
    for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
        whole = re.escape(str(folder))
        text = re.sub(rf" (at|in) {whole}(?![\w\\/-])", "", text)
        # The stand-in has no spaces, so it goes as any other folder does.
        text = re.sub(rf"(?<![^\s(]){whole}(?=[\\/])", "/folder", text)
        text = re.sub(rf"(?<![^\s(]){whole}", "its folder", text)
    cause, *remedies = _CLAUSE_END.split(_FOLDERS.sub("", text))
    cause = _FLAG.sub(lambda flag: f"the “{flag[1].replace('-', ' ')}” setting", cause)
    kept = [cause]
    for clause in remedies:
        if not (_FLAG.search(clause) or _COMMAND.search(clause)):
            kept.append(clause)
        elif kept[-1].endswith(";"):
            kept[-1] = kept[-1][:-1] + (";" if clause.endswith(";") else ".")
    return re.sub(rf"{_HELD}(\d+){_HELD}", lambda held: quoted[int(held[1])], " ".join(kept))
