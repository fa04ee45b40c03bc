"""Rebuilds the parsers that come with the package: `python -m scripts.ship_parsers [CODE ...]`.

It reads the treebanks in `$TLSTM_DATA`, and keeps each full-precision model in the cache.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

import tlstm_keras as tk
from benchmarks.common import DATA, WORK, show_progress, treebank_file
from benchmarks.keys import code_key, key_of
from tlstm_keras import shipped
from tlstm_keras.description import Ingredient
from tlstm_keras.support.storage import atomic_path, cached, file_checksum

_BY_SA_3, _BY_SA_4 = "CC BY-SA 3.0", "CC BY-SA 4.0"
# The name, UD release and licence of each treebank, by the start of its files' names.
_TREEBANKS = {
    "ar_pud": ("Arabic-PUD", "2.16", _BY_SA_3),
    "cs_cac": ("Czech-CAC", "2.17", _BY_SA_4),
    "cs_pud": ("Czech-PUD", "2.17", _BY_SA_4),
    "da_ddt": ("Danish-DDT", "2.5", _BY_SA_4),
    "de_gsd": ("German-GSD", "2.16", _BY_SA_4),
    "en_ewt": ("English-EWT", "2.16", _BY_SA_4),
    "es_gsd": ("Spanish-GSD", "2.16", _BY_SA_4),
    "fa_seraji": ("Persian-Seraji", "2.17", _BY_SA_4),
    "fi_tdt": ("Finnish-TDT", "2.16", _BY_SA_4),
    "fr_gsd": ("French-GSD", "2.16", _BY_SA_4),
    "hi_pud": ("Hindi-PUD", "2.17", _BY_SA_3),
    "id_gsd": ("Indonesian-GSD", "2.17", _BY_SA_4),
    "nl_alpino": ("Dutch-Alpino", "2.16", _BY_SA_4),
    "no_bokmaal": ("Norwegian-Bokmaal", "2.16", _BY_SA_4),
    "pt_bosque": ("Portuguese-Bosque", "2.16", _BY_SA_4),
    "ro_rrt": ("Romanian-RRT", "2.16", _BY_SA_4),
    "ru_gsd": ("Russian-GSD", "2.16", _BY_SA_4),
    "sv_talbanken": ("Swedish-Talbanken", "2.5", _BY_SA_4),
    "tr_boun": ("Turkish-BOUN", "2.18", _BY_SA_4),
    "tr_pud": ("Turkish-PUD", "2.18", _BY_SA_3),
}
# The parsers of the other languages see at most this many words, counting each epoch.
_TRAINING_WORDS = 420_000
# Rounding is what makes weights compress. Dense ones are rounded to a share of their spread.
_TABLE_STEP, _DENSE_SHARE = 1 / 32, 0.12


def training_files(code: str) -> tuple[list[Path], Path | None]:
    """The trees to learn, and those that pick the epoch. English is reported on its test file."""
    if code == "en":
        return [treebank_file("en", "train")], treebank_file("en", "dev")
    return sorted((DATA / "treebanks" / code).glob("*.conllu")), None


def records_of(code: str) -> list[dict[str, str]]:
    """What `shipped.training_records` is to say of a parser that is trained now."""

    def record(role: str, file: Path) -> dict[str, str]:
        treebank, release, licence = _TREEBANKS[file.name.partition("-")[0]]
        return {
            "role": role,
            "name": file.name,
            "sha256": file_checksum(file),
            "title": f"UD {treebank} {release}",
            "licence": licence,
            "holder": f"the contributors to UD {treebank}",
        }

    files, dev = training_files(code)
    return [record("treebank", file) for file in files] + ([record("dev", dev)] if dev else [])


def write_records(code: str, records: list[dict[str, str]]) -> None:
    by_code = json.loads(shipped.TRAINING_FILE.read_text(encoding="utf-8")) | {code: records}
    with atomic_path(shipped.TRAINING_FILE) as scratch:
        scratch.write_text(json.dumps(by_code, indent=1) + "\n", encoding="utf-8")


def trained(code: str) -> tk.models.NeuralParser:
    files, dev = training_files(code)

    def train(path: Path) -> None:
        if dev:
            tk.train(files, path, dev=dev)
        else:
            words = sum(map(len, tk.corpus.read_treebank(*files)))
            tk.train(files, path, epochs=min(25, max(5, round(_TRAINING_WORDS / words))))

    # What this script writes must not be part of the key, or no second run could use the cache.
    key = key_of(code_key(without=(shipped.FOLDER,)), Path(__file__), files, dev)
    return tk.load(cached(f"{WORK.name}/shipped/{code}-{key}.keras", train))


def round_weights(network: tk.models.ParserNetwork) -> None:
    for weight in network.trainable_weights:
        values = weight.numpy()
        if values.size > 1000:
            # A power of two leaves most bytes of its multiples at zero.
            step = 2.0 ** np.round(np.log2(_DENSE_SHARE * values.std()))
            if weight is network.embedding.table:
                step = _TABLE_STEP
            weight.assign(np.round(values / step) * step + 0.0)


def credit(network: tk.models.ParserNetwork, records: list[dict[str, str]]) -> None:
    """Puts the titles and licences in the manifest. Training knows only the files."""
    trained_on = tuple(Ingredient(**record) for record in records)
    manifest = replace(network.description.manifest, trained_on=trained_on)
    network.description = replace(network.description, manifest=manifest)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", default=shipped.codes(), metavar="CODE")
    show_progress()
    for code in arguments.parse_args().codes:
        records, parser = records_of(code), trained(code)
        round_weights(parser.network)
        credit(parser.network, records)
        parser.save(shipped.FOLDER / f"{code}.keras", compression=9)
        write_records(code, records)


if __name__ == "__main__":
    main()
