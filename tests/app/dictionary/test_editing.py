import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchlike import Dictionary, SuchlikeError
from suchlike.dictionary.changes import UNDO_DEPTH
from suchlike.dictionary.entries import Entry, TakenError
from tests.app.dictionary.shop import SEEDS, THING, names


def entry(dictionary, name):
    return Dictionary(dictionary.path).read().index.find(name)


def test_decisions_are_seen_by_the_next_reader(plain):
    plain.accept(["Hilti", "Metabo"])
    plain.reject("Ikea")
    reopened = Dictionary(plain.path)
    assert reopened.label == "plain"
    assert names(reopened.members) == ["Bosch", "DeWalt", "Hilti", "Makita", "Metabo"]
    assert [entry(plain, name).status for name in ("Bosch", "Hilti", "Ikea")] == [
        "seed",
        "accepted",
        "rejected",
    ]


def test_a_name_in_another_case_is_the_same_entry(plain):
    plain.accept(["Hilti", " HILTI "])
    before = entry(plain, "Hilti")
    assert plain.accept(["hilti", "bosch"]) is None
    assert plain.reject("hilti").description == "Rejected Hilti"
    assert (entry(plain, "Hilti").id, len(plain.entries)) == (before.id, 4)


def test_names_that_differ_only_in_marks_stay_apart(plain):
    plain.accept(["C", "C++", "C#"])
    assert len({one.id for one in plain.entries}) == 6


def test_renaming_keeps_the_id_and_the_old_name(plain):
    before = entry(plain, "Bosch")
    plain.rename("bosch", "Robert Bosch")
    after = entry(plain, "Bosch")
    assert (after.id, after.name, after.aliases) == (before.id, "Robert Bosch", ("Bosch",))


def test_a_name_that_was_given_up_gets_a_new_id(plain):
    plain.rename("Bosch", "Dremel", aliases=[])
    plain.accept("Bosch")
    assert entry(plain, "Bosch").id != entry(plain, "Dremel").id


def test_aliases_come_and_go(plain):
    plain.alias("DeWalt", ["De Walt", "DEWALT", "DeWalt"])
    plain.alias("DeWalt", "De Walt", remove=True)
    assert entry(plain, "DeWalt").aliases == ("DEWALT",)


def test_merging_keeps_every_name_and_iri(plain):
    plain.accept([Entry("Holland", iri="urn:x:1"), Entry("Netherlands", aliases=("NL",), iri="urn:x:2")])
    kept = entry(plain, "Netherlands").id
    plain.merge("Netherlands", "Holland")
    merged = entry(plain, "urn:x:1")
    assert (merged.id, merged.aliases, merged.iris) == (kept, ("NL", "Holland"), ("urn:x:2", "urn:x:1"))


def test_taking_another_entrys_name_is_refused_or_merges_them(plain):
    with pytest.raises(TakenError) as refusal:
        plain.edit("Bosch", new_name="makita")
    assert refusal.value.other == entry(plain, "Makita")
    before = plain.entries
    plain.edit("Bosch", new_name="Makita", add_aliases=["RB"], merge_into=refusal.value.other.id)
    assert [one.names for one in plain.entries] == [("DeWalt",), ("Makita", "Bosch", "RB")]
    plain.undo()
    assert plain.entries == before


def test_deleting_leaves_no_entry_behind(plain):
    plain.remove("Bosch")
    plain.delete()
    assert not any("Bosch" in path.read_text() for path in plain.path.parent.rglob("*") if path.is_file())


def test_namesakes_are_told_apart_by_iri_and_id(plain):
    plain.accept(Entry("Georgia", iri="urn:x:state"))
    plain.reject(Entry("Georgia", iri="urn:x:country"))
    with pytest.raises(SuchlikeError, match="names several entries"):
        plain.accept("Georgia")
    plain.accept(entry(plain, "urn:x:country").id)
    assert names(plain.members).count("Georgia") == 2


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda one: one.accept(["Hilti", " "]), "cannot be empty"),
        (lambda one: one.rename("Bosch", "makita"), "merge them"),
        (lambda one: one.alias("Bosch", "Makita"), "merge them"),
        (lambda one: one.alias("Bosch", "RB", remove=True), "has no alias"),
        (lambda one: one.remove(["Bosch", "Hilti"]), "no entry “Hilti”"),
        (lambda one: one.decide("Hilti", "maybe"), "no status"),
        (lambda one: one.set_iri("Bosch", "Bosch GmbH"), "not an IRI"),
        (lambda one: one.rule_out(one), "itself"),
        (lambda one: one.rule_out(one.path.with_name("none.dict")), "no dictionary"),
        (lambda one: one.undo(), "nothing to undo"),
        (lambda one: one.review(), "needs a library"),
        (lambda one: one.export("pdf"), "Choose from txt"),
        (lambda one: one.export("txt", one.path), "would destroy"),
        (lambda one: Dictionary.new(one.path, ["Ohio"]), "exists already"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(plain, edit, cause):
    before = plain.path.read_bytes()
    with pytest.raises(SuchlikeError, match=cause):
        edit(plain)
    assert plain.path.read_bytes() == before


def test_a_missing_dictionary_leaves_nothing_behind(tmp_path):
    with pytest.raises(SuchlikeError, match="no dictionary at"):
        Dictionary(tmp_path / "typo.dict").remove("Ohio")
    with pytest.raises(SuchlikeError, match="not a folder"):
        Dictionary.new(tmp_path / "typo" / "new.dict", SEEDS)
    assert not list(tmp_path.iterdir())


NAMES = st.sampled_from([*SEEDS, "Hilti", "hilti", "Ikea", 'A "b"\u2028\\', "北京"])
EDITS = (
    st.tuples(st.sampled_from(["accept", "reject", "remove", "relabel"]), NAMES)
    | st.tuples(st.sampled_from(["rename", "alias", "merge"]), NAMES, NAMES)
    | st.tuples(st.just("set_iri"), NAMES, st.sampled_from([None, "urn:x:1", "urn:x:Ikea"]))
    | st.tuples(st.just("choose_reading"), st.sampled_from([None, "a", "b"]))
)


@given(st.lists(EDITS, max_size=8))
def test_undoing_retraces_every_state_byte_for_byte(tmp_path_factory, edits):
    path = Dictionary.new(tmp_path_factory.mktemp("undo") / "a.dict", SEEDS).path
    states = []
    for action, *arguments in edits:
        before = path.read_bytes()
        try:
            if getattr(Dictionary(path), action)(*arguments):
                states.append(before)
        except SuchlikeError:
            assert path.read_bytes() == before
    for state in reversed(states):
        Dictionary(path).undo()
        assert path.read_bytes() == state


def test_an_odd_origin_can_be_saved_and_undone(plain):
    change = plain.accept(Entry("Hilti", origin="a\tb\udcff"))
    assert Dictionary(plain.path).undo().id == change.id


def test_undoing_ones_own_change_spares_another_editors(plain):
    mine = plain.accept("Hilti")
    Dictionary(plain.path).accept("Metabo")
    plain.undo(mine.id)
    assert (entry(plain, "Hilti"), entry(plain, "Metabo").status) == (None, "accepted")

    mine = plain.accept("Ryobi")
    Dictionary(plain.path).alias("Ryobi", "Ryobi Ltd")
    with pytest.raises(SuchlikeError, match="Undo that first"):
        plain.undo(mine.id)


def test_the_history_is_bounded(plain):
    for number in range(UNDO_DEPTH + 2):
        plain.accept(f"Brand {number}")
    assert (len(Dictionary(plain.path).read().history), len(plain.entries)) == (UNDO_DEPTH, UNDO_DEPTH + 5)


def test_typed_names_get_their_spelling_aliases_and_sense_from_the_library(tmp_path, shop):
    remarks, seeds = [], ["bosch", f"{THING}Makita", "Milwaukee", "Hlti"]
    made = Dictionary.new(tmp_path / "a.dict", seeds, library=shop, notify=remarks.append)
    assert [(one.name, one.iri) for one in made.entries] == [
        ("Bosch", f"{THING}Bosch"),
        ("Hlti", None),
        ("Makita", f"{THING}Makita"),
        ("Milwaukee", f"{THING}MilwaukeeTool"),
    ]
    assert entry(made, "Bosch").aliases == ("Robert Bosch GmbH",)
    assert "several senses" in remarks[0] and "Did you mean “Hilti”" in remarks[1]


def test_an_accepted_candidate_remembers_its_page(tools):
    tools.accept("metabo")
    assert entry(tools, "Metabo").name == "Metabo"
    assert entry(tools, "Metabo").origin.startswith("https://shop")


@pytest.mark.parametrize("status", ["rejected", "skipped"])
@pytest.mark.parametrize("has_library", [True, False])
def test_a_librarys_alias_overturns_no_decision(tools, status, has_library):
    before, remarks = entry(tools, "Bosch"), []
    assert before.aliases == ("Robert Bosch GmbH",)
    editor = Dictionary(tools.path, tools.library if has_library else None, remarks.append)
    assert editor.accept("robert bosch gmbh") is None
    with pytest.raises(SuchlikeError, match="only an alias of Bosch"):
        editor.remove("Robert Bosch GmbH")
    editor.decide("Robert Bosch GmbH", status)
    own = entry(tools, "Robert Bosch GmbH")
    assert (entry(tools, "Bosch"), own.status, own.aliases, own.iri) == (before, status, (), None)
    assert "Bosch is left as it was" in remarks[-1]
    assert ("GmbH" in tools.export("spacy")) == (status == "skipped")
    assert "Hilti" in names(tools.review().members)


def test_accepting_an_alias_leaves_a_rejection_alone(tools):
    tools.reject("Hilti")
    tools.accept("Hilti AG")
    assert [entry(tools, name).status for name in ("Hilti", "Hilti AG")] == ["rejected", "accepted"]


def test_a_name_that_the_user_gave_means_its_entry(plain):
    plain.alias("Bosch", "RB")
    plain.rename("Makita", "Makita Corp")
    assert plain.reject(["rb", "Makita"]).description == "Rejected Bosch, Makita Corp"


def test_a_new_iri_changes_the_librarys_aliases_and_keeps_the_typed(tools):
    tools.alias("Bosch", "RB")
    change = tools.set_iri("Bosch", f"{THING}Hilti")
    assert entry(tools, "Bosch").aliases == ("RB", "Hilti", "Hilti AG")
    assert "took away “Robert Bosch GmbH”" in change.description
    with pytest.raises(SuchlikeError, match="merge them"):
        tools.set_iri("Makita", f"{THING}Hilti")


def test_an_iri_takes_its_name_along_even_with_no_library(plain):
    band = "http://example.org/resource/Earth,_Wind_&_Fire"
    plain.accept(Entry("Earth", aliases=("Earth, Wind & Fire", "Terra"), iri=band))
    plain.set_iri("Earth", None)
    assert (entry(plain, "Earth").names, entry(plain, "Earth").iris) == (("Earth", "Terra"), ())


def test_none_of_these_sticks(tools):
    candidate = tools.review().find("Hilti")
    tools.accept(candidate)
    tools.set_iri("Hilti", None)
    tools.reject("Hilti")
    tools.accept([candidate, "hilti"])
    assert (entry(tools, "Hilti").names, entry(tools, "Hilti").iri) == (("Hilti",), None)
    assert "Hilti" not in names(tools.review().ranking)
    assert [sense.iri for sense in tools.senses("Hilti")] == [candidate.iri]


def test_a_list_of_terms_starts_as_accepted(tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("id;name\n1;Bosch\n\n2;Hilti\n3;Müller\n", encoding="utf-16")
    made = Dictionary.new(tmp_path / "a.dict", "Bosch", terms=terms)
    assert [(one.name, one.status) for one in made.entries] == [
        ("Bosch", "seed"),
        ("Hilti", "accepted"),
        ("Müller", "accepted"),
    ]
    assert entry(made, "Hilti").origin == "terms.csv"


def test_diff_follows_entries_through_renaming(plain, tmp_path):
    newer = Dictionary.new(tmp_path / "newer.dict", ["Bosch", "Makita", "Hilti"])
    newer.rename("Bosch", "Dremel", aliases=[])
    newer.reject("Makita")
    assert list(map(str, plain.diff(newer))) == [
        "~ Dremel: was called Bosch",
        "+ Hilti (seed)",
        "~ Makita: seed → rejected",
        "- DeWalt (seed)",
    ]
    assert plain.diff(plain) == []
