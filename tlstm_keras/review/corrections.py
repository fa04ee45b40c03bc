"""Changing a word's head, label, tag, lemma or features, so that a tree can still be made."""

import re
import unicodedata
from dataclasses import replace

from ..corpus import Sentence
from ..corpus.languages import translation_language
from ..corpus.marks import marks_of, with_cells
from ..corpus.marks.notation import cells
from ..corpus.sentence import UNATTACHED
from ..support.errors import InputError

# As the official validator has it, at level 2.
_FEATURE = re.compile(
    r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*"
)
_CONTROL_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")


def with_head(sentence: Sentence, word: int, head: int) -> Sentence:
    """Attaches a word, counted from 0, to a head, which is counted from 1 or is 0 for the root.

    An earlier choice of the user's that contradicts this one is cleared, for the parser to fill.
    """
    if not 0 <= head <= len(sentence) or head == word + 1:
        raise InputError("A word must depend on another word of its sentence, or be the root.")
    own = marks_of(sentence).only_own(sentence)
    heads, labels = cells(own, "heads"), cells(own, "labels")
    roots = {w for w in range(len(own)) if heads[w] == 0 or labels[w] == "root"}
    if head == 0:
        contradicted = roots - {word}
        sentence = with_cells(sentence, word, heads=0, labels="root")
    else:
        contradicted = {head - 1} if _descends(own, head - 1, word) else set()
        sentence = with_cells(sentence, word, heads=head)
        if word in roots:
            sentence = with_cells(sentence, word, labels="_")
    for other in contradicted:
        sentence = with_cells(sentence, other, heads=UNATTACHED, labels="_")
    return sentence


def with_label(sentence: Sentence, word: int, label: str) -> Sentence:
    """Sets a word's label. That confirms its head too, since a label names that very arc."""
    label, head = _name(label), cells(sentence, "heads")[word]
    if label == "root":
        return with_head(sentence, word, 0)
    if head == 0:
        raise InputError("This word is the root. Choose a head for it first, and then its label.")
    if head != UNATTACHED:
        sentence = with_head(sentence, word, head)
    return with_cells(sentence, word, labels=label)


def with_tag(sentence: Sentence, word: int, tag: str) -> Sentence:
    """Sets a word's part of speech."""
    return with_cells(sentence, word, tags=_name(tag))


def with_lemma(sentence: Sentence, word: int, lemma: str) -> Sentence:
    """Sets a word's lemma. An empty one says that it has none."""
    return with_cells(sentence, word, lemmas=cleaned(lemma) or "_")


def with_features(sentence: Sentence, word: int, text: str) -> Sentence:
    """Sets a word's features, which may be given in any order, with bars or spaces between."""
    features = set(re.sub(r" ?([=,]) ?", r"\1", cleaned(text)).replace("|", " ").split()) - {"_"}
    for feature in features:
        if not _FEATURE.fullmatch(feature):
            raise InputError(f"{feature} is not a feature: write Name=Value, as in Number=Plur.")
    if len({feature.partition("=")[0] for feature in features}) < len(features):
        raise InputError("Name each feature once. Two values are written as in Case=Acc,Dat.")
    return with_cells(sentence, word, feats="|".join(sorted(features, key=str.lower)) or "_")


def with_word_confirmed(sentence: Sentence, word: int) -> Sentence:
    """Makes a word's head, label and tag the user's, so that no later parse changes them."""
    present = {column: cells(sentence, column)[word] for column in ("heads", "labels", "tags")}
    return with_cells(sentence, word, **present)


def with_translation(sentence: Sentence, language: str, text: str) -> Sentence:
    """Rewrites the free translation in a language, or removes it if the text is empty."""
    text, lines = cleaned(text), list(sentence.other_lines)
    for index, (position, line) in enumerate(lines):
        key, value = comment_parts(line)
        if line.startswith("#") and translation_language(key, value) == language:
            lines[index : index + 1] = [(position, f"# {key} = {text}")] if text else []
            return replace(sentence, other_lines=tuple(lines))
    raise InputError("This sentence has no translation in that language.")


def comment_parts(line: str) -> tuple[str, str]:
    """Gives the key and the value of `# key = value` or `# key: value`."""
    key, value = [*re.split("[=:]", line[1:], maxsplit=1), ""][:2]
    return key.strip(), value.strip()


def cleaned(text: str) -> str:
    """Gives typed or pasted text as CoNLL-U wants it: in NFC, on one line, with single spaces."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(character) in _CONTROL_CATEGORIES for character in text):
        raise InputError("This text has a control character in it, which the file cannot hold.")
    return text


def _name(text: str) -> str:
    if len(cleaned(text).split()) != 1:
        raise InputError("A tag or a label is one word, with no spaces.")
    return cleaned(text)


def _descends(sentence: Sentence, word: int, ancestor: int) -> bool:
    heads = cells(sentence, "heads")
    for _ in heads:  # A file from another editor may have a cycle.
        if word == ancestor or not 0 <= word < len(heads):
            break
        word = heads[word] - 1
    return word == ancestor
