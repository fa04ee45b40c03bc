"""Parsing with a SavedModel in this process."""

import importlib
from pathlib import Path

import tensorflow as tf

from ..models.execution import run_graph
from ..parsing.replies import Arrays
from ..pretrained.files import require_extra
from ..support.errors import InputError
from ..support.storage import StrPath
from .client import ExportedParser
from .layout import DESCRIPTION_FILE, GRAPH_FILE, Export, versions


class SavedModelParser(ExportedParser):
    """Runs the export in a version folder, or the newest one in a base folder."""

    def __init__(self, folder: StrPath) -> None:
        folder = Path(folder)
        if not (folder / GRAPH_FILE).exists() and (found := versions(folder)):
            folder = found[max(found)]
        description = folder / DESCRIPTION_FILE
        if not description.is_file():
            raise InputError(f"{folder}: there is no SavedModel from `tlstm export` here")
        super().__init__(Export.from_json(description.read_bytes(), description))
        if self._has_encoder:
            require_extra(("tensorflow_text",))
            importlib.import_module("tensorflow_text")  # It registers the tokeniser's ops.
        try:
            self._model = tf.saved_model.load(str(folder))
        # Protobuf, the checkpoint reader and Python each raise their own error types.
        except Exception as error:
            cause = str(error).partition("\n")[0][:200]
            raise InputError(f"{folder}: the SavedModel is damaged ({cause})") from error

    def _run(self, signature: str, inputs: Arrays) -> Arrays:
        return run_graph(self._model.signatures[signature], inputs)
