import numpy as np
import pyarrow as pa
import pytest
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


def test_a_task_that_runs_again_too_late_fails_and_does_not_work_on_part_of_its_rows(tmp_path):
    scratch = Scratch(tmp_path, 1)
    scratch.scatter("rows", 0, {"id": np.arange(3)}, np.zeros(3, int))
    scratch.discard("rows")
    with pytest.raises(FileNotFoundError):
        scratch.received("rows", 0)
