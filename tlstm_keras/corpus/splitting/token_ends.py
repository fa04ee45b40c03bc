"""Cutting a chunk into tokens."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate

import regex

from ..spelling import lower
from .chunks import ADDRESS, LETTERS, QUOTES, STOP, WORD, WORD_CHARACTER, describe, shape
from .classifier import Decision, Weights, fit, score
from .lexicon import TreebankLexicon

_PRIOR = 2.0  # The logit of what the rules say.
_PENALTY = 0.3
_MAX_BYTES = 55_000
_LONGEST_LEARNED = 80

_TOKEN = regex.compile(
    rf"""{ADDRESS.pattern}
    | (?:\p{{LC}}\.){{2,}}(?![{WORD}])
    | '*[{WORD}]+
      (?: (?: '*[-‐‑_·״]'* | '+
            | (?<=\d)[.,:/٫٬](?=\d)
            | :(?=\p{{Ll}})(?<=\p{{L}}\p{{M}}*:) | \.(?=\p{{Ll}})(?<=\p{{L}}\.)
            | (?<=\p{{Hebrew}})"(?=\p{{Hebrew}}(?!\p{{L}}{{3}})) )
          [{WORD}]+ )*
      '*
    | \.{{2,}} | [!?]+ | {STOP}+ | (?P<rule>[-=*_~+\#`/])(?P=rule)+ | \X""",
    regex.VERBOSE,
)
_SHORT_WITH_DOT = regex.compile(r"(?<![\w'-])\p{L}{1,4}\.$")
# A treebank may cut before the `n` of `don't`, but nowhere else between two letters.
_SEGMENT = regex.compile(rf"[{LETTERS}]+?(?=[nN]'[tT](?!\w))|[{LETTERS}]+|\p{{N}}+|\X")
_BARE_EDGES = {
    "<": regex.compile(f"(?<![{WORD}'])'(?=[{WORD}])"),
    ">": regex.compile(f"[{WORD}](?='(?![{WORD}']))"),
}


def token_ends(chunk: str, last: bool, weights: Weights, lexicon: TreebankLexicon) -> list[int]:
    """Finds where each token of a folded chunk ends.

    `last` says that the chunk holds the last word of a sentence.
    """
    if chunk.isalpha():
        return [len(chunk)]
    ends = _rule_ends(chunk, last, lexicon)
    if weights:
        for position, features in _candidates(chunk, last, ends, lexicon):
            if score(weights, features, _PRIOR if position in ends else -_PRIOR) > 0:
                ends.add(position)
            else:
                ends.discard(position)
    if not last and lexicon.abbreviations and lexicon.is_abbreviation(describe(chunk)):
        ends.discard(len(chunk) - 1)
    return sorted(ends)


def train_token_ends(
    chunks: Mapping[tuple[str, bool, tuple[int, ...]], int],
    lexicon: TreebankLexicon,
    start: Weights,
) -> Weights:
    """Learns the weights for `token_ends`, starting from the weights `start`.

    `chunks` counts triples of a chunk, its value of `last`, and the correct ends.
    """
    counts: Counter[Decision] = Counter()
    for (chunk, last, gold), count in chunks.items():
        if not chunk.isalpha():
            ends = _rule_ends(chunk, last, lexicon)
            for position, features in _candidates(chunk, last, ends, lexicon):
                prior = _PRIOR if position in ends else -_PRIOR
                counts[Decision(features, prior, position in gold)] += count
    # New text has more of the rare chunks than their counts suggest.
    return fit({e: math.sqrt(count) for e, count in counts.items()}, _PENALTY, _MAX_BYTES, start)


def _rule_ends(chunk: str, last: bool, lexicon: TreebankLexicon) -> set[int]:
    ends = {match.end() for match in _TOKEN.finditer(chunk)}
    if not last and _SHORT_WITH_DOT.search(chunk, max(len(chunk) - 5, 0)):
        ends.discard(len(chunk) - 1)
    if "'" in chunk:
        for edge in lexicon.bare_edges:
            ends.update(match.end() for match in _BARE_EDGES[edge].finditer(chunk))
    return ends


def _is_certain(left: str, right: str, by_letters: bool, at_end: bool) -> bool:
    """Tells whether a cut is always made, even if a treebank's typos and smileys leave it out."""
    if by_letters:
        return (at_end and right in ".,;:!?") or (left in ",;:!?" and len(right) > 1)
    # Bibles stack quotation marks and stops in ways that few treebanks show.
    return left != right and (left in QUOTES or right in QUOTES)


def _candidates(
    chunk: str, last: bool, rule_ends: Collection[int], lexicon: TreebankLexicon
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yields the positions at which a treebank may overrule the rules, with their features."""
    if len(chunk) > _LONGEST_LEARNED:
        return
    segments = _SEGMENT.findall(chunk)
    address = ADDRESS.search(chunk)
    is_word = [bool(WORD_CHARACTER.match(segment)) for segment in segments]
    edge = ["", ""]
    texts = [*edge, *map(lower, segments), *edge]
    kinds = [*edge, *("d" if s.isdigit() else "x" if w else s for s, w in zip(segments, is_word))]
    kinds += edge
    shapes = [f"{shape(s)}{min(len(s), 5)}" if w else s for s, w in zip(segments, is_word)]
    shapes = [*edge, *shapes, *edge]
    for index, position in enumerate(accumulate(map(len, segments[:-1]))):
        ruled = position in rule_ends
        # The segments around the cut: their text (a2 a | b b2), their kinds (k3 k2 k | l l2 l3)
        # and their shapes (s2 s | t t2).
        a2, a, b, b2 = texts[index + 1 : index + 5]
        k3, k2, k, l, l2, l3 = kinds[index : index + 6]  # noqa: E741
        s2, s, t, t2 = shapes[index + 1 : index + 5]
        if (address and address.start() < position < address.end()) or not lexicon.knows(a + b):
            continue
        end = "$" if last and not any(is_word[index + 1 :]) else ""
        if ruled and _is_certain(a, b, "x" in (k, l), bool(end)):
            continue
        left, right = "".join(texts[: index + 3])[-12:], "".join(texts[index + 3 :])[:12]
        known_left = lexicon.kinds.get(a if is_word[index] else a2, "")
        known_right = lexicon.kinds.get(b if is_word[index + 1] else b2, "")
        yield (
            position,
            (
                f"a{ruled:d}{k} {l}",
                f"b{k} {l}{end}",
                f"c{k2}{k} {l}{l2}{end}",
                f"d{k3}{k2}{k} {l}",
                f"e{k} {l}{l2}{l3}{end}",
                f"f{s} {t}{end}",
                f"g{s2}{s} {t}{t2}",
                f"h{a} {l}",
                f"i{k} {b}",
                f"j{a2}{a} {l}",
                f"k{k} {b}{b2}",
                f"l{left} {b}{b2}{end}",
                f"m{a2}{a} {right}",
                f"n{known_left} {k} {l}{end}",
                f"o{k} {l} {known_right}",
                f"p{a[-2:]} {l}{l2}",
                f"q{k2}{k} {b[:2]}",
            ),
        )
