import pytest

from suchlike import Dictionary, Library, SuchlikeError
from suchlike.dictionary.entries import Entry
from tests.app.dictionary.shop import BRANDS, SEEDS, STORES, THING, names, page, write_pages


@pytest.fixture
def pages_only(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "pages"))
    return library


def test_the_set_is_offered_and_can_be_accepted_at_once(tools):
    assert set(names(tools.review().members)) == set(BRANDS)
    tools.accept(tools.review().members)
    assert set(names(tools.members)) == {*SEEDS, *BRANDS}
    assert not set(names(tools.review().ranking)) & set(BRANDS)


def test_the_first_question_is_the_rankers(tools):
    offered = tools.review()
    assert offered.question.name == [*offered.result.questions, *offered.ranking][0].name


@pytest.mark.parametrize("otherwise", ["rejected", "skipped"])
def test_nothing_is_asked_twice(tools, otherwise):
    asked = []
    while question := Dictionary(tools.path, tools.library).review().question:
        assert question.name not in asked
        asked.append(question.name)
        tools.decide(question, "accepted" if question.name in BRANDS else otherwise)
    assert set(names(tools.members)) == {*SEEDS, *BRANDS}


def test_decisions_go_into_the_query(tools):
    tools.accept("Metabo")
    tools.reject("Ikea")
    tools.decide("Lidl", "skipped")
    result = tools.review().result
    assert (set(names(result.seeds)), names(result.excluded)) == ({*SEEDS, "Metabo"}, ["Ikea"])


def test_after_new_pages_only_what_is_new_is_offered(tmp_path, pages_only):
    tools = Dictionary.new(tmp_path / "a.dict", SEEDS, library=pages_only)
    tools.accept(BRANDS)
    tools.reject([*STORES, "Spar"])
    tools.rename("Hilti", "The Hilti Group")
    tools.alias("DeWalt", "De Walt")
    assert tools.review().question is None
    (tmp_path / "pages" / "0.html").write_text(page("Brands", [*SEEDS, *BRANDS, "De Walt", "Einhell"]))
    pages_only.add(tmp_path / "pages")
    assert names(tools.review().ranking) == ["Einhell"]


def test_a_dictionary_works_with_a_library_that_lacks_its_iris(tools, pages_only):
    tools.accept("Zzyzx Tools")
    offered = Dictionary(tools.path, pages_only).review()
    assert {seed.status for seed in offered.result.seeds} == {"found"}
    assert set(BRANDS) <= set(names(offered.ranking))
    assert names(offered.unknown) == ["Zzyzx Tools"]


def test_an_iri_holds_an_entry_to_its_sense(tools):
    tools.accept(Entry("Milwaukee", iri=f"{THING}MilwaukeeCity"))
    assert f"{THING}MilwaukeeCity" in [seed.iri for seed in tools.review().result.seeds]


def test_the_members_of_a_sibling_are_ruled_out_unless_accepted_here(tools, tmp_path):
    sibling = Dictionary.new(tmp_path / "stores.dict", ["Ikea", "Ryobi", "Bosch"])
    sibling.reject("Hilti")
    offered = tools.review([sibling])
    assert set(names(offered.result.excluded)) == {"Ikea", "Ryobi"}
    assert "Hilti" in names(offered.ranking) and "Ryobi" not in names(offered.ranking)
    assert len(tools.entries) == len(SEEDS)


def test_what_is_ruled_out_is_kept_and_moves_with_the_folder(tmp_path, shop):
    (tmp_path / "old").mkdir()
    tools = Dictionary.new(tmp_path / "old" / "tools.dict", SEEDS)
    tools.rule_out(Dictionary.new(tmp_path / "old" / "garden.dict", ["Ryobi"]))
    folder = (tmp_path / "old").rename(tmp_path / "new")
    tools = Dictionary(folder / "tools.dict", shop)
    assert "Ryobi" not in names(tools.review().ranking)
    (folder / "garden.dict").unlink()
    assert "garden.dict cannot be read" in tools.review().notes[0]
    tools.rule_out(folder / "garden.dict", remove=True)
    assert tools.read().siblings == () and "Ryobi" in names(tools.review().ranking)


def test_a_chosen_reading_is_kept(tmp_path):
    sky = Dictionary.new(tmp_path / "sky.dict", ["Mars", "Venus"], library=Library.demo())
    labels = [reading.label for reading in sky.review().result.readings]
    sky.choose_reading(labels.index("Roman gods") + 1)
    sky.accept("Jupiter")
    offered = names(Dictionary(sky.path, sky.library).review().members)
    assert "Juno" in offered and "Earth" not in offered
    with pytest.raises(SuchlikeError, match="no reading 9"):
        sky.choose_reading(9)


def test_a_rejection_that_the_library_takes_for_a_member_does_not_stop_the_review(tmp_path, pages_only):
    tools = Dictionary.new(
        tmp_path / "a.dict", [Entry("Bosch", iri="urn:x:firm"), "Makita"], library=pages_only
    )
    tools.reject([Entry("Bosch", iri="urn:x:painter"), "Ikea"])
    assert names(tools.review().result.excluded) == ["Ikea"]


def test_unknown_seeds_are_named(tmp_path, shop):
    with pytest.raises(SuchlikeError, match="Did you mean “Makita”"):
        Dictionary.new(tmp_path / "a.dict", ["Makitta"], library=shop).review()
