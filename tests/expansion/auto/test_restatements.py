"""A manual's synopses and other spellings are no members beside the plain names."""

import pytest

from suchlike.expansion.auto import Auto
from suchlike.expansion.auto.restatements import restatements
from suchlike.expansion.ranker import Sources
from tests.samples import graph_of_lists, named_list, query_for

OPTIONS = [
    f"{verb}_{noun}" for verb in ("auto", "list", "hist", "glob") for noun in ("cd", "beep", "dots", "menu")
]
NEGATED, SQUEEZED = [f"no_{name}" for name in OPTIONS], [name.replace("_", "") for name in OPTIONS]


def restated(names, known=2):
    return [names[place] for place in restatements(names, known)]


def test_synopses_and_subentries_restate_their_first_word():
    extra = ["kill -l", "let arg ...", "source file", "kill, use of"]
    assert restated(["cd", "echo", "kill", "let", "source", "job ...", *extra]) == extra


def test_plain_words_alone_make_a_name_of_its_own():
    names = ["integer", "text", "bit", "bit varying", "time", "time with time zone", "time [ (p) ]"]
    assert restated(names) == ["time [ (p) ]"]


@pytest.mark.parametrize("forms", [NEGATED, SQUEEZED, NEGATED + SQUEEZED])
def test_a_form_that_most_names_come_in_restates_them(forms):
    assert restated([*OPTIONS, "notify", *forms]) == forms


@pytest.mark.parametrize(
    "names",
    [
        pytest.param([*OPTIONS, *NEGATED[:3], *SQUEEZED[:3]], id="only a few have it"),
        pytest.param([*OPTIONS, *(f"{name}h" for name in OPTIONS)], id="a suffix, as in sinh"),
        pytest.param([*OPTIONS, *(f"un{name}" for name in OPTIONS)], id="a prefix, as in unlink"),
        pytest.param([f"item{number}" for number in range(500)], id="numbers"),
        pytest.param([NEGATED[0], *OPTIONS, *NEGATED[1:]], id="a seed has it"),
        pytest.param(["kill -l", "kill", "let", "let arg ..."], id="a seed is a synopsis"),
    ],
)
def test_other_likenesses_restate_nothing(names):
    assert restated(names) == []


def members(lists, seeds):
    graph = graph_of_lists(list(map(named_list, lists)))
    ranking = Auto(Sources(graph)).rank(query_for(graph, seeds))
    return {*seeds, *graph.names(ranking.listed[: ranking.cut])}


def test_an_index_gives_each_option_once():
    index = sorted(OPTIONS + NEGATED)
    assert members([index, [*index, "zle"], OPTIONS], OPTIONS[:3]) - {"zle"} == set(OPTIONS)


def test_proper_nouns_restate_nothing():
    places = ["Ohio", "Texas", "Iowa", "Paris", "Paris, Texas", "Utah", "Maine", "Idaho"]
    assert members([places, [*places, "Nevada"]], places[:3]) >= set(places)
