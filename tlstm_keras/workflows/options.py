"""The choices that `train` and `transfer` share."""

import os
from dataclasses import dataclass, fields
from pathlib import Path

from ..support.errors import InputError
from ..support.storage import StrPath

PRESETS = ("default", "accurate", "paper", "delexicalized", "mst")
_NEURAL = PRESETS[:-1]
_ONLY_FOR = {
    "init": _NEURAL,
    "depth": _NEURAL,
    "width": _NEURAL,
    "vectors": ("paper",),
    "order": ("mst",),
    "decoder": ("mst",),
    "joint_labels": ("mst",),
}
_LEAST = {"seed": 0, "epochs": 1, "sample": 1, "depth": 0, "width": 1}


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the preset.

    Attributes:
        sample: train on so many sentences only.
        init: a neural model, or a shipped parser's code, to go on from.
        depth, width: the number of Tensor-LSTM layers, and the units in each direction.
        vectors: a file of word vectors in word2vec or fastText text form.
        order, decoder, joint_labels: as for `MstParser.train`.
    """

    preset: str = "default"
    seed: int = 0
    epochs: int | None = None
    sample: int | None = None
    init: StrPath | None = None
    depth: int | None = None
    width: int | None = None
    vectors: StrPath | None = None
    order: int | None = None
    decoder: str | None = None
    joint_labels: bool | None = None

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise InputError(f"no preset {self.preset!r}: choose from {', '.join(PRESETS)}")
        for name, value in self.given().items():
            if self.preset not in _ONLY_FOR.get(name, PRESETS):
                raise InputError(f"the preset {self.preset} takes no {name}")
            if name in _LEAST and getattr(self, name) < _LEAST[name]:
                raise InputError(f"{name} must be at least {_LEAST[name]}, got {value}")
            if self.init and name in ("depth", "width", "vectors"):
                raise InputError(f"{name} cannot be set with init, as that model has its own")

    def given(self, *names: str) -> dict[str, object]:
        """The choices that are not None: those named, or else all."""
        values = {name: getattr(self, name) for name in names or (f.name for f in fields(self))}
        return {name: value for name, value in values.items() if value is not None}

    def check_output(self, output: StrPath) -> None:
        """Finds out now, and not after training, whether the model can be written there."""
        path = Path(output)
        if self.preset in _NEURAL and path.suffix != ".keras":
            raise InputError(f"{path}: the name of a neural model must end in .keras")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{path}: cannot write a file there")
