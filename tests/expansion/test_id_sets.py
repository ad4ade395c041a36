"""The fast helpers beside literal versions."""

import gc
import weakref

import numpy as np
import pytest

from suchlike.expansion.graphs.id_sets import is_in, places_in, sums_by, tally
from suchlike.expansion.graphs.memory import Memory, remembered
from suchlike.expansion.graphs.selection import falling_order


@pytest.mark.parametrize("count", [0, 3, 40, 3_000])
@pytest.mark.parametrize("step", [1, 64, 65_536])
@pytest.mark.parametrize("lookups", [0, 50, 4_000])
def test_ids_are_found_at_their_first_place(count, step, lookups):
    draw = np.random.default_rng(0)
    ids, wanted = (np.maximum(draw.integers(-5, 2 * count + 1, size) * step, -1) for size in (count, lookups))
    firsts = {one: place for place, one in reversed(list(enumerate(ids.tolist())))}
    assert places_in(ids, wanted).tolist() == [firsts.get(one, -1) for one in wanted.tolist()]
    assert is_in(wanted, ids).tolist() == [one in firsts for one in wanted.tolist()]


@pytest.mark.parametrize("count", [0, 1, 500])
def test_grouping_and_ordering_agree_with_numpy(count):
    draw = np.random.default_rng(0)
    keys, weights = draw.integers(60, size=count) << 33, draw.integers(9, size=count) / 4
    values, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    np.testing.assert_equal(tally(keys), (values, counts))
    np.testing.assert_equal(sums_by(keys, weights), (values, places, np.bincount(places, weights)))
    np.testing.assert_equal(falling_order(weights), np.argsort(-weights, kind="stable"))


class Index:
    pass


def test_memory_works_out_only_what_it_lacks_and_stays_bounded():
    memory, index, asked = Memory(3), Index(), []

    def recall(text):
        def work(places):
            asked.append("".join(text[place] for place in places))
            return asked[-1].upper()

        return "".join(memory.recall(index, text, work))

    assert list(map(recall, ["ab", "bac", "cd", "de", "a"])) == ["AB", "BAC", "CD", "DE", "A"]
    assert asked == ["ab", "c", "d", "e", "a"]


def test_what_is_remembered_belongs_to_one_index_and_goes_with_it():
    make, one, other = remembered(5)(lambda index, key: Index()), Index(), Index()
    assert make(one, 1) is make(one, 1) is not make(other, 1)
    value = weakref.ref(make(one, 1))
    del one
    gc.collect()
    assert value() is None
