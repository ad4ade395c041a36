import json
from random import Random

import numpy as np
import pytest

from benchmarks.stand_in import StandIn, completion
from suchlike import Library, SuchlikeError
from suchlike.language_model.reliability import Errors, Votes, estimate_errors
from tests.app.dictionary.shop import page
from tests.app.language_model.market import FISH, ORDER, RARE_FISH, SPICES, fishmonger, members

SEEDS = FISH[:3]


@pytest.mark.parametrize("error", [0, 0.1])
def test_a_model_parts_what_the_sources_mix(market, model_of, error):
    alone = members(market.expand(SEEDS))
    assert len(alone & set(SPICES)) > 10
    result = market.expand(SEEDS, model=model_of(fishmonger(error)))
    assert len(members(result) ^ set(FISH[3:])) <= 10 * error
    assert all(one.evidence for one in result.ranking)
    assert result.model.dropped == len(alone - members(result))


@pytest.mark.parametrize(
    "stand_in",
    [
        fishmonger(0.5),
        fishmonger(0.5, is_stubborn=True),
        fishmonger(1),
        StandIn(lambda name: True, 0),
        StandIn(lambda name: False, 0),
    ],
)
def test_a_model_that_knows_nothing_changes_nothing_and_is_soon_dismissed(market, model_of, sent, stand_in):
    result = market.expand(SEEDS, model=model_of(stand_in))
    assert result.ranking == market.expand(SEEDS).ranking
    assert result.model.is_ignored
    assert len(sent) == 4


def test_votes_on_a_sample_settle_a_whole_set(tmp_path, model_of):
    kinds = {kind: [f"{kind} {number:x}q" for number in range(300)] for kind in ("Ware", "Good")}
    seeds = ["Alpha", "Beta", "Gamma"]
    for kind, names in kinds.items():
        (tmp_path / f"{kind}.html").write_text(page(kind, seeds + names))
    library = Library(tmp_path / "library")
    library.add(tmp_path.glob("*.html"))
    for kind, names in kinds.items():
        model = model_of(StandIn({*seeds, *names}.__contains__), requests=2)
        result = library.expand(seeds, model=model)
        assert len(members(result) ^ set(names)) < 10, kind


def test_it_chooses_the_reading_and_judges_sets(model_of, sent):
    library, seeds = Library.demo(), ["Spain", "France"]
    readings = library.expand(seeds).readings
    wanted = {one.name for one in library.expand(seeds).whole_set(readings[-1].key).members}
    result = library.expand(seeds, model=model_of(StandIn({*seeds, *wanted}.__contains__, 0)))
    first = json.loads(sent[0][0]["messages"][1]["content"])
    assert len(first["readings"]) == len(readings) > 1
    assert any("sample" in question for question in first["questions"])
    assert result.model.reading
    assert members(result) == wanted


def test_a_proposal_counts_only_if_a_source_has_it_and_in_that_spelling(market, model_of):
    assert RARE_FISH not in {one.name for one in market.expand(SEEDS).ranking}
    stand_in = fishmonger(proposals=("arctic char", "Moonfish", "cod", "whisk"))
    result = market.expand(SEEDS, exclude="whisk", model=model_of(stand_in))
    assert members(result) == {*FISH[3:], RARE_FISH}
    assert next(one for one in result.members if one.name == RARE_FISH).evidence[0].heading == "The north"
    assert (result.model.proposed, result.model.proposals_found) == (4, 1)


def test_only_names_and_headings_are_sent_and_only_as_data(market, model_of, sent):
    market.expand(SEEDS, model=model_of(fishmonger()), about="fish")
    for request, _ in sent:
        task, data = (message["content"] for message in request["messages"])
        assert ORDER not in task
        assert json.loads(data)["description"] == "fish"
        assert "private" not in data
        assert str(market.path.parent) not in data
    assert ORDER in str(sent)
    assert "Ingredients" in str(sent)


def test_a_reply_can_do_nothing_but_pick(market, model_of):
    def overreach(request, headers):
        reply = json.loads(fishmonger()(request, headers)[1]["choices"][0]["message"]["content"])
        reply["answers"] |= {"0": "yes", "-1": "yes", "9999": "yes", "cumin": "yes"}
        reply |= {
            "reading": 99,
            "more": [None, {"name": "x"}, "x" * 10_000, "\x1b[2J", "<>"],
            "seeds": SPICES,
        }
        return 200, completion(request, json.dumps(reply))

    assert members(market.expand(SEEDS, model=model_of(overreach))) == set(FISH[3:])


def test_the_budget_holds_and_asking_again_is_free(market, model_of, sent):
    model, steps = model_of(fishmonger(0.1), requests=3), []
    first = market.expand(SEEDS, model=model, progress=steps.append)
    second = market.expand(SEEDS, model=model)
    assert [(step.done, step.total) for step in steps] == [(0, 3), (1, 3), (2, 3)]
    assert len(sent) == first.model.requests == second.model.cached == 3
    assert first.model.input_tokens > first.model.output_tokens > second.model.input_tokens == 0
    assert second.ranking == first.ranking


def test_a_set_without_seeds_is_reviewed_too(market, model_of):
    result = market.expand(SEEDS)
    key = result.set_questions[0].key
    whole = members(market.expand([], reading=key))
    reviewed = market.expand([], reading=key, model=model_of(StandIn(whole.__contains__, 0)))
    assert members(reviewed) == whole


def test_what_needs_a_model_or_auto_says_so(market, model_of):
    with pytest.raises(SuchlikeError, match="Only a language model"):
        market.expand(SEEDS, about="fish")
    with pytest.raises(SuchlikeError, match="reviews the method auto"):
        market.expand(SEEDS, method="bipartite", model=model_of(fishmonger()))


@pytest.mark.parametrize("stubborn", [False, True])
def test_error_rates_are_recovered(stubborn):
    chance, truths = Random(0), np.arange(4000) % 2 == 0
    votes = np.array([[chance.random() < (0.8 if truth else 0.05) for _ in range(2)] for truth in truths])
    yes = 2 * votes[:, 0] if stubborn else votes.sum(axis=1)
    found = estimate_errors(np.where(truths, 0.999, 0.001), Votes(yes, 2 - yes, votes[:, 0]))
    assert (found.misses, found.false_alarms) == pytest.approx((0.2, 0.05), abs=0.025)
    assert found.stubbornness == pytest.approx(float(stubborn), abs=0.1)


def test_a_repeated_answer_adds_nothing_from_a_model_that_never_changes_its_mind():
    yes, no = np.array([1, 3]), np.zeros(2)
    assert Errors(0.1, 0.1, 1).log_ratio(yes, no) == pytest.approx(np.log([9, 9]))
    assert Errors(0.1, 0.1, 0).log_ratio(yes, no) == pytest.approx(np.log([9, 729]))
