"""Short lists that happen to hold all the seeds do not end the set."""

import numpy as np
import pytest

from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.auto.widening import whole_of_a_blend, without_short_lists
from suchlike.expansion.ranker import Sources
from tests.expansion.auto.test_sizes_and_answers import some_names
from tests.samples import graph_of_lists, named_list, query_for

NAMES = some_names(203)
SEEDS, OTHERS = NAMES[:3], NAMES[3:]
# Each list has a size of its own, by which a test gives it a probability.
WHOLES = [OTHERS, OTHERS[:-1], OTHERS[:-2], OTHERS[:-3]]
SAMPLES = [OTHERS[:10], OTHERS[10:21], OTHERS[21:33]]


def measured(lists, probabilities, rejected=()):
    graph = graph_of_lists([named_list([*SEEDS, *names]) for names in lists])
    measures = Measures(lay_out(Sources(graph), query_for(graph, SEEDS, rejected)))
    sizes = measures.incidence.sizes - len(SEEDS)
    return measures, np.array([probabilities.get(size, 0) for size in sizes.tolist()])


def size_of_whole(lists, probabilities, answer, below=0.2, rejected=()):
    measures, posterior = measured(lists, probabilities, rejected)
    ids = measures.incidence.columns.ids["lists"][measures.incidence.given.decided :]
    is_in = np.isin(measures.incidence.library.lists.names(ids), answer)
    whole = whole_of_a_blend(measures, posterior, np.where(is_in, 0.8, below), np.flatnonzero(is_in))
    return whole if whole is None else measures.others[whole]


DISAGREEING = {10: 0.3, 11: 0.3, 12: 0.2, 200: 0.2}


def test_short_lists_that_disagree_are_samples_of_the_whole():
    assert size_of_whole(WHOLES + SAMPLES, DISAGREEING, OTHERS[:33]) == 200


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"probabilities": {10: 0.6, 11: 0.1, 12: 0.1, 200: 0.2}}, id="one short list leads"),
        pytest.param({"answer": SAMPLES[2]}, id="the answer is a list"),
        pytest.param({"lists": WHOLES[:1] + SAMPLES}, id="nothing bears the whole out"),
        pytest.param({"below": 0.02}, id="the rest are unlike the seeds"),
        pytest.param({"rejected": OTHERS[100:101]}, id="the whole holds a rejected name"),
    ],
)
def test_a_narrow_class_stays_narrow(changes):
    usual = {"lists": WHOLES + SAMPLES, "probabilities": DISAGREEING, "answer": OTHERS[:33]}
    assert size_of_whole(**usual | changes) is None


def test_a_list_of_little_but_the_seeds_is_set_aside_if_longer_ones_are_likelier():
    lists = [OTHERS[-1:], *SAMPLES]
    measures, posterior = measured(lists, {1: 0.4, 10: 0.2, 11: 0.2, 12: 0.2})
    assert (without_short_lists(measures, posterior, 1) < 0).tolist() == (measures.others == 1).tolist()
    assert without_short_lists(*measured(lists, {1: 0.7, 10: 0.1, 11: 0.1, 12: 0.1}), 1) is None
