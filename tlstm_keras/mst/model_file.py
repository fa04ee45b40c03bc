"""The file of a model, and of a checkpoint.

A line such as `tlstm-mst model 1` is followed by one zlib stream, which has a checksum. That holds
a line of JSON, with the settings and each array's length, and then the arrays, little-endian.
"""

import json
import zlib
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path

VERSION = 1

Kind = Literal["model", "checkpoint"]
_TYPES = {"model": "<f2", "checkpoint": "<f4"}
_COMPRESSION = {"model": 1, "checkpoint": 0}


def is_model_file(path: StrPath) -> bool:
    """Whether the file begins as a linear parser's does, whatever its name or version."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.readline(64).startswith(_signature("model"))


def write(
    path: StrPath, kind: Kind, settings: dict[str, Any], arrays: dict[str, np.ndarray]
) -> None:
    header = {"settings": settings, "arrays": {name: x.size for name, x in arrays.items()}}
    stream = zlib.compressobj(_COMPRESSION[kind])
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.write(b"%s%d\n" % (_signature(kind), VERSION))
        file.write(stream.compress(json.dumps(header).encode() + b"\n"))
        for array in arrays.values():
            file.write(stream.compress(array.astype(_TYPES[kind], copy=False).data))
        file.write(stream.flush())


def read(path: StrPath, kind: Kind) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The settings, and the arrays as flat float32."""
    with Path(path).open("rb") as file:
        first_line = file.readline(64)
        if not first_line.startswith(_signature(kind)):
            raise InputError(f"{path}: this is not a {kind} of the linear parser")
        try:
            version = int(first_line.split()[2])
            if version == VERSION:
                content = zlib.decompress(file.read())
                start = content.index(b"\n") + 1
                header = json.loads(content[:start])
                values = np.frombuffer(content, _TYPES[kind], offset=start).astype(np.float32)
                arrays = np.split(values, np.cumsum([*header["arrays"].values()]))
                return header["settings"], dict(zip(header["arrays"], arrays))
        except (zlib.error, LookupError, ValueError) as error:
            raise damaged(path, kind) from error
    remedy = "upgrade tlstm-keras" if version > VERSION else "train it again"
    raise InputError(
        f"{path}: the {kind} has format version {version}, "
        f"and this program reads version {VERSION}: {remedy}"
    )


def damaged(path: StrPath, kind: Kind) -> InputError:
    return InputError(f"{path}: the {kind} is damaged or incomplete")


def _signature(kind: Kind) -> bytes:
    return f"tlstm-mst {kind} ".encode()
