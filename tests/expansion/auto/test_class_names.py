"""A class's name is agreed and specific, or is a noun with a scope, or is left out."""

import pytest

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
    witnesses = [Witness(f1**3, f1, 1, True, own) for own in [*offers, *more]]
    return class_name(witnesses, graph, entities)


def test_a_word_that_the_library_uses_for_other_things_is_no_name():
    counties = {"heading": "Counties"}
    assert name_of(counties) == "Counties"
    assert name_of(counties, elsewhere=[counties] * 4) == ""


def test_a_navbox_gives_a_common_word_its_scope():
    navbox = {"kind": "navbox", "heading": "State of Ohio", "column": "Counties"}
    assert name_of(navbox, elsewhere=[{"heading": "Counties"}] * 4) == "Counties (State of Ohio)"


def test_a_place_is_no_name():
    assert name_of({"kind": "navbox", "heading": "National records", "column": "Ohio"}) == ""


def test_lists_give_the_noun_and_a_graph_the_scope():
    fact = [("region, located in Ohio", 0.75), (Fact("located in Ohio"), 0.45)]
    column, elsewhere = {"column": "County"}, [{"heading": "Counties"}] * 4
    assert name_of(column, column, elsewhere=elsewhere, more=[fact]) == "Counties located in Ohio"


def test_a_role_in_one_table_is_no_name():
    assert name_of({"column": "Winner"}) == "Winner"
    assert name_of({"column": "Winner"}, {"column": "Host"}) == ""


def test_a_loose_match_gives_no_name():
    assert name_of({"heading": "Counties"}, f1=0.85) == ""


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
