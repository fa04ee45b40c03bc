"""Every column of a served parse, from our clients and from a raw reply."""

import json
from dataclasses import replace

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.corpus import Sentence
from tlstm_keras.corpus.lexicon import Entry
from tlstm_keras.models import NeuralParser
from tlstm_keras.parsing.ud import broken_rules
from tlstm_keras.serving import decode
from tlstm_keras.serving.layout import Export
from tlstm_keras.training.lexicon_learning import learn_lexicon

from .model_server import ModelServer, Servable
from .raw_requests import plain_inputs, raw_parse, scoring_inputs, tagged_inputs

GRPC_DEFAULT_LIMIT = 4 << 20


def clients(folder, server):
    """One of each kind. The server merges each request with a longer one."""
    server.neighbours = [scoring_inputs([Sentence(["long"] * 30)])] * 100
    return [tk.load(location) for location in (folder, server.rest, server.grpc)]


@pytest.fixture(scope="module")
def many(sentences):
    """Enough short sentences for a weak model's best heads to make a tree in some."""
    words = sorted({word for sentence in sentences for word in sentence.words})
    rng = np.random.default_rng(2)
    return [tuple(rng.choice(words, 1 + i % 4).tolist()) for i in range(200)]


@pytest.fixture(scope="module")
def large(exported, tmp_path_factory):
    """The parser and export of a model with a lexicon, which remembers very many lemmas."""
    description = exported.parser.description
    entries = [Entry("mee", ("PRON",), "mish"), Entry("goll", ("NOUN", "VERB"))]
    lemmas = description.inventories["lemmas"]
    memory = {**lemmas.memory, "X": {f"{n:é>100}": "lemma" for n in range(25_000)}}
    described = replace(
        description,
        inventories=description.inventories | {"lemmas": replace(lemmas, memory=memory)},
        lexicon=learn_lexicon(entries, (), description.orthography),
    )
    parser = NeuralParser(exported.parser.network.redescribed(described))
    folder = tk.export(parser, tmp_path_factory.mktemp("large"))
    return parser, folder, Servable(folder)


def test_every_client_fills_the_gaps_in_given_tags_as_in_process(exported, server, gapped):
    expected = exported.parser.parse(gapped, keep_tags=True)
    assert all(s.lemmas and "_" not in s.tags for s in expected) and any(s.feats for s in expected)
    assert [s.tags[::2] for s in expected] == [s.tags[::2] for s in gapped]
    for client in clients(exported.folder, server):
        assert client.parse(gapped, keep_tags=True) == expected


def test_only_a_tree_that_overrides_a_best_head_is_asked_for_again(exported, server, url, many):
    served = tk.load(url)
    assert served.parse(many) == exported.parser.parse(many)
    again = [inputs for *_, inputs in server.requests[1:] if (inputs["heads"] >= 0).any()]
    assert 0 < sum(len(inputs["words"]) for inputs in again) < len(many)
    differing_labels = 0
    for inputs in again:
        best = exported.servable.run("scores", inputs | {"heads": -np.ones_like(inputs["heads"])})
        decoded = exported.servable.run("scores", inputs)
        assert (best["heads"] != decoded["heads"]).any(1).all()
        labels = [reply["label_scores"].argmax(-1) for reply in (best, decoded)]
        differing_labels += np.count_nonzero(labels[0] != labels[1])
    assert differing_labels


def test_a_model_that_was_never_taught_tags_leaves_them_open(export_of, sentences, gapped):
    parser, folder, servable = export_of("untagged")
    expected = parser.parse(gapped, keep_tags=True)
    assert [s.tags for s in expected] == [s.tags for s in gapped]
    bare = [s.words for s in sentences]
    with ModelServer({1: servable}) as server:
        for client in clients(folder, server):
            assert client.parse(gapped, keep_tags=True) == expected
            assert client.parse(bare) == parser.parse(bare)
    assert not any(s.tags or s.lemmas or s.feats for s in raw_parse(servable, bare))
    raw = decode(servable.run("with_tags", tagged_inputs(gapped)), gapped)
    assert [s.tags for s in raw] == [s.tags for s in gapped]


def test_every_client_follows_the_stored_lexicon(exported, large, sentences):
    parser, folder, servable = large
    expected = parser.parse(sentences)
    found = {row for s in expected for row in zip(s.words, s.tags, s.lemmas)}
    assert {row for row in found if row[0] == "mee"} == {("mee", "PRON", "mish")}
    assert {tag for word, tag, _ in found if word == "goll"} <= {"NOUN", "VERB"}
    with ModelServer({1: servable}) as server:
        for client in clients(folder, server):
            assert client.parse(sentences) == expected
    words = [s.words for s in sentences]
    assert raw_parse(servable, words) == raw_parse(exported.servable, words)


def test_a_description_above_the_usual_limit_of_grpc_arrives_whole(large):
    parser, _, servable = large
    with ModelServer({1: servable}) as server:
        served = tk.load(server.grpc)
        assert server.reply_bytes > GRPC_DEFAULT_LIMIT
    texts = [Export(side.description).to_json() for side in (served, parser)]
    assert json.loads(texts[0]) == json.loads(texts[1])


def test_a_raw_reply_gives_valid_trees_with_lemmas_and_features(exported, sentences, many):
    parsed = raw_parse(exported.servable, [*(s.words for s in sentences), *many])
    assert [fault for sentence in parsed for fault in broken_rules(sentence)] == []
    assert all(s.lemmas for s in parsed) and any(s.feats for s in parsed)
    assert any(lemma != word for s in parsed for word, lemma in zip(s.words, s.lemmas))


def test_a_raw_reply_keeps_the_given_tags(exported, sentences, gapped):
    for batch, step in ((sentences, 1), (gapped, 2)):
        reply = exported.servable.run("with_tags", tagged_inputs(batch))
        parsed = decode(reply, [s.words for s in batch])
        assert [s.tags[::step] for s in parsed] == [s.tags[::step] for s in batch]
        assert not any("_" in s.tags for s in parsed)


def test_a_raw_parse_differs_only_where_the_tree_overrides_a_best_head(export_of, many):
    parser, _, servable = export_of("paper")
    differing = 0
    for raw, own in zip(raw_parse(servable, many), parser.analyse(map(Sentence, many))):
        assert (raw.tags, raw.heads) == (own.sentence.tags, own.sentence.heads)
        differs = np.array(raw.labels) != np.array(own.sentence.labels)
        assert not (differs & (own.scores.argmax(1) == raw.heads)).any()
        differing += differs.sum()
    assert differing


def test_a_raw_parse_has_the_best_rule_where_the_model_remembers_a_lemma(exported):
    batch = [Sentence(("Ta",), ("VERB",)), Sentence(("goll",), ("VERB",))]
    reply = exported.servable.run("with_tags", tagged_inputs(batch))
    assert [s.lemmas for s in exported.parser.parse(batch, keep_tags=True)] == [("bee",), ("gow",)]
    reply["lemma_rules"][:] = "lower\t\t\t\ts"
    assert [s.lemmas for s in decode(reply, batch)] == [("tas",), ("golls",)]
    assert [s.feats or ("_",) for s in decode(reply, batch)] == [
        (name.decode(),) for (name,) in reply["feats"]
    ]


def test_a_raw_parse_changes_no_column_that_the_user_has_filled(exported):
    batch = [Sentence(("Ta", "mee"), lemmas=("mine", "_")), Sentence(("goll",))]
    parsed = decode(exported.servable.run("serving_default", plain_inputs(batch)), batch)
    assert [s.lemmas for s in parsed] == [("mine", "_"), None]
