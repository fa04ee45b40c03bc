"""Using free translations as evidence in parsing, with a second parser for their language."""

import functools
from typing import TypeVar

from .. import shipped
from ..parsing import BatchedParser, Parser

AnyParser = TypeVar("AnyParser", bound=Parser)


def with_translator(parser: AnyParser, *, trained: bool = True) -> AnyParser:
    """Lets a parser that has dictionaries use the translations of the sentences that it parses.

    Args:
        trained: whether its network has learnt from translated sentences already.
    """
    if isinstance(parser, BatchedParser) and (description := parser.description).dictionaries:
        # It is imported here, so that a parser with no dictionaries does not wait for the aligner.
        from .translator import Translator

        translator = Translator(description.dictionaries, description.orthography, load_shipped)
        parser.advisers = [*parser.advisers, functools.partial(translator.advise, parser, trained)]
    return parser


@functools.cache
def load_shipped(code: str) -> Parser:
    """Loads a shipped parser once, when the first translation in its language is met."""
    from ..models import NeuralParser

    return NeuralParser.load(shipped.FOLDER / f"{code}.keras")
