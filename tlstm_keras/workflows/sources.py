"""A source language: a translation and its parser, with caches for the slow work on them."""

import hashlib
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .. import __version__
from ..corpus import read_treebank
from ..corpus.bibles import Bible
from ..corpus.conllu_format import CONLLU_SUFFIXES, treebank_files
from ..parsing import Parser
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, cache_dir, cached, digest

if TYPE_CHECKING:
    from ..projection.parses import Parses


@dataclass(frozen=True)
class Source:
    """A translation to project from.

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
        """The files that the parser is to be trained on, or none for a ready parser."""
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
        return files

    def model(self) -> Path:
        """The parser's file, which for a treebank is trained if it is not in the cache."""
        from .loading import model_path

        assert not isinstance(self.parser, Parser)
        if not (files := self.treebank()):
            return model_path(self.parser)

        def train_into(path: Path) -> None:
            from .training import train

            log.info("Training a parser on %s", self.parser)
            train(files, path, preset="default")

        return cached(_trained_name(files), train_into)

    def open(self) -> Parser:
        from .loading import load

        return self.parser if isinstance(self.parser, Parser) else load(self.model())

    def check(self) -> None:
        """Finds the faults of a treebank now, and not after other sources have been trained."""
        if (files := self.treebank()) and not (cache_dir() / _trained_name(files)).exists():
            read_treebank(*files)


def _trained_name(treebank: list[Path]) -> str:
    return f"parsers/{digest(__version__, treebank)}.keras"


class ParsedBible:
    """A source's translation as parsed by its parser. Nothing slow is done until `load`.

    Attributes:
        identity: a name for the content of the parses.
    """

    def __init__(self, source: Source, bible: Bible, *, keep_scores: bool = False) -> None:
        from ..projection.parses import FORMAT

        self.source, self.bible, self._keep_scores = source, bible, keep_scores
        self._ready: Parses | None = None
        if isinstance(source.parser, Parser):
            # An object has no content to go by but what it does.
            self._ready = self._parse(bible.verses, source.parser)
            self._ready.write(content := io.BytesIO())
            self._method = hashlib.sha256(content.getbuffer()).hexdigest()
        else:
            parser = source.treebank() or source.model()
            self._method = digest(__version__, FORMAT, parser, keep_scores)
        self.identity = digest(self._method, list(bible.verses.items()))

    def load(self, keys: Iterable[str] | None = None) -> "Parses":
        """The parses of the whole translation, or at least of the verses with these keys."""
        from ..projection.parses import Parses

        if self._ready is not None:
            return self._ready
        verses = self.bible.verses
        if keys is not None and self.bible.numbered:
            # By whole books, so that all targets with the same books share the cache.
            books = {key.partition(".")[0] for key in keys}
            wanted = {key: text for key, text in verses.items() if key.partition(".")[0] in books}
            verses = wanted or verses

        def parse_into(path: Path) -> None:
            parser = self.source.open()
            log.info("Parsing %s", self.bible.name)
            with path.open("wb") as file:
                self._parse(verses, parser).write(file)

        name = f"parses/{digest(self._method, list(verses.items()))}.npz"
        with cached(name, parse_into).open("rb") as file:
            return Parses.read(file)

    def _parse(self, verses: Mapping[str, str], parser: Parser) -> "Parses":
        from ..projection.parses import Parses

        return Parses.make(verses, parser, self.bible.name, keep_scores=self._keep_scores)
