"""The export of the shipped English parser against the same parser in-process, on EWT test.

The server is the stand-in from tests/serving, so it is Python that writes the REST replies.
"""

import logging
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import tlstm_keras as tk
from tests.serving.model_server import ModelServer, Servable
from tests.serving.raw_requests import raw_parse
from tlstm_keras.corpus import Sentence

from ..common import treebank_file
from . import options
from .harness import Row

_LENGTHS = (10, 40, 150)
_ROUNDS, _REQUESTS = 7, 21
_RAW_BATCH = 16
_COLUMNS = ("tags", "heads", "labels", "feats", "lemmas")
_OWN = "in-process"


def rows(model: str = "en", clock: Callable[[], float] = time.perf_counter) -> Iterator[Row]:
    logging.getLogger("tensorflow").setLevel(logging.ERROR)
    sentences = [Sentence(s.words) for s in tk.read_conllu(treebank_file("en", "test"))]
    sentences = sentences[:100] if options.tiny else sentences
    words = [word for sentence in sentences for word in sentence.words]
    own = tk.load(model)
    with tempfile.TemporaryDirectory() as base, ModelServer.of(tk.export(own, base)) as server:
        local = {_OWN: own, "SavedModel": tk.load(base)}
        remote = {"REST": tk.load(server.rest), "gRPC": tk.load(server.grpc)}
        expected = own.parse(sentences)
        for name, parser in {"SavedModel": local["SavedModel"], **remote}.items():
            same = sum(a == b for a, b in zip(parser.parse(sentences), expected, strict=True))
            yield Row(
                f"EWT test by {name}: parses equal to the in-process ones",
                ours=100 * same / len(sentences),
                peer="all",
                peer_figure=100,
                unit="%",
                target=1,
                note=f"{same:,} of {len(sentences):,} sentences, in every column",
            )

        yield raw_reply_row(own, server.servables[1])

        work = {name: partial(parser.parse, sentences) for name, parser in local.items()}
        rates = {name: len(words) / min(s) for name, s in _seconds(work, _ROUNDS, clock).items()}
        yield Row("Parse EWT test: SavedModel", rates["SavedModel"], _OWN, rates[_OWN], "words/s")

        for length in _LENGTHS:
            work = {n: partial(p.parse, [words[:length]]) for n, p in (local | remote).items()}
            seconds = _seconds(work, _REQUESTS, clock)
            ms = {name: 1000 * statistics.median(times) for name, times in seconds.items()}
            for name in ("SavedModel", *remote):
                note = "median, with decoding"
                if name in remote:
                    work[name]()
                    note += f"; the reply has {server.reply_bytes:,} bytes"
                title = f"One {length}-word sentence by {name}"
                yield Row(title, ms[name], _OWN, ms[_OWN], "ms", note=note)


def raw_reply_row(own: tk.Parser, servable: Servable) -> Row:
    """How often `serving.decode` of a raw reply gives the in-process parse, on EWT dev."""
    gold = list(tk.read_conllu(treebank_file("en", "dev")))[: 100 if options.tiny else None]
    rows, raw = [tree.words for tree in gold], []
    for start in range(0, len(rows), _RAW_BATCH):
        raw += raw_parse(servable, rows[start : start + _RAW_BATCH])
    expected = own.parse(rows)

    def differing_words(column: str) -> int:
        pairs = zip(raw, expected)
        columns = ([getattr(s, column) or "_" * len(s) for s in pair] for pair in pairs)
        return sum(a != b for pair in columns for a, b in zip(*pair))

    counts = ", ".join(f"{differing_words(column)} {column}" for column in _COLUMNS)
    las = [tk.evaluate(gold, parsed).las for parsed in (raw, expected)]
    return Row(
        "EWT dev by raw requests: parses equal to the in-process ones",
        ours=100 * sum(a == b for a, b in zip(raw, expected)) / len(raw),
        unit="%",
        note=f"of {sum(map(len, rows)):,} words, {counts} differ; "
        f"LAS {las[0]:.2f} against {las[1]:.2f}",
    )


def _seconds(
    work: Mapping[str, Callable[[], object]], rounds: int, clock: Callable[[], float]
) -> dict[str, list[float]]:
    """The rivals take turns, so that a slow spell of the machine hits them alike."""
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds):
        for name, run in work.items():
            start = clock()
            run()
            seconds[name].append(clock() - start)
    return seconds
