"""The trees that shipped weights learn from, and those that are held out to score them."""

import functools
from pathlib import Path
from typing import NamedTuple

import tlstm_keras as tk
from benchmarks.common import DATA, treebank_file
from tlstm_keras.corpus import read_treebank
from tlstm_keras.corpus.sentence import first_words
from tlstm_keras.description import Ingredient
from tlstm_keras.support.storage import file_checksum

_BY, _BY_SA_3, _BY_SA_4 = "CC BY 4.0", "CC BY-SA 3.0", "CC BY-SA 4.0"
# The name, UD release and licence of each treebank, by the start of its files' names. Turkish-PUD
# is left out because it translates the Hindi test sentences, and MADAR because it is a dialect.
_TREEBANKS = {
    "ar_pud": ("Arabic-PUD", "2.16", _BY_SA_3),
    "cs_cac": ("Czech-CAC", "2.17", _BY_SA_4),
    "cs_poetry": ("Czech-Poetry", "2.17", _BY_SA_4),
    "cs_pud": ("Czech-PUD", "2.17", _BY_SA_4),
    "da_ddt": ("Danish-DDT", "2.5", _BY_SA_4),
    "de_gsd": ("German-GSD", "2.16", _BY_SA_4),
    "en_ewt": ("English-EWT", "2.16", _BY_SA_4),
    "es_gsd": ("Spanish-GSD", "2.16", _BY_SA_4),
    "fa_perdt": ("Persian-PerDT", "2.16", _BY_SA_4),
    "fa_seraji": ("Persian-Seraji", "2.17", _BY_SA_4),
    "fi_ftb": ("Finnish-FTB", "2.18", _BY),
    "fi_ood": ("Finnish-OOD", "2.17", _BY_SA_4),
    "fi_tdt": ("Finnish-TDT", "2.16", _BY_SA_4),
    "fr_gsd": ("French-GSD", "2.16", _BY_SA_4),
    "fr_rhapsodie": ("French-Rhapsodie", "2.17", _BY_SA_4),
    "hi_pud": ("Hindi-PUD", "2.17", _BY_SA_3),
    "id_csui": ("Indonesian-CSUI", "2.18", _BY_SA_4),
    "id_gsd": ("Indonesian-GSD", "2.17", _BY_SA_4),
    "nl_alpino": ("Dutch-Alpino", "2.16", _BY_SA_4),
    "nl_lassysmall": ("Dutch-LassySmall", "2.16", _BY_SA_4),
    "no_bokmaal": ("Norwegian-Bokmaal", "2.16", _BY_SA_4),
    "pt_bosque": ("Portuguese-Bosque", "2.16", _BY_SA_4),
    "ro_nonstandard": ("Romanian-Nonstandard", "2.18", _BY_SA_4),
    "ro_rrt": ("Romanian-RRT", "2.16", _BY_SA_4),
    "ru_gsd": ("Russian-GSD", "2.16", _BY_SA_4),
    "ru_taiga": ("Russian-Taiga", "2.16", _BY_SA_4),
    "sv_talbanken": ("Swedish-Talbanken", "2.5", _BY_SA_4),
    "tr_boun": ("Turkish-BOUN", "2.18", _BY_SA_4),
    "tr_framenet": ("Turkish-FrameNet", "2.17", _BY_SA_4),
    "tr_gb": ("Turkish-GB", "2.16", _BY_SA_4),
    "tr_kenet": ("Turkish-Kenet", "2.16", _BY_SA_4),
    "tr_penn": ("Turkish-Penn", "2.17", _BY_SA_4),
}
# Enough for a score within about two points, and a tenth of the smallest treebank.
_HELD_OUT_WORDS = 2000


class SourceTreebank(NamedTuple):
    """All trees of one source language.

    Attributes:
        files: those that `trees` come from.
        dev: the file that picks the best epoch, if any.
        held_out: the end of the first test file, or for English all of it. None is in `trees`.
    """

    files: list[Path]
    dev: Path | None
    trees: list[tk.Sentence]
    held_out: list[tk.Sentence]

    def ingredients(self) -> tuple[Ingredient, ...]:
        """The files, as the manifest of a model that has learnt from them names them."""
        roles = [("treebank", file) for file in self.files] + [("dev", self.dev)] * bool(self.dev)
        return tuple(Ingredient(**record(role, file)) for role, file in roles)


@functools.cache
def source_treebank(code: str) -> SourceTreebank:
    test = read_treebank(treebank_file(code, "test"))
    if code == "en":
        train = treebank_file("en", "train")
        return SourceTreebank([train], treebank_file("en", "dev"), read_treebank(train), test)
    found = [
        *DATA.glob(f"treebanks/{code}/*.conllu"),
        *DATA.glob(f"more-treebanks/{code}/*.conllu"),
    ]
    files = sorted(file for file in found if _treebank_of(file) in _TREEBANKS)
    held_out = first_words(test[::-1], _HELD_OUT_WORDS)[::-1]
    unseen = {tuple(tree.words) for tree in held_out}
    trees = [tree for tree in read_treebank(*files) if tuple(tree.words) not in unseen]
    return SourceTreebank(files, None, trees, held_out)


def record(role: str, file: Path) -> dict[str, str]:
    """The fields of a treebank file's `Ingredient` in a manifest."""
    treebank, release, licence = _TREEBANKS[_treebank_of(file)]
    return {
        "role": role,
        "name": file.name,
        "sha256": file_checksum(file),
        "title": f"UD {treebank} {release}",
        "licence": licence,
        "holder": f"the contributors to UD {treebank}",
    }


def _treebank_of(file: Path) -> str:
    return file.name.partition("-")[0]
