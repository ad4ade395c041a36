"""Classes of any size come back whole, and answers do what they say."""

import random
from collections import Counter
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchlike import Library
from suchlike.expansion.graphs.decided import Decided
from suchlike.expansion.graphs.vocabulary import hash_texts
from suchlike.expansion.names import name_keys
from tests.samples import names, write_pages
from training.generated import made_up_names


def library_of(tmp_path, **lists):
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "pages", **lists))
    return library


def some_names(count, seed=0):
    return made_up_names(np.random.default_rng(seed), count)


@pytest.mark.parametrize("size", [5, 30, 500, 5_000, 50_000])
def test_a_sole_list_comes_back_whole(tmp_path, size):
    members = [*some_names(size), "Philadelphia 76ers"]
    result = library_of(tmp_path, Teams=members).expand(members[:3])
    assert set(names(result.members)) == set(members[3:])


@pytest.mark.parametrize(("size", "lists", "length"), [(300, 100, 15), (3_000, 300, 50), (20_000, 200, 500)])
def test_partial_lists_add_up_to_their_class(tmp_path, size, lists, length):
    draw, members, others = random.Random(0), some_names(size), some_names(500, seed=1)
    headings = iter(some_names(2 * lists, seed=2))
    pages = {next(headings): draw.sample(members, length) for _ in range(lists)}
    listed = set().union(*pages.values())
    pages |= {next(headings): draw.sample(others, 30) for _ in range(40)}
    found = set(names(library_of(tmp_path, **pages).expand(draw.sample(sorted(listed), 3)).members))
    assert 2 * len(found & listed) / (len(found) + len(listed)) > 0.95


@pytest.fixture
def states(tmp_path):
    """Two full lists, and many short ones in which the best-known members recur."""
    draw, members = random.Random(0), some_names(50)
    pages = {"All": sorted(members), "Index": members[:49]}
    for number in range(30):
        pages[f"Some{number}"] = draw.sample(members[:10], 6) + draw.sample(members[10:], 2)
    return library_of(tmp_path, **pages), members


def test_the_best_known_members_stand_for_their_whole_class(states):
    library, members = states
    assert len(library.expand(members[:3]).members) >= 45


def test_right_answers_never_make_the_set_collapse(states):
    library, members = states
    seeds, accepted = [members[0], members[1], members[20]], []
    for _ in range(10):
        result = library.expand(seeds, accepted=accepted)
        assert len(accepted) + len(result.members) >= 45
        accepted.append(result.ranking[0].name)


def test_a_rejection_removes_its_kind_and_no_more(tmp_path):
    states, territories = some_names(40), some_names(8, seed=1)
    library = library_of(
        tmp_path,
        States=states,
        Territories=territories,
        Codes=states + territories,
        Flags=states[1:] + territories,
        Seals=states + territories[1:],
    )
    result = library.expand(states[5:8], exclude=territories[2:3])
    assert set(names(result.members)) == set(states) - set(states[5:8])


@pytest.mark.parametrize("source", ["lists", "graph"])
def test_decided_names_leave_their_room_to_the_rest(tmp_path, source):
    members = some_names(6_000)
    if source == "lists":
        library, keys = library_of(tmp_path, Teams=members), name_keys(members)
    else:
        library, keys = Library(tmp_path / "library"), [f"http://a.example/{quote(one)}" for one in members]
        (tmp_path / "g.nt").write_text("".join(f"<{iri}> <http://a.example/in> <urn:x> .\n" for iri in keys))
        library.add(tmp_path / "g.nt")
    result = library.expand(members[:3], accepted=members[3:50], decided=Decided(keys[:-100]))
    assert set(names(result.members)) == set(names(result.ranking)) - {"x"} == set(members[-100:])


@given(*[st.lists(st.sampled_from("abcde"))] * 3)
def test_decided_names_are_counted_in_and_out(first, added, removed):
    left = Counter(first + added) - Counter(removed)
    decided = Decided(first).changed(added, removed)
    assert len(decided) == left.total()
    assert decided.holds(hash_texts([b"a", b"b"])).tolist() == ["a" in left, "b" in left]


def test_a_long_review_goes_on_in_a_class_with_many_subclasses(tmp_path):
    cities, lines = [f"City_{number}" for number in range(1_200)], []
    for number, city in enumerate(cities):
        lines += [f":{city} a :Kind_{number} .", f":Kind_{number} rdfs:subClassOf :City ."]
        lines.append(f":{city} :in :Land_{number // 150} .")
    prefixes = "@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    (tmp_path / "cities.ttl").write_text("\n".join([prefixes, *lines]))
    library, known = Library(tmp_path / "library"), [city.replace("_", " ") for city in cities]
    library.add(tmp_path / "cities.ttl", workers=1)
    offered = names(library.expand(known[:3], accepted=known[3:150], top=50).ranking)
    assert len(offered) == 50 and set(offered) <= set(known[150:])


def test_two_even_readings_are_not_blended():
    result = Library.demo().expand(["Mercury", "Venus", "Mars"])
    assert set(names(result.members)) == {"Earth", "Jupiter", "Saturn", "Uranus", "Neptune"}
    assert [reading.label for reading in result.readings[:2]] == ["Planets", "Roman gods"]
