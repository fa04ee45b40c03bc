"""Word alignment of a New Testament in both directions, against eflomal at its defaults."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tlstm_keras.corpus.bibles import read_bible
from tlstm_keras.projection.pairing import make_bitext, pair_passages
from tlstm_keras.projection.text import Bitext, Text
from tlstm_keras.support.storage import StrPath, cached
from tlstm_keras.workflows.projecting import write_bitexts
from tlstm_keras.workflows.sources import Source

from ..common import DATA, WORK
from ..keys import key_of, versions
from .harness import ONE_THREAD, Row, best_cpu_seconds, run_function

_ONE_DIRECTION_WEIGHT = 0.25


def rows() -> Iterator[Row]:
    ours, its = (run_function(work, env=ONE_THREAD) for work in (_time_ours, _time_eflomal))
    yield Row(
        "Align the Danish and English New Testaments, in both directions",
        ours=ours.result,
        peer="eflomal",
        peer_figure=its.result,
        unit="CPU s",
        target=2,
    )


def _time_ours() -> float:
    from tlstm_keras.projection.word_alignment import align_words

    bitext = _bitext("da", "en")
    return best_cpu_seconds(lambda: align_words(bitext))


def _time_eflomal() -> float:
    bitext = _bitext("da", "en")
    lines = [list(map(" ".join, side.sentences())) for side in (bitext.source, bitext.target)]
    return best_cpu_seconds(lambda: eflomal_links(*lines), repeats=1)


def with_eflomal(target: StrPath, sources: Sequence[Source]) -> list[Source]:
    """The sources with eflomal's links in place of ours, to pass to `project` or `transfer`.

    eflomal has no seed, so its links are kept in the benchmarks' work folder and reused.
    """
    linked = []
    with tempfile.TemporaryDirectory() as folder:
        for source, bitext in zip(sources, write_bitexts(target, sources, folder)):
            name = f"{WORK.name}/peers/eflomal-{key_of(eflomal_key(), bitext)}.links"
            linked.append(replace(source, alignments=cached(name, partial(_write_links, bitext))))
    return linked


def eflomal_key() -> str:
    """A key for eflomal's version and the way in which it is called."""
    return key_of(Path(__file__), versions("eflomal"))


def _write_links(bitext: Path, path: Path) -> None:
    lines = bitext.read_text(encoding="utf-8").splitlines()
    links = eflomal_links(*zip(*(line.split(" ||| ") for line in lines)))
    path.write_text("".join(f"{line}\n" for line in links))


def eflomal_links(source_lines: Sequence[str], target_lines: Sequence[str]) -> list[str]:
    """Pharaoh lines: weight 1 where both directions have the link, and less where one has."""
    import eflomal

    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "forward"), Path(folder, "reverse")
        eflomal.Aligner().align(source_lines, target_lines, *map(str, paths))
        directions = [[set(line.split()) for line in p.read_text().splitlines()] for p in paths]
    return [
        " ".join(
            sorted(one & other) + [f"{x}:{_ONE_DIRECTION_WEIGHT}" for x in sorted(one ^ other)]
        )
        for one, other in zip(*directions)
    ]


def _bitext(*languages: str) -> Bitext:
    bibles = [read_bible(DATA / "bibles" / f"{language}.tsv") for language in languages]
    target, source = (Text.tokenize(bible.verses) for bible in bibles)
    return make_bitext(target, source, pair_passages(*bibles))
