import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from suchlike.expansion.names import name_keys
from suchlike.extraction.index.strings import key_strings
from suchlike.extraction.records import Document
from tests.samples import (
    FRUIT,
    VEHICLES,
    graph_of_documents,
    graph_of_lists,
    list_graph,
    list_layer,
    named_list,
    workspace,
    write_segment,
)


def contents(graph):
    """Each list that counts, as its names, with its weight."""
    return {
        tuple(graph.spellings.texts(graph.members.row(number, "spelling"))): round(float(weight), 5)
        for number, weight in enumerate(graph.weights)
        if weight
    }


def entities(graph):
    live = np.flatnonzero(graph.degrees)
    degrees = np.bincount(graph.lists_of(live)[0], minlength=len(live))
    assert np.array_equal(degrees, graph.degrees[live])
    return set(zip(graph.names(live), degrees.tolist(), graph.norms[live].round(4).tolist(), strict=True))


def test_copies_count_once_whatever_their_order_or_case():
    graph = graph_of_lists([named_list(FRUIT, 0.9), named_list([name.upper() for name in FRUIT[::-1]], 0.5)])
    assert contents(graph) == {tuple(FRUIT): 0.9}


def test_an_entity_is_shown_in_its_commonest_spelling():
    graph = graph_of_lists([["OSLO", "Bern"], ["Oslo", "Rome"], ["Oslo", "Riga"], ["ｏｓｌｏ", "C++", "C#"]])
    assert graph.names(graph.find(["oslo", "c++", "c#"])) == ["Oslo", "C++", "C#"]
    assert graph.degrees[graph.find(["oslo"])] == 4


def test_a_list_on_every_page_of_a_site_is_demoted_unless_it_is_a_navbox():
    menu, navbox = named_list(["Home", "News", "Shop"], 0.5), named_list(FRUIT, 0.5, kind="navbox")
    graph = graph_of_documents([Document([menu, navbox], url=f"http://a.test/{n}") for n in range(500)])
    assert contents(graph) == {("Home", "News", "Shop"): 0.1, tuple(FRUIT): 0.5}


def test_only_the_newest_capture_counts_but_a_saved_file_replaces_nothing():
    captures = [
        Document([named_list(FRUIT)], "new", "https://a.test/", captured=2),
        Document([named_list(VEHICLES)], "old", "http://a.test/", captured=1),
        Document([named_list(["Oslo", "Bern"])], "saved", "https://a.test/"),
    ]
    graph = graph_of_documents(captures)
    assert contents(graph).keys() == {tuple(FRUIT), ("Oslo", "Bern")}
    assert graph.find(["tram"]).tolist() == [-1]


def test_a_listing_is_one_list_in_reading_order_and_its_menu_stays_a_menu():
    menu = named_list(["Home", "News"], 0.1, template="nav")
    pages = [
        Document(
            [named_list(FRUIT[2 * n : 2 * n + 2], template="grid"), menu],
            origin=str(n),
            url=f"http://a.test/köln%7Cbonn/{n}",
            next_url=f"http://a.test/k%C3%B6ln|bonn/{n + 1}",
        )
        for n in (2, 0, 1)
    ]
    assert contents(graph_of_documents(pages)).keys() == {tuple(FRUIT), ("Home", "News")}


addresses = st.none() | st.sampled_from([f"http://a.test/{n}" for n in range(5)])
lists = st.builds(
    named_list,
    st.lists(st.sampled_from(["Ash", "ash", "Elm", "Oak", "OAK", "Yew", "Fir"]), min_size=2, max_size=4),
    st.sampled_from([0.25, 0.5, 1.0]),
    template=st.sampled_from(["a", "b"]),
)
documents = st.builds(
    Document,
    st.lists(lists, min_size=1, max_size=3),
    url=addresses,
    next_url=addresses,
    captured=st.none() | st.sampled_from([1.0, 2.0]),
)


@settings(max_examples=25)
@given(st.lists(st.lists(documents, min_size=1, max_size=3), min_size=4, max_size=4), st.booleans())
def test_layers_of_many_partitions_equal_a_rebuild_in_one(batches, drop_one):
    for number, document in enumerate(document for batch in batches for document in batch):
        document.origin = f"page-{number}"
    with workspace(task_rows=15) as work, workspace() as roomy:
        segments = [write_segment(work.parent, batch) for batch in batches]
        live = segments[drop_one:]
        layers = [list_layer(work, segments[:2], [], segments[:2])]
        for end in (3, 4):
            layers.append(list_layer(work, [segments[end - 1]], layers, segments[drop_one:end]))
        layered = list_graph(work, layers, live)
        rebuilt = list_graph(roomy, [list_layer(roomy, live[::-1], [], live)], live)
    assert contents(layered) == contents(rebuilt)
    assert entities(layered) == entities(rebuilt)


@given(st.lists(st.text() | st.text(st.characters(max_codepoint=127)) | st.text("aB -")))
def test_the_keys_of_a_column_are_those_of_its_names(names):
    assert key_strings(pa.array(names, pa.string())).to_pylist() == name_keys(names)


def test_a_column_of_several_batches_has_the_right_keys_throughout():
    names = [f"{'ÉA'[number % 2]} {number}" for number in range(70_000)]
    assert key_strings(pa.array(names, pa.string())).to_pylist() == name_keys(names)
