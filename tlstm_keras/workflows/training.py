"""From a treebank to a model file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpus import Sentence, Tokenizer, read_treebank
from ..corpus.conllu_format import treebank_files
from ..parsing import Parser
from ..support.errors import InputError
from ..support.storage import StrPath
from .learning import Material, learn, sample
from .options import Options
from .threads import limit_op_threads

if TYPE_CHECKING:
    from ..models.fitting import OnEpoch


def train(
    treebanks: StrPath | Sequence[StrPath],
    output: StrPath,
    *,
    dev: StrPath | None = None,
    on_epoch: "OnEpoch | None" = None,
    **options: Any,
) -> Parser:
    """Trains a parser, writes it to `output` and returns it. A killed run resumes when repeated.

    Args:
        treebanks: CoNLL-U files, or folders, of which every CoNLL-U file is used.
        dev: trees on which to pick the best epoch. They are never trained on.
        on_epoch: gets the number of each finished epoch of a neural parser and its dev scores.
        options: the fields of `Options`.
    """
    choices = Options(**options)
    choices.check_output(output)
    limit_op_threads(choices.preset)
    paths = [treebanks] if isinstance(treebanks, str | os.PathLike) else list(treebanks)
    files = [file for path in paths for file in _files(Path(path), dev)]
    trees = sample(_trees(files, paths), choices)
    dev_trees = _trees([Path(dev)], [dev]) if dev else []
    identity = [files, [(s.words, s.heads, s.labels) for s in dev_trees]]
    material = Material(trees, identity, lambda: Tokenizer.train(trees), dev_trees)
    return learn(material, output, choices, on_epoch).parser


def _files(path: Path, dev: StrPath | None) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in treebank_files(path) if not (dev and file.samefile(dev))]


def _trees(files: list[Path], named: Sequence[StrPath]) -> list[Sentence]:
    if not files:
        raise InputError(f"{', '.join(map(str, named))}: found no CoNLL-U files to train on here")
    return read_treebank(*files)
