"""What a linguist brings besides a Bible or trees: texts, a lexicon and rules of spelling."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..corpus import Sentence, Tokenizer
from ..corpus.layout import Layout
from ..corpus.lexicon import Entry, read_lexicon
from ..corpus.reading import read_sentences
from ..description import Description, Ingredient
from ..orthography import Rule, read_rules
from ..parsing.parser import check_length
from ..support.errors import InputError
from ..support.storage import StrPath
from ..training.lexicon_learning import interlinear_entries, learn_lexicon

Paths = StrPath | Sequence[StrPath] | None


def as_paths(paths: Paths) -> list[Path]:
    """Turns one path, several paths or None into a list."""
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths or ()))


@dataclass(frozen=True)
class FieldWork:
    """The content of the user's files. It is false if there are none.

    Attributes:
        sentences: only those of interlinear texts have tags, and none has a tree.
        ingredients: the files, for a model's manifest.
    """

    sentences: Sequence[Sentence] = ()
    entries: Sequence[Entry] = ()
    rules: Sequence[Rule] = ()
    ingredients: Sequence[Ingredient] = ()

    def __bool__(self) -> bool:
        return bool(self.ingredients)

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    def added_to(self, description: Description, known_words: Sequence[str]) -> Description:
        """Gives the description with a respelling and a lexicon learnt from these files.

        Args:
            known_words: the running words that the model has learnt from, if they are at hand.
        """
        orthography, words = description.orthography, self.words
        comparable = words if known_words else []
        if comparable or self.rules:
            orthography = orthography.with_respelling(comparable, known_words, self.rules)
        entries = [*self.entries, *interlinear_entries(self.sentences)]
        vocabulary = [*known_words, *words]
        lexicon = learn_lexicon(entries, vocabulary, orthography, description.lexicon)
        return replace(description, orthography=orthography, lexicon=lexicon)


@dataclass(frozen=True)
class FieldFiles:
    """The user's files, as the options `--text`, `--lexicon` and `--spelling` name them."""

    texts: Sequence[Path] = ()
    lexicons: Sequence[Path] = ()
    spelling: Sequence[Path] = ()
    layout: Layout = field(default_factory=Layout)

    @classmethod
    def of(
        cls, text: Paths, lexicon: Paths, spelling: Paths, layout: Layout | None
    ) -> "FieldFiles":
        return cls(as_paths(text), as_paths(lexicon), as_paths(spelling), layout or Layout())

    @property
    def paths(self) -> list[Path]:
        return [*self.texts, *self.lexicons, *self.spelling]

    def read(self, tokenizer: Tokenizer) -> FieldWork:
        sentences: list[Sentence] = []
        for path in self.texts:
            own = list(map(_unparsed, read_sentences(path, None, tokenizer, self.layout)))
            if not own:
                raise InputError(f"{path}: found no sentences here")
            sentences += own
        categories = self.layout.categories
        roles = {"text": self.texts, "lexicon": self.lexicons, "spelling": self.spelling}
        return FieldWork(
            sentences,
            [entry for path in self.lexicons for entry in read_lexicon(path, categories)],
            [rule for path in self.spelling for rule in read_rules(path)],
            [Ingredient.of_file(role, path) for role, paths in roles.items() for path in paths],
        )


def _unparsed(sentence: Sentence) -> Sentence:
    """Drops a CoNLL-U sentence's analysis, which may be a parser's own or the test's answers."""
    check_length(sentence)
    if sentence.interlinear:
        return sentence
    return replace(sentence, tags=None, heads=None, labels=None, lemmas=None, feats=None, deps=None)
