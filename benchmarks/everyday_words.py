"""How well `dict check` flags everyday words: python -m benchmarks.everyday_words SITE GOLD SELECTOR CLASS...

The site's authors are the judges. A name is an everyday word if its paragraphs hold it five times or more,
mostly outside the elements that SELECTOR matches. The site is checked as it is, and again as plain text,
where that markup cannot give the answer away.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from selectolax.lexbor import LexborHTMLParser

from suchlike.dictionary.check.passages import read_files
from suchlike.dictionary.check.run import check_segments
from suchlike.dictionary.entries import Entry
from suchlike.extraction.inputs import Skips
from suchlike.reports import quiet

FEWEST_MENTIONS = 5


def texts(site: Path, selector: str) -> tuple[str, str]:
    """Its paragraphs, and what is marked up in them."""
    plain, marked = [], []
    for path in sorted(site.rglob("*.htm*")):
        tree = LexborHTMLParser(path.read_text("utf-8"))
        plain += (" ".join(node.text().split()) for node in tree.css("p"))
        marked += (" ".join(node.text().split()) for node in tree.css(f"p :is({selector})"))
    return "\n\n".join(plain), "\n".join(marked)


def counts(names: set[str], text: str) -> Counter[str]:
    keys = {tuple(re.findall(r"\w+", name.lower())): name for name in names}
    longest, openers = max(map(len, keys)), {key[0] for key in keys}
    words, found, place = re.findall(r"\w+|\n", text.lower()), Counter[str](), 0
    while place < len(words):
        sizes = range(longest, 0, -1) if words[place] in openers else ()
        key = next(filter(keys.__contains__, (tuple(words[place : place + size]) for size in sizes)), None)
        if key:
            found[keys[key]] += 1
        place += len(key) if key else 1
    return found


def main(site: str, gold: str, selector: str, *wanted: str) -> None:
    classes = [json.loads(line) for line in Path(gold).read_text("utf-8").splitlines()]
    plain, marked = texts(Path(site), selector)
    with TemporaryDirectory() as folder:
        (dump := Path(folder, "site.txt")).write_text(plain, "utf-8")
        forms = {
            form: read_files([path], Path(folder, form), Skips(), quiet)[0]
            for form, path in (("HTML", Path(site)), ("text", dump))
        }
        for one in (one for one in classes if one["name"] in wanted):
            names = {member[0] for member in one["members"]}
            total, shown = counts(names, plain), counts(names, marked)
            everyday = {name for name, n in total.items() if n >= FEWEST_MENTIONS and 2 * shown[name] < n}
            for form, segments in forms.items():
                findings = check_segments([Entry(name) for name in sorted(names)], segments, 0, quiet)
                flagged = {finding.entry.name for finding in findings.flagged} if findings else set()
                print(
                    f"{one['name']}, {form}: {len(names)} names, {len(everyday)} everyday, "
                    f"{len(flagged)} flagged, {len(flagged & everyday)} rightly"
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
