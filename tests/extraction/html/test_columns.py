import numpy as np
import pytest

from suchlike.extraction.arrays import factorize, substrings
from suchlike.extraction.html.columns import Marks

SIZES = [1, 63, 64, 65, 5000]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("may_repeat", [False, True])
def test_marks_count_as_a_search_would(size, may_repeat):
    random = np.random.default_rng(size)
    places = np.sort(random.choice(size + 1, size // 2 + 1, replace=may_repeat))
    asked = random.integers(-3, size + 70, 4000)
    assert Marks(places, size).before(asked).tolist() == places.searchsorted(asked).tolist()


@pytest.mark.parametrize("size", SIZES)
def test_pieces_may_overlap_and_reach_the_end(size):
    random = np.random.default_rng(size)
    text = random.integers(ord("a"), ord("z"), size).astype(np.uint8)
    starts, ends = np.sort(random.integers(0, size + 1, (2, 200)), axis=0)
    expected = [text[start:end].tobytes().decode() for start, end in zip(starts, ends, strict=True)]
    assert substrings(text, starts, ends).to_pylist() == expected


@pytest.mark.parametrize("size", [0, *SIZES])
def test_rows_are_numbered_as_they_first_come(size):
    columns, numbers = np.random.default_rng(size).integers(-20, 20, (2, size)), {}
    expected = [numbers.setdefault(row, len(numbers)) for row in zip(*columns, strict=True)]
    assert factorize(*columns).tolist() == expected
