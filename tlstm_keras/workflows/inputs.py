"""The texts and parsers of a projection."""

import dataclasses
import functools
import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import shipped
from ..corpus import Tokenizer
from ..corpus.bibles import Bible, read_bible
from ..parsing import Parser
from ..projection import Settings
from ..projection.clitics import split_clitics
from ..projection.pairing import make_bitext, pair_passages
from ..projection.pharaoh import read_pharaoh
from ..projection.plan import Plan, Voter
from ..projection.stops import with_stops
from ..projection.text import Bitext, Text
from ..support.errors import InputError
from ..support.storage import StrPath, digest
from . import stages
from .credits import bible_ingredient, model_ingredient, repair_ingredient
from .parsed_bible import ParsedBible
from .source_checks import check_sources
from .source_choice import chosen_sources
from .sources import Source

_DEFAULTS = Settings()


class Inputs:
    """The texts and parsers of a projection, read and named by their content.

    Attributes:
        tokenizer: the one that was given, or else one that has learnt from the target's text.
        target: the tokenised target.
        settings: how it is to be projected onto.
        parsed: the parses of each source that votes.
        name: the TFDS configuration name, which changes with the inputs, the settings and the
            versions of the stages.
    """

    def __init__(
        self,
        target: StrPath | Bible,
        sources: Sequence[Source],
        settings: Settings = _DEFAULTS,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        if not sources:
            raise InputError("expected at least one source to project from")
        self.bible, self.settings = as_bible(target), settings
        bibles = [as_bible(source.bible) for source in sources]
        check_sources(self.bible, list(zip(sources, bibles)))
        self.tokenizer = tokenizer or Tokenizer.from_text(self.bible.verses.values())
        self.target = Text.tokenize(self.bible.verses, self.tokenizer, self.bible.name)
        if tokenizer is None:
            self.target = with_stops(split_clitics(self.target))
        voting = chosen_sources(self.bible, self.target, list(zip(sources, bibles)), settings)
        self._alignments = [Path(s.alignments) if s.alignments else None for s, _ in voting]
        self.parsed = [ParsedBible(*own, keep_scores=settings.projects_scores) for own in voting]
        self._others = [own for own in zip(sources, bibles) if own not in voting]
        # The seed matters only for blanking.
        numbers = {"blank": float(settings.blank), "seed": settings.seed if settings.blank else 0}
        content = digest(
            stages.PROJECTION,
            dataclasses.asdict(settings) | numbers,
            list(self.bible.verses.items()),
            self.target.to_json(),
            [self.bible.numbered, *(parsed.bible.numbered for parsed in self.parsed)],
            settings.repair_file,
            [parsed.identity for parsed in self.parsed],
            self._alignments,
        )
        self.name = f"{short_name(self.bible.name)}_{content}"

    @functools.cached_property
    def plan(self) -> Plan:
        """Pairs the verses and checks all that can be checked without training or parsing."""
        return Plan(
            self.target, list(map(self._voter, self.parsed, self._alignments)), self.settings
        )

    def bitext(self, code: str) -> Bitext | None:
        """Pairs the target with this shipped parser's Bible, even if that source has no vote."""
        others = (ParsedBible(*own) for own in self._others if own[0].parser == code)
        for parsed in itertools.chain(self.parsed, others):
            if parsed.source.parser == code:
                voter = self._voter(parsed, None)
                return make_bitext(self.target, voter.parses().text, voter.pairs)
        return None

    def _voter(self, parsed: ParsedBible, alignments: Path | None) -> Voter:
        """Gives the source with this index, with its verses paired with the target's."""
        pairs = pair_passages(self.bible, parsed.bible)
        parsed.source.check()
        links = read_pharaoh(alignments, len(pairs)) if alignments else None
        load = functools.partial(parsed.load, {key for pair in pairs for key in pair.source})
        return Voter(parsed.bible.name, pairs, load, links)

    def credited(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Adds the names and licences of the texts and parsers, and the tokeniser, to a summary."""
        sources = []
        for report, parsed in zip(summary["sources"], self.parsed):
            model = parsed.source.ready_parser()
            if isinstance(model, Parser):
                location = None
            else:
                is_code = os.fspath(model) in shipped.codes()
                location = os.fspath(model if is_code else Path(model).resolve())
            parser, _ = model_ingredient("source parser", model)
            if parsed.source.treebank():
                parser = dataclasses.replace(parser, name=Path(str(parsed.source.parser)).name)
            own = {
                "name": parsed.bible.name,
                "bible": vars(bible_ingredient("source", parsed.bible)),
                "parser": vars(parser),
                "model": location,
            }
            sources.append(report | own)
        repair = self.settings.repair_file
        return summary | {
            "repair": repair and vars(repair_ingredient(repair)),
            "target": vars(bible_ingredient("bible", self.bible)),
            "sources": sources,
            "tokenizer": self.tokenizer.get_config(),
        }


def as_bible(bible: StrPath | Bible) -> Bible:
    return bible if isinstance(bible, Bible) else read_bible(bible)


def short_name(name: str) -> str:
    """Shortens a file's name to a few characters that are safe in any other name."""
    return re.sub(r"[^a-z0-9]+", "_", Path(name).stem.lower()).strip("_")[:24] or "text"
