"""The accuracy on Wolof test of the three systems whose parsing is timed, given bare words."""

from collections.abc import Iterator

import tlstm_keras as tk
from tlstm_keras.corpus import Sentence, format_conllu
from tlstm_keras.corpus.conllu_format import parse_conllu

from .. import peers
from ..common import treebank_file
from . import options
from .harness import Row
from .parsing import our_model

_COLUMNS = {"UPOS": "upos", "Features": "ufeats", "Lemmas": "lemmas", "UAS": "uas", "LAS": "las"}


def rows() -> Iterator[Row]:
    gold = list(tk.read_conllu(treebank_file("wo", "test")))
    bare = [Sentence(tree.words, other_lines=tree.other_lines) for tree in gold]
    ours = tk.evaluate(gold, tk.load(our_model()).parse(bare))
    for name in options.peers:
        peer = peers.trained(name, options.fresh)
        parsed = peer.load()("".join(map(format_conllu, bare)))
        its = tk.evaluate(gold, parse_conllu([parsed], "<peer>"))
        for title, metric in _COLUMNS.items():
            yield Row(title, getattr(ours, metric), peer.title, getattr(its, metric), "%")
