"""From words to vectors: the transformer against NumPy, long sentences, and the cache."""

import shutil

import numpy as np
import pytest
import sentencepiece
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file
from scipy.special import erf, softmax

import tlstm_keras as tk
from tlstm_keras.orthography import Orthography
from tlstm_keras.pretrained import identify, open_encoder
from tlstm_keras.pretrained.cache import VectorCache
from tlstm_keras.pretrained.transformer import _windows

SENTENCE = ["ta", "kato", "seeu", "quiz"]


@pytest.fixture(scope="module")
def encoder(tiny):
    return open_encoder(identify(tiny))


def by_numpy(folder, words):
    """XLM-R as its authors define it, with two heads: each word's mean over two layers."""
    weights = load_file(folder / "model.safetensors")

    def dense(x, name):
        return x @ weights[f"base.{name}.weight"].T + weights[f"base.{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * weights[f"base.{name}.LayerNorm.weight"] + weights[f"base.{name}.LayerNorm.bias"]

    def table(name):
        return weights[f"base.embeddings.{name}_embeddings.weight"]

    cutter = sentencepiece.SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    pieces = cutter.encode(words)
    ids = [0, *(piece + 1 for word in pieces for piece in word), 2]
    x = table("word")[ids] + table("position")[2 : 2 + len(ids)] + table("token_type")[0]
    x, layers = norm(x, "embeddings"), []
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        query, key, value = (
            dense(x, f"{layer}.attention.self.{name}").reshape(len(ids), 2, -1).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        seen = softmax(query @ key.swapaxes(1, 2) / np.sqrt(key.shape[-1]), -1) @ value
        seen = dense(seen.swapaxes(0, 1).reshape(x.shape), f"{layer}.attention.output.dense")
        x = norm(x + seen, f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        wide *= (1 + erf(wide / np.sqrt(2))) / 2
        layers.append(x := norm(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output"))
    by_word = np.split(np.mean(layers, 0)[1:-1], np.cumsum(list(map(len, pieces)))[:-1])
    return np.array([own.mean(0) for own in by_word])


def test_the_vectors_are_those_of_the_published_model_whatever_the_batch(encoder, tiny):
    batch = [SENTENCE[:1], SENTENCE * 2, SENTENCE]
    for words, vectors in zip(batch, encoder.transformer.encode(batch)):
        np.testing.assert_allclose(vectors, by_numpy(tiny, words), atol=0.005)


@given(st.lists(st.integers(1, 200), min_size=1, max_size=4), st.integers(8, 40))
def test_each_piece_belongs_to_one_window_that_sees_only_its_sentence(sizes, window):
    bounds = np.cumsum([0, *sizes], dtype=np.int32)
    columns = _windows(tf.constant(bounds[:-1]), tf.constant(sizes), window)
    owned = []
    for start, size, first, end in np.transpose(columns):
        sentence = np.searchsorted(bounds, first, "right") - 1
        assert bounds[sentence] <= start <= first < end <= start + size <= bounds[sentence + 1]
        assert size <= window
        owned += range(first, end)
    assert owned == list(range(sum(sizes)))


def test_odd_words_in_a_sentence_longer_than_the_window_all_get_a_vector(encoder):
    words = [*SENTENCE * 20, "\u200b", "x" * 500, "語", ".", *SENTENCE * 20]
    (vectors,) = encoder.transformer.encode([words])
    assert len(vectors) == len(words) and np.isfinite(vectors).all()
    assert (np.abs(vectors).mean(1) > 0.1).all()


def test_an_encoder_of_the_bert_type(new_encoder, tmp_path):
    bert = open_encoder(identify(new_encoder(tmp_path / "bert", "bert")))
    first, second = bert.vectors([["ta", "kato"], ["ta", "dogo", "."]], Orthography())
    assert (first.shape, second.shape) == ((2, 16), (3, 16))
    assert not np.allclose(first[0], second[0], atol=0.01)


def test_weights_that_are_cut_short_name_their_folder(tiny, tmp_path):
    weights = shutil.copytree(tiny, tmp_path / "cut") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(tk.InputError, match="cut: the encoder cannot be read"):
        open_encoder(identify(weights.parent)).vectors([SENTENCE], Orthography())


def test_no_sentence_is_encoded_twice(encoder, monkeypatch):
    (first,) = encoder.vectors([SENTENCE], Orthography())
    monkeypatch.setattr(encoder.transformer, "encode", lambda _: pytest.fail("encoded again"))
    np.testing.assert_array_equal(encoder.vectors([SENTENCE], Orthography())[0], first)


def test_the_cache_holds_no_words_and_recovers_from_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path))
    cache, vectors = VectorCache("name", 2), {("secret",): np.ones((1, 2))}
    cache.put(vectors)
    (file,) = tmp_path.rglob("*.sqlite")
    assert b"secret" not in file.read_bytes()
    file.write_bytes(b"damaged" * 1000)
    assert cache.get(vectors) == {}
    cache.put(vectors)
    assert cache.get(vectors)[("secret",)].tolist() == [[1, 1]]
