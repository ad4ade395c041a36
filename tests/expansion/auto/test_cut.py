import numpy as np
import pytest

from suchlike.expansion.auto.cut import before_a_long_tail, best_cut


def kept(*chances, accepted=0):
    return best_cut(np.array(chances), accepted)[0]


@pytest.mark.parametrize("stray", [0.3, 0.4, 0.43, 0.46, 0.49])
def test_an_unlikely_name_below_a_cliff_is_left_out(stray):
    assert kept(*[0.95] * 15, 0.85, stray, *[0.25] * 20) == 16


def test_unlikely_names_on_a_slope_are_kept_while_they_raise_the_expected_f1():
    assert kept(0.7, 0.6, 0.55, 0.48, 0.42, 0.05) == 5


def test_a_cliff_is_crossed_when_most_of_the_class_lies_below_it():
    assert kept(0.9, *[0.4] * 30, 0.02) == 31


def test_the_accepted_names_keep_guesses_out():
    assert kept(0.3, 0.3) == 2
    assert kept(0.3, 0.3, accepted=20) == 0


@pytest.mark.parametrize(
    ("tail", "matches", "stay"),
    [(0.4, {2: 0.7, 42: 0.2}, 2), (0.4, {2: 0.3, 42: 0.6}, 42), (0.8, {2: 0.7, 42: 0.2}, 42)],
)
def test_a_tail_goes_if_it_lies_below_a_cliff_and_the_likely_sets_lack_it(tail, matches, stay):
    assert before_a_long_tail(np.array([0.99, 0.98, *[tail] * 40]), matches.get) == stay
