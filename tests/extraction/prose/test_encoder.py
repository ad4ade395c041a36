"""With a real model, which is downloaded once."""

import json
import shutil
from itertools import pairwise

import numpy as np
import pytest

from suchlike import Library, SuchlikeError
from suchlike.extraction.prose.encoder import Encoder
from tests.prose import write_prose

hub = pytest.importorskip("huggingface_hub", reason="needs the text extra")
MODEL, AS_ONNX = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
ANIMALS = ["horse", "rabbit", "tiger", "goat", "wolf", "camel", "donkey"]
OTHERS = ["hammer", "violin", "sofa", "bicycle", "kettle", "ladder", "pencil", "carpet", "mirror", "candle"]


def downloaded(name, *files):
    try:
        return hub.snapshot_download(name, allow_patterns=list(files))
    except OSError as error:
        pytest.skip(f"needs {name} from the model hub: {error}")


@pytest.fixture(scope="module")
def folder():
    return downloaded(MODEL, "config.json", "tokenizer.json", "model.safetensors")


def test_the_layers_give_what_onnx_runtime_does(folder):
    from suchlike.extraction.prose.bert import Bert

    runtime = pytest.importorskip("onnxruntime")
    session = runtime.InferenceSession(downloaded(AS_ONNX, "onnx/model.onnx") + "/onnx/model.onnx")
    ids = np.array([[101, 10500, 1998, 6557, 4982, 102], [101, 1996, 3586, 2003, 2182, 102]])
    (expected,) = session.run(
        None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    )
    with open(f"{folder}/config.json") as file:  # noqa: PTH123
        model = Bert(f"{folder}/model.safetensors", json.load(file), 6)
    assert model(ids) == pytest.approx(expected, abs=0.02)


def test_tokens_are_placed_in_their_sentence(folder):
    sentence = "Öl-60 ☃ grows [SEP] here."
    ((_, states, ends),) = Encoder(folder).encode([sentence])
    pieces = [sentence[start:end].strip() for start, end in pairwise(ends[:-1])]
    assert pieces == ["Öl", "-", "60", "☃", "grows", "[", "SEP", "]", "here", "."]
    assert len(states) == len(ends)


def test_it_knows_what_the_text_does_not_say_and_is_remembered(folder, tmp_path, monkeypatch):
    """Every name stands in the very same sentences."""
    forms = ["We saw the {}.", "They had to sell the {}.", "Here is a picture of the {}."]
    lines = [form.format(name) for name in ANIMALS + OTHERS for form in forms]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    library, stages = Library(tmp_path / "library"), []
    monkeypatch.setenv("SUCHLIKE_ENCODER", MODEL)
    library.add(tmp_path / "a.txt", progress=stages.append)
    assert {one.name for one in library.expand(ANIMALS[:3]).ranking[:4]} == set(ANIMALS[3:])
    first = max(step.total for step in stages if step.stage == "Encoding")

    monkeypatch.delenv("SUCHLIKE_ENCODER")
    (tmp_path / "b.txt").write_text("\n".join(form.format("zebra") for form in forms))
    stages.clear()
    library.add(tmp_path / "b.txt", progress=stages.append)
    assert library.info().encoder == MODEL
    assert "zebra" in [one.name for one in library.expand(ANIMALS[:3]).ranking[:5]]
    assert 0 < max(step.total for step in stages if step.stage == "Encoding") < first / 4

    library.add([], encoder="none")
    assert (library.info().encoder, library.indexed().text.encoded) == (None, None)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "cut short", "cannot be read"),
        ("config.json", '{"model_type": "gpt2"}', "is of type gpt2"),
        ("tokenizer.json", "{", "cannot be read"),
    ],
)
def test_a_model_that_cannot_be_used_changes_nothing(folder, tmp_path, file, content, message):
    copy = shutil.copytree(folder, tmp_path / "model")
    (copy / file).unlink()
    if content:
        (copy / file).write_text(content)
    with pytest.raises(SuchlikeError, match=message):
        Library(tmp_path / "library").add(write_prose(tmp_path / "a.txt"), encoder=copy)
    assert not (tmp_path / "library").exists()


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(SuchlikeError, match="absent is no folder"):
        Encoder(str(tmp_path / "absent"))
