"""The running text behind a treebank, which is what the splitters learn from."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex

from ..sentence import Sentence, Token
from ..spelling import normalise
from .chunks import WORD, single_spaced
from .unspaced import needs_no_space

_TO_THE_LEFT = regex.compile(r"(?i)[\p{Pe}\p{Sentence_Terminal},;:%…،؛׃]+|'\p{L}{1,2}|n't")
_TO_THE_RIGHT = regex.compile(r"[\p{Ps}¿¡$£]|\p{L}{1,2}'")
_HYPHENATED = regex.compile(f"[{WORD}]-[{WORD}]")
_QUOTES = ('"', "'", "«", "»")


def spaced_tokens(treebank: Sequence[Sentence]) -> Iterator[list[Token]]:
    """Yields each sentence's tokens in NFC, spaced as its `# text` or its `SpaceAfter=No` says.

    A file that records neither is given the spacing that is usual in print.
    """
    for _, group in groupby(treebank, lambda sentence: sentence.origin.rpartition(":")[0]):
        trees = list(group)
        sentences = list(map(_recorded, trees))
        if all(token.space_after for tokens in sentences for token in tokens):
            forms = [token.form for tokens in sentences for token in tokens]
            hyphenated = sum(1 for form in forms if "-" in form and _HYPHENATED.search(form))
            splits_hyphens = forms.count("-") > 3 * (hyphenated + 1)
            sentences = [_guessed(tokens, splits_hyphens) for tokens in sentences]
            if not any(tree.comment("text") for tree in trees):
                sentences = list(map(_closed_up, sentences))
        yield from sentences


def _recorded(sentence: Sentence) -> list[Token]:
    tokens = sentence.tokens()
    if not all(unicodedata.is_normalized("NFC", token.form) for token in tokens):
        tokens = [t._replace(form=unicodedata.normalize("NFC", t.form)) for t in tokens]
    if not all(token.space_after for token in tokens):
        return tokens
    rest = unicodedata.normalize("NFC", sentence.comment("text") or "")
    spaced = []
    for token in tokens:
        if not rest.startswith(token.form):
            return tokens
        rest = rest[len(token.form) :]
        spaced.append(token._replace(space_after=not rest[:1].strip()))
        rest = rest.lstrip()
    return spaced


def _guessed(tokens: list[Token], splits_hyphens: bool) -> list[Token]:
    forms = [normalise(token.form) for token in tokens]
    joined = [
        bool(_TO_THE_RIGHT.fullmatch(left) or _TO_THE_LEFT.fullmatch(right))
        for left, right in pairwise(forms)
    ] + [False]
    is_open = dict.fromkeys(_QUOTES, False)
    for index, form in enumerate(forms):
        if form in _QUOTES:
            kind = "«" if form == "»" else form
            closes = is_open[kind] or index == len(forms) - 1 or joined[index]
            joined[index - closes] = True
            is_open[kind] = not closes
        elif form == "-" and splits_hyphens and 0 < index < len(forms) - 1:
            joined[index - 1] = joined[index] = (forms[index - 1] + forms[index + 1]).isalnum()
    return [token._replace(space_after=not join) for token, join in zip(tokens, joined)]


def _closed_up(tokens: list[Token]) -> list[Token]:
    """Takes out the spaces that a script such as Chinese does not have."""
    closed = [
        left._replace(space_after=False) if needs_no_space(left.form, right.form) else left
        for left, right in pairwise(tokens)
    ]
    return [*closed, tokens[-1]]


def chunks_of(tokens: Sequence[Token]) -> list[list[str]]:
    """Groups the tokens into chunks at the spaces. A token with a space inside becomes two."""
    chunks: list[list[str]] = [[]]
    for token in tokens:
        for index, part in enumerate(single_spaced(token.form).split(" ")):
            if index:
                chunks.append([])
            chunks[-1] += [part] if part else []
        if token.space_after:
            chunks.append([])
    return [chunk for chunk in chunks if chunk]


def multiword_tokens(sentence: Sentence, tokens: Sequence[Token]) -> dict[int, str]:
    """Gives the words of each multiword token, with spaces between them, by the token's index."""
    spans = {
        i: sentence.words[t.start : t.stop] for i, t in enumerate(tokens) if t.stop - t.start > 1
    }
    return {
        index: unicodedata.normalize("NFC", " ".join(words))
        for index, words in spans.items()
        if all(word.split() == [word] for word in words)
    }
