"""A name gets an IRI or an alias only on evidence."""

import json
from html import escape
from itertools import pairwise
from urllib.parse import quote

import pytest

from suchlike import Dictionary, Library
from suchlike.dictionary.entries import Entry
from suchlike.dictionary.lookup import Lookup

THING, WIKI = "http://graph.test/resource/", "https://wiki.test/wiki/"
PLANETS = ["Earth", "Jupiter", "Neptune", "Mars", "Venus", "Saturn", "Uranus", "Mercury"]
COLOURS = ["Red", "Green", "Blue", "Yellow", "Orange", "Purple", "Brown", "Pink"]
STATES = ["Ohio", "Texas", "Oregon", "Maine", "Iowa", "Tennessee", "Georgia"]
COUNTRIES = ["Kenya", "Ghana", "Congo", "Mali", "Togo", "Benin"]
KINDS = {
    "Band": ["Earth, Wind & Fire", "Neptune (band)", "Jupiter (band)", "Genesis", "Queen"],
    "Album": [*(f"{colour} (album)" for colour in COLOURS), "Thriller", "Nevermind"],
    "State": [*STATES[:-1], "Georgia (U.S. state)"],
    "Country": ["Kenya", "Ghana", "Mali", "Togo", "Benin", "Georgia (country)"],
    "Film": ["Congo (film)", "Mars", "Alien"],
    "Town": ["Franklin, Tennessee", "Memphis"],
}
LISTS = [PLANETS, COLOURS, STATES, COUNTRIES, ["Franklin", "Lincoln", "Grant", "Hayes"]]


def iri(title):
    return THING + title.replace(" ", "_")


def library_of(folder, lists=(), kinds=KINDS, labels=None):
    """A list is names, or a mapping of names to their links."""
    sources = folder / "sources"
    sources.mkdir()
    lines = [f"<{iri(title)}> a <{iri(kind)}> ." for kind, titles in kinds.items() for title in titles] + [
        f"<{iri(title)}> <http://www.w3.org/2000/01/rdf-schema#label> {json.dumps(label)} ."
        for title, label in (labels or {}).items()
    ]
    if lines:
        (sources / "graph.ttl").write_text("\n".join(lines))
    for number, names in enumerate(lists):
        links = names if isinstance(names, dict) else {}
        items = (
            f'<a href="{links[name]}">{escape(name)}</a>' if links.get(name) else escape(name)
            for name in names
        )
        body = "".join(f"<li>{item}</li>" for item in items)
        (sources / f"{number}.html").write_text(f"<main><h2>List {number}</h2><ul>{body}</ul></main>")
    library = Library(folder / "library")
    library.add(sources)
    return library


def wiki(names, **titles):
    return {name: WIKI + quote(titles.get(name, name).replace(" ", "_")) for name in names}


def identities(result):
    """The IRI and aliases of each seed and member."""
    seeds = zip(result.seeds, result.seed_aliases, strict=True)
    found = {seed.text: (seed.iri, aliases) for seed, aliases in seeds}
    return found | {row.name: (row.iri, row.aliases) for row in reversed(result.members)}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return library_of(tmp_path_factory.mktemp("mixed"), LISTS)


@pytest.fixture(scope="module")
def graph_alone(tmp_path_factory):
    return library_of(tmp_path_factory.mktemp("graph"))


@pytest.mark.parametrize("method", ["auto", "combined"])
@pytest.mark.parametrize("names", [PLANETS, COLOURS])
def test_namesakes_of_another_kind_lend_nothing(mixed, names, method):
    assert identities(mixed.expand(names[:3], method=method)) == dict.fromkeys(names, (None, ()))


@pytest.mark.parametrize("method", ["auto", "combined"])
def test_kin_get_their_iris(mixed, method):
    result = mixed.expand(["Ohio", "Texas", "Georgia"], method=method)
    assert [seed.iri for seed in result.seeds] == [iri("Ohio"), iri("Texas"), iri("Georgia (U.S. state)")]
    assert {row.name: row.iri for row in result.ranking[:4]} == {name: iri(name) for name in STATES[2:-1]}


def test_the_only_namesake_is_offered_but_not_taken(mixed):
    result = mixed.expand(COUNTRIES[:3], exclude=["Neptune", "Mars"])
    assert [seed.iri for seed in result.seeds + result.excluded] == [
        iri("Kenya"),
        iri("Ghana"),
        None,
        None,
        None,
    ]
    assert [sense.iri for sense in result.seeds[2].senses] == [iri("Congo (film)")]


def test_albums_labelled_as_a_few_of_the_colours_lend_nothing(tmp_path):
    labels = dict(zip(["Q1", "Q2", "Q3", "Q4"], [*COLOURS[:3], "Thriller"], strict=True))
    library = library_of(tmp_path, [COLOURS], {"Album": list(labels)}, labels)
    assert identities(library.expand(COLOURS[:3])) == dict.fromkeys(COLOURS, (None, ()))


def test_a_link_is_evidence_without_any_kinship(tmp_path):
    kinds = {"Planet": ["Mercury (planet)"], "Film": ["Mercury"], "Thing": ["Earth"]}
    found = identities(
        library_of(tmp_path, [wiki(PLANETS, Mercury="Mercury (planet)")], kinds).expand(PLANETS[:3])
    )
    assert found["Earth"] == (iri("Earth"), ())
    assert found["Mercury"] == (iri("Mercury (planet)"), ("Mercury (planet)",))


def test_an_address_that_repeats_the_name_is_no_evidence(tmp_path):
    links = {name: f"https://shop.test/planets/{name.lower()}" for name in PLANETS}
    assert identities(library_of(tmp_path, [links]).expand(PLANETS[:3]))["Mars"] == (None, ())


def test_links_to_another_kind_outweigh_kinship(tmp_path):
    teams = wiki(STATES, **{name: f"{name} Wildcats" for name in STATES})
    assert identities(library_of(tmp_path, [teams]).expand(STATES[:3])) == dict.fromkeys(STATES, (None, ()))


def test_a_link_in_a_list_of_another_kind_gives_no_alias(tmp_path):
    ships = wiki(["Neptune", "Victory", "Beagle", "Bounty"], Neptune="HMS Neptune")
    more_ships = wiki(["HMS Neptune", "Victory", "Beagle", "Hood"])
    library = library_of(tmp_path, [PLANETS, ships, more_ships], {})
    assert library.expand(PLANETS[:3]).seed_aliases == [(), (), ()]


def test_in_a_graph_alone_names_find_their_nodes(graph_alone):
    assert identities(graph_alone.expand(["Ohio"]))["Ohio"] == (iri("Ohio"), ())
    assert identities(graph_alone.expand(["Ohio", "Georgia"]))["Georgia"][0] == iri("Georgia (U.S. state)")
    assert [seed.iri for seed in graph_alone.expand(COUNTRIES[:3]).seeds] == [
        iri("Kenya"),
        iri("Ghana"),
        None,
    ]


def test_in_a_graph_alone_a_guess_ranks_but_lends_nothing(graph_alone):
    result = graph_alone.expand(COLOURS[:3])
    assert "Thriller" in [row.name for row in result.ranking]
    assert [(seed.name, seed.iri) for seed in result.seeds] == [(name, None) for name in COLOURS[:3]]


@pytest.mark.parametrize("library", ["mixed", "graph_alone"])
def test_a_name_added_by_hand_stays_as_typed(tmp_path, request, library):
    states = Dictionary.new(tmp_path / "states.dict", STATES[:3], library=request.getfixturevalue(library))
    states.accept(["Franklin", "Earth", "Maine"])
    entries = {entry.name: (entry.iri, entry.aliases) for entry in states.entries}
    assert entries["Franklin"] == entries["Earth"] == (None, ())
    assert entries["Maine"] == (iri("Maine"), ())


def test_a_link_in_a_list_unlike_the_set_gives_an_added_name_nothing(tmp_path):
    counties = ["Texas", "Oregon", "Franklin", *(f"County{number}" for number in range(40))]
    lists = [STATES, wiki(counties, **{name: f"{name} County" for name in counties})]
    library = library_of(tmp_path, lists, KINDS | {"County": ["Franklin County"]})
    states = Dictionary.new(tmp_path / "states.dict", STATES[:3], library=library)
    states.accept("Franklin")
    assert {entry.name: entry.iri for entry in states.entries} == {"Franklin": None} | {
        name: iri(name) for name in STATES[:3]
    }


def test_terms_from_a_file_follow_the_same_rule(tmp_path, mixed):
    (tmp_path / "terms.txt").write_text("\n".join(COLOURS))
    colours = Dictionary.new(tmp_path / "colours.dict", terms=tmp_path / "terms.txt", library=mixed)
    assert {(entry.iri, entry.aliases) for entry in colours.entries} == {(None, ())}


def test_stored_iris_that_the_evidence_does_not_bear_out_are_named(mixed):
    entries = [Entry(name, iri=iri(name)) for name in ("Kenya", "Ghana")]
    entries += [Entry("Congo", iri=iri("Congo (film)")), Entry("Mali", iri="http://elsewhere.test/Mali")]
    assert [entry.name for entry in Lookup.of(mixed).unsupported_iris(entries)] == ["Congo"]


def test_a_query_keeps_the_identity_that_an_entry_was_given(mixed):
    entries = [Entry("Ohio", no_iri=True), Entry("Texas"), Entry("Maine"), Entry("Mars", iri=iri("Mars"))]
    seeds = mixed.expand(list(map(Lookup.of(mixed).term, entries))).seeds
    assert [seed.iri for seed in seeds] == [None, iri("Texas"), iri("Maine"), iri("Mars")]


@pytest.mark.parametrize("method", ["auto", "combined", "bipartite"])
def test_a_member_is_spelt_as_in_the_sets_that_put_it_there(tmp_path, method):
    errors = ["KeyError", "TypeError", "ValueError", "Warning"]
    levels = [["debug", "info", "warning", last] for last in ("error", "fatal")]
    library = library_of(tmp_path, [errors, *levels], {})
    assert library.expand(errors[:3], method=method).ranking[0].name == "Warning"
    assert library.expand(["debug", "info"], method=method).ranking[0].name == "warning"
    assert library.expand(errors[2:], method=method).seeds[1].name == "Warning"


TOWNS = ["Boston", "Dallas", "Denver", "Miami", "Chicago", "Houston"]


def library_with_towns(folder, names, heading):
    """The graph has many towns, and someone was born in each."""
    towns = [*TOWNS, *(f"Town{number}" for number in range(40))]
    (folder / "births.ttl").write_text(
        "\n".join(f"<{iri(f'Mayor{n}')}> <{iri('bornIn')}> <{iri(town)}> ." for n, town in enumerate(towns))
    )
    items = "".join(f"<li>{name}</li>" for name in names)
    (folder / "page.html").write_text(f"<main><h2>{heading}</h2><ul>{items}</ul></main>")
    others = {"Person": [f"Mayor{number}" for number in range(100)]}
    library = library_of(folder, kinds={"City": towns} | others)
    library.add([folder / "births.ttl", folder / "page.html"])
    return library


@pytest.mark.parametrize(
    ("others", "heading", "is_joined"),
    [
        (["Golden State", "Utah"], "Opponents", False),
        (["Golden State", "Utah"], "Host cities", True),
        ([], "Where we work", True),
    ],
)
def test_a_set_mostly_called_after_towns_is_towns_only_if_headed_so(tmp_path, others, heading, is_joined):
    found = identities(
        library_with_towns(tmp_path, TOWNS + others, heading).expand(TOWNS[:3], method="combined")
    )
    assert [found[town][0] for town in TOWNS] == [iri(town) if is_joined else None for town in TOWNS]


def test_links_to_the_seasons_of_teams_outweigh_a_list_of_their_states(tmp_path):
    teams = [*STATES[:5], "Purdue", "Rutgers"]
    seasons = [
        wiki(names, **{name: f"{year} {name} Wildcats football team" for name in names})
        for year, names in ((1981, teams), (1982, teams[:-1]))
    ]
    states = wiki([*STATES, *(f"State{number}" for number in range(20))])
    # The three bare pages look like parts of one listing, until a name that only the third has is rejected.
    library = library_of(tmp_path, [*seasons, states])
    found = identities(library.expand([*STATES[:2], "Purdue"], exclude=["State0"]))
    assert {found[name] for name in STATES[:5]} == {(None, ())}


@pytest.mark.parametrize("title", ["{} at the Olympics", "List of rivers of {}", "2008 elections in {}"])
def test_links_to_aspects_of_a_thing_do_not_deny_it(tmp_path, title):
    aspects = wiki(STATES, **{name: title.format(name) for name in STATES})
    assert identities(library_of(tmp_path, [aspects]).expand(STATES[:3]))["Maine"] == (iri("Maine"), ())


def test_a_name_is_not_the_unlike_title_that_it_links_to(tmp_path):
    events = wiki(["Melbourne", "Wimbledon", "Halle", "Gstaad"], Melbourne="Australian Open")
    library = library_of(tmp_path, [events], {"Event": ["Australian Open"]})
    assert identities(library.expand(["Melbourne", "Wimbledon"]))["Melbourne"] == (None, ())


@pytest.mark.parametrize(("has_page", "aliases"), [(True, ()), (False, ("United Kingdom",))])
def test_unlike_names_with_a_page_each_are_not_aliases(tmp_path, has_page, aliases):
    nations = [
        wiki([name, "France", "Spain", f"Land{number}"], **{name: "United Kingdom"})
        for number, name in enumerate(["Great Britain"] * 4 + ["United Kingdom"] * 3)
    ]
    islands = [wiki(["Great Britain", "Borneo", "Java", "Cuba"])] * has_page
    result = library_of(tmp_path, nations + islands, {}).expand(["Great Britain", "France", "Spain"])
    assert result.seed_aliases[0] == aliases


def test_members_get_no_longer_title_where_no_seed_is_known(tmp_path):
    names = ["Lincoln", "Washington", "Jefferson", "Monroe", "Polk"]
    counties = wiki(names, **{name: f"{name} County" for name in names})
    library = library_of(tmp_path, [counties], {"County": ["Monroe County", "Polk County"]})
    assert identities(library.expand(names[:3])) == dict.fromkeys(names, (None, ()))


def test_two_names_of_one_node_are_one_member(tmp_path):
    lists = [[*STATES[:3], "Maine", "Iowa"], [*STATES[:3], "Vacationland", "Tennessee"]]
    result = library_of(tmp_path, lists, labels={"Maine": "Vacationland"}).expand(STATES[:3])
    assert [row.iri for row in result.ranking].count(iri("Maine")) == 1


def test_terms_at_any_depth_of_one_branch_get_their_iris(tmp_path):
    parents = {"Birds": "Animals", "Fish": "Animals", "Cod": "Fish", "Granite": "Rocks"}
    for bird, depth in (("Wren", 0), ("Lark", 8), ("Emu", 29), ("Owl", 40)):
        chain = [bird, *(f"{bird}_group_{level}" for level in range(depth)), "Birds"]
        parents |= dict(pairwise(chain))
    lines = [
        f'<{iri(term)}> skos:broader <{iri(parent)}>; skos:prefLabel "{term}" .'
        for term, parent in parents.items()
    ]
    (tmp_path / "a.ttl").write_text(
        "\n".join(["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", *lines])
    )
    library = Library.temporary()
    library.add(tmp_path / "a.ttl", workers=1)
    seeds = library.expand(["Wren", "Lark", "Emu", "Granite"]).seeds
    assert [seed.iri for seed in seeds] == [iri("Wren"), iri("Lark"), iri("Emu"), None]
