"""What a model's manifest says of each kind of input."""

import dataclasses
import hashlib
import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import mst, shipped
from ..corpus.bibles import Bible
from ..description import Ingredient, Manifest, ModelConfig
from ..parsing import Parser
from ..support.credit import Credit
from ..support.storage import StrPath
from .loading import model_path

_SHIPPED_LICENCE = "CC BY-SA 4.0"
# The README of a Universal Dependencies treebank ends with lines such as these.
_README_FIELD = re.compile(r"^(License|Contributors): *(.+)", re.MULTILINE)


def bible_ingredient(role: str, bible: Bible) -> Ingredient:
    checksum = hashlib.sha256(json.dumps(list(bible.verses.items())).encode()).hexdigest()
    return Ingredient(role, Path(bible.name).name, checksum, **dataclasses.asdict(bible.credit))


def treebank_ingredient(role: str, file: Path) -> Ingredient:
    """Describes a treebank file, with the licence and contributors of any UD README beside it."""
    for readme in (file.with_name("README.md"), file.with_name("README.txt")):
        if readme.is_file():
            fields = dict(_README_FIELD.findall(readme.read_text("utf-8", errors="replace")))
            if "Contributors" in fields:
                licence, holder = fields.get("License", "").strip(), fields["Contributors"].strip()
                return Ingredient.of_file(role, file, Credit("", licence, holder))
    return Ingredient.of_file(role, file)


def model_ingredient(role: str, model: StrPath | Parser) -> tuple[Ingredient, Sequence[Ingredient]]:
    """Describes a parser as an ingredient, and gives the ingredients that it was trained on.

    The parser's credit joins those of its ingredients.
    """
    if isinstance(model, Parser):
        trained_on = model.manifest.trained_on
        return Ingredient(role, type(model).__name__, **vars(joint_credit(trained_on))), trained_on
    path = model_path(model)
    trained_on = _manifest(path).trained_on
    credit = joint_credit(trained_on)
    if os.fspath(model) in shipped.codes():
        credit = dataclasses.replace(credit, licence=_SHIPPED_LICENCE)
    return Ingredient.of_file(role, path, credit), trained_on


def repair_ingredient(file: Path) -> Ingredient:
    """Describes a shipped repair network, which learnt from the shipped parsers' parses."""
    holder = "the contributors to Universal Dependencies"
    return Ingredient.of_file("repair", file, Credit("", _SHIPPED_LICENCE, holder))


def joint_credit(ingredients: Sequence[Ingredient]) -> Credit:
    """Joins the titles, licences and holders of several works, and names each only once."""

    def listed(values: Iterable[str]) -> str:
        return "; ".join(dict.fromkeys(part for v in values for part in v.split("; ") if part))

    return Credit(
        listed(ingredient.title for ingredient in ingredients),
        listed(ingredient.licence for ingredient in ingredients),
        listed(ingredient.holder for ingredient in ingredients),
    )


def _manifest(path: Path) -> Manifest:
    if mst.is_model_file(path):
        return mst.MstParser.load(path).manifest
    return ModelConfig.read(path).description.manifest
