import functools
from typing import NamedTuple

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.corpus import TAGS, Sentence, Tokenizer


class Exported(NamedTuple):
    parser: object
    folder: object
    servable: object


@pytest.fixture(scope="session")
def sentences():
    """Of mixed lengths, with tags to keep, and words that spelling or JSON could spoil."""
    words = ["Ta", "mee", "goll", "t’eh", "“", "”", 'a"b\\', "né", "כלב", "😀", "1 000", "."]
    rng = np.random.default_rng(0)
    return [
        Sentence(tuple(rng.choice(words, n).tolist()), tuple(rng.choice(TAGS, n).tolist()))
        for n in (5, 1, 12, 2, 8, 5)
    ]


@pytest.fixture(scope="session")
def export_of(tmp_path_factory):
    """A tiny parser with random weights for an architecture, exported once."""
    from tlstm_keras.models import Architecture, NeuralParser, ParserNetwork

    from .model_server import Servable

    @functools.cache
    def export(arcs):
        sizes = {"units": 4, "embedding_width": 6, "arc_width": 4, "label_width": 6, "width": 2}
        shape = Architecture(arcs, buckets=64, depth=1, vectors=(3, 4), **sizes)
        contracted = Sentence(("de", "le", "pain"), other_lines=[(0, "1-2\tdu" + "\t_" * 8)])
        tokenizer = Tokenizer.train([contracted] * 5).get_config()
        network = ParserNetwork(shape, labels=["root", "nsubj", "obl:été"], tokenizer=tokenizer)
        rng = np.random.default_rng(1)
        for weight in network.trainable_weights:
            weight.assign(rng.normal(0, 0.7, weight.shape))
        if arcs == "paper":
            network.word_vectors.set_vectors(["ta", "t'eh", "né"], rng.normal(size=(3, 4)))
        parser = NeuralParser(network)
        folder = tk.export(parser, tmp_path_factory.mktemp(arcs))
        return Exported(parser, folder, Servable(folder))

    return export


@pytest.fixture(scope="session")
def exported(export_of):
    return export_of("words")


@pytest.fixture(params=["words", "tags", "paper"])
def each_export(request, export_of):
    return export_of(request.param)


@pytest.fixture
def server(exported):
    from .model_server import ModelServer

    with ModelServer({1: exported.servable}) as running:
        yield running


@pytest.fixture(params=["rest", "grpc"])
def url(request, server):
    return getattr(server, request.param)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("tlstm_keras.serving.remote._FIRST_PAUSE", 0.001)
