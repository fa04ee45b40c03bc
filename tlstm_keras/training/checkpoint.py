"""The state of a training run between epochs, so that a killed run can go on."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..support.progress import log
from ..support.storage import atomic_path


@dataclass
class Checkpoint:
    """What is written after each epoch.

    Attributes:
        variables: the network's and the optimiser's, random state included.
        history: each curve's value at each finished epoch.
        best: the network's weights at its best epoch on dev data, if there is any.
    """

    path: Path
    variables: Sequence[Any]
    history: dict[str, list[float]] = field(default_factory=dict)
    best: list[np.ndarray] = field(default_factory=list)

    @property
    def epochs(self) -> int:
        return len(self.history.get("loss", ()))

    def save(self) -> None:
        arrays = [*(variable.numpy() for variable in self.variables), *self.best]
        stored: dict[str, Any] = {}
        for k, array in enumerate(map(np.atleast_2d, arrays)):
            # Most rows of a table of hashed features are still zero.
            stored[f"used{k}"] = used = array.reshape(len(array), -1).any(1)
            stored[f"rows{k}"] = array[used]
        header = json.dumps({"history": self.history, "shapes": [np.shape(a) for a in arrays]})
        with atomic_path(self.path) as scratch, scratch.open("wb") as file:
            np.savez(file, header=header, **stored)

    def restore(self) -> None:
        """Restores the saved state, if there is one and it is not damaged."""
        if not self.path.exists():
            return
        try:
            history, arrays = self._read()
        except (OSError, EOFError, LookupError, ValueError, zipfile.BadZipFile):
            log.warning("%s: this checkpoint is damaged, so training starts anew", self.path)
            return
        count = len(self.variables)
        for variable, array in zip(self.variables, arrays[:count], strict=True):
            variable.assign(array)
        self.history, self.best = history, arrays[count:]

    def _read(self) -> tuple[dict[str, list[float]], list[np.ndarray]]:
        arrays = []
        with self.path.open("rb") as file, np.load(file) as stored:
            header = json.loads(stored["header"].item())
            for k, shape in enumerate(header["shapes"]):
                used, rows = stored[f"used{k}"], stored[f"rows{k}"]
                array = np.zeros((len(used), *rows.shape[1:]), rows.dtype)
                array[used] = rows
                arrays.append(array.reshape(shape))
        return header["history"], arrays
