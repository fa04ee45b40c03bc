"""The loader that TF Serving uses, from an older release, in a process without our Python."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tlstm_keras.serving import decode
from tlstm_keras.serving.client import ExportedParser
from tlstm_keras.serving.layout import Export
from tlstm_keras.serving.replies import read_outputs

from .raw_requests import plain_inputs, tagged_inputs

LIBRARY = os.environ.get("TLSTM_LIBTENSORFLOW")


class LibraryParser(ExportedParser):
    """Our client, with a running `run_with_c_api.py` in the place of a server."""

    def __init__(self, process, signatures):
        self.process, self.definitions = process, signatures
        (text,) = self.ask("describe", {"rows": np.array([0])})["description"]
        super().__init__(Export.from_json(text, "the library"))

    def ask(self, name, inputs):
        signature = self.definitions[name]
        feeds = {
            tensor.name: (inputs[key].shape, inputs[key].ravel().tolist())
            for key, tensor in signature.inputs.items()
        }
        fetches = {key: tensor.name for key, tensor in signature.outputs.items()}
        print(json.dumps({"feeds": feeds, "fetches": fetches}), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        return {key: np.array(flat, object).reshape(shape) for key, (shape, flat) in reply.items()}

    def _run(self, signature, inputs):
        return read_outputs(self.ask(signature, inputs))


@pytest.mark.skipif(LIBRARY is None, reason="set TLSTM_LIBTENSORFLOW: see .ci/libtensorflow")
def test_libtensorflow_runs_every_signature(each_export, sentences, gapped):
    parser, folder, servable = each_export
    script = Path(__file__).with_name("run_with_c_api.py")
    command = [sys.executable, "-I", "-S", script, LIBRARY, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline().startswith("2.19.")
        library = LibraryParser(run, servable.signatures)
        assert library.parse(sentences) == parser.parse(sentences)
        assert library.parse(gapped, keep_tags=True) == parser.parse(gapped, keep_tags=True)
        requests = {"serving_default": plain_inputs(gapped), "with_tags": tagged_inputs(gapped)}
        for name, inputs in requests.items():
            expected = decode(servable.run(name, inputs), gapped)
            assert decode(library.ask(name, inputs), gapped) == expected
    assert run.returncode == 0
