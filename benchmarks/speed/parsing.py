"""Filling the tags, features, lemmas and trees of Wolof, from CoNLL-U to CoNLL-U."""

import functools
import itertools
import os
import random
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import tlstm_keras as tk
from tlstm_keras.corpus import Sentence, format_conllu
from tlstm_keras.corpus.conllu_format import parse_conllu

from .. import peers
from ..common import treebank_file
from ..trained import trained as trained_model
from . import options
from .harness import Row, Run, best_run, run_command, run_function, run_tlstm

WORDS = 1_000_000
_TARGETS = {"spacy": 4, "udpipe": 8}
_PEER_BATCH = 1024  # Sentences in one call.
# Each loads a model and parses a short file. UDPipe has no tokeniser here, so it gets the words.
_SCRIPTS = {
    "spacy": """
import sys, spacy
for token in spacy.load(sys.argv[1])(open(sys.argv[2], encoding="utf-8").read()):
    print(token, token.lemma_, token.pos_, token.morph, token.head.i, token.dep_)
""",
    "udpipe": """
import sys
from ufal.udpipe import Model, Pipeline
model, words = Model.load(sys.argv[1]), open(sys.argv[2], encoding="utf-8").read()
print(Pipeline(model, "horizontal", Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu").process(words))
""",
}


class _Rates(NamedTuple):
    loaded: float
    whole_process: float
    peak_mb: float
    by_cpu_time: float


def rows() -> Iterator[Row]:
    trained = [peers.trained(name, options.fresh) for name in options.peers]
    with tempfile.TemporaryDirectory() as folder:
        yield from _bulk_rows(trained, Path(folder), WORDS // 200 if options.tiny else WORDS)
        yield from _one_command_rows(trained, Path(folder))
        yield from _one_sentence_rows(trained)
        yield _long_sentence_row(Path(folder))


@functools.cache
def our_model() -> str:
    return options.model or run_function(_train).result


def unrepeated_text(words: int) -> Iterator[Sentence]:
    """That many words of Wolof dev and test, without annotation, over and over.

    No cache gains from the repetition. Each round is shuffled and gives new spellings to the words
    that are not in the training set, or to the longest word of a sentence without any. So
    sentences do not recur and the vocabulary grows, while few more words are unknown than before.
    """
    known = {word for sentence in _wolof("train") for word in sentence.words}
    sentences, generator = _wolof("dev") + _wolof("test"), random.Random(0)
    for letters in itertools.product(string.ascii_lowercase, repeat=2):
        generator.shuffle(sentences)
        for sentence in sentences:
            if words <= 0:
                return
            rare = set(sentence.words) - known or {max(sentence.words, key=len)}
            respelt = [
                "".join((w[: len(w) // 2], *letters, w[len(w) // 2 :])) if w in rare else w
                for w in sentence.words
            ]
            yield Sentence(respelt, misc=sentence.misc, other_lines=sentence.other_lines)
            words -= len(sentence)


def _bulk_rows(trained: list[peers.Peer], folder: Path, size: int) -> Iterator[Row]:
    text = list(unrepeated_text(size))
    tenth, words = text[: len(text) // 10], sum(map(len, text))
    large, small, output = (folder / f"{name}.conllu" for name in ("large", "small", "output"))
    tk.write_conllu(text, large)
    tk.write_conllu(tenth, small)
    # This comes first, since it also compiles whatever has not been compiled yet.
    run_small = functools.partial(run_tlstm, "parse", our_model(), small, "--output", output)
    small_mb = best_run(run_small, 2).peak_mb
    api = run_function(_our_file, our_model(), large, output)
    _check_parsed(output, words)
    command = run_tlstm("parse", our_model(), large, "--output", output)
    _check_parsed(output, words)

    for peer in trained:
        own = text[: len(text) // 4] if options.brief_udpipe and peer.name == "udpipe" else text
        its, title = _peer_rates(peer, own, len(os.sched_getaffinity(0)), folder), peer.title
        rates = words / command.seconds, title, its.whole_process
        yield Row(f"{size:,} words by the command", *rates, "words/s", _TARGETS[peer.name])
        yield Row("The same on a loaded model", words / api.result, title, its.loaded, "words/s")
        our_rate = words / command.cpu_seconds
        yield Row("The command, by CPU time", our_rate, title, its.by_cpu_time, "words/s")
        yield Row("Peak memory of the command", command.peak_mb, title, its.peak_mb, "MB")
    yield Row("Peak memory for a tenth of the words", small_mb, unit="MB")


def _peer_rates(peer: peers.Peer, text: list[Sentence], cores: int, folder: Path) -> _Rates:
    shares = {folder / f"share-{core}.conllu": text[core::cores] for core in range(cores)}
    for path, share in shares.items():
        tk.write_conllu(share, path)

    def parse(path: Path) -> Run:
        arguments = peer.name, peer.model, path, path.with_suffix(".out")
        return run_function(_peer_file, *arguments, env=peers.ONE_THREAD)

    with ThreadPoolExecutor(cores) as pool:
        runs = list(pool.map(parse, shares))
    for path, share in shares.items():
        _check_parsed(path.with_suffix(".out"), sum(map(len, share)))
    words = sum(map(len, text))
    return _Rates(
        words / max(run.result for run in runs),
        words / max(run.seconds for run in runs),
        sum(run.peak_mb for run in runs),
        words / sum(run.cpu_seconds for run in runs),
    )


def _one_command_rows(trained: list[peers.Peer], folder: Path) -> Iterator[Row]:
    sentence, repeats = _wolof("test")[0], 1 if options.tiny else 3
    (text := folder / "sentence.txt").write_text(sentence.text, encoding="utf-8")
    (words := folder / "words.txt").write_text(" ".join(sentence.words), encoding="utf-8")
    parse = functools.partial(run_tlstm, "parse", our_model(), text)
    ours = best_run(parse, repeats)
    for peer in trained:
        source = words if peer.name == "udpipe" else text
        script = [sys.executable, "-c", _SCRIPTS[peer.name], peer.model, source]
        its = best_run(functools.partial(run_command, script), repeats)
        yield Row("One sentence by the command", ours.seconds, peer.title, its.seconds)
    first = best_run(lambda: parse(env={"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}), repeats)
    yield Row("The same before anything is compiled", first.seconds)


def _one_sentence_rows(trained: list[peers.Peer]) -> Iterator[Row]:
    ours = run_function(_our_latency, our_model()).result
    for peer in trained:
        its = run_function(_peer_latency, peer.name, peer.model, env=peers.ONE_THREAD).result
        yield Row("One sentence of 20 words on a loaded model", ours, peer.title, its, "ms")


def _long_sentence_row(folder: Path) -> Row:
    words = [word for sentence in _wolof("test") for word in sentence.words][:1000]
    source, output = folder / "long.conllu", folder / "output.conllu"
    tk.write_conllu([Sentence(words)], source)
    run = run_function(_our_file, our_model(), source, output)
    _check_parsed(output, len(words))
    return Row("One sentence of 1,000 words on a loaded model", run.result, ours_mb=run.peak_mb)


def _wolof(split: str) -> list[Sentence]:
    return list(tk.read_conllu(treebank_file("wo", split)))


def _check_parsed(path: Path, words: int) -> None:
    parsed = sum(
        len(s) for s in tk.read_conllu(path) if s.heads and s.tags and s.labels and s.lemmas
    )
    if parsed != words:
        raise RuntimeError(f"{path}: {parsed} of {words} words were parsed")


# The rest runs in processes of its own.


def _train() -> str:
    return str(trained_model("wo"))


def _our_file(model: str, source: str, output: str) -> float:
    parser = tk.load(model)
    start = time.perf_counter()
    tk.write_conllu(parser.stream(tk.read_conllu(source)), output)
    return time.perf_counter() - start


def _peer_file(name: str, model: str, source: str, output: str) -> float:
    parse = peers.load(name, model)
    start = time.perf_counter()
    with (
        Path(source).open(encoding="utf-8") as lines,
        Path(output).open("w", encoding="utf-8") as file,
    ):
        sentences = iter(lambda: "".join(itertools.takewhile("\n".__ne__, lines)), "")
        while batch := list(itertools.islice(sentences, _PEER_BATCH)):
            file.write(parse("\n".join([*batch, ""])))
    return time.perf_counter() - start


def _our_latency(model: str) -> float:
    parser = tk.load(model)
    return _latency(lambda text: format_conllu(parser.parse(parse_conllu([text], "<input>"))[0]))


def _peer_latency(name: str, model: str) -> float:
    return _latency(peers.load(name, model))


def _latency(parse: Callable[[str], str]) -> float:
    """Median milliseconds over different sentences of 20 words, each in a call of its own."""
    milliseconds = []
    for sentence in unrepeated_text(20_000 if options.tiny else 100_000):
        if len(sentence) == 20:
            text = format_conllu(sentence)
            start = time.perf_counter()
            parse(text)
            milliseconds.append(1000 * (time.perf_counter() - start))
    return statistics.median(milliseconds)
