"""Seeds that are spelt like a family within a wider list."""

import numpy as np
import pytest

from suchlike.expansion.auto.corrections import leaning
from suchlike.expansion.auto.incidence import lay_out
from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.ranker import Sources
from tests.samples import graph_of_lists, named_list, query_for

STEMS = ["INT", "TERM", "KILL", "HUP", "QUIT", "ABRT", "FPE", "SEGV", "PIPE", "ALRM"]
ERRORS = [f"E{letter}{number}" for letter in "ABC" for number in range(8)]


def lowered(family, chance=0.5):
    """The names that lose, where the first three of `family` are the seeds."""
    graph = graph_of_lists([named_list(family), named_list([*family, *ERRORS])])
    incidence = lay_out(Sources(graph), query_for(graph, family[:3], ()))
    lean = leaning(Measures(incidence), np.where(incidence.sizes == len(family), chance, 1 - chance))
    return set(graph.names(incidence.columns.ids["lists"][3:][lean < 0]))


@pytest.mark.parametrize("form", ["SIG{}", "H{}", "{}_HOOK", "{0}.color.{0}"])
def test_the_rest_of_the_wider_list_is_lowered(form):
    assert lowered([form.format(stem) for stem in STEMS]) == set(ERRORS)


def test_an_odd_name_in_the_familys_own_list_is_not():
    assert lowered([*(f"SIG{stem}" for stem in STEMS), "NSIG"]) == set(ERRORS)


@pytest.mark.parametrize("form", ["{}", "--{}", "Lake {}"])
def test_marks_and_proper_names_make_no_family(form):
    assert not lowered([form.format(stem) for stem in STEMS])


def test_a_family_that_no_likely_set_bears_out_changes_nothing():
    assert not lowered([f"SIG{stem}" for stem in STEMS], chance=0.05)
    assert not lowered([*(f"SIG{stem}" for stem in STEMS[:4]), *STEMS[4:]])
