"""Refusing sources that would spoil a projection without any sign of it in the alignments."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TypeVar

from .. import shipped
from ..corpus import read_conllu
from ..corpus.bibles import Bible
from ..parsing import Parser
from ..support.errors import InputError
from .frequent_words import model_words, plain_words, shipped_words, tokenizer_words
from .loading import model_path
from .sources import Source

Item = TypeVar("Item")

_SAMPLE_VERSES = 500
# Of all runs of four words, two printings of one translation share 94% or more, and a copy with
# every twentieth word changed 80%. The World English Bible shares 56% with the Revised Version, its
# ancestor, and independent translations into one language share under 15%.
_RUN_LENGTH = 4
_SAME_TEXT = 0.65
# A treebank's word is frequent at the same count as in a tokeniser, and its first trees are enough
# to tell its language.
_TREEBANK_SENTENCES, _TREEBANK_COUNT = 1500, 3
# Fewer different words than this say nothing of a language.
_FEWEST_WORDS = 30
_COMMON_WORDS = 100
# A parser's fit is the share of a Bible's common words that it knows. Over 46 Bibles, the right
# shipped parser has 0.48 or more, and none has over 0.24 for a language that has no parser.
_SHIPPED_FIT = 0.35
# Norwegian has 0.72 of the fit of Danish for a Danish Bible. Danish has 0.92 of the fit of
# Norwegian for the Norwegian Bible of 1930, whose language is still close to Danish.
_CLEARLY_WORSE = 0.8
# The least fit for a parser of any other language. Parsers of fifty trees or more in ten such
# languages have 0.22 or more, even in another spelling.
_OWN_FIT = 0.15
# Samples of a shipped parser's treebank share 98% of their words with it, and others under 40%.
_SAME_LANGUAGE = 0.7


def check_sources(target: Bible, sources: Sequence[tuple[Source, Bible]]) -> None:
    """Refuses the target's own text as a source, and a parser of another language than its Bible.

    Args:
        sources: each source with its Bible as read.
    """
    for source, bible in sources:
        if is_same_text(target, bible):
            raise InputError(
                f"{bible.name}: this source is the text of the target, {target.name}, so it would "
                "outweigh all the others and teach only what its parser knows: leave it out"
            )
        _check_language(source, bible)


def is_same_text(first: Bible, second: Bible) -> bool:
    """Whether both are one translation, or parts of one, but for small changes."""
    shared = [key for key in first.verses if key in second.verses]
    if first.numbered and second.numbered and shared:
        keys = _sample(shared)
        ours, theirs = ([bible.verses[key] for key in keys] for bible in (first, second))
    else:
        shorter, theirs = sorted(([*b.verses.values()] for b in (first, second)), key=_length)
        ours = _sample(shorter)
    runs = set(chain.from_iterable(map(_runs, ours)))
    # The other text may end its lines elsewhere.
    return len(runs.intersection(_runs(" ".join(theirs)))) > _SAME_TEXT * len(runs)


def _check_language(source: Source, bible: Bible) -> None:
    counts = Counter(plain_words(" ".join(_sample(list(bible.verses.values())))))
    known = _known_words(source)
    if min(len(counts), len(known)) < _FEWEST_WORDS:
        return
    common = {word for word, _ in counts.most_common(_COMMON_WORDS)}

    def fit(vocabulary: frozenset[str]) -> float:
        return len(common & vocabulary) / len(common)

    best = max(shipped.codes(), key=lambda code: fit(shipped_words(code)))
    best_fit = fit(shipped_words(best))
    # A parser that has seen few trees knows few words, so the fit of any shipped parser of its
    # language counts too.
    language = _shipped_language(known)
    own_fit = max(fit(known), fit(shipped_words(language)) if language else 0)
    if language:
        fits = own_fit >= max(_SHIPPED_FIT, _CLEARLY_WORSE * best_fit)
    else:
        # Few trees know few of the common words, but then the Bible has most of theirs.
        fits = max(own_fit, len(counts.keys() & known) / len(known)) >= _OWN_FIT
    if fits:
        return
    name = "given for it" if isinstance(source.parser, Parser) else source.parser
    remedy = (
        f"the shipped parser {best} knows {best_fit:.0%}, so give that one"
        if best_fit >= _SHIPPED_FIT
        else "no shipped parser fits it either, so give a model or a treebank of its language"
    )
    raise InputError(
        f"{bible.name}: the parser {name} is for another language: it knows {fit(known):.0%} of "
        f"the text's commonest words; {remedy}"
    )


def _shipped_language(known: frozenset[str]) -> str | None:
    """Finds the code of the shipped parser that has nearly the same words, if there is one."""

    def likeness(code: str) -> float:
        words = shipped_words(code)
        return len(known & words) / min(len(known), len(words))

    code = max(shipped.codes(), key=likeness)
    return code if likeness(code) >= _SAME_LANGUAGE else None


def _known_words(source: Source) -> frozenset[str]:
    """Gives the frequent words of the parser's treebank, or none if it saw no treebank."""
    if isinstance(source.parser, Parser):
        return tokenizer_words(source.parser.tokenizer.get_config())
    if files := source.treebank():
        sentences = islice(chain.from_iterable(map(read_conllu, files)), _TREEBANK_SENTENCES)
        counts = Counter(plain_words(" ".join(word for tree in sentences for word in tree.words)))
        return frozenset(word for word, count in counts.items() if count >= _TREEBANK_COUNT)
    return model_words(model_path(source.parser))


def _runs(text: str) -> Iterable[tuple[str, ...]]:
    words = plain_words(text)
    return zip(*(words[start:] for start in range(_RUN_LENGTH)))


def _sample(items: list[Item]) -> list[Item]:
    return items[:: max(1, len(items) // _SAMPLE_VERSES)]


def _length(verses: list[str]) -> int:
    return sum(map(len, verses))
