"""A line of the speed table, and running work in a fresh process to measure it."""

import contextlib
import importlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psutil

# They hold OpenBLAS to an older processor's kernels, which slows whoever uses NumPy.
_UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"],
    "1",
)
"""The environment for work that is timed in CPU seconds, so that no waiting thread adds to them."""
# More frequent samples would take a noticeable share of the processor from the work.
_SAMPLE_SECONDS = 0.05
_SAMPLES_BETWEEN_SCANS = 20


@dataclass(frozen=True)
class Row:
    """One comparison. More is better for a unit that ends in `/s` or `%`, and otherwise less.

    Attributes:
        target: the least `ratio` that is good enough.
        ours_mb, peer_mb: peak memory.
    """

    work: str
    ours: float
    peer: str = ""
    peer_figure: float | None = None
    unit: str = "s"
    target: float | None = None
    ours_mb: float | None = None
    peer_mb: float | None = None
    note: str = ""

    @property
    def ratio(self) -> float | None:
        """How many times better ours is."""
        if self.peer_figure is None:
            return None
        if self.unit.endswith(("/s", "%")):
            return self.ours / self.peer_figure
        return self.peer_figure / self.ours

    def our_cell(self) -> str:
        return _cell(self.ours, self.unit, self.ours_mb)

    def peer_cells(self) -> list[str]:
        """Gives the peer's figure and the ratio, as they are shown."""
        ratio = f"{self.ratio:.2f}×"
        if self.target is not None:
            ratio += f" ({'meets' if self.ratio >= self.target else 'misses'} {self.target:g}×)"
        its = _cell(self.peer_figure, self.unit, self.peer_mb)
        return [its, f"{self.ours - self.peer_figure:+.1f}" if self.unit == "%" else ratio]


def table_of(rows: Iterable[Row]) -> list[list[str]]:
    """Gives a header, and a line for each work. Each peer has two columns."""
    by_work: dict[str, list[Row]] = {}
    for row in rows:
        by_work.setdefault(row.work, []).append(row)
    peers = list(dict.fromkeys(row.peer for own in by_work.values() for row in own if row.peer))
    table = [["Work", "Ours", *(x for peer in peers for x in (peer, "Our advantage")), "Note"]]
    for work, own in by_work.items():
        cells = {row.peer: row.peer_cells() for row in own if row.peer}
        compared = (cell for peer in peers for cell in cells.get(peer, ["", ""]))
        table.append([work, own[0].our_cell(), *compared, own[0].note])
    return table if any(line[-1] for line in table[1:]) else [line[:-1] for line in table]


def _cell(figure: float, unit: str, peak_mb: float | None) -> str:
    digits = f"{figure:,.0f}" if figure >= 99.95 else f"{figure:#.3g}"
    return f"{digits} {unit}" + (f", {peak_mb:,.0f} MB" if peak_mb else "")


@dataclass(frozen=True)
class Run:
    """What a process gave and took.

    Attributes:
        result: a function's return value or a command's output.
        seconds: wall time from the start of the process to its end.
        peak_mb: the most resident memory that it and its descendants held together.
        cpu_seconds: the CPU time of them all, up to the last sample before each one ended.
    """

    result: Any
    seconds: float
    peak_mb: float
    cpu_seconds: float


def run_function(
    function: Callable[..., object],
    *args: object,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Calls a module-level function in a fresh process.

    Arguments and result travel as JSON, so a path arrives as a string.
    """
    spec = sys.modules[function.__module__].__spec__
    assert spec is not None, "run the benchmark with python -m"
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        call = json.dumps([spec.name, function.__name__, args, result], default=os.fspath)
        run = run_command([sys.executable, "-m", __name__, call], env=env)
        return replace(run, result=json.loads(result.read_text()))


def run_tlstm(*args: object, env: Mapping[str, str] | None = None) -> Run:
    """Runs the `tlstm` command."""
    return run_command([sys.executable, "-m", "tlstm_keras", *args], env=env)


def best_cpu_seconds(work: Callable[[], object], repeats: int = 2) -> float:
    """Gives the least CPU time of a few runs, with that of the programs which the work starts."""
    return min(timeit.repeat(work, timer=_cpu_clock, repeat=repeats, number=1))


def _cpu_clock() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def best_run(run: Callable[[], Run], repeats: int = 5) -> Run:
    """Gives the quickest of several runs, which leaves out the filling of caches."""
    return min((run() for _ in range(repeats)), key=lambda own: own.seconds)


def run_command(command: Sequence[object], *, env: Mapping[str, str] | None = None) -> Run:
    """Runs a command in the repository's root, with `env` added."""
    words = [str(word) for word in command]
    environment = {k: v for k, v in os.environ.items() if k not in _UNSET} | dict(env or {})
    start = time.perf_counter()
    with subprocess.Popen(
        words,
        cwd=Path(__file__).parents[2],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as child:
        watcher = _Watcher(psutil.Process(child.pid))
        watcher.start()
        try:
            output, errors = child.communicate()
            seconds = time.perf_counter() - start
        finally:
            watcher.finish()
    if child.returncode:
        raise RuntimeError(f"{' '.join(words)} ended with status {child.returncode}:\n{errors}")
    cpu_seconds = sum(watcher.cpu_seconds.values())
    return Run(output, seconds, watcher.peak_bytes / 1e6, cpu_seconds)


class _Watcher(threading.Thread):
    """Samples the memory and CPU time of a process and its descendants."""

    def __init__(self, root: psutil.Process) -> None:
        super().__init__(daemon=True)
        self.peak_bytes = 0
        self.cpu_seconds: dict[int, float] = {}
        self._root = root
        self._finished = threading.Event()

    def run(self) -> None:
        while not self._finished.is_set():
            tree = self._tree()
            for _ in range(_SAMPLES_BETWEEN_SCANS):
                total = 0
                for process in tree:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        total += process.memory_info().rss
                        self.cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
                self.peak_bytes = max(self.peak_bytes, total)
                self._finished.wait(_SAMPLE_SECONDS)

    def finish(self) -> None:
        """Stops sampling, and ends whatever is still running."""
        self._finished.set()
        self.join()
        for process in self._tree():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()

    def _tree(self) -> list[psutil.Process]:
        try:
            return [self._root, *self._root.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []


def _answer(module: str, function: str, args: list[object], result: str) -> None:
    value = getattr(importlib.import_module(module), function)(*args)
    Path(result).write_text(json.dumps(value, default=float))


if __name__ == "__main__":
    _answer(*json.loads(sys.argv[1]))
