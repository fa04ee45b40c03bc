import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.corpus import TAGS, Sentence, Tokenizer
from tlstm_keras.description import Description
from tlstm_keras.outputs import Inventory
from tlstm_keras.training.training_set import learnt_inventories

WORDS = ["Ta", "mee", "goll", "t’eh", "“", "”", 'a"b\\', "né", "כלב", "😀", "1 000", "."]


class Exported(NamedTuple):
    parser: object
    folder: object
    servable: object


@pytest.fixture(scope="session")
def sentences():
    """Of mixed lengths, with tags to keep, and words that spelling or JSON could spoil."""
    rng = np.random.default_rng(0)
    return [
        Sentence(tuple(rng.choice(WORDS, n).tolist()), tuple(rng.choice(TAGS, n).tolist()))
        for n in (5, 1, 12, 2, 8, 5)
    ]


@pytest.fixture(scope="session")
def gapped(sentences):
    """The same sentences with every other tag left open."""
    return [
        Sentence(s.words, tuple("_" if i % 2 else tag for i, tag in enumerate(s.tags)))
        for s in sentences
    ]


def _description(kind):
    """Only the model that reads words has lemmas and features. The paper's is not UD's."""
    contracted = Sentence(("de", "le", "pain"), other_lines=[(0, "1-2\tdu" + "\t_" * 8)])
    plain = Description(tokenizer=Tokenizer.train([contracted] * 5), ud_rules=kind != "paper")
    plain = plain.with_classes(labels=["root", "nsubj", "obl:été", "obj", "conj", "amod"])
    if kind == "untagged":
        return replace(plain, inventories=plain.inventories | {"tags": Inventory(TAGS, False)})
    if kind != "words":
        return plain
    annotated = Sentence(
        ("Ta", "mee", "goll", "né", "כלב"),
        ("VERB", "PRON", "VERB", "ADJ", "NOUN"),
        lemmas=("bee", "mees", "gow", "renée", "כלב"),
        feats=("Tense=Pres", "Number=Sing|Person=1", "VerbForm=Inf", "Gender=Masc", "_"),
    )
    return replace(plain, inventories=learnt_inventories([annotated] * 5, plain))


@pytest.fixture(scope="session")
def export_of(tmp_path_factory):
    """A tiny parser with random weights, exported once. `untagged` was never taught tags."""
    from tlstm_keras.models import Architecture, NeuralParser, ParserNetwork

    from .model_server import Servable

    @functools.cache
    def export(kind):
        arcs = "words" if kind == "untagged" else kind
        sizes = {"units": 4, "embedding_width": 6, "arc_width": 4, "label_width": 6, "width": 2}
        shape = Architecture(arcs, buckets=64, depth=1, vectors=(3, 4), output_width=6, **sizes)
        network = ParserNetwork(shape, description=_description(kind))
        rng = np.random.default_rng(1)
        for weight in network.trainable_weights:
            weight.assign(rng.normal(0, 0.7, weight.shape))
        # Without biases, the best class depends on the word and on its head.
        for classifier in network.classifiers.values():
            for name, weight in classifier.named_weights().items():
                weight.assign(weight * (0 if name.endswith("bias") else 2))
        if arcs == "paper":
            vectors = rng.normal(size=(3, 4))
            network.featuriser.word_vectors.set_vectors(["ta", "t'eh", "né"], vectors)
        parser = NeuralParser(network)
        folder = tk.export(parser, tmp_path_factory.mktemp(kind))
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
