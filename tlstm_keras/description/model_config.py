"""The part of a `.keras` file's `config.json` that is ours, and its versions."""

import contextlib
import dataclasses
import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..support.errors import InputError
from ..support.formats import Fields, Format
from ..support.storage import StrPath
from .architecture import Architecture
from .description import Description, from_first_version


def _packed(description: Fields) -> Fields:
    """Packs a description's large parts into strings, since Keras would inspect each value."""
    rest = dict(description)
    tokenizer, manifest = rest.pop("tokenizer"), rest.pop("manifest")
    return {
        "manifest": manifest,
        "tokenizer": json.dumps(tokenizer, ensure_ascii=False),
        "description": json.dumps(rest, ensure_ascii=False),
    }


def _from_version_1(config: Fields) -> Fields:
    """Migrates the configuration. `runtime.weights` finds the weights."""
    tokenizer = json.loads(config["tokenizer"])
    description = from_first_version(config["tags"], config["labels"], tokenizer)
    return {"architecture": config["architecture"], **_packed(description)}


def _from_version_2(config: Fields) -> Fields:
    """Changes nothing. Version 3 differs only in leaving zeros out of the subword table."""
    return config


MODEL_FORMAT = Format("model", {1: _from_version_1, 2: _from_version_2})


def architecture_from_json(fields: Fields) -> Architecture:
    """Undoes `dataclasses.asdict` and JSON, which turns tuples into lists."""
    fields = fields | {"vectors": tuple(fields["vectors"])}
    return Architecture(**fields)


@contextlib.contextmanager
def opening_model(path: StrPath) -> Iterator[None]:
    """Turns any failure to read a model file into an `InputError` that names it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ImportError:
        raise
    # Keras, ONNX Runtime, h5py, json and zlib each raise their own error types.
    except Exception as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{path}: the model file is damaged ({cause})") from error


class ModelConfig(NamedTuple):
    """What a network is built from before its weights are read."""

    architecture: Architecture
    description: Description

    def to_json(self) -> dict[str, Any]:
        return {
            "format_version": MODEL_FORMAT.version,
            "architecture": dataclasses.asdict(self.architecture),
            **_packed(self.description.to_json()),
        }

    @classmethod
    def from_json(cls, config: Fields) -> Self:
        config = MODEL_FORMAT.migrated(config, config["format_version"])
        fields = json.loads(config["description"])
        fields |= {"tokenizer": json.loads(config["tokenizer"]), "manifest": config["manifest"]}
        return cls(architecture_from_json(config["architecture"]), Description.from_json(fields))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Reads the configuration in a model file, without Keras."""
        try:
            with zipfile.ZipFile(path) as archive:
                return cls.from_json(json.loads(archive.read("config.json"))["config"])
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError) as error:
            raise InputError(f"{path}: this is not a neural parser, or it is damaged") from error
