"""The TFDS data set `projected_treebank`."""

import dataclasses
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow_datasets as tfds

from ..corpus import LABELS, TAGS
from ..corpus.example import Example
from ..internals.tfds_hooks import LocalBuilder, LocalInfo, Splits
from ..projection.plan import Plan, ProjectionInputs, count_votes
from ..projection.summary import SPLITS, Tally, summarise, tally, validation_keys
from ..repair import final_examples
from ..support.progress import progress
from ..support.storage import seal, writing
from .records import as_record

_CITATION = """@inproceedings{schlichtkrull-sogaard-2017-cross,
  title = {Cross-Lingual Dependency Parsing with Late Decoding for Truly Low-Resource Languages},
  author = {Schlichtkrull, Michael and S{\\o}gaard, Anders},
  booktitle = {Proceedings of EACL},
  year = {2017},
}"""


@dataclasses.dataclass(eq=False)
class ProjectionConfig(tfds.core.BuilderConfig):
    """One projection. Its `name` must change whenever its result would.

    Attributes:
        inputs: asked for their plan only if the data has to be built.
        beam: align and vote on Apache Beam, with the `DownloadConfig`'s options or runner.
    """

    inputs: ProjectionInputs | None = None
    beam: bool = False


# Unregistered, so that `tfds.load` reads the prepared files whether or not we are imported.
class ProjectedTreebank(LocalBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Target sentences with the heads, tags and labels that the sources vote for."""

    name = "projected_treebank"
    VERSION = tfds.core.Version("1.0.0")
    RELEASE_NOTES = {"1.0.0": "Words, with votes on their heads, tags and labels."}

    def _info(self) -> tfds.core.DatasetInfo:
        def matrix(columns: int | None) -> tfds.features.Tensor:
            return tfds.features.Tensor(shape=(None, columns), dtype=np.float32, encoding="zlib")

        features = {
            "tokens": tfds.features.Tensor(shape=(None,), dtype=np.str_),
            "key": tfds.features.Text(),
            "scores": matrix(None),
            "tag_votes": matrix(len(TAGS)),
            "label_votes": matrix(len(LABELS)),
            "coverage": tfds.features.Scalar(np.float32),
        }
        return LocalInfo(
            builder=self,
            description=ProjectedTreebank.__doc__,
            features=tfds.features.FeaturesDict(features),
            citation=_CITATION,
            metadata=tfds.core.MetadataDict(),
        )

    def download_and_prepare(self, **options: Any) -> None:
        """Also records the checksums of a new local data set, so that damage can be found."""
        is_new = not self.is_prepared()
        with writing(self.data_dir):
            super().download_and_prepare(**options)
        if is_new and "://" not in self.data_dir:
            seal(Path(self.data_dir))

    def build(self, write: Callable[[Splits], None]) -> None:
        inputs = self.builder_config.inputs
        if self.builder_config.beam:
            from .beam_pipeline import write_on_beam

            totals = write_on_beam(inputs.plan, self.data_path / "stage", write)
        else:
            totals = _write_here(inputs.plan, write)
        self.info.metadata.update(inputs.credited(summarise(inputs.plan, totals)))


def _write_here(plan: Plan, write: Callable[[Splits], None]) -> Tally:
    held_out = validation_keys(plan)
    votes, reports = count_votes(plan)
    counts: Counter[str] = Counter()

    def counted() -> Iterator[Example]:
        for example in progress(
            final_examples(plan.target, votes, plan.settings), "Writing examples"
        ):
            counts.update(tally(example))
            yield example

    write(lambda dl_manager: _by_split(counted(), held_out))
    return Tally(counts, reports)


def _by_split(examples: Iterable[Example], held_out: frozenset[str]) -> dict[str, Iterator[Any]]:
    """Gives an iterator of records for each split. They can be read in any order."""
    source = iter(examples)
    waiting: dict[str, deque[Example]] = {split: deque() for split in SPLITS}

    def records(split: str) -> Iterator[Any]:
        for example in source:
            waiting[SPLITS[example.key in held_out]].append(example)
            while waiting[split]:
                yield as_record(waiting[split].popleft())
        yield from map(as_record, waiting[split])

    return {split: records(split) for split in SPLITS}
