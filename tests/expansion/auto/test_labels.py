"""Names for classes, and the sets to ask about."""

import numpy as np
import pytest

from suchlike.expansion.auto.captions import as_name
from suchlike.expansion.auto.labels import elect, list_labels
from suchlike.expansion.auto.proposers.graph.conditions import ANY, IS_A, NO_STEP
from suchlike.expansion.auto.proposers.graph.wording import Conjunct, condition_labels
from suchlike.expansion.auto.questions import choose_sets
from tests.expansion.graphs import graph_of
from tests.samples import FRUIT, graph_of_lists, named_list


def name_of(*lists):
    graph = graph_of_lists([named_list([*FRUIT, f"Extra {n}"], **about) for n, about in enumerate(lists)])
    return elect((1, list_labels(graph, number)) for number in range(len(lists)))


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("9.1. List of result codes", "result codes"),
        ("Appendix B. Garmin Icons", "Garmin Icons"),
        ("Index des directives", "directives"),
        ("Raster modules (r.*):", "Raster modules"),
        ("Spells by level", "Spells"),
        ("CONSUMABLES", "Consumables"),
        ("Options Index", "Options"),
        ("errno — System symbols", "System symbols"),
        ("* 5.6. List of fields", "fields"),
        ("表 1.2. 软件包列表", "软件包"),
    ],
)
def test_a_caption_loses_its_framing(caption, name):
    text, merit = as_name(caption)
    assert text == name and merit > 0.7


@pytest.mark.parametrize(
    "heading",
    [
        "Week 1: at Indianapolis Colts",
        "Tip",
        "See also",
        "Index Entry",
        "Index – P",
        "Acknowledgements",
        "Python Documentation contents",
        "Table of Contents",
        "1981–2000",
        "Using the tools",
        "A",
        "Pear",
    ],
)
def test_no_name_is_better_than_a_wrong_one(heading):
    assert name_of({"heading": heading}) == ""


@pytest.mark.parametrize("caption", ["Function and Variable Index", "Policy Mailing List"])
def test_a_caption_keeps_a_word_that_it_cannot_do_without(caption):
    assert as_name(caption)[0] == caption


def test_a_name_from_a_program_keeps_its_case():
    assert name_of({"column": "fruit_kind"}) == "fruit_kind"


def test_what_many_sets_agree_on_wins():
    assert name_of({"heading": "Sponsors"}, {"column": "Fruit"}, {"heading": "Fruits"}) == "Fruits"


def test_a_heading_names_a_column_only_if_it_has_its_word():
    assert name_of({"heading": "Harvests", "column": "Fruit"}) == "Fruit"
    assert name_of({"heading": "Orchard fruits", "column": "Fruit"}) == "Orchard fruits"


def test_a_lone_name_yields_to_what_the_members_are_called_elsewhere():
    ballots = [(0.9, [("Presidents of South America", 0.9)])]
    assert elect(ballots) == "Presidents of South America"
    assert elect(ballots, kind="country") == ""


def test_only_types_and_plain_facts_name_a_set_of_a_graph():
    graph = graph_of(
        ["Ohio isLocatedIn Utah", "Ohio imports wordnet_foodstuff_107566340", "Ohio isLocatedIn State"]
    )
    utah, food, state = graph.nodes.find(["Utah", "wordnet_foodstuff_107566340", "State"]).tolist()
    located, imports = (2 * graph.relations.find(["isLocatedIn", "imports"])).tolist()

    def name(*conjuncts):
        return elect([(1, condition_labels(graph, list(conjuncts)))])

    assert (
        name(Conjunct(located, NO_STEP, [utah]), Conjunct(IS_A, NO_STEP, [state])) == "State, located in Utah"
    )
    assert name(Conjunct(imports, NO_STEP, [food])) == "Imports foodstuff"
    assert name(Conjunct(located ^ 1, imports, [food])) == name(Conjunct(imports, NO_STEP, [ANY])) == ""


def test_a_set_is_asked_about_only_if_it_is_likely_all_in_or_all_out():
    narrow, rest = np.arange(40) < 10, np.arange(40) >= 10
    holds = np.array([narrow, narrow | rest, rest, np.arange(40) % 2], np.float32)
    chosen = choose_sets(holds, np.array([0.5, 0.5, 0, 0]), np.where(narrow, 1, 0.5), np.ones(4, bool))
    assert chosen == [(2, 7.5)]
