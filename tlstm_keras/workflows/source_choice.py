"""Choosing the sources that vote, where there are more than are worth parsing and aligning."""

import functools
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..corpus.bibles import Bible
from ..projection import Settings
from ..projection.probe import probe_keys, probed_quality
from ..projection.text import Text
from ..support.progress import log
from ..support.storage import cached, digest
from . import stages
from .sources import Source

ReadSource = tuple[Source, Bible]


def chosen_sources(
    bible: Bible, target: Text, sources: Sequence[ReadSource], settings: Settings
) -> Sequence[ReadSource]:
    """Picks the sources that align best on a sample of the target's verses, in their order.

    A source always stays if the user has given its links, or has no verse numbers.
    """
    compared = [own for own in sources if own[1].numbered and not own[0].alignments]
    is_limited = bible.numbered and not settings.projects_scores
    if not (is_limited and 0 < settings.most_sources < len(compared)):
        return sources
    qualities = _qualities(bible, target, [source_bible for _, source_bible in compared])
    ranked = sorted(range(len(compared)), key=lambda number: -qualities[number])
    left_out = [compared[number] for number in sorted(ranked[settings.most_sources :])]
    names = ", ".join(source_bible.name for _, source_bible in left_out)
    log.info("Left out the sources that align least well: %s", names)
    return [own for own in sources if not any(own is other for other in left_out)]


def _qualities(bible: Bible, target: Text, bibles: Sequence[Bible]) -> list[float]:
    def probe(path: Path) -> None:
        quality = functools.partial(probed_quality, target, keys=probe_keys(bible, bibles))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            path.write_text(json.dumps(list(pool.map(quality, bibles))))

    name = digest(stages.PROJECTION, target.to_json(), [list(b.verses.items()) for b in bibles])
    return json.loads(cached(f"probes/{name}.json", probe).read_text())
