"""Opening a parser of any kind."""

import os
import zipfile
from pathlib import Path

from .. import mst, shipped
from ..advising import with_translator
from ..parsing import Parser
from ..support.errors import InputError
from ..support.storage import StrPath
from .threads import limit_op_threads


def load(model: StrPath) -> Parser:
    """Opens a model file, a shipped parser by its code, a SavedModel folder or a server's URL."""
    location = os.fspath(model)
    if "://" in location or (Path(model).is_dir() and location not in shipped.codes()):
        if "://" not in location:
            limit_op_threads()
        from ..serving import open_parser

        return open_parser(location)
    path = model_path(model)
    if mst.is_model_file(path):
        return mst.MstParser.load(path)
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path}: this is not a model file, or it is cut short or damaged")
    limit_op_threads()
    from ..models import NeuralParser

    return with_translator(NeuralParser.load(path))


def model_files(model: object) -> list[object]:
    """Lists the files that a model is read from, for `refuse_to_overwrite`."""
    return [shipped.FOLDER / f"{model}.keras" if model in shipped.codes() else model]


def model_path(model: StrPath) -> Path:
    """Gives the file that a model's path or a shipped parser's code stands for."""
    if os.fspath(model) in shipped.codes():
        return shipped.FOLDER / f"{model}.keras"
    if not Path(model).is_file():
        codes = ", ".join(shipped.codes())
        raise InputError(f"{model}: no such model file, and no such shipped parser ({codes})")
    return Path(model)
