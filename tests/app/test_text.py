"""Running text as a source, through the API and the command line."""

import sys

import pytest

from suchlike import Dictionary, Library, SuchlikeError
from suchlike.extraction.index import prose
from suchlike.store import text_plan
from tests.prose import COUNTRIES, CROPS, ENGLISH, FISH, JAPANESE, METALS, TOWNS, paragraphs, write_prose
from tests.samples import run, write_pages, write_warc

SEEDS = ["wheat", "corn", "cotton"]


def best(result, count):
    return {candidate.name for candidate in result.ranking[:count]}


def library_of(folder, *sources, **options):
    library = Library(folder / "library")
    library.add(sources, **options)
    return library


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    return library_of(folder, write_prose(folder / "farm.txt"))


@pytest.mark.parametrize("members", [CROPS, TOWNS, METALS])
def test_terms_that_are_used_alike_come_first(farm, members):
    assert best(farm.expand(members[:3]), len(members) - 3) == set(members[3:])


@pytest.mark.parametrize("members", [COUNTRIES, FISH])
def test_text_without_spaces(tmp_path, members):
    library = library_of(tmp_path, write_prose(tmp_path / "a.txt", JAPANESE))
    assert best(library.expand(members[:3]), len(members) - 3) == set(members[3:])


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.md"])
def test_one_sentence_is_enough(tmp_path, name):
    (tmp_path / name).write_text("The region grows wheat, cotton, corn and barley. Most is sold abroad.")
    result = library_of(tmp_path, tmp_path / name).expand(SEEDS)
    assert [seed.status for seed in result.seeds] == ["found"] * 3
    assert best(result, 1) == {"barley"}


def test_evidence_is_a_sentence_with_the_term_marked(farm):
    written = " ".join(paragraphs())
    for candidate in farm.expand(SEEDS).ranking:
        assert len({piece.sentence for piece in candidate.evidence}) == len(candidate.evidence) > 0
        for piece in candidate.evidence:
            assert "".join(piece.sentence) in written
            assert piece.sentence[1].lower() == candidate.name.lower()
            assert f"«{piece.sentence[1]}»" in piece.text
            assert (piece.source, piece.page.endswith("farm.txt")) == ("text", True)


def test_the_command_line(farm):
    done = run("expand", *SEEDS, "barly", "--source", "text", "--explain", "--top", 7, "--library", farm.path)
    assert "«millet»" in done.stdout
    assert "Did you mean “barley”?" in done.stderr
    assert " terms" in run("info", "--library", farm.path).stdout


def test_seeds_of_no_one_kind_give_a_caution(farm):
    assert "thin" in " ".join(farm.expand(["wheat", "Oslo", "bridge"]).notes)


def test_a_dictionary_is_reviewed_on_text(farm, tmp_path):
    dictionary = Dictionary.new(tmp_path / "crops.dict", SEEDS, library=farm)
    dictionary.accept("flax")
    dictionary.reject("zinc")
    assert best(dictionary.review(), 6) == set(CROPS) - {*SEEDS, "flax"}


def test_the_papers_methods_do_not_read_text(farm):
    with pytest.raises(SuchlikeError, match="no lists and no graph"):
        farm.expand(SEEDS, method="combined")
    with pytest.raises(SuchlikeError, match="reads only the lists"):
        farm.expand(SEEDS, method="bipartite", source="text")


def test_text_is_left_out_where_lists_suffice(tmp_path):
    write_pages(tmp_path / "pages", crops=[*CROPS, "rye"])
    library = library_of(tmp_path, tmp_path / "pages", write_prose(tmp_path / "a.txt"))
    both, lists = (library.expand(SEEDS, source=source).ranking for source in (None, "lists"))
    assert [(one.name, one.score) for one in both] == [(one.name, one.score) for one in lists]


def test_a_thing_that_every_source_knows_is_one_row(tmp_path):
    write_pages(tmp_path / "pages", grains=["Wheat", "Corn", "Barley", "Oats"])
    facts = (
        f"<http://a.test/{name}> a <http://a.test/Grain> ." for name in ("Wheat", "Corn", "Barley", "Millet")
    )
    (tmp_path / "a.ttl").write_text("\n".join(facts))
    library = library_of(tmp_path, tmp_path / "pages", tmp_path / "a.ttl", write_prose(tmp_path / "a.txt"))
    ranking = library.expand(SEEDS).ranking
    rows = {candidate.name.lower(): candidate for candidate in ranking}
    assert len(rows) == len(ranking)
    assert {*CROPS[3:], "oats"} <= rows.keys()
    assert {piece.source for piece in rows["barley"].evidence} == {"lists", "graph", "text"}
    assert {piece.source for piece in rows["millet"].evidence} == {"graph", "text"}


def test_the_prose_of_a_large_site_waits_for_the_flag(tmp_path, monkeypatch):
    monkeypatch.setattr(text_plan, "MOST_WEB_PROSE", 1000)
    write_prose(tmp_path / "site/a.html")
    write_prose(tmp_path / "site/b.txt", JAPANESE)
    library = Library(tmp_path / "library")
    assert "suchlike add --text" in library.add(tmp_path / "site").notes[0]
    assert "秋刀魚" in library.suggest("秋刀")
    assert library.indexed().text.keys.find(["wheat"]).tolist() == [-1]
    assert run("add", "--text", "--library", library.path).returncode == 0
    assert library.add(tmp_path / "site").notes == []
    assert best(library.expand(SEEDS, source="text"), 7) == set(CROPS[3:])


def test_what_is_removed_or_captured_again_leaves_no_term(tmp_path):
    captures = [
        ("http://a.test/", day, f"<p>In that year they grew nothing but {crop}.</p>")
        for day, crop in (("2020-01-01", "teff"), ("2021-01-01", "spelt"))
    ]
    write_warc(tmp_path / "a.warc.gz", captures)
    library = library_of(tmp_path, tmp_path / "a.warc.gz", write_prose(tmp_path / "a.txt"))
    library.remove(tmp_path / "a.txt")
    assert (library.indexed().text.keys.find(["spelt", "teff", "wheat"]) >= 0).tolist() == [
        True,
        False,
        False,
    ]


def test_a_file_that_fails_keeps_its_prose(tmp_path):
    path = write_prose(tmp_path / "notes/a.txt")
    write_prose(tmp_path / "notes/b.txt", JAPANESE)
    library = library_of(tmp_path, tmp_path / "notes")
    path.write_text("")
    assert library.add(tmp_path / "notes").failed
    assert best(library.expand(SEEDS), 7) == set(CROPS[3:])


def test_a_repeated_paragraph_counts_once_and_batches_change_no_count(tmp_path, monkeypatch):
    monkeypatch.setattr(prose, "_BATCH_CHARACTERS", 9_000)
    text = library_of(tmp_path, *(write_prose(tmp_path / name) for name in ("a.txt", "b.txt"))).indexed().text
    assert text.counts[text.keys.find(["wheat"])] == " ".join(set(paragraphs(ENGLISH))).count("wheat")


def test_text_without_line_breaks_is_still_batched_and_sampled(tmp_path, monkeypatch):
    monkeypatch.setattr(prose, "_BATCH_CHARACTERS", 6_000)
    (tmp_path / "a.txt").write_text(" ".join(paragraphs(count=1200)))
    stored = prose.Prose(list(library_of(tmp_path, tmp_path / "a.txt").path.glob("segments/*")))
    whole, tenth = ([len(batch.sentences) for batch in stored.batches(share)] for share in (1, 0.1))
    assert (sum(whole), sum(tenth)) == (1200, 120)
    assert max(whole) < 300


def test_no_secret_of_an_address_is_stored(tmp_path):
    for name in ("a.txt", "b.html"):
        (tmp_path / name).write_text(f"We got {name} from https://ann:hunter2@a.test/x and then left again.")
    library = library_of(tmp_path, tmp_path / "a.txt", tmp_path / "b.html")
    stored = prose.Prose(list(library.path.glob("segments/*"))).batches()
    written = [sentence for batch in stored for sentence in batch.sentences]
    assert len(written) == 2
    assert "hunter2" not in "".join(written)


def test_an_encoder_without_the_extra_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(SuchlikeError, match=r"suchlike\[text\]"):
        library_of(tmp_path, write_prose(tmp_path / "a.txt"), encoder=tmp_path)
