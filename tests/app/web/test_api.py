from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from threading import Event
from zipfile import ZipFile

import pytest
from fastapi import HTTPException

from suchlike import Dictionary
from suchlike.dictionary.exports import FORMATS
from suchlike.reports import Progress
from suchlike.web.tasks import Tasks
from tests.app.dictionary.shop import BRANDS, SEEDS, THING, names, page
from tests.app.web.servers import finished_task, serving

PLANETS = ["Mars", "Venus", "Saturn", "Jupiter", "Neptune"]


def things(texts):
    return [{"name": text} for text in texts]


def offered(api, **query):
    return [row["name"] for row in api.post("expand", json=query).json()["candidates"]]


def upload(api, files, **options):
    batch = api.post("uploads").json()
    for name, content in files.items():
        api.put(f"uploads/{batch}/{name}", content=content).raise_for_status()
    api.post(f"uploads/{batch}", json=options or None).raise_for_status()
    return finished_task(api)


@pytest.fixture
def tools(api, folder):
    assert api.post("dictionaries", json={"label": "Tools", "seeds": things(SEEDS)}).json()["name"] == "tools"
    return Dictionary(folder / "tools.dict")


def test_the_ranking_and_evidence_are_the_librarys(api, library):
    result, query = library.expand(SEEDS, exclude=["Ikea"]), {"seeds": things(SEEDS), "exclude": ["Ikea"]}
    assert offered(api, **query) == names(result.ranking)
    best = result.ranking[0]
    pieces = api.post("evidence", json={"query": query, "candidate": {"name": best.name, "iri": best.iri}})
    assert [piece["text"] for piece in pieces.json()] == [piece.text for piece in best.evidence]


def test_unknown_seeds_come_with_spellings(api):
    view = api.post("expand", json={"seeds": things(["Makitta"])}).json()
    assert view["problem"] and view["seeds"][0]["seed"]["suggestions"][0] == "Makita"
    assert api.get("suggest", params={"prefix": "mak"}).json() == ["Makita"]


def test_a_chosen_sense_still_shows_the_others(api):
    seeds = [*things(SEEDS), {"name": "Milwaukee", "iri": f"{THING}MilwaukeeCity"}]
    seed = api.post("expand", json={"seeds": seeds}).json()["seeds"][-1]["seed"]
    assert [sense["iri"] for sense in seed["senses"]] == [seed["iri"], f"{THING}MilwaukeeTool"]


def test_decisions_reach_the_file_and_the_next_ranking(api, tools):
    api.post("dictionaries/tools/decisions", json={"status": "rejected", "names": things(["Hilti"])})
    change = api.post("dictionaries/tools/decisions", json={"status": "accepted", "above_cut": True}).json()
    assert "Metabo" in names(tools.members) and "Hilti" not in names(tools.members)
    assert not {"Metabo", "Hilti"} & set(offered(api, dictionary="tools"))
    assert api.post("dictionaries/tools/undo", json={"change": change["id"]}).json() == change
    tools.accept("Festool")
    assert set(BRANDS) - set(offered(api, dictionary="tools")) == {"Hilti", "Festool"}


def test_names_above_a_cut_that_the_server_has_forgotten_are_not_guessed(api, tools, library, folder):
    body = {"status": "accepted", "above_cut": True}
    body["shown"] = api.post("expand", json={"dictionary": "tools"}).json()["id"]
    tools.reject("Ryobi")
    with serving(library, folder) as restarted:
        assert restarted.post("dictionaries/tools/decisions", json=body).status_code == 409
        assert set(names(tools.members)) == set(SEEDS)
        tools.undo()
        restarted.post("dictionaries/tools/decisions", json=body)
    assert set(names(tools.members)) == {*SEEDS, *BRANDS}


def test_a_name_and_all_aliases_can_be_set(api, tools):
    api.patch("dictionaries/tools/entries/Makita", json={"name": "Makita Corp"})
    api.patch("dictionaries/tools/entries/Bosch", json={"name": "Bosch", "aliases": ["RB"]})
    assert [one.names for one in tools.members] == [("Bosch", "RB"), ("DeWalt",), ("Makita Corp", "Makita")]


def test_a_stored_sibling_outside_the_folder_is_not_read(api, tools, tmp_path):
    tools.rule_out(Dictionary.new(tmp_path / "private.dict", ["Ryobi"]))
    view = api.post("expand", json={"dictionary": "tools"}).json()
    assert "Ryobi" in [row["name"] for row in view["candidates"]] and "not ruled out" in view["notes"][0]


def test_a_dictionary_needs_no_seeds(api, tools):
    tools.accept(BRANDS[:3])
    tools.remove(SEEDS)
    assert "Bosch" in offered(api, dictionary="tools")
    tools.remove(BRANDS[:3])
    assert "no seed" in api.post("expand", json={"dictionary": "tools"}).json()["problem"]


def test_every_format_downloads(api, tools):
    for form in api.get("overview").json()["formats"]:
        answer = api.get("dictionaries/tools/export", params={"format": form["name"]})
        assert answer.text == "\ufeff" * (form["name"] == "csv") + tools.export(form["name"])
        assert answer.headers["content-disposition"].endswith(f"tools{FORMATS[form['name']].suffix}")


def test_clients_at_once_lose_nothing_and_replace_nothing(api, tools):
    def work(number):
        api.post(
            "dictionaries/tools/decisions", json={"status": "accepted", "names": things([f"No. {number}"])}
        )
        return api.post("dictionaries", json={"label": "Tools", "seeds": things(SEEDS)}).json()["name"]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(16))) == {f"tools-{number}" for number in range(2, 18)}
    assert len(tools.members) == len(SEEDS) + 16


def test_no_dictionary_is_named_as_a_device_of_windows(api):
    assert api.post("dictionaries", json={"label": "AUX", "seeds": things(SEEDS)}).json()["name"] == "aux-2"


def test_a_broken_dictionary_is_listed_with_its_problem(api, tools, folder):
    (folder / "other.dict").write_text("not ours")
    (folder / "._tools.dict").write_bytes(b"\0\5\26\7")
    assert [(one["name"], bool(one["problem"])) for one in api.get("dictionaries").json()] == [
        ("other", True),
        ("tools", False),
    ]


def test_data_that_another_writer_adds_is_picked_up(api, tools, library, tmp_path):
    assert "Einhell" not in offered(api, dictionary="tools")
    (tmp_path / "new.html").write_text(page("Brands", [*SEEDS, "Einhell"]))
    type(library)(library.path).add(tmp_path / "new.html")
    assert "Einhell" in offered(api, dictionary="tools")


def test_uploads_of_one_name_do_not_replace_each_other(api, library):
    assert upload(api, {"index.html": page("Planets", PLANETS)})["lines"] == ["Added 1 page with 1 list."]
    assert (
        upload(api, {"index.html": page("Brands", [*SEEDS, "Einhell"]), "a.txt": "A1\nB2\nC3"})["state"]
        == "done"
    )
    assert "Neptune" in offered(api, seeds=things(PLANETS[:3]))
    assert not list((library.path / "uploads").iterdir())
    source = next(one.name for one in library.info().sources if one.name.endswith("index.html"))
    api.post("removals", json={"source": source})
    assert finished_task(api)["state"] == "done" and not offered(api, seeds=things(PLANETS[:3]))


def test_an_unreadable_upload_is_named(api):
    task = upload(api, {"photo.png": b"\x89PNG\r\n\x1a\n\0\0"})
    assert task["state"] == "failed" and task["lines"][0].startswith("photo.png: ")


def test_saved_pages_of_one_upload_are_one_site(api, library):
    before = library.info().site_sets
    site = {f"{name}.html": f"<main><h1>{name}</h1><p>Moons: {len(name)}</p></main>" for name in PLANETS}
    upload(api, site)
    assert library.info().site_sets > before and "Neptune" in offered(api, seeds=things(PLANETS[:3]))


@pytest.mark.parametrize(("answer", "sources"), [("Replace", ["g.nt"]), ("Keep both", ["g (2).nt", "g.nt"])])
def test_a_namesake_that_is_no_plain_correction_waits_for_an_answer(api, library, answer, sources):
    upload(api, {"g.nt": "<a:x> <a:p> <a:y> .\n"})
    (question,) = upload(api, {"g.nt": "<a:x> <a:p> <a:z> .\n"}, namesakes="ask")["questions"]
    api.post(f"choices/{question['choices'][answer]}").raise_for_status()
    assert finished_task(api)["state"] == "done" and not list((library.path / "uploads").iterdir())
    assert sorted(Path(one.name).name for one in library.info().sources if ".nt" in one.name) == sources
    assert api.post(f"choices/{question['choices'][answer]}").status_code == 404


def zipped(name, text):
    with ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return content.getvalue()


def test_each_file_with_an_unclear_table_is_asked_about(api):
    table = "Oslo,lies in,Norway\nBern,lies in,Switzerland\nRome,rules,Italy\n"
    files = {"a.zip": zipped("a.csv", table), "b.zip": zipped("b.csv", table), "c.csv": table}
    task = upload(api, files | {"x --tables lists.png": b"\x89PNG\r\n\x1a\n\0\0"})
    assert [question["text"].partition(":")[0] for question in task["questions"]] == list(files)
    assert len(task["problems"]) == 1
    api.post(f"choices/{task['questions'][1]['choices']['Facts']}")
    assert finished_task(api)["lines"] == ["Added 3 triples."]


def test_prose_that_is_not_searched_is_offered(api, library, monkeypatch):
    monkeypatch.setattr("suchlike.store.text_plan.MOST_WEB_PROSE", 0)
    prose = "<p>On this farm we grow wheat, cotton, corn and barley, and we sell them in the town.</p>"
    (question,) = upload(api, {"farm.html": prose})["questions"]
    assert not library.info().terms
    api.post(f"choices/{question['choices']['Search it too']}")
    assert finished_task(api)["state"] == "done" and library.info().terms


def test_entries_are_found_a_page_at_a_time(api, tools):
    tools.accept([f"Drill {number:03}" for number in range(400)] + ["Ill"])
    tools.alias("Bosch", "Stiller")
    tools.reject("Mill")

    def found(**filters):
        answer = api.get("dictionaries/tools/entries", params=filters).json()
        return [entry["name"] for entry in answer["entries"]], answer["has_more"]

    assert found(kind="accepted", words="ILL", limit=3) == (["Ill", "Bosch", "Drill 000"], True)
    assert found(kind="rejected", words="ill") == (["Mill"], False)
    assert found(named="mill") == (["Mill"], False) and found(named="Stiller") == ([], False)


def test_one_task_runs_at_a_time_and_can_be_stopped():
    tasks, released = Tasks(), Event()
    tasks.start("First", lambda progress: released.wait() and progress(Progress("Reading", 1, 2)))
    with pytest.raises(HTTPException, match="busy"):
        tasks.start("Second", lambda progress: [])
    tasks.stop()
    released.set()
    tasks.stop(30)
    assert tasks.latest.state == "stopped"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("expand", '{"seeds": "Bosch"}', 422, "body.seeds"),
        ("expand", '{"seed": []}', 422, "body.seed"),
        ("expand", r'{"seeds": [{"name": "\ud800"}]}', 422, "unicode"),
        ("expand", "{", 422, "JSON"),
        ("expand", '{"seeds": [{"name": " "}]}', 400, "cannot be empty"),
        ("expand", '{"dictionary": "none"}', 404, "no dictionary"),
        (
            "evidence",
            '{"query": {"seeds": [{"name": "Bosch"}]}, "candidate": {"name": "X"}}',
            404,
            "no longer",
        ),
        ("dictionaries", '{"label": "A", "seeds": []}', 400, "starts from some names"),
        ("removals", '{"source": "none"}', 404, "no such source"),
    ],
)
def test_a_mistake_gets_a_sentence(api, path, body, status, cause):
    answer = api.post(path, content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == status and cause in answer.json()["detail"]


def test_the_manual_lists_every_operation_in_the_openapi_description(api, pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "web.md").read_text("utf-8")
    paths = api.get("openapi.json").json()["paths"]
    operations = [f"`{method.upper()} {path}`" for path, methods in paths.items() for method in methods]
    assert len(operations) > 10 and [one for one in operations if one not in manual] == []
