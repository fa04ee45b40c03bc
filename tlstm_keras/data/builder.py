"""The TFDS data set `projected_treebank`."""

import contextlib
import dataclasses
import hashlib
import io
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import tensorflow_datasets as tfds

from ..corpus import LABELS, TAGS
from ..projection.examples import Example
from ..projection.plan import Plan, all_examples, count_votes
from ..support.errors import InputError
from ..support.progress import progress

SPLITS = ("train", "validation")
_VERSES_PER_VALIDATION_VERSE = 32


@dataclasses.dataclass(eq=False)
class ProjectionConfig(tfds.core.BuilderConfig):
    """One projection. Its `name` must change whenever its result would.

    Attributes:
        plan: called only if the data has to be built.
        beam: align and vote on Apache Beam, with the `DownloadConfig`'s options or runner.
    """

    plan: Callable[[], Plan] | None = None
    beam: bool = False


class _LocalInfo(tfds.core.DatasetInfo):
    def initialize_from_bucket(self) -> None:
        """TFDS would ask its public bucket about this data set, which is slow when offline."""


# Unregistered, so that `tfds.load` reads the prepared files whether or not we are imported.
class ProjectedTreebank(tfds.core.GeneratorBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Target sentences with the heads, tags and labels that the sources vote for."""

    name = "projected_treebank"
    VERSION = tfds.core.Version("1.0.0")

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
        return _LocalInfo(
            builder=self,
            description=ProjectedTreebank.__doc__,
            features=tfds.features.FeaturesDict(features),
            metadata=tfds.core.MetadataDict(),
        )

    def download_and_prepare(self, *, download_config: Any = None, **options: Any) -> None:
        download_config = download_config or tfds.download.DownloadConfig()
        local = download_config.replace(try_download_gcs=False)
        super().download_and_prepare(download_config=local, **options)

    def _download_and_prepare(self, dl_manager: Any, download_config: Any) -> None:
        self._plan: Plan = self.builder_config.plan()
        self._held_out = validation_keys(self._plan)
        self._counts: Counter[str] = Counter()
        self._reports: list[dict[str, Any]] = []
        if self.builder_config.beam:
            self._prepare_on_beam(dl_manager, download_config)
        else:
            super()._download_and_prepare(dl_manager, download_config)
        self.info.metadata.update(summarise(self._plan, self._counts, self._reports))

    def _prepare_on_beam(self, dl_manager: Any, download_config: Any) -> None:
        from .beam_pipeline import beam_examples, beam_splits, clear_stage

        stage = self.data_path / "stage"

        # TFDS starts Beam if, and only if, `_split_generators` takes a `pipeline`.
        def split_generators(dl_manager: Any, pipeline: Any) -> dict[str, Any]:
            return beam_splits(beam_examples(pipeline, self._plan, stage), self._held_out)

        with tfds.core.utils.temporary_assignment(self, "_split_generators", split_generators):
            super()._download_and_prepare(dl_manager, download_config)
        self._counts, self._reports = clear_stage(stage, self._plan)

    def _split_generators(self, dl_manager: Any) -> dict[str, Any]:
        votes, self._reports = count_votes(self._plan)
        held_out: list[Example] = []

        def training() -> Iterator[Example]:
            examples = all_examples(self._plan.target, votes, self._plan.settings)
            for example in progress(examples, "Writing examples"):
                self._counts.update(tally(example))
                if example.key in self._held_out:
                    held_out.append(example)
                else:
                    yield example

        # TFDS writes the splits in turn, so the list is full by the time that it is read.
        return dict(zip(SPLITS, map(self._generate_examples, [training(), held_out])))

    def _generate_examples(self, examples: Iterable[Example]) -> Iterator[tuple[str, Any]]:
        return (as_record(example) for example in examples)


@contextlib.contextmanager
def quiet_tfds() -> Iterator[None]:
    """TFDS prints on standard output, draws bars without a terminal and warns of its own code."""
    logger = logging.getLogger("absl")
    level = logger.level
    logger.setLevel(logging.ERROR)
    no_bars = tfds.core.utils.temporary_assignment(tfds.core.utils.tqdm_utils, "_active", False)
    try:
        with no_bars, contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        logger.setLevel(level)


def as_record(example: Example) -> tuple[str, dict[str, Any]]:
    """The unique key that TFDS shuffles by, and the features."""
    features = example._asdict()
    del features["part"], features["missing"]
    return f"{example.key}/{example.part}", features


def validation_keys(plan: Plan) -> frozenset[str]:
    """A verse's split follows from its key, except that neither split may be empty."""
    worded = {key for key, words in plan.target.verses().items() if words}
    keys = worded & {key for voter in plan.voters for pair in voter.pairs for key in pair.target}
    if len(keys) < 2:
        raise InputError("the target must have at least two verses in common with its sources")
    ranks = {key: hashlib.sha256(key.encode()).digest() for key in keys}
    ordered = sorted(keys, key=ranks.__getitem__)
    count = sum(rank[0] < 256 // _VERSES_PER_VALIDATION_VERSE for rank in ranks.values())
    return frozenset(ordered[: min(max(count, 1), len(keys) - 1)])


def tally(example: Example) -> Counter[str]:
    """What the summary needs of an example."""
    words = len(example.tokens)
    first = int(example.part == 0)
    return Counter(verses=first, examples=1, words=words, edges=words**2, missing=example.missing)


def summarise(plan: Plan, counts: Counter[str], reports: list[dict[str, Any]]) -> dict[str, Any]:
    total_weight = sum(report["weight"] for report in reports)
    return {
        "settings": dataclasses.asdict(plan.settings),
        **{name: counts[name] for name in ("verses", "examples", "words")},
        "unmatched_verses": len(plan.target.keys) - counts["verses"],
        "missing": counts["missing"] / counts["edges"],
        "sources": [{**report, "weight": report["weight"] / total_weight} for report in reports],
    }
