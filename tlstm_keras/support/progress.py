"""Progress bars, which are shown when the package's logger is at INFO, as in the commands."""

import logging
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger("tlstm_keras")


def progress(items: Iterable[Any] | None, title: str, **options: Any) -> tqdm:
    """Makes a `tqdm` bar on standard error, which is hidden unless that is a terminal."""
    hidden = None if log.isEnabledFor(logging.INFO) else True
    return tqdm(items, title, disable=hidden, leave=False, **options)
