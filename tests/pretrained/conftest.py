"""Tiny encoders with random weights, in the form in which the Hugging Face Hub has real ones."""

import io
import json
import string

import numpy as np
import pytest
import sentencepiece
from safetensors.numpy import save_file

WIDTH, LAYERS, HEADS, POSITIONS = 16, 3, 2, 32
_TEXT = ["ta kato seeu ta bigi dogo .", "ta redi fiso eatu ta oldi boko .", string.ascii_lowercase]


def _sentencepiece_model():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(_TEXT * 5),
        model_writer=model,
        model_type="bpe",
        vocab_size=70,
        minloglevel=2,
    )
    return model.getvalue()


def _weights(pieces, positions, seed):
    matrices = {
        "embeddings.word_embeddings": (pieces, WIDTH),
        "embeddings.position_embeddings": (positions, WIDTH),
        "embeddings.token_type_embeddings": (2, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
        "pooler.dense": (WIDTH, WIDTH),
    }
    block = {f"attention.self.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")} | {
        "attention.output.dense": (WIDTH, WIDTH),
        "attention.output.LayerNorm": (WIDTH,),
        "intermediate.dense": (3 * WIDTH, WIDTH),
        "output.dense": (WIDTH, 3 * WIDTH),
        "output.LayerNorm": (WIDTH,),
    }
    matrices |= {f"encoder.layer.{n}.{name}": s for n in range(LAYERS) for name, s in block.items()}
    random, weights = np.random.default_rng(seed), {}
    for name, shape in matrices.items():
        weights[f"base.{name}.weight"] = random.normal("Norm" in name, 0.3, shape)
        weights[f"base.{name}.bias"] = random.normal(0, 0.1, shape[0])
    return {name: values.astype(np.float32) for name, values in weights.items()}


def write_encoder(folder, model_type="xlm-roberta", seed=0):
    folder.mkdir(parents=True)
    if model_type == "bert":
        letters = [*string.ascii_lowercase, "."]
        special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
        vocabulary = [*special, "ta", "kato", *letters, *(f"##{letter}" for letter in letters)]
        (folder / "vocab.txt").write_text("\n".join(vocabulary))
        pieces, positions = len(vocabulary), POSITIONS
    else:
        (folder / "sentencepiece.bpe.model").write_bytes(_sentencepiece_model())
        pieces, positions = 72, POSITIONS + 2
    config = {
        "model_type": model_type,
        "vocab_size": pieces,
        "hidden_size": WIDTH,
        "intermediate_size": 3 * WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "max_position_embeddings": positions,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    save_file(_weights(pieces, positions, seed), folder / "model.safetensors")
    return folder


@pytest.fixture(scope="session")
def new_encoder():
    return write_encoder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of an encoder of XLM-R's type."""
    return write_encoder(tmp_path_factory.mktemp("encoders") / "tiny")


@pytest.fixture(autouse=True)
def no_chosen_folder(monkeypatch):
    monkeypatch.delenv("TLSTM_ENCODER", raising=False)
