"""A tiny training from end to end, and the checks on stored weights."""

import json
import logging
from functools import partial

import numpy as np
import pytest

from suchlike import Library
from suchlike.expansion.auto.features import SET_INPUTS, as_rows
from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.auto.model import INPUTS, infer, load_weights
from tests.samples import query_for
from training import generated
from training.__main__ import WEIGHTS, train
from training.curriculum import Course, on_generated_sites


def test_a_tiny_training_learns_to_find_a_class_on_a_new_site(tmp_path, caplog):
    caplog.set_level(logging.INFO, "training")
    lessons = {"generated": partial(on_generated_sites, count=40, largest=30)}
    train(
        Course(tmp_path, tmp_path, (), None, 3),
        lessons,
        rounds=1,
        epochs=25,
        output=tmp_path / "weights.json",
    )

    stored = json.loads((tmp_path / "weights.json").read_text())
    assert (stored["training"]["seed"], stored["training"]["lessons"]) == (3, ["generated"])
    assert "in validation: generated" in caplog.text

    gold = generated.write_site(tmp_path / "new", 1001, largest=30)[0]
    library, members = Library(tmp_path / "library"), [names[0] for names in gold.members]
    library.add(tmp_path / "new")
    sources = library.indexed()
    incidence = lay_out(sources, query_for(sources.lists, members[:3]))
    belief = infer(load_weights(stored), incidence)
    found = set(sources.lists.names(incidence.columns.ids["lists"][3 + belief.order[: belief.cut[0]]]))
    assert 2 * len(found & set(members)) / (len(found) + len(members) - 3) > 0.8


def test_weights_for_other_features_are_refused():
    stored = json.loads(WEIGHTS.read_text())
    stored["inputs"]["sets"][0] = "renamed"
    with pytest.raises(ValueError, match="renamed"):
        load_weights(stored)


def test_no_two_features_share_a_name():
    assert all(len(set(names)) == len(names) for names in INPUTS.values())


def test_a_feature_that_is_not_computed_does_not_read_as_zero():
    features = dict.fromkeys(SET_INPUTS[1:], np.zeros(2))
    with pytest.raises(KeyError, match=SET_INPUTS[0]):
        as_rows(features, SET_INPUTS, 2)
