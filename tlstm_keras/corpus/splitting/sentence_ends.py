"""Deciding which chunks of a paragraph end a sentence."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate

import regex

from .chunks import QUOTES, Chunk, describe
from .classifier import Decision, Weights, fit, score
from .lexicon import TreebankLexicon

_PRIOR = 3.0  # The logit of what the rules say.
# Treebanks run headings into the text, and real files do not. So a cut at a space with no
# punctuation must win by this margin.
_UNPUNCTUATED_MARGIN = 1.5
_PENALTY = 0.5
_MAX_BYTES = 95_000
_VERBS = frozenset({"VERB", "AUX"})
# The class of a sentence of each length, in chunks.
_LENGTHS = "012344555666667777777777"

# Initials and abbreviations such as `Mr.` and `U.S.`. A language's own are learned from its
# treebank.
_ABBREVIATION = regex.compile(
    r"\W*(?:(?!I\.)\p{Lu}\p{M}*\.|[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,2}\.|(?:\p{LC}\.){2,})"
)
_CLOSING = regex.compile(r"[\p{Pe}\p{Sentence_Terminal},;:]")


def sentence_ends(
    chunks: Sequence[str], glued: Container[int], weights: Weights, lexicon: TreebankLexicon
) -> list[int]:
    """Gives the index after the last chunk of each sentence in a folded paragraph.

    Args:
        glued: the chunks that have no space before them.
    """
    paragraph = _Paragraph(chunks, glued, lexicon, learned=bool(weights))
    bare_margin = 0 if lexicon.unspaced else _UNPUNCTUATED_MARGIN
    ends = [0]
    for gap in paragraph.gaps():
        verdict = paragraph.rule(ends[-1], gap)
        if weights and paragraph.is_familiar(gap):
            features = paragraph.features(ends[-1], gap, verdict)
            needed = 0 if paragraph.chunks[gap - 1].tail else bare_margin
            verdict = score(weights, features, _PRIOR if verdict else -_PRIOR) > needed
        if verdict:
            ends.append(gap)
    return [*ends[1:], len(chunks)]


def train_sentence_ends(
    paragraphs: Iterable[tuple[Sequence[str], Container[int], Sequence[int]]],
    lexicon: TreebankLexicon,
    earlier: Weights,
) -> Weights:
    """Learns the weights for `sentence_ends`, starting from `earlier`.

    Each paragraph is its chunks, the glued ones among them, and the correct ends.
    """
    decisions: Counter[Decision] = Counter()
    for chunks, glued, ends in paragraphs:
        paragraph = _Paragraph(chunks, glued, lexicon, learned=True)
        start, coming = 0, 0
        for gap in paragraph.gaps():
            while ends[coming] < gap:
                start, coming = ends[coming], coming + 1
            verdict = paragraph.rule(start, gap)
            features = paragraph.features(start, gap, verdict)
            decisions[Decision(features, _PRIOR if verdict else -_PRIOR, ends[coming] == gap)] += 1
    return fit(decisions, _PENALTY, _MAX_BYTES, earlier)


class _Paragraph:
    """A paragraph's chunks, with the rules and the features that judge the gaps between them.

    Gap `i` lies before chunk `i`. `start` is the first chunk of the current sentence.
    """

    def __init__(
        self, chunks: Sequence[str], glued: Container[int], lexicon: TreebankLexicon, learned: bool
    ) -> None:
        self.texts = chunks
        self.glued = glued
        self.learned = learned
        self.chunks = list(map(describe, chunks))
        self.lexicon = lexicon
        if learned:
            kinds = [lexicon.kinds.get(c.core, "") for c in self.chunks]
            brackets = (("(" in c.lead) - (")" in c.tail) for c in self.chunks)
            self.verbs = list(accumulate(map(_VERBS.__contains__, kinds), initial=0))
            self.depth = list(accumulate(brackets, initial=0))

    def gaps(self) -> Iterator[int]:
        """Yields the gaps at which a sentence could end."""
        for gap, (left, right) in enumerate(zip(self.chunks, self.chunks[1:]), 1):
            if left.is_stop or not left.core:
                if not self.lexicon.is_abbreviation(left):
                    yield gap
            elif self.lexicon.unspaced:  # Thai ends a sentence with nothing but a space.
                if gap not in self.glued:
                    yield gap
            elif self.learned and right.is_lower:
                if left.tail not in ("", ","):
                    yield gap
            elif self.learned and (left.tail or right.shape[:1] != "x"):
                yield gap

    def _last_word(self, gap: int) -> tuple[int, str]:
        """Gives the index of the last word before the gap, and all the punctuation after it."""
        index, tail = gap - 1, self.chunks[gap - 1].tail
        while not self.chunks[index].core and index > max(gap - 4, 0):
            index -= 1
            tail = f"{self.chunks[index].tail} {tail}".lstrip()
        return index, tail

    def _next_word(self, gap: int) -> Chunk:
        return next((c for c in self.chunks[gap : gap + 3] if c.core), self.chunks[gap])

    def rule(self, start: int, gap: int) -> bool:
        """Tells whether the rules end a sentence at this gap.

        A stop ends a sentence, after any closing marks, if what follows can start one.
        """
        if self.chunks[gap - 1].core and not self.chunks[gap - 1].is_stop:
            return False
        index = max(self._last_word(gap)[0], start)
        if not self.chunks[index].core or not any(c.is_stop for c in self.chunks[index:gap]):
            return False
        if self.chunks[gap - 1].tail.endswith((",", ":")) or _ABBREVIATION.fullmatch(
            self.texts[gap - 1]
        ):
            return False
        opening = self._next_word(start)
        if gap - start == 1 and opening.shape == "d":  # The number of an item in a list.
            return False
        if not self.chunks[gap].core and self._closes(start, gap):
            return False
        # Stories written without capitals have stops before small letters.
        following = self._next_word(gap)
        return not following.is_lower or (opening.is_lower and self.chunks[gap - 1].tail[-1] != '"')

    def _closes(self, start: int, index: int) -> bool:
        """Whether punctuation that stands alone belongs to what comes before it."""
        mark = self.texts[index][0]
        if _CLOSING.match(mark) or index == len(self.texts) - 1:
            return True
        if mark not in QUOTES:
            return False
        if mark in "«»‹›":  # Only the French way of quoting has spaces inside.
            return mark in "»›"
        recent = self.texts[max(start - 100, index - 300, 0) : index]
        return sum(text.count(mark) for text in recent) % 2 == 1

    def is_familiar(self, gap: int) -> bool:
        marks = self.chunks[gap - 1].tail + self.chunks[gap].lead
        return marks in ("", ".", ",") or self.lexicon.knows(marks.replace('"', ""))

    def features(self, start: int, gap: int, verdict: bool) -> tuple[str, ...]:
        chunks, kinds = self.chunks, self.lexicon.kinds
        index, tail = self._last_word(gap)
        left, right, first = chunks[index], chunks[gap], chunks[start]
        before = chunks[index - 1] if index > start else _EDGE
        after = chunks[gap + 1] if gap + 1 < len(chunks) else _EDGE
        # The classes of the two words before the gap, and of the two after it.
        a2, a, b, b2 = [
            kinds.get(c.core, "") + c.shape[:2] if c.core else c.tail
            for c in (before, left, right, after)
        ]
        # Most features mean different things after a stop, after another mark, and after no mark,
        # so their names include this mode.
        mode = "!" if verdict else "." if left.is_stop else "," if tail else "_"
        end = tail[-1:]
        length = _LENGTHS[min(gap - start, len(_LENGTHS) - 1)]
        has_verb = "01"[self.verbs[gap] > self.verbs[start]]
        is_open = "01"[self.depth[gap] > self.depth[max(start, gap - 30)]]
        lead = right.lead if right.core else f" {right.tail}"
        return (
            mode,
            f"a{mode}{tail}",
            f"b{tail} {lead}{right.shape[:1]}",
            f"c{mode}{end}{left.core}",
            f"d{mode}{right.core} {right.is_upper:d}",
            f"e{mode}{end}{a}",
            f"f{mode}{b}",
            f"g{mode}{a} {b}",
            f"h{mode}{end}{left.shape} {min(len(left.core), 5)}",
            f"i{mode}{b} {b2}",
            f"j{mode}{a2}{before.tail[-1:]} {a}",
            f"k{mode}{end}{length}{has_verb}",
            f"l{mode}{first.shape[:1]}{right.shape[:1]}{end}",
            f"m{mode}{first.core} {length}",
            f"n{mode}{right.shape}{right.tail[:1]} {after.shape[:2]}",
            f"o{mode}{before.shape[:2]} {left.shape} {right.shape}",
            f"p{mode}{is_open}{end}",
            f"q{mode}{has_verb}{b}",
            f"r{mode}{right.core} {after.core}",
            f"s{mode}{end} {b}",
            f"t{mode}{left.core[-3:]}",
        )


_EDGE = Chunk("", "", "|", "|", False, False, False)
