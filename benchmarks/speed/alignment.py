"""Word alignment of a New Testament in both directions, against eflomal at its defaults."""

import itertools
import tempfile
import time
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

from ..common import DATA, WORK, best_seconds
from ..keys import key_of, versions
from .harness import Row, run_function, run_tlstm

PAIRS = (("da", "en"), ("fi", "en"))
_ONE_DIRECTION_WEIGHT = 0.25
_MOST_MB = 4000


def rows() -> Iterator[Row]:
    for target, source in PAIRS:
        ours, peer = (run_function(work, target, source) for work in (time_ours, time_eflomal))
        yield Row(
            f"word alignment of a New Testament, both directions, {target} and {source}",
            ours.result,
            "eflomal",
            peer.result,
            target=2,
            ours_mb=ours.peak_mb,
            peer_mb=peer.peak_mb,
            note="from words to links; ours on one core, eflomal on all",
        )
    yield whole_bible_row()


def whole_bible_row(languages: Sequence[str] = ("en", "es", "fr")) -> Row:
    """The few whole Bibles at hand stand in turn for twenty sources, each aligned afresh."""
    sources = [
        part
        for language in itertools.islice(itertools.cycle(languages), 20)
        for part in ("--source", DATA / "bibles" / f"{language}.full.tsv", language)
    ]
    with tempfile.TemporaryDirectory() as folder:
        target = DATA / "bibles" / "de.full.tsv"
        run = run_tlstm(
            "project", target, *sources, "--data-dir", folder, env={"TLSTM_CACHE": folder}
        )
    verdict = "under" if run.peak_mb < _MOST_MB else "NOT under"
    return Row(
        "`project` a whole Bible from twenty sources",
        run.seconds,
        ours_mb=run.peak_mb,
        note=f"{verdict} 4 GB; {len(languages)} distinct sources are parsed",
    )


def time_ours(target: str, source: str) -> float:
    from tlstm_keras.projection.word_alignment import align_words

    bitext = _bitext(target, source)
    return best_seconds(lambda: align_words(bitext))


def time_eflomal(target: str, source: str) -> float:
    bitext = _bitext(target, source)
    lines = [list(map(" ".join, side.sentences())) for side in (bitext.source, bitext.target)]
    start = time.perf_counter()
    eflomal_links(*lines)
    return time.perf_counter() - start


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
