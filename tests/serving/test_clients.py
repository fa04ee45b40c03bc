import json
import socket
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf
from tensorflow_serving.apis.predict_pb2 import PredictResponse

import tlstm_keras as tk
from tlstm_keras.corpus import InputError, Sentence, format_conllu
from tlstm_keras.corpus.marks import mark_checked, without_marks
from tlstm_keras.serving import ServingError, decode, open_parser

from .model_server import Failure, ModelServer
from .raw_requests import plain_inputs, scoring_inputs

BUSY = Failure("UNAVAILABLE", "The batch scheduling queue is full")
QUEUED = Failure("RESOURCE_EXHAUSTED", "Run() timeout exceeded while waiting in batching queue")
TOO_SLOW = Failure("DEADLINE_EXCEEDED", "Timed out waiting for notification")


def first_requests(server):
    """The inputs of those requests for scores that do not ask again for the labels of a tree."""
    scored = (inputs for _, signature, inputs in server.requests if signature == "scores")
    return [inputs for inputs in scored if (inputs["heads"] < 0).all()]


def without_second_requests(parser):
    """A parser that asks for no labels, so that each batch is just one request."""
    inventories = parser.description.inventories
    untaught = inventories | {"labels": replace(inventories["labels"], taught=False)}
    return parser.with_description(replace(parser.description, inventories=untaught))


@pytest.mark.parametrize("keep_tags", [False, True])
def test_served_parses_and_scores_are_the_in_process_ones(exported, url, sentences, keep_tags):
    served = tk.load(url).analyse(sentences, keep_tags=keep_tags)
    own = exported.parser.analyse(sentences, keep_tags=keep_tags)
    for theirs, ours in zip(served, own, strict=True):
        assert theirs.sentence == ours.sentence
        assert theirs.sentence.lemmas and theirs.sentence.labels
        np.testing.assert_allclose(theirs.scores, ours.scores, atol=1e-5)


def test_the_tokeniser_comes_from_the_server(exported, url):
    parsed = tk.load(url).parse("du pain ne\u0301")
    assert list(parsed[0].words) == ["de", "le", "pain", "né"]
    assert parsed == exported.parser.parse("du pain ne\u0301")


@pytest.mark.parametrize("keep_tags", [False, True])
def test_the_padding_of_a_batching_server_changes_nothing(
    exported, server, url, sentences, keep_tags
):
    server.neighbours = [scoring_inputs([Sentence(["long"] * 30)])] * 2
    served = tk.load(url).parse(sentences, keep_tags=keep_tags)
    assert [width for _, width in server.batches] == [30, 30]
    assert served == exported.parser.parse(sentences, keep_tags=keep_tags)


def test_requests_hold_sentences_of_like_length_and_fit_the_server(exported, server, url):
    sentences = [[f"w{i}"] * (1 + i % 3) for i in range(150)] + [["long"] * 200]
    assert tk.load(url).parse(sentences) == exported.parser.parse(sentences)
    shapes = sorted(inputs["words"].shape for inputs in first_requests(server))
    assert shapes == [(1, 200), (22, 1), (64, 2), (64, 3)]


def test_a_long_sentence_is_never_merged_with_the_clients_short_ones(exported, server):
    parser = open_parser(server.grpc, retries=0)
    server.batch_timeout = 0.2
    sentences = [["long"] * 400] + [["short"] * 3] * 30  # Merged, they are over the graph's limit.
    assert parser.parse(sentences) == exported.parser.parse(sentences)
    assert set(server.batches) == {(1, 400), (30, 3)}


def test_like_requests_still_go_together_and_are_merged(exported, server, url):
    parser, own = map(without_second_requests, (tk.load(url), exported.parser))
    server.batch_timeout, server.max_batch_size = 30, 3
    texts = [[["a"] * 4], [["b"] * 7], [["c"] * 5]]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(parser.parse, texts)) == list(map(own.parse, texts))
    assert server.batches == [(3, 7)]


def test_a_client_keeps_to_its_version(export_of, server, url, sentences):
    old, new = export_of("words"), export_of("tags")
    early = tk.load(url)
    server.servables[2], server.labels["stable"] = new.servable, 1
    assert (
        tk.load(url).parse(sentences) == new.parser.parse(sentences) != old.parser.parse(sentences)
    )
    for parser in (early, tk.load(f"{url}/versions/1"), tk.load(f"{url}/labels/stable")):
        assert parser.parse(sentences) == old.parser.parse(sentences)
    del server.servables[1]
    with pytest.raises(ServingError, match=r"Specific\(parser, 1\).*load it again"):
        early.parse(sentences)


def test_a_busy_server_is_tried_again_but_not_for_ever(exported, server, url, sentences):
    parser = open_parser(url, retries=2)
    server.faults = [BUSY, QUEUED]
    assert parser.parse(sentences) == exported.parser.parse(sentences)
    server.faults = [BUSY] * 4
    with pytest.raises(ServingError, match="versions/1: The batch scheduling queue is full"):
        parser.parse(sentences)
    assert len(server.faults) == 1


def test_a_request_that_was_merged_with_a_bad_one_is_repeated(exported, server, url, sentences):
    no_words = {"lengths": np.zeros(len(sentences), np.int32)}
    server.neighbours = [scoring_inputs(sentences) | no_words]
    assert tk.load(url).parse(sentences) == exported.parser.parse(sentences)
    assert len(first_requests(server)) == 2


@pytest.mark.parametrize("fault", ["drop", "cut"])
def test_a_dropped_connection_is_mended_or_reported(exported, server, sentences, fault):
    server.faults = [fault]
    assert tk.load(server.rest).parse(sentences) == exported.parser.parse(sentences)
    server.faults = [fault] * 2
    with pytest.raises(ServingError, match="the connection broke"):
        open_parser(server.rest, retries=1).parse(sentences)


def test_a_grpc_server_that_has_gone_is_reported(server, sentences):
    parser = tk.load(server.grpc)
    server.__exit__()
    with pytest.raises(ServingError, match="UNAVAILABLE"):
        parser.parse(sentences)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Failure("INTERNAL", "out of\nmémoire"), "out of mémoire"),
        ("stall", "within 0.1 seconds"),
        (TOO_SLOW, r"Timed out waiting for notification \((HTTP 504|gRPC DEADLINE_EXCEEDED)"),
    ],
)
def test_errors_and_time_outs_are_not_repeated(server, url, sentences, fault, message):
    parser = tk.load(url)
    server.faults = [fault, BUSY]
    if fault == "stall":
        parser.timeout = 0.1
    with pytest.raises(ServingError, match=message):
        parser.parse(sentences)
    assert BUSY in server.faults


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (b"<html>Sign in</html>", "Sign in"),
        (b'{"predictions": [1.5]}', "not the reply of a parser"),
        (b'{"outputs": {"scores": [[[0, 0]]], "tags": [["X"]], "labels": [["root"]]}}', "lacks"),
        (b'{"outputs": {"scores": [[[0, 0]]], "heads": [[0]]}}', "lacks"),
    ],
)
def test_an_answer_that_is_not_the_models_is_refused(server, answer, message):
    server.faults = [answer]
    with pytest.raises(ServingError, match=message):
        tk.load(server.rest).parse([["a"]])


def test_the_reply_of_another_model_under_the_same_version_is_refused(export_of, server, url):
    parser = tk.load(url)
    server.servables[1] = export_of("tags").servable
    with pytest.raises(ServingError, match="lacks feats_classes.*load it again"):
        parser.parse([["a"]])


def test_an_unknown_model_is_one_line_with_the_servers_words(url, tlstm, tmp_path):
    (tmp_path / "text.txt").write_text("Ta mee.")
    status, _, errors = tlstm("parse", url + "2", tmp_path / "text.txt")
    assert status == 1 and errors.count("\n") == 1
    assert "Servable not found for request: Latest(parser2)" in errors


@pytest.mark.parametrize("scheme", ["http", "grpc"])
def test_a_port_without_a_server_is_reported(scheme):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"{scheme}://127.0.0.1:{ours.getsockname()[1]}/v1/models/parser"
        with pytest.raises(ServingError, match=f"{url}: .*refused"):
            open_parser(url, startup=0.05)
        with pytest.raises(ServingError, match="refused"):
            open_parser(url, retries=0, startup=3600)


@pytest.mark.parametrize("protocol", ["rest", "grpc"])
def test_a_server_that_is_still_loading_is_waited_for(exported, sentences, protocol):
    with ModelServer({1: exported.servable}, loading=True) as server:
        # That is long after the ordinary retries, whose pauses are short in these tests.
        (loading := threading.Timer(0.5, server.open_ports)).start()
        try:
            parser = tk.load(getattr(server, protocol))
        finally:
            loading.join()
        assert parser.parse(sentences) == exported.parser.parse(sentences)


@pytest.mark.parametrize("url", ["http://127.0.0.1:1", "ftp://127.0.0.1/v1/models/a", "grpc://"])
def test_a_url_that_names_no_model_is_explained(url):
    with pytest.raises(InputError, match="expected http://HOST:PORT/v1/models/NAME"):
        open_parser(url)


def test_the_command_parses_over_rest_without_tensorflow(exported, server):
    code = (
        "import sys; sys.modules.update(tensorflow=None, keras=None, grpc=None)\n"
        "from tlstm_keras.cli.main import main\n"
        "main(['parse', sys.argv[1], '--input-format', 'text'])\n"
        "main(['parse', sys.argv[2]])"
    )
    command = [sys.executable, "-c", code, server.rest, server.grpc]
    run = subprocess.run(command, input="T’eh mie.", capture_output=True, encoding="utf-8")
    assert run.stdout == "".join(map(format_conllu, exported.parser.parse("T’eh mie.")))
    assert "tlstm-keras[grpc]" in run.stderr


def test_one_call_decodes_a_reply_in_any_form(exported, server, sentences):
    def post(body):
        server.neighbours = [plain_inputs([Sentence(["long"] * 20)])]
        with urllib.request.urlopen(f"{server.rest}:predict", json.dumps(body).encode()) as reply:
            return reply.read()

    inputs = plain_inputs(sentences)
    columns = {key: array.tolist() for key, array in inputs.items()}
    rows = post({"instances": [dict(zip(columns, row)) for row in zip(*columns.values())]})
    arrays = exported.servable.run("serving_default", inputs)
    expected = decode(arrays, sentences)
    for reply in (
        rows,
        rows.decode(),
        json.loads(rows, parse_constant=pytest.fail),
        post({"inputs": columns}),
        PredictResponse(outputs={key: tf.make_tensor_proto(a) for key, a in arrays.items()}),
        {key: tf.constant(array) for key, array in arrays.items()},
    ):
        assert decode(reply, sentences) == expected
    words = [sentence.words for sentence in sentences]
    assert list(map(without_marks, decode(rows, words))) == expected
    assert decode(rows, words, decoder="eisner") == decode(arrays, words, decoder="eisner")
    assert decode(rows, words, decoder="eisner") != decode(rows, words)
    checked = [mark_checked(tree) for tree in decode(rows, words, decoder="eisner")]
    assert decode(rows, checked) == checked


def test_the_decoder_refuses_the_reply_to_another_request(exported, sentences):
    reply = exported.servable.run("serving_default", plain_inputs(sentences))
    with pytest.raises(InputError, match="for 6 sentences, not for 2"):
        decode(reply, sentences[:2])
    with pytest.raises(InputError, match="sentence 2 has 8 words, and its reply has 1"):
        decode(reply, sentences[::-1])
    with pytest.raises(ServingError, match="expected scores of shape"):
        decode(reply | {"scores": reply["scores"][..., 1:]}, sentences)
    with pytest.raises(ServingError, match="^Missing 'inputs'"):
        decode("{\"error\": \"Missing 'inputs' or 'instances' key\"}", sentences)
