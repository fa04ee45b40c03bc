"""Ending the sentences of a text that has no full stops, as some old translations have none."""

from collections import Counter
from itertools import pairwise

import numpy as np

from ..corpus import MAX_WORDS
from ..orthography.punctuation import is_mark
from .text import Text, starts_of

# In the Bibles of the field set, either nearly all verses end in a mark or few do.
_MARKED_SHARE = 0.5
# A word's last letters end a sentence if they end this many verses, and if this share of their uses
# end a verse. The figures were set by reading the Korean New Testament.
_ENDING_LETTERS, _FEWEST_VERSES, _FINAL_SHARE = 2, 20, 0.4


def with_stops(text: Text) -> Text:
    """Puts a full stop after each verse and each sentence in it, if most verses end in a word.

    Without stops, a parser would learn neither where they attach nor what a lone sentence is like.
    A sentence is taken to end at a word whose last letters are mostly found at the ends of verses.
    """
    verses = list(text.verses().values())
    last_words = [words[-1] for words in verses if words]
    if sum(map(is_mark, last_words)) >= _MARKED_SHARE * len(last_words):
        return text
    anywhere = Counter(word[-_ENDING_LETTERS:] for word in text.words)
    closing = Counter(word[-_ENDING_LETTERS:] for word in last_words)
    final = {e for e, n in closing.items() if n >= max(_FEWEST_VERSES, _FINAL_SHARE * anywhere[e])}

    is_word = np.array([not is_mark(word) for word in text.words])
    stopped = np.array([word[-_ENDING_LETTERS:] in final for word in text.words])
    stopped[:-1] &= is_word[1:]
    stopped[text.verse_starts[1:] - 1] = True
    stopped &= is_word
    for start, end in pairwise(text.verse_starts.tolist()):
        stopped[start:end] &= end - start + stopped[start:end].sum() <= MAX_WORDS

    words = [x for word, stop in zip(text.words, stopped) for x in (word, ".")[: 1 + stop]]
    moved = starts_of(1 + stopped)
    sentence_starts = np.union1d(moved[text.sentence_starts], moved[1:][stopped])
    return Text(text.keys, words, moved[text.verse_starts], sentence_starts)
