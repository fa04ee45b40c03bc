"""The field set: sixteen languages like our users', with the trees to tune on and to report on."""

from typing import NamedTuple

import tlstm_keras as tk
from tlstm_keras.corpus import read_treebank

from .common import DATA

TUNING_HALF = {
    "gv": "Manx",
    "ha": "Hausa",
    "hu": "Hungarian",
    "ko": "Korean",
    "nhi": "Western Sierra Puebla Nahuatl",
    "pa": "Punjabi",
    "ta": "Tamil",
    "ug": "Uyghur",
    "xav": "Xavante",
}
REPORTING_HALF = {
    "br": "Breton",
    "gu": "Gujarati",
    "ht": "Haitian Creole",
    "hyw": "Western Armenian",
    "ml": "Malayalam",
    "quc": "K'iche'",
    "tl": "Tagalog",
}
NAMES = TUNING_HALF | REPORTING_HALF
TRANSLATED = ("br", "gv", "ha", "ht", "ml", "nhi", "quc", "tl", "xav")
# Hausa has two treebanks of different dialects.
_FILES = {"ha": "ha_southern*"}


class Parts(NamedTuple):
    """A language's trees."""

    tuning: list[tk.Sentence]
    reporting: list[tk.Sentence]


def parts(code: str) -> Parts:
    """The dev file, or else the training file, and the test file. A lone test file is halved."""

    def trees(split: str) -> list[tk.Sentence]:
        pattern = f"{_FILES.get(code, '*')}-ud-{split}.conllu"
        return read_treebank(*sorted((DATA / "treebanks" / code).glob(pattern)))

    test = trees("test")
    if tuning := trees("dev") or trees("train"):
        return Parts(tuning, test)
    return Parts(test[: len(test) // 2], test[len(test) // 2 :])
