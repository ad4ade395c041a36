import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchlike.expansion.errors import QueryError
from suchlike.expansion.methods.paths import LinkBased, MpEse, MpEseHeuristic, NearestNeighbour, Pcrw
from suchlike.expansion.methods.paths.smpg import paper_threshold
from tests.expansion.graphs import demo_triples, graph_of, names, rank, scores_by_name, small_graphs
from tests.expansion.paths.literal import algorithm_1, equation_2, neighbours

ACTORS = ["Tom Hanks", "Tom Cruise", "Ben Kingsley"]
RANKERS = [MpEse, MpEseHeuristic, LinkBased, NearestNeighbour, Pcrw]


@pytest.fixture(scope="module")
def demo():
    return graph_of(demo_triples())


@pytest.fixture(scope="module")
def crowded():
    """The same skewed graph, whole and in two layers."""
    chance = random.Random(1)
    facts = [
        f"e{number} r{chance.randrange(6)} e{int(3000 * chance.random() ** 6)}"
        for number in range(3000)
        for _ in range(5)
    ]
    chance.shuffle(facts)
    return graph_of(facts), graph_of(facts[:300], facts[200:])


@given(small_graphs(), st.sampled_from(["reachability", "path-count", "pcrw"]), st.booleans())
def test_scores_follow_equations_1_and_2(case, measure, average):
    facts, seeds = case
    graph, threshold = graph_of(facts), paper_threshold(len(seeds))
    pairs = algorithm_1(facts, seeds, threshold)
    options = {"measure": measure, "min_pairs": threshold, "max_paths": 10_000}
    ranking = rank(MpEse, graph, seeds, path_weights="average" if average else "heuristic", **options)
    expected = equation_2(facts, seeds, dict.fromkeys(pairs, 1) if average else pairs, measure)
    assert scores_by_name(graph, ranking) == pytest.approx(expected)


@given(small_graphs(), st.integers(1, 4))
def test_pcrw_weighs_all_paths_between_seeds_alike(case, length):
    facts, seeds = case
    graph, paths = graph_of(facts), algorithm_1(facts, seeds, 1, max_length=length)
    ranking = rank(Pcrw, graph, seeds, max_length=length, max_paths=10_000)
    expected = equation_2(facts, seeds, dict.fromkeys(paths, 1), "pcrw")
    assert scores_by_name(graph, ranking) == pytest.approx(expected)


@given(small_graphs())
def test_neighbour_counts_shared_facts(case):
    facts, seeds = case
    graph = graph_of(facts)
    links = {link for seed in seeds for link, _ in neighbours(facts, seed)}
    shared = {
        entity: sum(len({*neighbours(facts, entity)} & {*neighbours(facts, seed)}) for seed in seeds)
        for entity in set("abcdefgh") - set(seeds)
    }
    expected = {entity: count / len(links) / len(seeds) for entity, count in shared.items() if count}
    assert scores_by_name(graph, rank(NearestNeighbour, graph, seeds)) == pytest.approx(expected)


def test_link_counts_shared_relations_whatever_their_ends():
    facts = ["a sings s1", "a acts f1", "b acts f2", "both sings s2", "both acts f3", "singer sings s3"]
    graph = graph_of(facts + [f"{name} rdf:type person" for name in ("a", "b", "both", "singer", "idle")])
    assert scores_by_name(graph, rank(LinkBased, graph, "ab")) == pytest.approx({"both": 1, "singer": 1 / 3})


@pytest.mark.parametrize("ranker", [MpEse, MpEseHeuristic])
def test_the_papers_example(demo, ranker):
    ranking = rank(ranker, demo, ACTORS, rejected=["Sam Neill"])
    members = names(demo, ranking.nodes[: ranking.cut])
    assert len(members) == 20
    assert {"Harrison Ford", "Liam Neeson"} <= set(members)
    assert not {"Sam Neill", "Brad Pitt", *ACTORS} & set(members)
    assert ranking.paths == (("candidate —acted in→ • ←directed— • —directed→ • ←acted in— seed", 1),)
    (evidence,) = ranking.explain(members.index("Harrison Ford"))
    assert evidence.text.startswith("Harrison Ford —acted in→ Raiders of the Lost Ark ←directed— Steven Spi")
    assert (evidence.share, set(evidence.seeds)) == (1, set(ACTORS))


@given(small_graphs(), st.sampled_from(RANKERS))
def test_evidence_is_a_chain_of_stated_facts(case, ranker):
    facts, seeds = case
    graph = graph_of(facts)
    ranking = rank(ranker, graph, seeds)
    for place, name in enumerate(names(graph, ranking.nodes)):
        assert 0 < sum(evidence.share for evidence in ranking.explain(place)) < 1.0001
        for evidence in ranking.explain(place):
            assert [hop.start for hop in evidence.path] == [name, *(hop.end for hop in evidence.path[:-1])]
            assert ranker is LinkBased or evidence.path[-1].end in evidence.seeds
            for hop in evidence.path:
                assert (hop.start, hop.relation, hop.end)[:: -1 if hop.inverse else 1] in facts


def test_pu_learning_prefers_the_selective_path():
    facts = [f"{name} member club" for name in ("a", "b", "c", "fellow")]
    crowd = ["a", "b", "c", *(f"x{number}" for number in range(100))]
    graph = graph_of(facts + [f"{name} {link} {link}_hub" for name in crowd for link in ("lives", "speaks")])
    assert names(graph, rank(MpEseHeuristic, graph, "abc").nodes)[-1] == "fellow"
    ranking = rank(MpEse, graph, "abc")
    assert names(graph, ranking.nodes[: ranking.cut]) == ["fellow"]
    assert "member" in ranking.paths[0][0]


def test_pu_learning_copes_when_no_path_tells_seeds_from_candidates():
    graph = graph_of([f"{name} {link} {link}_hub" for name in "abcde" for link in "pq"])
    assert [weight for _, weight in rank(MpEse, graph, "abc").paths] == pytest.approx([0.25] * 4)


def test_random_weights_repeat(crowded):
    seeds = ["e20", "e21", "e22"]
    first, second = (rank(MpEse, graph, seeds, path_weights="random").paths for graph in crowded)
    assert first == second
    assert len({weight for _, weight in first}) == len(first) > 1


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("seed_count", [3, 100])
def test_hubs_cost_bounded_memory_and_rank_alike_in_any_layering(crowded, ranker, seed_count):
    seeds, answers = [f"e{number}" for number in range(seed_count)], []
    rank(ranker, crowded[0], seeds[:3])
    for graph in crowded:
        tracemalloc.start()
        ranking = rank(ranker, graph, seeds, work_budget=30_000)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 25e6
        answers.append((names(graph, ranking.nodes), ranking.cut, ranking.notes, ranking.explain(0)))
    assert answers[0] == answers[1]
    assert ranker in (LinkBased, NearestNeighbour) or any("work_budget" in note for note in ranking.notes)


def test_a_hub_is_left_out_unless_nothing_else_joins_the_seeds():
    crowd = [f"{name} gender male" for name in ("a", "b", *(f"x{number}" for number in range(1500)))]
    graph = graph_of([*crowd, "a in club", "b in club", "fellow in club"])
    ranking = rank(MpEse, graph, "ab", hub_limit=100)
    assert names(graph, ranking.nodes) == ["fellow"]
    assert "hub_limit" in ranking.notes[0]
    ranking = rank(MpEse, graph_of(crowd), "ab", hub_limit=100)
    assert ranking.cut == 1500
    assert "Only paths through hubs" in ranking.notes[0]


def test_falls_back_on_paths_between_any_two_seeds():
    graph = graph_of(["a in club", "b in club", "fellow in club", "c likes tea"])
    ranking = rank(MpEse, graph, "abc")
    assert names(graph, ranking.nodes) == ["fellow"]
    assert "any two" in ranking.notes[0]


def test_unconnected_seeds_get_a_note():
    ranking = rank(MpEse, graph_of(["a p x", "b p y"]), "ab")
    assert (len(ranking.nodes), ranking.cut) == (0, 0)
    assert "No path" in ranking.notes[0]


@pytest.mark.parametrize("ranker", [MpEse, MpEseHeuristic, Pcrw])
def test_one_seed_is_refused(demo, ranker):
    with pytest.raises(QueryError, match="two seeds"):
        rank(ranker, demo, ["Spain"])


@pytest.mark.parametrize("ranker", [LinkBased, NearestNeighbour])
def test_comparisons_on_links_need_no_pair(demo, ranker):
    assert "Italy" in names(demo, rank(ranker, demo, ["Spain"]).nodes)
    assert not len(rank(ranker, demo, []).nodes)


@pytest.mark.parametrize("spelling", ["locatedIn", "Located in", "https://example.org/suchlike/locatedIn"])
def test_a_relation_has_several_spellings(demo, spelling):
    assert len(rank(MpEse, demo, ["Spain", "Italy"], relations=(spelling,)).nodes) == 14


def test_an_unknown_relation_is_refused_with_a_near_one(demo):
    with pytest.raises(QueryError, match="such as acted in"):
        rank(MpEse, demo, ACTORS, relations=("actsIn",))
