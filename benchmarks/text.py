"""The cost of adding running text, beside that of training gensim's word2vec on it.

    python -m benchmarks.text DATA WORK [--megabytes 10 100 1000] [--encoder NAME]

The text is the prose of the Wikipedia pages. Past its 12 MB it comes again with its rare words spelt anew
each time, so that no paragraph repeats and the vocabulary keeps growing, faster than a real one would.
"""

import argparse
import re
from collections import Counter
from itertools import count
from pathlib import Path
from shutil import rmtree
from string import ascii_lowercase

from benchmarks.speed.measuring import SUCHLIKE, python, run, warm_seconds
from suchlike import Library
from suchlike.extraction.segments import read_prose
from suchlike.store.manifest import read_manifest

WORD2VEC = """
import sys
from gensim.models import Word2Vec
from gensim.models.word2vec import LineSentence
Word2Vec(LineSentence(sys.argv[1]), sg=int(sys.argv[2]), workers=1)
"""
LARGEST_FOR_GENSIM, LARGEST_FOR_AN_ENCODER = 10, 1
QUERIES = [["France", "Germany", "Italy"], ["guitar", "piano", "drums"], ["Ohio", "Texas", "Oregon"]]
_RARE = 20


def real_prose(data: Path, work: Path) -> str:
    library = Library(work / "pages")
    library.add(data / "pages/wikipedia")
    folders = [segment.folder(library.path) for segment in read_manifest(library.path).segments]
    texts = (text for folder in folders for batch in read_prose(folder) for text in batch["text"].to_pylist())
    return "".join(f"{text}\n\n" for text in dict.fromkeys(texts))


def write_text(prose: str, path: Path, size: int) -> None:
    pieces = re.split(r"(\w{4,})", prose)
    counts = Counter(pieces[1::2])
    rare = [place for place in range(1, len(pieces), 2) if counts[pieces[place]] < _RARE]
    with path.open("wb") as file:
        for copy in count():
            again, mark = pieces.copy(), ascii_lowercase[copy // 26 % 26] + ascii_lowercase[copy % 26]
            for place in rare if copy else ():
                again[place] = pieces[place][:2] + mark + pieces[place][2:]
            text = "".join(again).replace(".\n\n", f" ({mark}).\n\n" if copy else ".\n\n").encode()
            if file.tell() + len(text) >= size:
                file.write(text[: text.rfind(b"\n", 0, size - file.tell()) + 1])
                return
            file.write(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with pages/wikipedia")
    parser.add_argument("work", type=Path, help="a folder for the texts and libraries")
    parser.add_argument("--megabytes", type=int, nargs="+", default=[10, 100, 1000])
    parser.add_argument("--encoder", help=f"also measured on {LARGEST_FOR_AN_ENCODER} MB")
    parser.add_argument("--alone", action="store_true", help="leave gensim out")
    given = parser.parse_args()
    prose, folder = real_prose(given.data, given.work), given.work / "library"

    def added(megabytes: int, *options: str) -> Path:
        path = given.work / f"{megabytes}.txt"
        write_text(prose, path, megabytes * 10**6)
        rmtree(folder, ignore_errors=True)
        cost = run(*SUCHLIKE, "add", path, "--library", folder, "--workers", 1, *options)
        library = Library(folder)
        info, query = library.info(), warm_seconds(library.expand, QUERIES)
        about = f"{info.terms:,} terms, {info.bytes / 1e6:,.0f} MB on disk, {1000 * query:.0f} ms a query"
        print(f"{megabytes} MB", *options, f"add: {cost}; {about}", flush=True)
        return path

    for megabytes in given.megabytes:
        path = added(megabytes)
        for skip_gram, name in enumerate(("CBOW", "skip-gram")):
            if megabytes <= LARGEST_FOR_GENSIM and not given.alone:
                print(f"{megabytes} MB word2vec, {name}: {python(WORD2VEC, path, skip_gram)}", flush=True)
    if given.encoder:
        added(LARGEST_FOR_AN_ENCODER, "--encoder", given.encoder)


if __name__ == "__main__":
    main()
