import json
from itertools import count
from threading import Event

import pytest

from benchmarks.stand_in import completion, serving
from suchlike import LanguageModel, SuchlikeError
from tests.app.language_model.market import FISH, fishmonger, members

SEEDS, KEY = FISH[:3], "sk-not-a-real-key"
FAILURES = {
    "refused: “I cannot": lambda request: (200, completion(request, None, refusal="I cannot help")),
    "not the JSON asked for: “Sure!": lambda request: (200, completion(request, "Sure! Fish are tasty.")),
    "not the JSON asked for": lambda request: (200, completion(request, '{"answers": {"1": "ye')),
    "cut short": lambda request: (200, {"choices": [{"message": {}, "finish_reason": "length"}]}),
    "rate limit": lambda request: (429, {"error": {"message": "Slow down"}}),
    "failed \\(status 500": lambda request: (500, b"<html>\x1b[2J"),
    "status 400, “too long": lambda request: (400, {"error": {"message": "too long"}}),
    "has no model monger": lambda request: (404, {"error": "no such model"}),
    "denied access": lambda request: (401, {"error": {"message": f"Bad key {KEY}"}}),
    "does not answer like": lambda request: (200, b"<html>Welcome</html>"),
    "answer like the OpenAI": lambda request: (200, {"choices": []}),
}


@pytest.mark.parametrize("message", FAILURES)
def test_a_failure_is_named_and_loses_no_answer(market, model_of, message):
    working, numbers, stand_in = set(), count(), fishmonger(0.1)

    def respond(request, headers):
        return stand_in(request, headers) if next(numbers) in working else FAILURES[message](request)

    model = model_of(respond, requests=4)
    with pytest.raises(SuchlikeError, match=message) as caught:
        market.expand(SEEDS, model=model)
    assert str(caught.value).isprintable()

    working, numbers = {0, 1}, count()
    partial = market.expand(SEEDS, model=model)
    assert partial.model.notes[-1].startswith(str(caught.value))
    assert partial.ranking == market.expand(SEEDS, model=model_of(stand_in, requests=2)).ranking

    working = range(1000)
    resumed = market.expand(SEEDS, model=model)
    assert (resumed.model.cached, resumed.model.requests, resumed.model.notes) == (2, 2, [])


@pytest.mark.parametrize("message", ["rate limit", "not the JSON asked for"])
def test_a_passing_failure_is_ridden_out(market, model_of, message):
    numbers = count()

    def respond(request, headers):
        return fishmonger()(request, headers) if next(numbers) else FAILURES[message](request)

    assert members(market.expand(SEEDS, model=model_of(respond))) == set(FISH[3:])


def test_a_reply_that_is_cut_short_keeps_its_whole_parts(market, model_of):
    def respond(request, headers):
        text = fishmonger()(request, headers)[1]["choices"][0]["message"]["content"]
        return 200, completion(request, text.partition('"more"')[0] + '"more": ["eel", "eel", "ee')

    assert members(market.expand(SEEDS, model=model_of(respond))) == set(FISH[3:])


def test_a_dead_or_silent_server(market, model_of):
    with serving(fishmonger()) as url:
        model = LanguageModel("monger", url)
    with pytest.raises(SuchlikeError, match="Cannot reach"):
        market.expand(SEEDS, model=model)
    with pytest.raises(SuchlikeError, match="did not answer in time"):
        market.expand(SEEDS, model=model_of(lambda *_: Event().wait(), timeout=0.05))


@pytest.mark.parametrize("unknown", ["json_schema", "temperature", "response_format"])
def test_what_a_server_does_not_take_is_left_out_from_then_on(market, model_of, sent, unknown):
    def respond(request, headers):
        if f'"{unknown}"' in json.dumps(request):
            return 400, {"error": {"message": f"Unknown: {unknown}"}}
        text = fishmonger()(request, headers)[1]["choices"][0]["message"]["content"].replace("yes", "Yes")
        draft = '<think>Say {"answers": {"1": "no"}}?</think>'
        return 200, {"choices": [{"message": {"content": f"{draft}Here:\n```json\n{text}\n```"}}]}

    result = market.expand(SEEDS, model=model_of(respond))
    assert members(result) == set(FISH[3:])
    assert 0 < len(sent) - result.model.requests <= 3


def test_the_key_goes_to_its_server_and_nowhere_else(market, model_of, sent, cache, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-meant-for-openai")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-meant-for-openai")
    market.expand(SEEDS, model=model_of(fishmonger(), requests=1))
    assert "meant-for-openai" not in str(sent)

    monkeypatch.setenv("SUCHLIKE_MODEL_KEY", f"{KEY}\n")
    numbers = count()

    def echo(request, headers):
        stand_in = fishmonger(proposals=(headers["authorization"],))
        return (400, {"error": headers["authorization"]}) if next(numbers) else stand_in(request, headers)

    with caplog.at_level("DEBUG", "suchlike"):
        result = market.expand(SEEDS, model=(model := model_of(echo)))
    assert sent[-1][1]["authorization"] == f"Bearer {KEY}"
    assert "Bearer [key]" in result.model.notes[0]
    kept = [path.read_text() for path in cache.iterdir()]
    assert KEY not in str([result.to_dict(), model, caplog.text, kept])


def test_a_damaged_or_unwritable_cache_only_costs_requests(market, model_of, cache, monkeypatch):
    model = model_of(fishmonger(), requests=1)
    first = market.expand(SEEDS, model=model)
    (path,) = cache.iterdir()
    path.write_text('{"verdicts": [tr')
    assert market.expand(SEEDS, model=model).model == first.model
    monkeypatch.setenv("SUCHLIKE_MODEL_CACHE", str(path))
    result = market.expand(SEEDS, model=model)
    assert result.ranking == first.ranking
    assert "could not be cached" in result.model.notes[0]


@pytest.mark.parametrize(
    "url", ["", "localhost:11434", "http://", "http://127.0.0.1:port/v1", "http://me:secret@127.0.0.1/v1"]
)
def test_a_bad_address_is_refused_without_being_shown(url):
    with pytest.raises(SuchlikeError, match="model") as caught:
        LanguageModel("monger", url)
    assert "secret" not in str(caught.value)
