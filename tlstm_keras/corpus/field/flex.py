"""FLEx's interlinear exports: .flextext, and the generic XML that calls a sentence a word."""

from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from ..languages import UNDETERMINED, language_code
from ..layout import Layout
from .utterance import Document, Morpheme, Utterance, Word, clean, morpheme
from .xml_files import line_of, read_elements

_TEXT = "interlinear-text"


def read_flex(blocks: Iterable[str], name: str, layout: Layout) -> Iterator[Utterance]:
    """Streams the phrases of all the texts. Here, the names in `layout` are writing systems."""
    for text in read_elements(
        blocks, name, ("document", _TEXT), {_TEXT}, "a FLEx interlinear text"
    ):
        reader = _TextReader(text, layout)
        title = _item(text, "title")
        document = Document(_item(text, "title-abbreviation") or title, title)
        for phrases in text.iter("phrases"):
            for phrase in phrases:
                yield reader.utterance(phrase, document)


class _TextReader:
    """Reads the phrases of one text, each line in the same writing system throughout."""

    def __init__(self, text: Element, layout: Layout) -> None:
        words = [word for words in text.iter("words") for word in words]
        self._vernacular = _writing_system(words, "txt", layout.names("text"))
        glossed = [*words, *text.iter("morph")]
        self._glossing = _writing_system(glossed, "gls", layout.names("gloss"))
        self._unwanted = {role for role in layout.tiers if "none" in layout.names(role)}

    def utterance(self, phrase: Element, document: Document) -> Utterance:
        translations: dict[str, str] = {}
        for item in [] if "translation" in self._unwanted else phrase.findall("item[@type='gls']"):
            if value := _value(item):
                translations.setdefault(language_code(item.get("lang", "")) or UNDETERMINED, value)
        start, end = [phrase.get(f"{edge}-time-offset", "") for edge in ("begin", "end")]
        return Utterance(
            line_of(phrase),
            text=_item(phrase, "txt", self._vernacular),
            words=[part for word in phrase.findall("words/word") for part in self._words(word)],
            id=_item(phrase, "segnum"),
            speaker=clean(phrase.get("speaker")),
            translations=translations,
            start=int(start) if start.isdecimal() else None,
            end=int(end) if end.isdecimal() else None,
            document=document,
        )

    def _words(self, word: Element) -> list[Word]:
        if marks := _item(word, "punct"):  # One such item holds all the marks between two words.
            return list(map(Word, marks.split()))
        morphs = [] if "morpheme" in self._unwanted else word.findall("morphemes/morph")
        morphemes = list(map(self._morpheme, morphs))
        form = _item(word, "txt", self._vernacular) or clean("".join(m.form for m in morphemes))
        gloss, category = self._gloss(word), self._category(word, "pos")
        return [Word(form, gloss, [category], morphemes=morphemes)] if form else []

    def _morpheme(self, morph: Element) -> Morpheme:
        form, citation = [_item(morph, kind, self._vernacular) for kind in ("txt", "cf")]
        # A stem's inflection class follows its category: `n (II) pl`.
        category = self._category(morph, "msa").partition(" (")[0]
        result = morpheme(
            form or citation, self._gloss(morph), category, citation, morph.get("type", "")
        )
        # A morph with no `cf` item is not linked to the lexicon, so it has no citation form.
        result.citation = result.citation if citation else ""
        return result

    def _gloss(self, element: Element) -> str:
        return "" if "gloss" in self._unwanted else _item(element, "gls", self._glossing)

    def _category(self, element: Element, kind: str) -> str:
        return "" if "pos" in self._unwanted else _item(element, kind, "en")


def _writing_system(elements: Iterable[Element], kind: str, chosen: Iterable[str]) -> str:
    """Picks a writing system: the user's choice if the text has it, or else the commonest."""
    counts = Counter(
        item.get("lang", "")
        for element in elements
        for item in element.findall("item")
        if item.get("type") == kind and item.text
    )
    commonest = max(counts, key=counts.__getitem__, default="")
    return next((name for name in chosen if name in counts), commonest)


def _item(element: Element, kind: str, writing_system: str = "") -> str:
    """Gives the item of a kind in the writing system, or else in the first that has it."""
    values: dict[str | None, str] = {}
    for item in element.findall("item"):
        if item.get("type") == kind and (value := _value(item)):
            values.setdefault(item.get("lang"), value)
    return values.get(writing_system) or next(iter(values.values()), "")


def _value(item: Element) -> str:
    return clean("".join(item.itertext()))
