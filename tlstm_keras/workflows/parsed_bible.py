"""Parsing a source's Bible, and caching the parses."""

import hashlib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..corpus.bibles import Bible
from ..parsing import Parser
from ..projection.parses import Parses
from ..support.progress import log
from ..support.storage import cached, digest
from . import stages
from .loading import model_path
from .sources import Source


class ParsedBible:
    """A source's translation as parsed by its parser. Nothing slow is done until `load`.

    Attributes:
        identity: a name for the content of the parses.
    """

    def __init__(self, source: Source, bible: Bible, *, keep_scores: bool = False) -> None:
        self.source, self.bible, self._keep_scores = source, bible, keep_scores
        self._ready: Parses | None = None
        if isinstance(source.parser, Parser):
            # An object has no file to take a checksum of, so its parses stand for it.
            self._ready = self._parse(bible.verses, source.parser)
            self._ready.write(content := io.BytesIO())
            self._method = hashlib.sha256(content.getbuffer()).hexdigest()
        else:
            parser = source.trained_name() or model_path(source.parser)
            self._method = digest(stages.PARSES, parser, keep_scores)
        self.identity = digest(self._method, list(bible.verses.items()))

    def load(self, keys: Iterable[str] | None = None) -> Parses:
        """Gives the parses of the whole translation, or at least of the verses with these keys."""
        if self._ready is not None:
            return self._ready
        verses = self.bible.verses
        if keys is not None and self.bible.numbered:
            # Whole books are parsed, so that all targets with the same books share the cache entry.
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

    def _parse(self, verses: Mapping[str, str], parser: Parser) -> Parses:
        return Parses.make(verses, parser, self.bible.name, keep_scores=self._keep_scores)
