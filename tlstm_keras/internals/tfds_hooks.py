"""What we need of TensorFlow Datasets that its public interface does not give."""

import contextlib
import io
import logging
from collections.abc import Callable, Iterator
from typing import Any

import tensorflow_datasets as tfds

Splits = Callable[..., dict[str, Any]]
"""A function from `dl_manager` to each split's records. If it takes `pipeline`, Beam runs."""


class LocalInfo(tfds.core.DatasetInfo):
    """The information on a data set that exists on this machine only."""

    def initialize_from_bucket(self) -> None:
        """Does nothing. TFDS would ask its public bucket, which is slow when offline."""


class LocalBuilder(tfds.core.GeneratorBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """A builder that downloads nothing and chooses at run time whether to use Beam."""

    def build(self, write: Callable[[Splits], None]) -> None:
        """Calls `write` once, and may then set metadata that it has learnt from the records."""
        raise NotImplementedError

    def download_and_prepare(self, *, download_config: Any = None, **options: Any) -> None:
        download_config = download_config or tfds.download.DownloadConfig()
        local = download_config.replace(try_download_gcs=False)
        super().download_and_prepare(download_config=local, **options)

    def _download_and_prepare(self, dl_manager: Any, download_config: Any) -> None:
        prepare = super()._download_and_prepare

        def write(splits: Splits) -> None:
            with tfds.core.utils.temporary_assignment(self, "_split_generators", splits):
                prepare(dl_manager, download_config)

        self.build(write)

    def _split_generators(self, dl_manager: Any) -> dict[str, Any]:
        raise NotImplementedError("`build` gives the splits")

    def _generate_examples(self) -> Iterator[Any]:
        raise NotImplementedError("`build` gives the records")


@contextlib.contextmanager
def quiet_tfds() -> Iterator[None]:
    """Keeps TFDS from printing on standard output, drawing bars and warning of its own code."""
    logger = logging.getLogger("absl")
    level = logger.level
    logger.setLevel(logging.ERROR)
    no_bars = tfds.core.utils.temporary_assignment(tfds.core.utils.tqdm_utils, "_active", False)
    try:
        with no_bars, contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        logger.setLevel(level)
