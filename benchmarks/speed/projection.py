"""The time and memory of `tlstm project` on a whole Bible."""

import itertools
import tempfile
from collections.abc import Iterator

from ..common import DATA
from .harness import Row, run_tlstm

# The few whole Bibles at hand stand in turn for all the sources, each aligned afresh.
_LANGUAGES, _SOURCES = ("en", "es", "fr"), 20


def rows() -> Iterator[Row]:
    sources = [
        part
        for language in itertools.islice(itertools.cycle(_LANGUAGES), _SOURCES)
        for part in ("--source", DATA / "bibles" / f"{language}.full.tsv", language)
    ]
    with tempfile.TemporaryDirectory() as folder:
        target = DATA / "bibles" / "de.full.tsv"
        run = run_tlstm(
            "project", target, *sources, "--data-dir", folder, env={"TLSTM_CACHE": folder}
        )
    yield Row(f"Project a whole Bible from {_SOURCES} sources", run.seconds, ours_mb=run.peak_mb)
