"""Preparing a projected treebank once, and reading it."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import filelock
import tensorflow as tf
import tensorflow_datasets as tfds

from ..internals.tfds_hooks import quiet_tfds
from ..projection.plan import ProjectionInputs
from ..support.progress import log
from ..support.storage import StrPath, discard, is_intact
from .builder import ProjectedTreebank, ProjectionConfig
from .records import without_autotuning


def prepare(
    name: str,
    inputs: ProjectionInputs,
    data_dir: StrPath | None,
    beam_options: Sequence[str] | None,
) -> ProjectedTreebank:
    """Gives the data set with this configuration name, and builds it if missing or damaged."""
    download = tfds.download.DownloadConfig()
    if beam_options is not None:
        from .beam_pipeline import pipeline_options

        download.beam_options = pipeline_options(beam_options)
    config = ProjectionConfig(name, inputs=inputs, beam=beam_options is not None)
    root = str(data_dir or os.environ.get("TFDS_DATA_DIR") or "~/tensorflow_datasets")
    with quiet_tfds(), contextlib.ExitStack() as locks:
        if "://" not in root:
            root = str(Path(root).expanduser().resolve())
            folder = Path(root, ProjectedTreebank.name, name, str(ProjectedTreebank.VERSION))
            if not is_intact(folder):
                # TFDS renames a finished folder into place, but two builds would get in each
                # other's way.
                folder.parent.mkdir(parents=True, exist_ok=True)
                locks.enter_context(filelock.FileLock(folder.parent / "build.lock"))
                if folder.exists() and not is_intact(folder):
                    log.warning("%s: this data set is damaged, so it is built again", folder)
                    discard(folder)
        builder = ProjectedTreebank(config=config, data_dir=root)
        if not builder.is_prepared():
            builder.download_and_prepare(download_config=download)
    return builder


def read_split(folder: str, split: str, **options: Any) -> tf.data.Dataset:
    """Reads a split of the data set whose versions are in `folder`, with `as_dataset`'s options."""
    with quiet_tfds():
        # Quicker than `tfds.load`, which first looks through all the data sets of TFDS.
        builder = tfds.builder_from_directory(f"{folder}/{ProjectedTreebank.VERSION}")
        return without_autotuning(builder.as_dataset(split, **options))
