"""Finding an encoder, and refusing a wrong or missing one with a message that says what to do."""

import importlib.util
import json
import shutil
from dataclasses import replace

import huggingface_hub.constants
import pytest

import tlstm_keras as tk
from tlstm_keras.pretrained import files, identify


@pytest.fixture
def offline(monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))


def test_offline_the_error_says_what_to_fetch_and_that_advice_works(offline, tiny, monkeypatch):
    fetch = r"model\.safetensors.*https://huggingface\.co/some/encoder.*set TLSTM_ENCODER"
    with pytest.raises(tk.InputError, match=fetch):
        identify("some/encoder")
    monkeypatch.setenv("TLSTM_ENCODER", str(tiny))
    named = identify("some/encoder")
    assert named.name == "some/encoder" and named.is_same_as(identify(tiny))
    assert files.locate(named) == tiny


def test_without_the_extra_the_error_says_how_to_install_it(tiny, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: n != "keras_hub" and find(n) or None)
    with pytest.raises(tk.InputError, match=r"needs keras_hub: .*tlstm-keras\[encoder\]"):
        identify(tiny)


def test_a_moved_encoder_is_found_and_another_is_refused(new_encoder, tmp_path, monkeypatch):
    wanted = identify(new_encoder(tmp_path / "first"))
    (tmp_path / "first").rename(tmp_path / "moved")
    with pytest.raises(tk.InputError, match="first: the model's encoder is not there"):
        files.locate(wanted)
    monkeypatch.setenv("TLSTM_ENCODER", str(tmp_path / "moved"))
    assert files.locate(wanted) == tmp_path / "moved"
    monkeypatch.setenv("TLSTM_ENCODER", str(new_encoder(tmp_path / "other", seed=1)))
    with pytest.raises(tk.InputError, match=f"another encoder.*{wanted.sha256}"):
        files.locate(wanted)


def test_a_model_cannot_name_an_address(tiny):
    with pytest.raises(tk.InputError, match="which is not an encoder"):
        files.locate(replace(identify(tiny), name="kaggle://some/encoder"))


@pytest.mark.parametrize(
    "file, content, message",
    [
        ("model.safetensors", None, "must have model.safetensors"),
        ("sentencepiece.bpe.model", None, "must have sentencepiece.bpe.model"),
        ("config.json", "{", "config.json: this is not a JSON object"),
        ("config.json", json.dumps({"model_type": "gpt2"}), "xlm-roberta or bert, got 'gpt2'"),
    ],
)
def test_an_unfit_folder_is_refused(tiny, tmp_path, file, content, message):
    folder = shutil.copytree(tiny, tmp_path / "copy")
    (folder / file).write_text(content) if content else (folder / file).unlink()
    with pytest.raises(tk.InputError, match=message):
        identify(folder)
