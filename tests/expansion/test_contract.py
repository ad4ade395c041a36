"""What every ranker promises, on a planted library whose answer is known."""

import math
import random
from itertools import pairwise
from unittest import mock

import pytest

from suchlike import Library, SuchlikeError
from suchlike.expansion.registry import METHODS
from suchlike.store import indexing
from tests.samples import FRUIT, VEHICLES, names, page, write_pages

SEEDS = FRUIT[:3]
every_method = pytest.mark.parametrize("method", METHODS)


def planted_files(folder):
    write_pages(
        folder,
        fruit=FRUIT,
        orchard=FRUIT[:5],
        jams=[*FRUIT[1:], "Fig"],
        pies=FRUIT[:3] + FRUIT[4:],
        vehicles=VEHICLES,
        farm=["Apple", "Tractor", "Lorry", "Barn"],
    )
    facts = [(name, "growsIn", "Orchard") for name in FRUIT] + [(name, "runsOn", "Road") for name in VEHICLES]
    facts += [(name, "ripensIn", "Summer") for name in FRUIT[1:]] + [("Tractor", "worksIn", "Orchard")]
    for number, part in enumerate((facts[:-1], facts[-1:])):
        lines = (" ".join(f"<http://x.test/{term}>" for term in fact) + " .\n" for fact in part)
        (folder / f"graph{number}.nt").write_text("".join(lines))
    (folder / "lonely.nt").write_text(
        '<http://x.test/Hermit> <http://www.w3.org/2000/01/rdf-schema#label> "Hermit" .\n'
    )
    for number in range(25):
        (folder / f"filler{number}.html").write_text(
            page("Stars", [f"Star {number}{letter}" for letter in "abcd"])
        )
    # A page that joins a site has the whole index made anew, and one test needs a delta.
    (folder / "bakery").mkdir()
    (folder / "pies.html").rename(folder / "bakery" / "pies.html")
    return sorted(folder.rglob("*.*"))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return planted_files(tmp_path_factory.mktemp("planted"))


@pytest.fixture(scope="module")
def library(files, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    library.add(files)
    return library


@pytest.fixture(scope="module")
def piecemeal(files, tmp_path_factory):
    """The same files in another order, the last as a delta."""
    library, late = Library(tmp_path_factory.mktemp("piecemeal")), ("graph1.nt", "pies.html")
    library.add(random.Random(0).sample([file for file in files if file.name not in late], len(files) - 2))
    with mock.patch.object(indexing, "_GROWTH", 1):
        library.add([file for file in files if file.name in late])
    assert len(list((library.path / "index").iterdir())) == 5
    return library


@every_method
def test_finds_the_planted_class_and_cuts_before_the_rest(library, method):
    result = library.expand(SEEDS, method=method)
    assert set(names(result.ranking[:3])) == set(FRUIT[3:])
    assert {"Peach", "Apricot"} <= set(names(result.members)) <= {*FRUIT[3:], "Fig"}


@every_method
def test_scores_fall_and_the_members_come_first(library, method):
    result = library.expand(SEEDS, method=method)
    scores = [candidate.score for candidate in result.ranking]
    assert all(map(math.isfinite, scores))
    assert all(later <= earlier + 1e-6 for earlier, later in pairwise(scores))
    assert [candidate for candidate in result.ranking if candidate.in_set] == result.members
    assert result.ranking[: len(result.members)] == result.members
    assert len(set(names(result.ranking))) == len(result.ranking)


@every_method
def test_seeds_and_rejections_are_never_candidates(library, method):
    ranked = names(library.expand(SEEDS, exclude=["Peach", "Unheard of"], method=method).ranking)
    assert "Apricot" in ranked
    assert not {*SEEDS, "Peach"} & set(ranked)


@every_method
def test_the_order_depends_on_neither_the_seeds_order_nor_the_index_layout(library, piecemeal, method):
    expected, other = library.expand(SEEDS, method=method), piecemeal.expand(SEEDS[::-1], method=method)
    assert names(other.ranking) == names(expected.ranking)
    assert [row.score for row in other.ranking] == pytest.approx(
        [row.score for row in expected.ranking], abs=1e-4
    )


@every_method
def test_every_candidate_has_evidence(library, method):
    for candidate in library.expand(SEEDS, method=method, top=8).ranking:
        assert candidate.evidence
        assert 0 < sum(piece.share for piece in candidate.evidence) <= 1 + 1e-6
        for piece in candidate.evidence:
            assert candidate.name in (piece.items if piece.source == "lists" else piece.text)
            assert piece.page if piece.source == "lists" else piece.path[0].start == candidate.name


@every_method
def test_one_seed_is_answered_or_refused_with_a_reason(library, method):
    if method in ("mp-ese", "mp-ese-heuristic", "pcrw"):
        with pytest.raises(SuchlikeError, match="two"):
            library.expand(["Tram"], method=method)
    else:
        assert "Ferry" in names(library.expand(["Tram"], method=method).ranking[:4])


@every_method
def test_a_seed_with_no_ties_does_no_harm(library, method):
    assert set(names(library.expand([*SEEDS, "Hermit"], method=method).ranking[:3])) == set(FRUIT[3:])


@pytest.mark.parametrize("method", ["auto", "combined"])
def test_both_sources_give_one_row_with_a_share_each(library, method):
    (peach,) = (row for row in library.expand(SEEDS, method=method).ranking if row.name == "Peach")
    shares = {piece.source: piece.source_share for piece in peach.evidence}
    assert peach.iri == "http://x.test/Peach"
    assert shares.keys() == {"lists", "graph"}
    assert sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("method", ["auto", "combined"])
@pytest.mark.parametrize("source", ["lists", "graph"])
def test_one_source_can_be_chosen(library, method, source):
    ranking = library.expand(SEEDS, method=method, source=source).ranking
    assert {piece.source for row in ranking for piece in row.evidence} == {source}


@pytest.mark.parametrize("method", ["auto", "combined"])
def test_a_seed_known_to_one_source_still_helps(library, method):
    result = library.expand(["Apple", "Barn"], method=method)
    assert [seed.status for seed in result.seeds] == ["found", "found"]
    ranks = {name: rank for rank, name in enumerate(names(result.ranking))}
    assert ranks["Lorry"] < names(library.expand(["Apple"], method=method).ranking).index("Lorry")
