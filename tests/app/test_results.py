import gc
import weakref

from suchlike import Library


def test_a_result_frees_its_ranking_without_the_collector(tmp_path):
    (tmp_path / "planets.txt").write_text("Mercury\nVenus\nEarth\nMars\nJupiter\nSaturn", encoding="utf-8")
    library = Library.temporary()
    library.add(tmp_path / "planets.txt", workers=1)
    gc.disable()
    try:
        result = library.expand(["Venus", "Mars"])
        assert len(result.to_dict(explain=True)["candidates"]) == 4
        ranking = weakref.ref(result._named.ranking)
        del result
        assert ranking() is None
    finally:
        gc.enable()
