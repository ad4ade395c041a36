import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from suchlike.extraction.index.partitions import Scratch


@given(st.lists(st.integers(0, 2**64 - 1)), st.integers(1, 9))
def test_a_partition_s_extent_holds_just_its_hashes(hashes, count):
    scratch, hashes = Scratch(None, count), np.sort(np.array(hashes, np.uint64))
    by_extent = [partition for partition in range(count) for _ in scratch.extent(hashes, partition)]
    assert scratch.partition_of(hashes).tolist() == by_extent


def test_rows_take_their_room_once_however_many_receivers_get_none(tmp_path):
    scratch, names = Scratch(tmp_path, 50), pa.array([[f"Name {number}"] * 3 for number in range(20_000)])
    scratch.scatter("names", 0, {"items": names}, np.zeros(len(names), int))
    assert scratch.gather("names", 0)["items"] == names
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 1.1 * names.nbytes
