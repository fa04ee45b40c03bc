"""The files in export/."""

import json
import os
import re
import runpy
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf import descriptor_pool, message_factory, text_format, wrappers_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

import tlstm_keras as tk
from tlstm_keras.corpus import format_conllu
from tlstm_keras.serving import ServingError, decode
from tlstm_keras.serving.remote import RemoteParser

from .model_server import ModelServer
from .raw_requests import raw_parse

EXPORT = Path(__file__).parents[2] / "export"


def batching_parameters():
    """tensorflow-serving-api lacks this message. The fields are session_bundle_config.proto's."""
    file = FileDescriptorProto(name="b.proto", dependency=[wrappers_pb2.DESCRIPTOR.name])
    fields = file.message_type.add(name="BatchingParameters").field
    names = "max_batch_size", "batch_timeout_micros", "max_enqueued_batches", "num_batch_threads"
    for number, name in enumerate(names, 1):
        fields.add(name=name, number=number, type_name=".google.protobuf.Int64Value")
    fields.add(name="pad_variable_length_inputs", number=7, type="TYPE_BOOL")
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(wrappers_pb2.DESCRIPTOR.serialized_pb)
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("BatchingParameters"))()


def test_the_model_configuration_is_a_real_message():
    config = text_format.Parse((EXPORT / "models.config").read_text(), ModelServerConfig())
    (model,) = config.model_config_list.config
    assert (model.name, model.base_path) == ("parser", "/models/parser")
    assert model.model_version_policy.latest.num_versions == 2


def test_the_batching_configuration_takes_the_clients_requests():
    config = text_format.Parse((EXPORT / "batching.config").read_text(), batching_parameters())
    assert config.pad_variable_length_inputs
    assert config.max_batch_size.value >= RemoteParser.max_sentences


def test_compose_publishes_on_loopback_and_mounts_what_it_names():
    compose = (EXPORT / "compose.yaml").read_text()
    assert re.findall(r'- "?(\S*):\d+"?$', compose, re.M) == ["127.0.0.1:8500", "127.0.0.1:8501"]
    mounts = {inside: name for name, inside in re.findall(r"- \./(\S+):(\S+):ro", compose)}
    files = re.findall(r"_file=(\S+)", compose)
    assert len(files) == 2 and all((EXPORT / mounts[file]).is_file() for file in files)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_health_check_passes_only_once_the_ports_are_open():
    (check,) = re.findall(r'test: (\["CMD", .*)', (EXPORT / "compose.yaml").read_text())
    with ModelServer({}, loading=True) as server:
        port = re.findall(r":(\d+)/", server.rest)[0]
        command = json.loads(check.replace("8501", port))[1:]
        assert subprocess.run(command, capture_output=True).returncode != 0
        server.open_ports()
        assert subprocess.run(command).returncode == 0


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_curl_example(exported, server):
    command, environment = [EXPORT / "request.sh", server.rest], os.environ | {"no_proxy": "*"}
    reply = subprocess.run(command, capture_output=True, check=True, env=environment).stdout
    words = [["The", "dog", "did", "n’t", "bark", "."], ["Birds", "sing"]]
    assert decode(reply, words) == raw_parse(exported.servable, words)


def test_the_client_example(exported, server, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["client.py", server.rest])
    runpy.run_path(str(EXPORT / "client.py"))
    expected = exported.parser.parse("The dog didn't bark. Birds sing.")
    expected += raw_parse(exported.servable, [["Rain", "fell", "all", "night"]])
    assert capsys.readouterr().out == "".join(map(format_conllu, expected))


def test_the_request_in_the_manual(exported, server):
    page = (EXPORT.parent / "docs/serving.md").read_text("utf-8")
    (snippet,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    address = "http://127.0.0.1:8501/v1/models/parser"
    assert address in snippet
    names = {}
    exec(snippet.replace(address, server.rest), names)
    assert [names["sentence"]] == raw_parse(exported.servable, [names["words"]])


@pytest.mark.skipif(not shutil.which("tensorflow_model_server"), reason="needs TF Serving")
def test_a_real_server_gives_the_in_process_parses(each_export, sentences, tmp_path):
    parser, folder, _ = each_export
    config = (EXPORT / "models.config").read_text().replace("/models/parser", str(folder.parent))
    (tmp_path / "models.config").write_text(config)
    with socket.socket() as first, socket.socket() as second:
        first.bind(("127.0.0.1", 0))
        second.bind(("127.0.0.1", 0))
        ports = {"grpc": first.getsockname()[1], "http": second.getsockname()[1]}
    urls = [f"{scheme}://127.0.0.1:{port}/v1/models/parser" for scheme, port in ports.items()]
    command = [
        "tensorflow_model_server",
        f"--port={ports['grpc']}",
        f"--rest_api_port={ports['http']}",
        f"--model_config_file={tmp_path / 'models.config'}",
        "--enable_batching=true",
        f"--batching_parameters_file={EXPORT / 'batching.config'}",
    ]
    with subprocess.Popen(command) as process:
        try:
            for url in urls:
                served = tk.load(url)
                many = sentences * 30
                assert served.parse(many) == parser.parse(many)
                assert served.parse(many, keep_tags=True) == parser.parse(many, keep_tags=True)
                with pytest.raises(ServingError, match="Servable not found"):
                    tk.load(url + "2")
        finally:
            process.kill()
