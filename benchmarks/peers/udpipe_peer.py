"""UDPipe 1 at its defaults, without its tokeniser.

Its tagger also predicts whichever of lemmas, XPOS and features the treebank has.
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from ufal import udpipe

_MODEL = "model.udpipe"
_DEV_LAS = re.compile(r"^Iteration \d+: training logprob.*LAS ([\d.]+)")


def train(
    train: Path, dev: Path | None, folder: Path, tagger: bool = True, brief: bool = False
) -> None:
    """Writes the model, and UDPipe's log with the CPU and wall seconds at each line.

    Args:
        brief: make one pass over the trees, which only serves to check the benchmark.
    """
    folder.mkdir()
    settings = "iterations=1" if brief else udpipe.Trainer.DEFAULT
    options = [settings if tagger else udpipe.Trainer.NONE, settings]
    # UDPipe tells of its progress on the C++ error stream only, so it runs as a child.
    command = [sys.executable, "-m", __name__, train, dev or "", *options, folder / _MODEL]
    start, log = time.perf_counter(), []
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as child:
        process = psutil.Process(child.pid)
        for line in child.stderr:
            log.append((sum(process.cpu_times()[:2]), time.perf_counter() - start, line.strip()))
    if child.returncode:
        raise RuntimeError(f"UDPipe's training failed: {log[-1][2]}")
    (folder / "log.json").write_text(json.dumps(log))


def checkpoints(folder: Path) -> list[tuple[float, float, str]]:
    """The one model, timed at the end of the parser's iteration that UDPipe chose on dev."""
    log = json.loads((folder / "log.json").read_text())
    chosen = re.findall(r"choosing network from iteration (\d+)", str(log))[-1]
    prefix = f"Iteration {chosen}: training logprob"
    return [(cpu, wall, _MODEL) for cpu, wall, line in log if line.startswith(prefix)]


def learning_curve(folder: Path, scores: list[float]) -> list[tuple[float, float]]:
    """Gives the CPU seconds and dev LAS at each iteration, given the LAS of the one model.

    UDPipe keeps no other model, so its own figures are used, shifted to agree with that LAS.
    """
    log = json.loads((folder / "log.json").read_text())
    logged = [(cpu, float(found[1])) for cpu, _, line in log if (found := _DEV_LAS.search(line))]
    shift = scores[0] - max(las for _, las in logged)
    return [(cpu, las + shift) for cpu, las in logged]


def load(model: Path, tagger: bool = True) -> Callable[[str], str]:
    loaded = udpipe.Model.load(str(model))
    if loaded is None:
        raise RuntimeError(f"{model}: UDPipe cannot load it")
    default = udpipe.Pipeline.DEFAULT
    tagging = default if tagger else udpipe.Pipeline.NONE
    pipeline = udpipe.Pipeline(loaded, "conllu", tagging, default, "conllu")
    pipeline.model = loaded  # The C++ pipeline only borrows it.

    def parse(conllu: str) -> str:
        error = udpipe.ProcessingError()
        parsed = pipeline.process(conllu, error)
        if error.occurred():
            raise RuntimeError(error.message)
        return parsed

    return parse


def _read(path: str) -> udpipe.Sentences:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(Path(path).read_text(encoding="utf-8") if path else "")
    sentences, sentence, error = udpipe.Sentences(), udpipe.Sentence(), udpipe.ProcessingError()
    while reader.nextSentence(sentence, error):
        sentences.append(sentence)
        sentence = udpipe.Sentence()
    if error.occurred():
        raise RuntimeError(error.message)
    return sentences


def _train(train: str, dev: str, tagger: str, parser: str, output: str) -> None:
    error, trainer = udpipe.ProcessingError(), udpipe.Trainer
    model = trainer.train(
        "morphodita_parsito", _read(train), _read(dev), trainer.NONE, tagger, parser, error
    )
    if error.occurred():
        raise RuntimeError(error.message)
    Path(output).write_bytes(model)


if __name__ == "__main__":
    _train(*sys.argv[1:])
