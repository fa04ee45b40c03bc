"""A model's record of how it was made."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ..support.credit import Credit
from ..support.storage import file_checksum

_UNKNOWN = Credit()


@dataclass(frozen=True)
class Ingredient:
    """Something that a model was trained on. An empty field is not known.

    Attributes:
        role: `treebank`, `dev`, `bible`, `source`, `source parser`, `start`, `text`, `lexicon`,
            `spelling`, `vectors`, `encoder` or `head`.
        name: a file's name without its folders, which may be private.
        sha256: of the file, or for a Bible of its verses.
    """

    role: str
    name: str
    sha256: str = ""
    title: str = ""
    licence: str = ""
    holder: str = ""

    @classmethod
    def of_file(cls, role: str, path: Path, credit: Credit = _UNKNOWN) -> Self:
        checksum = file_checksum(path) if path.is_file() else ""  # A pipe can be read only once.
        return cls(role, path.name, checksum, **dataclasses.asdict(credit))


@dataclass(frozen=True)
class Manifest:
    """The recipe of a model, and all that it has learnt from.

    Attributes:
        recipe: the fields of the `Recipe` of its last training, or none if that is not known.
        options: the `seed`, and any `epochs` and `sample`, of that training.
        trained_on: also what any model that it started from was trained on.
        tree_words: for a transferred parser, the number of words in the trees that it has learnt
            since. It is None for a parser that began with a treebank.
    """

    recipe: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    trained_on: tuple[Ingredient, ...] = ()
    tree_words: int | None = None

    def to_json(self) -> dict[str, Any]:
        trained_on = [dataclasses.asdict(ingredient) for ingredient in self.trained_on]
        fields = {"recipe": self.recipe, "options": self.options, "trained_on": trained_on}
        return fields if self.tree_words is None else {**fields, "tree_words": self.tree_words}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        trained_on = tuple(Ingredient(**entry) for entry in fields.get("trained_on", ()))
        # Where the count is not recorded, a Bible is the sign of a transfer.
        has_bible = any(ingredient.role == "bible" for ingredient in trained_on)
        tree_words = fields.get("tree_words", 0 if has_bible else None)
        return cls(fields.get("recipe", {}), fields.get("options", {}), trained_on, tree_words)
