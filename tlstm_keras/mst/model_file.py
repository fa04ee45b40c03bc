"""Reading and writing the linear parser's model files and checkpoints.

A line such as `tlstm-mst model 2` is followed by one zlib stream, which has a checksum. That holds
a line of JSON, with the settings and each array's length, and then the arrays, little-endian.
"""

import json
import zlib
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..support.errors import InputError
from ..support.formats import Format
from ..support.storage import StrPath, atomic_path

Kind = Literal["model", "checkpoint"]
_TYPES = {"model": "<f2", "checkpoint": "<f4"}
_COMPRESSION = {"model": 1, "checkpoint": 0}


class DamagedFile(InputError):
    """The file begins as it should, but cannot be read."""


def is_model_file(path: StrPath) -> bool:
    """Whether the file begins as a linear parser's does, whatever its name or version."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.readline(64).startswith(_signature("model"))


def write(
    path: StrPath, kind: Kind, form: Format, settings: dict[str, Any], arrays: dict[str, np.ndarray]
) -> None:
    header = {"settings": settings, "arrays": {name: x.size for name, x in arrays.items()}}
    stream = zlib.compressobj(_COMPRESSION[kind])
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.write(b"%s%d\n" % (_signature(kind), form.version))
        file.write(stream.compress(json.dumps(header).encode() + b"\n"))
        for array in arrays.values():
            file.write(stream.compress(array.astype(_TYPES[kind], copy=False).data))
        file.write(stream.flush())


def read(path: StrPath, kind: Kind, form: Format) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Reads the settings, migrated to the present version, and the arrays as flat float32."""
    with Path(path).open("rb") as file:
        first_line, compressed = file.readline(64), file.read()
    is_cut_short = kind == "checkpoint" and _signature(kind).startswith(first_line)
    if not first_line.startswith(_signature(kind)) and not is_cut_short:
        raise InputError(f"{path}: this is not a {kind} of the linear parser")
    number = first_line.removeprefix(_signature(kind)).strip()
    if not number.isdigit():
        raise damaged(path, kind)
    version = form.check(int(number), path)
    try:
        content = zlib.decompress(compressed)
        start = content.index(b"\n") + 1
        header = json.loads(content[:start])
        values = np.frombuffer(content, _TYPES[kind], offset=start).astype(np.float32)
        arrays = np.split(values, np.cumsum([*header["arrays"].values()]))
        return form.migrated(header["settings"], version), dict(zip(header["arrays"], arrays))
    except (zlib.error, LookupError, TypeError, ValueError) as error:
        raise damaged(path, kind) from error


def damaged(path: StrPath, kind: Kind) -> DamagedFile:
    return DamagedFile(f"{path}: the {kind} is damaged or incomplete")


def _signature(kind: Kind) -> bytes:
    return f"tlstm-mst {kind} ".encode()
