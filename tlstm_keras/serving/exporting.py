"""Writing a neural parser as a version of a SavedModel."""

import errno
from pathlib import Path

import numpy as np
import tensorflow as tf

from ..models import NeuralParser
from ..mst import MstParser
from ..parsing import Parser
from ..pretrained import open_encoder
from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path
from .graph import signatures
from .layout import DESCRIPTION_FILE, GRAPH_FILE, WARMUP_FILE, Export, versions
from .warmup import write_warmup

_MAX_VERSION = 10**18 - 1


def write_version(model: Parser, output: StrPath, version: int | None = None) -> Path:
    """Writes a new version folder atomically, so a running server may be watching `output`."""
    base = Path(output)
    if (base / GRAPH_FILE).exists():
        raise InputError(f"{base}: this is one version of a model: give the folder above it")
    existing = versions(base)
    version = max(existing, default=0) + 1 if version is None else version
    if not 0 <= version <= _MAX_VERSION:
        raise InputError(f"a version must be from 0 to {_MAX_VERSION}, not {version}")
    folder = existing.get(version, base / str(version))
    taken = InputError(f"{folder}: this version exists already, and is never overwritten")
    if version in existing:
        raise taken
    parser = _neural_parser(model)
    try:
        with atomic_path(folder) as scratch:
            _write(parser, scratch)
    except OSError as error:
        # Another export got there first: a rename does not replace a folder that has content.
        if error.errno in (errno.ENOTEMPTY, errno.EEXIST) and folder.exists():
            raise taken from None
        raise
    return folder


def _neural_parser(model: Parser) -> NeuralParser:
    if isinstance(model, MstParser):
        raise InputError(
            "the linear parser (--preset mst) cannot be exported: it finds its features and "
            "scores in Python and has no TensorFlow graph; train a neural preset instead"
        )
    if not isinstance(model, NeuralParser):
        raise InputError("this parser is an export already: give the .keras file that it came from")
    if not all(np.isfinite(weights).all() for weights in model.network.get_weights()):
        raise InputError("the model has weights that are not finite, so it could serve no parse")
    return model


def _write(parser: NeuralParser, folder: Path) -> None:
    network = parser.network
    pretrained = network.architecture.pretrained
    description = Export(parser.description, has_encoder=pretrained is not None).to_json()
    # Only the weights are tracked, since tracking the network would save its optimiser's state too.
    module = tf.Module()
    module.weights = [weight.value for weight in network.weights]
    if pretrained:
        transformer = open_encoder(pretrained).transformer
        module.encoder = [weight.value for weight in transformer.backbone.weights]
        module.tokenizer = transformer.pieces.tokenizer
    # Saving fails on any other custom op than TensorFlow Text's, which a stock server would lack.
    options = tf.saved_model.SaveOptions(
        namespace_whitelist=["TFText"], experimental_custom_gradients=False
    )
    tf.saved_model.save(module, str(folder), signatures(network, description), options)
    (folder / DESCRIPTION_FILE).write_text(description, encoding="utf-8")
    write_warmup(folder / WARMUP_FILE)
