"""A class's name is agreed and specific, or is a noun with a scope, or is left out."""

import pytest

from suchlike import Library
from suchlike.expansion.auto.captions import as_name, head_noun
from suchlike.expansion.auto.class_names import Witness, class_name
from suchlike.expansion.auto.labels import Fact, list_labels
from suchlike.expansion.names import name_keys
from tests.samples import graph_of_lists, named_list

MEMBERS = ["Adams", "Allen", "Butler", "Clark", "Erie", "Knox"]


def name_of(*matching, elsewhere=(), f1=1.0, more=()):
    """Each of `matching` describes a list of the members, and each of `elsewhere` a list of other names."""
    lists = [[*MEMBERS, f"Extra {n}"] for n in range(len(matching))]
    lists += [[f"Thing {n} {m}" for m in range(5)] for n in range(len(elsewhere))]
    graph = graph_of_lists(
        [named_list(names, **about) for names, about in zip(lists, [*matching, *elsewhere], strict=True)]
    )
    entities = graph.find(list(name_keys(MEMBERS)))
    offers = [list_labels(graph, number) for number in graph.lists_of(entities[:1])[1]]
    witnesses = [Witness(f1**3, f1, 1, own) for own in [*offers, *more]]
    return class_name(witnesses, graph, entities)


@pytest.mark.parametrize(("heading", "name"), [("Counties", "Counties"), ("Winners", "")])
def test_a_word_that_the_library_uses_for_other_things_too_must_say_what_the_members_are(heading, name):
    headed = {"heading": heading}
    assert name_of(headed) == heading
    assert name_of(headed, elsewhere=[headed] * 4) == name


@pytest.mark.parametrize("title", ["State of Ohio", "Solar power in Ohio", "Ohio topics"])
def test_a_navbox_gives_a_common_word_its_scope(title):
    navbox = {"kind": "navbox", "heading": title, "column": "Counties"}
    assert name_of(navbox, elsewhere=[{"heading": "Counties"}] * 4) == "Counties (Ohio)"


def test_a_place_is_no_name():
    assert name_of({"kind": "navbox", "heading": "National records", "column": "Ohio"}) == ""


def test_lists_give_the_noun_and_a_graph_the_scope():
    fact = [("region, located in Ohio", 0.75), (Fact("located in Ohio"), 0.45)]
    column, elsewhere = {"column": "County"}, [{"heading": "Counties"}] * 4
    assert name_of(column, column, elsewhere=elsewhere, more=[fact]) == "Counties located in Ohio"


def test_a_role_in_one_table_is_no_name():
    assert name_of({"column": "Winner"}) == "Winner"
    assert name_of({"column": "Winner"}, {"column": "Host"}) == ""


def test_loose_matches_give_only_the_noun_that_they_agree_on():
    assert name_of({"heading": "Rural counties"}, f1=0.7) == ""
    assert name_of({"heading": "Rural counties"}, {"column": "County"}, f1=0.7) == "Counties"


def test_a_column_outweighs_a_heading_that_only_begins_with_its_word():
    columns = [{"column": "County"}] * 2
    assert name_of({"heading": "County fairs"}, *columns, elsewhere=[{"heading": "Counties"}]) == "Counties"


def test_a_wider_set_gives_the_noun_and_a_topic_the_scope():
    graph = graph_of_lists([named_list(MEMBERS)])
    witnesses = [Witness(1, 1, 1, [("Lake shore", 0.4)]), Witness(0, 0.1, 1, [("counties", 1.1)])]
    assert class_name(witnesses, graph, graph.find(list(name_keys(MEMBERS)))) == "Counties (Lake shore)"


@pytest.mark.parametrize("heading", ["Parks", "Parks of Ohio"])
@pytest.mark.parametrize(("target", "is_name"), [("{}_Park", True), ("List_of_parks_in_{}", False)])
def test_a_heading_that_tells_of_the_pages_linked_to_is_no_name(tmp_path, heading, target, is_name):
    items = "".join(f'<li><a href="/wiki/{target.format(one)}">{one}</a></li>' for one in MEMBERS)
    (tmp_path / "a.html").write_text(f"<h2>{heading}</h2><ul>{items}</ul>")
    library = Library(tmp_path / "library")
    library.add(tmp_path / "a.html")
    assert library.expand(MEMBERS[:3]).label == heading * is_name
    assert is_name or library.sets()[0].name != heading


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("Historic counties of Wales", "county"),
        ("cmake-commands", "command"),
        ("String Methods (Types)", "method"),
    ],
)
def test_the_head_noun(text, noun):
    assert head_noun(text) == noun


def test_a_column_of_names_is_a_plural():
    assert as_name("Product name", True) == ("Product names", 1)
