"""The Solr export in Lucene's own parser, from Debian's liblucene8-java."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from suchlike import Dictionary
from suchlike.dictionary.entries import Entry
from tests.app.dictionary.test_exports import MEMBERS

JARS = [
    str(jar)
    for part in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{part}-8*.jar")
]
CHAINS = [
    "whitespace",
    "whitespace+lowercase",
    "keyword",
    "standard+lowercase",
    "standard+lowercase+asciiFolding+porterStem",
    "standard+cjkWidth+lowercase",
    "uax29UrlEmail+lowercase",
    "classic+lowercase",
]
MONEY = [
    Entry("Euro", aliases=("€", "EUR", "½", "->", "_")),
    Entry("$", aliases=("dollar",)),
    Entry("Yuan", aliases=("人民币", "¥", "Rénmínbì", "CN¥ 1,000", "kuai\\")),
]

pytestmark = pytest.mark.skipif(not (JARS and shutil.which("javac")), reason="needs a JDK and Lucene 8")


def in_lucene(synonyms, texts, chains):
    (path := synonyms.with_name("texts")).write_text("\n".join(texts), "utf-8")
    driver = Path(__file__).with_name("SolrSynonyms.java")
    command = ["java", "-cp", os.pathsep.join(JARS), driver, synonyms, path, *chains]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_each_alias_becomes_its_name(tmp_path):
    dictionary = Dictionary.new(tmp_path / "a.dict", [*MEMBERS, *MONEY], notify=(told := []).append)
    text = dictionary.export("solr", tmp_path / "synonyms.txt")
    assert "no letter or digit: 6\n" in text and told[0].endswith("digit: 6.")
    left_out = {"€", "½", "->", "_", "dollar", "¥"}
    pairs = [
        (alias, one.name) for one in dictionary.members for alias in one.aliases if alias not in left_out
    ]
    finished = in_lucene(tmp_path / "synonyms.txt", {name for pair in pairs for name in pair}, CHAINS)
    assert finished.returncode == 0, finished.stderr
    rows = (line.split("\t") for line in finished.stdout.splitlines())
    tokens = {(chain, name): (plain, mapped) for chain, name, plain, mapped in rows}
    for chain in CHAINS:
        assert [tokens[chain, alias][1] for alias, _ in pairs] == [
            tokens[chain, name][0] for _, name in pairs
        ]


def test_lucene_does_refuse_an_alias_of_marks_alone(tmp_path):
    (tmp_path / "synonyms.txt").write_text("€, EUR => Euro\n", "utf-8")
    assert "completely eliminated" in in_lucene(tmp_path / "synonyms.txt", [], ["standard"]).stderr
