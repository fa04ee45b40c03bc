"""The frequent words of a parser's language, by which a text is told to be in that language."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import regex

from .. import mst, shipped
from ..corpus.splitting.lexicon import TreebankLexicon
from ..description import ModelConfig

_ACCENTS = regex.compile(r"\p{Mn}+")
_WORD = regex.compile(r"[\p{L}\p{Mc}]+")


@cache
def shipped_words(code: str) -> frozenset[str]:
    """Gives the frequent words of a shipped parser's language."""
    return model_words(shipped.FOLDER / f"{code}.keras")


def model_words(path: Path) -> frozenset[str]:
    if mst.is_model_file(path):
        return tokenizer_words(mst.MstParser.load(path).tokenizer.get_config())
    return tokenizer_words(ModelConfig.read(path).description.tokenizer.get_config())


def tokenizer_words(config: dict[str, Any]) -> frozenset[str]:
    """Gives the frequent words of the treebank that a tokeniser has learnt from, if any."""
    lexicon = TreebankLexicon.from_config(config.get("vocabulary", {}))
    return frozenset(plain_words(" ".join(lexicon.kinds)))


def plain_words(text: str) -> list[str]:
    """Splits a text into words without case, accents or vowel marks, in which editions differ."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower()))
    # Unicode has no decomposition for this one of the vowel marks.
    return _WORD.findall(bare.replace("\N{ARABIC LETTER ALEF WASLA}", "\N{ARABIC LETTER ALEF}"))
