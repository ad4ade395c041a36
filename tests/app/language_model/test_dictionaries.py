import json
import os

import pytest

from suchlike import Dictionary
from tests.app.language_model.market import FISH, SPICES, fishmonger
from tests.samples import run

SEEDS = FISH[:3]


@pytest.fixture
def fish(tmp_path, market):
    return Dictionary.new(tmp_path / "fish.dict", SEEDS, library=market)


def statuses(entries):
    return {entry.name: entry.status for entry in entries}


def test_its_decisions_are_marked_and_a_persons_stay(fish, model_of):
    fish.reject("sole")
    fish.accept("dill")
    fish.decide("pike", "skipped")
    own = fish.entries

    def meddle(request, headers):
        Dictionary(fish.path).reject("perch")
        return fishmonger()(request, headers)

    fish.ask_model(model_of(meddle))
    decided = Dictionary(fish.path).model_decisions
    assert {entry.model for entry in decided} == {"monger"}
    assert {one.name for one in decided if one.is_member} == set(FISH[3:]) - {"sole", "pike", "perch"}
    assert statuses(decided)["cumin"] == "rejected"
    assert all(entry.origin.startswith("https://private") for entry in decided)
    assert set(own) < set(fish.entries)
    assert (fish.entry("perch").status, fish.entry("perch").model) == ("rejected", "")
    assert json.loads(fish.path.read_text().splitlines()[0])["suchlike_dictionary"] == 2


def test_its_decisions_leave_the_review_but_are_not_taken_as_true(fish, model_of):
    before = fish.review().result.ranking
    fish.ask_model(model_of(fishmonger()))
    assert fish.review().result.ranking == before
    assert fish.review().members == []


def test_what_a_person_touches_is_theirs_and_the_rest_is_undone_together(fish, model_of):
    fish.ask_model(model_of(fishmonger()))
    fish.accept(["salmon", "cumin"])
    fish.alias("sole", "Dover sole")
    fish.confirm_model("pepper")
    reviewed = fish.entries
    fish.undo_model()
    assert statuses(fish.entries) == dict.fromkeys(SEEDS, "seed") | {
        "salmon": "accepted",
        "cumin": "accepted",
        "sole": "accepted",
        "pepper": "rejected",
    }
    fish.undo()
    assert fish.entries == reviewed


def test_a_later_review_replaces_the_earlier_unless_it_is_ignored(fish, model_of, sent):
    model = model_of(fishmonger())
    fish.ask_model(model)
    entries, requests = fish.entries, len(sent)
    assert fish.ask_model(model).change is None
    assert len(sent) == requests
    assert fish.ask_model(model_of(fishmonger(0.5))).change is None
    assert fish.entries == entries
    other = fishmonger()
    other.belongs = {*FISH[:-1], SPICES[0]}.__contains__
    fish.ask_model(model_of(other))
    assert {entry.name for entry in fish.members} == {*FISH[:-1], SPICES[0]}


def test_the_commands(fish, market, model_of):
    url, library = model_of(fishmonger()).url, ("--library", market.path)
    variables = os.environ | {"SUCHLIKE_MODEL": "monger", "SUCHLIKE_MODEL_URL": url}
    done = run("expand", *SEEDS, *library, "--about", "fish", "-f", "txt", env=variables)
    assert set(done.stdout.split()) == set(FISH[3:])
    assert "tokens in" in done.stderr

    done = run("dict", "review", fish.path, *library, "--model", "monger", "--model-url", url, input="")
    assert "monger accepted 11 names" in done.stderr
    count = len(fish.model_decisions)
    done = run("dict", "confirm", fish.path, *library, input="nsyuq")
    assert "rejected by monger" in done.stdout
    assert len(fish.model_decisions) == count - 1
    assert "monger" in run("dict", "show", fish.path).stdout
    run("dict", "undo", fish.path, "--model-decisions")
    assert len(fish.entries) == len(SEEDS) + 1
