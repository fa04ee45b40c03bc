"""A source language: a translation and its parser."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..corpus import read_treebank
from ..corpus.bibles import Bible
from ..corpus.conllu_format import CONLLU_SUFFIXES, treebank_files
from ..parsing import Parser
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, cache_dir, cached, digest
from . import stages
from .loading import load, model_files, model_path
from .training import train
from .treebanks import split_of


@dataclass(frozen=True)
class Source:
    """A Bible in another language and a parser for that language, to project from.

    Attributes:
        bible: anything that `read_bible` takes, or its result.
        parser: a model file, the code of a shipped parser, a treebank file or folder (on which a
            parser is trained once), or a `Parser`, whose parses cannot be cached.
        alignments: a Pharaoh file of links, in place of those of our own word aligner.
    """

    bible: StrPath | Bible
    parser: StrPath | Parser
    alignments: StrPath | None = None

    def treebank(self) -> list[Path]:
        """Lists the files that the parser is to be trained on, or none for a ready parser."""
        if isinstance(self.parser, Parser):
            return []
        path = Path(self.parser)
        if path.suffix.lower() in CONLLU_SUFFIXES:
            return [path]
        if not path.is_dir():
            return []
        # A folder that happens to be called `en` does not hide the shipped parser.
        if not (files := treebank_files(path)) and str(self.parser) != path.name:
            raise InputError(f"{path}: found no CoNLL-U files here")
        return [file for file in files if split_of(file) != "test"] or files

    def trained_name(self) -> str | None:
        """Gives the cache name of the parser to train on the treebank, or None for a ready one."""
        files = self.treebank()
        return f"parsers/{digest(stages.TRAINING, files)}.keras" if files else None

    def ready_parser(self) -> StrPath | Parser:
        """Gives the parser's file, code or object. It trains a treebank's parser if needed."""
        if (name := self.trained_name()) is None:
            return self.parser

        def train_into(path: Path) -> None:
            log.info("Training a parser on %s", self.parser)
            train(self.treebank(), path)

        return cached(name, train_into)

    def open(self) -> Parser:
        parser = self.ready_parser()
        return parser if isinstance(parser, Parser) else load(model_path(parser))

    def check(self) -> None:
        """Reads any treebank now, so that its faults show before other sources are trained."""
        if (name := self.trained_name()) and not (cache_dir() / name).exists():
            read_treebank(*self.treebank())


def files_of(sources: Iterable[Source]) -> list[object]:
    """Lists all the files that the sources are read from, for `refuse_to_overwrite`."""
    return [part for s in sources for part in (s.bible, *model_files(s.parser), s.alignments)]
