"""What users expect of the default method, on the bundled sample and on planted data."""

import pytest

from suchlike import Library
from suchlike.expansion.auto import Auto
from suchlike.expansion.linking.aliases import is_credible
from suchlike.expansion.ranker import Sources
from tests.samples import graph_of_lists, named_list, names, query_for

PLANETS = {"Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"}
GODS = {"Jupiter", "Juno", "Neptune", "Minerva", "Diana", "Vulcan", "Vesta", "Ceres"}
AMBIGUOUS = ["Mercury", "Venus", "Mars"]


@pytest.fixture(scope="module")
def demo():
    return Library.demo()


def graph_library(folder, triples):
    lines = (" ".join(":" + term if term != "a" else term for term in triple) + " ." for triple in triples)
    (folder / "graph.ttl").write_text("@prefix : <http://x.test/> .\n" + "\n".join(lines))
    library = Library(folder / "library")
    library.add(folder / "graph.ttl")
    return library


def test_scores_are_probabilities_and_the_class_has_a_name(demo):
    result = demo.expand(["Spain", "Italy", "Norway"])
    assert all(0 <= candidate.score <= 1 for candidate in result.ranking)
    assert result.label == "European countries"
    assert {"France", "Sweden", "Greece"} <= set(names(result.members))
    assert not {"Japan", "Brazil", "Texas", "Home", "Oslo"} & set(names(result.members))


def test_each_rival_reading_can_be_chosen_by_number_or_key(demo):
    readings = demo.expand(AMBIGUOUS).readings
    assert {reading.label for reading in readings[:2]} == {"Planets", "Roman gods"}
    for number, reading in enumerate(readings[:2], 1):
        expected = PLANETS - set(AMBIGUOUS) if reading.label == "Planets" else GODS
        for choice in (number, reading.key):
            chosen = demo.expand(AMBIGUOUS, reading=choice)
            assert (set(names(chosen.members)), chosen.label) == (expected, reading.label)


def test_a_reading_that_no_longer_exists_is_reported(demo):
    assert "set aside" in demo.expand(AMBIGUOUS, reading="0" * 16).notes[0]


@pytest.mark.parametrize(
    ("rejected", "above", "below"), [("Juno", "Uranus", "Vesta"), ("Uranus", "Vesta", "Earth")]
)
def test_a_rejection_pushes_down_its_whole_kind(demo, rejected, above, below):
    scores = {row.name: row.score for row in demo.expand(AMBIGUOUS, exclude=[rejected]).ranking}
    assert scores[above] > 0.5 > scores[below]


def test_the_first_question_splits_the_readings(demo):
    result = demo.expand(AMBIGUOUS)
    assert result.questions[0].name in (PLANETS ^ GODS) - {"Saturn"}
    assert result.best_seed.score >= 0.5


def test_one_wrong_seed_is_tolerated_and_pointed_out(demo):
    result = demo.expand(["Spain", "Jupiter", "Italy", "Norway"])
    assert [seed.text for seed in result.seeds if seed.doubtful] == ["Jupiter"]
    assert "France" in names(result.members)
    assert not PLANETS & set(names(result.members))


def test_names_that_link_to_one_page_are_one_row(demo):
    result = demo.expand(["Spain", "Italy", "Norway", "UK"], source="lists")
    (czechia,) = (row for row in result.ranking if row.name.startswith("Czech"))
    assert {czechia.name, *czechia.aliases} == {"Czechia", "Czech Republic"}
    assert "United Kingdom" not in names(result.ranking)
    assert result.seed_aliases[3] == ("United Kingdom",)


def test_one_name_is_joined_to_the_sense_that_fits(demo):
    def georgia(*seeds):
        return next(row.iri for row in demo.expand(seeds).ranking if row.name.startswith("Georgia"))

    assert georgia("Ohio", "Texas", "Oregon").endswith("state")
    assert georgia("Spain", "Italy", "Norway").endswith("country")


def test_names_side_by_side_stay_apart_though_they_share_a_link():
    links = ["/a", "/b", "/twins", "/twins"]
    graph = graph_of_lists(
        [named_list(["Ann", "Bob", "Castor", "Pollux", extra], links=[*links, None]) for extra in "XY"]
    )
    ranking = Auto(Sources(graph)).rank(query_for(graph, ["Ann", "Bob"]))
    assert set(graph.names(ranking.listed[:2])) == {"Castor", "Pollux"}


@pytest.mark.parametrize(
    ("alias", "name", "uses", "credible"),
    [
        ("USA", "United States", 1, True),
        ("County Mayo", "Mayo", 1, True),
        ("China PR", "China", 3, True),
        ("Ford XB", "Ford", 1, False),
        ("Rock/Pop", "Rock", 9, False),
        ("Minnesota (ranked #4)", "Minnesota", 3, False),
        ("Holland", "Netherlands", 3, True),
        ("Demographics", "Missouri", 1, False),
        ("at Chicago Bears", "Chicago Bears", 9, False),
        ("Canada/", "Canadian", 9, False),
        ("Amiga, Atari ST", "Amiga", 9, False),
    ],
)
def test_only_credible_aliases_are_shown(alias, name, uses, credible):
    assert is_credible(alias, name, uses, title="County Mayo") == credible


@pytest.mark.parametrize("seeds", [["Oslo", "Jupiter"], ["Oslo", "Jupiter", "Matt Damon", "Texas"]])
def test_seeds_with_nothing_in_common_get_a_caution(demo, seeds):
    assert any("thin" in note for note in demo.expand(seeds).notes)


def test_an_intersection_is_found_and_put_in_words(tmp_path):
    people = [f"P{number}" for number in range(400)]
    triples = [(person, "graduatedFrom", f"School{number // 80}") for number, person in enumerate(people)]
    triples += [
        (person, "a", "writer" if number % 8 == 0 else "athlete") for number, person in enumerate(people)
    ]
    result = graph_library(tmp_path, triples).expand(people[:40:8])
    assert set(names(result.members)) == set(people[40:80:8])
    assert result.label == "Writer, graduated from School0"
    strongest = result.members[0].evidence[0]
    assert {path[-1].end for path in (strongest.path, *strongest.more_paths)} == {"writer", "School0"}


def test_two_nodes_for_one_thing_are_tried_as_a_union(tmp_path):
    triples = [(f"P{number}", "won", "Emmy") for number in range(20)]
    triples += [(f"P{number}", "won", "PrimetimeEmmy") for number in range(8, 28)]
    triples += [(f"Q{number}", "won", "Oscar") for number in range(50)]
    result = graph_library(tmp_path, triples).expand(["P0", "P1", "P10", "P26", "P27"])
    assert len(result.members) == 23
    ends = {row.name: row.evidence[0].path[0].end for row in result.members}
    assert (ends["P2"], ends["P25"]) == ("Emmy", "PrimetimeEmmy")
