"""Real sites to train the ranker on, and the classes that people would ask of them.

`sites.toml` says where each site comes from and how its classes are read off its pages.
"""

import re
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from suchlike.evaluation import GoldClass
from training.corpus import unpack_package

Table = dict[str, Any]

SITES: dict[str, Table] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
ALL_PAGES = "**/*.html"
FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.S)


def fetch(folder: Path) -> None:
    """Puts each site that is missing in a subfolder of its name. Needs apt-get, dpkg-deb and git."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, site in SITES.items():
        if (folder / name).exists():
            continue
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            root, pages = _download(site, Path(scratch)) / site.get("folder", ""), Path(scratch, "pages")
            for path in _files(root, site.get("pages", ALL_PAGES)):
                page = (pages / path.relative_to(root)).with_suffix(".html")
                page.parent.mkdir(parents=True, exist_ok=True)
                page.write_bytes(_render(path) if site.get("markdown") else path.read_bytes())
            pages.rename(folder / name)  # last, so that half a site is never taken for a whole one


@cache
def labelled(folder: Path) -> dict[str, list[GoldClass]]:
    """Each site's classes. A class's one query is its best-known members."""
    return {name: list(_classes(folder / name, site)) for name, site in SITES.items()}


def is_for_validation(name: str) -> bool:
    return bool(SITES[name].get("validation"))


def _classes(root: Path, site: Table) -> Iterator[GoldClass]:
    for title, rule in site["classes"].items():
        members, familiar = _members(root, rule), _split(rule["familiar"])
        spellings = {spelling.casefold() for member in members for spelling in member}
        if missing := [seed for seed in familiar if seed.casefold() not in spellings]:
            raise ValueError(f"{root.name}: {title} lacks {', '.join(missing)}. Has the site changed?")
        yield GoldClass(title, members, [familiar], _split(rule.get("neutral", "")))


def _download(site: Table, scratch: Path) -> Path:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)

    if "package" in site:
        unpack_package(site["package"], scratch / "tree")
    else:
        git = partial(run, "git", "-C", "tree")
        run("git", "init", "--quiet", "tree")
        git("remote", "add", "origin", site["git"])
        git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", site["commit"])
        wanted = [f"/{Path(site.get('folder', ''), pattern)}" for pattern in _split(site["pages"])]
        git("sparse-checkout", "set", "--no-cone", *wanted)
        git("checkout", "--quiet", site["commit"])
    return scratch / "tree"


def _render(path: Path) -> bytes:
    """Markdown as a plain site generator would show it, with the front matter as title and fields."""

    def fields(front: re.Match[str]) -> str:
        text = re.sub(r"""[][]|(?<!\w)['"]|['"](?!\w)""", "", front[1])
        text = re.sub(r"(?m)^(layout|parent|grand_parent|nav_\w+|has_\w+|redirect_from):.*", "", text)
        text = re.sub(r"(?m)^title:(.*)", lambda t: "" if f"\n#{t[1]}" in front.string else f"#{t[1]}", text)
        return re.sub(r"(?m)^([\w-]+):", r"\n**\1:**", text) + "\n\n"

    body = MarkdownIt().enable("table").render(FRONT_MATTER.sub(fields, path.read_text(encoding="utf-8-sig")))
    body = re.sub(r'(href="[^":]*)\.md\b', r"\1.html", body)
    return f'<!DOCTYPE html>\n<meta charset="utf-8">\n{body}'.encode()


def _members(root: Path, rule: Table) -> list[list[str]]:
    found = [name.split("|") for name in _split(rule.get("names", ""))]
    if "select" in rule:
        found += _read(root, rule)
    members: dict[str, list[str]] = {}
    for names in found:
        if not re.search(rule.get("skip", "^$"), names[0]):
            spellings = [form.format(name) for name in names for form in rule.get("forms", ["{}"])]
            members.setdefault(names[0].casefold(), []).extend(spellings)
    return [list(dict.fromkeys(spellings)) for spellings in members.values()]


def _read(root: Path, rule: Table) -> Iterator[list[str]]:
    for path in _files(root, rule.get("pages", ALL_PAGES)):
        source = path.read_text(encoding="utf-8", errors="replace")
        if not re.search(rule.get("where", ""), source, re.S):
            continue
        for stretch in re.finditer(rule.get("within", ".+"), source, re.S):
            for node in LexborHTMLParser(stretch[0]).css(rule["select"]):
                for match in re.finditer(rule.get("match", "(.+)"), " ".join(node.text().split())):
                    # Groups nest, and the innermost is the plain name.
                    if names := [name.strip() for name in reversed(match.groups()) if name]:
                        yield names


def _files(root: Path, patterns: str) -> list[Path]:
    return sorted({path for pattern in _split(patterns) for path in root.glob(pattern) if path.is_file()})


def _split(text: str) -> list[str]:
    return [" ".join(part.split()) for part in text.split(";") if part.strip()]
