"""The same sources give the same answer, whatever else differs."""

import json
import os
import shutil

from suchlike.data import SAMPLES
from tests.samples import run


def test_neither_the_folder_nor_the_order_of_sets_nor_the_workers_change_an_answer(tmp_path):
    def answer(number):
        folder = tmp_path / str(number)
        sources = [shutil.copytree(SAMPLES[0], folder / "site"), *SAMPLES[1:]][:: (-1) ** number]
        settings = {"cwd": folder, "env": os.environ | {"PYTHONHASHSEED": str(number)}, "check": True}
        run("add", *sources, "--workers", number, "-l", "library", **settings)
        printed = run("expand", "Spain", "Italy", "-f", "json", "-l", "library", **settings).stdout
        return json.loads(printed.replace(json.dumps(str(folder))[1:-1], ""))

    first = answer(1)
    assert "Norway" in str(first)
    assert first == answer(2)
