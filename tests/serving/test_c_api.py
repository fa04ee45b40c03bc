"""The loader that TF Serving uses, from an older release, in a process without our Python."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tlstm_keras.parsing import network_inputs
from tlstm_keras.parsing.batched import pad_strings
from tlstm_keras.serving import decode

LIBRARY = os.environ.get("TLSTM_LIBTENSORFLOW")


@pytest.mark.skipif(LIBRARY is None, reason="set TLSTM_LIBTENSORFLOW: see .ci/libtensorflow")
def test_libtensorflow_runs_every_signature(each_export, sentences):
    parser, folder, servable = each_export
    arrays = network_inputs(sentences, keep_tags=True)
    arrays |= {"words": pad_strings([s.words for s in sentences]), "rows": np.array([0])}
    requests = [
        {
            "feeds": {
                tensor.name: (arrays[key].shape, arrays[key].ravel().tolist())
                for key, tensor in signature.inputs.items()
            },
            "fetches": {key: tensor.name for key, tensor in signature.outputs.items()},
        }
        for signature in map(servable.signature, ("serving_default", "with_tags", "describe"))
    ]
    script = Path(__file__).with_name("run_with_c_api.py")
    command = [sys.executable, "-I", "-S", script, LIBRARY, folder]
    run = subprocess.run(command, input=json.dumps(requests), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    predicted, kept, described = (
        {key: np.array(values, object).reshape(shape) for key, (shape, values) in reply.items()}
        for reply in result["replies"]
    )
    assert result["version"].startswith("2.19.")
    assert decode(predicted, sentences) == parser.parse(sentences)
    assert decode(kept, sentences) == parser.parse(sentences, keep_tags=True)
    assert json.loads(described["description"][0])["labels"] == list(parser.label_names)
