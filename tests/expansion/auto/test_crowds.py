"""Judging unlikely candidates through a sample, beside judging them all."""

import random

import numpy as np
import pytest

from suchlike.expansion.auto import model
from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.ranker import Sources
from tests.samples import graph_of_lists, query_for
from training.generated import made_up_names


@pytest.fixture(scope="module")
def incidence():
    """A class of 30, some of whose members also stand in long lists of other things."""
    draw, names = random.Random(0), made_up_names(np.random.default_rng(0), 1_230)
    members, lists = names[:30], []
    lists += [members[:3] + draw.sample(members[3:], 22) for _ in range(6)]
    lists += [
        [members[number % 3], *names[30 + 300 * number :][:size]]
        for number, size in enumerate([130, 200, 250, 300])
    ]
    graph = graph_of_lists(lists)
    return lay_out(Sources(graph), query_for(graph, members[:3]))


def in_full(incidence):
    return model.infer(model.bundled_weights(), incidence, in_full=True)


def test_a_sample_gives_the_same_set_and_nearly_the_same_chances(incidence):
    sampled, full = model.infer(model.bundled_weights(), incidence), in_full(incidence)
    assert len(sampled.measures.stands_for) < len(full.chances) / 2
    np.testing.assert_equal(sampled.measures.overlaps, full.measures.overlaps)
    np.testing.assert_allclose(sampled.chances, full.chances, atol=0.03)
    assert set(sampled.order[: sampled.cut[0]]) == set(full.order[: full.cut[0]])


def test_a_crowd_that_was_wrongly_thought_unlikely_is_judged_one_by_one(incidence, monkeypatch):
    monkeypatch.setattr(model, "_unlikely", lambda incidence, chosen: np.ones(incidence.open.shape[1], bool))
    belief = model.infer(model.bundled_weights(), incidence)
    assert belief.cut[0] == in_full(incidence).cut[0] > 0
    assert not belief.measures.crowds.is_sampled()[belief.order[: belief.cut[0]]].any()
