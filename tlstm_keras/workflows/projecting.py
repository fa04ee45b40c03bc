"""From a target Bible and its sources to a prepared TFDS data set."""

import contextlib
import dataclasses
import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock

from .. import __version__, projection
from ..corpus import Tokenizer
from ..corpus.bibles import Bible, read_bible
from ..projection import Settings
from ..projection.clitics import split_clitics
from ..projection.pairing import make_bitext, pair_passages
from ..projection.text import Text
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, digest
from .source_checks import check_sources
from .sources import ParsedBible, Source

if TYPE_CHECKING:
    import tensorflow as tf

    from ..projection.plan import Plan

_DEFAULTS = Settings()


@dataclasses.dataclass(frozen=True)
class Projection:
    """A prepared `projected_treebank`.

    Attributes:
        name: for `tfds.load(name, data_dir=data_dir)`.
        summary: counts, the share of missing scores, and each source's quality and weight.
        inputs: the texts and parsers that it was made from.
    """

    name: str
    data_dir: str
    summary: dict[str, Any]
    inputs: "Inputs" = dataclasses.field(repr=False, compare=False)

    def load(self, split: str = "train", **options: Any) -> "tf.data.Dataset":
        """The examples of `train` or `validation`. The options are those of `as_dataset`."""
        import tensorflow_datasets as tfds

        from ..data.batching import untuned
        from ..data.builder import ProjectedTreebank, quiet_tfds

        with quiet_tfds():
            # Quicker than `tfds.load`, which first looks through all the data sets of TFDS.
            folder = f"{self.data_dir}/{self.name}/{ProjectedTreebank.VERSION}"
            return untuned(tfds.builder_from_directory(folder).as_dataset(split, **options))


class Inputs:
    """The texts and parsers of a projection, read and named by their content.

    Attributes:
        target: the tokenised target.
        settings: how it is to be projected onto.
        parsed: each source's parses.
        name: the TFDS configuration name, which changes with the inputs, settings and code.
    """

    def __init__(
        self,
        target: StrPath | Bible,
        sources: Sequence[Source],
        settings: Settings = _DEFAULTS,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        if not sources:
            raise InputError("expected at least one source to project from")
        self._bible, self.settings = as_bible(target), settings
        bibles = [as_bible(source.bible) for source in sources]
        check_sources(self._bible, list(zip(sources, bibles)))
        self._alignments = [Path(s.alignments) if s.alignments else None for s in sources]
        self.target = Text.tokenize(self._bible.verses, tokenizer, self._bible.name)
        if tokenizer is None:
            self.target = split_clitics(self.target)
        self.parsed = [
            ParsedBible(source, bible, keep_scores=settings.votes == "scores")
            for source, bible in zip(sources, bibles)
        ]
        content = digest(
            __version__,
            sorted(Path(projection.__file__).parent.glob("*.py")),
            [settings.votes, settings.decoding, float(settings.blank)],
            settings.seed if settings.blank else None,
            list(self._bible.verses.items()),
            self.target.to_json(),
            [bible.numbered for bible in (self._bible, *bibles)],
            [parsed.identity for parsed in self.parsed],
            self._alignments,
        )
        self.name = f"{_short_name(self._bible.name)}_{content}"

    @functools.cached_property
    def plan(self) -> "Plan":
        """Pairs the verses and checks all that can be checked without training or parsing."""
        from ..projection.pharaoh import read_pharaoh
        from ..projection.plan import Plan, Voter

        voters = []
        for parsed, alignments in zip(self.parsed, self._alignments):
            pairs = pair_passages(self._bible, parsed.bible)
            parsed.source.check()
            links = read_pharaoh(alignments, len(pairs)) if alignments else None
            load = functools.partial(parsed.load, {key for pair in pairs for key in pair.source})
            voters.append(Voter(parsed.bible.name, pairs, load, links))
        return Plan(self.target, voters, self.settings)


def project(
    target: StrPath | Bible,
    sources: Sequence[Source],
    *,
    settings: Settings = _DEFAULTS,
    data_dir: StrPath | None = None,
    tokenizer: Tokenizer | None = None,
    beam_options: Sequence[str] | None = None,
) -> Projection:
    """Projects the sources' parses onto the target, unless just that has been done before.

    Args:
        data_dir: where TFDS keeps data. By default `$TFDS_DATA_DIR`, or `~/tensorflow_datasets`.
        tokenizer: cuts the target into sentences and words, in place of the general rules.
        beam_options: Apache Beam's pipeline flags. If given, even empty, alignment and voting run
            as a Beam pipeline.
    """
    inputs = Inputs(target, sources, settings, tokenizer)

    import tensorflow_datasets as tfds

    from ..data.builder import ProjectedTreebank, ProjectionConfig, quiet_tfds

    download = tfds.download.DownloadConfig()
    if beam_options is not None:
        from ..data.beam_pipeline import pipeline_options

        download.beam_options = pipeline_options(beam_options)
    config = ProjectionConfig(inputs.name, plan=lambda: inputs.plan, beam=beam_options is not None)
    with quiet_tfds():
        builder = ProjectedTreebank(config=config, data_dir=data_dir and _absolute(data_dir))
        if not builder.is_prepared():
            # TFDS renames a finished folder into place, but two builds would trip over each other.
            with _lock(builder.data_dir):
                builder = ProjectedTreebank(config=config, data_dir=builder.data_dir_root)
                builder.download_and_prepare(download_config=download)
    summary = dict(builder.info.metadata)
    # The same content may have been built from files of other names.
    for entry, parsed in zip(summary["sources"], inputs.parsed):
        entry["name"] = parsed.bible.name
    log.info(
        "Projected %d verses (%d words); %.1f%% of the scores are missing",
        *(summary["verses"], summary["words"], 100 * summary["missing"]),
    )
    return Projection(f"{builder.name}/{inputs.name}", str(builder.data_dir_root), summary, inputs)


def write_bitexts(
    target: StrPath | Bible,
    sources: Sequence[Source],
    folder: StrPath,
    *,
    tokenizer: Tokenizer | None = None,
) -> list[Path]:
    """Writes, for each source, the tokenised pairs that its Pharaoh links are to index."""
    from ..projection.pharaoh import write_bitext

    plan = Inputs(target, sources, tokenizer=tokenizer).plan
    paths = []
    for number, voter in enumerate(plan.voters, 1):
        paths.append(Path(folder, f"{number}-{_short_name(voter.name)}.txt"))
        write_bitext(make_bitext(plan.target, voter.parses().text, voter.pairs), paths[-1])
    return paths


def as_bible(bible: StrPath | Bible) -> Bible:
    return bible if isinstance(bible, Bible) else read_bible(bible)


def _short_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", Path(name).stem.lower()).strip("_")[:24] or "text"


def _absolute(data_dir: StrPath) -> str:
    return str(data_dir if "://" in str(data_dir) else Path(data_dir).expanduser().resolve())


def _lock(folder: str) -> contextlib.AbstractContextManager[object]:
    if "://" in folder:
        return contextlib.nullcontext()
    Path(folder).parent.mkdir(parents=True, exist_ok=True)
    return filelock.FileLock(Path(folder).parent / "build.lock")
