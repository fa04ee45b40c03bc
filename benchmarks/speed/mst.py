"""The linear parser beside UDPipe 1's parser on Wolof, both given gold tags, lemmas and features.

Both run on one thread, and are timed by CPU time.
"""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.corpus import format_conllu, read_treebank
from tlstm_keras.corpus.conllu_format import parse_conllu

from .. import peers
from ..common import treebank_file
from . import options
from .harness import Row, run_function

_PEER = "udpipe-parser"


def rows() -> Iterator[Row]:
    peer = peers.trained(_PEER, options.fresh)
    its = run_function(_measure, peer.model, env=peers.ONE_THREAD)
    with tempfile.TemporaryDirectory() as folder:
        for order, name in ((1, "first"), (2, "second")):
            model = Path(folder, "wo.mst")
            training = run_function(_train, order, model, env=peers.ONE_THREAD)
            ours = run_function(_measure, model, env=peers.ONE_THREAD)
            work = f"Linear parser, {name} order"
            yield Row(
                f"{work}: training on Wolof",
                ours=training.result,
                peer=peer.title,
                peer_figure=peer.cpu_seconds,
                unit="s",
                target=10,
                ours_mb=training.peak_mb,
                peer_mb=peer.peak_mb,
                note=f"{peer.note}, until its best iteration; ours includes its tagger, its "
                "tokeniser and a second parser for bare words",
            )
            yield Row(
                f"{work}: Wolof test",
                ours=ours.result["las"],
                peer=peer.title,
                peer_figure=its.result["las"],
                unit="LAS %",
                target=1,
            )
            yield Row(
                f"{work}: CoNLL-U in to CoNLL-U out",
                ours=ours.result["rate"],
                peer=peer.title,
                peer_figure=its.result["rate"],
                unit="words/s",
                target=2 if order == 1 else None,
                ours_mb=ours.peak_mb,
                peer_mb=its.peak_mb,
            )


def _train(order: int, model: str) -> float:
    train, dev = (read_treebank(treebank_file("wo", split)) for split in ("train", "dev"))
    tk.mst.MstParser.train(train[:20], order=order, epochs=1)  # compiles, unless that is cached
    start = time.process_time()
    tk.mst.MstParser.train(train, dev=dev, order=order).save(model)
    return time.process_time() - start


def _measure(model: str) -> dict[str, float]:
    """LAS and words per second on the test set, after warming up on a few dev sentences."""
    parse = _ours(model) if tk.mst.is_model_file(model) else peers.load(_PEER, model)
    gold = read_treebank(treebank_file("wo", "test"))
    warm_up, text = (
        "".join(format_conllu(replace(s, heads=None, labels=None, deps=None)) for s in sentences)
        for sentences in (read_treebank(treebank_file("wo", "dev"))[:5], gold)
    )
    parse(warm_up)
    start = time.process_time()
    parsed = parse(text)
    seconds = time.process_time() - start
    las = tk.evaluate(gold, parse_conllu([parsed], "<parsed>")).las
    return {"las": las, "rate": sum(map(len, gold)) / seconds}


def _ours(model: str) -> peers.training.Parse:
    parser = tk.mst.MstParser.load(model)
    return lambda text: "".join(
        map(format_conllu, parser.stream(parse_conllu([text], "<input>"), keep_tags=True))
    )
