"""Projecting the sources onto a target Bible, to make a prepared TFDS data set."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpus import Tokenizer
from ..corpus.bibles import Bible
from ..projection import Settings
from ..projection.pairing import make_bitext
from ..projection.pharaoh import write_bitext
from ..support.progress import log
from ..support.storage import StrPath, refuse_to_overwrite
from .inputs import Inputs, short_name
from .sources import Source, files_of
from .threads import limit_op_threads

if TYPE_CHECKING:
    import tensorflow as tf

_DEFAULTS = Settings()


@dataclasses.dataclass(frozen=True)
class Projection:
    """A prepared `projected_treebank`.

    Attributes:
        name: for `tfds.load(name, data_dir=data_dir)`.
        summary: counts, the share of missing scores, and each source's quality, weight and terms.
    """

    name: str
    data_dir: str
    summary: dict[str, Any]

    def load(self, split: str = "train", **options: Any) -> "tf.data.Dataset":
        """Loads the examples of `train` or `validation`. The options are those of `as_dataset`."""
        from ..data.store import read_split

        return read_split(f"{self.data_dir}/{self.name}", split, **options)


def project(
    target: StrPath | Bible,
    sources: Sequence[Source],
    *,
    settings: Settings = _DEFAULTS,
    data_dir: StrPath | None = None,
    tokenizer: Tokenizer | None = None,
    beam_options: Sequence[str] | None = None,
) -> Projection:
    """Projects the sources' parses onto the target, or reuses an identical earlier projection.

    Args:
        data_dir: where TFDS keeps data. By default `$TFDS_DATA_DIR`, or `~/tensorflow_datasets`.
        tokenizer: cuts the target into sentences and words, in place of the general rules.
        beam_options: Apache Beam's pipeline flags. If given, even empty, alignment and voting run
            as a Beam pipeline.
    """
    return project_inputs(Inputs(target, sources, settings, tokenizer), data_dir, beam_options)


def project_inputs(
    inputs: Inputs, data_dir: StrPath | None = None, beam_options: Sequence[str] | None = None
) -> Projection:
    """Does the work of `project`, for inputs that have been read already."""
    limit_op_threads()
    from ..data.store import prepare

    builder = prepare(inputs.name, inputs, data_dir, beam_options)
    # The same content may have been built from files of other names.
    summary = inputs.credited(dict(builder.info.metadata))
    log.info(
        "Projected %d verses (%d words); %.1f%% of the scores are missing",
        summary["verses"],
        summary["words"],
        100 * summary["missing"],
    )
    return Projection(f"{builder.name}/{inputs.name}", str(builder.data_dir_root), summary)


def write_bitexts(
    target: StrPath | Bible,
    sources: Sequence[Source],
    folder: StrPath,
    *,
    tokenizer: Tokenizer | None = None,
) -> list[Path]:
    """Writes each source's tokenised verse pairs to a file, for another word aligner."""
    plan = Inputs(target, sources, Settings(most_sources=0), tokenizer).plan
    names = (f"{n}-{short_name(voter.name)}.txt" for n, voter in enumerate(plan.voters, 1))
    paths = [Path(folder, name) for name in names]
    refuse_to_overwrite(paths, [target, *files_of(sources)])
    for path, voter in zip(paths, plan.voters):
        write_bitext(make_bitext(plan.target, voter.parses().text, voter.pairs), path)
    return paths
