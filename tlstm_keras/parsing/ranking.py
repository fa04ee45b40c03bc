"""Ranks unchecked sentences by what a parser would learn from them for the effort of checking."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..corpus import Sentence

_CONFIDENCE = re.compile(r"(?:^|\|)Confidence=([01](?:\.[0-9]+)?)(?:\||$)")
# The doubt in a word with no `Confidence`: a transferred parser gets about half of all words wrong.
_USUAL_DOUBT = 0.5
# Starting on a new sentence costs a person about as much as checking this many words.
_OVERHEAD_WORDS = 3


def confidences(sentence: Sentence) -> list[float | None]:
    """Reads each word's `Confidence` from MISC, or None where it has none."""
    matches = map(_CONFIDENCE.search, sentence.misc or "_" * len(sentence))
    return [float(match[1]) if match else None for match in matches]


def most_worth_checking(unchecked: Sequence[Sentence], checked: Iterable[Sentence]) -> list[int]:
    """Returns the indices of the unchecked sentences, with the one to check next first.

    A sentence is worth much if its words are frequent in the unchecked text, rare in the checked
    trees, and doubtful to the parser. Its worth is divided by its length.

    Args:
        unchecked: parsed with `confidence=True`. A sentence without the figures is ranked by its
            words alone.
    """
    to_come = Counter(word.lower() for sentence in unchecked for word in sentence.words)
    seen = Counter(word.lower() for sentence in checked for word in sentence.words)
    need = {word: math.log(count) / (1 + seen[word]) ** 2 for word, count in to_come.items()}

    def worth(index: int) -> float:
        sentence = unchecked[index]
        doubts = [_USUAL_DOUBT if sure is None else 1 - sure for sure in confidences(sentence)]
        # A word that is repeated within the sentence counts once.
        by_word = dict(zip(map(str.lower, sentence.words), doubts))
        lessons = sum(need[word] * (_USUAL_DOUBT + doubt) for word, doubt in by_word.items())
        return lessons / (len(sentence) + _OVERHEAD_WORDS)

    return sorted(range(len(unchecked)), key=worth, reverse=True)
