"""What a parser needs besides a network's scores, wherever the network runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..corpus import Tokenizer
from ..corpus.schemes import names_are_ud
from ..orthography import Orthography
from ..outputs import OUTPUTS, Inventory
from .lexicon import Lexicon
from .manifest import Manifest


def universal_inventories(taught: bool = True) -> dict[str, Inventory]:
    """Gives the inventories of a model that predicts only UD's tags and labels."""
    return {
        name: Inventory(output.universal, taught)
        for name, output in OUTPUTS.items()
        if output.universal
    }


@dataclass(frozen=True, eq=False)
class Description:
    """A model's classes, tokeniser, spelling, lexicon and manifest. An export holds it too.

    Attributes:
        inventories: by the name of an output. The network has a classifier for each.
        orthography: gives the form under which the network knows a word.
        ud_rules: whether its trees keep to the rules of Universal Dependencies.
        lexicon: the user's tags and lemmas.
        dictionaries: for each language of the user's translations, the JSON form of what the
            aligner has learnt.
    """

    inventories: Mapping[str, Inventory] = field(default_factory=universal_inventories)
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    orthography: Orthography = field(default_factory=Orthography)
    ud_rules: bool = True
    manifest: Manifest = field(default_factory=Manifest)
    lexicon: Lexicon | None = None
    dictionaries: Mapping[str, Any] = field(default_factory=dict)

    @property
    def tags(self) -> tuple[str, ...]:
        return self.inventories["tags"].classes

    @property
    def labels(self) -> tuple[str, ...]:
        return self.inventories["labels"].classes

    def taught_classes(self, name: str) -> tuple[str, ...]:
        """Gives the classes of an output, or none if it was never trained."""
        inventory = self.inventories.get(name)
        return inventory.classes if inventory and inventory.taught else ()

    def with_classes(self, **classes: Sequence[str] | None) -> Self:
        """Gives a copy in which the named outputs have exactly these classes."""
        changed = {name: Inventory(tuple(names)) for name, names in classes.items() if names}
        return replace(self, inventories={**self.inventories, **changed})

    def to_json(self) -> dict[str, Any]:
        return {
            "inventories": {name: vars(inventory) for name, inventory in self.inventories.items()},
            "tokenizer": self.tokenizer.get_config(),
            "orthography": self.orthography.get_config(),
            "ud_rules": self.ud_rules,
            "manifest": self.manifest.to_json(),
            "lexicon": self.lexicon and self.lexicon.to_json(),
            "dictionaries": self.dictionaries,
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        inventories = {
            name: Inventory(tuple(stored["classes"]), stored["taught"], stored["memory"])
            for name, stored in fields["inventories"].items()
        }
        orthography = Orthography.from_config(fields["orthography"])
        return cls(
            inventories,
            Tokenizer.from_config(fields["tokenizer"]),
            orthography,
            fields["ud_rules"],
            Manifest.from_json(fields["manifest"]),
            fields["lexicon"] and Lexicon(fields["lexicon"], orthography),
            fields["dictionaries"],
        )


def from_first_version(
    tags: Sequence[str], labels: Sequence[str], tokenizer: dict[str, Any] | None
) -> dict[str, Any]:
    """Builds a description's fields from the three that version 1 of a model or an export has.

    Such a model lists UD's tags and labels and then any others that it met, so a label without a
    UD type, such as `dobj`, is the sign of another scheme.
    """
    ud_rules = names_are_ud(tags, labels)
    splitter = Tokenizer(tokenizer)
    orthography = Orthography.guessed(splitter.get_config())
    described = Description(tokenizer=splitter, orthography=orthography, ud_rules=ud_rules)
    return described.with_classes(tags=tags, labels=labels).to_json()
