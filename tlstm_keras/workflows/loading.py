"""Opening a parser of any kind."""

import functools
import os
import zipfile
from pathlib import Path
from typing import TypeVar

from .. import mst, shipped
from ..parsing import BatchedParser, Parser
from ..support.errors import InputError
from ..support.storage import StrPath
from .threads import limit_op_threads

AnyParser = TypeVar("AnyParser", bound=Parser)


def load(model: StrPath) -> Parser:
    """Opens a model file, a shipped parser by its code, a SavedModel folder or a server's URL."""
    location = os.fspath(model)
    if "://" in location or (Path(model).is_dir() and location not in shipped.codes()):
        if "://" not in location:
            limit_op_threads()
        from ..serving import open_parser

        return with_translator(open_parser(location))
    path = model_path(model)
    if mst.is_model_file(path):
        return mst.MstParser.load(path)
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path}: this is not a model file, or it is cut short or damaged")
    limit_op_threads()
    from ..models import NeuralParser

    return with_translator(NeuralParser.load(path))


@functools.cache
def load_shipped(code: str) -> Parser:
    """A shipped parser that is opened once, for the translations in its language."""
    return load(code)


def with_translator(parser: AnyParser, *, trained: bool = True) -> AnyParser:
    """Lets a parser that has dictionaries use the translations of the sentences that it parses.

    Args:
        trained: whether its network has learnt from translated sentences already.
    """
    if isinstance(parser, BatchedParser) and (description := parser.description).dictionaries:
        from .translating import Translator

        translator = Translator(description.dictionaries, description.orthography, load_shipped)
        parser.advisers = [*parser.advisers, functools.partial(translator.advise, parser, trained)]
    return parser


def model_files(model: object) -> list[object]:
    """What a model is read from, for `refuse_to_overwrite`."""
    return [shipped.FOLDER / f"{model}.keras" if model in shipped.codes() else model]


def model_path(model: StrPath) -> Path:
    """The file that a model's path or a shipped parser's code stands for."""
    if os.fspath(model) in shipped.codes():
        return shipped.FOLDER / f"{model}.keras"
    if not Path(model).is_file():
        codes = ", ".join(shipped.codes())
        raise InputError(f"{model}: no such model file, and no such shipped parser ({codes})")
    return Path(model)
