import json
import random
import re
from collections import Counter

import pytest

from suchlike import Dictionary, Library, SuchlikeError
from suchlike.dictionary.check import passages
from suchlike.dictionary.check.matching import NameFinder, SearchText, search_keys
from tests.extraction.readers.documents.producers import drawn, paragraph, report_docx
from tests.samples import run, write_warc

FUNCTIONS = ["all", "len", "repr", "divmod", "isinstance"]


def manual(marked="<code>{}</code>"):
    """Calls each function twice, and uses `all` as a word six times."""
    calls = [f"On day {n} we call {marked.format(name)} on the input." for name in FUNCTIONS for n in (1, 2)]
    return calls + [f"Nearly all of the {n} readers skip this part." for n in range(6)]


def page(sentences):
    return "<!doctype html><p>" + "<p>".join(sentences)


@pytest.fixture
def checked(tmp_path):
    def check(names, text, file="a.html", **options):
        (tmp_path / file).write_text(text, "utf-8")
        (tmp_path / "a.dict").unlink(missing_ok=True)
        findings = Dictionary.new(tmp_path / "a.dict", names).check(tmp_path / file, **options)
        return {finding.entry.name: finding for finding in findings.entries}

    return check


def flagged(findings):
    return [name for name, finding in findings.items() if finding.flag]


def matches(names, text):
    _, starts, ends = NameFinder(search_keys(names)).find(whole := SearchText([text]))
    return [whole.string[start:end] for start, end in zip(starts, ends, strict=True)]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["all"], "All tall walls, all_in, (all) and ALL.", ["All", "all", "ALL"]),
        (["York", "New York", "New Y"], "New York, New Yorkshire and York", ["New York", "York"]),
        (["C++", "C", ".NET"], "C++ or C on .NET, not .NETs", ["C++", "C", ".NET"]),
        (["Cox's", "Köln", "İzmir"], "😀 Cox’s in KÖLN, Kölner, İzmir", ["Cox’s", "KÖLN", "İzmir"]),
        (["酱油", "生抽", "MSG"], "加入生抽酱油和MSG调味", ["生抽", "酱油", "MSG"]),
        (["パン", "ABC"], "ジャパンでパンをＡＢＣと", ["パン", "ＡＢＣ"]),
        (["서울"], "서울은 동서울", ["서울"]),
        (["ข้าว"], "กินข้าวแล้ว", ["ข้าว"]),
        (["राम"], "रामायण और राम", ["राम"]),
    ],
)
def test_names_match_as_whole_words(names, text, expected):
    assert matches(names, text) == expected


def test_counts_agree_with_a_regular_expression(checked, monkeypatch):
    monkeypatch.setattr(passages, "_BATCH_BYTES", 500)
    rng, words = random.Random(1), ["ab", "Ab", "abc", "b", "é", "bé", "c-b", "b,", "7"]
    names = ["ab", "ab b", "b é b", "c", "é", "abc 7", "absent"]
    sentences = [f"It has {' '.join(rng.choices(words, k=20))} in it." for _ in range(200)]
    pattern = re.compile(rf"\b({'|'.join(sorted(names, key=len, reverse=True))})\b", re.IGNORECASE)
    expected = Counter(map(str.lower, pattern.findall("\n".join(sentences))))
    for file, text in (("a.html", page(sentences)), ("a.txt", "\n\n".join(sentences))):
        found = checked(names, text, file)
        assert {name: one.mentions for name, one in found.items()} == {name: expected[name] for name in names}
        for name, one in found.items():
            assert len(set(one.samples)) == min(3, expected[name])
            for sample in one.samples:
                assert sample.sentence in sentences
                assert sample.sentence[sample.start : sample.end].lower() == name


def test_headings_items_and_cells_count_once_and_sentences_make_the_samples(checked):
    text = (
        "<html><title>Gala</title><nav><a href=/>Gala</a></nav><h2>Gala</h2><ul><li><b>Gala</b></ul>"
        f"<p>Gala: {paragraph(1)}<p>It is sweet. We sell the Gala in <b>autumn</b>. It keeps."
    )
    gala = checked(["Gala"], text, samples=2)["Gala"]
    assert gala.mentions == 4
    assert sorted(sample.sentence[:12] for sample in gala.samples) == ["Gala: Report", "We sell the "]
    assert checked(["Gala"], "name,price\nRoyal Gala,2\nGala,3\nBosc,1\n", "a.csv")["Gala"].mentions == 2


@pytest.mark.parametrize(
    ("marked", "reason"),
    [("<code>{}</code>", "marked up in 25%"), ("{}()", "called in 25%"), ("“{}”", "quoted")],
)
def test_a_name_that_is_not_set_apart_as_the_others_are_is_flagged(checked, marked, reason):
    found = checked(FUNCTIONS, page(manual(marked)))
    assert flagged(found) == ["all"]
    assert reason in found["all"].flag


def test_nothing_is_flagged_where_no_name_is_set_apart(checked):
    assert flagged(checked(FUNCTIONS, page(manual("{}")))) == []


def test_case_flags_a_word_in_any_language_and_spares_a_frequent_name(checked):
    brands = ["Orange", "Bouygues", "Sosh", "Lebara"]
    sentences = [f"Le forfait {n} de <i>{name}</i> est moins cher." for name in brands for n in (1, 2)]
    sentences += [f"Orange ou non, le câble orange numéro {n} est chez Bouygues." for n in range(8)]
    assert flagged(checked(brands, page(sentences))) == ["Orange"]
    assert flagged(checked(brands, re.sub("</?i>", "", page(sentences)))) == ["Orange"]


def test_frequency_flags_only_a_name_that_keeps_no_company(checked):
    crops = ["wheat", "may", "rye", "oats", "millet", "barley"]
    sentences = [f"Farm {n} grows rye, oats, millet and barley." for n in range(2)]
    sentences += [f"Farm {n} sows its wheat beside the barley." for n in range(50)]
    sentences += [f"The rain may come on day {n} of the month." for n in range(600)]
    sentences += [f"The sun was out on day {n} of the month." for n in range(600)]
    assert flagged(checked(crops, page(sentences))) == ["may"]


def test_an_everyday_alias_is_left_out_and_its_entry_stays(tmp_path):
    countries = ["United States", "France", "Peru", "Chad"]
    sentences = [f"Flight {n} goes to {name} every day." for name in countries for n in (1, 2)]
    (tmp_path / "a.html").write_text(page(sentences + [f"Please write to us on day {n}." for n in range(9)]))
    dictionary = Dictionary.new(tmp_path / "a.dict", countries)
    dictionary.alias("United States", ["US", "USA"])
    findings = dictionary.check([tmp_path / "a.html"])
    first = findings.entries[0]
    assert (first.mentions, first.by_name) == (11, {"United States": 2, "US": 9, "USA": 0})
    assert (findings.flagged, list(first.flagged_aliases)) == ([], ["US"])
    assert "USA => United States" in dictionary.export("solr", without_flagged=findings).splitlines()


def test_the_library_gives_what_its_files_give_without_older_captures(tmp_path):
    captures = [
        ("https://a.test/", "2020-01-01", page(manual()[:3])),
        ("https://a.test/", "2026-01-01", page(manual())),
    ]
    write_warc(tmp_path / "a.warc.gz", captures)
    (library := Library(tmp_path / "library")).add(tmp_path / "a.warc.gz")
    dictionary = Dictionary.new(tmp_path / "a.dict", FUNCTIONS, library=library)
    dictionary.reject("readers")
    findings = dictionary.check()
    assert findings.entries == dictionary.check(tmp_path / "a.warc.gz").entries
    assert [one.mentions for one in findings.entries] == [8, 2, 2, 2, 2]
    assert findings.entries[0].samples[0].origin == "https://a.test/"
    assert dictionary.export(without_flagged=True).split() == sorted(FUNCTIONS[1:])
    dictionary.remove(FUNCTIONS)
    assert dictionary.check().entries == ()


def test_a_check_without_text_says_so(tmp_path):
    dictionary = Dictionary.new(tmp_path / "a.dict", FUNCTIONS)
    (tmp_path / "scan.pdf").write_bytes(drawn("scan"))
    for paths, message in (
        ((), "needs text"),
        (tmp_path / "x", "no such file"),
        (tmp_path / "scan.pdf", "a scan"),
    ):
        with pytest.raises(SuchlikeError, match=message):
            dictionary.check(paths)


def test_the_commands(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (folder / "a.html").write_text(page(manual()))
    (folder / "b.docx").write_bytes(report_docx())
    (folder / "scan.pdf").write_bytes(drawn("scan"))
    Dictionary.new(tmp_path / "a.dict", [*FUNCTIONS, "Bosc"])
    done = run("dict", "check", "a.dict", "papers", "--format", "json", cwd=tmp_path)
    counts = {one["name"]: (one["mentions"], bool(one["flag"])) for one in json.loads(done.stdout)}
    assert (done.returncode, counts["all"], counts["Bosc"]) == (1, (8, True), (1, False))
    assert "scan.pdf: It is a scan" in done.stderr
    done = run("dict", "export", "a.dict", "--without-flagged", "--against", "papers/a.html", cwd=tmp_path)
    assert sorted(done.stdout.split()) == sorted(["Bosc", *FUNCTIONS[1:]])
    assert "everyday words: all." in done.stderr
