"""Exporting a model as a SavedModel."""

from pathlib import Path

from ..parsing import Parser
from ..support.storage import StrPath, refuse_to_overwrite
from .loading import load, model_files


def export(model: StrPath | Parser, output: StrPath, *, version: int | None = None) -> Path:
    """Writes `output/<version>/` for TF Serving, and returns that folder.

    Args:
        model: a neural parser, its file, or a shipped parser's code.
        version: a number that `output` does not have yet. By default, one more than its highest.
    """
    refuse_to_overwrite([output], model_files(model))
    parser = model if isinstance(model, Parser) else load(model)

    from ..serving.exporting import write_version

    return write_version(parser, output, version)
