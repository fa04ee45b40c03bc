"""Finding an encoder's files, on the Hugging Face Hub or in a folder, and checking them.

Only weights in safetensors form, a vocabulary and JSON settings are ever read. None holds code.
"""

import functools
import importlib.util
import json
import os
import re
from pathlib import Path
from typing import Any

from ..description import Pretrained
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, digest, file_checksum

XLM_R = Pretrained(
    "FacebookAI/xlm-roberta-base",
    sha256="6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    setup="04289e0f1ddc27849bcd14ae",
    layers=7,
    width=768,
)
"""The encoder that the shipped head was trained with."""

FOLDER_VARIABLE = "TLSTM_ENCODER"
WEIGHTS = "model.safetensors"
_CONFIG, _TOKENIZER_CONFIG = "config.json", "tokenizer_config.json"
_SENTENCEPIECE, _WORDPIECE = "sentencepiece.bpe.model", "vocab.txt"
_MODEL_TYPES = ("xlm-roberta", "bert")
# What the vectors depend on besides the weights and the vocabulary.
_SETTINGS = ("model_type", "num_attention_heads", "max_position_embeddings")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_LIBRARIES = ("huggingface_hub", "keras_hub", "safetensors", "sentencepiece", "tensorflow_text")
# Syntax is clearest in the middle layers (Hewitt & Manning 2019), and each layer more costs time.
_SHARE_OF_LAYERS = 7 / 12


def require_extra(libraries: tuple[str, ...] = _LIBRARIES) -> None:
    """Raises unless these libraries of the `encoder` extra are installed."""
    if missing := [name for name in libraries if importlib.util.find_spec(name) is None]:
        raise InputError(
            f"a pretrained encoder needs {', '.join(missing)}: run `pip install "
            "'tlstm-keras[encoder]'`, on Windows under WSL"
        )


def identify(name_or_folder: StrPath) -> Pretrained:
    """Describes the encoder in that folder, or of that name, and downloads it if needed."""
    require_extra()
    name = os.fspath(name_or_folder)
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        return _described(folder, str(folder.resolve()))
    if _HUB_NAME.fullmatch(name) and not folder.exists():
        return _described(_chosen_folder() or _from_hub(name), name)
    raise InputError(f"{name}: expected an encoder's folder, or a name such as {XLM_R.name}")


def locate(wanted: Pretrained) -> Path:
    """Finds the folder of the encoder that a model names. Any other encoder is refused."""
    require_extra()
    advice = f"set {FOLDER_VARIABLE} to the folder of the one that the model was trained with"
    own = Path(wanted.name)
    if own.is_absolute():
        folder = _chosen_folder() or own
        if not folder.is_dir() and wanted.is_same_as(XLM_R):
            folder = _from_hub(XLM_R.name)
    elif _HUB_NAME.fullmatch(wanted.name):
        folder = _chosen_folder() or _from_hub(wanted.name)
    else:
        raise InputError(f"the model names {wanted.name!r}, which is not an encoder: {advice}")
    if not folder.is_dir():
        raise InputError(f"{folder}: the model's encoder is not there: {advice}")
    if not (found := _described(folder, wanted.name)).is_same_as(wanted):
        difference = "vocabulary or settings differ"
        if found.sha256 != wanted.sha256:
            difference = f"{WEIGHTS} should have the SHA-256 checksum {wanted.sha256}"
        raise InputError(f"{folder}: this is another encoder, for its {difference}: {advice}")
    return folder


def _chosen_folder() -> Path | None:
    if not (chosen := os.environ.get(FOLDER_VARIABLE)):
        return None
    if not (folder := Path(chosen).expanduser()).is_dir():
        raise InputError(f"{FOLDER_VARIABLE} is {chosen}, and there is no such folder")
    return folder


def _from_hub(name: str) -> Path:
    """Gives the encoder's folder in the Hub's cache, and downloads only the missing files."""
    import huggingface_hub

    def fetched(file: str) -> Path:
        if isinstance(kept := huggingface_hub.try_to_load_from_cache(name, file), str):
            return Path(kept)
        if file == WEIGHTS:
            log.info("Downloading %s, once", name)
        try:
            return Path(huggingface_hub.hf_hub_download(name, file))
        # The library and its HTTP client each raise their own error types.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0][:120]
            raise InputError(
                f"{name}: this is not a folder, and its {file} cannot be downloaded ({cause}). "
                f"Where there is a network, fetch {_CONFIG}, {_TOKENIZER_CONFIG}, {WEIGHTS} and "
                f"{_SENTENCEPIECE} or {_WORDPIECE} from https://huggingface.co/{name} into a "
                f"folder, and set {FOLDER_VARIABLE} to that folder"
            ) from None

    folder = fetched(_CONFIG).parent
    _config(folder)
    fetched(_TOKENIZER_CONFIG)
    fetched(_vocabulary_file(folder).name)
    fetched(WEIGHTS)
    return folder


def _described(folder: Path, name: str) -> Pretrained:
    config, weights = _config(folder), _existing(folder / WEIGHTS)
    # KerasHub would read the files that this one lists, whose checksums we do not have.
    if (index := folder / f"{WEIGHTS}.index.json").exists():
        raise InputError(f"{index}: an encoder's weights must all be in {WEIGHTS}")
    vocabulary = _existing(_vocabulary_file(folder))
    settings = [config.get(setting) for setting in _SETTINGS]
    if vocabulary.name == _WORDPIECE:
        settings.append(_json(folder / _TOKENIZER_CONFIG).get("do_lower_case"))
    status = weights.stat()
    return Pretrained(
        name,
        _checksum(weights.resolve(), (status.st_size, status.st_ctime_ns)),
        digest(vocabulary, settings),
        max(round(config["num_hidden_layers"] * _SHARE_OF_LAYERS), 1),
        config["hidden_size"],
    )


@functools.cache
def _checksum(file: Path, version: object) -> str:
    """Gives a file's checksum. That takes a second a gigabyte, so it is kept for each `version`."""
    return file_checksum(file)


def _config(folder: Path) -> dict[str, Any]:
    config = _json(path := folder / _CONFIG)
    # With `registered_name`, KerasHub would build whatever class the file names.
    if config.get("model_type") not in _MODEL_TYPES or "registered_name" in config:
        raise InputError(
            f"{path}: expected a Hugging Face model of the type {' or '.join(_MODEL_TYPES)}, "
            f"got {config.get('model_type')!r}"
        )
    for size in ("num_hidden_layers", "hidden_size"):
        if not (isinstance(config.get(size), int) and config[size] > 0):
            raise InputError(f"{path}: {size} must be a positive number")
    return config


def _vocabulary_file(folder: Path) -> Path:
    """Gives the vocabulary file that KerasHub reads. Some BERT models have XLM-R's tokeniser."""
    if _config(folder)["model_type"] == "bert":
        tokenizer = _json(folder / _TOKENIZER_CONFIG).get("tokenizer_class", "")
        return folder / (_SENTENCEPIECE if "XLMRoberta" in str(tokenizer) else _WORDPIECE)
    return folder / _SENTENCEPIECE


def _json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(_existing(path).read_bytes()))
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: this is not a JSON object ({error})") from None


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path.parent}: an encoder's folder must have {path.name}")
    return path
