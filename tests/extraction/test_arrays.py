import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from suchlike.extraction.arrays import earliest, encode, holding, substrings, text_hashes, varies

seeded = settings(max_examples=60, deadline=None, derandomize=True)
small = st.integers(0, 12)


@seeded
@given(st.lists(st.tuples(small, small), max_size=200))
def test_grouping_equals_a_literal_version(rows):
    groups, values = np.array(rows, int).reshape(-1, 2).T
    assert earliest(groups, -values).tolist() == list(map(rows.index, rows))
    assert varies(groups, values).tolist() == [
        any(group == own and value != its for group, value in rows) for own, its in rows
    ]


@seeded
@given(st.lists(st.tuples(small, small).map(sorted), max_size=4))
def test_substrings_may_be_in_order_or_overlap(bounds):
    text = "abcdefghijkl"
    found = substrings(np.frombuffer(text.encode(), np.uint8), *np.array(bounds, int).reshape(-1, 2).T)
    assert found.to_pylist() == [text[start:end] for start, end in bounds]


@seeded
@given(st.lists(st.text("aø=", max_size=3), min_size=1))
def test_the_strings_that_hold_a_byte(texts):
    found = holding(pa.array(texts)[1:], lambda data: data == ord("="))
    assert found.tolist() == [place for place, text in enumerate(texts[1:]) if "=" in text]


@seeded
@given(st.lists(st.lists(st.sampled_from(["a", "ø", "\0", "7 bytes"]), max_size=4).map("".join), min_size=1))
def test_only_equal_strings_have_one_hash_or_number(texts):
    expected = list(map(texts.index, texts))
    assert earliest(text_hashes(pa.array(texts))).tolist() == expected
    chunks = [pa.array(part, pa.string()).dictionary_encode() for part in (texts[:2], texts[2:])]
    ids, distinct = encode(pa.chunked_array(chunks))
    assert distinct.take(ids).to_pylist() == texts
    assert earliest(ids).tolist() == expected
